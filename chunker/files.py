"""Reading rows from data files, and writing files whole or not at all."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import orjson

from chunker.errors import InputError

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[Row]:
    """The objects of a JSONL file, gzipped or not; `-` is standard input."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with sys.stdin.buffer if str(path) == "-" else opener(path, "rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    yield orjson.loads(line)
                except orjson.JSONDecodeError as error:
                    raise InputError(f"{path}: line {number} is not JSON: {error}") from None


def read_chunk_rows(path: Path, *required: str) -> Iterator[Row]:
    """The rows of any tool's chunk file, each with `text` and the other required fields."""
    for number, row in enumerate(read_rows(path), 1):
        for name in ("text", *required):
            if name not in row:
                raise InputError(f"{path}: row {number} has no {name!r} field")
        yield row


@contextmanager
def atomic_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is written in full."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
