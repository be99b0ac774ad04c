"""`chunker eval`: retrieval quality and length bias."""

from typing import Any

import click

from chunker.cli.options import FILE
from chunker.cli.searching import QUERIES, run, search_options
from chunker.report.pages import evaluation_page
from chunker.search import BM25, evaluate
from chunker.search.bm25 import DEFAULTS
from chunker.search.metrics import TOKEN_BUDGET
from chunker.search.text import format_evaluation


@click.command(context_settings={"show_default": True})
@click.argument("chunks", type=FILE)
@click.option("--queries", type=QUERIES, help="Labelled queries or a BEIR folder; else probes.")
@click.option("--before", type=FILE, help="Another chunking of the same documents.")
@click.option("--k1", type=float, default=DEFAULTS.k1, help="How slowly repeats saturate.")
@click.option("--b", type=float, default=DEFAULTS.b, help="How much length counts, 0 to 1.")
@click.option("--budget", type=int, default=TOKEN_BUDGET, help="Tokens for recall in a budget.")
@click.option("--tokenizer", default="cl100k_base", help="What counts the budget.")
@click.option("--prune", type=float, help="Show the cost of dropping Qdrant's weights below this.")
@search_options
def command(k1: float, b: float, engine: str, **options: Any) -> None:
    """Measure how well BM25 finds answers, and whether long chunks lose.

    CHUNKS may come from any tool: each row needs `source` and `text`.
    """
    run(evaluate, format_evaluation, evaluation_page, bm25=BM25(k1, b, engine), **options)
