"""The slides of a PPTX package (ECMA-376 part 1, 19 and 21.1)."""

from typing import Final

from turbohtml import Element

from chunker.blocks import ParsedDocument
from chunker.read.builder import DocumentBuilder
from chunker.read.office import drawings
from chunker.read.office.asides import add_asides
from chunker.read.office.package import Package, reading
from chunker.read.office.slides import layout
from chunker.read.office.slides.paragraphs import Numbering, Paragraph, add_paragraphs
from chunker.read.office.slides.templates import Template, Templates, find_bullet, placeholder_kind
from chunker.read.office.tables import CellGrid, GridRow, add_whole_table
from chunker.read.office.xml import (
    attribute,
    child,
    children,
    choose_alternatives,
    integer,
    is_true,
)
from chunker.read.raw import RawDocument

_SHAPES: Final = ("p:sp", "p:grpSp", "p:graphicFrame", "p:pic")
_MARGINS: Final = ("dt", "ftr", "hdr", "sldNum")
_TITLE_ZONE: Final = 0.2  # the top of a slide, as a share of its height
_LONGEST_UNMARKED_TITLE: Final = 100


def read_pptx(raw: RawDocument) -> ParsedDocument:
    builder = DocumentBuilder(raw.rules, "page")
    with reading(raw):
        package = Package(raw)
        part, presentation = package.main("ppt/presentation.xml", "p:presentation")
        entries = children(child(presentation, "p:sldIdLst"))
        layout.check_slide_count(builder, len(entries))
        templates = Templates(package, part)
        height = integer(attribute(presentation, "p:sldSz", "cy"))
        for number, entry in enumerate(entries, 1):
            link = package.links(part).get(entry.attr("r:id") or "")
            if link is None:
                raise ValueError(f"its slide {number} is missing")
            _Slide(builder, package, link.part, number, templates.of_slide(link.part)).add(height)
    return builder.document


class _Slide:
    def __init__(
        self, builder: DocumentBuilder, package: Package, part: str, number: int, template: Template
    ) -> None:
        self.builder = builder
        self.package = package
        self.part = part
        self.number = number
        self.template = template

    def add(self, height: int) -> None:
        root, notes = drawings.root_without_outlines(self.package, self.part), self._notes()
        is_hidden = not is_true(root.attr("show", "1"))
        choose_alternatives(root)
        if is_hidden and self.builder.drops("hidden-slides", drawings.shape_text(root) + notes):
            return
        shapes = self._shapes(root.find("p:spTree"))
        title = self._title(shapes, height)
        layout.open_slide(self.builder, self.number, drawings.shape_text(title))
        for shape in shapes:
            if shape != title:
                self._add_shape(shape)
        for comments in map(self.package.root, self.package.linked(self.part, "comments")):
            texts = (each.text for each in comments.iter_elements(("p:text", "a:p")))
            add_asides(self.builder, "comments", texts, self.number)
        layout.close_slide(self.builder, self.number, notes)

    def _notes(self) -> str:
        page = self.package.linked_root(self.part, "notesSlide")
        shapes = page.iter_elements("p:sp") if page else ()
        notes = (shape for shape in shapes if shape.text and not _is_margin(shape))
        return "\n".join(filter(None, map(drawings.shape_text, notes)))

    def _shapes(self, group: Element | None) -> list[Element]:
        """Those that are shown and have something to say, in reading order, out of their groups."""
        shown = []
        for shape in _members(group):
            if not shape.text and not _shows_content(shape):
                continue
            is_hidden = is_true(attribute(shape, "p:cNvPr", "hidden"))
            if is_hidden and self.builder.drops("hidden", drawings.shape_text(shape)):
                continue
            if _is_margin(shape) and self.builder.drops("navigation", drawings.shape_text(shape)):
                continue
            shown.append(shape)
        # The title is read first wherever it stands, so its place is not looked up.
        shapes = [each for each in shown if placeholder_kind(each) == "title"][:1]
        shown = [each for each in shown if each not in shapes]
        if len(shown) > 1:
            shown = layout.in_reading_order([(self.template.box_of(each), each) for each in shown])
        for shape in shown:
            shapes += self._shapes(shape) if shape.tag == "p:grpSp" else [shape]
        return shapes

    def _title(self, shapes: list[Element], height: int) -> Element | None:
        """The title's placeholder, or else a short line that opens the slide at its top."""
        texts = [shape for shape in shapes if shape.tag == "p:sp"]
        if title := next((shape for shape in texts if placeholder_kind(shape) == "title"), None):
            return title
        for shape in texts[:1]:
            box, text = self.template.box_of(shape), drawings.shape_text(shape)
            is_line = len(text) <= _LONGEST_UNMARKED_TITLE and "\n" not in text
            if is_line and any(map(str.isalpha, text)) and box.top < _TITLE_ZONE * height:
                return shape
        return None

    def _add_shape(self, shape: Element) -> None:
        if shape.tag == "p:sp":
            self._add_text(shape)
        elif table := shape.find("a:tbl"):
            add_whole_table(self.builder, _read_grid(table), at=self.number)
        elif graphic := shape.find(list(drawings.GRAPHICS)):
            drawings.add_graphic(self.builder, self.package, self.part, graphic, self.number)
        else:
            self.builder.paragraph(_description(shape), at=self.number)

    def _add_text(self, shape: Element) -> None:
        paragraphs = [self._paragraph(each, shape) for each in shape.iter_elements("a:p")]
        add_paragraphs(self.builder, paragraphs, self.number)

    def _paragraph(self, paragraph: Element, shape: Element) -> Paragraph:
        properties = child(paragraph, "a:pPr")
        level = integer(properties.attr("lvl")) if properties else 0
        bullet = find_bullet(properties) or self.template.bullet_of(shape, level)
        numbering = None
        if bullet is not None and bullet.tag == "a:buAutoNum":
            numbering = Numbering(bullet.attr("type") or "", integer(bullet.attr("startAt"), 1))
        is_item = bullet is not None and bullet.tag != "a:buNone"
        return Paragraph(drawings.paragraph_text(paragraph), level, is_item, numbering)


def _members(group: Element | None) -> list[Element]:
    members = []
    for element in children(group):
        if element.tag in _SHAPES:
            members.append(element)
        elif element.tag.startswith("mc:"):
            members += _members(element)
    return members


def _is_margin(shape: Element) -> bool:
    """A footer, a date, or the slide's number, which may also stand in a plain text box."""
    if shape.tag != "p:sp":
        return False
    is_number = attribute(shape, "a:fld", "type") == "slidenum" and not shape.find("a:r")
    return is_number or attribute(shape, "p:ph", "type") in _MARGINS


def _shows_content(shape: Element) -> bool:
    """For a shape with no text of its own. Most are lines, pictures and groups of those."""
    if shape.tag == "p:sp":
        return False
    members = shape.iter_elements(("p:pic", "p:graphicFrame"), include_self=True)
    return any(each.tag == "p:graphicFrame" or _description(each) for each in members)


def _description(shape: Element) -> str:
    return drawings.description(attribute(shape, "p:cNvPr", "descr"))


def _read_grid(table: Element) -> CellGrid:
    grid = CellGrid()
    for number, row in enumerate(table.iter_elements("a:tr")):
        texts = {}
        for column, cell in enumerate(row.iter_elements("a:tc")):
            is_covered = is_true(cell.attr("hMerge")) or is_true(cell.attr("vMerge"))
            if is_covered or not (text := drawings.shape_text(cell)):
                continue
            texts[column] = text
            height, width = integer(cell.attr("rowSpan"), 1), integer(cell.attr("gridSpan"), 1)
            if height > 1 or width > 1:
                grid.merges[number, column] = number + height - 1, column + width - 1
            if is_true(attribute(cell, "a:rPr", "b")):
                grid.emphasised.add((number, column))
        if texts:
            grid.rows.append(GridRow(number, texts))
    if is_true(attribute(table, "a:tblPr", "firstRow")):
        grid.mark_first_row()
    return grid
