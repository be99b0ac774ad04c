"""From the blocks that anydoc makes of a file to those of this package."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from chunker.read.builder import DocumentBuilder
from chunker.read.office import characters
from chunker.read.office.drawings import description
from chunker.read.office.numerals import numeral
from chunker.read.office.tables import CellGrid, GridRow, add_whole_table

if TYPE_CHECKING:
    import anydoc

_SYSTEMS: Final = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}


def add_converted(
    builder: DocumentBuilder,
    data: bytes,
    format: anydoc.Format,
    stand_ins: dict[int, str] | None = None,
) -> None:
    """`stand_ins` gives the text that some characters of the file stand for."""
    import anydoc

    try:
        source = anydoc.to_document(data, format)
    except (anydoc.UnsupportedError, anydoc.ResourceLimitError) as error:
        raise ValueError(error) from error
    _Reader(builder, source, stand_ins or {}).add(source.blocks)


class _Reader:
    def __init__(
        self, builder: DocumentBuilder, source: anydoc.Document, stand_ins: dict[int, str]
    ) -> None:
        self.builder = builder
        self.stand_ins = stand_ins
        self.notes = {note.id: note for note in source.notes}
        self.cited: list[str] = []  # notes that wait for the end of the block that cites them
        self.note_count = 0

    def add(self, blocks: list[anydoc.Block], depth: int = 0) -> None:
        builder = self.builder
        for block in blocks:
            if block.kind == "heading":
                builder.heading(block.level or 1, self._flat_text([block]))
            elif block.kind == "code_block":
                builder.code(self._text(block), block.lang or "")
            elif items := block.list:
                self._add_list(items, depth)
            elif table := block.table:
                self._add_table(table)
            elif inner := block.blocks:
                self.add(inner, depth)
            else:
                builder.paragraph(self._flat_text([block]), in_item=depth > 0)
            while self.cited:
                builder.paragraph(self.cited.pop(0), in_item=depth > 0)

    def _add_list(self, items: anydoc.List, depth: int) -> None:
        for marker, blocks in _marked(items):
            if blocks and blocks[0].kind == "paragraph":
                self.builder.item(self._flat_text(blocks[:1]), marker=marker, depth=depth)
                blocks = blocks[1:]
            self.add(blocks, depth + 1)

    def _add_table(self, table: anydoc.Table) -> None:
        rows = [[slot.cell for slot in row] for row in table.grid]
        if table.kind == "layout" or len(rows) == 1 or all(len(row) <= 1 for row in rows):
            self.add([block for row in rows for cell in row if cell for block in cell.blocks])
            return
        grid = CellGrid()
        for number, row in enumerate(rows):
            texts = {}
            for column, cell in enumerate(row):
                if cell and (text := self._flat_text(cell.blocks).strip()):
                    texts[column] = text
                    if cell.row_span > 1 or cell.col_span > 1:
                        last = number + cell.row_span - 1, column + cell.col_span - 1
                        grid.merges[number, column] = last
                    if number < table.header_rows:
                        grid.headers.add((number, column))
            if texts:
                grid.rows.append(GridRow(number, texts))
        add_whole_table(self.builder, grid)

    def _flat_text(self, blocks: list[anydoc.Block]) -> str:
        texts = []
        for block in blocks:
            if items := block.list:
                texts += [f"{marker} {self._flat_text(inner)}" for marker, inner in _marked(items)]
            elif table := block.table:
                cells = (slot.cell for row in table.grid for slot in row)
                texts += [self._flat_text(cell.blocks) for cell in cells if cell]
            elif content := block.content:
                texts.append("".join(map(self._inline_text, content)).replace("~~~~", ""))
            else:
                texts.append(self._text(block) or self._flat_text(block.blocks or []))
        return " ".join(texts)

    def _inline_text(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "link":
                return "".join(map(self._inline_text, inline.content or []))
            case "image":
                return f" {text} " if (text := description(inline.alt)) else ""
            case "line_break":
                return "\n"
            case "checkbox":
                return characters.TICKED if inline.checked else characters.UNTICKED
            case "note_ref" if note := self.notes.pop(inline.note_id or "", None):
                if not (text := self._flat_text(note.blocks)).strip():  # its mark was hidden
                    return ""
                self.note_count += 1
                mark = f"[^{self.note_count}]"
                self.cited.append(f"{mark}: {text}")
                return mark
        text, style = self._text(inline), inline.style
        return characters.struck(text) if style and style.strike else text

    def _text(self, part: anydoc.Block | anydoc.Inline) -> str:
        text = part.text or ""
        return text.translate(self.stand_ins) if self.stand_ins else text


def _marked(items: anydoc.List) -> list[tuple[str, list[anydoc.Block]]]:
    system = _SYSTEMS.get(items.marker, "decimal")
    return [
        (
            "-" if items.marker == "bullet" else item.marker_label or f"{numeral(number, system)}.",
            item.blocks,
        )
        for number, item in enumerate(items.items, items.start)
    ]
