"""The HTML pages. Each is one file that loads nothing, and in which users' text stays text."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from chunker.config import load_table
from chunker.report import charts, text
from chunker.report.text import Json
from chunker.report.views import clip
from chunker.terminal import counted, printable

if TYPE_CHECKING:
    from chunker.report.tally import Report

NOTICE_BYTES = 1_200_000  # with the sample of chunks, this keeps a page under 5 MB
NOTICE_MARKUP_BYTES = 80
STRIP_CHUNKS = 60
LEAST_HEAT = 0.03  # a smaller change never gets full colour, so that noise looks faint


def report_page(report: "Report") -> str:
    """The distributions, what was lost, the simulator and the chunk browser."""
    summary = report.to_dict()
    sides = {name: side for name in ("before", "after") if (side := getattr(report, name)).counts}
    scales = {"log": charts.log_histograms, "linear": charts.linear_histograms}
    sizes = {clip(profile.source): profile.sizes for profile in report.profiles}
    return _render(
        "report.html",
        scripts=["simulator.js", "browser.js"],
        report=summary,
        sides={name: summary[name] for name in sides},
        histograms={name: draw(sides) for name, draw in scales.items() if sides},
        # Giant tables are too few to make tall bars, so the page points them out.
        giants=report.before.above(summary["after"]["max"]),
        strips={
            each["source"]: sizes[each["source"]][:STRIP_CHUNKS]
            for each in summary["uneven_documents"]
        },
        notices=_fitting_notices(summary["notices"]),
        engines=_engines(),
        documents=_documents(report),
        has_text=report.text,
    )


def evaluation_page(result: Json) -> str:
    """The page of `chunker eval`, from its JSON."""
    runs = {side: result[side] for side in ("before", "after") if result[side]}
    biases = [run["length_bias"] for run in runs.values()]
    by_rank = [each for bias in biases for each in bias["by_rank"]]
    lengths = [each["p75"] for each in by_rank] + [bias["gold_median_length"] for bias in biases]
    return _render(
        "evaluation.html",
        result=result,
        runs=runs,
        headline=next(name for name in result["after"]["metrics"] if "ndcg" in name.lower()),
        ranks=charts.Axis.covering(max((each["rank"] for each in by_rank), default=1)),
        lengths=charts.Axis.covering(1.1 * max(lengths)),
    )


def tuning_page(result: Json) -> str:
    """The page of `chunker tune`, from its JSON."""
    grid, defaults = result["grid"], result["defaults"]
    row, column = grid["k1"].index(defaults["k1"]), grid["b"].index(defaults["b"])
    at_defaults = {name: grid[name][row][column] for name in ("tuning", "held_out")}
    gains = [max(map(max, grid[name])) - value for name, value in at_defaults.items()]
    return _render(
        "tuning.html",
        result=result,
        at_defaults=at_defaults,
        reach=max(*gains, LEAST_HEAT),
        k1_axis=charts.Cells(grid["k1"]),
        b_axis=charts.Cells(grid["b"]),
    )


def _documents(report: "Report") -> list[Json]:
    report.gallery.trim()
    return [
        {
            "source": clip(source),
            "total": excerpt.total,
            "chunks": [view if report.text else view[:4] for view in excerpt.chunks],
        }
        for source, excerpt in sorted(report.gallery.documents.items())
    ]


def _fitting_notices(notices: list[Json]) -> dict[str, list[Json]]:
    """As many as the page has room for, taken from each rule in turn."""
    rules: dict[str, list[Json]] = defaultdict(list)
    for notice in notices:
        rules[notice["rule"]].append(notice)
    fitting: dict[str, list[Json]] = {rule: [] for rule in rules}
    room = NOTICE_BYTES
    for turn in zip_longest(*rules.values()):
        for notice in filter(None, turn):
            shown = Markup.escape(printable(notice["source"] + notice["message"]))
            room -= len(shown.encode()) + NOTICE_MARKUP_BYTES
            if room >= 0:
                fitting[notice["rule"]].append(notice)
    return fitting


def _engines() -> dict[tuple[bool, bool], list[str]]:
    """Engines that score alike, keyed by whether they quantize lengths and scale by k1 + 1."""
    alike = defaultdict(list)
    for name, traits in load_table("search")["engines"].items():
        alike[traits["quantized"], traits["scaled"]].append(name)
    return alike


def _render(template: str, scripts: Iterable[str] = (), **values: Any) -> str:
    environment = _environment()
    script = "".join(environment.get_template(name).render() for name in scripts)
    return environment.get_template(template).render(
        script=Markup(script),
        # The page's content security policy lets this one script run, and no other.
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )


def _code_spans(sentence: str) -> Markup:
    """Advice marks its commands with backticks, for the terminal."""
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", Markup.escape(sentence)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("chunker.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(
        {
            "as": format,
            "clip": clip,
            "code": _code_spans,
            "counted": counted,
            "printable": printable,
        }
    )
    environment.globals.update(text=text, Axis=charts.Axis, zip=zip)
    return environment
