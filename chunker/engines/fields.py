"""The fields of a stored chunk. Each engine names its own type for each kind of field."""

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
