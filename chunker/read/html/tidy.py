"""Preparing a page's tree, so that the text of an element is the text to emit."""

import re
from collections import Counter

from turbohtml import Comment, Element, Node, Text

from chunker.config import Rules

# <br> becomes this. It is white space to `str.split`, but no source line ends at it.
BREAK = "\u2028"

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
TABLE_PARTS = frozenset({"thead", "tbody", "tfoot", "tr", "td", "th", "caption"})
BLOCKS = HEADINGS | frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "center",
        "dd",
        "details",
        "dialog",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "header",
        "hgroup",
        "hr",
        "legend",
        "li",
        "main",
        "menu",
        "nav",
        "ol",
        "option",
        "p",
        "pre",
        "script",
        "section",
        "style",
        "summary",
        "table",
        "textarea",
        "ul",
    ]
)

_NEVER_DROPPED = frozenset({"html", "body", "main"})  # hidden only until a script has run
_INLINE_CODE = frozenset({"code", "kbd", "samp", "tt"})
_IMAGE_FILES = (".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")  # a file name says nothing
_REWRITTEN = frozenset({"br", "img", "sup"})


def apply_drop_rules(root: Element, rules: Rules, dropped: Counter[str]) -> None:
    if not rules.selectors:
        return
    # One pass over the tree finds them all. Inner ones go first, so that nothing counts twice.
    for element in reversed(root.select(", ".join(rules.selectors.values()))):
        text = element.text
        for name, selector in rules.selectors.items():
            only = rules.drop_only.get(name)
            if (not only or re.fullmatch(only, text)) and element.matches(selector):
                if element.tag not in _NEVER_DROPPED:
                    dropped[name] += len(text.strip())
                    element.decompose()
                break


def drop_comments(root: Element, rules: Rules, dropped: Counter[str]) -> None:
    for comment in root.xpath_iter(".//comment()"):
        if isinstance(comment, Comment):
            if "comments" in rules.drops:
                dropped["comments"] += len(comment.data)
            else:
                comment.replace_with(Text(f" {comment.data} "))


def write_out_inline_elements(root: Element) -> None:
    """Line breaks, images and superscripts say something that their text alone does not."""
    for element in list(root.iter_elements(_REWRITTEN)):
        tag = element.tag
        if tag == "br":
            element.text = BREAK
        elif tag == "img":
            if (alt := element.attr("alt")) and not alt.lower().endswith(_IMAGE_FILES):
                element.text = f" {alt} "
        elif element.text[:1] not in "[( " and not _follows_space(element):
            element.insert(0, Text("^"))  # 10<sup>3</sup> is not 103


def _follows_space(element: Element) -> bool:
    before = element.previous_sibling
    return type(before) is Text and before.data[-1:].isspace()


def containers_in(root: Element) -> set[Node | None]:
    """The elements that hold a block, however deep."""
    containers: set[Node | None] = {element.parent for element in root.iter_elements(BLOCKS)}
    for node in list(containers):
        while node is not None and (node := node.parent) not in containers:
            containers.add(node)
    return containers


def mark_inline_code(root: Element, containers: set[Node | None]) -> None:
    verbatim = {
        code
        for block in root.iter_elements(HEADINGS | {"pre"})
        for code in block.iter_elements(_INLINE_CODE)
    }
    for element in list(root.iter_elements(_INLINE_CODE)):
        text = element.text
        if element not in verbatim and element not in containers and "`" not in text:
            code = text.strip()
            if code and BREAK not in code:
                element.text = text.replace(code, f"`{code}`", 1)


def flat_text(element: Element, containers: set[Node | None]) -> str:
    """An element's text on one line. Blocks inside it part words."""
    if element in containers:
        for inner in list(element.iter_elements(BLOCKS | TABLE_PARTS)):
            inner.insert_before(Text(" "))
            inner.insert_after(Text(" "))
    return " ".join(element.text.split())
