"""Reading rows from data files, and writing files whole or not at all."""

import gzip
import io
import json
import os
import stat
import sys
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import orjson

from chunker.errors import ChunkerError, InputError, OptionError, needs_extra
from chunker.result import SCHEMA_VERSION

Row = dict[str, Any]

STANDARD_STREAM = Path("-")
PARQUET_BATCH_ROWS = 64  # a row may be a whole document


def open_input(path: Path) -> IO[bytes]:
    """A file to read and then close; `-` is standard input."""
    if path != STANDARD_STREAM:
        return path.open("rb")
    if sys.stdin is None or sys.stdin.closed:
        raise OptionError("standard input is closed, or `-` stands for more than one file")
    return sys.stdin.buffer


def read_rows(path: Path) -> Iterator[Row]:
    """The rows of a JSONL file, gzipped or not, or of a Parquet file; `-` is standard input."""
    try:
        for place, row in scan_rows(path):
            if isinstance(row, str):
                raise InputError(f"{place} {row}")
            yield row
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_chunk_rows(path: Path, *required: str) -> Iterator[Row]:
    """The rows of any tool's chunk file, with strings in `text` and the other required fields."""
    for number, row in enumerate(read_rows(path), 1):
        for name in ("text", *required):
            if row.get(name) is None:
                raise InputError(f"{path}: row {number} has no {name!r} field")
            if not isinstance(row[name], str):
                raise InputError(f"{path}: row {number} has a {name!r} that is not a string")
        if isinstance(version := row.get("schema_version"), int):
            if version > SCHEMA_VERSION:
                raise InputError(f"{path}: schema version {version} needs a newer evenchunk")
            if isinstance(row.get("metadata"), str):  # as Parquet stores it
                with suppress(orjson.JSONDecodeError):
                    row["metadata"] = orjson.loads(row["metadata"])
        yield row


def scan_rows(
    path: Path, columns: Collection[str] | None = None
) -> Iterator[tuple[str, Row | str]]:
    """Each row's place, with the row or else what is wrong with it, so that a caller can go on.

    A Parquet file must have the `columns`, and no others are read from it.
    """
    with ExitStack() as stack:
        file: Any = stack.enter_context(open_input(path))
        if not hasattr(file, "peek"):
            file = io.BufferedReader(file)
        start = file.peek(4)
        if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            yield from _scan_parquet(file if file.seekable() else io.BytesIO(file.read()), columns)
            return
        if start.startswith(b"\x1f\x8b"):
            file = stack.enter_context(gzip.open(file))
        try:
            yield from _scan_lines(file)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip data is cut short or corrupt ({error})") from None
        except UnicodeError as error:
            raise InputError(f"the text is cut short or corrupt ({error})") from None


def _scan_lines(file: Any) -> Iterator[tuple[str, Row | str]]:
    encoding = json.detect_encoding(file.peek(4)[:4])
    for number, line in enumerate(io.TextIOWrapper(file, encoding, "surrogateescape"), 1):
        # Files joined by `cat` have byte-order marks in the middle.
        if (line := line.lstrip("\ufeff")) and not line.isspace():
            yield f"line {number}", _parse(line)


def _parse(line: str) -> Row | str:
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        try:
            # Python's own json writes NaN and lone surrogates, which become null and "?".
            lenient = json.loads(line.encode(), parse_constant=lambda _: None)
            row = orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
        except UnicodeEncodeError as stray:
            return f"is not UTF-8 at column {stray.start + 1}: save the file as UTF-8"
        except (ValueError, RecursionError):
            return (
                f"is not JSON at column {error.pos + 1} ({error.msg}): JSONL has an object a line"
            )
    return row if isinstance(row, dict) else "is not a JSON object: JSONL has an object a line"


def _scan_parquet(file: IO[bytes], columns: Collection[str] | None) -> Iterator[tuple[str, Row]]:
    with needs_extra("parquet", "Reading Parquet"):
        import pyarrow
        import pyarrow.parquet
    try:
        # Without these two options a whole row group is held in memory.
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        if missing := [name for name in columns or () if name not in names]:
            raise InputError(f"there is no column {missing[0]!r}, only {', '.join(names)}")
        batches = table.iter_batches(PARQUET_BATCH_ROWS, columns=columns, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield f"row {number}", row
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"not readable as Parquet ({' '.join(str(error).split())})") from None


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a device or an open descriptor: not a file to rename or reread."""
    return (
        path == STANDARD_STREAM
        or path.as_posix().startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
        or (path.exists() and not path.is_file() and not path.is_dir())
    )


def is_page(path: Path | None) -> bool:
    """Whether output to this path is an HTML page."""
    return path is not None and path.suffix.lower() in (".html", ".htm")


def write_text(path: Path, text: str) -> None:
    """Write the text and a line break, atomically."""
    with atomic_output(path) as file:
        file.write(f"{text}\n".encode())


def partial_path(path: Path) -> Path:
    """Where `atomic_output` writes until it is done."""
    target = Path(os.path.realpath(path))
    return target.parent / f".{target.name}.partial"


@contextmanager
def atomic_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is on the disk in full.

    A symbolic link stays one, and permissions are kept. Streams, `-` among them, are written
    as they come.
    """
    if path in (STANDARD_STREAM, Path("/dev/stdout")):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    target, partial = Path(os.path.realpath(path)), partial_path(path)
    if target.is_dir():
        raise ChunkerError(f"cannot write {path}: it is a folder")
    with ExitStack() as stack:
        try:
            stack.enter_context(_claimed(partial))
        except OSError as error:
            raise ChunkerError(f"cannot write {path}: {error.strerror}") from None
        try:
            with partial.open("wb") as file:
                if target.exists():
                    partial.chmod(stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    _sync_folder(target.parent)


@contextmanager
def _claimed(partial: Path) -> Iterator[None]:
    """Keep other runs off the file. A lock dies with its process, so a leftover is taken over."""
    if sys.platform == "win32":  # there an open file cannot be renamed, which stops a second run
        yield
        return
    import fcntl

    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            taken = not os.path.samestat(os.fstat(descriptor), partial.stat())
        except OSError as error:  # any other error comes from a file system that has no locks
            taken = isinstance(error, BlockingIOError | FileNotFoundError)
        if taken:
            raise BlockingIOError(0, "another run is writing it")
        yield
    finally:
        os.close(descriptor)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
