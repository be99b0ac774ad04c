"""Rows of cells into a table block, for every format that has no Markdown of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, zip_longest

from chunker import gfm
from chunker.config import Rules
from chunker.errors import InputError
from chunker.model import Document, Table

Row = list[str]  # cells as `gfm.cell` writes them

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d,.' ]*[%)]?")
_LONGEST_NAME = 60
_SAMPLE_ROWS = 200


def spend_cells(document: Document, cells: int, rules: Rules) -> None:
    document.cells += cells
    if document.cells > rules.max_table_cells:
        raise InputError(
            f"its tables have more than {rules.max_table_cells:,} cells (limits.table_cells)"
        )


def merged_tiers(tiers: Sequence[Row], width: int) -> Row:
    """One name for each column: the names above it, top down, each once."""
    columns = zip_longest(*tiers, [""] * width, fillvalue="")
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def looks_like_names(row: Row) -> bool:
    """Whether a first row that nothing marks as a header reads as one."""
    return len(set(row)) == len(row) > 2 and all(
        0 < len(cell) <= _LONGEST_NAME and not _NUMBER.fullmatch(cell) for cell in row
    )


def table_block(
    caption: str,
    tiers: Sequence[Row],
    rows: Sequence[Row],
    positions: Sequence[int],
    start: int,
    end: int,
) -> Table:
    """`positions` are those of `rows`. Without `tiers` the header is empty."""
    width = max(map(len, [*tiers, *rows]))
    caption = f"{caption}\n\n" if caption else ""
    header = gfm.header(merged_tiers(tiers, width))
    lines = [gfm.row(row + [""] * (width - len(row))) for row in rows]
    offsets = accumulate(map(len, lines), initial=len(caption) + len(header))
    marks = list(zip(offsets, positions, strict=False))
    text = f"{caption}{header}{''.join(lines)}\n"
    return Table("table", text, start, end, marks, caption=caption, header=header)


def add_sheet(
    document: Document, rows: Sequence[Row], positions: Sequence[int], end: int, rules: Rules
) -> None:
    """Rows as spreadsheets hold them: perhaps a title, then a header, with gaps anywhere."""
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        return
    width = max(map(len, rows))
    spend_cells(document, width * len(filled), rules)
    used = [i for i in range(width) if any(i < len(rows[r]) and rows[r][i] for r in filled)]
    if len(used) < width:
        rows = [[row[i] for i in used if i < len(row)] for row in rows]

    top = _header_index(rows, filled)
    title = "\n".join(gfm.paragraph(" ".join(filter(None, rows[i]))) for i in filled[:top])
    header, *body = filled[top:]
    start = positions[filled[0]]
    table = table_block(
        title, [rows[header]], [rows[i] for i in body], [positions[i] for i in body], start, end
    )
    document.blocks.append(table)


def _header_index(rows: Sequence[Row], filled: list[int]) -> int:
    """Title rows are those that fill far fewer cells than the table's rows do."""
    counts = [len(rows[i]) - rows[i].count("") for i in filled[:_SAMPLE_ROWS]]
    usual = max(Counter(counts).items(), key=lambda seen: (seen[1], seen[0]))[0]
    for index, count in enumerate(counts[:-1]):
        set_off = filled[index + 1] > filled[index] + 1
        corner = count == usual - 1 and not rows[filled[index]][0]
        if count >= usual or corner or (count > max(1, usual // 2) and not set_off):
            return index
    return 0
