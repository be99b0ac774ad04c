"""A document between reading and splitting: the same blocks, whatever the input format.

`chunker.read.DocumentBuilder` makes these from plain text, and is the easy way to write a reader.
They are plain classes because a compiled dataclass is still built by interpreted code.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from chunker.explanation import Notice
from chunker.record import Kind, Location

Marks = list[tuple[int, int]]  # offsets in a block's text, each with its position in the source


class Definition:
    """An entry of a definition list. Its first block holds the term."""

    def __init__(self, term: str, anchor: str | None, outer: Definition | None) -> None:
        self.term = term
        self.anchor = anchor
        self.outer = outer


class Block:
    """Markdown that opens with a line that is not blank, and ends with a blank line unless tight.

    `start` and `end` are source positions, in whatever unit the document's `Locator` uses.
    Where `text` is not a copy of the source, `marks` lead from it back to the source.
    """

    __slots__ = (
        "definition",
        "end",
        "is_formula",
        "is_item",
        "is_label",
        "is_nested",
        "is_tight",
        "kind",
        "marks",
        "start",
        "text",
    )

    def __init__(
        self,
        kind: Kind,
        text: str,
        start: int,
        end: int,
        marks: Marks | None = None,
        definition: Definition | None = None,
        is_label: bool = False,
        is_nested: bool = False,
        is_item: bool = False,
        is_formula: bool = False,
    ) -> None:
        self.kind = kind
        self.text = text
        self.start = start
        self.end = end
        self.marks = marks
        self.definition = definition
        self.is_label = is_label  # it names what follows: a term, a summary, the title of a tab
        self.is_nested = is_nested  # it goes on with a list item, a tab or an admonition
        self.is_item = is_item  # it opens a list item, though its marker may not be Markdown's
        self.is_formula = is_formula
        self.is_tight = False  # the next block starts on the next line, as the items of a list do

    def tighten(self) -> None:
        """Let the next block follow with no blank line between."""
        if not self.is_tight:
            self.text, self.is_tight = self.text[:-1], True

    def loosen(self) -> None:
        """Put a blank line before the next block."""
        if self.is_tight:
            self.text, self.is_tight = self.text + "\n", False


class Heading(Block):
    __slots__ = ("anchor", "ends_with", "level", "title")

    def __init__(
        self,
        kind: Kind,
        text: str,
        start: int,
        end: int,
        level: int = 1,
        title: str = "",
        anchor: str | None = None,
    ) -> None:
        Block.__init__(self, kind, text, start, end)
        self.level = level
        self.title = title  # plain text
        self.anchor = anchor
        self.ends_with: Block | None = None  # the last block under it, in a quote or an aside


class Table(Block):
    """`text` is the caption, the header with its delimiter row, then a line for each row.

    A band is a row that names the group of rows below it, such as "Current assets".
    """

    __slots__ = ("bands", "caption", "header")

    def __init__(
        self,
        kind: Kind,
        text: str,
        start: int,
        end: int,
        marks: Marks | None = None,
        caption: str = "",
        header: str = "",
    ) -> None:
        Block.__init__(self, kind, text, start, end, marks)
        self.caption = caption
        self.header = header
        self.bands: Collection[int] = ()  # indexes among the rows below the header


class Code(Block):
    """`text` is an opening fence line, the code, and a closing fence line."""

    __slots__ = ("definition_starts",)

    def __init__(
        self,
        kind: Kind,
        text: str,
        start: int,
        end: int,
        marks: Marks | None = None,
    ) -> None:
        Block.__init__(self, kind, text, start, end, marks)
        # In a source file: the offset in `text` of each top-level definition, with its comments.
        self.definition_starts: Sequence[int] = ()


def confine_headings(inset: list[Block]) -> None:
    """Headings in an inset govern only that inset, unless it is just a frame around a heading."""
    if inset[-1].kind != "heading":
        for block in inset:
            if type(block) is Heading and block.ends_with is None:
                block.ends_with = inset[-1]


# Given (first, start, last, end): where the text from `first.text[start:]` through
# `last.text[:end]` is in the source.
Locator: TypeAlias = Callable[[Block, int, Block, int], Location]


def nowhere(first: Block, start: int, last: Block, end: int) -> Location:
    return Location()


class ParsedDocument:
    """What a reader returns."""

    def __init__(
        self,
        blocks: list[Block] | None = None,
        locate: Locator = nowhere,
        title: str = "",
        cells: int = 0,
    ) -> None:
        self.blocks = [] if blocks is None else blocks
        self.locate = locate
        self.title = title
        self.metadata: dict[str, Any] = {}
        self.notices: list[Notice] = []
        self.dropped: Counter[str] = Counter()  # characters, by drop rule
        self.needs_slugs = False  # a site generator will give its headings ids, as in Markdown
        self.cells = cells  # in its tables so far, to be held under the limit
