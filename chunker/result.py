"""What chunking a document gives: its chunks, and an account of how they came about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, NamedTuple

import orjson

SCHEMA_VERSION = 1

_VARIANTS = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))  # top two bits set to 10

Kind = Literal["heading", "prose", "table", "code"]
KINDS: tuple[Kind, ...] = ("heading", "prose", "table", "code")


class Section(NamedTuple):
    """A section that has text in a chunk, from `start` in the chunk's `text`."""

    heading_path: tuple[str, ...]
    anchor: str | None
    start: int


@dataclass(frozen=True)
class Chunk:
    """One unit of text to index. docs/record.md defines each field."""

    id: str
    source: str
    index: int
    text: str
    body_start: int
    token_count: int
    chunk_kind: Kind
    heading_path: tuple[str, ...]
    sections: tuple[Section, ...]
    start_line: int | None
    end_line: int | None
    start_char: int | None
    end_char: int | None
    metadata: Mapping[str, Any] = field(hash=False)

    @property
    def body(self) -> str:
        """The text without its heading line."""
        return self.text[self.body_start :]

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values."""
        return {
            "id": self.id,
            "source": self.source,
            "index": self.index,
            "text": self.text,
            "body_start": self.body_start,
            "token_count": self.token_count,
            "chunk_kind": self.chunk_kind,
            "heading_path": list(self.heading_path),
            "sections": [
                {"heading_path": list(path), "anchor": anchor, "start": start}
                for path, anchor, start in self.sections
            ],
            "start_line": self.start_line,
            "end_line": self.end_line,
            "start_char": self.start_char,
            "end_char": self.end_char,
            "metadata": orjson.loads(orjson.dumps(self.metadata)) if self.metadata else {},
        }


def chunk_id(source: str, text: str, repeat: int) -> str:
    """A version 8 UUID (RFC 9562) from SHA-256. Position plays no part in it."""
    digits = sha256(f"{source}\0{repeat}\0{text}".encode()).hexdigest()
    variant = _VARIANTS[digits[16]]
    return f"{digits[:8]}-{digits[8:12]}-8{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:32]}"


class Notice(NamedTuple):
    """Something that the user should know: a guess that was made, or a law that had to yield."""

    rule: str
    message: str
    line: int | None = None


class Cut(NamedTuple):
    """How a chunk begins."""

    reason: str  # the key of its price under [prices] in the rules, or "start"
    repeated: int  # characters at the start of the body that repeat context from an earlier chunk


class Sample(NamedTuple):
    """A chunk of a baseline, which exists only to be compared with."""

    kind: Kind
    token_count: int
    text: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """One document's chunks with everything that a report says about them."""

    source: str
    chunks: list[Chunk]
    cuts: list[Cut]  # one for each chunk
    notices: list[Notice]
    dropped: Mapping[str, int]  # characters left out by each drop rule
    tables_split: int
    headings_merged: int
    before: list[Sample]  # headings, tables and code alone and uncut; prose packed up to the cap
    greedy: list[int]  # token counts when the same pieces are packed until the next does not fit
