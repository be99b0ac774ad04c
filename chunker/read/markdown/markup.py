"""The patterns of the markup that sites put into Markdown."""

import re
from functools import cache
from typing import Final

from chunker.read.markdown.hidden import COMMENT_OPENER
from chunker.read.markdown.labels import ATTRIBUTES, VALUE

MEDIA: Final = frozenset({"audio", "source", "track", "video"})
EMBEDDED: Final = frozenset({"iframe", "svg", "template"})
UNSEEN: Final = "hidden|display|line-through"  # words in a tag whose element may not show as text
ALL_OPENERS: Final = "<{%!?=:"  # the characters at which a match of markup can start
_AT_COLON: Final = re.compile(r":(?:::|(?<=data:))")  # a sign of a directive or a data URI

# The pattern opens with a set of characters, which the regex engine skips to much faster than to
# a choice of branches. So each part starts after its first character, and looks back at it.
_HTML_COMMENT: Final = r"(?<=<)!--(?:-?>|(?:[^-]++|-(?!->))*+(?:-->)?)"
_SCRIPT: Final = r"(?<=<)(?P<element>(?i:script|style))(?=[\s>])[\s\S]*?(?:</(?P=element)>|\Z)"
_DATA_URI: Final = r"""(?<=[("'<= ]data:)[\w.+-]++/[\w.+-]++(?:;[\w=.-]++){0,4}+,[^\s"'<>)]{16,}+"""
_CROSS_REFERENCE: Final = r"(?<=<)xref:(?P<uid>[^\s<>?]++)[^\s<>]*+>"  # DocFX
_TAG: Final = rf"/?(?P<name>[A-Za-z][\w.]*+)(?P<attributes>{ATTRIBUTES})\s*+/?>"
_SHORTCODE: Final = r"""(?<=\{)(?:\{[<%](?!/\*)|(?P<liquid>%-?))\s*+(?P<code>/?\s*+[\w/.-]++)
    (?P<arguments>(?:[^{}"]|"[^"]{0,2000}+"){0,2000}?)[%>]\}(?(liquid)|\})"""
_ROLE: Final = r"(?<=\{)(?<![\w$\\{]\{)(?P<role_name>[a-z][\w:-]*+)\}`(?P<content>[^`]{1,500}+)`"
_KNOWN_KEY: Final = r"(?:id|class|style|width|height|align|loading|target|rel|title|data-[\w-]++)"
_ATTRIBUTE_LIST: Final = rf"""(?<=\{{)(?<![{{$]\{{):?[ ]?
    (?:[#.][^\W\d][^\s{{}}]*+|(?P<key>{_KNOWN_KEY})={VALUE})
    (?:[ ]++(?:[#.][\w-]++|[\w-]++(?:={VALUE})?+)){{0,20}}+[ ]?\}}"""
_ADMONITION: Final = r"""(?:(?<=!)!!|(?<=\?)\?\?\+?|(?<==)==[!+]{0,2})[ ]++(?=["\w]).*+"""
_DIRECTIVE: Final = r"(?<=:)::++.*+"
_DOCFX_EXTENSION: Final = r"""(?<=:)::[ ]?
    (?P<extension>(?:code|column|image|no-loc|row|video)(?:-end)?)
    (?P<settings>(?:[ ]++[\w-]++="[^"]*+")*+)[ ]*+:::"""
_DOCFX_DIVISION: Final = r"(?<=\[!)div[ ][^\]\n]*+\]"

# What counts only at the start of a paragraph.
OPENS_WITH_MARKUP: Final = re.compile(r"[ \t>]*+(?:!!!|\?\?\?|===|\[!div)|import|export|[(%]")
_IMPORT: Final = r"""import\s++(?:[\w$*\s,]{1,200}?(?:\{[^{}]*+\}\s*+)?from|\{[^{}]*+\}\s*+from)?
    \s*+(["'])[^"'\n]++\1;?[ \t]*+\n"""
_EXPORT: Final = r"""export[ ]
    (?:(?:const|let|var)[ ][\w$]++[ ]=|(?:default[ ])?function[ ]?[\w$]*+\(
      |\{[\w\s,]*+\}[ ]from|default[ ]\w++;)
    [\s\S]*+(?<=[;)\]}'"`]\n)"""
MODULE_STATEMENT: Final = re.compile(f"{_IMPORT}|{_EXPORT}", re.VERBOSE)


def _tag_of_interest(wrappers: frozenset[str]) -> str:
    """What follows the "<" of a tag that a rule may drop. Others, such as <kbd>, stay."""
    names = "|".join(map(re.escape, sorted({"a", "img", *wrappers, *MEDIA, *EMBEDDED})))
    return rf"/?(?:[A-Z]|(?:{names})\b)|\w++\s[^<>]{{0,500}}?(?:{UNSEEN})"


def has_rare_markup(text: str) -> bool:
    """Whether it may hold markup without a "<" or a "{", other than at a paragraph's start.

    Asking once for a document, or for a run of paragraphs or rows, saves asking for each.
    """
    return ("%" in text and "%%" in text) or (":" in text and bool(_AT_COLON.search(text)))


def openers_in(text: str, may_be_rare: bool) -> str:
    """The characters at which to look for markup, unless `OPENS_WITH_MARKUP` matches.

    Leaving out those that it lacks saves time: a pattern skips to one character far faster than to
    any of several, and stopping at each "!?=:" is slow.
    """
    if may_be_rare and _AT_COLON.search(text):
        return ALL_OPENERS
    has_tag, has_brace = "<" in text, "{" in text
    if (has_tag and has_brace) or ("%" in text and "%%" in text):
        return "<{%"
    return "<" if has_tag else "{" if has_brace else ""


@cache
def markup_pattern(openers: str, wrappers: frozenset[str]) -> re.Pattern[str]:
    """It finds the markup that opens with one of `openers`, and names its kind by a group."""
    kinds = [  # each with one of the characters that ask for it
        ("<", "html_comment", _HTML_COMMENT),
        ("<", "script", _SCRIPT),
        ("<", "cross_reference", _CROSS_REFERENCE),
        ("<", "tag", rf"(?<=<)(?={_tag_of_interest(wrappers)}){_TAG}"),
        ("{", "comment", COMMENT_OPENER),
        ("{", "shortcode", _SHORTCODE),
        ("{", "role", _ROLE),
        ("{", "attribute_list", _ATTRIBUTE_LIST),
        (":", "data", _DATA_URI),
        (":", "docfx", _DOCFX_EXTENSION),
        (":", "title", f"{_ADMONITION}|{_DIRECTIVE}"),
        ("!", "division", _DOCFX_DIVISION),
    ]
    branches = [f"(?P<{name}>{pattern})" for opener, name, pattern in kinds if opener in openers]
    return re.compile(f"[{openers}](?:{'|'.join(branches)})", re.VERBOSE)
