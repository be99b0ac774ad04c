"""Finding claims fast: patterns take what is unmistakable, and the parser takes the rest.

The tests hold this equal to the parser alone.
"""

import re

from chunker.read.markdown import stretches
from chunker.read.markdown.claims import (
    DELIMITER_ROW,
    FORMULA_OPENER,
    HIGHLIGHT,
    INDENTED,
    LIST_MARK,
    MAX_HEADER_ROWS,
    RAW_ELEMENT,
    UNPARSED_OPENER,
    Claim,
)
from chunker.read.markdown.parser import parse

_NEXT = re.compile(
    rf"""\n(?=[-\t \#`~|>*+=_:<{{$\\0-9]|\n[ \t])(?:
      (?P<heading>\#{{1,6}}(?:[ \t].*+)?+)(?=\n(?!{INDENTED}))
    | (?P<fence>
        ```[^`\n]*+\n(?:[^`]++|``?+(?!`))*+(?<=\n)```  # the usual form of what follows, but faster
      | (?P<indent>[ ]{{0,3}}+)(?P<marks>`{{3,}}+(?!.*`)|~{{3,}}+).*+\n
        (?:(?![ \t]*+(?P=marks))(?:(?P=indent).*+|[ ]*+)\n)*+
        (?P=indent)(?P=marks)[ \t]*+
      )(?=\n(?!{INDENTED}))
    | (?P<unparsed>(?=<)(?!.*-->)<!--(?:[^-]++|-(?!->))*+-->.*+)(?=\n(?!{INDENTED}))
    | (?P<table>
        (?:\|.*+\n){{1,{MAX_HEADER_ROWS}}}?(?=\|){DELIMITER_ROW}(?:\n\|.*+)*+
      )(?=\n(?!{INDENTED}|.*\|))
    | (?![ ]*+(?:[-*+][ ]|\d\.[ ])?+(?:[^\W\d_]|\*\*\w|`\w|\[[^\]\n]++\]\())(?P<doubt>
        [ \t>]*+\n{INDENTED}  # indented code, or a paragraph in a list?
      | (?!(?<=\n\n)---++\n\n)[ \t>]*+[-=:|*_+][-=:|*_+ \t]*+\n  # an underline, or a delimiter row?
      | [ ]*+(?:(?:>|{LIST_MARK}(?=\s))[ ]{{0,3}}+(?![ ]))*+(?:  # inside lists and quotes:
            \#{{1,6}}\s | ``` | ~~~ | {FORMULA_OPENER} | \t | {HIGHLIGHT} | (?=<){RAW_ELEMENT}
          | (?!<!--.*-->)(?:{UNPARSED_OPENER})
          | (?:>|{LIST_MARK})[ ]{{4}} | [-*_ ]*+\n{INDENTED}
        )
      | [ ]*+(?:(?:>|{LIST_MARK}(?=\s))[ ]*+)++[\[<{{:!?=].*+\n{INDENTED}
      )
    )""",
    re.VERBOSE,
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
    for read in stretches.READERS:
        stretch = read(source, start)
        if stretch and stretch[1] > doubt:
            claims += stretch[0]
            return stretch[1]
    while True:
        fresh = _FRESH_START.search(source, doubt)
        end = fresh.end() if fresh else len(source)
        found, ran_out = parse(source, start, end)
        if not (fresh and ran_out):
            claims += found
            return end
        doubt = end + (end - start)
