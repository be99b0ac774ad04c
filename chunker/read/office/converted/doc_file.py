"""The structures of a DOC file that say where its text lies and how it is formatted.

Section numbers are those of [MS-DOC]. An *offset* counts bytes in the file's main stream, and a
*position* counts characters in the document's text.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import pack, unpack_from
from typing import Final, NamedTuple

Properties = dict[int, int]  # operands, by the code of their property (a Sprm, 2.2.5.1)

HIDDEN: Final = 0x083C  # sprmCFVanish
DELETED: Final = 0x0800  # sprmCFRMarkDel
ON: Final = 0x01
AS_STYLE: Final = 0x80
AGAINST_STYLE: Final = 0x81

# Where the file's header (2.5.4, 2.5.6) gives the lengths of the stories and the places of tables.
_STORY_LENGTHS_AT: Final = 0x4C  # ccpText to ccpAtn
_STYLES_AT: Final = 0xA2  # fcStshf
_FOOTNOTES_AT: Final = 0xAA  # fcPlcffndRef, and then fcPlcffndTxt
_RUN_PAGES_AT: Final = 0xFA  # fcPlcfBteChpx
_PARAGRAPH_PAGES_AT: Final = 0x102  # fcPlcfBtePapx
_PIECES_AT: Final = 0x1A2  # fcClx
_ENDNOTES_AT: Final = 0x20A  # fcPlcfendRef, and then fcPlcfendTxt
_LIST_USES_AT: Final = 0x2EA  # fcPlfLfo

_IS_FAR_EAST: Final = 0x4000
# Danish, German, English, Spanish, Finnish, French, Italian, Dutch, Norwegian, Portuguese, Swedish.
_WESTERN_LANGUAGES: Final = (0x06, 0x07, 0x09, 0x0A, 0x0B, 0x0C, 0x10, 0x13, 0x14, 0x16, 0x1D)
_PAGE_BYTES: Final = 512
_PARAGRAPH_ENTRY_BYTES: Final = 13
_IS_NARROW: Final = 1 << 30
_OPERAND_BYTES: Final = (1, 1, 2, 4, 2, 2, 0, 3)  # by a code's top bits; 0 if the operand says
_PARAGRAPH_STYLE: Final = 1
_CHARACTER_STYLE: Final = 2
_TABLE_STYLE: Final = 3
_SHORT_CODES: Final = {0x41: DELETED, 0x5C: HIDDEN}  # as a piece abbreviates them (Prm0)


class TextPiece(NamedTuple):
    """A stretch of the stream that holds text."""

    position: int
    start: int
    end: int
    width: int  # bytes for each character
    properties: Properties  # set by a fast save, over those that the text had before


class TextRun(NamedTuple):
    """Characters of one paragraph that are formatted alike."""

    position: int
    beyond: int
    paragraph_style: int
    properties: Properties


class DocStyle(NamedTuple):
    base: int
    properties: Properties  # of its characters, where they differ from its base's


class Note(NamedTuple):
    """The positions of a footnote's or an endnote's mark, and of its text."""

    mark: int
    position: int
    beyond: int


class DocFile:
    def __init__(self, stream: bytes, table: bytes) -> None:
        self._stream = stream
        self._table = table
        self._pieces = self._read_pieces()
        # anydoc reserves memory for as many lists as the file claims, and aborts if there is none.
        lists = self._part(_LIST_USES_AT)
        if int.from_bytes(lists[:4], "little") > len(lists):
            raise ValueError("it is damaged (it claims more lists than it holds)")

    def offsets(self, position: int, beyond: int) -> Iterator[range]:
        """Those of the characters between two positions. A range's step is their width."""
        first = bisect_right(self._pieces, position, key=lambda piece: piece.position) - 1
        for index in range(max(first, 0), len(self._pieces)):
            origin, start, end, width, _ = self._pieces[index]
            if origin >= beyond:
                break
            yield range(start, end, width)[max(position - origin, 0) : beyond - origin]

    def runs(self) -> Iterator[TextRun]:
        """From last to first, since a paragraph's style is kept with the mark that ends it.

        That mark may lie in a later piece (2.4.2).
        """
        styles, formats = dict(self._paragraph_styles()), dict(self._character_formats())
        format_ends = sorted(formats)
        ends = sorted({*styles, *formats})
        style = 0
        for position, first, last, width, changes in reversed(self._pieces):
            inner = ends[bisect_right(ends, first) : bisect_right(ends, last - 1)]
            for start, end in reversed(list(pairwise([first, *inner, last]))):
                style = styles.get(end, style)
                index = bisect_right(format_ends, start)
                properties = formats[format_ends[index]] if index < len(format_ends) else {}
                begins, ends_at = (position + (at - first) // width for at in (start, end))
                yield TextRun(begins, ends_at, style, properties | changes)

    def styles(self) -> dict[int, DocStyle]:
        """The styles of paragraphs and characters, by number (2.9.271)."""
        return {
            number: _style(kind, base, formats)
            for number, kind, base, formats in self._style_records()
            if kind in (_PARAGRAPH_STYLE, _CHARACTER_STYLE)
        }

    def is_western(self) -> bool:
        """Whether its text of one byte a character is sure to be read as Windows-1252."""
        language, flags = unpack_from("<6xH2xH", self._stream)
        return language & 0x3FF in _WESTERN_LANGUAGES and not flags & _IS_FAR_EAST

    def has_hiding_table_style(self) -> bool:
        """The property may be nested in the format of a first row or a band, so it is searched."""
        switches = [pack("<HB", HIDDEN, operand) for operand in (ON, AGAINST_STYLE)]
        return any(
            switch in formats
            for _, kind, _, formats in self._style_records()
            if kind == _TABLE_STYLE
            for switch in switches
        )

    def notes(self) -> Iterator[Note]:
        lengths = unpack_from("<5I", self._stream, _STORY_LENGTHS_AT)
        for at, origin in (_FOOTNOTES_AT, lengths[0]), (_ENDNOTES_AT, sum(lengths)):
            marks, bounds = self._part(at), self._part(at + 8)
            positions = unpack_from(f"<{max(len(marks) - 4, 0) // 6}I", marks)
            texts = pairwise(unpack_from(f"<{len(bounds) // 4}I", bounds))
            for mark, (first, beyond) in zip(positions, texts, strict=False):
                yield Note(mark, origin + first, origin + beyond)

    def _part(self, place: int) -> bytes:
        at, size = unpack_from("<II", self._stream, place)
        return self._table[at : at + size]

    def _style_records(self) -> Iterator[tuple[int, int, int, bytes]]:
        """Each style's number, kind and base, and the formats that follow its name (2.9.258)."""
        sheet = self._part(_STYLES_AT)
        if not sheet:
            return
        header_bytes, count, fixed_bytes = unpack_from("<3H", sheet)
        at = 2 + header_bytes
        for number in range(count):
            record, at = _sized(sheet, at)
            if record:
                base, kind = divmod(unpack_from("<2xH", record)[0], 16)
                (name_length,) = unpack_from("<H", record, fixed_bytes)
                yield number, kind, base, record[fixed_bytes + 2 * name_length + 4 :]

    def _read_pieces(self) -> list[TextPiece]:
        table = self._table
        (at,) = unpack_from("<I", self._stream, _PIECES_AT)
        listed = []
        while table[at] == 1:  # properties come before the pieces (2.9.38)
            (size,) = unpack_from("<H", table, at + 1)
            listed.append(_properties(table[at + 3 : at + 3 + size]))
            at += 3 + size
        count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
        bounds = unpack_from(f"<{count + 1}I", table, at + 5)
        pieces = []
        for index, (first, beyond) in enumerate(pairwise(bounds)):
            place, modifier = unpack_from("<2xIH", table, at + 5 + 4 * len(bounds) + 8 * index)
            start, width = ((place - _IS_NARROW) // 2, 1) if place & _IS_NARROW else (place, 2)
            end = start + (beyond - first) * width
            pieces.append(TextPiece(first, start, end, width, _piece_properties(modifier, listed)))
        size = len(self._stream)
        if bounds[-1] > size or any(not piece.start <= piece.end <= size for piece in pieces):
            raise ValueError("it is damaged or cut short (its text lies outside the file)")
        return pieces

    def _pages(self, place: int) -> Iterator[tuple[bytes, tuple[int, ...], bytes]]:
        """Each page of formats, the offsets at which its stretches end, and their entries."""
        listing = self._part(place)
        count = max(len(listing) - 4, 0) // 8
        for number in set(unpack_from(f"<{count}I", listing[4 * (count + 1) :])):
            if page := self._stream[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]:
                yield page, unpack_from(f"<4x{page[-1]}I", page), page[4 * (page[-1] + 1) :]

    def _character_formats(self) -> Iterator[tuple[int, Properties]]:
        """By the offset at which each ends (2.9.33)."""
        for page, ends, entries in self._pages(_RUN_PAGES_AT):
            for end, half in zip(ends, entries, strict=False):
                yield end, _properties(page[2 * half + 1 :][: page[2 * half]]) if half else {}

    def _paragraph_styles(self) -> Iterator[tuple[int, int]]:
        """By the offset at which each paragraph ends (2.9.174, 2.9.175)."""
        for page, ends, entries in self._pages(_PARAGRAPH_PAGES_AT):
            for end, half in zip(ends, entries[::_PARAGRAPH_ENTRY_BYTES], strict=False):
                size_bytes = 1 if page[2 * half] else 2
                yield end, unpack_from("<H", page, 2 * half + size_bytes)[0] if half else 0


def _sized(data: bytes, at: int) -> tuple[bytes, int]:
    """The bytes that follow their size, and the even offset of what comes after them."""
    size = int.from_bytes(data[at : at + 2], "little")
    return data[at + 2 : at + 2 + size], at + 2 + size + size % 2


def _style(kind: int, base: int, formats: bytes) -> DocStyle:
    """A paragraph style lists the properties of its paragraphs before those of its characters."""
    at = _sized(formats, 0)[1] if kind == _PARAGRAPH_STYLE else 0
    return DocStyle(base, _properties(_sized(formats, at)[0]))


def _piece_properties(modifier: int, listed: list[Properties]) -> Properties:
    """A piece's Prm is the number of a listed set of properties, or one property and its value."""
    if modifier & 1:
        if modifier >> 1 >= len(listed):
            raise ValueError("it is damaged (its text names a format that is missing)")
        return listed[modifier >> 1]
    operand, short_code = divmod(modifier >> 1, 128)
    return {_SHORT_CODES[short_code]: operand} if short_code in _SHORT_CODES else {}


def _properties(data: bytes) -> Properties:
    at, properties = 0, {}
    while at + 2 < len(data):
        code, first_byte = unpack_from("<HB", data, at)
        size = _OPERAND_BYTES[code >> 13] or 1 + first_byte
        properties[code] = int.from_bytes(data[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return properties
