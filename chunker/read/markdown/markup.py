"""The drop rules for Markdown. Only markup goes: a component's visible title stays."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from chunker.config import Rules
from chunker.model import Marks

CODE_SPAN = r"(?P<ticks>`(?<!``)`{0,15}+)(?!`)[\s\S]{1,2000}?(?<!`)(?P=ticks)(?!`)"

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}){0,2000}+\}"
_VALUE = rf"""(?:"[^"]{{0,2000}}+"|'[^']{{0,2000}}+'|{_BRACES}|[^\s"'<>{{}}]++)"""
# It opens with a set of characters, which the regex engine skips to. Each branch then looks back.
_MARKUP = re.compile(
    rf"""[`\\<{{!?=:](?:
      (?<=`)(?<!``)(?P<ticks>`{{0,15}}+)(?!`)[\s\S]{{1,2000}}?(?<!`)`(?P=ticks)(?!`)
    | (?<=\\)[<{{`\\]
    | (?P<comment>(?<=<)!--(?:-?>|[\s\S]*?(?:-->|\Z)) | (?<=\{{)/\*[\s\S]*?(?:\*/\}}|\Z))
    | (?P<script>(?<=<)(?P<element>(?i:script|style))(?=[\s>])[\s\S]*?(?:</(?P=element)>|\Z))
    | (?P<data>(?<=[("'<= ]data:)[\w.+-]++/[\w.+-]++(?:;[\w=.-]++){{0,4}}+,[^\s"'<>)]{{16,}}+)
    | (?P<tag>(?<=<)/?(?P<name>[A-Za-z][\w.]*+)
        (?P<attributes>(?:\s++(?:[\w:@.-]++(?:={_VALUE})?+|{_BRACES})){{0,50}}+)\s*+/?>)
    | (?P<shortcode>(?<=\{{)\{{[<%](?!/\*)\s*+(?P<code>/?\s*+[\w/.-]++)
        (?P<arguments>(?:[^{{}}"]|"[^"]{{0,2000}}+"){{0,2000}}?)[%>]\}}\}})
    | (?P<attribute_list>(?<=\{{)(?<![{{$]\{{):?[ ]?[#.][^\W\d][^\s{{}}]*+
        (?:[ ]++(?:[#.][\w-]++|[\w-]++={_VALUE})){{0,20}}+[ ]?\}})
    | (?P<title>(?:(?<=!)!!|(?<=\?)\?\?\+?|(?<==)==[!+]{{0,2}})[ ]++(?=["\w]).*+ | (?<=:)::++.*+)
    )""",
    re.VERBOSE,
)
# Cheap signs that there may be something to drop. A pattern is fast if it opens with a literal.
_HINTS = {
    "<": r"<(?:!--|/?[A-Z]|(?i:script|style)|/?(?:WRAPPERS)\b)",
    "{": r"\{(?:\{[<%]|/\*|:? ?[#.])",
    "data:": "data:",
    ":::": ":::",
}
_OPENS_WITH_MARKUP = re.compile(r"[ \t>]*+(?:!!!|\?\?\?|===)|import|export")
_ARGUMENT = re.compile(rf"(?:([\w:@.-]++)=)?({_VALUE})")
_ADMONITION = re.compile(r"""\S++[ ]++(?:(?P<type>[\w-]++)[\w -]*+)?(?:"(?P<title>.*)")?\s*+""")
_DIRECTIVE = re.compile(r":++ *+(?:\{\.?(?P<class>[\w-]*+).*\}|(?P<type>[\w-]*+))(?P<title>.*)")
_MODULE_LINE = re.compile(
    r"""(?:import\s++(?:[\w$*\s,]{1,200}?(?:\{[^{}]*+\}\s*+)?from|\{[^{}]*+\}\s*+from)?\s*+(["'])[^"'\n]++\1;?[ \t]*+\n)++
    |export\ (?:(?:const|let|var)\ [\w$]++\ ?=|(?:default\ )?function\ ?[\w$]*+\(|\{[\w\s,]*+\}\ from|default\ \w++;)[\s\S]*""",
    re.VERBOSE,
)
_TITLED_SHORTCODES = ("tab", "details", "expand", "badge", "button", "card", "step")


@cache
def _hints(wrappers: frozenset[str]) -> list[tuple[str, Callable[[str, int, int], object]]]:
    names = "|".join(map(re.escape, wrappers))
    return [(sign, re.compile(p.replace("WRAPPERS", names)).search) for sign, p in _HINTS.items()]


class Cleaned(NamedTuple):
    text: str
    marks: Marks  # from offsets in `text` to offsets in what was cleaned
    is_label: bool  # whether it is only the title of what follows


class Cleaner:
    """Applies the drop rules to the text of one document, and counts what goes."""

    def __init__(self, source: str, rules: Rules, dropped: Counter[str]) -> None:
        self.source = source
        self.rules = rules
        self.dropped = dropped
        self.hints = [search for sign, search in _hints(rules.wrappers) if sign in source]

    @cached_property
    def closed_tags(self) -> set[str]:
        return set(re.findall(r"</([\w.]++)>", self.source))

    def may_change(self, text: str, start: int = 0, end: int = sys.maxsize) -> bool:
        for search in self.hints:  # noqa: SIM110 (any() takes twice as long)
            if search(text, start, end):
                return True
        return False

    def clean(self, text: str) -> Cleaned | None:
        """None if there is nothing to drop."""
        if not self.may_change(text) and not _OPENS_WITH_MARKUP.match(text):
            return None
        position = 0
        if text[0] in "ie" and "site-markup" in self.rules.drops:
            while statement := _MODULE_LINE.match(text, position):
                position = statement.end()
            self.dropped["site-markup"] += position

        kept: list[str] = []
        marks: Marks = [(0, position)]
        length = 0
        label = ""
        for match in _MARKUP.finditer(text, position):
            if match.lastgroup == "ticks":
                continue
            rule, replacement = self._judge(match)
            if rule not in self.rules.drops:
                continue
            start, end = match.span()
            if rule == "data-uris":
                start -= len("data")
            self.dropped[rule] += max(0, end - start - len(replacement))
            before = text[position:start]
            if not replacement and text.startswith("\n", end):
                before = before.rstrip(" \t")
                if (before or "".join(kept[-1:]) or "\n")[-1] == "\n":
                    end += 1  # it had the line to itself
            elif replacement:
                label = replacement.strip()
                if before[-1:].isalnum():
                    replacement = f" {replacement}"
                if text[end : end + 1].isalnum():
                    replacement += " "
            elif (
                match.lastgroup == "tag"
                and match["name"] != "span"
                and text[end : end + 1].isalnum()
            ):
                replacement = " " if (before or "".join(kept[-1:]))[-1:].strip() else ""
            if before or replacement:
                kept.append(before + replacement)
            length += len(before) + len(replacement)
            position = end
            marks.append((length, position))
        if not position:
            return None
        cleaned = "".join(kept) + text[position:]
        is_label = cleaned.strip() == label or text.rstrip().endswith("</summary>")
        return Cleaned(cleaned, marks, is_label)

    def _judge(self, match: re.Match[str]) -> tuple[str | None, str]:
        """The rule that covers a match, if any, and the text that readers would see instead."""
        text = match[0]
        match match.lastgroup:
            case "comment" if text.endswith(("->", "*/}")):
                return "comments", ""
            case "script" if text.endswith(f"</{match['element']}>"):
                return "scripts", ""
            case "data":
                return "data-uris", ""
            case "attribute_list":
                return "site-markup", ""
            case "tag" if match["name"] in self.rules.wrappers:
                return "site-markup", ""
            case "tag" if self._is_component(match):
                return "site-markup", self._label(match["attributes"], by_position=False)
            case "shortcode":
                by_position = match["code"].rpartition("/")[2] in _TITLED_SHORTCODES
                return "site-markup", self._label(match["arguments"], by_position)
            case "title" if _opens_line(match):
                if (title := _title(text)) is not None:
                    return "site-markup", title
        return None, ""

    def _is_component(self, tag: re.Match[str]) -> bool:
        """`<Tabs>` is a component, but the `<T>` of `List<T>` and `<Your Name>` are text."""
        name = tag["name"]
        return name[0].isupper() and (
            "=" in tag["attributes"] or tag[0].endswith("/>") or name in self.closed_tags
        )

    def _label(self, arguments: str, by_position: bool) -> str:
        values: dict[str, str] = {}
        for name, value in _ARGUMENT.findall(arguments):
            value = value.removeprefix("{").removesuffix("}") if value[1:2] in "\"'" else value
            if value[0] in "\"'" or (value[0] != "{" and (name or by_position)):
                values.setdefault(name, value[1:-1] if value[0] in "\"'" else value)
        labels = [value for name, value in values.items() if name in self.rules.labels]
        unnamed = values.get("", "")
        if by_position or " " in unnamed:
            labels.append(unnamed)
        # A tab with no label shows its value, and a parameter its path.
        return " ".join(" ".join(labels).split()) or values.get("value") or values.get("path", "")


def _opens_line(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 200) : match.start()]
    return not before.rpartition("\n")[2].strip(" \t>")


def _title(line: str) -> str | None:
    """What an admonition, a tab or a `:::` container shows: "Warning: Hot surface"."""
    parts = (_DIRECTIVE if line[0] == ":" else _ADMONITION).fullmatch(line)
    if not parts:
        return None
    kind = parts["type"] or parts.groupdict().get("class") or ""
    title = (parts["title"] or "").strip()
    if title[:1] + title[-1:] == "[]":
        title = title[1:-1]
    elif named := re.search(r'\{.*\btitle="([^"]*)"', line):
        title = named[1]
    elif line[0] != ":" and not title and len(line.split()) > 3:
        return None  # prose that happens to start with the marks
    return ": ".join(filter(None, [kind.capitalize(), title]))
