"""The rule `link-targets`: links leave their text, and images their description."""

import re
from typing import Final

from chunker import gfm
from chunker.read.images import description, sign
from chunker.read.markdown.edits import Edited, Editor, opens_line
from chunker.read.markdown.verbatim import verbatim_end
from chunker.read.source import Source

_TEMPLATE: Final = r"\{[{%][^{}\n]{0,300}+\}\}?"  # as in ({{< ref "a.md" >}}), spaces and all
_GAP: Final = r"\x00-\x20"  # no address holds a space or a control character (CommonMark 6.3)
_BARE_ADDRESS: Final = rf"(?!<)(?:[^{_GAP}(){{]++|{_TEMPLATE}|\{{|\([^{_GAP}()]*+\))*+"
_ADDRESS: Final = rf"(?:<[^<>\n\\]*+>|{_BARE_ADDRESS})"
_TITLE: Final = r"""(?:"[^"]{0,1000}+"|'[^']{0,1000}+'|\([^()]*+\)|=\d*+x\d*+)"""
_TEXT: Final = r"(?:[^\[\]`\\]++|\\.|`[^`]*+`|`|\[[^\[\]]*+\])*+"
_LONGEST_LABEL: Final = 1000
_LABEL: Final = rf"(?!\^)[^\[\]]{{0,{_LONGEST_LABEL - 1}}}+"  # "[^" opens a footnote

# These two follow the opening bracket, and the next three the closing one.
_INCLUDE: Final = r"!(?i:include|code)[\w-]*+[ ]?\[[^\[\]]*+\]"  # DocFX: the path is all there is
_WIKI_LINK: Final = r"\[(?P<page>[^\s\[\]|][^\[\]|\n]*+)(?:\|(?P<alias>[^\[\]\n]++))?\]\]"
_BEFORE_ADDRESS: Final = (
    r":[ \t]*+\n?[ \t]*+(?=\S{0,100}?(?:[/#<{?]|\w[.:_-]\w))"  # not "[Ann]: hi"
)
_DEFINITION: Final = (
    rf"{_BEFORE_ADDRESS}{_ADDRESS}(?:(?=\s)[ \t]*+\n?[ \t]*+{_TITLE})?[ \t]*+(?=\n|\Z)"
)
_TARGET: Final = rf"\(\s*+(?!data:){_ADDRESS}(?:\s++{_TITLE})?+\s*+\)"  # data has its own rule
_REFERENCE: Final = rf"\[(?P<label>{_LABEL})\](?!\()"
_NEXT_LINK: Final = re.compile(
    rf"""\[(?:
        {_INCLUDE}
      | (?P<wiki>{_WIKI_LINK})(?![(\[])
      | (?!\^)(?P<text>{_TEXT})\]
        (?: (?P<target>{_TARGET}) | {_REFERENCE} | (?P<definition>{_DEFINITION}) )?+
    )""",
    re.VERBOSE,
)
_DEFINED_LABEL: Final = re.compile(rf"\n[ \t>]*+\[({_LABEL})\]{_BEFORE_ADDRESS}")
_END_OF_LABEL: Final = re.compile(r"\]:")
_DEFINITION_LINES: Final = re.compile(rf"(?:\n[ \t]*+\[{_LABEL}\]{_DEFINITION})*+")
# Its groups are the text, and the label of a reference, which is None for a link with an address.
_PLAIN_LINK: Final = re.compile(
    rf"""\[(?<![!\])]\[)([^\s\d\[\]^!#][^\[\]]*+)\]
    (?:\((?!data:)[^{_GAP}()<{{`]*+\) | (\[[^\[\]]*+\]|)(?![(\[:]))""",
    re.VERBOSE,
)
_END_OF_CELL: Final = re.compile(r" ?\|")
_IMAGE_SIZE: Final = re.compile(r"(?:^|\\?\|)\d++(?:x\d++)?$")  # as in Obsidian's ![Map|100](a.png)


class Links:
    """Takes the targets out of the links of one document."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._labels: set[str] | None = None  # found at the first reference, while it is being read

    def strip_plain(self, text: str) -> str | None:
        """What `strip` gives, if every bracket belongs to [text](address) or to a plain reference.

        Most paragraphs with links are such, and this saves them the steps in Python for each link.
        """
        parts = _PLAIN_LINK.split(text)
        if len(parts) == 1 or _may_quote_brackets(text):
            return None
        for index in range(2, len(parts), 3):
            label = parts[index]
            if label is None:
                continue
            # Spaces that end a paragraph with references go, and only the long way trims them.
            if not self._is_defined(label[1:-1] or parts[index - 1]) or text.endswith(" \n\n"):
                return None
        del parts[2::3]
        stripped = "".join(parts)
        return None if "[" in stripped else stripped

    def strip(self, text: str) -> Edited | None:
        """None if it has no links."""
        editor = Editor(text)
        position = 0
        while match := _NEXT_LINK.search(text, position):
            start, end = match.span()
            past_code = verbatim_end(text, position, start) if start else 0
            position = past_code or end
            kind = match.lastgroup
            if past_code or kind is None:
                continue
            if kind == "definition" and _is_label(match["text"]) and opens_line(text, start):
                position = _end_of_definitions(text, end)
                editor.remove(start, position)
                continue
            is_image = start > editor.position and text[start - 1] == "!"
            shown = self._shown(match, is_image)
            if shown is None:
                position = start + 1  # plain brackets may have a link inside
            elif is_image:
                _replace_image(editor, start - 1, end, shown)
            elif start == editor.position and editor.character_before(start).isalnum():
                editor.replace(start, end, f" {shown}")  # as in a row of badges
            else:
                editor.replace(start, end, shown)
        return editor.result()

    def _shown(self, link: re.Match[str], is_image: bool) -> str | None:
        """What readers see of it. None if it is no link, or one that is best left as written."""
        kind = link.lastgroup
        if kind == "wiki":
            # A page's name is no address, and [[x]] is as often a list or an attribute of C++.
            page = link["page"].partition("#")[0].removesuffix("\\")
            is_picture = is_image and not description(page)
            return link["alias"] or ("" if is_picture else None)
        text = link["text"]
        is_reference = kind in ("text", "label") and self._is_defined(link["label"] or text)
        if kind != "target" and not is_reference:
            return None
        if not text and kind == "target":
            return _for_lack_of_text(link, is_image)
        if "[" in text and (inner := self.strip(text)):
            return inner.text if is_image or "![" in text else None  # links do not nest
        if text.isdecimal() and (kind == "text" or _follows_word(link)):
            return f"[{text}]"  # a citation: "in 2020[1]" is not "in 20201"
        is_like_heading = text[:1] == "#" and opens_line(link.string, link.start())
        return gfm.paragraph(text) if is_like_heading else text

    def _is_defined(self, label: str) -> bool:
        if self._labels is None:
            self._labels = _defined_labels(self.source.text)
        return label in self._labels or _normal(label) in self._labels


def _may_quote_brackets(text: str) -> bool:
    """Whether a bracket may stand in code, in a formula or after a backslash."""
    if "$" in text or ("\\" in text and "\\" in text.replace("\\|", "")):
        return True
    if "`" not in text:
        return False
    code = "".join(text.split("`")[1::2])
    return "[" in code or "]" in code or "``" in text


def _defined_labels(source: str) -> set[str]:
    first = _END_OF_LABEL.search(source)  # they tend to stand last, which saves most of the search
    if not first:
        return set()
    found = _DEFINED_LABEL.findall(source, max(0, first.start() - _LONGEST_LABEL))
    return {_normal(label) for label in found if label.strip()}


def _is_label(text: str) -> bool:
    return bool(text.strip()) and "[" not in text


def _normal(label: str) -> str:
    return " ".join(label.split()).casefold()


def _end_of_definitions(text: str, end: int) -> int:
    """Past those that follow the one that ends at `end`. It saves an edit for each of a list."""
    following = _DEFINITION_LINES.match(text, end)
    return following.end() if following else end


def _for_lack_of_text(link: re.Match[str], is_image: bool) -> str:
    """An icon may be a cell's value, and MyST fills in the text of "See [](#tides) for more"."""
    before = link.string[max(0, link.start() - 3) : link.start() - is_image]
    address = link["target"][1:-1]
    if is_image:
        is_cell = before.rstrip().endswith("|") and _END_OF_CELL.match(link.string, link.end())
        return sign(address) if is_cell else ""
    return address if before[-1:] == " " and before[-2:-1].isalpha() and ":/" not in address else ""


def _follows_word(link: re.Match[str]) -> bool:
    before = link.string[link.start() - 1] if link.start() else " "
    return before.isalnum() or before in ".,)"


def _replace_image(editor: Editor, start: int, end: int, alt: str) -> None:
    if shown := description(_IMAGE_SIZE.sub("", alt)):
        before, after = editor.character_before(start), editor.text[end : end + 1]
        editor.replace(start, end, " " * before.isalnum() + shown + " " * after.isalnum())
    else:
        editor.remove(start, end)
