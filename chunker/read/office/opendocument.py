"""OpenDocument spreadsheets and presentations, whose sheets and slides anydoc does not keep."""

import re
from collections.abc import Iterator
from typing import Final

from turbohtml import Element

from chunker.blocks import ParsedDocument
from chunker.read.builder import DocumentBuilder
from chunker.read.office import xml
from chunker.read.office.asides import add_asides
from chunker.read.office.characters import raised, struck
from chunker.read.office.numerals import numeral
from chunker.read.office.package import HAS_PASSWORD, Package, reading
from chunker.read.office.sheets.sheet import Sheet, add_sheets
from chunker.read.office.slides import layout
from chunker.read.office.tables import GridRow, add_whole_table, check_cells
from chunker.read.office.xml import attribute, child, children, integer
from chunker.read.raw import RawDocument

_PARAGRAPHS: Final = ("text:p", "text:h")
COMMENTS: Final = ("office:annotation", "officeooo:annotation")
_CELLS: Final = ("table:table-cell", "table:covered-table-cell")
_MARGINS: Final = ("header", "footer", "date-time", "page-number")
_LENGTH: Final = re.compile(r"(-?\d+(?:\.\d+)?)(\w*)")
_POINTS: Final = {"cm": 28.35, "mm": 2.835, "in": 72.0, "pc": 12.0}
_SYSTEMS: Final = {
    "1": "decimal",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
}
_LAST_ROW: Final = 2**24
_LAST_COLUMN: Final = 2**14


def read_ods(raw: RawDocument) -> ParsedDocument:
    builder = DocumentBuilder(raw.rules)
    with reading(raw):
        root, body = _marked_content(Package(raw), "office:spreadsheet")
        hidden = _styles_with(root, "style:table-properties", "table:display", "false")
        bold = _styles_with(root, "style:text-properties", "fo:font-weight", "bold")
        tables = (table for table in children(body) if table.tag == "table:table")
        add_sheets(builder, (_read_sheet(builder, table, hidden, bold) for table in tables))
    return builder.document


def _read_sheet(
    builder: DocumentBuilder, table: Element, hidden: set[str], bold: set[str]
) -> Sheet:
    sheet = Sheet(table.attr("table:name") or "", table.attr("table:style-name") in hidden)
    sheet.comments = take(table, COMMENTS)
    sheet.text_boxes = take(table, ("draw:frame", "draw:custom-shape"))
    _read_cells(builder, table, sheet, bold)
    return sheet


def read_odp(raw: RawDocument) -> ParsedDocument:
    builder = DocumentBuilder(raw.rules, "page")
    with reading(raw):
        root, body = _marked_content(Package(raw), "office:presentation")
        hidden = _styles_with(
            root, "style:drawing-page-properties", "presentation:visibility", "hidden"
        )
        lists = {each.attr("style:name"): each for each in root.iter_elements("text:list-style")}
        pages = body.find_all("draw:page")
        layout.check_slide_count(builder, len(pages))
        for number, page in enumerate(pages, 1):
            is_hidden = page.attr("draw:style-name") in hidden
            if is_hidden and builder.drops("hidden-slides", text_of(page)):
                continue
            notes, comments = take(page, ("presentation:notes",)), take(page, COMMENTS)
            title = page.find("draw:frame", attrs={"presentation:class": "title"})
            layout.open_slide(builder, number, text_of(title.extract()) if title else "")
            for shape in layout.in_reading_order(
                [(_box(each), each) for each in children(page) if each.text]
            ):
                if shape.attr("presentation:class") in _MARGINS:
                    add_asides(builder, "navigation", [text_of(shape)], number)
                else:
                    _add_shape(builder, shape, number, lists)
            add_asides(builder, "comments", comments, number)
            layout.close_slide(builder, number, "\n".join(notes))
    return builder.document


def content(package: Package, kind: str) -> tuple[Element, Element]:
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.data(manifest):
        raise ValueError(HAS_PASSWORD)
    root = xml.parse(package.text("content.xml"))
    body = child(child(root, "office:body"), kind)
    if body is None:
        raise ValueError("it holds another kind of document: check its extension")
    for space in list(body.iter_elements(("text:s", "text:tab", "text:line-break"))):
        space.text = "\n" if space.tag == "text:line-break" else " "
    return root, body


def _marked_content(package: Package, kind: str) -> tuple[Element, Element]:
    root, body = content(package, kind)
    styles = all_styles(package, root)
    mark_exponents(root, styles)
    _mark_struck(root, styles)
    return root, body


def all_styles(package: Package, root: Element) -> list[Element]:
    """A style comes after the one that it is based on."""
    named = xml.parse(package.text("styles.xml")) if "styles.xml" in package else root
    return [*named.iter_elements("style:style"), *root.iter_elements("style:style")]


def text_styles(styles: list[Element], name: str, values: str) -> set[str | None]:
    """The styles in which a property of text has one of these values, given as a pattern."""
    found: set[str | None] = set()
    for style in styles:
        value = attribute(style, "style:text-properties", name)
        if re.match(values, value) if value else style.attr("style:parent-style-name") in found:
            found.add(style.attr("style:name") or "")
        else:
            found.discard(style.attr("style:name") or "")
    return found


def mark_exponents(root: Element, styles: list[Element]) -> None:
    raising = text_styles(styles, "style:text-position", r"super|0*[1-9]")
    for span in list(root.iter_elements("text:span")) if raising else ():
        is_raised = span.attr("text:style-name") in raising and not span.find("text:note")
        if is_raised and (marked := raised(span.text)) != span.text:
            span.text = marked


def _mark_struck(root: Element, styles: list[Element]) -> None:
    """The style may be that of a cell, of a paragraph or of some of its words."""
    striking = text_styles(styles, "style:text-line-through-style", "(?!none)")
    striking |= text_styles(styles, "style:text-line-through-type", "(?!none)")
    for element in list(root.iter_elements(("text:span", "text:p"))) if striking else ():
        cell = element.parent if element.tag == "text:p" else None
        in_struck_cell = isinstance(cell, Element) and cell.attr("table:style-name") in striking
        if in_struck_cell or element.attr("text:style-name") in striking:
            element.text = struck(element.text)


def _styles_with(root: Element, properties: str, name: str, value: str) -> set[str]:
    styles = children(child(root, "office:automatic-styles"))
    return {
        style.attr("style:name") or ""
        for style in styles
        if attribute(style, properties, name) == value
    }


def text_of(element: Element) -> str:
    return "\n".join(paragraph.text for paragraph in element.iter_elements(_PARAGRAPHS)).strip()


def take(parent: Element, tags: tuple[str, ...]) -> list[str]:
    """The texts of such elements, which are then no longer part of `parent`."""
    return list(filter(None, (text_of(each.extract()) for each in parent.find_all(list(tags)))))


def _repeated(elements: list[Element], count: str, last: int) -> Iterator[tuple[Element, range]]:
    """Equal neighbours are stored once. Each comes with the positions that it stands for."""
    start = 0
    for element in elements:
        end = min(start + max(integer(element.attr(count)), 1), last)
        yield element, range(start, end)
        start = end


def _read_cells(builder: DocumentBuilder, table: Element, sheet: Sheet, bold: set[str]) -> None:
    grid, count = sheet.grid, 0
    across = "table:number-columns-repeated"
    for column, positions in _repeated(table.find_all("table:table-column"), across, _LAST_COLUMN):
        if column.attr("table:visibility") in ("collapse", "filter"):
            sheet.hidden_columns.update(positions)
    rows = table.find_all("table:table-row")
    for row, numbers in _repeated(rows, "table:number-rows-repeated", _LAST_ROW):
        cells = [cell for cell in children(row) if cell.tag in _CELLS]
        filled = [
            (cell, text, columns)
            for cell, columns in _repeated(cells, across, _LAST_COLUMN)
            if cell.tag == "table:table-cell" and (text := text_of(cell))
        ]
        count += len(numbers) * sum(len(columns) for _, _, columns in filled)
        check_cells(builder, count)
        if row.attr("table:visibility") in ("collapse", "filter"):
            # The empty rest of a sheet may be hidden too, and is a million rows long.
            sheet.hidden_rows.update(numbers if filled else numbers[:1])
        for number in numbers if filled else ():
            texts = {column: text for _, text, columns in filled for column in columns}
            if texts:
                grid.rows.append(GridRow(number, texts))
            for cell, _, columns in filled:
                height = integer(cell.attr("table:number-rows-spanned"), 1)
                width = integer(cell.attr("table:number-columns-spanned"), 1)
                if height > 1 or width > 1:
                    grid.merges[number, columns.start] = (
                        number + height - 1,
                        columns.start + width - 1,
                    )
                if cell.attr("table:style-name") in bold:
                    grid.emphasised.update((number, column) for column in columns)


def _box(shape: Element) -> layout.Box:
    """A group has no place of its own, and goes by its first member."""
    placed = shape if shape.attr("svg:x") else shape.find(attrs={"svg:x": True}) or shape
    names = ("svg:x", "svg:y", "svg:width", "svg:height")
    lengths = (_LENGTH.match(placed.attr(name) or "") for name in names)
    return layout.Box(
        *(float(each[1]) * _POINTS.get(each[2], 1.0) if each else 0.0 for each in lengths)
    )


def _add_shape(
    builder: DocumentBuilder, shape: Element, at: int, lists: dict[str | None, Element]
) -> None:
    for element in children(shape):
        if element.tag == "table:table":
            sheet = Sheet("", is_hidden=False)
            _read_cells(builder, element, sheet, set())
            if element.attr("table:use-first-row-styles") == "true":
                sheet.grid.mark_first_row()
            add_whole_table(builder, sheet.grid, at=at)
        elif element.tag == "text:list":
            _add_list(builder, element, at, lists.get(element.attr("text:style-name")))
        elif element.tag in _PARAGRAPHS:
            builder.paragraph(element.text, at=at)
        else:
            _add_shape(builder, element, at, lists)


def _add_list(
    builder: DocumentBuilder, items: Element, at: int, style: Element | None, depth: int = 0
) -> None:
    numbered = {"text:level": str(depth + 1)}
    level = style.find("text:list-level-style-number", attrs=numbered) if style else None
    start = integer(level.attr("text:start-value"), 1) if level else 1
    for number, item in enumerate(children(items), start):
        for element in children(item):
            if element.tag == "text:list":
                _add_list(builder, element, at, style, depth + 1)
            elif item.tag == "text:list-header":
                builder.paragraph(element.text, at=at)
            else:
                builder.item(element.text, marker=_marker(level, number), depth=depth, at=at)


def _marker(level: Element | None, number: int) -> str:
    system = _SYSTEMS.get(level.attr("style:num-format") or "") if level else None
    if level is None or system is None:
        return "-"
    prefix, suffix = level.attr("style:num-prefix") or "", level.attr("style:num-suffix") or ""
    return f"{prefix}{numeral(number, system)}{suffix}".strip()
