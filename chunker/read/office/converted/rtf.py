"""An RTF file without what Word does not show, and with its exponents marked."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from chunker.read.builder import DocumentBuilder
from chunker.read.office.characters import raised

_MAY_HAVE_UNSEEN: Final = re.compile(rb"\\(?:v|deleted)1?(?![a-z\d])|\bTOC\b")
_TOKEN: Final = re.compile(rb"(?s)\\(?P<word>[a-zA-Z]+)(?P<value>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+")
_LISTING_FIELD: Final = re.compile(
    rb"[^{}]{0,40}\{\\\*\\fldinst(?:\\[a-z]++-?\d*+|[\s{}]){0,200}+(?:TOC|INDEX)\b"
)
_CHARACTER_WORDS: Final = frozenset(
    b"u emdash endash lquote rquote ldblquote rdblquote bullet tab line".split()
)
_HEIGHT_WORDS: Final = (b"super", b"sub", b"nosupersub", b"plain")
_ENDS_OF_RUN: Final = _CHARACTER_WORDS | {b"par", b"cell"}
_NOT_TEXT: Final = (b"stylesheet", b"pict", b"xe", b"tc")  # nor is a group that opens with \*
_INNER_TEXTS: Final = (b"footnote", b"shptxt")  # but these are, wherever they stand
_STYLE_WORDS: Final = (b"s", b"cs")  # of a paragraph, and of characters
_MOST_BASES: Final = 50  # styles that are based on each other in a circle have no last one


class _Settings(NamedTuple):
    """Each lasts until its group ends."""

    is_text: bool = True
    is_hidden: bool | None = None  # None leaves it to the styles
    in_hidden_paragraph_style: bool = False
    in_hidden_character_style: bool = False
    is_deleted: bool = False
    outer_rules: tuple[str, ...] = ()  # of the field, or of the mark of the note, that holds it

    def rules(self) -> tuple[str, ...]:
        """The drop rules that apply. Where both styles hide text, it shows."""
        by_style = self.in_hidden_paragraph_style != self.in_hidden_character_style
        hidden = ("hidden",) if (by_style if self.is_hidden is None else self.is_hidden) else ()
        return (*hidden, *self.outer_rules, *(("tracked-deletions",) if self.is_deleted else ()))


def shown_part(data: bytes, builder: DocumentBuilder) -> bytes:
    if not _MAY_HAVE_UNSEEN.search(data):
        return data
    hidden_styles = _styles_with(data, b"v")
    kept, outer, settings = [], [], _Settings()
    for text, word, value, end in _tokens(data, 0):
        if text == b"{":
            outer.append(settings)
        elif text == b"}":
            settings = outer.pop() if outer else _Settings()
        elif text == b"\\*" or word in _NOT_TEXT:
            settings = settings._replace(is_text=False)
        elif word in _INNER_TEXTS:
            settings = _Settings(outer_rules=tuple(set(settings.rules())))
        elif not settings.is_text:
            pass
        elif word == b"field" and _LISTING_FIELD.match(data, end):
            settings = settings._replace(outer_rules=("table-of-contents",))
        elif word and word not in _CHARACTER_WORDS:
            settings = _changed(settings, word, value, hidden_styles)
        elif any(builder.drops(rule, _characters(text, None)) for rule in sorted(settings.rules())):
            text = b"{}"  # ends the control word before it, as the text did
        kept.append(text)
    return b"".join(kept)


def with_exponents(data: bytes) -> bytes:
    """anydoc does not say which text is raised, so the marks go in before it reads the file."""
    if b"\\super" not in data:
        return data
    raising_styles = _styles_with(data, b"super")
    kept: list[bytes] = []
    outer: list[bool] = []
    is_raised, first, exponent = False, 0, ""
    previous = None
    for text, word, value, _ in _tokens(data + b"\\par", 0):
        if text == b"{":
            outer.append(is_raised)
        elif text == b"}":
            is_raised = outer.pop() if outer else False
        elif word in _HEIGHT_WORDS:
            is_raised = word == b"super" and value != b"0"
        elif word == b"cs" and value in raising_styles:
            is_raised = True
        elif is_raised and (word == b"u" or not word):
            first = first if exponent else len(kept)
            exponent += _characters(text, value, has_fallback=previous == b"u")
        elif exponent and (word in _ENDS_OF_RUN or (not word and text.strip(b"\r\n"))):
            if raised(exponent) != exponent:
                kept[first] = b"^" + kept[first]
            exponent = ""
        kept.append(text)
        previous = word
    return b"".join(kept[:-1])  # less the last \par, which was there only to end a run


def _characters(text: bytes, code: bytes | None, has_fallback: bool = False) -> str:
    """After a character that is given by its code comes one more, for readers that lack it."""
    if code:
        return chr(int(code) % 0x10000)
    characters = "?" if text.startswith(b"\\") else text.strip(b"\r\n").decode("latin-1")
    return characters[has_fallback:]


def _tokens(data: bytes, position: int) -> Iterator[tuple[bytes, bytes | None, bytes | None, int]]:
    """Each token's text, its control word and value if it has them, and where it ends."""
    while token := _TOKEN.match(data, position):
        word, value, position = token["word"], token["value"], token.end()
        if word == b"bin":  # raw bytes follow
            position += max(int(value or 0), 0)
        yield data[token.start() : position], word, value, position


def _changed(
    settings: _Settings, word: bytes, value: bytes | None, hidden_styles: set[bytes | None]
) -> _Settings:
    match word:
        case b"v":
            return settings._replace(is_hidden=value != b"0")
        case b"deleted":
            return settings._replace(is_deleted=value != b"0")
        case b"s":
            return settings._replace(in_hidden_paragraph_style=value in hidden_styles)
        case b"cs":
            return settings._replace(in_hidden_character_style=value in hidden_styles)
        case b"pard":
            return settings._replace(in_hidden_paragraph_style=False)
        case b"plain":
            return settings._replace(
                is_hidden=None, in_hidden_character_style=False, is_deleted=False
            )
    return settings


def _styles_with(data: bytes, word: bytes) -> set[bytes | None]:
    """The numbers of the styles that switch a control word on, or are based on one that does."""
    styles = _style_sheet(data)
    found: set[bytes | None] = set()
    for number, style in styles.items():
        for _ in range(_MOST_BASES):
            if word in style or b"sbasedon" not in style:
                break
            style = styles.get(style[b"sbasedon"], {})
        if style.get(word, b"0") != b"0":
            found.add(number)
    return found


def _style_sheet(data: bytes) -> dict[bytes | None, dict[bytes, bytes | None]]:
    """The control words of each style with their values, by the style's number."""
    styles: dict[bytes | None, dict[bytes, bytes | None]] = {}
    style: dict[bytes, bytes | None] = {}
    start, depth = data.find(b"\\stylesheet"), 0
    for text, word, value, _ in _tokens(data, start) if start >= 0 else ():
        depth += (text == b"{") - (text == b"}")
        if depth < 0:
            break
        if depth == 0:
            style = {}
        elif word in _STYLE_WORDS:
            styles[value] = style
        elif word:
            style[word] = value
    return styles
