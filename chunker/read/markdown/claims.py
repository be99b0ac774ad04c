"""What the parser and the shortcut both yield: lines that are something other than paragraphs."""

from typing import Literal

# Pieces of patterns that the two must agree on.
RAW_ELEMENT = (
    r"(?:<[a-z][^<>\n]{0,500}+>[ \t]*+){0,8}?<(table|pre|h[1-6]|TABLE|PRE|H[1-6])(?=[\s>])"
)
UNPARSED_OPENER = r"<!--|<!\[CDATA\[|\{/\*|\{%[ ]comment|<(?i:script|style)(?=[\s>])"
HIGHLIGHT = r"\{(?:\{[<%]|%-?)[ ]*+highlight\b"
FORMULA_OPENER = r"\$\$|\\\[(?![ ]*+\S)|\\begin\{"
DELIMITER_ROW = r"(?=.*\|)\|?+[ \t]*+:?+-++:?+[ \t]*+(?:\|[ \t]*+:?+-++:?+[ \t]*+)*+\|?+[ \t]*+"
# Openers whose indented body is Markdown: admonitions, tabs, components, definitions, footnotes.
CONTAINER = (
    r"""(?:!!!|\?\?\?\+?|===[!+]{0,2})[ ]++["\w]|<[A-Z][a-z]|\{\{[<%]|:::|:[ ]|\[\^[^\]\n]++\]:"""
)
LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])"
INDENTED = r"(?:[ ]{0,3}+\t|[ ]{4})"
MAX_HEADER_ROWS = 3


# A kind, the span of whole lines in the source, and those lines taken out of any list, quote or
# indentation. What nothing claims is prose, so no text can get lost.
Claim = tuple[Literal["heading", "fence", "table", "formula", "html", "unparsed"], int, int, str]
