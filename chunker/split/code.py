"""Code comes apart into lines, and each part gets the block's fence."""

import re
from itertools import pairwise

from chunker.blocks import Code
from chunker.cuts import CutReason
from chunker.gfm import BLANK_LINES
from chunker.split.pieces import LEAST_ROOM, NO_FRAME, Budget, Frame, Piece
from chunker.split.prose import Sizes, prose_pieces, take_apart

# The language may stand in braces, as in Quarto, or after MyST's name for a block of code.
_FENCE = re.compile(
    r"( *+(?:`++|~++))(?: ?\{(?:code(?:-block|-cell)?|sourcecode)\})?[ \t{.]*+([^\s{}]{0,30}+)"
)
_LINE = re.compile(rf"{BLANK_LINES}.*+\n{BLANK_LINES}")
# Short lines come a few at a time, up to a blank one: finer cuts would only slow the planner.
_SHORT_LINES = re.compile(
    rf"{BLANK_LINES}.*+\n(?:(?=.{{0,60}}+\n)[^\S\n]*+\S.*+\n){{0,3}}+{BLANK_LINES}"
)
_ROOM_FOR_GROUPS = 256


def code_pieces(whole: Piece, code: Code, headings: int, budget: Budget) -> list[Piece]:
    text, scope, count = code.text, whole.scope, budget.count
    offset, end = text.index("\n") + 1, text.rstrip().rindex("\n") + 1
    first, last = text[:offset], text[end:]
    fence, language = _FENCE.match(first).groups()  # type: ignore[union-attr]
    opener, closer = f"{fence}{language}\n", f"{fence}\n"
    opener_size, closer_size, first_size = count([opener, f"\n{closer}", first])
    frame = Frame(opener, opener_size, closer, closer_size)
    if first_size > budget.room // 2:  # a fence line this long goes on as the first line of code
        offset = len(first) - len(first.lstrip(" `~"))
        first, first_size = opener, opener_size
    room = budget.room - max(opener_size, first_size) - closer_size - 1
    if room < LEAST_ROOM or not text[offset:end].strip():
        return prose_pieces(whole, 0, headings, budget)

    # A source file comes apart between its definitions first. Other code is as one definition.
    bounds = [offset, *[start for start in code.definition_starts if offset < start < end], end]
    texts = [text[start:stop] for start, stop in pairwise(bounds)]
    sizes = count(texts) if len(texts) > 1 else [whole.size]
    narrow = max(room - headings - scope.size, room // 2)
    pieces: list[Piece] = []
    for index, size in enumerate(sizes):
        cut = CutReason.DEFINITION if index else whole.cut
        part = Piece(texts[index], size, cut, code, scope, bounds[index], frame)
        if len(texts) > 1 and size <= room // 2:
            pieces.append(part)
        else:
            pieces += _line_pieces(part, Sizes(narrow, narrow, room), budget)

    head, tail = pieces[0], pieces[-1]
    head.text, head.offset, head.frame = first + head.text, 0, NO_FRAME
    tail.text += last
    head.size, tail.size = count([head.text, tail.text])
    return pieces


def _line_pieces(whole: Piece, sizes: Sizes, budget: Budget) -> list[Piece]:
    room, count = sizes.word, budget.count
    lines = (_SHORT_LINES if budget.room >= _ROOM_FOR_GROUPS else _LINE).findall(whole.text)
    line_sizes = count(lines)
    if max(line_sizes) > room:  # a group that is too large may still hold lines that fit
        lines = _LINE.findall(whole.text)
        line_sizes = count(lines)

    pieces = []
    cut, offset, could_hold = whole.cut, whole.offset, budget.could_hold(whole)
    for line, size in zip(lines, line_sizes, strict=True):
        piece = Piece(line, size, cut, whole.block, whole.scope, offset, whole.frame)
        if size <= room:
            pieces.append(piece)
        else:
            pieces += take_apart(piece, sizes, count)
        offset += len(line)
        if could_hold:
            cut = CutReason.FITTING_BLOCK
        else:
            cut = CutReason.CODE_GAP if line.endswith("\n\n") else CutReason.CODE_LINE
    return pieces
