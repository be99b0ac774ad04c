"""The sheets of an XLS file, through xlrd, which gives each cell's format and what is hidden."""

import io
from itertools import pairwise
from typing import Any

from chunker.blocks import ParsedDocument
from chunker.read.builder import DocumentBuilder
from chunker.read.office.characters import raised, struck
from chunker.read.office.package import COMPOUND_FILE, HAS_PASSWORD, reading
from chunker.read.office.sheets.number_formats import BUILT_IN, NumberFormat, number_format
from chunker.read.office.sheets.sheet import Sheet, add_sheets
from chunker.read.office.tables import GridRow
from chunker.read.raw import RawDocument

_SUPERSCRIPT = 1


def read_binary_workbook(raw: RawDocument) -> ParsedDocument:
    import xlrd

    builder = DocumentBuilder(raw.rules)
    with reading(raw):
        try:
            book = xlrd.open_workbook(
                file_contents=_workbook_stream(raw.data),
                formatting_info=True,
                ragged_rows=True,
                logfile=io.StringIO(),  # it would print its warnings among the chunks
            )
        except xlrd.XLRDError as error:
            raise ValueError(HAS_PASSWORD if "encrypted" in str(error) else error) from error
        styles = dict(enumerate(_style(book, each) for each in book.xf_list))
        add_sheets(builder, (_read_sheet(source, styles) for source in book.sheets()))
    return builder.document


def _workbook_stream(data: bytes) -> bytes:
    """xlrd can unpack it too, but never returns where damage has made its sectors a circle."""
    import olefile

    if not data.startswith(COMPOUND_FILE):  # the oldest workbooks are only this stream
        return data
    with olefile.OleFileIO(io.BytesIO(data)) as storage:
        for name in ("Workbook", "Book"):
            if storage.exists(name) and (stream := storage.openstream(name).read()):
                return bytes(stream)
    raise ValueError("it holds another kind of document: check its extension")


class _Style:
    def __init__(
        self, format: NumberFormat, font: int = 0, is_bold: bool = False, is_struck: bool = False
    ) -> None:
        self.format = format
        self.font = font
        self.is_bold = is_bold
        self.is_struck = is_struck


def _style(book: Any, record: Any) -> _Style:
    key = record.format_key
    written = book.format_map[key].format_str if key in book.format_map else None
    # The file spells out its currencies. For other built-in formats xlrd has those of the US.
    is_currency = key in (5, 6, 7, 8, 42, 44)
    code = written if is_currency or key not in BUILT_IN else BUILT_IN[key]
    format = number_format(code or "", bool(book.datemode))
    if record.font_index >= len(book.font_list):
        return _Style(format)
    font = book.font_list[record.font_index]
    return _Style(format, record.font_index, font.weight > 500, bool(font.struck_out))


def _read_sheet(source: Any, styles: dict[int, _Style]) -> Sheet:
    import xlrd

    sheet = Sheet(source.name, is_hidden=bool(source.visibility))
    plain = _Style(number_format("General"))
    for number in range(source.nrows):
        cells = {}
        kinds, values = source.row_types(number), source.row_values(number)
        for column, (kind, value) in enumerate(zip(kinds, values, strict=True)):
            if value == "":
                continue
            style = styles.get(source.cell_xf_index(number, column), plain)
            runs = source.rich_text_runlist_map.get((number, column))
            if kind == xlrd.XL_CELL_TEXT and runs:
                text = style.format.text(_rich_text(value, style.font, runs, source.book).strip())
            elif kind == xlrd.XL_CELL_TEXT:
                text = style.format.text(value.strip())
            elif kind == xlrd.XL_CELL_BOOLEAN:
                text = "TRUE" if value else "FALSE"
            elif kind == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code.get(value, "#N/A")
            else:
                text = style.format.number(value)
            if text:
                cells[column] = struck(text) if style.is_struck and not runs else text
                if style.is_bold:
                    sheet.grid.emphasised.add((number, column))
        if cells:
            sheet.grid.rows.append(GridRow(number, cells))
    for top, below, left, beyond in source.merged_cells:
        sheet.grid.merges[top, left] = below - 1, beyond - 1
    sheet.hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {index for index, each in source.colinfo_map.items() if each.hidden}
    sheet.comments = [note.text for note in source.cell_note_map.values()]
    return sheet


def _rich_text(text: str, first_font: int, runs: list[tuple[int, int]], book: Any) -> str:
    """`runs` says from which character each other font holds."""
    parts = []
    for (start, index), (end, _) in pairwise([(0, first_font), *runs, (len(text), 0)]):
        part, font = text[start:end], book.font_list[min(index, len(book.font_list) - 1)]
        part = raised(part) if font.escapement == _SUPERSCRIPT else part
        parts.append(struck(part) if font.struck_out else part)
    return "".join(parts).replace("~~~~", "")
