"""Building a parsed document from plain text, for readers whose source is not Markdown."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Literal, TypeVar

from chunker import gfm
from chunker.blocks import Block, Code, Heading, ParsedDocument, Table
from chunker.config import Rules
from chunker.read.grid import spend_cells, table_block
from chunker.record import Location

AnyBlock = TypeVar("AnyBlock", bound=Block)

_DEEPEST_INDENT = 24


class DocumentBuilder:
    """Adds blocks to `document`, in order. Text is plain: it never passes for a heading or a fence.

    With a `unit`, chunks are located by page or by line, and `at` says where a block starts.
    A method returns its block, or None for text that is blank. Set the block's `end` and `marks`
    if it runs over several pages or lines.
    """

    def __init__(self, rules: Rules, unit: Literal["page", "line"] | None = None) -> None:
        self.rules = rules
        self.document = ParsedDocument()
        if unit:
            self.document.locate = locate_pages if unit == "page" else locate_lines
        self._indents: list[str] = []  # of the text of each list item that is open, outermost first

    def heading(
        self, level: int, title: str, *, anchor: str | None = None, at: int = 0
    ) -> Heading | None:
        if not (title := " ".join(title.split())):
            return None
        level = min(max(level, 1), 6)
        text = f"{'#' * level} {title}\n\n"
        return self._add(Heading("heading", text, at, at, level=level, title=title, anchor=anchor))

    def paragraph(self, text: str, *, in_item: bool = False, at: int = 0) -> Block | None:
        """Line breaks in `text` stay. `in_item` goes on with the last list item."""
        indent = self._indents[-1] if in_item and self._indents else ""
        if not (text := _lines(text, indent)):
            return None
        return self._add(Block("prose", f"{indent}{text}\n\n", at, at, is_nested=bool(indent)))

    def label(self, text: str, *, at: int = 0) -> Block | None:
        """A line that names the next block and must stay with it, such as a caption."""
        if block := self.paragraph(text, at=at):
            block.is_label = True
        return block

    def item(self, text: str, *, marker: str = "-", depth: int = 0, at: int = 0) -> Block | None:
        """A list item. `marker` is its bullet or its number as shown, and `depth` counts from 0."""
        indents = self._indents[:depth]
        outer = indents[-1] if indents else ""
        inner = (outer + " " * (len(marker) + 1))[:_DEEPEST_INDENT]
        if not (text := _lines(text, inner)):
            return None
        blocks = self.document.blocks
        if self._indents and blocks[-1].kind == "prose":
            blocks[-1].tighten()
        block = self._add(Block("prose", f"{outer}{marker} {text}\n\n", at, at, is_item=True))
        self._indents = [*indents, inner]
        return block

    def code(self, code: str, language: str = "", *, at: int = 0) -> Code | None:
        lines = code.rstrip().replace("\r\n", "\n").replace("\r", "\n").split("\n")
        blank = next((index for index, line in enumerate(lines) if line.strip()), None)
        if blank is None:
            return None
        code = "\n".join([*lines[blank:], ""])
        language = "".join(language.replace("`", "").split()[:1])
        text = f"{gfm.fenced(language, code)}\n"
        block = Code("code", text, at, at)
        if self.document.locate is locate_lines:
            lengths = [len(line) + 1 for line in lines[blank:-1]]
            offsets = accumulate(lengths, initial=text.index("\n") + 1)
            block.marks = list(zip(offsets, range(at + blank, at + len(lines)), strict=True))
            block.end = at + len(lines) - 1
        return self._add(block)

    def table(
        self,
        rows: Sequence[Sequence[str]],
        *,
        header_rows: int = 1,
        caption: str = "",
        bands: Collection[int] = (),
        at: int | Sequence[int] = 0,
    ) -> Table | None:
        """`bands` are indexes in `rows`, and `at` may give the position of each row."""
        if not any(map(any, rows)):
            return None
        spend_cells(self.document, len(rows) * max(map(len, rows)), self.rules)
        cells = [[gfm.cell(text) for text in row] for row in rows]
        positions = [at] * len(rows) if isinstance(at, int) else at
        table = table_block(
            _lines(caption, ""),
            cells[:header_rows],
            cells[header_rows:],
            positions[header_rows:],
            positions[0],
            positions[-1],
        )
        table.bands = {row - header_rows for row in bands if row >= header_rows}
        return self._add(table)

    def drops(self, rule: str, *texts: str) -> bool:
        """Whether a drop rule is in force. If it is, the texts are counted as left out by it."""
        if rule not in self.rules.drops:
            return False
        if size := sum(map(len, texts)):
            self.document.dropped[rule] += size
        return True

    def _add(self, block: AnyBlock) -> AnyBlock:
        if not block.is_nested:
            self._indents = []
        self.document.blocks.append(block)
        return block


def _lines(text: str, indent: str) -> str:
    lines = (gfm.paragraph(" ".join(line.split())) for line in text.splitlines())
    return f"\n{indent}".join(filter(None, lines))


def locate_pages(first: Block, start: int, last: Block, end: int) -> Location:
    start_page, end_page = _positions(first, start, last, end)
    return Location(start_page=start_page, end_page=end_page)


def locate_lines(first: Block, start: int, last: Block, end: int) -> Location:
    return Location(*_positions(first, start, last, end))


def _positions(first: Block, start: int, last: Block, end: int) -> tuple[int, int]:
    """Each mark holds until the next. Without marks, any part of a block stands for all of it."""
    opening, closing = first.start, last.end
    if first.marks and (index := bisect_right(first.marks, start, key=_offset)):
        opening = first.marks[index - 1][1]
    if last.marks and end < len(last.text):
        index = bisect_left(last.marks, end, key=_offset)
        closing = last.marks[index - 1][1] if index else last.start
    return opening, max(opening, closing)


def _offset(mark: tuple[int, int]) -> int:
    return mark[0]
