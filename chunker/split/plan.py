"""The cheapest set of cuts for a whole document, found as TeX finds line breaks.

A chunk from piece i through piece j is `ends[j] - starts[i]` tokens long and costs
`prices[i] + (length - target)^2`. The cheapest way to end at j is therefore the lowest of a set
of parabolas at `ends[j]`, one for each start. Keeping only their lower envelope, as in
Felzenszwalb and Huttenlocher's distance transform, makes the search linear and still exact.
All of it is in integers, so that ties fall the same way wherever in a document they stand.
"""

from bisect import bisect_left
from collections.abc import Sequence

_FAR_LEFT = -(1 << 62)


def cheapest_cuts(
    starts: Sequence[int], ends: Sequence[int], prices: Sequence[int], target: int, cap: int
) -> list[int]:
    """The first piece of each chunk. Each piece must fit under the cap on its own."""
    envelope: list[tuple[int, int, int]] = []  # (start, cost up to and with its cut, piece)
    best_past: list[int] = []  # the end past which each of them is the best
    displaced: list[tuple[int, int, int]] = []
    opened_by: list[int] = []
    total = 0

    for piece, start in enumerate(starts):
        cost = total + prices[piece]
        candidate = start, cost, piece
        # A repeated header moves a start back, perhaps behind others: those go in again after it.
        while envelope and envelope[-1][0] >= start:
            displaced.append(envelope.pop())
            best_past.pop()
        while True:
            while envelope:
                rival_start, rival_cost, _ = envelope[-1]
                if start > rival_start:
                    # It takes over past where it is as cheap, or where its rival is over the cap.
                    slope = (cost - rival_cost) // (start - rival_start)
                    takeover = (slope + start + rival_start) // 2 + target
                    if takeover > rival_start + cap:
                        takeover = rival_start + cap
                    if takeover > best_past[-1]:
                        break
                elif rival_cost <= cost:
                    _, cost, _ = candidate = envelope[-1]
                del envelope[-1], best_past[-1]
            else:
                takeover = _FAR_LEFT
            envelope.append(candidate)
            best_past.append(takeover)
            if not displaced:
                break
            start, cost, _ = candidate = displaced.pop()

        end = ends[piece]
        start, cost, first = envelope[bisect_left(best_past, end) - 1]
        miss = end - start - target
        total = cost + miss * miss
        opened_by.append(first)

    cuts = []
    piece = len(opened_by)
    while piece:
        piece = opened_by[piece - 1]
        cuts.append(piece)
    return cuts[::-1]
