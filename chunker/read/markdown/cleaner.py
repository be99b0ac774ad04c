"""Applying the drop rules to Markdown. Only markup goes: what a reader would see of it stays."""

import re
from collections import defaultdict
from typing import Final

from chunker.config import Rules
from chunker.read.markdown import myst
from chunker.read.markdown.edits import Edited, Editor, opens_line
from chunker.read.markdown.hidden import Closers, template_comments
from chunker.read.markdown.judge import Judge
from chunker.read.markdown.links import Links
from chunker.read.markdown.markup import (
    ALL_OPENERS,
    MODULE_STATEMENT,
    OPENS_WITH_MARKUP,
    has_rare_markup,
    markup_pattern,
    openers_in,
)
from chunker.read.markdown.panels import Edge
from chunker.read.markdown.verbatim import verbatim_end

# How much of each stands before its match, which starts at a rarer character.
_BEFORE_MATCH: Final = {"data": len("data"), "division": len("[")}


class Cleaner:
    """Cleans the text of one document, and counts what goes."""

    def __init__(self, source: str, links: Links, rules: Rules) -> None:
        self.source = source
        self.rules = rules
        self.dropped: defaultdict[str, int] = defaultdict(int)  # a Counter is slow to add to
        self.has_rare_markup = has_rare_markup(source)
        self.hidden_until = 0  # the end of the last comment or element that outran its paragraph
        self.edges: list[Edge] = []  # of panels, for the reader to take
        self._links = links
        self._drops_targets = "link-targets" in rules.drops
        self._judge = Judge(source, rules)
        self.closers = Closers(source)
        self._is_myst: bool | None = None

    def paragraph(self, text: str, start: int) -> Edited | None:
        """What is left of the source's `text` at `start`. None if it has no markup but links."""
        edited = self._without_markup(text, start, is_inline=False)
        if edited and "[" in edited.text and (unlinked := self.without_targets(edited.text)):
            return edited.then(unlinked)
        return edited

    def inline(self, text: str, start: int) -> str:
        """What is left of a heading, a row or a label, whose block is at `start`."""
        edited = self._without_markup(text, start, is_inline=True)
        return self.unlinked(edited.text if edited else text)

    def unlinked(self, text: str) -> str:
        """What is left of a row or the like that has no markup but links."""
        if "[" not in text:
            return text
        if stripped := self.without_plain_targets(text):
            return stripped
        return edited.text if (edited := self.without_targets(text)) else text

    def without_targets(self, text: str) -> Edited | None:
        edited = self._links.strip(text) if self._drops_targets else None
        if edited:
            self.dropped["link-targets"] += len(text) - len(edited.text)
        return edited

    def without_plain_targets(self, text: str) -> str | None:
        """The quick way, which keeps no marks. None where `without_targets` is needed."""
        stripped = self._links.strip_plain(text) if self._drops_targets else None
        if stripped is not None:
            self.dropped["link-targets"] += len(text) - len(stripped)
        return stripped

    def without_comments(self, html: str, position: int) -> str:
        """Raw HTML with the comments of templates blanked, so that its lines do not move."""
        if "comments" not in self.rules.drops or "<pre" in html:
            return html
        editor = Editor(html)
        for start, end in template_comments(self.closers.for_part(html, position)):
            self.dropped["comments"] += end - start
            editor.replace(start, end, re.sub(".", " ", html[start:end]))
        return edited.text if (edited := editor.result()) else html

    def _without_markup(self, text: str, origin: int, *, is_inline: bool) -> Edited | None:
        """Inline text is not as it was written at `origin`, so nothing in it runs past its end."""
        opens_with_markup = OPENS_WITH_MARKUP.match(text) is not None
        openers = ALL_OPENERS if opens_with_markup else openers_in(text, self.has_rare_markup)
        if not openers:
            return None
        pattern = markup_pattern(openers, self.rules.wrappers)
        closers = self.closers
        if is_inline:
            closers, origin = closers.for_part(text, origin), 0
        editor = Editor(text)
        if opens_with_markup:
            self._remove_preamble(editor)
        position, label, length = editor.position, "", len(text)
        while position < length and (match := pattern.search(text, position)):
            start = match.start()
            if start > position and (past_code := verbatim_end(text, position, start)):
                position = past_code
                continue
            rule, shown, end = self._judge.verdict(match, closers, origin)
            if rule not in self.rules.drops:
                position = match.end()
                continue
            if is_inline and text[0] == "|":
                shown = shown.replace("\\|", "|").replace("|", "\\|")  # else the row would shift
            kind = match.lastgroup
            if kind in _BEFORE_MATCH:
                start -= _BEFORE_MATCH[kind]
            self.dropped[rule] += max(0, end - start - len(shown))
            if end > length:
                self.hidden_until, end = origin + end, length
            if spaced := _spaced(shown, match, editor, start, end):
                editor.replace(start, end, spaced)
            else:
                editor.remove(start, end)
            position = editor.position
            if rule == "site-markup" and not is_inline:
                self._note_edge(match, shown, origin + position)
                if shown and shown[0] != "[":  # a placeholder names nothing
                    label = shown
        if edited := editor.result():
            edited.is_label = edited.text.strip() == label or text.rstrip().endswith("</summary>")
        return edited

    def _remove_preamble(self, editor: Editor) -> None:
        """MDX's imports and exports, and MyST's labels and comments, open a paragraph."""
        text = editor.text
        if text[0] == "%" and self._is_myst is None:
            self._is_myst = myst.is_myst(self.source)
        preambles = [("site-markup", MODULE_STATEMENT), ("link-targets", myst.TARGET)]
        if self._is_myst:
            preambles.append(("comments", myst.COMMENT))
        for rule, pattern in preambles:
            while rule in self.rules.drops and (line := pattern.match(text, editor.position)):
                self.dropped[rule] += len(line[0])
                editor.replace(line.start(), line.end(), "")

    def _note_edge(self, match: re.Match[str], shown: str, position: int) -> None:
        """A tag labels a panel only if it has a line to itself."""
        kind, written = match.lastgroup, match[0]
        if kind == "tag" and written[-2] != "/":
            name, closes = match["name"], written[1] == "/"
        elif kind == "shortcode":
            name = match["code"].lstrip("/ \t\n").removeprefix("end")
            closes = name != match["code"]
        elif kind == "title" and written[0] == ":":
            name, closes = ":::", not written.strip(": ") or written.rstrip().endswith("-end")
        else:
            return
        if name not in self.rules.wrappers:
            text = match.string
            has_line = text.startswith("\n", match.end()) and opens_line(text, match.start())
            self.edges.append((position, name, None if closes else shown if has_line else ""))


def _spaced(shown: str, match: re.Match[str], editor: Editor, start: int, end: int) -> str:
    """What stands for markup, such that the words on its two sides do not run together."""
    kind, after = match.lastgroup, editor.text[end : end + 1]
    if kind == "role" or not (shown or (kind == "tag" and after.strip())):
        return shown
    before = editor.character_before(start)
    if shown:
        return " " * before.isalnum() + shown + " " * (after.isalnum() or after == "<")
    if match["name"].lower() in ("a", "span"):
        return ""
    if match["name"][0].islower():
        return " " * bool(before.strip())
    return " " * (before.isalnum() and after.isalnum())
