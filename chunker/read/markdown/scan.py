"""Finding claims fast: one pattern takes what is unmistakable, and the parser takes the rest.

The tests hold this equal to the parser alone.
"""

import re

from chunker import gfm
from chunker.read.markdown.claims import (
    CONTAINER,
    DELIMITER_ROW,
    FORMULA_OPENER,
    HIGHLIGHT,
    MAX_HEADER_ROWS,
    RAW_ELEMENT,
    UNPARSED_OPENER,
    Claim,
)
from chunker.read.markdown.parser import parse

_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])"
_INDENTED = r"(?:[ ]{0,3}+\t|[ ]{4})"
_NEXT = re.compile(
    rf"""\n(?=[-\t \#`~|>*+=_:<{{$\\0-9]|\n[ \t])(?:
      (?P<heading>\#{{1,6}}(?:[ \t].*+)?+)(?=\n(?!{_INDENTED}))
    | (?P<fence>
        ```[^`\n]*+\n(?:[^`]++|``?+(?!`))*+(?<=\n)```  # the usual form of what follows, but faster
      | (?P<indent>[ ]{{0,3}}+)(?P<marks>`{{3,}}+(?!.*`)|~{{3,}}+).*+\n
        (?:(?![ \t]*+(?P=marks))(?:(?P=indent).*+|[ ]*+)\n)*+
        (?P=indent)(?P=marks)[ \t]*+
      )(?=\n(?!{_INDENTED}))
    | (?P<table>
        (?:\|.*+\n){{1,{MAX_HEADER_ROWS}}}?(?=\|){DELIMITER_ROW}(?:\n\|.*+)*+
      )(?=\n(?!{_INDENTED}|.*\|))
    | (?![ ]*+(?:[-*+][ ]|\d\.[ ])?+(?:[^\W\d_]|\*\*\w|`\w|\[[^\]\n]++\]\())(?P<doubt>
        [ \t>]*+\n{_INDENTED}  # indented code, or a paragraph in a list?
      | (?!(?<=\n\n)---++\n\n)[ \t>]*+[-=:|*_+][-=:|*_+ \t]*+\n  # an underline, or a delimiter row?
      | [ ]*+(?:(?:>|{_LIST_MARK}(?=\s))[ ]{{0,3}}+(?![ ]))*+(?:  # inside lists and quotes:
            \#{{1,6}}\s | ``` | ~~~ | {FORMULA_OPENER} | \t | {HIGHLIGHT} | (?=<){RAW_ELEMENT}
          | (?!<!--.*-->)(?:{UNPARSED_OPENER})
          | (?:>|{_LIST_MARK})[ ]{{4}} | [-*_ ]*+\n{_INDENTED}
        )
      | [ ]*+(?:(?:>|{_LIST_MARK}(?=\s))[ ]*+)++[\[<{{:!?=].*+\n{_INDENTED}
      )
    )""",
    re.VERBOSE,
)
# The usual admonition or tab: at the margin, over plain lines and fences that are indented.
_PLAIN_LINE = rf"""
    [ ]*+\n
  | [ ]{{4,}}+(?:{_LIST_MARK}[ ]{{1,3}}+)?+(?:[^\W\d_]|[\[(!]|[`:*_]{{1,2}}+\w|===[ ]")[^|\n]*+\n"""
_INDENTED_FENCE = r"""
    (?P<indent>[ ]{4,}+)(?P<marks>`{3,}+)[^`\n]*+\n
    (?:(?![ \t]*+(?P=marks))(?:(?P=indent).*+)?+\n)*+
    (?P=indent)(?P=marks)\n"""
_PLAIN_CONTAINER = re.compile(
    rf"(?![<{{])(?:{CONTAINER})[^|\n]*+\n(?:{_PLAIN_LINE}|{_INDENTED_FENCE})*+(?<=\n\n)(?=\S)",
    re.VERBOSE,
)
_FENCE_IN_CONTAINER = re.compile(rf"^{_INDENTED_FENCE}", re.VERBOSE | re.MULTILINE)
# A table at the margin whose rows lack their outer pipes.
_BARE_TABLE = re.compile(
    rf"\n*+(([^\W\d_].*\|.*+)\n((?![ \t]|-[ ]){DELIMITER_ROW})\n(?:(?:\||[^\W\d_].*\|).*+\n)*+)"
    r"(?=[^\s|][^|\n]*+\n|\n\S)"
)
# After a blank line, text at the margin closes every list, quote and container.
_FRESH_START = re.compile(r"\n\n(?=\S)")
_LAST_FRESH_START = re.compile(r".*\n\n(?=\S)", re.DOTALL)


def scan(source: str, start: int) -> list[Claim]:
    """The claims from `start`, which follows a line break."""
    claims: list[Claim] = []
    settled = start  # a place where the parser can start afresh
    position = start - 1
    if source.startswith((" ", "\t"), start):
        position = _parse_around(source, start, start, claims) - 1
        settled = position + 1
    search = _NEXT.search
    while match := search(source, position):
        kind = match.lastgroup
        first, position = match.span()
        first += 1
        if kind == "doubt":
            fresh = _LAST_FRESH_START.match(source, settled - 1, first + 1)
            settled = _parse_around(source, fresh.end() if fresh else settled, first, claims)
            position = settled - 1
        else:
            claims.append((kind, first, position + 1, source[first : position + 1]))  # type: ignore[arg-type]
            if source[first] != " ":
                settled = position + 1
    return claims


def _parse_around(source: str, start: int, doubt: int, claims: list[Claim]) -> int:
    """Reads from `start` to a fresh start past the doubt, and returns that place."""
    while claims and claims[-1][1] >= start:
        claims.pop()
    if (container := _PLAIN_CONTAINER.match(source, start)) and container.end() > doubt:
        for fence in _FENCE_IN_CONTAINER.finditer(source, start, container.end()):
            text = f"\n{fence[0]}".replace(f"\n{fence['indent']}", "\n")[1:]
            claims.append(("fence", *fence.span(), text))
        return container.end()

    table = _BARE_TABLE.match(source, start)
    if table and table.end() > doubt and len(gfm.cells(table[2])) == len(gfm.cells(table[3])):
        claims.append(("table", *table.span(1), table[1]))
        return table.end()
    while True:
        fresh = _FRESH_START.search(source, doubt)
        end = fresh.end() if fresh else len(source)
        found, ran_out = parse(source, start, end)
        if not (fresh and ran_out):
            claims += found
            return end
        doubt = end + (end - start)
