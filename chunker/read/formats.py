"""Which reader takes which input."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from io import FileIO
from os import PathLike, fspath, fstat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from chunker.config import Rules
from chunker.errors import InputError, OptionError
from chunker.model import Document, nowhere
from chunker.read.decode import decode
from chunker.read.values import whole_characters
from chunker.result import Notice

if TYPE_CHECKING:
    from bs4 import Tag

Content: TypeAlias = "str | bytes | PathLike[str] | Tag"


class _Format(NamedTuple):
    extensions: str
    reader: str  # imported on first use, so that Markdown does not wait for an HTML parser
    is_binary: bool = False


_FORMATS = {
    "markdown": _Format("md markdown mdx mdown mkd qmd rmd", "markdown:read_markdown"),
    "html": _Format("html htm xhtml", "html:read_html"),
    "text": _Format("txt text", "text:read_text"),
    "csv": _Format("csv", "delimited:read_delimited"),
    "tsv": _Format("tsv tab", "delimited:read_delimited"),
    "docx": _Format("docx docm", "office:read_docx", is_binary=True),
    "xlsx": _Format("xlsx xlsm", "office:read_xlsx", is_binary=True),
}
_BY_EXTENSION = {ext: name for name, form in _FORMATS.items() for ext in form.extensions.split()}

FORMATS = tuple(_FORMATS)


def format_of(file_name: str) -> str | None:
    _, dot, extension = file_name.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


def read(
    content: Content, rules: Rules, format: str | None, source: str, encoding: str | None
) -> Document:
    if isinstance(content, str | bytes):
        name = _named(format) or format_of(source) or "markdown"
    elif isinstance(content, PathLike):
        name = _named(format) or format_of(fspath(content)) or format_of(source) or "markdown"
        with FileIO(content) as file:
            _check_size(fstat(file.fileno()).st_size, rules)
            content = file.readall()
    elif hasattr(content, "decode_contents"):  # a BeautifulSoup or one of its tags
        return _read_soup(content, rules)
    else:
        raise TypeError(
            f"content must be str, bytes, a Path or a BeautifulSoup, not {type(content).__name__}"
        )
    _check_size(len(content), rules)

    if _FORMATS[name].is_binary:
        if isinstance(content, str):
            raise InputError(f"{name} content must be bytes or a Path, not str")
        return _reader(name)(content, rules) if content else Document()
    notices: list[Notice] = []
    if isinstance(content, bytes):
        content = decode(content, encoding, name == "html", notices)
    else:
        content = whole_characters(content)
    document = _reader(name)(content, rules)
    document.notices[:0] = notices
    return document


def _read_soup(soup: Tag, rules: Rules) -> Document:
    document = read(soup.decode(), rules, "html", "", None)
    document.locate = nowhere  # the lines of its serialised form are not the source's
    return document


def _named(format: str | None) -> str | None:
    if format is None or format in _FORMATS:
        return format
    if name := format_of(f".{format}"):
        return name
    if format.lower() in _FORMATS:
        return format.lower()
    raise OptionError(f"unknown format {format!r}: use one of {', '.join(FORMATS)}")


def _check_size(size: int, rules: Rules) -> None:
    if size > rules.max_file_bytes:
        raise InputError(f"larger than {rules.max_file_bytes:,} bytes (limits.file_bytes)")


@cache
def _reader(name: str) -> Callable[[Any, Rules], Document]:
    module, function = _FORMATS[name].reader.split(":")
    return getattr(import_module(f"chunker.read.{module}"), function)  # type: ignore[no-any-return]
