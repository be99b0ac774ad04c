"""A report on any tool's chunk file. Only `text` is needed; other fields are used if present."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from chunker.config import load_table
from chunker.errors import InputError, OptionError
from chunker.pages.sizes import clip
from chunker.report.excerpts import short_excerpt
from chunker.report.lengths import Size
from chunker.report.tally import UNEVEN_LISTED, Report
from chunker.report.uneven import Profile, most_uneven
from chunker.report.views import View, describe_location, parts_of
from chunker.storage.chunk_files import (
    body_start_of,
    guess_kind,
    location_of,
    read_chunk_rows,
    stated_count,
    stated_kind,
    stated_sections,
    stated_tokenizer,
    url_of,
)
from chunker.storage.paths import AnyPath
from chunker.storage.rows import Row
from chunker.tokens import Tokenizer, load_tokenizer

BATCH_ROWS = 512
SPOOL_BYTES = 16 << 20  # past this, the chunks' views wait on the disk
ROWS_PER_PAGE = 50  # of the browser, where rows name no document


def report_on_file(
    path: AnyPath,
    before: AnyPath | None = None,
    *,
    tokenizer: str | None = None,
    samples: bool = False,
    text: bool = True,
) -> Report:
    """Measure a chunk file, and with `before` compare it with another.

    Both are measured with one tokenizer: the one given, else the one that `path` names.
    """
    rows = read_chunk_rows(path)
    first = list(islice(rows, 1))
    counter = _TokenCounter(tokenizer, path, *first)
    report = Report(samples=samples, text=text)
    _add_rows(report, counter.measure(chain(first, rows)))
    if before:
        report.baseline = f"the chunks in {clip(str(before))}"
        report.before.add(size for _, size in counter.measure(read_chunk_rows(before)))
        if not report.before:
            raise InputError(f"{before} holds no chunks to compare with")
    return report


def _add_rows(report: Report, measured: Iterator[tuple[Row, Size]]) -> None:
    documents: dict[str, list[Size]] = defaultdict(list)  # rows may come in any order
    shared = cache(lambda size: size)  # one tuple for each distinct size
    # Which documents the page names is known only at the end, and a stream cannot be read again.
    with SpooledTemporaryFile(SPOOL_BYTES) as spool:
        for number, (row, size) in enumerate(measured):
            _count_row(report, row, size)
            source = row["source"] if isinstance(row.get("source"), str) else ""
            if source:
                documents[source].append(shared(size))
            if report.samples:
                view, start = _view(row, size), number - number % ROWS_PER_PAGE
                name = source or f"from row {start + 1:>11,}"  # padded, so that the names sort
                report.sample.add(name, [view], text=report.text)
                pickle.dump((source, view), spool)

        profiles = [Profile(source, tuple(sizes)) for source, sizes in documents.items()]
        named: dict[str, list[View]] = {
            profile.source: [] for profile in most_uneven(profiles, report.after, UNEVEN_LISTED)
        }
        spool.seek(0)
        for _ in range(report.after.count if report.samples else 0):
            source, view = pickle.load(spool)
            if source in named:
                named[source].append(view)
    for source, sizes, _ in profiles:
        views = named.get(source)
        report.add_profile(source, sizes, short_excerpt(views, text=report.text) if views else None)


def _count_row(report: Report, row: Row, size: Size) -> None:
    report.after.add([size])
    if not stated_kind(row):
        report.totals["kinds_guessed"] += 1
    if (sections := stated_sections(row)) is not None:
        report.totals["multi_section_chunks"] += len(sections) > 1


class _TokenCounter:
    """Counts with the tokenizer that was given, else the one that the file's first row names.

    The tokenizer is loaded only when a row comes that it has not counted already.
    """

    def __init__(self, given: str | None, path: AnyPath, first: Row | None = None) -> None:
        named = stated_tokenizer(first) if first and not given else None
        self._name: str = given or named or load_table("default")["tokenizer"]
        self._path, self._naming_row = path, first if named else None

    def measure(self, rows: Iterator[Row]) -> Iterator[tuple[Row, Size]]:
        while batch := list(islice(rows, BATCH_ROWS)):
            stated = [(row, stated_count(row, self._name)) for row in batch]
            texts = [row["text"] for row, count in stated if count is None]
            counts = iter(self._tokenizer.count(texts) if texts else ())
            for row, count in stated:
                kind = stated_kind(row) or guess_kind(row["text"])
                yield row, (kind, next(counts) if count is None else count)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        if self._naming_row is None:
            return load_tokenizer(self._name)
        try:
            if self._name.lower().endswith(".json"):
                return self._find_file(self._naming_row)
            return load_tokenizer(self._name)
        except OptionError as error:
            raise InputError(
                f"{self._path} was counted by {self._name!r}, which cannot be loaded ({error}): "
                "say what counts tokens with --tokenizer"
            ) from None

    def _find_file(self, row: Row) -> Tokenizer:
        """Its path is relative to where `split` ran: here, or a folder that holds the chunks.

        Every model's file is called tokenizer.json, so it must also agree with the row's count.
        """
        above = self._path.absolute().parents if isinstance(self._path, Path) else ()
        for folder in (Path(), *above):
            if (file := folder / self._name).is_file():
                tokenizer = load_tokenizer(file)
                if tokenizer.count([row["text"]]) == [stated_count(row, self._name)]:
                    return tokenizer
        raise OptionError("no file at that path gives the same counts")


def _view(row: Row, size: Size) -> View:
    return View(
        *size,
        location=describe_location(location_of(row)),
        url=url_of(row) or "",
        parts=tuple(parts_of(row["text"], body_start_of(row) or 0)),
    )
