"""Preparing a page: what the drop rules name goes, and the rest gets its proper tags."""

from collections import Counter
from typing import Final

import turbohtml
from turbohtml import Comment, Element, Node, Text

from chunker.config import Rules
from chunker.read.html import aria
from chunker.read.html.sheets import raised_selectors, struck_selectors
from chunker.read.html.tags import BLOCKS, CELLS, EMPTIED, HEADINGS

_NEVER_DROPPED: Final = frozenset({"html", "body", "main"})  # hidden only until a script has run
_ROLES: Final = ", ".join(f"[role={role}]" for role in ("heading", *aria.TABLE_ROLES))
_DOXYGEN_CODE: Final = "div.fragment:has(> div.line)"
_STRUCK: Final = "[style*=line-through]"
_RAISED: Final = "span[style*=super][style*=vertical-align]"
# Styles set these apart, and the source has no space between them.
_BADGES: Final = "span:is(.badge, .chip, .selected-value, .status-macro)"
# The title of a note or a warning, as Sphinx and DocBook write it, must stay with its text.
_CALLOUT_TITLE: Final = "p.admonition-title, table[summary] td[rowspan] + th"
_OTHER_SPELLINGS: Final = f"[role]:is({_ROLES}), {_DOXYGEN_CODE}, {_BADGES}, {_CALLOUT_TITLE}"


def apply_drop_rules(
    root: Element, sheets: list[str], hiding_classes: str, rules: Rules, dropped: Counter[str]
) -> None:
    """One search serves for the other spellings too, as a search costs more than what it finds.

    `hiding_classes` selects more elements for the rule `hidden`.
    """
    selectors = dict(rules.selectors)
    if hiding_classes and "hidden" in selectors:
        selectors["hidden"] += f", {hiding_classes}"
    struck = ", ".join([_STRUCK, *struck_selectors(sheets)]) if sheets else _STRUCK
    raised = ", ".join([_RAISED, *raised_selectors(sheets)]) if sheets else _RAISED
    selected = root.select(", ".join([*selectors.values(), _OTHER_SPELLINGS, struck, raised]))
    # Rules that also test the text are narrower, so they are the ones that count what they match.
    tests = [(name, css, rules.drop_only.get(name)) for name, css in selectors.items()]
    tests.sort(key=lambda test: test[2] is None)
    for element in reversed(selected):  # inner ones first, so that nothing counts twice
        for name, selector, only in tests:
            if element.matches(selector) and (not only or only.fullmatch(element.text)):
                if element.tag not in _NEVER_DROPPED:
                    dropped[name] += len(element.text.strip())
                    _drop(element, name)
                break
        else:
            _respell(element, struck, raised)


def _drop(element: Element, rule: str) -> None:
    tag = element.tag
    if tag in CELLS and rule != "line-numbers":
        element.clear()
        element.attrs[EMPTIED] = ""
    elif tag == "svg" and (label := _label_in_cell(element)):
        element.replace_with(Text(f" {label} "))
    else:
        element.decompose()


def _label_in_cell(svg: Element) -> str:
    """In a table, a labelled icon is a value."""
    if svg.attr("aria-hidden") == "true" or not svg.closest("td, [role=cell], [role=gridcell]"):
        return ""
    title = svg.find("title")
    return svg.attr("aria-label") or (title.text if title else "")


def _respell(element: Element, struck: str, raised: str) -> None:
    role = element.attr("role")
    if role == "heading" and element.tag not in HEADINGS:
        level = f"h{element.attr('aria-level')}"
        element.tag = level if level in HEADINGS else "h2"
    elif role in aria.TABLE_ROLES and element.tag != "table":
        aria.rewrite_as_table(element)
    elif element.matches(_DOXYGEN_CODE):
        element.tag = "pre"
    elif element.matches(_CALLOUT_TITLE):
        element.wrap_children(Element("summary"))
    elif element.matches(_BADGES):
        element.insert(0, Text(" "))
        if type(element.next_sibling) is Element:
            element.append(Text(" "))
    elif element.matches(raised):
        element.tag = "sup"
    if element.matches(struck):
        _strike(element)


def _strike(element: Element) -> None:
    """A table's parts must stay each other's children, so its cells are struck one by one."""
    is_table_part = element.tag in ("table", "thead", "tbody", "tfoot", "tr")
    for part in element.select("td, th") if is_table_part else [element]:
        if part.tag == "span":
            part.tag = "del"
        else:
            part.wrap_children(Element("del"))


def is_hidden_tag(attributes: str, rules: Rules) -> bool:
    """Whether the rule `hidden` drops an element with these attributes."""
    selector = rules.selectors.get("hidden")
    return bool(selector and turbohtml.parse(f"<div{attributes}>").select_one(selector))


def drop_comments(root: Element, rules: Rules, dropped: Counter[str]) -> None:
    for comment in root.xpath_iter(".//comment()"):
        if isinstance(comment, Comment):
            if "comments" in rules.drops:
                dropped["comments"] += len(comment.data)
            else:
                comment.replace_with(Text(f" {comment.data} "))


def containers_in(root: Element) -> set[Node | None]:
    """The elements that hold a block, however deep."""
    containers: set[Node | None] = {element.parent for element in root.iter_elements(BLOCKS)}
    for node in list(containers):
        while node is not None and (node := node.parent) not in containers:
            containers.add(node)
    return containers
