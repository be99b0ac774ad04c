"""The report: what is counted for each document, and how the counts of shards add up."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from chunker.explanation import Explanation
from chunker.pages.sizes import clip
from chunker.report.advice import advise
from chunker.report.excerpts import Excerpt, Sample, short_excerpt
from chunker.report.lengths import Lengths, Size, shared_edges
from chunker.report.notices import LINKED_PER_RULE, LinkedNotice, linked_notices
from chunker.report.text import SPLITTER_BASELINE, format_report
from chunker.report.uneven import Profile, most_uneven
from chunker.report.views import views
from chunker.storage.kinds import OutputKind, is_page
from chunker.storage.outputs import write_text
from chunker.storage.paths import path_of

FORMAT_VERSION = 1
HISTOGRAM_BINS = 12
NOTICES_PER_RULE = 10_000
FAILURES_LISTED = 1_000
CAUSE_CHARACTERS = 400
UNEVEN_LISTED = 10
UNEVEN_CANDIDATES = 2_000  # the final mean is not known yet, so many more are kept than listed
_CHUNK_SIZE = attrgetter("chunk_kind", "token_count")


@dataclass(kw_only=True)
class Report:
    """The chunk lengths of a corpus, in memory that does not grow with it.

    `samples` keeps a bounded sample of chunks for the HTML page's browser, and `text=False`
    leaves their text out. The reports of separate shards add up to the report of the whole.
    """

    samples: bool = False
    text: bool = True
    baseline: str = SPLITTER_BASELINE  # what `before` is
    before: Lengths = field(default_factory=Lengths)
    after: Lengths = field(default_factory=Lengths)
    greedy: Counter[int] = field(default_factory=Counter)
    single: Counter[int] = field(default_factory=Counter)  # lengths of one-chunk documents
    totals: Counter[str] = field(default_factory=Counter)  # a missing key: not known
    dropped: Counter[str] = field(default_factory=Counter)
    notice_counts: Counter[str] = field(default_factory=Counter)
    notices: dict[str, list[tuple[str, int, str]]] = field(default_factory=dict, repr=False)
    failures: list[tuple[str, str]] = field(default_factory=list, repr=False)  # source and cause
    skipped: Counter[str] = field(default_factory=Counter)
    profiles: list[Profile] = field(default_factory=list, repr=False)
    sample: Sample = field(default_factory=Sample, repr=False)
    linked_notices: dict[str, list[LinkedNotice]] = field(default_factory=dict, repr=False)

    def add(self, explanation: Explanation) -> None:
        """Count one document."""
        source, chunks, totals = explanation.source, explanation.chunks, self.totals
        sizes = tuple(map(_CHUNK_SIZE, chunks))
        self.after.add(sizes)
        self.before.add(explanation.before)
        self.greedy.update(explanation.greedy)
        self.add_profile(source, sizes, self._keep_chunks(explanation) if self.samples else None)
        totals["tables_split"] += explanation.tables_split
        totals["headings_merged"] += explanation.headings_merged
        totals["multi_section_chunks"] += sum([len(chunk.sections) > 1 for chunk in chunks])
        totals["leaving_section_chunks"] += sum([cut.straddles for cut in explanation.cuts])
        for rule, characters in explanation.dropped.items():
            self.dropped[rule] += characters
        for rule, message, line in explanation.notices:
            self.notice_counts[rule] += 1
            self._keep_notices(rule, [(clip(source), line or 0, clip(message))])

    def add_failure(self, source: str, cause: str) -> None:
        """Count an input that could not be read."""
        self.totals["failed"] += 1
        _keep_first(self.failures, [(clip(source), clip(cause, CAUSE_CHARACTERS))], FAILURES_LISTED)

    def add_skipped(self, counts: Mapping[str, int]) -> None:
        """Count inputs that were passed over, by extension or by reason."""
        self.skipped.update(counts)

    def add_profile(
        self, source: str, sizes: tuple[Size, ...], excerpt: Excerpt | None = None
    ) -> None:
        """Count a document whose chunks are already in `after`."""
        self.totals["documents"] += 1
        if len(sizes) == 1:
            self.single[sizes[0][1]] += 1
        self._keep_profiles([Profile(source, sizes, excerpt)])

    def __iadd__(self, other: "Report") -> Self:
        self.samples |= other.samples
        self.text &= other.text
        if other.before:
            self.baseline = other.baseline
        self.before += other.before
        self.after += other.after
        self.sample += other.sample
        for name in ("greedy", "single", "totals", "dropped", "notice_counts", "skipped"):
            getattr(self, name).update(getattr(other, name))  # `+=` would forget the zeros
        for rule, notices in other.notices.items():
            self._keep_notices(rule, notices)
        for rule, linked in other.linked_notices.items():
            _keep_first(self.linked_notices.setdefault(rule, []), linked, LINKED_PER_RULE)
        _keep_first(self.failures, other.failures, FAILURES_LISTED)
        self._keep_profiles(other.profiles)
        return self

    def __add__(self, other: "Report") -> "Report":
        total = Report()
        total += self
        total += other
        return total

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON values, null for what is not known. docs/report.md names them."""
        after, totals = self.after, self.totals
        edges = shared_edges([self.before, after], HISTOGRAM_BINS)
        greedy = Lengths({"prose": self.greedy})
        return {
            "format_version": FORMAT_VERSION,
            "documents": totals.get("documents"),
            "failed_count": totals["failed"],
            "failed": [
                {"source": source, "cause": cause}
                for source, cause in sorted(self.failures)[:FAILURES_LISTED]
            ],
            "skipped": _largest_first(self.skipped),
            "baseline": self.baseline if self.before else None,
            "histogram_edges": edges,
            "before": _with_kinds(self.before, edges) if self.before else None,
            "after": _with_kinds(after, edges),
            "greedy": greedy.to_dict(edges) if greedy else None,
            "tables_split": totals.get("tables_split"),
            "headings_merged": totals.get("headings_merged"),
            "kinds_guessed": totals.get("kinds_guessed"),
            "multi_section_share": self._share("multi_section_chunks"),
            "leaving_section_share": self._share("leaving_section_chunks"),
            "short_documents": self._short_documents() if "documents" in totals else None,
            "uneven_documents": self._uneven_documents(),
            "dropped": _largest_first(self.dropped),
            "notice_counts": dict(sorted(self.notice_counts.items())),
            "notices": [
                {"rule": rule, "source": source, "line": line or None, "message": message}
                for rule, notices in sorted(self.notices.items())
                for source, line, message in sorted(notices)[:NOTICES_PER_RULE]
            ],
            "advice": advise(after.cv)._asdict() if after else None,
        }

    def to_text(self, *, inputs: bool = True) -> str:
        """The report for a terminal. `inputs=False` leaves out the failed and skipped inputs."""
        return format_report(self.to_dict(), inputs=inputs)

    def to_json(self) -> str:
        """`to_dict` as JSON in ASCII, so that it is safe on a terminal too."""
        return json.dumps(self.to_dict(), indent=2)

    def to_html(self) -> str:
        """The report as one page that needs no other file and no network."""
        # Only a page needs these, and jinja2 is slow to import.
        from chunker.report.browser import Browser
        from chunker.report.page import report_page

        uneven = self._uneven_profiles()
        browser = Browser(uneven, self.linked_notices, self.sample)
        return report_page(self.to_dict(), self.before, self.after, uneven, browser, self.text)

    def write(self, path: str | Path) -> None:
        """Write the page if the name ends in .html, else JSON. Only a report is ever replaced."""
        target = path_of(path)
        write_text(target, self.to_html() if is_page(target) else self.to_json(), OutputKind.REPORT)

    def _keep_chunks(self, explanation: Explanation) -> Excerpt:
        """Keep what the page may show of a document, and return the excerpt for its profile."""
        chunks = views(explanation)
        excerpt = short_excerpt(chunks, text=self.text)
        if chunks:
            self.sample.add(explanation.source, chunks, text=self.text)
        for rule, notice in linked_notices(explanation, chunks, excerpt, text=self.text):
            _keep_first(self.linked_notices.setdefault(rule, []), [notice], LINKED_PER_RULE)
        return excerpt

    def _keep_notices(self, rule: str, notices: list[tuple[str, int, str]]) -> None:
        _keep_first(self.notices.setdefault(rule, []), notices, NOTICES_PER_RULE)

    def _keep_profiles(self, profiles: list[Profile]) -> None:
        self.profiles += profiles
        if len(self.profiles) > 2 * UNEVEN_CANDIDATES:
            self.profiles = most_uneven(self.profiles, self.after, UNEVEN_CANDIDATES)

    def _share(self, chunks: str) -> float | None:
        return self.totals[chunks] / (self.after.count or 1) if chunks in self.totals else None

    def _variance_share(self, squares: float) -> float:
        return round(squares / (self.after.count * self.after.variance or 1), 6)

    def _short_documents(self) -> dict[str, Any]:
        """No way of cutting can bring these up to the mean."""
        mean = self.after.mean
        short = [(tokens, count) for tokens, count in sorted(self.single.items()) if tokens < mean]
        squares = sum(count * (tokens - mean) ** 2 for tokens, count in short)
        return {
            "count": sum(count for _, count in short),
            "variance_share": self._variance_share(squares),
        }

    def _uneven_profiles(self) -> list[Profile]:
        worst, mean = most_uneven(self.profiles, self.after, UNEVEN_LISTED), self.after.mean
        return sorted(worst, key=lambda profile: -profile.squares(mean))

    def _uneven_documents(self) -> list[dict[str, Any]]:
        mean = self.after.mean
        return [
            {
                "source": clip(profile.source),
                "chunks": len(profile.sizes),
                "variance_share": self._variance_share(profile.squares(mean)),
                "reason": profile.reason(mean),
            }
            for profile in self._uneven_profiles()
        ]


def _keep_first(kept: list[Any], more: list[Any], limit: int) -> None:
    """Extend a list of which only the first `limit`, in sorted order, will be shown."""
    kept += more
    if len(kept) > 2 * limit:
        kept[:] = sorted(kept)[:limit]


def _largest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))


def _with_kinds(lengths: Lengths, edges: list[int]) -> dict[str, Any]:
    kinds = {kind: each.to_dict(edges) for kind, each in lengths.by_kind().items()}
    return {**lengths.to_dict(edges), "kinds": kinds}
