"""`chunker eval`: retrieval quality and length bias, with what `chunker tune` shares of it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from chunker.files import atomic_output
from chunker.search import BM25, Analyzer, OnnxModel, Vectors, evaluate, read_queries
from chunker.search.analyzers import ANALYZERS
from chunker.search.bm25 import DEFAULTS, ENGINES
from chunker.search.dense import Dense
from chunker.search.metrics import TOKEN_BUDGET
from chunker.search.result import Result
from chunker.search.text import format_evaluation

FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
QUERIES = click.Path(allow_dash=True, path_type=Path)
PAGE_SUFFIXES = (".html", ".htm")

R = TypeVar("R", bound=Result)


def search_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--qrels", type=FILE, help="BEIR or TREC judgments for the queries."),
        click.option(
            "--engine",
            type=click.Choice(list(ENGINES)),
            default=DEFAULTS.engine,
            help="Whose BM25 to imitate.",
        ),
        click.option(
            "--analyzer",
            type=click.Choice(ANALYZERS),
            default=ANALYZERS[0],
            help="`code` adds the parts of identifiers.",
        ),
        click.option("--stem", is_flag=True, help="Stem English words."),
        click.option("--model", help="Add a dense arm: an ONNX model's folder or hub name."),
        click.option("--vectors", type=FILE, help="Add a dense arm: .npy, a row for each chunk."),
        click.option("--query-vectors", type=FILE, help=".npy, a row for each query."),
        click.option("--seed", type=click.IntRange(0, 2**32), default=0, help="Seeds every draw."),
        click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text."),
        click.option("-o", "--output", type=FILE, help="Write FILE.html or FILE.json."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def run(
    search: Callable[..., R],
    as_text: Callable[[R], str],
    page: str,
    *,
    chunks: Path,
    queries: Path | None,
    qrels: Path | None,
    analyzer: str,
    stem: bool,
    model: str | None,
    vectors: Path | None,
    query_vectors: Path | None,
    as_json: bool,
    output: Path | None,
    **options: Any,
) -> None:
    """Call `search` and show its result. `page` names its function in chunker.report.pages."""
    if qrels and not queries:
        raise click.UsageError("--qrels needs --queries")
    if output:
        _check_output(output, chunks, queries, qrels, options.get("before"))
    result = search(
        chunks,
        read_queries(queries, qrels) if queries else None,
        analyzer=Analyzer(analyzer, stem),
        dense=_dense_arm(model, vectors, query_vectors),
        **options,
    )
    if output:
        _write(result, page, output)
    shown = result.to_json() if as_json else as_text(result)
    click.echo(shown.encode(), err=bool(output) and not as_json)


def _check_output(output: Path, *inputs: Path | None) -> None:
    """Before the work, so that none is lost to a slip in the name."""
    if output.suffix.lower() not in (".json", *PAGE_SUFFIXES):
        raise click.UsageError("--output must end in .json or .html")
    if not output.parent.is_dir():
        raise click.UsageError(f"--output: there is no folder {output.parent}")
    if output.exists() and any(path and path.exists() and path.samefile(output) for path in inputs):
        raise click.UsageError("--output would overwrite an input")


def _dense_arm(model: str | None, vectors: Path | None, query_vectors: Path | None) -> Dense | None:
    if bool(vectors) != bool(query_vectors) or (model and vectors):
        raise click.UsageError("give either --model, or both --vectors and --query-vectors")
    if vectors and query_vectors:
        return Vectors(vectors, query_vectors)
    return OnnxModel(model) if model else None


def _write(result: Result, page: str, output: Path) -> None:
    if output.suffix.lower() in PAGE_SUFFIXES:
        from chunker.report import pages

        content = getattr(pages, page)(result.to_dict())
    else:
        content = result.to_json() + "\n"
    with atomic_output(output) as file:
        file.write(content.encode())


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
    run(evaluate, format_evaluation, "evaluation_page", bm25=BM25(k1, b, engine), **options)
