"""A heading's level, anchor and plain text."""

import re
from collections.abc import Iterator
from typing import Any, Final

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from chunker.read.markdown.syntax import CODE_SPAN

_ATX: Final = re.compile(r"(#{1,6})(?:[ \t]|$)")
_PLAIN_TITLE: Final = r"(?:[^\n\\\[<*~`&_{#%]++|`[^\n`]++`(?!`)|(?<=[^\W_])_(?=[^\W_]))++"
# The marks, content and anchor of a heading with no markup but code and a last {#anchor}.
# Most headings are such, and this saves them the cleaner and the inline parser.
PLAIN_HEADING: Final = re.compile(rf"(#{{1,6}}+) ({_PLAIN_TITLE})(?:\{{#([^\W\d][\w-]*+)\}})?+\n")
_ANCHOR: Final = re.compile(
    r"""\{(?:/\*|:)? ?#([^\s{}]++)"""
    r"""|(?:<a|<span|\{:?) (?:[^<>{}]{0,200}? )?(?:id|name)=["']([^"']++)"""
)
_PLAIN_LINK_OR_TAG: Final = re.compile(
    r"(?<!!)\[([\w ./-]++)\]\([\w#:./-]++\)|</?(?:small|em|b|span)>"
)
_CODE_SPAN: Final = re.compile(CODE_SPAN)
_INLINE_MARKUP: Final = re.compile(r"[\\\[<*~`&_](?:(?<![&_])|(?<=&)#?\w+;|(?<=\b_)|(?<=_)\b)")
_DEFINITION: Final = re.compile(r"\n[ >]*+\[([^\[\]\n]++)\]:")
_HTML_TAG: Final = re.compile(
    r"</|<!|<(?:a|b|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|su[bp]|u|wbr)\b"
)
_STRIKE_TAG: Final = re.compile(r"</?(?:del|s|strike)\b")
_ANCHOR_ABOVE: Final = re.compile(
    r"\n[ \t>]*+(?:(?P<tag><(?:a|span) [^<>]*+>)(?:</\w++>)?|\((?P<label>[\w:./-]++)\)=)\s*+$"
)
_INLINE_PARSER: Final = MarkdownIt("commonmark").enable("strikethrough")
_LONGEST_PARSED: Final = 2000


def level_and_content(text: str) -> tuple[int, str]:
    text = text.rstrip()
    if "\n" not in text and (marks := _ATX.match(text)):
        content = text[marks.end() :]
        bare = content.rstrip("#")
        return len(marks[1]), bare if bare[-1:] in " \t" else content
    content, _, underline = text.rpartition("\n")
    return (1 if "=" in underline else 2), content


def anchor_of(text: str) -> str | None:
    found = _ANCHOR.search(_CODE_SPAN.sub("", text) if "`" in text else text)
    return found and (found[1] or found[2])


def anchor_beside(source: str, start: int, end: int) -> str | None:
    """The id that the line below or above gives to the heading at `start:end`."""
    if end < len(source) and source[end] in "{<" and source.startswith(("{:", "<a "), end):
        below = source[end : source.index("\n", end)]
        if below[0] == "{" or below.endswith(("></a>", "/>")):
            return anchor_of(below)
    if source[start - 2] not in ">=" and source[start - 3] not in ">=":
        return None
    above = _ANCHOR_ABOVE.search(source, max(0, start - 300), start)
    if above and above["label"]:  # MyST's, which Sphinx spells with hyphens
        return re.sub(r"[\W_]+", "-", above["label"].lower()).strip("-")
    return anchor_of(above["tag"]) if above else None


class PlainText:
    """Inline Markdown of one document as readers see it."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._references: dict[str, Any] | None = None

    def _environment(self) -> dict[str, Any]:
        if self._references is None:
            labels = map(normalizeReference, _DEFINITION.findall(self.source))
            self._references = {label: {"href": "", "title": ""} for label in labels}
        return {"references": self._references}

    def __call__(self, content: str) -> str:
        if _INLINE_MARKUP.search(content) and len(content) <= _LONGEST_PARSED:
            # The inline parser is slow, and most markup in headings is one of a few simple forms.
            if "`" not in content:
                plain = rest = _PLAIN_LINK_OR_TAG.sub(lambda found: found[1] or "", content)
            else:
                plain, rest = content.replace("`", ""), _CODE_SPAN.sub("x", content)
            if "``" in content or _INLINE_MARKUP.search(rest):
                plain = "".join(_texts(_INLINE_PARSER.parseInline(content, self._environment())))
            content = plain
        return " ".join(content.split())


def _texts(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.children:
            yield from _texts(token.children)
        elif token.type.endswith("break") or token.content.startswith("<br"):
            yield " "
        elif token.type in ("s_open", "s_close") or (
            token.type == "html_inline" and _STRIKE_TAG.match(token.content)
        ):
            yield "~~"
        elif token.type == "html_inline" and token.content == "<sup>":
            yield "^"
        elif token.type != "html_inline" or not _HTML_TAG.match(token.content):
            yield token.content  # the <T> of List<T> is text
