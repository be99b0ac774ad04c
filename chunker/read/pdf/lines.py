"""A page's words, placed and gathered into lines."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise, repeat
from operator import gt, sub
from typing import Any, NamedTuple

from chunker.read.pdf import native
from chunker.read.pdf.characters import Words, characters_of, is_garbled, words_of
from chunker.read.pdf.clips import Window, is_cropped_away
from chunker.read.pdf.fonts import styles_of
from chunker.read.pdf.page import CELL_GAP, SAME_LINE, Declared, Line, Page, Word

_UNNAMED_SYMBOL = re.compile("[\ue000-\uf8ff\ufffd]")
_FOOTNOTE_MARK = re.compile(r"^(\d{1,3})(?=\D)")


class Orientation(NamedTuple):
    """Turns PDF's coordinates into those of a page that is held so that its text is upright."""

    angle: int  # of the text, anticlockwise: 0, 90, 180 or 270
    box: tuple[float, float, float, float]  # the page's left, bottom, right and top

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.box
        if self.angle == 0:
            return x - left, top - y
        if self.angle == 90:
            return y - bottom, x - left
        return (right - x, y - bottom) if self.angle == 180 else (top - y, right - x)

    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.box
        return (top - bottom, right - left) if self.angle % 180 else (right - left, top - bottom)


class Places(NamedTuple):
    lefts: list[float]
    baselines: list[float]
    rights: list[float]


def read_lines(
    page: Page,
    text_page: Any,
    box: tuple[float, float, float, float],
    tagged: Mapping[int, Declared],
    windows: Mapping[int, list[Window]],
) -> Orientation:
    """Fill in the page's size and lines. `tagged` has its headings, by marked-content id."""
    handle = native.address(text_page)
    characters = characters_of(text_page)
    spelt = words_of(characters)
    objects = native.char_objects(handle, spelt.firsts)
    if windows:
        shown = _are_shown(handle, spelt, objects, windows)
        spelt = Words(
            list(compress(spelt.texts, shown)),
            list(compress(spelt.firsts, shown)),
            list(compress(spelt.lasts, shown)),
        )
        objects = list(compress(objects, shown))
    styles, angles = styles_of(handle, objects, spelt.firsts)
    orientation = Orientation(Counter(angles).most_common(1)[0][0] // 90 * 90 if angles else 0, box)
    page.width, page.height = orientation.size()
    page.is_garbled = is_garbled(characters)
    if not orientation.angle:
        _mark_superscripts(handle, spelt)
    lefts, ys, rights = places_of(handle, spelt.firsts, spelt.lasts, orientation)
    words: list[Word] = list(zip(spelt.texts, lefts, rights, styles, strict=True))

    # Some programs reach the next cell by spacing letters out, and PDFium then sees one word.
    for index in reversed(_overlong(words)):
        chars = range(spelt.firsts[index], spelt.lasts[index] + 1)
        if angles[index] == orientation.angle and len(chars) == len(words[index][0]):
            pieces = _parted(words[index], places_of(handle, chars, chars, orientation))
            words[index : index + 1] = pieces
            ys[index:index] = [ys[index]] * (len(pieces) - 1)
            angles[index:index] = [orientation.angle] * (len(pieces) - 1)
            objects[index:index] = [objects[index]] * (len(pieces) - 1)

    if angles.count(orientation.angle) < len(angles):
        page.turned = _turned_lines(words, ys, angles, orientation.angle, page.number)
        upright = [angle == orientation.angle for angle in angles]
        words, ys = list(compress(words, upright)), list(compress(ys, upright))
        objects = list(compress(objects, upright))
    start = 0
    for line in _lines(words, ys, page.number):
        if tagged:
            line.declared = tagged.get(native.object_content_id(objects[start]))
        start += len(line.words)
        if 0 < line.y < page.height + line.size and line.right > 0 and line.left < page.width:
            page.lines.append(line)
    return orientation


def _are_shown(
    text_page: int, words: Words, objects: list[int], windows: Mapping[int, list[Window]]
) -> list[bool]:
    """A word stays unless all of it, from its first character to its last, is cropped away."""
    shown = [True] * len(objects)
    for index, own in enumerate(map(windows.get, objects)):
        if own:
            corners = native.char_boxes(text_page, [words.firsts[index], words.lasts[index]])
            xs, ys = corners[::2], corners[1::2]
            shown[index] = not is_cropped_away((min(xs), min(ys), max(xs), max(ys)), own)
    return shown


def places_of(
    text_page: int, firsts: Sequence[int], lasts: Sequence[int], orientation: Orientation
) -> Places:
    """Where each stretch from a first to a last character stands."""
    origins, boxes = native.char_origins(text_page, firsts), native.char_boxes(text_page, lasts)
    if orientation.angle:
        starts = list(map(orientation.point, origins[::2], origins[1::2]))
        corners = list(map(orientation.point, boxes[::2], boxes[1::2]))
        rights = [x for x, _ in map(max, corners[::2], corners[1::2])]
        return Places([x for x, _ in starts], [y for _, y in starts], rights)
    left, _, _, top = orientation.box
    return Places(
        list(map(sub, origins[::2], repeat(left))),
        list(map(sub, repeat(top), origins[1::2])),
        list(map(sub, boxes[2::4], repeat(left))),
    )


def _overlong(words: Sequence[Word]) -> list[int]:
    """The indexes of the words that are wider than their letters could make them."""
    return [
        index
        for index, (text, left, right, style) in enumerate(words)
        if right - left > style.size * (0.6 * len(text) + 1) and text.isascii()
    ]


def _parted(word: Word, chars: Places) -> list[Word]:
    text, _, _, style = word
    cuts = [
        i
        for i in range(1, len(text))
        if chars.lefts[i] - chars.rights[i - 1] > CELL_GAP * style.size
    ]
    return [
        (text[start:end], chars.lefts[start], chars.rights[end - 1], style)
        for start, end in pairwise([0, *cuts, len(text)])
    ]


def _mark_superscripts(text_page: int, words: Words) -> None:
    """Mark raised digits at the end of a word, so that 10^6 does not read as 106."""
    texts, firsts, lasts = words
    indexes = [index for index, text in enumerate(texts) if text[-1] in "0123456789"]
    starts = native.char_origins(text_page, [firsts[index] for index in indexes])[1::2]
    ends = native.char_origins(text_page, [lasts[index] for index in indexes])[1::2]
    for index in compress(indexes, map(gt, ends, starts)):
        baselines = native.char_origins(text_page, range(firsts[index], lasts[index] + 1))[1::2]
        raised = sum(baseline > baselines[0] + 1 for baseline in baselines)
        if 0 < raised < len(text := texts[index]):
            texts[index] = f"{text[:-raised]}^{text[-raised:]}"


def _lines(words: list[Word], ys: Sequence[float], page: int) -> list[Line]:
    """A line goes on for as long as words follow each other at one height."""
    if not words:
        return []
    lines = []
    gaps: list[int] = []
    start, baseline, size, edge = 0, ys[0], words[0][3].size, words[0][1]
    for index, (text, left, right, style) in enumerate(words):
        if ys[index] != baseline:
            drop = ys[index] - baseline
            if abs(drop) > SAME_LINE * max(size, style.size):
                lines.append(_line(words[start:index], baseline, page, gaps))
                start, baseline, size, edge, gaps = index, ys[index], style.size, left, []
            elif style.size > size:  # the line began with a footnote's raised mark
                baseline, size = ys[index], style.size
                words[start] = (_FOOTNOTE_MARK.sub(r"\1 ", words[start][0]), *words[start][1:])
            elif drop < -0.2 * size and style.size < size and text.isdecimal():
                words[index] = (f"^{text}", left, right, style)
        if left - edge > CELL_GAP * size:
            gaps.append(index - start)
        edge = right
    lines.append(_line(words[start:], baseline, page, gaps))
    return lines


def _line(words: list[Word], y: float, page: int, gaps: list[int]) -> Line:
    """A lone symbol at the start of a line is a bullet, whichever font draws it."""
    text, left, right, style = words[0]
    if len(text) == 1 < len(words) and (style.pictorial or _UNNAMED_SYMBOL.match(text)):
        words[0] = ("•", left, right, words[1][3])
    return Line(words, y, page, gaps)


def _turned_lines(
    words: Sequence[Word], ys: Sequence[float], angles: Sequence[int], upright: int, page: int
) -> list[Line]:
    """Text at an angle, such as an axis label or a watermark. Each stands at its first point."""
    lines: list[tuple[list[Word], float]] = []
    last_angle, last_offset = upright, 0.0
    for (text, x, _, style), y, angle in zip(words, ys, angles, strict=True):
        turn = math.radians(angle - upright)
        offset = x * math.sin(turn) + y * math.cos(turn)  # the same all along one baseline
        if angle != upright:
            if angle != last_angle or abs(offset - last_offset) > style.size:
                lines.append(([], y))
            lines[-1][0].append((text, x, x, style))
        last_angle, last_offset = angle, offset
    return [Line(line, y, page, []) for line, y in lines]
