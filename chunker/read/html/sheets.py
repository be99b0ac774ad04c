"""The rules of a page's own style sheets, and the classes that hide, strike or raise text."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

_COMMENT: Final = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_UP_TO_BRACE: Final = re.compile(r"([^{}]*+)([{}]|\Z)")
ONE_CLASS: Final = re.compile(r"(?P<tag>(?:[A-Za-z]\w*+)?)\.(?P<name>[\w-]++)")
_NAME: Final = re.compile(r"([.#])([\w-]++)")
_COMBINATOR: Final = re.compile(r"[\s>+~]")
_ONLY_TAGS: Final = re.compile(r"[\w\s>+~*]*+")
_VISIBILITY: Final = re.compile(r"(?<![\w-])(?:display|visibility)\s*+:\s*+([\w-]*+)")
_MOST_CLASSES: Final = 200  # of each kind, since every element is tested for each


class CssRule(NamedTuple):
    selector: str
    declarations: str
    is_conditional: bool  # it stands inside @media or the like


def css_rules(sheets: list[str]) -> Iterator[CssRule]:
    """One for each selector."""
    opened: list[str] = []
    for text, brace in _UP_TO_BRACE.findall(_without_comments(sheets)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            for selector in opened.pop().split(","):
                yield CssRule(selector.strip(), text, bool(opened))


def _without_comments(sheets: list[str]) -> str:
    return _COMMENT.sub("", "".join(sheets)).replace("<!--", "").replace("-->", "")


def struck_selectors(sheets: list[str]) -> list[str]:
    return _selectors(_classes_with(sheets, "line-through"))


def raised_selectors(sheets: list[str]) -> list[str]:
    """Some programs shrink an exponent and move it up, in place of saying that it is one."""
    classes = _classes_with(sheets, "super", "vertical-align")
    classes += _classes_with(sheets, " top: -", "font-size")
    return [f"span:is({selector})" for selector in _selectors(classes)]


def hidden_selector(sheets: list[str]) -> str:
    """For the elements that a class hides, unless any rule or their own style may show them."""
    hiding = []
    shown: set[tuple[str, str]] = set()
    for selector, declarations, is_conditional in css_rules(sheets):
        values = set(_VISIBILITY.findall(declarations.lower()))
        if values - {"none", "hidden", "visible"} or values == {"visible"}:
            names = _NAME.findall(_COMBINATOR.split(selector)[-1])
            if not names and not _ONLY_TAGS.fullmatch(selector):
                return ""  # as in `input:checked + div`, which outweighs a class and names none
            shown.update(names)
        elif values and not is_conditional and (found := ONE_CLASS.fullmatch(selector)):
            hiding.append(found)
    if not hiding:
        return ""
    exceptions = ["[role=tabpanel]", "[style*=display i]", "[style*=visibility i]"]
    exceptions += [f"[{'id' if sign == '#' else 'class'}~='{name}']" for sign, name in shown]
    if len(exceptions) > _MOST_CLASSES:
        return ""
    return f":is({', '.join(_selectors(hiding))}):not({', '.join(exceptions)})"


def _classes_with(sheets: list[str], *words: str) -> list[re.Match[str]]:
    """Those whose declarations have all the words. The other rules are not even parsed."""
    rules = _without_comments([sheet for sheet in sheets if words[0] in sheet]).split("}")
    likely = [f"{rule}}}" for rule in rules if words[0] in rule]
    return [
        found
        for selector, declarations, _ in css_rules(likely)
        if (found := ONE_CLASS.fullmatch(selector)) and all(word in declarations for word in words)
    ]


def _selectors(classes: list[re.Match[str]]) -> list[str]:
    return [f"{found['tag']}[class~='{found['name']}']" for found in classes[:_MOST_CLASSES]]
