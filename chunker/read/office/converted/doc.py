"""A DOC file without its hidden and deleted text, and with its exponents marked.

The text is overwritten where it lies, so that all the file's offsets still hold.
Section numbers are those of [MS-DOC].
"""

import io
from bisect import bisect_right
from collections.abc import Iterator
from struct import unpack_from
from typing import Final, NamedTuple

from chunker.read.builder import DocumentBuilder
from chunker.read.office.characters import raised
from chunker.read.office.converted.doc_file import (
    AGAINST_STYLE,
    AS_STYLE,
    DELETED,
    HIDDEN,
    ON,
    DocFile,
    DocStyle,
    Properties,
    TextRun,
)
from chunker.read.office.package import HAS_PASSWORD

_FILLER: Final = "\x1f"  # an optional hyphen, which shows nothing
_PICTURE: Final = 0x01

_WORD_97: Final = 0xA5EC
_IS_ENCRYPTED: Final = 0x100
_USES_SECOND_TABLE: Final = 0x200
_CHARACTER_STYLE: Final = 0x4A30  # sprmCIstd
_HEIGHT: Final = 0x2A48  # sprmCIss
_SUPERSCRIPT: Final = 1
# What may stand in for a character. Narrow text is read by the code page of its language.
_ASCII: Final = b"`^|~{}\\<>@#$_=+[]QXZqz!;&?%JKjx"
_LATIN_1: Final = range(0xC0, 0x100)
_PRIVATE: Final = range(0xE100, 0xE180)
_MOST_BASES: Final = 50  # styles that are based on each other in a circle have no last one


class _Unseen(NamedTuple):
    position: int
    beyond: int
    rule: str


def shown_part(data: bytes, builder: DocumentBuilder) -> tuple[bytes, dict[int, str]]:
    """The file, and what the characters stand for that now open its exponents."""
    import olefile

    file = io.BytesIO(data)
    with olefile.OleFileIO(file, write_mode=True) as storage:
        if not storage.exists("WordDocument"):
            raise ValueError("it holds another kind of document: check its extension")
        stream = storage.openstream("WordDocument").read()
        version, flags = unpack_from("<H8xH", stream)
        if version != _WORD_97:
            raise ValueError("it is from Word 95 or earlier: save it as DOCX")
        if flags & _IS_ENCRYPTED:
            raise ValueError(HAS_PASSWORD)
        table = storage.openstream("1Table" if flags & _USES_SECOND_TABLE else "0Table").read()
        source, shown = DocFile(stream, table), bytearray(stream)
        runs, styles = list(source.runs()), source.styles()
        if "hidden" in builder.rules.drops and source.has_hiding_table_style():
            raise ValueError(
                "a table style in it hides text, which cannot be left out: save it as DOCX"
            )
        unseen = sorted(_unseen_runs(runs, styles, builder.rules.drops))
        for position, beyond, rule in [*unseen, *_unseen_notes(source, unseen)]:
            for offsets in source.offsets(position, beyond):
                _overwrite(shown, offsets, rule, builder)
        stand_ins = _mark_exponents(source, [run for run in runs if _is_raised(run, styles)], shown)
        if shown == stream:
            return data, {}
        storage.write_stream("WordDocument", bytes(shown))
        return file.getvalue(), stand_ins


def _unseen_runs(
    runs: list[TextRun], styles: dict[int, DocStyle], drops: frozenset[str]
) -> Iterator[_Unseen]:
    for run in runs:
        if "tracked-deletions" in drops and _switched(run.properties, DELETED, False):
            yield _Unseen(run.position, run.beyond, "tracked-deletions")
        elif "hidden" in drops and _is_hidden(run, styles):
            yield _Unseen(run.position, run.beyond, "hidden")


def _unseen_notes(source: DocFile, runs: list[_Unseen]) -> Iterator[_Unseen]:
    """A note goes with its mark."""
    for note in source.notes() if runs else ():
        index = bisect_right(runs, note.mark, key=lambda run: run.position)
        if index and note.mark < runs[index - 1].beyond:
            yield _Unseen(note.position, note.beyond, runs[index - 1].rule)


def _layers(run: TextRun, styles: dict[int, DocStyle]) -> list[Properties]:
    """The paragraph's style applies first, then the run's, then what was set by hand (2.4.6.2)."""
    layers = [run.properties]
    for number in (run.properties.get(_CHARACTER_STYLE, -1), run.paragraph_style):
        for _ in range(_MOST_BASES):
            if number not in styles:
                break
            number, properties = styles[number]
            layers.append(properties)
    return layers[::-1]


def _is_hidden(run: TextRun, styles: dict[int, DocStyle]) -> bool:
    is_hidden = False
    for properties in _layers(run, styles):
        is_hidden = _switched(properties, HIDDEN, is_hidden)
    return is_hidden


def _is_raised(run: TextRun, styles: dict[int, DocStyle]) -> bool:
    heights = [properties[_HEIGHT] for properties in _layers(run, styles) if _HEIGHT in properties]
    return heights[-1:] == [_SUPERSCRIPT]


def _mark_exponents(source: DocFile, runs: list[TextRun], stream: bytearray) -> dict[int, str]:
    """There is no room for a mark, so their first characters make way for unused ones."""
    if not runs:
        return {}
    used = {code for each in source.offsets(0, len(stream)) for code in _codes(stream, each)}
    narrow = [*_ASCII, *(_LATIN_1 if source.is_western() else ())]
    unused = {
        1: (code for code in narrow if code not in used),
        2: (code for code in _PRIVATE if code not in used),
    }
    stand_ins: dict[tuple[int, str], int] = {}  # by the width of a character, and the character
    for run in runs:
        places = [each for each in source.offsets(run.position, run.beyond) if each]
        text = "".join([chr(code) for each in places for code in _codes(stream, each)])
        if raised(text) == text:
            continue
        at, width = places[0].start, places[0].step
        code = stand_ins.get((width, text[0])) or next(unused[width], 0)
        if not code:
            raise ValueError("its exponents cannot be told from other digits: save it as DOCX")
        stand_ins[width, text[0]] = code
        stream[at : at + width] = code.to_bytes(width, "little")
    return {code: f"^{first}" for (_, first), code in stand_ins.items()}


def _codes(stream: bytearray, offsets: range) -> list[int]:
    return [int.from_bytes(stream[at : at + offsets.step], "little") for at in offsets]


def _switched(properties: Properties, code: int, in_style: bool) -> bool:
    """A switch is on or off, or is set as the style has it or against that (2.9.327)."""
    operand = properties.get(code, AS_STYLE)
    return {ON: True, AS_STYLE: in_style, AGAINST_STYLE: not in_style}.get(operand, False)


def _overwrite(stream: bytearray, offsets: range, rule: str, builder: DocumentBuilder) -> None:
    """Control characters stay: they end paragraphs, cells and fields."""
    width = offsets.step
    filler = ord(_FILLER).to_bytes(width, "little")
    for at, code in zip(offsets, _codes(stream, offsets), strict=True):
        if (code >= ord(" ") or code == _PICTURE) and builder.drops(rule, _FILLER):
            stream[at : at + width] = filler
