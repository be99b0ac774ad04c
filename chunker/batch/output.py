"""Chunks as the rows of a file: JSONL, gzipped JSONL or Parquet."""

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO

from chunker.api import Chunker
from chunker.explanation import Explanation
from chunker.record import SCHEMA_VERSION, Chunk
from chunker.storage.kinds import OutputKind
from chunker.storage.outputs import atomic_output
from chunker.storage.paths import AnyPath, is_stream
from chunker.storage.rows import Row, Write
from chunker.storage.unread import UNREAD_FIELD, Unread

GZIP_LEVEL = 3  # the default of 9 is slower than chunking itself
ROW_END = b"}\n"


def chunk_rows(chunks: Iterable[Chunk], chunker: Chunker) -> Iterator[Row]:
    tokenizer, max_tokens = chunker.tokenizer.name, chunker.rules.max_tokens
    return (chunk.to_row(tokenizer, max_tokens) for chunk in chunks)


def before_rows(explanation: Explanation, chunker: Chunker) -> Iterator[Row]:
    """The report's "before" chunks, with the fields that they have."""
    for index, (kind, token_count, text) in enumerate(explanation.before):
        yield {
            "source": explanation.source,
            "index": index,
            "text": text,
            "token_count": token_count,
            "chunk_kind": kind,
            "tokenizer": chunker.tokenizer.name,
            "schema_version": SCHEMA_VERSION,
        }


@contextmanager
def open_rows(
    path: AnyPath | None, kind: OutputKind, unread: Unread | None = None
) -> Iterator[Write]:
    """A function that takes lines of JSON and stores them, atomically, as the suffix says.

    What `unread` holds by the end is noted in the file. With no path the lines are discarded.
    """
    if path is None:
        yield lambda lines: None
        return
    suffix = path.suffix.lower()
    with atomic_output(path, kind) as file, ExitStack() as stack:
        if suffix == ".parquet":
            from chunker.batch.arrow import parquet_writer

            yield stack.enter_context(parquet_writer(file, unread))
            return
        write: Write = file.write
        if suffix == ".gz":
            # With no name and no time in the header, equal chunks give equal bytes.
            write = stack.enter_context(gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0)).write
        elif is_stream(path):
            write = partial(_write_now, file)
        if unread is not None and not _shares_with_messages(file):
            write = stack.enter_context(_noting(unread, write))
        yield write


def _write_now(file: IO[bytes], lines: bytes) -> None:
    """The next program in a pipe should not wait for a buffer to fill."""
    file.write(lines)
    file.flush()


def _shares_with_messages(file: IO[bytes]) -> bool:
    """As on a terminal or after `2>&1`, where a message would land inside an unfinished row."""
    try:
        return os.path.sameopenfile(file.fileno(), sys.stderr.fileno())
    except OSError:  # a program has replaced one of the streams
        return False


@contextmanager
def _noting(unread: Unread, write: Write) -> Iterator[Write]:
    """Leave the last row unfinished until another follows, so that it can take the note.

    A stream whose writer is killed then ends in half a row, and cannot pass for a whole set.
    """
    held = b""

    def write_all_but_the_end(lines: bytes) -> None:
        nonlocal held
        if lines:
            write(held + memoryview(lines)[: -len(ROW_END)])
            held = ROW_END

    try:
        yield write_all_but_the_end
    finally:
        if held:
            note = f',"{UNREAD_FIELD}":'.encode() + unread.to_json() if unread else b""
            write(note + held)
