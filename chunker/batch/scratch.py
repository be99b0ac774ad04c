"""State that grows with the corpus lives on disk, so that memory does not."""

from contextlib import closing
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlite3


def scratch_database(schema: str) -> "closing[sqlite3.Connection]":
    """A database that spills into a temporary file, which goes with the process."""
    import sqlite3

    # A generator that holds it may be resumed from any thread, though from one at a time.
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    return closing(database)
