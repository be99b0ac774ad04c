"""Plain text: paragraphs, parted by blank lines."""

import re

from chunker.config import Rules
from chunker.model import Block, Document
from chunker.read.source import Source

PARAGRAPH = re.compile(
    r"\n((?:(?:\S|[^\S\n]++\S).*+\n)++)"
)  # searched from the line break before it


def read_text(text: str, rules: Rules) -> Document:
    source = Source(text)
    found = PARAGRAPH.finditer(source.text)
    return Document([Block("prose", f"{match[1]}\n", *match.span(1)) for match in found], source)
