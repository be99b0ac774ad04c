"""Measuring and tuning BM25 retrieval over any tool's chunks. See docs/evaluation.md."""

from chunker.search.analyzers import Analyzer
from chunker.search.bm25 import BM25, Index
from chunker.search.dense import OnnxModel, Vectors
from chunker.search.evaluation import Evaluation, evaluate
from chunker.search.queries import Query, read_queries
from chunker.search.tuning import Tuning, is_identifier_like, read_tuning, tune

__all__ = [
    "BM25",
    "Analyzer",
    "Evaluation",
    "Index",
    "OnnxModel",
    "Query",
    "Tuning",
    "Vectors",
    "evaluate",
    "is_identifier_like",
    "read_queries",
    "read_tuning",
    "tune",
]
