"""Results on a terminal: plain text, 80 columns wide."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill, shorten

from chunker.search.bias import DEPTH, RETRIEVED
from chunker.search.evaluation import Evaluation, Group, Pruning, Run
from chunker.search.hybrid import Hybrid
from chunker.search.labels import Unmatched
from chunker.search.metrics import Metrics
from chunker.search.statistics import CONFIDENCE, Difference
from chunker.search.tuning import Routing, Setting, Tuning
from chunker.terminal import WIDTH, counted, paragraphs, printable, table

UNMATCHED_SHOWN = 20


def format_evaluation(result: Evaluation) -> str:
    sides = (
        {"before": result.before, "after": result.after} if result.before else {"": result.after}
    )
    runs = {side: run for side, run in sides.items() if run}
    return paragraphs(
        _opening(result),
        _differences(result.comparison, "before", "after") if result.comparison else [],
        *(_groups(side, run) for side, run in runs.items()),
        _bias(runs),
        _pruning(result.pruning) if result.pruning else [],
        _hybrid(result.hybrid) if result.hybrid else [],
        *(_unmatched(run.unmatched, f" in {printable(run.name)}") for run in runs.values()),
    )


def format_tuning(result: Tuning) -> str:
    split = result.split
    verdict = "Keep the defaults" if result.keep_defaults else "Recommended"
    best = f"Best on the tuning queries: {_setting(result.best)}. On the held-out queries:"
    return paragraphs(
        [fill(f"{verdict}: {_setting(result.recommended)}, as {result.reason}.", WIDTH)],
        [
            fill(
                f"Tried {len(result.grid.k1) * len(result.grid.b)} settings for {result.metric} "
                f"({_scorer(result)}) on {_queries(split.tuning)} about "
                f"{counted(split.tuning_documents, 'document')}, and held out "
                f"{_queries(split.held_out)} about {len(split.held_out_documents):,} more.",
                WIDTH,
            )
        ],
        [best, *_differences({result.metric: result.gain}, "defaults", "best")],
        [
            f"Sweep of b at k1 = {result.defaults.k1:g}, on all queries:",
            *table(
                ["b", *(f"{point.b:g}" for point in result.b_sweep)],
                [result.metric, *(f"{point.value:.3f}" for point in result.b_sweep)],
            ),
        ],
        _routing(result.routing, result.metric) if result.routing else [],
        _hybrid(result.hybrid) if result.hybrid else [],
        _unmatched(result.unmatched, ""),
    )


def _queries(count: int) -> str:
    return counted(count, "query", "queries")


def _setting(setting: Setting | Evaluation) -> str:
    return f"k1 = {setting.k1:g}, b = {setting.b:g}"


def _scorer(result: Evaluation | Tuning) -> str:
    return f"{result.engine} scoring, {result.analyzer} analyzer{', stemmed' * result.stem}"


def _opening(result: Evaluation) -> Iterator[str]:
    chunks = counted(result.after.chunks, "chunk")
    before = f" ({result.before.chunks:,} before)" if result.before else ""
    yield f"{_queries(result.queries)} over {chunks}{before}."
    yield f"BM25 at {_setting(result)}: {_scorer(result)}."
    if result.synthetic:
        yield fill(
            "The queries are synthetic: look-up probes drawn from the chunks "
            f"(seed {result.seed}). They share the text's own words, so they are easier than "
            "real questions.",
            WIDTH,
        )


def _differences(rows: Mapping[str, Difference], before: str, after: str) -> Iterator[str]:
    return table(
        ["", before, after, "change", f"{CONFIDENCE:.0%} interval"],
        *(
            [
                name,
                f"{d.before:.3f}",
                f"{d.after:.3f}",
                f"{d.difference:+.3f}",
                f"{d.low:+.3f} to {d.high:+.3f}",
            ]
            for name, d in rows.items()
        ),
    )


def _metric_rows(columns: Sequence[Metrics]) -> list[list[str]]:
    return [[name, *(f"{column[name]:.3f}" for column in columns)] for name in columns[0]]


def _groups(side: str, run: Run) -> Iterator[str]:
    groups = {"all": Group(len(run.per_query), run.metrics), **run.by_kind, **run.by_length}
    title = f"{side}, by" if side else "by"
    yield f"{title.capitalize()} the gold chunk's kind, then by its third of the lengths:"
    yield from table(
        ["", *groups],
        ["queries", *(f"{group.queries:,}" for group in groups.values())],
        *_metric_rows([group.metrics for group in groups.values()]),
    )


def _bias(runs: Mapping[str, Run]) -> Iterator[str]:
    def row(label: str, field: str, style: str) -> list[str]:
        values = (getattr(run.length_bias, field) for run in runs.values())
        return [label, *("-" if value is None else format(value, style) for value in values)]

    lines = table(
        ["Length bias", *runs],
        row(f"Spearman's rho of rank and length, top {DEPTH}", "spearman_rho", "+.3f"),
        row(f"Mean length percentile of the top {RETRIEVED}", "retrieved_percentile", ".0f"),
        row("Mean length percentile of the gold chunks", "gold_percentile", ".0f"),
    )
    yield from map(str.rstrip, lines)
    yield "Long chunks lose where rho is above 0 and the hits are shorter than the gold."


def _pruning(pruning: Pruning) -> Iterator[str]:
    saved = pruning.postings - pruning.postings_kept
    yield (
        f"Pruning Qdrant's weights below {pruning.threshold:g} saves {saved:,} of "
        f"{counted(pruning.postings, 'posting')} ({saved / max(pruning.postings, 1):.1%}):"
    )
    yield from _differences(pruning.comparison, "whole", "pruned")


def _hybrid(hybrid: Hybrid) -> Iterator[str]:
    yield fill(
        f"Hybrid search on {_queries(hybrid.queries)}, with reciprocal rank fusion (rrf) and "
        f"relative score fusion (rsf). The best alpha, BM25's share, is {hybrid.alpha:g}.",
        WIDTH,
    )
    yield from table(["", *hybrid.metrics], *_metric_rows(list(hybrid.metrics.values())))
    yield f"\nAgainst BM25 alone, in {hybrid.metric}:"
    yield from _differences(hybrid.gains, "bm25", "other")


def _routing(routing: Routing, metric: str) -> Iterator[str]:
    yield "Routing pays." if routing.pays else "Routing does not pay: it shows no held-out gain."
    yield from table(
        ["queries", "tuning", "held out", "best"],
        *(
            [name, f"{route.tuning:,}", f"{route.held_out:,}", _setting(route.best)]
            for name, route in routing.routes.items()
        ),
    )
    yield from _differences({metric: routing.gain}, "one setting", "routed")


def _unmatched(labels: Sequence[Unmatched], where: str) -> Iterator[str]:
    if labels:
        yield f"{counted(len(labels), 'label')} matched no chunk{where}:"
    for each in labels[:UNMATCHED_SHOWN]:
        label = shorten(each.label, 60, placeholder="...") if " " in each.label else each.label
        yield printable(f'  query {each.query}: "{label}": {each.reason}')
    if len(labels) > UNMATCHED_SHOWN:
        yield f"  and {len(labels) - UNMATCHED_SHOWN:,} more, which --json lists"
