"""`chunker report`: the CV report for any tool's chunk file."""

from pathlib import Path

import click

from chunker.report.chunk_file import report_on_file
from chunker.report.tally import is_page
from chunker.terminal import echo

CHUNK_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("chunks", type=CHUNK_FILE)
@click.option("--before", type=CHUNK_FILE, help="Another chunk file to compare with.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write FILE.html, a page that opens offline, or FILE.json.",
)
@click.option("--no-text", is_flag=True, help="Leave document text out of the page.")
@click.option("--tokenizer", help="What counts tokens.  [default: the file's own, or cl100k_base]")
def command(
    chunks: Path,
    before: Path | None,
    as_json: bool,
    output: Path | None,
    no_text: bool,
    tokenizer: str | None,
) -> None:
    """Report how even the lengths in a chunk file are.

    CHUNKS may come from any tool: each row needs only a `text` field.
    """
    inputs = [path for path in (chunks, before) if path and path.exists()]
    if output and output.exists() and any(map(output.samefile, inputs)):
        raise click.UsageError("--output would overwrite the chunk file that it reports on")
    report = report_on_file(
        chunks, before, tokenizer=tokenizer, samples=is_page(output), text=not no_text
    )
    if output:
        report.write(output)
    if as_json:
        echo(report.to_json())
    else:
        echo(report.to_text(), err=output is not None)
