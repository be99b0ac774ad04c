"""Plain text: paragraphs, parted by blank lines."""

import re

from chunker.config import Rules
from chunker.model import Block, Document
from chunker.read.source import Source

PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*+\n)++", re.MULTILINE)


def read_text(text: str, rules: Rules) -> Document:
    source = Source(text)
    found = PARAGRAPH.finditer(source.text)
    return Document([Block("prose", f"{match[0]}\n", *match.span()) for match in found], source)
