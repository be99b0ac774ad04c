"""BM25 (Robertson and Zaragoza, 2009), as search engines compute it.

    idf    = ln(1 + (N - df + 0.5) / (df + 0.5))
    weight = tf / (tf + k1 * (1 - b + b * length / avg_length))
    score  = sum of idf * weight over the query's terms

The index keeps only counts, so any k1 and b can be scored without reading the text again.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chunker.config import load_table
from chunker.errors import OptionError
from chunker.search.analyzers import STANDARD, Analyzer

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def quantize(lengths: ArrayLike) -> Ints:
    """Lengths as Lucene reads them back from one byte: four significant bits, counted from 24."""
    lengths = np.asarray(lengths, dtype=np.int64)
    excess = np.maximum(lengths - 24, 0)
    lost_bits = np.maximum(np.frexp(excess)[1] - 4, 0)
    return np.asarray(lengths - excess % (1 << lost_bits))


class Engine(NamedTuple):
    """How an engine departs from the formula."""

    quantized: bool
    scaled: bool

    def relative_length(self, length: ArrayLike, avg_length: float) -> Floats:
        # The average stays exact even where each length is quantized.
        return (quantize(length) if self.quantized else np.asarray(length)) / avg_length

    def weight(
        self, tf: ArrayLike, relative_length: Floats, k1: float | Floats, b: float | Floats
    ) -> Floats:
        """The arguments broadcast, so one call can weigh many chunks under many settings."""
        tf = np.asarray(tf)
        weight = tf / (tf + k1 * (1 - b + b * relative_length))
        return np.asarray(weight * (k1 + 1) if self.scaled else weight)


ENGINES = {name: Engine(**traits) for name, traits in load_table("search")["engines"].items()}


@dataclass(frozen=True, slots=True)
class BM25:
    """One setting of the formula. The defaults are the engines' own.

    `prune` drops each posting whose weight is below it. Qdrant stores exactly these weights.
    """

    k1: float = 1.2
    b: float = 0.75
    engine: str = "opensearch"
    prune: float = 0.0

    def __post_init__(self) -> None:
        for name, value in (("k1", self.k1), ("prune", self.prune)):
            if not 0 <= value < math.inf:
                raise OptionError(f"{name} must be a finite number from 0 up, not {value}")
        if not 0 <= self.b <= 1:
            raise OptionError(f"b must be from 0 to 1, not {self.b}")
        if self.engine not in ENGINES:
            raise OptionError(f"unknown engine {self.engine!r}: use one of {', '.join(ENGINES)}")

    def weight(self, tf: ArrayLike, length: ArrayLike, avg_length: float) -> Floats:
        """A term's score in a chunk before IDF, or 0 where it is pruned."""
        engine = ENGINES[self.engine]
        weight = engine.weight(tf, engine.relative_length(length, avg_length), self.k1, self.b)
        return np.where(weight < self.prune, 0.0, weight) if self.prune else weight

    def term_weights(self, terms: list[str], avg_length: float) -> dict[str, float]:
        """The sparse vector of one analyzed chunk, without IDF and without pruned terms."""
        counts = Counter(terms)
        weights = self.weight(list(counts.values()), len(terms), avg_length).tolist()
        return {term: weight for term, weight in zip(counts, weights, strict=True) if weight}


DEFAULTS = BM25()


class Postings(NamedTuple):
    """Where one term of a query occurs."""

    term: str
    repeats: int  # in the query; each counts, as in Lucene
    chunks: Ints
    tf: Ints


class Hit(NamedTuple):
    position: int  # of the chunk among the indexed texts
    score: float


class TermScore(NamedTuple):
    """One term's part in a chunk's score: `repeats * idf * weight`."""

    term: str
    repeats: int
    tf: int
    df: int
    idf: float
    weight: float
    score: float


class Index:
    """The term counts of some texts, which are known by their positions.

    >>> index = Index(["Enterprise pricing", "Release notes"])
    >>> [hit.position for hit in index.search("pricing", BM25(b=0.35))]
    [0]
    """

    def __init__(self, texts: Iterable[str], analyzer: Analyzer = STANDARD) -> None:
        self.analyzer = analyzer
        numbers: defaultdict[str, int] = defaultdict()
        numbers.default_factory = numbers.__len__
        terms, tf, distinct, lengths = array("i"), array("i"), [], []
        for text in texts:
            counts = Counter(analyzer(text))
            terms.extend(map(numbers.__getitem__, counts))
            tf.extend(counts.values())
            distinct.append(len(counts))
            lengths.append(counts.total())
        numbers.default_factory = None
        self._numbers = numbers

        by_term = np.argsort(terms, kind="stable")
        self._chunks = np.repeat(np.arange(len(lengths), dtype=np.int32), distinct)[by_term]
        self._tf = np.asarray(tf)[by_term]
        self._starts = np.concatenate([[0], np.bincount(terms).cumsum()])

        self.lengths: Ints = np.array(lengths, dtype=np.int64)
        self._searchable = int(np.count_nonzero(self.lengths))  # Lucene skips texts without terms
        self.avg_length = sum(lengths) / self._searchable if self._searchable else 1.0

    def __len__(self) -> int:
        return len(self.lengths)

    def idf(self, df: int) -> float:
        return math.log(1 + (self._searchable - df + 0.5) / (df + 0.5))

    def postings(self, query: str) -> Iterator[Postings]:
        """For each term of the query that occurs in some text."""
        for term, repeats in Counter(self.analyzer(query)).items():
            if (number := self._numbers.get(term)) is not None:
                span = slice(self._starts[number], self._starts[number + 1])
                yield Postings(term, repeats, self._chunks[span], self._tf[span])

    def count_postings(self, bm25: BM25) -> int:
        """How many postings an engine would store after pruning."""
        weights = bm25.weight(self._tf, self.lengths[self._chunks], self.avg_length)
        return int(np.count_nonzero(weights))

    def scores(self, query: str, bm25: BM25 = DEFAULTS) -> Floats:
        """The score of every text; 0 where no term matches."""
        scores = np.zeros(len(self))
        for postings, df, weights in self._weigh(query, bm25):
            scores[postings.chunks] += postings.repeats * self.idf(df) * weights
        return scores

    def search(self, query: str, bm25: BM25 = DEFAULTS, k: int = 10) -> list[Hit]:
        """The best `k` texts that match."""
        scores = self.scores(query, bm25)
        return [Hit(position, float(scores[position])) for position in top(scores, k).tolist()]

    def explain(self, query: str, position: int, bm25: BM25 = DEFAULTS) -> list[TermScore]:
        """One text's score, term by term."""
        parts = []
        for (term, repeats, chunks, tf), df, weights in self._weigh(query, bm25):
            for at in np.flatnonzero(chunks == position):
                idf, weight = self.idf(df), float(weights[at])
                score = repeats * idf * weight
                parts.append(TermScore(term, repeats, int(tf[at]), df, idf, weight, score))
        return parts

    def _weigh(self, query: str, bm25: BM25) -> Iterator[tuple[Postings, int, Floats]]:
        for postings in self.postings(query):
            weights = bm25.weight(postings.tf, self.lengths[postings.chunks], self.avg_length)
            # An engine counts df in what it stores, so pruning a term's postings raises its IDF.
            yield postings, int(np.count_nonzero(weights)), weights


def top(scores: Floats, k: int) -> Ints:
    """Positions of the `k` best scores above 0. As in Lucene, the earlier wins a float32 tie."""
    scores = scores.astype(np.float32)
    floor = np.partition(scores, -k)[-k] if 0 < k < len(scores) else 0
    kept = np.flatnonzero((scores >= floor) & (scores > 0))
    return kept[np.argsort(-scores[kept], kind="stable")[:k]]
