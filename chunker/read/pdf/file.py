"""Opening a PDF with PDFium, and taking out its pages, bookmarks and tagged headings."""

import ctypes
import re
import threading
from collections import deque
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from chunker.config import Rules
from chunker.errors import InputError
from chunker.read.pdf import native
from chunker.read.pdf.checks import check_header, check_unpacked_size, check_whole
from chunker.read.pdf.clips import windows_of
from chunker.read.pdf.drawings import read_drawings
from chunker.read.pdf.lines import read_lines
from chunker.read.pdf.page import Bookmark, Declared, Page
from chunker.read.pdf.strikes import mark_struck

# PDFium is not thread-safe, even for different documents.
_PDFIUM = threading.Lock()

_OPEN_PAGES = 4
_HEADING_TAG = re.compile(r"H([1-6])")
_TAGS_WITHOUT_HEADINGS = {"P", "Table", "Figure", "TOC", "Span", "Link"}
_DEEPEST_TAG = 40
_DAMAGED = "the PDF is damaged, and cannot be opened"
_CAUSES = {
    pdfium.FPDF_ERR_PASSWORD: "the PDF is encrypted and needs a password: save a copy without one",
    pdfium.FPDF_ERR_SECURITY: "the PDF is encrypted for a certificate: save an open copy",
}


def load(data: bytes, rules: Rules) -> tuple[list[Page], list[Bookmark]]:
    check_header(data)
    check_whole(data)
    check_unpacked_size(data, rules.max_unpacked_bytes)
    with _PDFIUM:
        document = pdfium.FPDF_LoadMemDocument64(data, len(data), None)
        if not document:
            raise InputError(_CAUSES.get(pdfium.FPDF_GetLastError(), _DAMAGED))
        try:
            count = pdfium.FPDF_GetPageCount(document)
            if count > rules.max_pages:
                raise InputError(
                    f"has {count:,} pages, more than {rules.max_pages:,} (limits.pages)"
                )
            if pdfium.FPDF_GetFormType(document):
                _draw_form_fields(document, count)
            return _pages(document, count), list(_bookmarks(document))
        finally:
            pdfium.FPDF_CloseDocument(document)


def _pages(document: Any, count: int) -> list[Page]:
    pages, is_tagged = [], pdfium.FPDFCatalog_IsTagged(document)
    # PDFium forgets a font once no open page uses it, and parsing it again is slow.
    recent: deque[Any] = deque()
    try:
        for index in range(count):
            recent.append(pdfium.FPDF_LoadPage(document, index))
            pages.append(_page(recent[-1], index + 1, is_tagged))
            if len(recent) > _OPEN_PAGES:
                pdfium.FPDF_ClosePage(recent.popleft())
    finally:
        for handle in recent:
            pdfium.FPDF_ClosePage(handle)
    return pages


def _draw_form_fields(document: Any, count: int) -> None:
    """What is typed into a form is no part of its page until the page is flattened."""
    callbacks = pdfium.FPDF_FORMFILLINFO(version=2)  # none is set, so no action or script runs
    form = pdfium.FPDFDOC_InitFormFillEnvironment(document, callbacks)
    for index in range(count):
        if handle := pdfium.FPDF_LoadPage(document, index):
            pdfium.FORM_OnAfterLoadPage(handle, form)
            pdfium.FPDFPage_Flatten(handle, pdfium.FLAT_NORMALDISPLAY)
            pdfium.FORM_OnBeforeClosePage(handle, form)
            pdfium.FPDF_ClosePage(handle)
    pdfium.FPDFDOC_ExitFormFillEnvironment(form)


def _page(handle: Any, number: int, is_tagged: bool) -> Page:
    page, box = Page(number), pdfium.FS_RECTF()
    text_page = pdfium.FPDFText_LoadPage(handle)
    try:
        if text_page and pdfium.FPDF_GetPageBoundingBox(handle, box):
            edges = (box.left, box.bottom, box.right, box.top)
            tagged = _tagged_headings(handle) if is_tagged else {}
            orientation = read_lines(page, text_page, edges, tagged, windows_of(handle))
            read_drawings(page, handle, orientation)
            mark_struck(page, text_page, orientation)
        else:
            page.is_damaged = True
    finally:
        pdfium.FPDFText_ClosePage(text_page)
    return page


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    seen = set()  # a damaged outline may run in a circle
    waiting = [(pdfium.FPDFBookmark_GetFirstChild(document, None), 1)]
    while waiting:
        bookmark, level = waiting.pop()
        if not bookmark or native.address(bookmark) in seen:
            continue
        seen.add(native.address(bookmark))
        waiting.append((pdfium.FPDFBookmark_GetNextSibling(document, bookmark), level))
        waiting.append((pdfium.FPDFBookmark_GetFirstChild(document, bookmark), level + 1))
        if destination := pdfium.FPDFBookmark_GetDest(document, bookmark):
            page = pdfium.FPDFDest_GetDestPageIndex(document, destination) + 1
            yield Bookmark(level, _string(pdfium.FPDFBookmark_GetTitle, bookmark), page)


def _tagged_headings(page: Any) -> dict[int, Declared]:
    """The heading that each piece of marked content belongs to, where it belongs to one."""
    headings: dict[int, Declared] = {}

    def visit(element: Any, heading: Declared | None, depth: int) -> None:
        if not element or depth > _DEEPEST_TAG:
            return
        if heading is None:
            tag = _string(pdfium.FPDF_StructElement_GetType, element)
            if tag in _TAGS_WITHOUT_HEADINGS:
                return
            if match := _HEADING_TAG.fullmatch(tag):
                heading = Declared(int(match[1]))
        for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
            content = pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)
            if content < 0:
                visit(pdfium.FPDF_StructElement_GetChildAtIndex(element, index), heading, depth + 1)
            elif heading:
                headings[content] = heading

    tree = pdfium.FPDF_StructTree_GetForPage(page)
    try:
        for index in range(pdfium.FPDF_StructTree_CountChildren(tree)):
            visit(pdfium.FPDF_StructTree_GetChildAtIndex(tree, index), None, 0)
    finally:
        pdfium.FPDF_StructTree_Close(tree)
    return headings


def _string(getter: Any, owner: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(owner, None, 0))
    getter(owner, buffer, len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")
