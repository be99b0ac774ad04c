"""The change feed: one line for each chunk id, which says what an index must do about it."""

import os
from collections.abc import Iterator
from hashlib import blake2b
from typing import TYPE_CHECKING

import orjson

from chunker.errors import InputError
from chunker.record import SCHEMA_VERSION
from chunker.storage.chunk_files import as_current_row
from chunker.storage.paths import AnyPath, resolved
from chunker.storage.rows import Row, read_rows, to_lines

if TYPE_CHECKING:
    import sqlite3

OPS = ("add", "update", "delete")

# `same_text_as` is the id under which an index may already hold a chunk's embedding.
# `is_pending` marks a change from an earlier run, until this run meets its source.
# `announced` holds, for as long, the changes of a run that did not get to commit its output.
SCHEMA = """
CREATE TABLE feed (
    id PRIMARY KEY, op, source, text_hash, same_text_as, is_pending, chunk, compared_with
);
CREATE INDEX pending_by_source ON feed (source) WHERE is_pending;
CREATE INDEX deleted_by_text ON feed (text_hash) WHERE op = 'delete';
CREATE TABLE announced (id PRIMARY KEY, op, source);
CREATE INDEX announced_by_source ON announced (source);
"""


class Feed:
    """The changes of this run, merged with any earlier ones that have not been applied."""

    def __init__(self, database: "sqlite3.Connection", previous: AnyPath) -> None:
        self._database = database
        # Runs over other documents may share the file, and their changes are not ours to undo.
        self._compared_with = blake2b(
            os.fsencode(str(resolved(previous))), digest_size=4
        ).hexdigest()
        self.pending = 0  # how many changes were found waiting
        self._has_announced = False

    def load_pending(self, path: AnyPath) -> None:
        for number, change in enumerate(read_rows(path), 1):
            op, id, source, chunk = map(change.get, ("op", "id", "source", "chunk"))
            if change.get("schema_version") not in range(1, SCHEMA_VERSION + 1):
                raise InputError(f"{path}: change {number} needs a newer evenchunk")
            if op not in OPS or not id or (op != "delete" and not isinstance(chunk, dict)):
                raise InputError(f"{path}: change {number} is not whole")
            encoded = orjson.dumps(as_current_row(chunk)) if chunk else None
            self._database.execute(
                "INSERT OR REPLACE INTO feed VALUES (?, ?, ?, NULL, ?, TRUE, ?, ?)",
                [id, op, source, change.get("same_text_as"), encoded, change.get("compared_with")],
            )
            self.pending += 1

    def load_announced(self, changes: Iterator[Row]) -> None:
        rows = ((change["id"], change["op"], change["source"]) for change in changes)
        query = "INSERT OR REPLACE INTO announced VALUES (?, ?, ?)"
        self._has_announced = self._database.executemany(query, rows).rowcount > 0

    def announcements(self) -> Iterator[bytes]:
        """This run's changes without their chunks, and those that are still `unchecked`."""
        yield from self._bare("SELECT op, id, source FROM feed WHERE NOT is_pending")
        yield from self.unchecked()

    def unchecked(self) -> Iterator[bytes]:
        """What a killed run announced of sources that this run could not read."""
        return self._bare("SELECT op, id, source FROM announced")

    def _bare(self, query: str) -> Iterator[bytes]:
        return (to_lines([_change(*change)]) for change in self._database.execute(query))

    def pending_ops(self, source: str) -> dict[str, str]:
        """What earlier runs have asked for each id of a source."""
        ops: dict[str, str] = {}
        if self._has_announced:
            ops.update(
                self._database.execute("SELECT id, op FROM announced WHERE source = ?", [source])
            )
            self._database.execute("DELETE FROM announced WHERE source = ?", [source])
        if self.pending:
            query = "SELECT id, op FROM feed WHERE is_pending AND source = ?"
            ops.update(self._database.execute(query, [source]))
        return ops

    def unmet_sources(self) -> list[str]:
        """Sources that an earlier run added after the same comparison, and this run has not met."""
        query = """
            SELECT source FROM feed WHERE is_pending AND compared_with = ?
            UNION SELECT source FROM announced
        """
        return [source for (source,) in self._database.execute(query, [self._compared_with])]

    def put(self, op: str, id: str, source: str, row: Row | None) -> None:
        """Replace any earlier change of this id. A deleted `row` offers its embedding to an add."""
        text_hash = blake2b(row["text"].encode(), digest_size=16).digest() if row else None
        chunk = None if op == "delete" else orjson.dumps(row)
        self._database.execute(
            """
            INSERT INTO feed VALUES (?, ?, ?, ?, NULL, FALSE, ?, ?) ON CONFLICT (id) DO UPDATE SET
                op = excluded.op, chunk = excluded.chunk,
                is_pending = FALSE, compared_with = excluded.compared_with,
                -- An add that was never applied has no embedding to offer, unless it was lent one.
                text_hash = CASE WHEN excluded.op = 'delete' AND op = 'add' AND same_text_as IS NULL
                    THEN NULL ELSE excluded.text_hash END
            """,
            [id, op, source, text_hash, chunk, self._compared_with],
        )

    def lines(self) -> Iterator[bytes]:
        """Deletions come last, so that an add can first copy the embedding of a deleted chunk."""
        writes = """
            SELECT op, id, source, chunk, compared_with, coalesce(same_text_as, (
                SELECT coalesce(old.same_text_as, old.id) FROM feed AS old
                WHERE old.op = 'delete' AND old.text_hash = feed.text_hash LIMIT 1
            )) FROM feed WHERE op != 'delete' ORDER BY rowid
        """
        for op, id, source, chunk, compared_with, same_text_as in self._database.execute(writes):
            change = _change(op, id, source)
            if op == "add" and compared_with:
                change["compared_with"] = compared_with
            if op == "add" and same_text_as not in (None, id):  # a move that was undone
                change["same_text_as"] = same_text_as
            yield to_lines([change | {"chunk": orjson.Fragment(chunk)}])
        yield from self._bare("SELECT op, id, source FROM feed WHERE op = 'delete' ORDER BY rowid")


def _change(op: str, id: str, source: str) -> Row:
    return {"op": op, "id": id, "source": source, "schema_version": SCHEMA_VERSION}
