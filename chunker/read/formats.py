"""Which reader takes which file: the built-in formats, and those that users add."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Literal

from chunker.blocks import ParsedDocument, nowhere
from chunker.config import load_table
from chunker.errors import InputError, OptionError
from chunker.read.raw import RawDocument

ENTRY_POINT_GROUP = "evenchunk.formats"

Reader = Callable[[RawDocument], ParsedDocument]


@dataclass(frozen=True)
class Format:
    """A kind of file and its reader.

    `reader` may be "module:function", so that it is imported only when such a file is met.
    """

    name: str
    extensions: Iterable[str]  # such as ["org"] or "org rst.txt"; stored in lower case, with no dot
    reader: Reader | str
    opt_in: bool = False  # in a folder, its files are read only where --include selects them
    may_crash: bool = False  # native code reads it, so a run keeps it in a worker process

    def __post_init__(self) -> None:
        given = self.extensions.split() if isinstance(self.extensions, str) else self.extensions
        extensions = tuple(each.lower().lstrip("*.") for each in given)
        object.__setattr__(self, "extensions", extensions)

    def read(self, raw: RawDocument) -> ParsedDocument:
        reader = _imported(self.reader) if isinstance(self.reader, str) else self.reader
        document: object = reader(raw)
        if not isinstance(document, ParsedDocument):
            kind = type(document).__name__
            raise InputError(f"the {self.name} reader returned {kind}, not a ParsedDocument")
        return document


@cache
def _imported(name: str) -> Reader:
    reader: Reader = resolve_name(name)
    return reader


def _built_in(
    name: str, extensions: str, reader: str, *, opt_in: bool = False, may_crash: bool = False
) -> Format:
    return Format(name, extensions, f"chunker.read.{reader}", opt_in, may_crash)


BUILT_IN = (
    _built_in("markdown", "md markdown mdx mdown mkd qmd rmd", "markdown:read_markdown"),
    _built_in("html", "html htm xhtml", "html:read_html"),
    _built_in("text", "txt text", "text:read_text"),
    _built_in("csv", "csv", "delimited:read_delimited"),
    _built_in("tsv", "tsv tab", "delimited:read_delimited"),
    _built_in("rst", "rst rst.txt", "rst:read_rst"),  # Sphinx publishes sources as .rst.txt
    _built_in("asciidoc", "adoc asciidoc", "asciidoc:read_asciidoc"),
    _built_in("notebook", "ipynb", "notebook:read_notebook"),
    _built_in("email", "eml", "mail:read_mail"),
    _built_in("code", "", "code:read_code", opt_in=True),  # in a language that has no format
    _built_in("docx", "docx docm dotx dotm", "office:read_docx", may_crash=True),
    _built_in("xlsx", "xlsx xlsm xltx xltm", "office:read_xlsx", may_crash=True),
    _built_in("pptx", "pptx pptm ppsx ppsm potx potm", "office:read_pptx", may_crash=True),
    _built_in("ppt", "ppt pps", "office:read_ppt", may_crash=True),
    _built_in("odt", "odt ott", "office:read_odt", may_crash=True),
    *(
        _built_in(name, name, f"office:read_{name}", may_crash=True)
        for name in ("doc", "xls", "ods", "odp", "rtf", "epub")
    ),
    _built_in("pdf", "pdf", "pdf:read_pdf", may_crash=True),
)

_BUILT_IN_BY_NAME = {format.name: format for format in BUILT_IN}
_registered: dict[str, Format] = {}  # by name, the latest last


def register_format(format: Format) -> None:
    """Add a format to this process. It takes its name and extensions from any that had them."""
    _registered.pop(format.name, None)
    _registered[format.name] = format


def register_reader(name: str, extensions: str | Iterable[str], reader: Reader) -> None:
    """Read files with these extensions by a function from a `RawDocument` to its blocks."""
    register_format(Format(name, extensions, reader))


def register_converter(
    name: str,
    extensions: str | Iterable[str],
    convert: Callable[[bytes], str],
    to: Literal["markdown", "html"] = "markdown",
) -> None:
    """Read files with these extensions by a function from their bytes to Markdown or HTML."""
    register_reader(name, extensions, Converter(convert, to))


@dataclass(frozen=True)
class Converter:
    """A reader that turns a file into Markdown or HTML, and reads that."""

    convert: Callable[[bytes], str]
    to: Literal["markdown", "html"] = "markdown"

    def __post_init__(self) -> None:
        if self.to not in ("markdown", "html"):
            raise OptionError(f'a converter gives "markdown" or "html", not {self.to!r}')

    def __call__(self, raw: RawDocument) -> ParsedDocument:
        data = raw.text.encode() if isinstance(raw.content, str) else raw.content
        text: object = self.convert(data)
        if not isinstance(text, str | bytes):
            raise InputError(f"the {raw.format} converter returned {type(text).__name__}, not text")
        converted = RawDocument(text, self.to, raw.rules, raw.name)
        document = _BUILT_IN_BY_NAME[self.to].read(converted)
        document.locate = nowhere  # the lines of the converter's output are not the source's
        return document


def registered_formats() -> list[Format]:
    """What this process has added, for another process that is to read the same files."""
    return list(_registered.values())


@cache
def _installed_formats() -> list[Format]:
    """Those of other packages' entry points. Finding them is slow, so it is the last resort."""
    from importlib.metadata import entry_points

    formats = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            format = entry.load()
        except Exception as error:  # a plug-in's import can fail in any way
            raise OptionError(f"cannot load the format plug-in {entry.value}: {error}") from error
        if not isinstance(format, Format):
            raise OptionError(f"the format plug-in {entry.value} is not a chunker.read.Format")
        formats.append(format)
    return formats


@cache
def _languages() -> dict[str, Format]:
    """A format for each language of source code, by its name."""
    return {
        name: _built_in(name, " ".join(language["extensions"]), "code:read_code", opt_in=True)
        for name, language in load_table("languages").items()
    }


@cache
def _languages_by_file_name() -> dict[str, Format]:
    """By names such as "makefile", "makefile.*" and "*.mk"."""
    return {
        pattern: _languages()[name]
        for name, language in load_table("languages").items()
        for pattern in language.get("file_names", []) + [f"*.{e}" for e in language["extensions"]]
    }


def format_of(file_name: str) -> Format | None:
    """The format that a file's name stands for, in any letter case."""
    path = file_name.lower()
    name = path.replace("\\", "/").rpartition("/")[2]
    stem, *suffixes = name.split(".")
    extensions = (
        suffixes if len(suffixes) < 2 else [".".join(suffixes[-2:]), suffixes[-1]]
    )  # rst.txt
    format = _with_extension(extensions, [*reversed(_registered.values()), *BUILT_IN])
    format = format or (_with_extension(extensions, _installed_formats()) if suffixes else None)
    if path.startswith(("http://", "https://")):  # a page at /index.php or docs.rs is not code
        return format
    if format is _BUILT_IN_BY_NAME["text"]:  # CMakeLists.txt is code
        return _languages_by_file_name().get(name, format)
    if format:
        return format
    patterns = [name, *(f"*.{extension}" for extension in extensions), f"{stem}.*"]
    return next(filter(None, map(_languages_by_file_name().get, patterns)), None)


def _with_extension(extensions: list[str], formats: list[Format]) -> Format | None:
    for extension in extensions:
        for format in formats:
            if extension in format.extensions:
                return format
    return None


def format_named(name: str) -> Format:
    """The format with this name, or else with this extension."""
    format = (
        _registered.get(name)
        or _BUILT_IN_BY_NAME.get(name.lower())
        or next((format for format in _installed_formats() if format.name == name), None)
        or _languages().get(name.lower())
        or format_of(f".{name}")
    )
    if format is None:
        known = dict.fromkeys(
            f.name for f in (*BUILT_IN, *_installed_formats(), *_registered.values())
        )
        raise OptionError(
            f"unknown format {name!r}: use one of {', '.join(known)}, or a language such as python"
        )
    return format
