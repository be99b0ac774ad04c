"""A shape's paragraphs as prose and as lists, numbered as PowerPoint numbers them."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from chunker.read.builder import DocumentBuilder
from chunker.read.office.numerals import numeral

_SYSTEMS: Final = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION: Final = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


class Numbering(NamedTuple):
    scheme: str  # as ECMA-376 names it (part 1, 20.1.10.61), such as "alphaLcParenR"
    start: int


class Paragraph(NamedTuple):
    text: str
    level: int
    is_item: bool
    numbering: Numbering | None  # an item without it has a bullet


def add_paragraphs(builder: DocumentBuilder, paragraphs: Iterable[Paragraph], slide: int) -> None:
    """Numbers run on until a paragraph of their level, or a higher one, is marked another way."""
    counts: dict[int, tuple[Numbering, int]] = {}  # by level, with the last number
    levels: list[int] = []  # of the items that are open
    for text, level, is_item, numbering in paragraphs:
        if not text.strip():
            continue
        last_numbering, last = counts.get(level, (None, 0))
        counts = {each: count for each, count in counts.items() if each < level}
        levels = [each for each in levels if each < level]
        if not is_item:
            builder.paragraph(text, in_item=bool(levels), at=slide)
            continue
        marker = "-"
        if numbering:
            number = last + 1 if numbering == last_numbering else numbering.start
            counts[level] = numbering, number
            marker = _marker(numbering.scheme, number)
        builder.item(text, marker=marker, depth=len(levels), at=slide)
        levels.append(level)


def _marker(scheme: str, number: int) -> str:
    pattern = next((each for end, each in _PUNCTUATION.items() if scheme.endswith(end)), "{}.")
    return pattern.format(numeral(number, _SYSTEMS.get(scheme[:7], "decimal")))
