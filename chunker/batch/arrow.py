"""The chunk record as Arrow and Parquet hold it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import orjson

from chunker.batch.output import Write
from chunker.errors import needs_extra
from chunker.files import Row

with needs_extra("parquet", "Parquet or Arrow"):
    import pyarrow as pa
    import pyarrow.parquet as pq

ROW_GROUP_BYTES = 8 << 20  # of JSON; as Python objects the rows take several times that

_HEADING_PATH = ("heading_path", pa.list_(pa.string()))
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("source", pa.string()),
        ("index", pa.int64()),
        ("text", pa.string()),
        ("body_start", pa.int64()),
        ("token_count", pa.int64()),
        ("chunk_kind", pa.string()),
        _HEADING_PATH,
        (
            "sections",
            pa.list_(pa.struct([_HEADING_PATH, ("anchor", pa.string()), ("start", pa.int64())])),
        ),
        ("start_line", pa.int64()),
        ("end_line", pa.int64()),
        ("start_char", pa.int64()),
        ("end_char", pa.int64()),
        ("metadata", pa.string()),  # JSON, since its keys differ from one document to the next
        ("tokenizer", pa.string()),
        ("schema_version", pa.int64()),
    ]
)


def flattened(rows: list[Row]) -> list[Row]:
    """The rows, changed in place to fit the schema."""
    for row in rows:
        if "metadata" in row:
            row["metadata"] = orjson.dumps(row["metadata"]).decode()
    return rows


@contextmanager
def parquet_writer(file: IO[bytes]) -> Iterator[Write]:
    """A function that takes lines of JSON and writes them to `file` as Parquet."""
    held = bytearray()

    def flush() -> None:
        rows = flattened([orjson.loads(line) for line in held.splitlines()])
        writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
        held.clear()

    def write(lines: bytes) -> None:
        held.extend(lines)
        if len(held) >= ROW_GROUP_BYTES:
            flush()

    with pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
        yield write
        if held:
            flush()
