"""State that grows with the corpus lives on disk, so that memory does not."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from chunker.errors import ChunkerError

if TYPE_CHECKING:
    import sqlite3


@contextmanager
def scratch_database(schema: str) -> Iterator["sqlite3.Connection"]:
    """A database that spills into a temporary file, which goes with the process."""
    import sqlite3

    # A generator that holds it may be resumed from any thread, though from one at a time.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
        try:
            yield database
        except sqlite3.OperationalError as error:
            raise ChunkerError(f"cannot write a temporary file ({error}): see TMPDIR") from None
