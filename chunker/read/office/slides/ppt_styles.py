"""What a PPT file's styles say of a text: levels, bullets, numbering and exponents.

Section numbers are those of [MS-PPT].
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Final, NamedTuple

from chunker.read.office.characters import raised
from chunker.read.office.slides.paragraphs import Numbering, Paragraph
from chunker.read.office.slides.records import Record

# The optional fields of a style, in order: the bits of its mask that announce each, and its size.
Fields = tuple[tuple[int, int], ...]

_COUNTED: Final = 0  # in place of a size: a count, and then that many entries of four bytes
_BULLET_FLAGS: Final = 0xF
_TAB_STOPS: Final = 1 << 20
_PARAGRAPH: Final[Fields] = (  # 2.9.18
    *((_BULLET_FLAGS, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2)),
    *((0x2000, 2), (0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, _COUNTED)),
    *((1 << 16, 2), (0x7 << 17, 2), (1 << 21, 2)),
)
_FONT_STYLE: Final = 0xFFFF
_HEIGHT: Final = 1 << 19
_CHARACTER: Final[Fields] = (  # 2.9.14
    *((_FONT_STYLE, 2), (1 << 16, 2), (1 << 21, 2), (1 << 22, 2), (1 << 23, 2), (1 << 17, 2)),
    *((1 << 18, 4), (_HEIGHT, 2)),
)
# PowerPoint 2000 added numbering, in a record of its own whose entries have three parts (2.9.68).
_IS_NUMBERED: Final = 1 << 25
_SCHEME: Final = 1 << 24
_LATER_PARAGRAPH: Final[Fields] = ((1 << 23, 2), (_IS_NUMBERED, 2), (_SCHEME, 4))
_LATER_CHARACTER: Final[Fields] = ((1 << 20, 4),)
_LANGUAGE: Final[Fields] = ((0x1, 2), (0x2, 2), (0x4, 2), (0x40, 2), (0x20, 4))
_SCHEMES: Final = (  # 2.13.28. The others are for other scripts, and are shown in digits.
    *("alphaLcPeriod", "alphaUcPeriod", "arabicParenR", "arabicPeriod", "romanLcParenBoth"),
    *("romanLcParenR", "romanLcPeriod", "romanUcPeriod", "alphaLcParenBoth", "alphaLcParenR"),
    *("alphaUcParenBoth", "alphaUcParenR", "arabicParenBoth", "arabicPlain", "romanUcParenBoth"),
    "romanUcParenR",
)
_USUAL_NUMBERING: Final = Numbering("arabicPeriod", 1)


class _Run(NamedTuple):
    """Characters of one style."""

    start: int
    end: int
    is_raised: bool
    numbering: Numbering | None


class _Styles:
    """Reads a record's styles one after another."""

    def __init__(self, record: Record | None) -> None:
        self._data = record.data if record else memoryview(b"")
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def number(self, size: int) -> int:
        self._at += size
        return int.from_bytes(self._data[self._at - size : self._at], "little")

    def style(self, fields: Fields) -> tuple[int, dict[int, int]]:
        """Its mask, and the fields that it has, by their bits."""
        mask = self.number(4)
        return mask, {
            bits: self.number(size or 4 * self.number(2)) for bits, size in fields if mask & bits
        }


def paragraphs_of(
    text: str, has_bullets: bool, styles: Record | None, later_styles: Record | None
) -> Iterator[Paragraph]:
    """`has_bullets` holds where no style says otherwise. Each lasts for a count of characters."""
    unread, length = _Styles(styles), _length(text) + 1
    ends, looks = [0], [(0, has_bullets)]
    while unread and ends[-1] < length:
        ends.append(ends[-1] + unread.number(4))
        level = unread.number(2)
        mask, fields = unread.style(_PARAGRAPH)
        looks.append((level, bool(fields[_BULLET_FLAGS] & 1) if mask & 1 else has_bullets))
    runs = list(_runs(unread, list(_numberings(_Styles(later_styles)))))
    run_starts = [run.start for run in runs]

    start = 0
    for line, shown in zip(text.split("\r"), _with_exponents(text, runs).split("\r"), strict=True):
        level, is_item = looks[min(bisect_right(ends, start), len(looks) - 1)]
        numbering = runs[bisect_right(run_starts, start) - 1].numbering if runs else None
        yield Paragraph(shown, level, is_item, numbering)
        start += _length(line) + 1


def _runs(styles: _Styles, numberings: list[Numbering | None]) -> Iterator[_Run]:
    """A run names its entry among the numberings, but by four bits only.

    So it is the next entry whose index ends in those bits (2.9.67).
    """
    start = index = 0
    while styles:
        end = start + styles.number(4)
        _, fields = styles.style(_CHARACTER)
        low_bits = fields.get(_FONT_STYLE, 0) >> 10 & 0xF
        index += (low_bits - index) % 16
        is_raised = 0 < fields.get(_HEIGHT, 0) <= 100  # percent; a lowered run's is negative
        yield _Run(start, end, is_raised, numberings[index] if index < len(numberings) else None)
        start = end


def _with_exponents(text: str, runs: list[_Run]) -> str:
    units = text.encode("utf-16-le")
    parts, done = [], 0
    for start, end, is_raised, _ in runs:
        if is_raised:
            before, own = units[2 * done : 2 * start], units[2 * start : 2 * end]
            parts += [_decoded(before), raised(_decoded(own))]
            done = end
    return "".join([*parts, _decoded(units[2 * done :])])


def _decoded(units: bytes) -> str:
    return units.decode("utf-16-le", "replace")


def _numberings(later: _Styles) -> Iterator[Numbering | None]:
    while later:
        _, fields = later.style(_LATER_PARAGRAPH)
        later.style(_LATER_CHARACTER)
        later.style(_LANGUAGE)
        if not fields.get(_IS_NUMBERED):
            yield None
        elif _SCHEME in fields:
            start, scheme = divmod(fields[_SCHEME], 1 << 16)
            name = _SCHEMES[scheme] if scheme < len(_SCHEMES) else _USUAL_NUMBERING.scheme
            yield Numbering(name, start)
        else:
            yield _USUAL_NUMBERING


def _length(text: str) -> int:
    """In UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2
