"""Common stretches that a pattern can read as the parser would, given a fresh start.

Each function returns the claims in the stretch at `start` and where it ends, or None.
"""

import re

from chunker import gfm
from chunker.read.markdown.claims import CONTAINER, DELIMITER_ROW, INDENTED, LIST_MARK, Claim

Stretch = tuple[list[Claim], int] | None

_LETTER = r"[^\W\d_]"
_TEXT_LINE = rf"(?:{_LETTER}|[`*_]{{1,2}}+\w)[^|\n]*+\n"
_FRESH_START = r"(?<=\n\n)(?=\S)"
_INDENTED_TEXT = rf"""
    [ ]*+\n
  | [ ]{{4,}}+(?:{LIST_MARK}[ ]{{1,3}}+)?+(?:{_LETTER}|[\[(!]|[`:*_]{{1,2}}+\w|===[ ]")[^|\n]*+\n"""
_INDENTED_FENCE = r"""
    (?P<indent>[ ]{4,}+)(?P<marks>`{3,}+)[^`\n]*+\n
    (?:(?![ \t]*+(?P=marks))(?:(?P=indent).*+)?+\n)*+
    (?P=indent)(?P=marks)\n"""

_CONTAINER = re.compile(
    rf"(?![<{{])(?:{CONTAINER})[^|\n]*+\n(?:{_INDENTED_TEXT}|{_INDENTED_FENCE})*+{_FRESH_START}",
    re.VERBOSE,
)
_FENCE_IN_CONTAINER = re.compile(rf"^{_INDENTED_FENCE}", re.VERBOSE | re.MULTILINE)
_BARE_TABLE = re.compile(
    rf"""\n*+( ({_LETTER}[^|\n]*+\|.*+)\n ((?![ \t]|-[ ]){DELIMITER_ROW})\n
    (?:(?:{_LETTER}[^|\n]*+)?+\|.*+\n)*+ )
    (?=[^\s|][^|\n]*+\n|\n\S)""",
    re.VERBOSE,
)
_INDENTED_CODE = re.compile(
    rf"\n*+(?:{_TEXT_LINE})*+(?:(?<=\n\n)|\n)((?:\n*+    [ ]*+\S.*+\n)++)\n++(?=\S)"
)
_UNDERLINED = re.compile(rf"\n*+({_TEXT_LINE}(?:=++|--++)\n)(?!\n*+{INDENTED})")


def container(source: str, start: int) -> Stretch:
    """An admonition, tab or definition over plain lines and fences."""
    if not (match := _CONTAINER.match(source, start)):
        return None
    fences = _FENCE_IN_CONTAINER.finditer(source, start, match.end())
    return [("fence", *f.span(), _dedented(f[0], f["indent"])) for f in fences], match.end()


def bare_table(source: str, start: int) -> Stretch:
    """A table whose header lacks its outer pipes."""
    match = _BARE_TABLE.match(source, start)
    if not match or len(gfm.cells(match[2])) != len(gfm.cells(match[3])):
        return None
    return [("table", *match.span(1), match[1])], match.end()


def indented_code(source: str, start: int) -> Stretch:
    """Indented code under a paragraph that is in no list."""
    if not (match := _INDENTED_CODE.match(source, start)):
        return None
    lines = match[1].lstrip("\n")
    text = gfm.fenced("", _dedented(lines, "    "))
    return [("fence", match.end(1) - len(lines), match.end(1), text)], match.end()


def underlined_heading(source: str, start: int) -> Stretch:
    match = _UNDERLINED.match(source, start)
    return ([("heading", *match.span(1), match[1])], match.end()) if match else None


def _dedented(lines: str, indent: str) -> str:
    return f"\n{lines}".replace(f"\n{indent}", "\n")[1:]


READERS = (container, indented_code, underlined_heading, bare_table)
