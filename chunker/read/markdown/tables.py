"""Pipe tables: padding squeezed, and otherwise rewritten only as far as valid GFM needs."""

import re
from typing import Final

from chunker import gfm
from chunker.blocks import Table
from chunker.read.grid import bands_among, merged_tiers
from chunker.read.markdown.cleaner import Cleaner
from chunker.read.markdown.markup import has_rare_markup
from chunker.read.markdown.syntax import CODE_SPAN, DELIMITER_ROW
from chunker.read.source import line_marks

_DELIMITER_ROW: Final = re.compile(DELIMITER_ROW)
_PADDING: Final = re.compile(r"  (?:(?<=\|  ) *+|(?<!   ) *+(?=\|))")
_UNPARTED: Final = re.compile(rf"{CODE_SPAN}|\[\[[^\[\]]*+\]\]|\$[^\s$][^$]{{0,200}}+(?<! )\$")
_LONE_CELL: Final = re.compile(r"\|[^|]++\|[ |]++")
_DASHES: Final = re.compile("-{4,}")


def pipe_table(text: str, written: str, start: int, cleaner: Cleaner) -> Table:
    """`text` is what is `written` at `start`, taken out of any list or quote."""
    end = start + len(written)
    text = _PADDING.sub(" ", text)
    lines = text[:-1].split("\n")
    top = 1
    while not _DELIMITER_ROW.fullmatch(lines[top]):
        top += 1
    _clean_rows(lines, text, start, cleaner)
    delimiter = _DASHES.sub("---", lines[top]).rstrip()
    rules = gfm.cells(delimiter)
    width = len(rules)

    rows = lines[top + 1 :]
    for index, row in enumerate(rows):
        if not _is_regular(row, width):
            cells = _cells(row, len(rules))
            rows[index] = gfm.row(cells)[:-1]
            width = max(width, len(cells))

    if (
        top == 1
        and delimiter[0] == "|"
        and _is_regular(lines[0], width)
        and len(gfm.cells(lines[0])) == width == len(rules)
    ):
        header = f"{lines[0]}\n{delimiter}\n"
    else:
        names = merged_tiers([_cells(line, len(rules)) for line in lines[:top]], width)
        header = gfm.row(names) + gfm.row(rules + ["---"] * (len(names) - len(rules)))

    below = written.split("\n", top + 1)[-1]
    marks = line_marks(rows, len(header), below.split("\n"), end - len(below))
    text = header + "\n".join([*rows, "\n"])
    table = Table("table", text, start, end, marks, header=header)
    if _has_empty_row_end(text) and any(map(_LONE_CELL.fullmatch, rows)):
        table.bands = bands_among([gfm.cells(row) for row in rows], width)
    return table


def _clean_rows(rows: list[str], table: str, start: int, cleaner: Cleaner) -> None:
    """Only the rows that may have markup are searched for it."""
    is_rare = cleaner.has_rare_markup and has_rare_markup(table)
    if is_rare or "[" in table or "<" in table or "{" in table:
        for index, row in enumerate(rows):
            if is_rare or "<" in row or "{" in row or row[0] != "|":
                # The outer pipe comes first, or a first cell that is emptied would shift its row.
                piped = row if row[0] == "|" else f"| {row}"
                if (cleaned := cleaner.inline(piped, start)) != piped:
                    rows[index] = cleaned
            elif "[" in row:
                rows[index] = cleaner.unlinked(row)


def _has_empty_row_end(text: str) -> bool:
    """Saves looking for bands in the many tables whose last column is full."""
    return "| |\n" in text or "||\n" in text


def _is_regular(row: str, width: int) -> bool:
    """Whether a row has both outer pipes, and no text past `width` cells."""
    if len(row) < 2 or row[0] != "|" or row[-1] != "|" or row[-2] == "\\":
        return row == "|"
    if row.count("|") <= width + 1:
        return True
    filled = row.rstrip("| ")
    return filled.count("|") - filled.count("\\|") <= width


def _cells(row: str, width: int) -> list[str]:
    cells = gfm.cells(row)
    if any(cells[width:]):  # the writer meant a pipe in code, a wiki link or a formula as text
        cells = gfm.cells(_UNPARTED.sub(lambda span: gfm.CELL_BORDER.sub(r"\\|", span[0]), row))
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells
