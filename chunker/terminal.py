"""Text for a terminal, where a control code in users' text would be a command."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

WIDTH = 80

# C0 and C1 controls except tab, the line separators, the controls that reorder bidirectional
# text, and lone surrogates, which no stream can encode.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""The text as one line, with each control code spelled out, as in `\x1b`.

    Line breaks are spelled out too, so that a file's name cannot forge a line of a log.
    """
    return _CONTROL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def counted(number: int, noun: str, plural: str = "") -> str:
    """As in "1 chunk" and "1,200 chunks"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def paragraphs(*lines: Iterable[str]) -> str:
    """Each argument is a paragraph's lines. An empty one leaves no gap."""
    return "\n\n".join(filter(None, map("\n".join, lines)))


def table(*rows: Sequence[str], least_width: int = 0) -> Iterator[str]:
    """Lines with labels on the left and the other cells aligned right."""
    widths = [max(least_width, *map(len, column)) + 2 for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        yield label.ljust(widths[0] - 2) + "".join(map(str.rjust, cells, widths[1:]))


def echo(text: str, *, err: bool = False) -> None:
    """Print our own output: styled on a terminal, and plain UTF-8 in a pipe on every platform."""
    import click  # the library uses `printable` and has no need of click

    if (sys.stderr if err else sys.stdout).isatty():
        click.echo(text, err=err, color=not os.environ.get("NO_COLOR"))
    else:
        click.echo(click.unstyle(text).encode(), err=err)


def say(line: str) -> None:
    """Print one line on standard error. It may hold users' text."""
    echo(printable(line), err=True)
