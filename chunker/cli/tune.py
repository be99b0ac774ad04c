"""`chunker tune`: the best k1 and b for some chunks, checked on held-out queries."""

from typing import Any

import click

from chunker.cli.options import FILE
from chunker.cli.searching import QUERIES, run, search_options
from chunker.report.pages import tuning_page
from chunker.search import tune
from chunker.search.text import format_tuning
from chunker.search.tuning import METRICS


@click.command(context_settings={"show_default": True})
@click.argument("chunks", type=FILE)
@click.option("--queries", type=QUERIES, required=True, help="Labelled queries or a BEIR folder.")
@click.option(
    "--metric",
    type=click.Choice(METRICS, case_sensitive=False),
    default=METRICS[0],
    help="What to tune for. Recall is the aim ahead of a reranker.",
)
@click.option("--route", is_flag=True, help="Also tune identifier-like queries apart.")
@search_options
def command(**options: Any) -> None:
    """Find BM25's best k1 and b, and check them on held-out documents.

    CHUNKS may come from any tool: each row needs `source` and `text`.
    """
    run(tune, format_tuning, tuning_page, **options)
