"""The fields of a stored chunk. Each engine names its own type for each kind of field."""

from typing import Any

import orjson

from chunker.engines.chunkset import Record
from chunker.engines.delivery import EngineError
from chunker.files import Row

FIELDS = {
    "id": "keyword",
    "source": "keyword",
    "index": "integer",
    "text": "text",
    "body_start": "integer",
    "token_count": "integer",
    "chunk_kind": "keyword",
    "heading_path": "keywords",
    "sections": "json",
    "start_line": "integer",
    "end_line": "integer",
    "start_char": "integer",
    "end_char": "integer",
    "metadata": "json",
    "tokenizer": "keyword",
    "schema_version": "integer",
    "chunk_set": "keyword",
    "chunk_hash": "keyword",
}

# What a load reads back to learn what an engine holds.
TRACKED_FIELDS = ["id", "source", "chunk_set", "chunk_hash"]


def columns(record: Record) -> Row:
    """A record for an engine with a fixed schema: no other fields, and JSON as strings."""
    row = orjson.loads(record.json)
    return {
        name: _cell(name, kind, row[name])
        for name, kind in FIELDS.items()
        if row.get(name) is not None
    }


def _cell(name: str, kind: str, value: Any) -> Any:
    match kind, value:
        case "json", _:
            return orjson.dumps(value).decode()
        case "keyword" | "text", str():
            return value
        case "integer", int() if abs(value) < 2**31 and not isinstance(value, bool):
            return value
        case "keywords", list() if all(isinstance(item, str) for item in value):
            return value
    raise EngineError(f"{name} must be of type {kind}, not {value!r:.60}", 400)
