"""The source lines of blocks that come from HTML."""

import sys
from bisect import bisect_left, bisect_right

from turbohtml import Element

from chunker.blocks import Block
from chunker.record import Location


class PageLines:
    """Where an element ends is costly to ask, so it is asked only at the ends of chunks."""

    def __init__(self, html: str) -> None:
        self._html = html
        self._line_count = 0
        self.elements: dict[int, Element] = {}  # by the id of the block that ends with it
        self.rows: dict[int, list[Element]] = {}  # by the id of their table block

    def locate(self, first: Block, start: int, last: Block, end: int) -> Location:
        marks = first.marks or []
        index = bisect_right(marks, (start, sys.maxsize))
        line = marks[index - 1][1] if index else first.start
        return Location(line, max(line, self._last_line(last, end)))

    def _last_line(self, block: Block, offset: int) -> int:
        element = self.elements.get(id(block))
        if (
            block.marks
            and offset < len(block.text)
            and (index := bisect_left(block.marks, (offset, 0)))
        ):
            if id(block) not in self.rows:
                return block.marks[index - 1][1]
            element = self.rows[id(block)][index - 1]
        return block.end if element is None else self.end_of(element)

    def end_of(self, element: Element) -> int:
        location = element.source_location
        if location and location.end_tag:
            return location.end_tag.end_line
        text = element.text
        return self._line_after(element) - text.count("\n", len(text.rstrip()))

    def _line_after(self, element: Element) -> int:
        """That of the next start tag, or else the page's last."""
        for node in element.following:
            if type(node) is Element and (line := node.source_line):
                return line
        if not self._line_count:
            self._line_count = (self._html.count("\n") or self._html.count("\r")) + 1
        return self._line_count
