"""The older extensions. Programs give them to files of other formats, and Office opens those."""

import re
from typing import Final

from chunker.blocks import ParsedDocument, nowhere
from chunker.read.builder import DocumentBuilder
from chunker.read.html import read_html
from chunker.read.office.converted import doc, rtf
from chunker.read.office.converted.blocks import add_converted
from chunker.read.office.docx.reader import read_docx
from chunker.read.office.package import COMPOUND_FILE, ZIP_FILE, reading
from chunker.read.office.sheets.xls import read_binary_workbook
from chunker.read.office.sheets.xlsx import read_xlsx
from chunker.read.office.slides.ppt import read_binary_presentation
from chunker.read.office.slides.pptx import read_pptx
from chunker.read.raw import RawDocument

_WEB_PAGE: Final = re.compile(rb"(?is)(?:\xef\xbb\xbf)?\s*(?=<).{0,1000}?<(?:html|table)\b(?! ss:)")
_LONGEST_PREAMBLE: Final = 20
_RTF_FILE: Final = b"{\\rtf"


def read_doc(raw: RawDocument) -> ParsedDocument:
    """For RTF too, since either extension is given to both."""
    if raw.data.startswith(ZIP_FILE):
        return read_docx(raw)
    if _WEB_PAGE.match(raw.data):
        return _read_web_page(raw)
    builder = DocumentBuilder(raw.rules)
    with reading(raw):
        if raw.data.startswith(COMPOUND_FILE):
            shown, stand_ins = doc.shown_part(raw.data, builder)
            add_converted(builder, shown, "doc", stand_ins)
        elif _RTF_FILE in raw.data[:_LONGEST_PREAMBLE]:
            add_converted(builder, rtf.with_exponents(rtf.shown_part(raw.data, builder)), "rtf")
        else:
            raise ValueError("it holds another kind of document: check its extension")
    return builder.document


def read_rtf(raw: RawDocument) -> ParsedDocument:
    return read_doc(raw)


def read_xls(raw: RawDocument) -> ParsedDocument:
    if raw.data.startswith(ZIP_FILE):
        return read_xlsx(raw)
    return _read_web_page(raw) if _WEB_PAGE.match(raw.data) else read_binary_workbook(raw)


def read_ppt(raw: RawDocument) -> ParsedDocument:
    return read_pptx(raw) if raw.data.startswith(ZIP_FILE) else read_binary_presentation(raw)


def _read_web_page(raw: RawDocument) -> ParsedDocument:
    document = read_html(RawDocument(raw.data, "html", raw.rules, raw.name, raw.encoding))
    document.locate = nowhere
    return document
