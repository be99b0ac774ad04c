"""A run written to files, in the order that makes it safe to kill at any moment."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from chunker.api import Chunker
from chunker.batch import changes, feed
from chunker.batch.changes import Comparison
from chunker.batch.documents import Failure
from chunker.batch.feed import Feed
from chunker.batch.journal import Journal
from chunker.batch.output import before_rows, chunk_rows, open_rows
from chunker.batch.previous import KeptChunks, PreviousChunks
from chunker.batch.run import Run
from chunker.batch.scratch import scratch_database
from chunker.errors import ChunkerError, OptionError
from chunker.explanation import Explanation
from chunker.storage.deletions import MassDeleteError
from chunker.storage.kinds import OutputKind
from chunker.storage.outputs import check_replaceable
from chunker.storage.paths import STANDARD_STREAM, AnyPath, is_stream, resolved
from chunker.storage.rows import Write, scan_rows, to_lines
from chunker.storage.unread import Unread


class RefusalError(ChunkerError):
    """A run got to its end and was found wanting, so it replaced no file but its report."""


class Encoded(NamedTuple):
    """One document as lines of JSON, which cross between processes far faster than objects."""

    source: str
    lines: bytes
    before: bytes


Watch = Callable[[Encoded | Failure], object]


@dataclass(kw_only=True)
class Job:
    """Where a run goes, and on what conditions. Its options are those of `chunker split`."""

    output: AnyPath = STANDARD_STREAM
    report: AnyPath | None = None
    before_output: AnyPath | None = None
    previous: AnyPath | None = None
    changes: AnyPath | None = None
    allow_mass_delete: bool = False
    max_cv: float | None = None
    # What `write` has found so far.
    documents: int = field(default=0, init=False)
    failures: int = field(default=0, init=False)
    is_first_run: bool = field(default=False, init=False)  # `previous` does not exist
    kept: KeptChunks = field(default_factory=KeptChunks, init=False)
    unread: Unread = field(default_factory=Unread, init=False)  # which the output notes
    comparison: Comparison | None = field(default=None, init=False)
    feed: Feed | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.changes and not self.previous:
            raise OptionError("--changes needs --previous, the output to compare with")
        if self.changes and self.changes.suffix.lower() == ".parquet":
            raise OptionError("--changes is written as JSONL, gzipped or not, and not as Parquet")
        if self.max_cv is not None and not self.max_cv >= 0:
            raise OptionError(f"--max-cv must be 0 or more, not {self.max_cv}")
        if self.previous and self.output == STANDARD_STREAM and _is_standard_output(self.previous):
            raise OptionError(
                f"the shell empties {self.previous} before it can be compared: write it with -o"
            )
        named = [resolved(path) for path in self.paths if path != Path(os.devnull)]
        if self.previous and resolved(self.previous) == resolved(self.output):
            named = named[1:]
        if twice := [path for path in named if named.count(path) > 1]:
            raise OptionError(
                f"{twice[0].name} is named by two options, and each needs its own file"
            )

    @property
    def paths(self) -> list[AnyPath]:
        """Every file that the job reads or writes, none of which is a document."""
        paths = self.output, self.report, self.before_output, self.previous, self.changes
        return [path for path in paths if path]

    def write(self, run: Run, watch: Watch) -> None:
        """Do the run and commit its files. `watch` is shown each document's outcome."""
        if self.report:
            check_replaceable(self.report, OutputKind.REPORT)
            if isinstance(self.report, Path) and not self.report.parent.is_dir():
                raise ChunkerError(f"cannot write {self.report}: there is no such folder")
        journal = Journal(self.output) if self.changes and not is_stream(self.output) else None
        unchecked: list[bytes] = []
        with ExitStack() as stack:
            # Files are committed last to first: a kill after the changes but before the output
            # makes the next run find the same changes again, where the reverse would lose them.
            write = stack.enter_context(open_rows(self.output, OutputKind.CHUNKS, self.unread))
            write_before = stack.enter_context(open_rows(self.before_output, OutputKind.BASELINE))
            write_changes = stack.enter_context(open_rows(self.changes, OutputKind.CHANGES))
            previous = PreviousChunks(self._find_old_chunks(), is_required=bool(self.previous))
            stack.enter_context(previous)
            if self.previous:
                self._start_comparison(previous, stack)
            if self.feed and journal:
                self.feed.load_announced(journal.read())
            try:
                self._write_chunks(run, watch, previous, write, write_before)
            except BaseException:
                self.unread.prefixes.add("")  # a stream cannot be taken back, only marked
                raise
            if self.report:
                run.report.write(os.fspath(self.report))
            if objection := self._objection(run):
                untouched = "" if is_stream(self.output) else f"; {self.output} was not written"
                raise RefusalError(objection + untouched)
            if self.feed and journal:
                journal.write(self.feed.announcements())
                unchecked = list(self.feed.unchecked())
            for line in self.feed.lines() if self.feed else ():
                write_changes(line)
        if journal:
            journal.write(iter(unchecked))

    def _find_old_chunks(self) -> AnyPath | None:
        """`previous`, or else the output that is about to be replaced."""
        if self.previous and (is_stream(self.previous) or self.previous.exists()):
            return self.previous
        self.is_first_run = self.previous is not None
        return self.output if _is_stored(self.output) else None

    def _start_comparison(self, previous: PreviousChunks, stack: ExitStack) -> None:
        database = stack.enter_context(scratch_database(changes.SCHEMA + feed.SCHEMA))
        if self.changes and self.previous:
            self.feed = Feed(database, self.previous)
            if _is_stored(self.changes):
                self.feed.load_pending(self.changes)
        sources = previous.count_sources()
        self.comparison = Comparison(database, self.feed, sources, add_all=self.is_first_run)

    def _write_chunks(
        self, run: Run, watch: Watch, previous: PreviousChunks, write: Write, write_before: Write
    ) -> None:
        comparison, unread = self.comparison, self.unread

        def keep(source: str, lines: bytes) -> None:
            self.kept.add(source, lines, run.chunker)
            write(lines)
            if comparison:  # a first run adds these too
                comparison.compare(source, lines, lines)

        encode = partial(_encode, run.chunker, bool(self.before_output))
        with closing(run.outcomes(encode)) as outcomes:
            for outcome in outcomes:
                watch(outcome)
                if isinstance(outcome, Failure):
                    self.failures += 1
                    if outcome.unseen_prefix is None and (old := previous.take(outcome.source)):
                        keep(outcome.source, old)
                    else:
                        outcome.add_to(unread)
                    continue
                self.documents += 1
                write(outcome.lines)
                write_before(outcome.before)
                if comparison:
                    comparison.compare(outcome.source, previous.take(outcome.source), outcome.lines)
                else:
                    previous.pass_over(outcome.source)
        # Only now is it known which old sources are gone, and which an unlisted folder may hold.
        if comparison or unread.prefixes:
            for source, old in previous.take_rest():
                if source in unread:
                    keep(source, old)
                elif comparison:
                    comparison.compare(source, old, b"")
        # After a kill, or with a fixed `previous`, the feed may add a source that it does not hold.
        if comparison and self.feed:
            for source in self.feed.unmet_sources():
                if source not in unread:
                    comparison.compare(source, b"", b"")

    def _objection(self, run: Run) -> str | None:
        is_rerun = self.previous and not self.is_first_run
        if not is_rerun and not run.report.after.count and _holds_rows(self.output):
            if self.failures and not self.documents:
                return "no document could be read"
            if not self.allow_mass_delete:
                found = "no document has any text" if self.documents else "no document was found"
                return f"{found}: check the inputs, or pass --allow-mass-delete"
        if self.comparison and not self.allow_mass_delete:
            try:
                self.comparison.refuse_mass_delete()
            except MassDeleteError as error:
                return str(error)
        if self.max_cv is not None and (cv := run.report.after.cv) > self.max_cv:
            return f"the CV is {cv:.3f}, above --max-cv {self.max_cv}"
        return None


def _is_standard_output(path: AnyPath) -> bool:
    return (
        isinstance(path, Path) and _is_stored(path) and os.path.samestat(path.stat(), os.fstat(1))
    )


def _is_stored(path: AnyPath) -> bool:
    return not is_stream(path) and path.is_file()


def _holds_rows(path: AnyPath) -> bool:
    return _is_stored(path) and any(scan_rows(path))


def _encode(chunker: Chunker, with_before: bool, explanation: Explanation) -> Encoded:
    return Encoded(
        explanation.source,
        to_lines(chunk_rows(explanation.chunks, chunker)),
        to_lines(before_rows(explanation, chunker)) if with_before else b"",
    )
