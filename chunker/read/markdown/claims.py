"""What the parser and the shortcut both yield: lines that are something other than paragraphs."""

from typing import Literal, NamedTuple

# Pieces of patterns that the two must agree on.
RAW_ELEMENT = (
    r"(?:<[a-z][^<>\n]{0,500}+>[ \t]*+){0,8}?<(table|pre|h[1-6]|TABLE|PRE|H[1-6])(?=[\s>])"
)
UNPARSED_OPENER = r"<!--|<!\[CDATA\[|\{/\*|<(?i:script|style)(?=[\s>])"
HIGHLIGHT = r"\{\{[<%][ ]*+highlight\b"
DELIMITER_ROW = r"(?=.*\|)\|?+[ \t]*+:?+-++:?+[ \t]*+(?:\|[ \t]*+:?+-++:?+[ \t]*+)*+\|?+[ \t]*+"
MAX_HEADER_ROWS = 3


class Claim(NamedTuple):
    """Whole lines of the source. What nothing claims is prose, so no text can get lost."""

    kind: Literal["heading", "fence", "table", "formula", "html", "unparsed"]
    start: int
    end: int
    text: str  # the lines, taken out of any list, quote or indentation
