"""The document between reading and splitting: the same blocks, whatever the input format."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Protocol

from chunker.result import Kind, Notice

Marks = list[tuple[int, int]]
Span = tuple[int | None, int | None, int | None, int | None]  # lines, then characters


@dataclass(slots=True, eq=False)
class Definition:
    """An entry of a definition list. Its first block holds the term."""

    term: str
    anchor: str | None
    outer: Definition | None


@dataclass(slots=True)
class Block:
    """Markdown that opens with a line that is not blank and ends with one or two line breaks.

    `start` and `end` are source positions, in whatever unit the document's `Locator` uses.
    Where `text` is not a copy of the source, `marks` pair offsets in it with source positions.
    """

    kind: Kind
    text: str
    start: int
    end: int
    marks: Marks | None = None
    definition: Definition | None = None
    is_label: bool = False  # it names what follows: a term, a summary, the title of a tab
    is_nested: bool = False  # it goes on with a list item, a tab or an admonition
    is_formula: bool = False


@dataclass(slots=True)
class Heading(Block):
    level: int = 1
    title: str = ""  # plain text
    anchor: str | None = None
    ends_with: Block | None = None  # the last block under it, if it stands in a quote or an aside


def confine_headings(inset: list[Block]) -> None:
    """Headings in an inset govern only that inset, unless it is just a frame around a heading."""
    if inset[-1].kind != "heading":
        for block in inset:
            if type(block) is Heading and block.ends_with is None:
                block.ends_with = inset[-1]


@dataclass(slots=True)
class Table(Block):
    """`text` is the caption, the header with its delimiter row, then a line for each row."""

    caption: str = ""
    header: str = ""


@dataclass(slots=True)
class Code(Block):
    """`text` is an opening fence line, the code, and a closing fence line."""

    fence: str = "```"
    language: str = ""


class Locator(Protocol):
    def __call__(self, first: Block, start: int, last: Block, end: int) -> Span:
        """Where the text from `first.text[start:]` through `last.text[:end]` is in the source."""


def nowhere(first: Block, start: int, last: Block, end: int) -> Span:
    return None, None, None, None


@dataclass(slots=True)
class Document:
    blocks: list[Block] = field(default_factory=list)
    locate: Locator = nowhere
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # characters, by drop rule
    cells: int = 0  # in its tables so far, to be held under the limit
