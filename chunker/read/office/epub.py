"""An EPUB book is HTML pages in a stated order, which the HTML reader reads."""

from functools import partial

from chunker.blocks import ParsedDocument
from chunker.read.grid import spend_cells
from chunker.read.html import parse_page
from chunker.read.office import xml
from chunker.read.office.package import Package, reading, resolve
from chunker.read.raw import RawDocument


def read_epub(raw: RawDocument) -> ParsedDocument:
    book = ParsedDocument()
    with reading(raw):
        package = Package(raw)
        container = package.root("META-INF/container.xml")
        part = xml.attribute(container, "rootfile", "full-path") or "content.opf"
        contents = package.root(part)
        if title := contents.find("dc:title"):
            book.title = " ".join(title.text.split())
        items = {item.attr("id"): item for item in contents.iter_elements("item")}
        spine = [items[entry.attr("idref")] for entry in contents.iter_elements("itemref")]
        encryption = "META-INF/encryption.xml"
        encrypted = package.text(encryption) if encryption in package else ""
        for item in spine:
            name = resolve(part, item.attr("href") or "")
            if name in encrypted:
                raise ValueError("it is locked by DRM")
            if "html" not in (item.attr("media-type") or "html"):
                continue
            source = RawDocument(package.data(name), "html", raw.rules)
            page = parse_page(source.text, raw.rules, partial(_style_sheet, package, name))
            is_contents = "nav" in (item.attr("properties") or "").split()
            if is_contents and "table-of-contents" in raw.rules.drops:
                book.dropped["table-of-contents"] += sum(len(block.text) for block in page.blocks)
            else:
                book.blocks += page.blocks
            book.dropped += page.dropped
            book.notices += page.notices
            spend_cells(book, page.cells, raw.rules)
    return book


def _style_sheet(package: Package, page: str, address: str) -> str:
    """Only selectors and keywords are read from it, and those are ASCII."""
    name = resolve(page, address)
    return package.data(name).decode(errors="replace") if name in package else ""
