"""From whatever a caller passes as content to its parsed document."""

from __future__ import annotations

import os
from io import FileIO
from os import PathLike, fspath, fstat
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeAlias

from chunker.blocks import ParsedDocument, nowhere
from chunker.config import Rules
from chunker.errors import InputError, OptionError
from chunker.read.formats import Format, format_named, format_of
from chunker.read.raw import RawDocument

if TYPE_CHECKING:
    from bs4 import Tag

Content: TypeAlias = "str | bytes | PathLike[str] | Tag"


def read(
    content: Content, rules: Rules, format: str | None, source: str, encoding: str | None
) -> ParsedDocument:
    if format is not None and not isinstance(format, str):
        raise OptionError(
            f'format must be a name such as "html", not {format!r}: give a size as max_tokens='
        )
    chosen = None if format is None else format_named(format)
    if isinstance(content, (str, bytes)):
        chosen = chosen or _format_of_content(content, source)
    elif isinstance(content, PathLike):
        chosen = chosen or _format_of_file(fspath(content), source)
        with FileIO(content) as file:
            _check_size(fstat(file.fileno()).st_size, rules)
            content = file.readall()
    elif hasattr(content, "decode_contents"):  # a BeautifulSoup or one of its tags
        document = read(content.decode(), rules, "html", source, None)
        document.locate = nowhere  # the lines of its serialised form are not the source's
        return document
    else:
        raise TypeError(
            f"content must be str, bytes, a Path or a BeautifulSoup, not {type(content).__name__}"
        )
    _check_size(len(content), rules)
    if not content:
        return ParsedDocument()
    raw = RawDocument(content, chosen.name, rules, source, encoding)
    document = chosen.read(raw)
    document.needs_slugs = document.needs_slugs or chosen.name == "markdown"
    document.notices[:0] = raw.notices
    return document


def _format_of_content(content: str | bytes, source: str) -> Format:
    """Text that a converter took from manual.pdf may keep that name, and is still Markdown."""
    format = format_of(source)
    is_converted = (
        format is not None
        and isinstance(content, str)
        and (format.may_crash or (format.name == "notebook" and "{" not in content[:8]))
    )
    return format if format and not is_converted else format_named("markdown")


def _format_of_file(path: str, source: str) -> Format:
    format = format_of(os.path.basename(path)) or format_of(source)  # noqa: PTH119 (a Path is slow)
    if format is None and (suffix := PurePath(path).suffix):
        raise unsupported_type(suffix)
    return format or format_named("markdown")


def unsupported_type(suffix: str) -> InputError:
    return InputError(
        f"{suffix} is not a supported type: if it is text, name a format, as in --format text; "
        "otherwise convert it, or register a reader (docs/custom-formats.md)"
    )


def _check_size(size: int, rules: Rules) -> None:
    if size > rules.max_file_bytes:
        raise InputError(f"larger than {rules.max_file_bytes:,} bytes (limits.file_bytes)")
