"""The cheapest set of cuts for a whole document, found as TeX finds line breaks.

A chunk from piece i through piece j is `ends[j] - starts[i]` tokens long and costs
`prices[i] + (length - target)^2`. The cheapest way to end at j is therefore the lowest of a set
of parabolas at `ends[j]`, one for each start. Keeping only their lower envelope, as in
Felzenszwalb and Huttenlocher's distance transform, makes the search linear and still exact.
All of it is in integers, so that ties fall the same way wherever in a document they stand.
"""

from bisect import bisect_right
from collections.abc import Sequence

_FAR_LEFT = -(1 << 62)


def cheapest_cuts(
    starts: Sequence[int], ends: Sequence[int], prices: Sequence[int], target: int, cap: int
) -> list[int]:
    """The first piece of each chunk. Each piece must fit under the cap on its own."""
    envelope: list[tuple[int, int, int]] = []  # (start, cost up to and with its cut, piece)
    best_from: list[int] = []  # the end from which each of them is the best
    opened_by: list[int] = []
    total = 0

    for piece, (start, end, price) in enumerate(zip(starts, ends, prices, strict=True)):
        # A repeated header moves a start back, perhaps behind others: those go in again after it.
        waiting = [(start, total + price, piece)]
        while envelope and envelope[-1][0] >= start:
            waiting.insert(1, envelope.pop())
            best_from.pop()
        for candidate in waiting:
            start, cost, _ = candidate
            while envelope:
                rival_start, rival_cost, _ = envelope[-1]
                gap = start - rival_start
                if gap:
                    # It takes over where it is cheaper, or else where its rival is over the cap.
                    cheaper = ((cost - rival_cost) // gap + start + rival_start) // 2 + target + 1
                    takeover = cheaper if cheaper <= rival_start + cap else rival_start + cap + 1
                    if takeover > best_from[-1]:
                        break
                elif rival_cost <= cost:
                    candidate = envelope[-1]
                    cost = rival_cost
                envelope.pop()
                best_from.pop()
            else:
                takeover = _FAR_LEFT
            envelope.append(candidate)
            best_from.append(takeover)

        start, cost, first = envelope[bisect_right(best_from, end) - 1]
        miss = end - start - target
        total = cost + miss * miss
        opened_by.append(first)

    cuts = []
    piece = len(opened_by)
    while piece:
        piece = opened_by[piece - 1]
        cuts.append(piece)
    return cuts[::-1]
