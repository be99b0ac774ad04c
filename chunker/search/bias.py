"""Whether BM25 prefers short chunks. Lengths are in analyzer terms, as BM25 sees them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunker.config import load_table
from chunker.search.bm25 import Ints
from chunker.search.labels import Gold
from chunker.search.statistics import percentiles, spearman

_RULES = load_table("search")["length_bias"]
DEPTH: int = _RULES["depth"]
RETRIEVED: int = _RULES["retrieved"]


@dataclass(frozen=True, slots=True)
class LengthsAtRank:
    rank: int
    hits: int
    p25: float
    median: float
    p75: float


@dataclass(frozen=True, slots=True)
class LengthBias:
    """A value is None where too little was retrieved to give one."""

    spearman_rho: float | None  # of rank and length: above 0, longer chunks rank lower
    retrieved_percentile: float | None  # the mean length percentile of the first hits
    gold_percentile: float  # that of the gold chunks
    gold_median_length: float
    by_rank: list[LengthsAtRank]


def length_bias(lengths: Ints, hits: Sequence[Ints], golds: Sequence[Gold]) -> LengthBias:
    """`hits` has the best chunks of each query, in order."""
    ranks = np.concatenate([np.arange(1, len(each) + 1) for each in hits])
    found = np.concatenate(hits)
    percentile = percentiles(lengths)
    first = percentile[found[ranks <= RETRIEVED]]
    gold = [each.chunks for each in golds if each.chunks]
    by_rank = []
    for rank in range(1, ranks.max(initial=0) + 1):
        here = lengths[found[ranks == rank]]
        by_rank.append(LengthsAtRank(rank, len(here), *np.percentile(here, [25, 50, 75]).tolist()))
    return LengthBias(
        spearman_rho=spearman(ranks, lengths[found]),
        retrieved_percentile=float(first.mean()) if len(first) else None,
        gold_percentile=float(np.mean([percentile[chunks].mean() for chunks in gold])),
        gold_median_length=float(np.median([lengths[chunks].mean() for chunks in gold])),
        by_rank=by_rank,
    )
