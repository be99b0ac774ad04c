"""A page, or raw HTML inside Markdown, into blocks."""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Final

import turbohtml
from turbohtml import Axis, Element

from chunker.blocks import Block, Marks, ParsedDocument
from chunker.config import Rules
from chunker.read.html import confluence, inline, tidy, xhtml
from chunker.read.html.fonts import Fonts, promote_styled_headings
from chunker.read.html.lines import PageLines
from chunker.read.html.sheets import hidden_selector
from chunker.read.html.spaces import one_line
from chunker.read.html.spans import Spans
from chunker.read.html.tables import TableReader
from chunker.read.html.titles import drop_banner, own_title
from chunker.read.html.walk import Walk
from chunker.read.raw import RawDocument

Fetch = Callable[[str], str]

_SURVEYED: Final = confluence.TELLING_TAGS | {"style"}
_SHEET_LINK: Final = "link[rel~=stylesheet i]"
_MAY_RESTYLE: Final = "script, [onclick], :is(style, link)[media]:not([media=all], [media=screen])"
_WORD: Final = re.compile(r"\w+")
_WORD_REACH: Final = 2000  # characters of markup between two words


def read_html(raw: RawDocument) -> ParsedDocument:
    return parse_page(raw.text, raw.rules)


def parse_page(html: str, rules: Rules, linked_sheet: Fetch | None = None) -> ParsedDocument:
    """`linked_sheet` gives the style sheet at an address, for a page that comes with its own."""
    document = ParsedDocument()
    html = xhtml.as_html(html.removeprefix("\ufeff"))
    page = turbohtml.parse(html, source_locations=True)
    body, fonts = _tidied_body(page, document, rules, linked_sheet)
    if (head := page.find("head")) and (title := head.find("title")):
        document.title = one_line(title.text)
    document.title = drop_banner(body, document.title, rules, document.dropped)
    promote_styled_headings(body, fonts)
    document.blocks, lines = _blocks(body, fonts, html, document, rules)
    document.locate = lines.locate
    document.title = own_title(document.title, document.blocks)
    return document


def embedded_blocks(
    html: str, written: str, start: int, document: ParsedDocument, rules: Rules
) -> list[Block]:
    """The blocks of `html`, positioned by character in what is `written` at `start`."""
    page = turbohtml.parse(html, source_locations=True)
    body, fonts = _tidied_body(page, document, rules, None)
    blocks, lines = _blocks(body, fonts, html, document, rules)
    line_starts = list(accumulate([len(line) + 1 for line in written.split("\n")], initial=start))
    has_same_lines = html.count("\n") == written.count("\n")
    position = 0
    for block in blocks:
        rows = lines.rows.get(id(block))
        if rows and has_same_lines:  # a table repeats words, so its rows go by their tags
            offsets = [offset for offset, _ in block.marks or []]
            row_starts = [
                line_starts[(r.source_line or block.start) - 1] + (r.source_col or 0) for r in rows
            ]
            block.marks = list(zip(offsets, row_starts, strict=True))
            block.start, position = line_starts[block.start - 1], row_starts[-1] - start
        else:
            first = position
            block.marks, position = _word_marks(block.text, written, position, start)
            block.start = block.marks[0][1] if block.marks else start + first
    for block, following in pairwise(blocks):
        block.end = following.start = max(block.start, following.start)
    if blocks:
        blocks[0].start, blocks[-1].end = start, start + len(written)
    return blocks


def _word_marks(text: str, written: str, position: int, start: int) -> tuple[Marks, int]:
    """Marks for the words that are found in turn from `position`, and where the last one ends."""
    marks = []
    for word in _WORD.finditer(text):
        found = written.find(word[0], position, position + _WORD_REACH)
        if found >= 0:
            position = found + len(word[0])
            marks.append((word.start(), start + found))
    return marks, position


def _tidied_body(
    page: turbohtml.Document, document: ParsedDocument, rules: Rules, linked_sheet: Fetch | None
) -> tuple[Element, Fonts]:
    sheets, is_storage_format = _survey(page)
    if linked_sheet:
        sheets[:0] = [linked_sheet(link.attr("href") or "") for link in page.select(_SHEET_LINK)]
    fonts = Fonts(sheets)
    body = page.root and page.root.find("body", axis=Axis.CHILDREN)
    if not isinstance(body, Element):  # a frameset
        return Element("body"), fonts
    if is_storage_format:
        confluence.rewrite_storage_format(body, rules, document.dropped)
    is_complete = sheets and _is_complete(page, sheets, bool(linked_sheet))
    hiding_classes = hidden_selector(sheets) if is_complete else ""
    tidy.apply_drop_rules(body, sheets, hiding_classes, rules, document.dropped)
    tidy.drop_comments(body, rules, document.dropped)
    return body, fonts


def _survey(page: turbohtml.Document) -> tuple[list[str], bool]:
    """Its style sheets, and whether it is in Confluence's storage format. One pass finds both."""
    found = list(page.iter_elements(_SURVEYED))
    sheets = [element.text for element in found if element.tag == "style"]
    return sheets, len(found) > len(sheets)


def _is_complete(page: turbohtml.Document, sheets: list[str], has_linked_sheets: bool) -> bool:
    """Whether these sheets alone, and always, decide what shows."""
    unknown = _MAY_RESTYLE if has_linked_sheets else f"{_MAY_RESTYLE}, {_SHEET_LINK}"
    return not page.select_one(unknown) and not any("@import" in sheet for sheet in sheets)


def _blocks(
    body: Element, fonts: Fonts, html: str, document: ParsedDocument, rules: Rules
) -> tuple[list[Block], PageLines]:
    lines = PageLines(html)
    inline.write_out_inline_elements(body)
    containers = tidy.containers_in(body)
    inline.mark_inline_code(body, containers)
    if "link-targets" not in rules.drops:
        inline.write_link_targets(body, containers)
    tables = TableReader(Spans(len(html), containers, document, rules), fonts)
    return Walk(containers, lines, tables).read(body), lines
