"""What a page's styles say of its text, where they stand in for a header row or a heading."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from turbohtml import Element, Text

from chunker.read.html.sheets import ONE_CLASS, css_rules
from chunker.read.html.tags import BLOCKS, HEADINGS

Declarations = dict[str, str]

_COMPOUND: Final = (
    r"(?=[^\s>])[a-z]*+(?:[.#][A-Za-z][\w-]*+|:first-child|:nth-child\(1\))*+(?![^\s>])"
)
_ROW_SELECTOR: Final = re.compile(
    rf"({_COMPOUND}(?:(?: ?> ?| ){_COMPOUND})*?)(?:(?: ?> ?| )td)?", re.ASCII
)
_DECLARATION: Final = re.compile(r"(?<![\w-])(font-weight|font-size)\s*+:\s*+([\w.%-]++)")
_SIZE: Final = re.compile(r"(\d{1,4}(?:\.\d++)?)(pt|px|r?em|%)")
_USUAL_POINTS: Final = 12.0
_POINTS: Final = {"pt": 1.0, "px": 0.75, "em": 12.0, "rem": 12.0, "%": 0.12}
_FONT_TAG_SIZES: Final = {"1": 8, "2": 10, "3": 12, "4": 14, "5": 18, "6": 24, "7": 36}
_BOLD_TAGS: Final = HEADINGS | {"b", "strong", "th"}
_BOLD_WEIGHTS: Final = frozenset({"bold", "bolder", "600", "700", "800", "900"})
_BOLD_CLASSES: Final = ("bold", "font-bold", "font-semibold", "font-weight-bold", "fw-bold")
_FARTHEST_STYLE: Final = 8  # elements above a text
_MOST_ROW_RULES: Final = 100
_HEADING_SCALE: Final = 1.25
_LONGEST_HEADING: Final = 120
_ENOUGH_TEXTS: Final = 500  # to tell the usual size


class Fonts:
    """Reads tags, `style` attributes and the classes of the page's own style sheets."""

    def __init__(self, sheets: list[str]) -> None:
        self.sheets = sheets
        self._bold_rows: list[str] | None = None
        self._by_class: dict[str, Declarations] | None = None

    def is_bold(self, element: Element) -> bool:
        """Whether all of its text is."""
        if element.tag == "tr" and self._is_bold_by_position(element):
            return True
        return all(self._style(text, "font-weight") in _BOLD_WEIGHTS for text in _texts(element))

    def points(self, text: Text) -> float:
        size = _SIZE.fullmatch(self._style(text, "font-size"))
        return float(size[1]) * _POINTS[size[2]] if size else _USUAL_POINTS

    def _is_bold_by_position(self, row: Element) -> bool:
        """By a rule such as `tr:first-child td` or `.head td`."""
        if self._bold_rows is None:
            self._bold_rows = [
                found[1]
                for selector, declarations, _ in css_rules([s for s in self.sheets if "font-" in s])
                if (found := _ROW_SELECTOR.fullmatch(selector))
                and dict(_DECLARATION.findall(declarations)).get("font-weight") in _BOLD_WEIGHTS
            ]
        return bool(self._bold_rows) and row.matches(", ".join(self._bold_rows[:_MOST_ROW_RULES]))

    def _style(self, text: Text, name: str) -> str:
        element = text.parent
        for _ in range(_FARTHEST_STYLE):
            if not isinstance(element, Element):
                break
            if value := self._declarations(element).get(name):
                return value
            element = element.parent
        return ""

    def _declarations(self, element: Element) -> Declarations:
        found = {"font-weight": "bold"} if element.tag in _BOLD_TAGS else {}
        if element.tag == "font" and (size := _FONT_TAG_SIZES.get(element.attr("size") or "")):
            found["font-size"] = f"{size}pt"
        for name in (element.attr("class") or "").split():
            found.update(self._classes().get(name, {}))
        found.update(_DECLARATION.findall((element.attr("style") or "").lower()))
        return found

    def _classes(self) -> dict[str, Declarations]:
        if self._by_class is None:
            self._by_class = {name: {"font-weight": "bold"} for name in _BOLD_CLASSES}
            for selector, declarations, _ in css_rules([s for s in self.sheets if "font-" in s]):
                if found := ONE_CLASS.fullmatch(selector.rpartition(" ")[2]):
                    styles = self._by_class.setdefault(found["name"], {})
                    styles.update(_DECLARATION.findall(declarations.lower()))
        return self._by_class


def _texts(element: Element) -> Iterator[Text]:
    for node in element.descendants:
        if type(node) is Text and node.data.strip():
            yield node


def promote_styled_headings(root: Element, fonts: Fonts) -> None:
    """On a page without headings, a short line that is bold and far larger than the rest is one."""
    if next(root.iter_elements(HEADINGS), None) is not None:
        return
    sizes = {}
    for line in root.iter_elements(("p", "div")):
        if _could_be_heading(line) and fonts.is_bold(line):
            sizes[line] = min(map(fonts.points, _texts(line)))
    if not sizes:
        return
    lengths: Counter[float] = Counter()
    for _, text in zip(range(_ENOUGH_TEXTS), _texts(root), strict=False):
        lengths[fonts.points(text)] += len(text.data)
    least = _HEADING_SCALE * lengths.most_common(1)[0][0]
    ranked = sorted({size for size in sizes.values() if size >= least}, reverse=True)
    levels = {size: min(rank, 6) for rank, size in enumerate(ranked, 1)}
    for line, size in sizes.items():
        if size in levels:
            line.tag = f"h{levels[size]}"


def _could_be_heading(line: Element) -> bool:
    if any(inner != line for inner in line.iter_elements(BLOCKS)) or line.closest("td, th, li"):
        return False
    text = line.text.strip()
    return len(text) <= _LONGEST_HEADING and any(map(str.isalpha, text)) and text[-1] not in ".,;"
