"""What a run has put in its change feed, noted beside its output until that is committed too.

A run that dies between the two commits leaves a feed that is ahead of the output. Once that feed
has been applied and removed, only this note can tell the next run what the index may hold.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from chunker.batch.output import open_rows
from chunker.storage.kinds import OutputKind
from chunker.storage.paths import AnyPath, resolved
from chunker.storage.rows import Row, read_rows


class Journal:
    def __init__(self, output: AnyPath) -> None:
        target = resolved(output)
        self.path = target.with_name(f".{target.name}.journal")

    def read(self) -> Iterator[Row]:
        return read_rows(self.path) if self.path.is_file() else iter(())

    def write(self, lines: Iterator[bytes]) -> None:
        """Replace the note. With no lines there is none."""
        first = next(lines, b"")
        if not first:
            if not self.path.is_file():
                return
            with suppress(PermissionError):  # credentials for a bucket may only write, not delete
                self.path.unlink()
                return
        with open_rows(self.path, OutputKind.CHANGES) as write:
            for line in chain([first], lines):
                write(line)
