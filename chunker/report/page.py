"""The report as an HTML page."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from urllib.parse import urlencode

from markupsafe import escape

from chunker.config import load_table
from chunker.pages.render import render
from chunker.pages.sizes import clip
from chunker.report import text
from chunker.report.browser import Browser
from chunker.report.histograms import linear_histograms, log_histograms
from chunker.report.lengths import Lengths
from chunker.report.notices import LINKED_PER_RULE
from chunker.report.text import Json
from chunker.report.uneven import Profile
from chunker.terminal import printable

FAILURE_BYTES = 200_000
FAILURE_MARKUP_BYTES = 25
STRIP_CHUNKS = 60


def report_page(
    summary: Json,
    before: Lengths,
    after: Lengths,
    uneven: list[Profile],
    browser: Browser,
    has_text: bool,
) -> str:
    """The distributions, what was left out or lost, the simulator and the chunk browser."""
    sides = {name: side for name, side in (("before", before), ("after", after)) if side}
    scales = {"log": log_histograms, "linear": linear_histograms}
    return render(
        "chunker.report",
        "report.html",
        scripts=["simulator.js", "browser.js"],
        report=summary,
        sides={name: summary[name] for name in sides},
        histograms={name: draw(sides) for name, draw in scales.items() if sides},
        # Giant tables are too few to make tall bars, so the page points them out.
        giants=before.above(summary["after"]["max"]),
        uneven=list(map(_uneven_document, summary["uneven_documents"], uneven)),
        failures=_failures(summary),
        notices=_notices(summary, browser),
        engines=_engines(),
        documents=browser.to_json(text=has_text),
        has_text=has_text,
        text=text,
    )


def _uneven_document(described: Json, profile: Profile) -> Json:
    address = _address(profile.source) if profile.excerpt else None
    return described | {"strip": profile.sizes[:STRIP_CHUNKS], "address": address}


def _notices(summary: Json, browser: Browser) -> dict[str, list[Json]]:
    """Those to list under each rule. Each has an address, unless the report kept no chunks."""
    listed: dict[str, list[Json]] = {rule: [] for rule in summary["notice_counts"]}
    for rule, notices in browser.notices.items():
        listed[rule] = [
            {
                "source": clip(notice.source),
                "line": notice.line,
                "message": notice.message,
                "address": _address(notice.source, notice.chunk[0] if notice.chunk else None),
            }
            for notice in notices
        ]
    for notice in summary["notices"]:
        rule = notice["rule"]
        if rule not in browser.notices and len(listed[rule]) < LINKED_PER_RULE:
            listed[rule].append(notice | {"address": None})
    return listed


def _address(source: str, chunk: int | None = None) -> str:
    """Of a document or one of its chunks in the browser. browser.js reads it."""
    return "#" + urlencode({"document": clip(source)} | ({} if chunk is None else {"chunk": chunk}))


def _failures(summary: Json) -> list[Json]:
    """As many as the page has room for."""
    sizes = (
        len(escape(printable(f"{each['source']}{each['cause']}")).encode()) + FAILURE_MARKUP_BYTES
        for each in summary["failed"]
    )
    failed: list[Json] = summary["failed"][: bisect_right(list(accumulate(sizes)), FAILURE_BYTES)]
    return failed


def _engines() -> dict[tuple[bool, bool], list[str]]:
    """Engines that score alike, keyed by whether they quantize lengths and scale by k1 + 1."""
    alike = defaultdict(list)
    for name, traits in load_table("search")["engines"].items():
        alike[traits["quantized"], traits["scaled"]].append(name)
    return alike
