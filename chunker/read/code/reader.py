"""A source file into one block of code that knows where its definitions start."""

import re

from chunker import gfm
from chunker.blocks import Code, ParsedDocument
from chunker.read.code.definitions import definition_starts
from chunker.read.code.languages import language_named
from chunker.read.formats import format_of
from chunker.read.raw import RawDocument
from chunker.read.source import Source
from chunker.read.values import whole_characters

# Code seldom has more characters to a token, so a longer definition cannot fit in one chunk.
_CHARACTERS_PER_TOKEN = 6
_BLANK_LINES = re.compile(gfm.BLANK_LINES)


def read_code(raw: RawDocument) -> ParsedDocument:
    source = Source(raw.text)
    document = ParsedDocument(locate=source.locate, title=_title(raw.name))
    if source.text.isspace():
        return document
    start = _BLANK_LINES.match(source.text).end()  # type: ignore[union-attr]
    end = source.text.index("\n", len(source.text.rstrip())) + 1
    code = source.text[start:end]
    name = "" if raw.format == "code" else raw.format
    text = f"{gfm.fenced(name, code)}\n"
    offset = text.index("\n") + 1
    block = Code("code", text, start, end, [(offset, start)])
    longest = raw.rules.max_tokens * _CHARACTERS_PER_TOKEN
    starts = definition_starts(code, language_named(name), longest)
    block.definition_starts = [offset + each for each in starts]
    document.blocks.append(block)
    return document


def _title(source: str) -> str:
    """A path says what the code is. Another source, such as "stdin" or a record's id, does not."""
    is_path = "." in source or "/" in source or format_of(source) is not None
    return " ".join(whole_characters(source).split()) if is_path else ""
