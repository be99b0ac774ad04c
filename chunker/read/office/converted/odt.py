"""An ODT file without what Writer does not show."""

import io
import zipfile
from typing import Final

from turbohtml import Element, Html

from chunker.blocks import ParsedDocument
from chunker.read.builder import DocumentBuilder
from chunker.read.office import opendocument
from chunker.read.office.asides import add_asides
from chunker.read.office.converted.blocks import add_converted
from chunker.read.office.package import Package, reading
from chunker.read.raw import RawDocument

_LISTINGS: Final = (
    "text:table-of-content",
    "text:alphabetical-index",
    "text:illustration-index",
    "text:table-index",
)


def read_odt(raw: RawDocument) -> ParsedDocument:
    builder = DocumentBuilder(raw.rules)
    with reading(raw):
        package = Package(raw)
        root, body = opendocument.content(package, "office:text")
        comments = opendocument.take(body, opendocument.COMMENTS)
        deletions = opendocument.take(body, ("text:deletion",))
        styles = opendocument.all_styles(package, root)
        _remove_unseen(body, styles, builder)
        opendocument.mark_exponents(root, styles)
        add_converted(builder, _repacked(package, root), "odt")
    add_asides(builder, "tracked-deletions", deletions)
    add_asides(builder, "comments", comments)
    return builder.document


def _remove_unseen(body: Element, styles: list[Element], builder: DocumentBuilder) -> None:
    for listing in list(body.iter_elements(_LISTINGS)):
        if builder.drops("table-of-contents", opendocument.text_of(listing)):
            listing.extract()
    hidden = opendocument.text_styles(styles, "text:display", "none")
    for element in list(body.iter_elements(("text:p", "text:h", "text:span", "text:section"))):
        is_hidden = (
            element.attr("text:style-name") in hidden or element.attr("text:display") == "none"
        )
        if is_hidden and builder.drops("hidden", element.text):
            element.clear()


def _repacked(package: Package, content: Element) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        copy.writestr("content.xml", content.serialize(Html(xml=True)))
        for part in package.parts():  # formulas are documents of their own, in folders
            if part != "content.xml" and part.endswith((".xml", "mimetype")):
                copy.writestr(part, package.data(part))
    return file.getvalue()
