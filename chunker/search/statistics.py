"""Rank correlation, percentiles and paired intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from chunker.config import load_table
from chunker.search.bm25 import Floats
from chunker.search.metrics import Metrics

_RULES = load_table("search")["bootstrap"]
CONFIDENCE: float = _RULES["confidence"]


@dataclass(frozen=True, slots=True)
class Difference:
    """Two means over the same queries, and the interval of `after - before`."""

    before: float
    after: float
    difference: float
    low: float
    high: float


def percentiles(values: ArrayLike) -> Floats:
    """The share of values below each, from 0 to 100. Equal values count half."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(100 * (counts.cumsum() - counts / 2)[which] / len(which))


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    """Spearman's rho, with ties at their mean rank. None where either side never varies."""
    if min(len(np.unique(first)), len(np.unique(second))) < 2:
        return None
    return float(np.corrcoef(percentiles(first), percentiles(second))[0, 1])


def compare(before: ArrayLike, after: ArrayLike, seed: int = 0) -> Difference:
    """A percentile bootstrap that resamples queries, each with both of its values."""
    gains = np.subtract(after, before)
    # Most queries share a few values, so counts of those are drawn in place of the queries.
    values, counts = np.unique(gains, return_counts=True)
    draws = np.random.default_rng(abs(seed)).multinomial(
        len(gains), counts / len(gains), _RULES["resamples"]
    )
    low, high = np.quantile(
        draws @ values / len(gains), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    )
    means = (float(np.asarray(side).mean()) for side in (before, after, gains))
    return Difference(*means, low=float(low), high=float(high))  # type: ignore[misc]


def compare_metrics(
    before: Sequence[Metrics], after: Sequence[Metrics], seed: int = 0
) -> dict[str, Difference]:
    return {
        name: compare([each[name] for each in before], [each[name] for each in after], seed)
        for name in after[0]
    }
