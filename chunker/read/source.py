"""Text as the readers want it, and the way back to positions in the text as it was given."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Final

from chunker.blocks import Block, Marks
from chunker.read.raw import RawDocument
from chunker.record import Location

# Readers find the starts of lines and paragraphs by the line breaks before them.
_PAD: Final = "\n\n"
START: Final = len(_PAD)

_LONG_TEXT: Final = 2**20  # characters
_PAGE: Final = 2**12
_WIDE_SPACE: Final = re.compile(r"[^\x00-\xff\S]")


class Source:
    """`text` has LF line ends, no BOM or NUL, a blank line before START and a last line break."""

    def __init__(self, given: str) -> None:
        self._shift = given.startswith("\ufeff") - START
        text = _PAD + given.removeprefix("\ufeff")
        self._crlfs: list[int] = []
        if "\r" in text:
            lines = text.split("\r\n")
            self._crlfs = list(accumulate([len(line) + 1 for line in lines[:-1]], initial=-1))[1:]
            text = "\n".join(lines).replace("\r", "\n")
        self.text = text.replace("\0", "\ufffd") + ("" if text.endswith("\n") else "\n")
        self._position, self._line = START, 1  # as far as lines have been counted
        self._last, self._last_lines = (START, START), (1, 1)

    def locate(self, first: Block, start: int, last: Block, end: int) -> Location:
        text = self.text
        start, end = _position(first, start), _position(last, end)
        if start >= len(text):
            start = len(text) - 1
        while text[start].isspace() and start < end - 1 and first.kind != "code":
            start += 1
        while end > start and text[end - 1].isspace():
            end -= 1
        if end < start:
            end = start
        if (start, end) != self._last:  # the parts of a wide row share a span
            self._last = start, end
            self._last_lines = self.line_at(start), self.line_at(end)
        start_line, end_line = self._last_lines
        if self._crlfs:
            start += bisect_left(self._crlfs, start)
            end += bisect_left(self._crlfs, end)
        return Location(start_line, end_line, start + self._shift, end + self._shift)

    def line_at(self, position: int) -> int:
        """It counts on from where it last was."""
        if position < self._position:
            self._line -= self.text.count("\n", position, self._position)
        else:
            self._line += self.text.count("\n", self._position, position)
        self._position = position
        return self._line

    def shrink(self) -> None:
        """Once it has been read, `text` is needed only for its spaces and line breaks.

        One emoji makes Python store a whole text at four bytes a character. This saves three.
        """
        if len(self.text) > _LONG_TEXT and not self.text.isascii():
            pages = [_as_latin1(self.text[i : i + _PAGE]) for i in range(0, len(self.text), _PAGE)]
            self.text = ""  # freed before the pages are joined
            self.text = "".join(pages)


def _as_latin1(text: str) -> str:
    if text.isascii():
        return text
    return _WIDE_SPACE.sub(" ", text).encode("latin-1", "replace").decode("latin-1")


def source_of(raw: RawDocument) -> Source:
    """It lets go of the decoded text, which saves holding that beside the source's copy."""
    source = Source(raw.text)
    del raw.text  # a cached property
    return source


def _position(block: Block, offset: int) -> int:
    if offset >= len(block.text):
        return block.end
    if not offset:
        return block.start
    if not block.marks:
        return min(block.start + offset, block.end)
    index = bisect_right(block.marks, (offset, block.end))
    in_text, in_source = block.marks[index - 1] if index else (0, block.start)
    limit = block.marks[index][1] if index < len(block.marks) else block.end
    return min(in_source + offset - in_text, limit, block.end)


def line_marks(lines: list[str], offset: int, source_lines: list[str], start: int) -> Marks:
    """Marks for `lines`, which begin at `offset` and stand for `source_lines` one by one."""
    offsets = accumulate([len(line) + 1 for line in lines], initial=offset)
    positions = accumulate([len(line) + 1 for line in source_lines], initial=start)
    return list(zip(offsets, positions, strict=False))
