"""CSV and TSV, as one table."""

import re
from collections import Counter
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from itertools import accumulate, islice
from typing import Any, Final, cast

from chunker import gfm
from chunker.blocks import ParsedDocument
from chunker.errors import InputError
from chunker.read.grid import Cells, add_sheet
from chunker.read.raw import RawDocument
from chunker.read.source import START, Source, source_of

_DELIMITERS: Final = "\t;,|"  # the rarer in prose, the sooner it wins a tie
_EXCEL_HINT: Final = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE: Final = re.compile(r".*+\n")
_SAMPLE_ROWS: Final = 200


def _own_csv_module() -> Any:
    """A second instance of the standard CSV parser, which takes cells of any length.

    The limit of 131,072 characters is a setting of the module, so raising it on `csv` itself would
    change it for the rest of the program.
    """
    spec = cast(ModuleSpec, find_spec("_csv"))
    module = module_from_spec(spec)
    cast(Any, spec.loader).exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_CSV: Final = _own_csv_module()


def read_delimited(raw: RawDocument) -> ParsedDocument:
    source = source_of(raw)
    document = ParsedDocument(locate=source.locate)
    rows, positions = _rows(source, raw.format)
    source.shrink()
    add_sheet(document, rows, positions, len(source.text), raw.rules)
    return document


def _rows(source: Source, format: str) -> tuple[list[Cells], list[int]]:
    """The cells of each row, and where it starts."""
    hint = _EXCEL_HINT.match(source.text, START)
    start = hint.end() if hint else START
    lines = _LINE.findall(source.text, start)
    line_starts = list(accumulate(map(len, lines), initial=start))
    delimiter = hint[1] if hint else _delimiter(lines, format)

    reader = _CSV.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, positions = [], [start]
    try:
        for row in reader:
            rows.append(gfm.plain_cells(row))
            positions.append(line_starts[reader.line_num])
    except _CSV.Error:
        # Where every line has the same number of cells as it stands, quotes are only text.
        if len({line.count(delimiter) for line in lines if delimiter in line}) > 1:
            line = source.line_at(positions[-1])
            raise InputError(
                f"line {line}: a quoted cell is not closed, or text follows it"
            ) from None
        return [gfm.plain_cells(line.split(delimiter)) for line in lines], line_starts
    return rows, positions


def _delimiter(lines: list[str], format: str) -> str:
    """CSV is saved with any delimiter. TSV means tabs, unless the file has none."""
    if format == "tsv" and any("\t" in line for line in lines):
        return "\t"
    return max(_DELIMITERS, key=lambda mark: _regularity(lines, mark))


def _regularity(lines: list[str], delimiter: str) -> float:
    """The share of rows that have the commonest number of cells above one."""
    reader = _CSV.reader(lines, delimiter=delimiter, skipinitialspace=True)
    widths = [len(row) for row in islice(filter(None, reader), _SAMPLE_ROWS)]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0.01  # it splits nothing, which suits a single column
    # "Smith, John" under a lone name is one column, and not a title over two.
    if widths[0] == 1 and len(lines) > 1 and f"{delimiter} " in lines[1]:
        return 0
    width, rows = split.most_common(1)[0]
    # A delimiter that splits under half of the rows is punctuation in a single column.
    return rows / len(widths) + min(width, 100) / 1e4 if 2 * split.total() >= len(widths) else 0
