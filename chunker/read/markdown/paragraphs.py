"""Paragraphs that lost some markup, and the way from their text back to the source."""

from typing import Final

from chunker.blocks import Block
from chunker.read.markdown.edits import Edited
from chunker.read.markdown.links import Links
from chunker.read.source import Source
from chunker.record import Location

INDENTS: Final = ("  ", "\t")


def edited_paragraph(edited: Edited, source: str, start: int, end: int) -> Block | None:
    """The block for what is left of `source[start:end]`. None if nothing is."""
    text = edited.text.rstrip()
    if not text.strip("> \t\n"):
        return None
    is_nested = source.startswith(INDENTS, start)
    blank = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 if text[0].isspace() else 0
    marks = [(offset - blank, start + at) for offset, at in edited.marks]
    if marks[0][0] <= 0 or blank:  # the block starts after the lines that went
        first = max([blank + start] + [at - offset for offset, at in marks if offset <= 0])
        start = source.rfind("\n", start, first) + 1 or start
    block = Block("prose", f"{text[blank:]}\n\n", start, end, marks)
    block.is_label, block.is_nested = edited.is_label, is_nested
    return block


class LateMarks:
    """Locates as `source` does. It saves marking the links of paragraphs that no chunk cuts."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.links = Links(source)
        self.unmarked: dict[Block, str] = {}  # those that lost only plain links, as written

    def locate(self, first: Block, start: int, last: Block, end: int) -> Location:
        if start and first in self.unmarked:
            self._mark(first)
        if end < len(last.text) and last in self.unmarked:
            self._mark(last)
        return self.source.locate(first, start, last, end)

    def _mark(self, block: Block) -> None:
        if edited := self.links.strip(self.unmarked.pop(block)):
            block.marks = [(here, block.start + there) for here, there in edited.marks]
