"""The chunk record. Its fields are declared once, on `Chunk`, and every schema is derived."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, get_args, get_origin

import orjson

SCHEMA_VERSION = 2

_VARIANTS = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))  # top two bits set to 10

Kind = Literal["heading", "prose", "table", "code"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Section(NamedTuple):
    """A section that has text in a chunk, from `start` in the chunk's `text`."""

    heading_path: tuple[str, ...]
    anchor: str | None
    start: int
    url: str | None = None


class Location(NamedTuple):
    """Where some text is in its source. A format gives the parts that it has."""

    start_line: int | None = None
    end_line: int | None = None
    start_char: int | None = None
    end_char: int | None = None
    start_page: int | None = None
    end_page: int | None = None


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
    start_page: int | None
    end_page: int | None
    url: str | None
    metadata: Mapping[str, Any] = field(hash=False)

    @property
    def body(self) -> str:
        """The text without its heading line."""
        return self.text[self.body_start :]

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values, which share nothing with the chunk."""
        return dict(orjson.loads(orjson.dumps(self._fields())))

    def to_row(self, tokenizer: str, max_tokens: int | None = None) -> dict[str, Any]:
        """A row of a chunk file. It shares its values with the chunk, so encode it at once."""
        row = self._fields()
        row["tokenizer"] = tokenizer
        row["max_tokens"] = max_tokens
        row["schema_version"] = SCHEMA_VERSION
        return row

    def _fields(self) -> dict[str, Any]:
        fields = vars(self).copy()
        fields["sections"] = [section._asdict() for section in self.sections]
        return fields


def quick_chunk(fields: dict[str, Any]) -> Chunk:
    """`Chunk(**fields)` in a third of the time: a frozen dataclass sets its fields one by one."""
    chunk = object.__new__(Chunk)
    object.__setattr__(chunk, "__dict__", fields)
    return chunk


def chunk_id(source: str, text: str, repeat: int) -> str:
    """A version 8 UUID (RFC 9562) from SHA-256. Position plays no part in it."""
    digits = sha256(f"{source}\0{repeat}\0{text}".encode()).hexdigest()
    variant = _VARIANTS[digits[16]]
    return f"{digits[:8]}-{digits[8:12]}-8{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:32]}"


# How a field is stored. Arrow and each search engine name their own type for each of these.
FieldType = Literal["string", "integer", "strings", "sections", "object"]

_FIELD_TYPES: dict[object, FieldType] = {
    str: "string",
    Literal: "string",
    int: "integer",
    tuple[str, ...]: "strings",
    tuple[Section, ...]: "sections",
    Mapping: "object",
}


def field_types(record: type) -> dict[str, FieldType]:
    """The stored type of each field of a class, from its annotations. Any field may be null."""
    types = {}
    for name, annotation in record.__annotations__.items():
        if isinstance(annotation, UnionType):
            (annotation,) = (each for each in get_args(annotation) if each is not NoneType)
        types[name] = _FIELD_TYPES.get(annotation) or _FIELD_TYPES[get_origin(annotation)]
    return types


SECTION_FIELDS = field_types(Section)
ROW_FIELDS: dict[str, FieldType] = {
    **field_types(Chunk),
    "tokenizer": "string",
    "max_tokens": "integer",
    "schema_version": "integer",
}
