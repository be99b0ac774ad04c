"""`chunker show`: one document's chunks, with the reason for each cut."""

import sys
from pathlib import Path

import click

from chunker.api import Chunker
from chunker.batch.documents import Document, Failure
from chunker.cli.options import chunker_options
from chunker.errors import InputError
from chunker.files import STANDARD_STREAM
from chunker.report.listing import list_chunks
from chunker.terminal import echo, printable


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@chunker_options
def command(file: Path, chunker: Chunker, format: str | None, encoding: str | None) -> None:
    """Show how one document is cut, and why.

    FILE may be - for standard input.
    """
    document = Document(file.name, file, format, encoding=encoding)
    if file == STANDARD_STREAM:
        document = document._replace(source="stdin", content=sys.stdin.buffer.read())
    explanation = document.through(chunker.explain)
    if isinstance(explanation, Failure):
        raise InputError(printable(str(explanation)))
    echo("\n".join(list_chunks(explanation)))
