"""Pieces into runs, which is what the planner sees. No cut may part a run."""

from typing import Final

from chunker.blocks import Block
from chunker.cuts import CutReason
from chunker.split.boundaries import INSIDE_SENTENCE
from chunker.split.outline import Scope
from chunker.split.pieces import Piece
from chunker.split.plan import PieceRun
from chunker.split.prices import Prices

_AFTER_HEADING: Final = CutReason.AFTER_HEADING
_FAR_FROM_HEADING: Final = 2  # chunks
_LOST_SPACE: Final = 2  # tokens that a word can gain when it opens a chunk, without its space


def runs_of(
    pieces: list[Piece], prices: Prices, overlap: int, room: int
) -> tuple[list[PieceRun], list[int]]:
    """The runs, and by the first piece of each, the tokens that it leaves for context.

    A piece is in one run with the headings just above it, if they fit together. The walk goes
    backwards, since a run's figures depend on what follows it. Positions count tokens.
    """
    by_reason = prices.by_reason
    runs: list[PieceRun] = []
    spares = [0] * len(pieces)
    exits: dict[Block | None, int] = {}  # by the heading or term that opens a scope
    index = stop = exit = len(pieces)
    position = end = text_end = 0
    sticky_before = -_FAR_FROM_HEADING * room
    scope = None

    for piece in reversed(pieces):
        if piece.scope is not scope:
            scope = piece.scope
            around: Scope | None = scope
            while around and around.opener not in exits:
                exits[around.opener] = index
                around = around.outer
            exit = exits[scope.heading]
        index -= 1
        position -= piece.size
        cut, frame = piece.cut, piece.frame
        if cut is _AFTER_HEADING and index:
            above = pieces[index - 1]
            if text_end - position + above.size + above.frame.opener_size <= room:
                continue

        context, price, exit_price = scope, by_reason[cut], prices.straddling
        if scope.opener is piece.block:
            context = piece.context
            sticky_before = position - _FAR_FROM_HEADING * room
            if scope.heading is piece.block:
                exit_price = prices.joining
        elif position < sticky_before:
            price -= prices.discount_for(piece)

        start = position - frame.opener_size
        spare = spares[index] = room - end + start
        start -= context.size if context.size < spare else spare
        if overlap:
            first = overlap_from(pieces, index, overlap, spare)
            start -= sum([each.size for each in pieces[first:index]])
        exit_start = start - context.exit_size
        if exit >= stop:
            runs.append((stop, start, end, price, exit, exit_start, exit_price))
        else:  # the run itself leaves the section, so there is no choice to price
            start = max(exit_start, end - room)
            runs.append((stop, start, end, price, len(pieces), start, 0))

        stop, end = index, position + frame.closer_size
        if cut is not _AFTER_HEADING:  # else headings overflow, and each is a run of its own
            text_end = end
    runs.reverse()
    return runs, spares


def overlap_from(pieces: list[Piece], index: int, overlap: int, spare: int) -> int:
    """The earliest piece from which whole sentences of the same section fit before `index`."""
    first, start = index, pieces[index]
    if start.block.kind != "prose" or start.cut in INSIDE_SENTENCE:
        return first
    room = min(overlap, spare - start.context.size) - _LOST_SPACE
    for earlier in range(index - 1, -1, -1):
        piece = pieces[earlier]
        room -= piece.size
        block = piece.block
        if room < 0 or block.kind != "prose" or block.is_label or piece.scope is not start.scope:
            break
        # The chunk will open with this piece's frame, and has room only for the start's.
        if piece.cut not in INSIDE_SENTENCE and piece.frame.opener_size <= start.frame.opener_size:
            first = earlier
    return first
