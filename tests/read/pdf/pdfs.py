"""Writing small PDFs by hand. Positions are in points from the top left of the page."""

import hashlib
import zlib

from chunker import Chunker
from chunker.config import load_rules
from chunker.read import RawDocument
from chunker.read.pdf import read_pdf

FONTS = {
    "roman": "Helvetica",
    "bold": "Helvetica-Bold",
    "italic": "Helvetica-Oblique",
    "mono": "Courier",
    "dingbats": "ZapfDingbats",
}
PROSE = [
    "The keeper opens the upper gate once the water in the lock stands level with",
    "the river above it, and then waves the waiting boats through, one at a time.",
]


class Page:
    def __init__(self, width=612, height=792):
        self.width, self.height = width, height
        self.content, self.tags, self.entries = [], [], ""
        self.figures = []

    def text(self, x, y, text, size=10, font="roman", *, turn="1 0 0 1", spacing=0, tag=None):
        shown = f"<{text.encode('cp1252').hex()}> Tj"
        drawn = f"BT /{font} {size} Tf {spacing} Tc {turn} {x} {self.height - y} Tm {shown} ET"
        if tag:
            drawn = f"/{tag} <</MCID {len(self.tags)}>> BDC {drawn} EMC"
            self.tags.append(tag)
        return self.draw(drawn)

    def lines(self, x, y, lines, size=10, font="roman"):
        for index, line in enumerate(lines):
            self.text(x, y + 1.2 * size * index, line, size, font)
        return self

    def prose(self, y):
        return self.lines(72, y, PROSE)

    def row(self, y, cells, xs=(72, 200, 330), font="roman"):
        for x, cell in zip(xs, cells, strict=False):
            if cell:
                self.lines(x, y, cell.split("\n"), font=font)
        return self

    def rule(self, x, y, to_x, to_y):
        return self.draw(f"{x} {self.height - y} m {to_x} {self.height - to_y} l S")

    def grid(self, xs, ys):
        for x in xs:
            self.rule(x, ys[0], x, ys[-1])
        for y in ys:
            self.rule(xs[0], y, xs[-1], y)
        return self

    def image(self, share=1):
        scale = f"{self.width} 0 0 {self.height * share} 0 0 cm"
        return self.draw(f"q {scale} BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q")

    def figure(self, page, window, shift):
        """Another page, moved `shift` to the right and seen through left, top, width and height."""
        left, top, width, height = window
        clip = f"{left} {self.height - top - height} {width} {height} re W n"
        self.figures.append(page)
        return self.draw(f"q {clip} 1 0 0 1 {shift} 0 cm /F{len(self.figures)} Do Q")

    def draw(self, operators):
        self.content.append(operators)
        return self


def pdf(*pages, bookmarks=(), password=None, packed=False, catalog=""):
    """`bookmarks` are (level, title, page). An empty `password` locks only editing and copying."""
    objects = [None, None]  # the catalog and the page tree

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    key, trailer = _encryption(password) if password is not None else (None, "")
    fonts = "".join(
        f"/{name} " + add(f"<</Type/Font/Subtype/Type1/BaseFont/{font}{encoding}>>")
        for name, font in FONTS.items()
        for encoding in ["" if name == "dingbats" else "/Encoding/WinAnsiEncoding"]
    )
    kids = []
    for index, page in enumerate(pages):
        data = "\n".join(page.content).encode("latin-1")
        data = zlib.compress(data) if packed else data
        if key:
            data = _rc4(_md5(key + (len(objects) + 1).to_bytes(5, "little"))[:10], data)
        head = f"<</Length {len(data)}{'/Filter/FlateDecode' * packed}>>"
        content = add(f"{head}\nstream\n{data.decode('latin-1')}\nendstream")
        figures = "".join(
            f"/F{number} "
            + add(
                f"<</Subtype/Form/BBox[0 0 {figure.width} {figure.height}]/Length {len(drawn)}"
                f"/Resources<</Font<<{fonts}>>>>>>\nstream\n{drawn}\nendstream"
            )
            for number, figure in enumerate(page.figures, 1)
            for drawn in ["\n".join(figure.content)]
        )
        kids.append(
            add(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {page.width} {page.height}]/Contents "
                f"{content}/Resources<</Font<<{fonts}>>/XObject<<{figures}>>>>"
                f"/StructParents {index}{page.entries}>>"
            )
        )
    catalog += _outline(bookmarks, kids, objects) + _structure(pages, kids, add, objects)
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{catalog}>>"
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"

    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n"
    return f"{body}{index}{end}%%EOF\n".encode("latin-1")


def _outline(bookmarks, kids, objects):
    root = len(objects)
    objects.append("<<")
    last = [root]  # the latest entry at each level
    for level, title, page in bookmarks:
        link = (last[level], "Next") if level < len(last) else (last[-1], "First")
        objects[link[0]] += f"/{link[1]} {len(objects) + 1} 0 R"
        last[level:] = [len(objects)]
        objects.append(f"<</Title({title})/Dest[{kids[page - 1]}/Fit]")
    objects[root:] = [f"{each}>>" for each in objects[root:]]
    return f"/Outlines {root + 1} 0 R"


def _structure(pages, kids, add, objects):
    if not any(page.tags for page in pages):
        return ""
    root, place = add(""), len(objects) - 1
    elements = [
        " ".join(add(f"<</S/{tag}/P {root}/Pg {kid}/K {n}>>") for n, tag in enumerate(page.tags))
        for page, kid in zip(pages, kids, strict=True)
    ]
    parents = "".join(f"{index}[{each}]" for index, each in enumerate(elements))
    objects[place] = (
        f"<</Type/StructTreeRoot/K[{' '.join(elements)}]/ParentTree<</Nums[{parents}]>>>>"
    )
    return f"/MarkInfo<</Marked true>>/StructTreeRoot {root}"


def _encryption(password):
    """The standard security handler at revision 2 (ISO 32000-1, 7.6.3), granting nothing."""
    pad = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
    user = (password.encode() + pad)[:32]
    owner = _rc4(_md5((b"owner" + pad)[:32])[:5], user)
    key = _md5(user + owner + (-64).to_bytes(4, "little", signed=True) + b"id")[:5]
    handler = f"/Filter/Standard/V 1/R 2/P -64/O<{owner.hex()}>/U<{_rc4(key, pad).hex()}>"
    return key, f"/ID[(id)(id)]/Encrypt<<{handler}>>"


def _md5(data):
    return hashlib.md5(data, usedforsecurity=False).digest()


def _rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    out, i, j = bytearray(), 0, 0
    for byte in data:
        i = (i + 1) % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        out.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(out)


def read(*pages, rules=None, **options):
    return read_pdf(RawDocument(pdf(*pages, **options), "pdf", rules or load_rules()))


def texts(*pages, **options):
    return [block.text.rstrip("\n") for block in read(*pages, **options).blocks]


def headings(*pages, **options):
    return [text for text in texts(*pages, **options) if text.startswith("#")]


def chunks(*pages, **options):
    return Chunker(**options).chunk(pdf(*pages), format="pdf")
