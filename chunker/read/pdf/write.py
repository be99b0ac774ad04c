"""Writing the parts as blocks, each located by its pages."""

from collections.abc import Sequence
from itertools import chain, compress, pairwise
from statistics import median

from chunker.blocks import Block, Locator, ParsedDocument
from chunker.config import Rules
from chunker.read.builder import DocumentBuilder, locate_pages
from chunker.read.grid import looks_like_names
from chunker.read.pdf.clauses import next_number, number_of
from chunker.read.pdf.page import Line
from chunker.read.pdf.parts import Listing, Paragraph, Part, PrintedRow, PrintedTable
from chunker.read.pdf.wording import ADMONITION, BULLETS, CAPTION, Joiner, is_bullet, is_marker
from chunker.record import Location

_LONGEST_NAME = 40  # characters, of a column
_WIDEST_SPACE = 120  # characters, in a listing


def write(parts: Sequence[Part], joiner: Joiner, rules: Rules) -> ParsedDocument:
    writer = _Writer(joiner, rules)
    captions = _captions(parts)
    captioned = set(captions.values())
    for part in parts:
        if isinstance(part, PrintedTable):
            writer.table(part, captions.get(part))
        elif isinstance(part, Listing):
            writer.listing(part)
        elif part not in captioned:
            writer.paragraph(part)
    document = writer.builder.document
    document.locate = _locator(document.blocks)
    return document


def _captions(parts: Sequence[Part]) -> dict[PrintedTable, Paragraph]:
    """Each table's caption. A document sets them either above or below, so that side goes first."""
    pairs = list(pairwise(parts))
    above = [(table, text) for text, table in pairs if isinstance(table, PrintedTable)]
    below = [(table, text) for table, text in pairs if isinstance(table, PrintedTable)]
    sides = [
        [(table, text) for table, text in side if isinstance(text, Paragraph) and _is_caption(text)]
        for side in (above, below)
    ]
    captions: dict[PrintedTable, Paragraph] = {}
    used = set()
    for table, text in chain(*sorted(sides, key=len, reverse=True)):
        if table not in captions and text not in used:
            captions[table] = text
            used.add(text)
    return captions


def _is_caption(paragraph: Paragraph) -> bool:
    match = CAPTION.match(paragraph.lines[0].text)
    return bool(match and match["table"]) and not paragraph.level and len(paragraph.lines) < 6


class _Writer:
    def __init__(self, joiner: Joiner, rules: Rules) -> None:
        self.builder = DocumentBuilder(rules, "page")
        self._joiner = joiner
        self._items: list[Line] = []  # the first line of each list item that is open

    def paragraph(self, paragraph: Paragraph) -> None:
        lines, first = paragraph.lines, paragraph.lines[0]
        if paragraph.level:
            self._items = []
            self.builder.heading(paragraph.level, self._text(paragraph), at=first.page)
            return
        pieces = [
            f"{line.text}\n"
            if below in paragraph.breaks
            else self._joiner.before(line.text, below.text)
            for line, below in pairwise(lines)
        ]
        pieces.append(lines[-1].text)
        text = "".join(pieces)
        if text[0] in BULLETS:
            text = f"{text[0]} {text[1:].lstrip()}"
        marker, _, rest = text.partition(" ")
        self._items = _items_above(first, self._items)
        if rest and is_marker(marker) and not paragraph.is_term:
            marker = "-" if is_bullet(marker) else marker
            block = self.builder.item(rest, marker=marker, depth=len(self._items), at=first.page)
            self._items.append(first)
        elif paragraph.is_term or ADMONITION.fullmatch(text):
            self._items = []
            block = self.builder.label(text, at=first.page)
        else:
            self._items = [item for item in self._items if first.left < item.left + 5 * item.size]
            block = self.builder.paragraph(text, in_item=bool(self._items), at=first.page)
        if block:
            _mark_pages(block, lines, pieces, "\n\n")

    def listing(self, listing: Listing) -> None:
        self._items = []
        pieces = _typed_lines(listing.lines)
        if block := self.builder.code("".join(pieces), at=listing.lines[0].page):
            fence = block.text.partition("\n")[0]
            _mark_pages(block, listing.lines, pieces, f"{fence}\n\n")

    def table(self, table: PrintedTable, caption: Paragraph | None) -> None:
        self._items = []
        used = [any(column) for column in zip(*(row.cells for row in table.rows), strict=True)]
        rows = table.rows
        texts = [list(map(self._joiner.join, compress(row.cells, used))) for row in rows]
        titles = [self._text(caption)] if caption else []
        if len(rows) > 2 and not table.header_rows and _is_band(texts[0]) and all(texts[1]):
            titles.append(texts[0][0])  # a title in a cell across the table
            rows, texts = rows[1:], texts[1:]
        header_rows = table.header_rows or _has_header(rows, texts, table.is_framed)
        self.builder.table(
            texts,
            header_rows=min(header_rows, len(rows) - 1),
            caption="\n".join(titles),
            bands=[i for i, row in enumerate(rows[:-1]) if row.bold and _is_band(texts[i])],
            at=[row.page for row in rows],
        )

    def _text(self, paragraph: Paragraph) -> str:
        return self._joiner.join(line.text for line in paragraph.lines)


def _items_above(line: Line, items: list[Line]) -> list[Line]:
    """Which of the open items a line stands under. A clause's number says more than its indent."""
    if number := number_of(line):
        for depth, item in reversed(list(enumerate(items))):
            other = number_of(item)
            if other and other == number[:-1]:
                return items[: depth + 1]
            is_decimal = len(number_of(items[-1])) > 1  # plain lists nest with the same numbers
            if other and is_decimal and number == next_number(other):
                return items[:depth]
    return [item for item in items if item.left < line.left - line.size / 2]


def _is_band(cells: Sequence[str]) -> bool:
    return bool(cells[0]) and not any(cells[1:])


def _has_header(rows: Sequence[PrintedRow], texts: Sequence[list[str]], is_framed: bool) -> bool:
    """A false header would be repeated over rows that it says nothing about, so it needs a sign."""
    names = texts[0]
    if rows[0].bold and not all(row.bold for row in rows):
        return True
    if looks_like_names(names, texts[1:]):
        return True
    # Two columns may be a list of properties. More of them nearly always have names.
    are_words = all(name[:1].isalpha() and len(name) <= _LONGEST_NAME for name in names[1:])
    return len(names) > 2 and are_words and (is_framed or names[-1][0].isupper())


def _typed_lines(lines: Sequence[Line]) -> list[str]:
    """A listing's lines, with the spaces and blank lines that their positions stand for."""
    pitch = max(
        1.0, median((line.words[0][2] - line.words[0][1]) / len(line.words[0][0]) for line in lines)
    )
    margins: dict[int, float] = {}
    for line in lines:
        margins[line.page] = min(line.left, margins.get(line.page, line.left))
    typed = []
    for line, below in zip(lines, [*lines[1:], lines[-1]], strict=True):
        text, edge = "", margins[line.page]
        for word, left, right, _ in line.words:
            spaces = round(min(max((left - edge) / pitch, bool(text)), _WIDEST_SPACE))
            text, edge = f"{text}{' ' * spaces}{word}", right
        is_spaced = below.page == line.page and below.y - line.y > 1.9 * line.size
        typed.append(text + ("\n\n" if is_spaced else "\n"))
    return typed


def _mark_pages(block: Block, lines: Sequence[Line], pieces: Sequence[str], ending: str) -> None:
    """Note where each page starts. Counting from the end steps over a marker or a fence."""
    if lines[-1].page == block.start:
        return
    block.end = lines[-1].page
    starts = {}
    offset = len(block.text) - len(ending)
    for line, piece in zip(reversed(lines), reversed(pieces), strict=True):
        offset -= len(piece)
        starts[line.page] = max(offset, 0)
    starts[block.start] = 0
    block.marks = sorted((offset, page) for page, offset in starts.items())


def _locator(blocks: Sequence[Block]) -> Locator:
    """A footnote follows the paragraph that runs past it, so pages are not always in order."""
    indexes = {block: index for index, block in enumerate(blocks)}

    def locate(first: Block, start: int, last: Block, end: int) -> Location:
        pages = []
        for block in blocks[indexes[first] : indexes[last] + 1]:
            opening, closing = (
                start if block is first else 0,
                end if block is last else len(block.text),
            )
            place = locate_pages(block, opening, block, closing)
            pages += [place.start_page or 0, place.end_page or 0]
        return Location(start_page=min(pages), end_page=max(pages))

    return locate
