"""What readers see of a component, a shortcode, an admonition or a tab."""

import re
from functools import lru_cache
from typing import Final

from chunker.config import Rules

_BRACES: Final = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}){0,2000}+\}"
VALUE: Final = rf"""(?:"[^"]{{0,2000}}+"|'[^']{{0,2000}}+'|{_BRACES}|[^\s"'<>{{}}]++)"""
ATTRIBUTES: Final = rf"(?:\s++(?:[\w:@.-]++(?:={VALUE})?+|{_BRACES})){{0,50}}+"

_ARGUMENT: Final = re.compile(rf"(?:([\w:@.-]++)=)?({VALUE})")
_LITERAL: Final = re.compile(r"""\{\s*+(?:["'`]([^"'`]*+)["'`]|(-?[\d.]++|true|false))\s*+\}""")
_ADMONITION: Final = re.compile(r"""\S++ ++(?P<type>[\w -]*+)(?:"(?P<title>.*)")?\s*+""")
_DIRECTIVE: Final = re.compile(
    r":++ *+(?:\{\.?(?P<class>[\w-]*+).*\}|(?P<type>[\w-]*+)(?!\.))(?P<title>.*)"
)
_TITLE_ATTRIBUTE: Final = re.compile(r'\{[^{}]{0,200}\btitle="([^"]*)"')
_MOST_TYPE_WORDS: Final = 3

CALLOUTS: Final = frozenset(
    {"attention", "caution", "danger", "deprecated", "hint", "important", "note", "tip", "warning"}
)
_CALLOUT_ATTRIBUTES: Final = ("type", "style", "color", "variant", "severity", "kind")
# Tags that say when their content holds. Without them, two branches would read as two facts.
_CONDITION: Final = re.compile(
    r"(?i)(?:end)?(?:(?:els?e?)?if(?!rame).*|else|unless|case|when|otherwise|for|empty|only|show"
    r"|.*(?:version|platform|edition|conditional).*)"
)
# Their arguments say what to fetch, and the reader should know that something is missing.
_LOOKUP: Final = re.compile(r"(?i).*(?:include|import|snippet|param|readfile).*|gist|vimeo|youtube")
_SHOWING_ARGUMENTS: Final = frozenset({"abbr", "badge", "heading", "kbd", "label", "tab", "term"})
_LOOKS: Final = frozenset(
    {"align", "class", "className", "color", "height", "icon", "iconType", "id", "key", "loading"}
    | {"size", "style", "target", "width"}
)
_TARGETS: Final = frozenset({"href", "img", "lightbox", "link", "src", "term_id", "to", "url"})


class Tag:
    """A component or a shortcode, by its name and its arguments."""

    def __init__(self, name: str, arguments: str) -> None:
        self.name = name
        self.named: dict[str, str] = {}
        self.positional: list[str] = []
        for key, value in _ARGUMENT.findall(arguments):
            if value[0] in "\"'":
                value = value[1:-1]
            elif value[0] == "{":  # of JavaScript, only a literal is text
                literal = _LITERAL.fullmatch(value)
                value = (literal[1] or literal[2] or "") if literal else ""
            value = " ".join(value.split())
            if key and value:
                self.named[key] = value
            elif value and value != "-":
                self.positional.append(value)

    def as_wrapper(self, rules: Rules, *, by_position: bool) -> str:
        """What stands over its content: "Warning: Hot", or "limit (integer, required)"."""
        label = self._label(rules, by_position)
        kind = self._callout()
        if kind and kind.lower() != label.lower():
            return f"{kind}: {label}" if label else f"{kind}:"
        if "title" in self.named or not label:
            return label
        details = [self.named["type"]] if "type" in self.named else []
        for flag in ("required", "optional", "deprecated"):
            if flag in self.positional or self.named.get(flag) == "true":
                details.append(flag)
        if "default" in self.named:
            details.append(f"default: {self.named['default']}")
        return f"{label} ({', '.join(details)})" if details else label

    def as_content(self, rules: Rules, *, by_position: bool) -> str:
        """What a tag that wraps nothing leaves: its label, or else its name and values."""
        values = {key: value for key, value in self.named.items() if key not in _LOOKS}
        positional = self.positional if by_position else []
        unshown = values.keys() - rules.labels - rules.fallback_labels - _TARGETS
        unshown -= {"type", "default", "required"}
        has_keys = bool(positional) and self.name not in _SHOWING_ARGUMENTS
        if not (unshown or has_keys or _LOOKUP.fullmatch(self.name)):
            if label := self.as_wrapper(rules, by_position=by_position):
                return label
            if values.keys() <= _TARGETS and self.name.lower() in ("figure", "image", "img"):
                return ""
        if not values and "icon" in self.named:  # in a table, it is the cell's value
            values = {"icon": self.named["icon"]}
        if len(values) == 1 and not positional:
            return placeholder(self.name, *values.values())
        return placeholder(self.name, *positional, *[f"{k}={v}" for k, v in values.items()])

    def _callout(self) -> str:
        """ "Warning", if an attribute or the name says so."""
        kinds = [self.named[key] for key in _CALLOUT_ATTRIBUTES if key in self.named]
        for kind in [*kinds, self.name]:
            if kind.lower() in CALLOUTS:
                return kind.capitalize()
        return ""

    def _label(self, rules: Rules, by_position: bool) -> str:
        labels = [*self.positional] if by_position else []
        labels += [value for key, value in self.named.items() if key in rules.labels]
        fallbacks = [value for key, value in self.named.items() if key in rules.fallback_labels]
        return " ".join(labels or fallbacks[:1])


@lru_cache(maxsize=256)
def is_condition(name: str) -> bool:
    return _CONDITION.fullmatch(name) is not None


def placeholder(name: str, *values: str) -> str:
    """Stands for content that the site would fill in: "[include: queue.yaml]"."""
    return f"[{name}: {' '.join(values)}]" if any(values) else f"[{name}]"


def title_of(line: str) -> str | None:
    """ "Warning: Hot" for `!!! warning "Hot"` or `:::warning Hot`. None if the line is prose."""
    parts = (_DIRECTIVE if line[0] == ":" else _ADMONITION).fullmatch(line)
    if not parts:
        return None
    kind = (parts["type"] or parts.groupdict().get("class") or "").strip()
    title = (parts["title"] or "").strip()
    if len(kind.split()) > _MOST_TYPE_WORDS:
        return None
    if kind.endswith("-end"):  # DocFX's :::zone-end
        return ""
    if title[:1] + title[-1:] == "[]":
        title = title[1:-1]
    elif named := _TITLE_ATTRIBUTE.search(line):
        title = named[1]
    return ": ".join(filter(None, [kind[:1].upper() + kind[1:], title]))


def docfx_text(tag: Tag) -> str:
    """DocFX closes these on their own line: `:::image source="a.png" alt-text="A map":::`."""
    if tag.name in ("code", "video"):
        return placeholder(tag.name, tag.named.get("source", ""))
    return tag.named.get("alt-text") or tag.named.get("text", "")
