"""A distribution of chunk lengths, kept as a count for each kind and length.

Counts add up exactly and in any order, and take no more room as the corpus grows.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain
from math import sqrt
from typing import Any, Self

from chunker.explanation import BaselineChunk
from chunker.record import KINDS

PERCENTILES = (5, 25, 50, 75, 95, 99)

Size = tuple[str, int]  # a chunk's kind and its tokens


@dataclass
class Lengths:
    """Statistics of token counts. With no chunks, each of them is 0."""

    counts: dict[str, dict[int, int]] = field(  # by kind, then by length
        default_factory=lambda: {kind: {} for kind in KINDS}
    )

    def add(self, chunks: Iterable[Size | BaselineChunk]) -> None:
        for chunk in chunks:
            counts, tokens = self.counts[chunk[0]], chunk[1]
            counts[tokens] = counts.get(tokens, 0) + 1

    def __iadd__(self, other: "Lengths") -> Self:
        for kind, counts in self.counts.items():
            for tokens, count in other.counts.get(kind, {}).items():
                counts[tokens] = counts.get(tokens, 0) + count
        return self

    def __bool__(self) -> bool:
        return any(self.counts.values())

    @property
    def count(self) -> int:
        return self._power_sum(0)

    @property
    def tokens(self) -> int:
        return self._power_sum(1)

    @property
    def mean(self) -> float:
        return self.tokens / (self.count or 1)

    @property
    def variance(self) -> float:
        """Of the population. Integers until the one division, so every platform agrees."""
        count = self.count or 1
        return (count * self._power_sum(2) - self.tokens**2) / count**2

    @property
    def cv(self) -> float:
        """The coefficient of variation: population standard deviation / mean."""
        return sqrt(self.variance) / (self.mean or 1)

    def percentile(self, percent: float) -> float:
        """Interpolated between the two nearest ranks, as numpy does by default."""
        if not self:
            return 0
        ordered = sorted(self._of_all_kinds())
        ends = list(accumulate(count for _, count in ordered))
        rank, fraction = divmod(percent * (ends[-1] - 1) / 100, 1)
        low, high = (ordered[bisect_right(ends, rank + step)][0] for step in (0, fraction > 0))
        return low + (high - low) * fraction

    def by_kind(self) -> dict[str, "Lengths"]:
        """The kinds that occur, in their usual order."""
        return {kind: Lengths({kind: counts}) for kind, counts in self.counts.items() if counts}

    def above(self, limit: float) -> "Lengths":
        """The chunks that are longer than this."""
        return Lengths(
            {
                kind: {tokens: n for tokens, n in counts.items() if tokens > limit}
                for kind, counts in self.counts.items()
            }
        )

    def histogram(self, edges: list[int]) -> list[int]:
        """The chunks from each edge up to the next. The last bin has no upper end."""
        bins = [0] * len(edges)
        for tokens, count in self._of_all_kinds():
            bins[bisect_right(edges, tokens) - 1] += count
        return bins

    def to_dict(self, edges: list[int]) -> dict[str, Any]:
        """The statistics as JSON values, with a histogram over these edges."""
        return {
            "count": self.count,
            "mean": self.mean,
            "std": sqrt(self.variance),
            "cv": self.cv,
            "min": int(self.percentile(0)),
            **{f"p{percent}": round(self.percentile(percent), 2) for percent in PERCENTILES},
            "max": int(self.percentile(100)),
            "histogram": self.histogram(edges),
        }

    def _of_all_kinds(self) -> Iterator[tuple[int, int]]:
        """Each length with its count, once for each kind that has it."""
        return chain.from_iterable(counts.items() for counts in self.counts.values())

    def _power_sum(self, power: int) -> int:
        return sum(count * pow(tokens, power) for tokens, count in self._of_all_kinds())


def shared_edges(distributions: list[Lengths], bins: int) -> list[int]:
    """Lower edges of about `bins` equal bins, wide enough to compare these distributions.

    One giant table must not squeeze all else into the first bin, so the axis ends a little past
    the 98th percentile and the last bin takes the rest.
    """
    reach = 1.25 * max(lengths.percentile(98) for lengths in distributions)
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(width for width in widths if width * bins * 1.5 >= reach)
    return list(range(0, int(reach) + width + 1, width))
