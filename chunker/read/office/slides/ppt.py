"""The slides of a PPT file. Names and section numbers are those of [MS-PPT] and [MS-ODRAW].

anydoc reads this format too, but it keeps hidden slides and does not say where a slide ends.
"""

from bisect import bisect_left
from collections.abc import Iterator
from struct import unpack_from
from typing import Final, NamedTuple

from chunker.blocks import ParsedDocument
from chunker.read.builder import DocumentBuilder
from chunker.read.office.package import reading
from chunker.read.office.slides import layout
from chunker.read.office.slides.paragraphs import Paragraph, add_paragraphs
from chunker.read.office.slides.ppt_styles import paragraphs_of
from chunker.read.office.slides.records import Presentation, Record
from chunker.read.office.tables import CellGrid, GridRow, add_whole_table
from chunker.read.raw import RawDocument

# Kinds of record.
_SLIDE_ATOM: Final = 1007
_SLIDE_PERSIST: Final = 1011
_SLIDE_SHOW_INFO: Final = 1017
_PLACEHOLDER: Final = 3011
_OUTLINE_TEXT_REF: Final = 3998
_TEXT_HEADER: Final = 3999
_STYLE_TEXT_PROP: Final = 4001
_STYLE_TEXT_PROP_9: Final = 4012
_OUTLINE_TEXT_PROPS_9: Final = 4014
_SLIDE_LIST: Final = 4080
_BINARY_TAG_DATA: Final = 5003
_GROUP: Final = 0xF003
_SHAPE: Final = 0xF004
_TEXTBOX: Final = 0xF00D
_CHILD_ANCHOR: Final = 0xF00F
_CLIENT_ANCHOR: Final = 0xF010
_MORE_OPTIONS: Final = 0xF122
_ENCODINGS: Final = {4000: "utf-16-le", 4008: "latin-1"}

# Kinds of text (2.13.33), of placeholder (2.13.21) and of slide list.
_TITLES: Final = (0, 6)
_BODIES: Final = (1, 7, 8)
_MARGINS: Final = (7, 8, 9, 10)
_SLIDES: Final = 0
_NOTES: Final = 2

_IS_HIDDEN: Final = 0x4
_IS_TABLE: Final = 0x39F


class _Text(NamedTuple):
    kind: int = -1
    characters: str = ""  # a carriage return ends each paragraph
    styles: Record | None = None
    later_styles: Record | None = None  # those that PowerPoint 2000 added

    def paragraphs(self) -> Iterator[Paragraph]:
        return paragraphs_of(self.characters, self.kind in _BODIES, self.styles, self.later_styles)

    def shown(self) -> str:
        return "\r".join([paragraph.text for paragraph in self.paragraphs()])


def read_binary_presentation(raw: RawDocument) -> ParsedDocument:
    builder = DocumentBuilder(raw.rules, "page")
    with reading(raw):
        presentation = Presentation(raw.data)
        slides = _listed(presentation, _SLIDES)
        layout.check_slide_count(builder, len(slides))
        notes_pages = _listed(presentation, _NOTES)
        for number, (slide, outline) in enumerate(slides.values(), 1):
            about, show = slide.find(_SLIDE_ATOM), slide.find(_SLIDE_SHOW_INFO)
            page = notes_pages.get(about.number(16)) if about else None
            notes = _all_text(*page) if page else ""
            is_hidden = show and show.number(10, 2) & _IS_HIDDEN
            if is_hidden and builder.drops("hidden-slides", _all_text(slide, outline) + notes):
                continue
            _add_slide(builder, number, slide, outline)
            layout.close_slide(builder, number, notes)
    return builder.document


def _listed(presentation: Presentation, which: int) -> dict[int, tuple[Record, list[_Text]]]:
    """By id, each slide or page of notes, with those of its texts that the list holds for it."""
    pages: dict[int, tuple[Record, list[Record]]] = {}
    for listing in presentation.document.find_all(_SLIDE_LIST):
        records: list[Record] = []
        for record in listing.children() if listing.instance == which else ():
            if record.kind == _SLIDE_PERSIST:
                records = []
                if which == _SLIDES or record.number() in presentation:  # notes outlive their page
                    pages[record.number(12)] = presentation.stored(record.number()), records
            records.append(record)
    listed = {id: (page, _texts(records)) for id, (page, records) in pages.items()}
    for entries in _extensions(presentation.document, _OUTLINE_TEXT_PROPS_9):
        records = list(entries.children())
        for header, styles in zip(records[::2], records[1::2], strict=False):
            texts = listed[header.number()][1] if header.number() in listed else []
            if header.instance < len(texts) and texts[header.instance].kind == header.number(4):
                texts[header.instance] = texts[header.instance]._replace(later_styles=styles)
    return listed


def _extensions(owner: Record, kind: int) -> Iterator[Record]:
    """Later versions keep their records inside one that PowerPoint 97 takes for plain data."""
    for data in owner.find_all(_BINARY_TAG_DATA):
        yield from data._replace(is_container=True).find_all(kind)


def _texts(records: list[Record]) -> list[_Text]:
    texts: list[_Text] = []
    for record in records:
        if record.kind == _TEXT_HEADER:
            texts.append(_Text(record.number()))
        elif texts and record.kind in _ENCODINGS:
            characters = str(record.data, _ENCODINGS[record.kind], "replace")
            texts[-1] = texts[-1]._replace(characters=characters)
        elif texts and record.kind == _STYLE_TEXT_PROP:
            texts[-1] = texts[-1]._replace(styles=record)
    return texts


def _text_of(shape: Record, outline: list[_Text]) -> _Text:
    box = shape.find(_TEXTBOX) if shape.kind == _SHAPE else None
    records = list(box._replace(is_container=True).children()) if box else []
    placeholder = shape.find(_PLACEHOLDER)
    if not records or (placeholder and placeholder.number(4, 1) in _MARGINS):
        return _Text()
    if records[0].kind == _OUTLINE_TEXT_REF:
        texts = outline[records[0].number() :]
    else:
        later_styles = next(_extensions(shape, _STYLE_TEXT_PROP_9), None)
        texts = [text._replace(later_styles=later_styles) for text in _texts(records)]
    # A lone asterisk stands for a field, such as the slide's number.
    return texts[0] if texts and texts[0].characters.strip() != "*" else _Text()


def _all_text(page: Record, outline: list[_Text]) -> str:
    return "\n".join(_text_of(shape, outline).shown() for shape in page.find_all(_SHAPE)).strip()


def _add_slide(builder: DocumentBuilder, number: int, slide: Record, outline: list[_Text]) -> None:
    group = slide.find(_GROUP)
    shapes = [(shape, _text_of(shape, outline)) for shape in _ordered(group)] if group else []
    title = next((text for _, text in shapes if text.kind in _TITLES), _Text())
    layout.open_slide(builder, number, title.shown())
    for shape, text in shapes:
        if shape.kind == _GROUP:
            add_whole_table(builder, _read_grid(shape), at=number)
        elif text is not title:
            add_paragraphs(builder, text.paragraphs(), number)


def _ordered(group: Record) -> Iterator[Record]:
    """Shapes with text, and the groups that are tables. A group's first shape stands for it."""
    placed = [(_box(each), each) for each in list(group.children())[1:] if each.find(_TEXTBOX)]
    for shape in layout.in_reading_order(placed):
        if shape.kind == _GROUP and not _is_table(shape):
            yield from _ordered(shape)
        else:
            yield shape


def _box(shape: Record) -> layout.Box:
    own = (shape.find(_SHAPE) if shape.kind == _GROUP else None) or shape
    if anchor := own.find(_CHILD_ANCHOR):
        left, top, right, bottom = unpack_from("<4i", anchor.data)
    elif anchor := own.find(_CLIENT_ANCHOR):
        top, left, right, bottom = unpack_from(
            "<4h" if len(anchor.data) < 16 else "<4i", anchor.data
        )
    else:
        return layout.Box(0, 0, 0, 0)
    return layout.Box(left, top, right - left, bottom - top)


def _is_table(group: Record) -> bool:
    own = group.find(_SHAPE)
    options = own.find(_MORE_OPTIONS) if own else None
    return options is not None and any(
        options.number(6 * index, 2) == _IS_TABLE and options.number(6 * index + 2) & 1
        for index in range(options.instance)
    )


def _read_grid(table: Record) -> CellGrid:
    """A table is a group of boxes. Their top and left edges give its rows and columns."""
    cells = [(_box(shape), _text_of(shape, []).shown().strip()) for shape in table.children()]
    cells = sorted(
        (cell for cell in cells if cell[1]), key=lambda cell: (cell[0].top, cell[0].left)
    )
    tops, lefts = sorted({box.top for box, _ in cells}), sorted({box.left for box, _ in cells})
    grid = CellGrid([GridRow(number, {}) for number in range(len(tops))])
    for box, text in cells:
        first = bisect_left(tops, box.top), bisect_left(lefts, box.left)
        last = (
            bisect_left(tops, box.top + box.height) - 1,
            bisect_left(lefts, box.left + box.width) - 1,
        )
        grid.rows[first[0]].cells[first[1]] = text
        if last > first:
            grid.merges[first] = last
    return grid
