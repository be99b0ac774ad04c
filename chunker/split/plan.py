"""The cheapest set of cuts for a whole document, found as TeX finds line breaks.

A chunk from one run through a later one is `end - start` tokens long, and costs the first run's
price plus `(length - target)^2`. The cheapest way to reach an end is therefore the lowest of a set
of parabolas, one for each start. Keeping only their lower envelope, as in Felzenszwalb and
Huttenlocher's distance transform, makes the search linear and still exact.

A chunk that leaves the section it starts in is longer and costs more. So a section works on a copy
of the envelope. When it ends the copy is dropped, and its starts go back with a surcharge.

All of it is in integers, so that ties fall the same way wherever in a document they stand.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import Final

_FAR_LEFT: Final = -(1 << 62)

# Pieces that no cut may part. It is a tuple because there is one for nearly every block.
PieceRun = tuple[
    int,  # stop: the piece after it, which is the first of the next run
    int,  # start: the position, in tokens, of a chunk that opens with it
    int,  # end: the position of a chunk that closes with it
    int,  # price: of the cut before it
    int,  # exit: the first later piece outside its section, or the number of pieces
    int,  # exit_start: in place of `start`, for a chunk that goes on past the exit
    int,  # exit_price: on top of `price`, for such a chunk
]
Parabola = tuple[int, int, int]  # a start, the cost up to and with its cut, and its first piece


class _Envelope:
    """The parabolas that are the lowest somewhere, in the order of their starts."""

    def __init__(self, parabolas: list[Parabola], lowest_past: list[int], slack: int) -> None:
        self.parabolas = parabolas
        self.lowest_past = lowest_past  # for each, the aim past which it is the lowest
        self.slack = slack  # from the target to the cap

    def add(self, parabola: Parabola) -> None:
        parabolas = self.parabolas
        lowest_past = self.lowest_past
        start, cost, _ = parabola
        while parabolas:
            rival_start, rival_cost, _ = parabolas[-1]
            if start > rival_start:
                # It takes over past where it is as cheap, or where its rival is over the cap.
                takeover = ((cost - rival_cost) // (start - rival_start) + start + rival_start) // 2
                if takeover - rival_start > self.slack:
                    takeover = rival_start + self.slack
                if takeover > lowest_past[-1]:
                    break
            elif start < rival_start:  # a repeated header can move a start back behind others
                self._insert(parabola)
                return
            elif rival_cost <= cost:
                return
            parabolas.pop()
            lowest_past.pop()
        else:
            takeover = _FAR_LEFT
        parabolas.append(parabola)
        lowest_past.append(takeover)

    def _insert(self, parabola: Parabola) -> None:
        """Those that start after it go in again."""
        kept = bisect_left(self.parabolas, parabola)
        later = self.parabolas[kept:]
        del self.parabolas[kept:], self.lowest_past[kept:]
        for each in [parabola, *later]:
            self.add(each)

    def copy_from(self, aim: int) -> _Envelope:
        """A copy without the parabolas that are lowest only before `aim`."""
        first = bisect_left(self.lowest_past, aim, 1) - 1
        return _Envelope(self.parabolas[first:], self.lowest_past[first:], self.slack)


def cheapest_cuts(runs: list[PieceRun], target: int, cap: int) -> list[int]:
    """The first piece of each chunk.

    Sections must nest, each run must fit on its own, and no run may end before the one above it.
    """
    if not runs:
        return []
    envelope = _Envelope([], [], cap - target)
    section_exit = count = runs[-1][0]
    # For each open section: the envelope and the exit around it, and its first run.
    around: list[tuple[_Envelope, int, int]] = []
    leavers: list[Parabola] = []  # for each run so far, as it will be once its section has ended
    opened_by = [0] * (count + 1)  # the first piece of the best chunk that stops before each piece
    total = first = 0

    for stop, start, end, price, exit, exit_start, exit_price in runs:
        aim = end - target  # where a chunk of the ideal length would start
        while stop > section_exit:
            envelope, section_exit, opening = around.pop()
            for leaver in leavers[opening:]:
                if end - leaver[0] <= cap:
                    envelope.add(leaver)
        if exit < section_exit:
            around.append((envelope, section_exit, len(leavers)))
            envelope, section_exit = envelope.copy_from(aim), exit
        total += price
        envelope.add((start, total, first))
        leavers.append((exit_start, total + exit_price, first))

        lowest = bisect_left(envelope.lowest_past, aim) - 1
        start, total, opened_by[stop] = envelope.parabolas[lowest]
        total += (aim - start) * (aim - start)
        first = stop

    cuts = []
    while first:
        first = opened_by[first]
        cuts.append(first)
    return cuts[::-1]
