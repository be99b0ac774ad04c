"""Plain text: paragraphs, parted by blank lines, and headings that are underlined."""

import re
from typing import Final
from unicodedata import east_asian_width

from chunker.blocks import Block, Heading, ParsedDocument
from chunker.read.raw import RawDocument
from chunker.read.source import source_of

# A paragraph with the empty line after it, or else blank lines. Together they tile a text.
PARAGRAPH_OR_BLANKS: Final = re.compile(r"(?:[^\S\n]*+\S.*+\n)++\n?|(?:[^\S\n]*+\n)++")
_UNDERLINED: Final = re.compile(
    r"(?P<above>([=*~^#+-])\2{2,}+[ \t]*+\n)?[ \t]*+(?P<title>\S.{0,120})\n"
    r"(?P<line>([=*~^#+-])\5{2,}+)[ \t]*+\n\n?"
)
_SLACK: Final = 2  # characters by which people miss the length


def read_text(raw: RawDocument) -> ParsedDocument:
    source = source_of(raw)
    blocks: list[Block] = []
    levels: dict[tuple[str, bool], int] = {}  # by the style of line, in the order of first use
    for paragraph in PARAGRAPH_OR_BLANKS.finditer(source.text):
        start, end = paragraph.span()
        if (found := _UNDERLINED.match(source.text, start, end)) and _is_heading(found):
            style = found["line"][0], bool(found["above"])
            level, title = levels.setdefault(style, min(len(levels) + 1, 6)), found["title"].strip()
            text = f"{'#' * level} {title}\n\n"
            blocks.append(Heading("heading", text, start, found.end(), level=level, title=title))
            start = found.end()
        if (text := source.text[start:end]).strip():
            blocks.append(Block("prose", text.rstrip("\n") + "\n\n", start, end))
    source.shrink()
    return ParsedDocument(blocks, source.locate)


def _is_heading(underlined: re.Match[str]) -> bool:
    """A rule has a length of its own, and the header of a table has gaps between its names."""
    title, length = underlined["title"].strip(), len(underlined["line"])
    if "   " in title or "\t" in title or "|" in title or not any(map(str.isalpha, title)):
        return False
    width = len(title) + sum(east_asian_width(character) in "WF" for character in title)
    return bool(underlined["above"]) or len(title) - _SLACK <= length <= width + _SLACK
