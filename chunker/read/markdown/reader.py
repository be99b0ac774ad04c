"""Regions, and the prose between them, into blocks."""

import re
from itertools import accumulate
from typing import Final

from markdown_it import MarkdownIt

from chunker import gfm
from chunker.blocks import Block, Code, Heading, ParsedDocument
from chunker.config import Rules
from chunker.read.grid import spend_cells
from chunker.read.markdown import myst
from chunker.read.markdown.cleaner import Cleaner
from chunker.read.markdown.edits import Edited
from chunker.read.markdown.front_matter import read_front_matter
from chunker.read.markdown.headings import (
    PLAIN_HEADING,
    PlainText,
    anchor_beside,
    anchor_of,
    level_and_content,
)
from chunker.read.markdown.markup import has_rare_markup
from chunker.read.markdown.panels import Panels, confine_inset_headings
from chunker.read.markdown.paragraphs import INDENTS, LateMarks, edited_paragraph
from chunker.read.markdown.scan import scan
from chunker.read.markdown.syntax import HIGHLIGHT
from chunker.read.markdown.tables import pipe_table
from chunker.read.raw import RawDocument
from chunker.read.source import Source, line_marks, source_of
from chunker.read.text import PARAGRAPH_OR_BLANKS

# What may open blank lines, indentation, an admonition, a tab, an import, an export, or MyST's
# label or comment.
_NEEDS_A_LOOK: Final = frozenset([*filter(str.isspace, map(chr, range(0x3001))), *">!?=ie(%"])
_HIGHLIGHT: Final = re.compile(rf"[ \t>]*+{HIGHLIGHT}")
_DOCFX_TAB: Final = re.compile(r"\[([^\[\]]++)\]\(#tab/[^()]*+\)")
_MARKDOWN_IN_HTML: Final = re.compile(r"\n[ \t]*+\n[ \t]*+(?:```|~~~|#{1,6} |[-*] |\|)")
_LIST_NUMBER: Final = re.compile(r"[ \t>]*+(?:[-*+][ \t]++)*+(\d{1,9}[.)])[ \t]")


def read_markdown(raw: RawDocument) -> ParsedDocument:
    return _parse(source_of(raw), raw.rules)


def parse_markdown(text: str, rules: Rules) -> ParsedDocument:
    return _parse(Source(text), rules)


def _parse(source: Source, rules: Rules) -> ParsedDocument:
    document = ParsedDocument()
    start = read_front_matter(source.text, document, rules)
    late_marks = LateMarks(source)
    _Reader(source.text, document, rules, late_marks).read(start)
    document.locate = late_marks.locate
    source.shrink()  # the reader has gone, and with it every other hold on the text
    return document


class _Reader:
    def __init__(
        self, source: str, document: ParsedDocument, rules: Rules, late_marks: LateMarks
    ) -> None:
        self.source = source
        self.document = document
        self.blocks = document.blocks
        self.rules = rules
        self.cleaner = Cleaner(source, late_marks.links, rules)
        self.plain_text = PlainText(source)
        self.panels = Panels(self.blocks)
        self.unmarked = late_marks.unmarked
        self.has_inset_heading = False

    def read(self, position: int) -> None:
        source = self.source
        regions = scan(source, position)[::-1]
        while regions:
            kind, start, end, text = regions.pop()  # which frees its text once a block has a copy
            if start - position > 1:
                self._add_paragraphs(position, start)
            position = end
            if start < self.cleaner.hidden_until:
                self._add_paragraphs(start, end)
                continue
            count = len(self.blocks)
            if kind == "heading":
                self._add_heading(text, start, end)
            elif kind == "fence":
                self._add_code(text, start, end)
            elif kind == "table":
                self._end_with_blank_line()
                self.blocks.append(pipe_table(text, source[start:end], start, self.cleaner))
            elif kind == "html":
                self._add_html(text, start, end)
            elif kind == "list_table":
                self._add_list_table(text, start, end)
            elif kind == "directive" and "site-markup" in self.rules.drops:
                self._add_directive(text, start, end)
            elif kind == "formula":
                formula = f"{source[start:end]}\n"
                self.blocks.append(Block("prose", formula, start, end, is_formula=True))
                continue
            else:
                self._add_prose(start, end)
                continue
            if source[start] not in "#`|" and len(self.blocks) > count:
                self._note_container(count, text, start, end)
        self._add_paragraphs(position, len(source))
        if self.cleaner.dropped:
            self.document.dropped.update(self.cleaner.dropped)
        self.panels.define()
        if self.has_inset_heading:
            confine_inset_headings(self.blocks, source)

    def _note_container(self, index: int, text: str, start: int, end: int) -> None:
        """A block that was taken out of a list item leaves the item's number behind."""
        self.blocks[index].is_nested = self.source.startswith(INDENTS, start)
        self.has_inset_heading |= self.blocks[index].kind == "heading"
        number = _LIST_NUMBER.match(self.source, start, end)
        if number and not text.startswith(number[0]):
            self.blocks.insert(
                index, Block("prose", f"{number[1]}\n\n", start, start, is_label=True)
            )

    def _add_as_spaced(self, block: Block, end: int) -> None:
        """Add a block that lacks its blank line, and give it one unless the source has none."""
        if end == len(self.source) or self.source[end].isspace():
            block.text += "\n"
        else:
            block.is_tight = True
        self.blocks.append(block)

    def _end_with_blank_line(self) -> None:
        if self.blocks:
            self.blocks[-1].loosen()

    def _add_paragraphs(self, start: int, end: int) -> None:
        """Most have no markup, or only plain links, and are saved the steps of `_add_prose`."""
        source, cleaner = self.source, self.cleaner
        if start < end and source[start] == "\n":
            start += 1
        is_rare = cleaner.has_rare_markup and has_rare_markup(source[start:end])
        for text in PARAGRAPH_OR_BLANKS.findall(source, start, end):
            first, start = start, start + len(text)
            if first < cleaner.hidden_until:
                if source[cleaner.hidden_until : start].strip():
                    self._add_prose(cleaner.hidden_until, start)
            elif (
                is_rare
                or "<" in text
                or "{" in text
                or text[0] in _NEEDS_A_LOOK
                or text[-2] != "\n"
            ):
                if not text.isspace():
                    self._add_prose(first, start)
            elif "[" not in text:
                self.blocks.append(Block("prose", text, first, start))
            elif stripped := cleaner.without_plain_targets(text):
                block = Block("prose", stripped, first, start)
                self.blocks.append(block)
                self.unmarked[block] = text
            else:
                self._add_linked(text[:-1], first, start - 1)

    def _add_prose(self, start: int, end: int) -> None:
        if self.source[end - 2] == "\n" == self.source[end - 1]:
            end -= 1
        if start == self.cleaner.hidden_until:  # what follows a comment on its last line
            start = end - len(self.source[start:end].lstrip())
        text = self.source[start:end]
        if edited := self.cleaner.paragraph(text, start):
            self._add_edited(edited, start, end)
        elif "[" not in text:
            self._add_unchanged(text, start, end)
        elif stripped := self.cleaner.without_plain_targets(text):
            block = Block("prose", f"{stripped.rstrip()}\n\n", start, end)
            block.is_nested = text.startswith(INDENTS)
            self.blocks.append(block)
            self.unmarked[block] = text
        else:
            self._add_linked(text, start, end)

    def _add_linked(self, text: str, start: int, end: int) -> None:
        """A paragraph with no markup, and with brackets that are not all plain links."""
        if edited := self.cleaner.without_targets(text):
            self._add_edited(edited, start, end)
        else:
            self._add_unchanged(text, start, end)

    def _add_unchanged(self, text: str, start: int, end: int) -> None:
        block = Block("prose", text, start, end)
        block.is_nested = text.startswith(INDENTS)
        self._add_as_spaced(block, end)

    def _add_edited(self, edited: Edited, start: int, end: int) -> None:
        block = edited_paragraph(edited, self.source, start, end)
        if edges := self.cleaner.edges:
            self.panels.add_paragraph(block, edges)
            edges.clear()
        elif block:
            self.blocks.append(block)
            return
        self._end_with_blank_line()

    def _add_directive(self, text: str, start: int, end: int) -> None:
        label = self._add_label(myst.directive_title(text), start, end)
        if "{" in text:
            self.panels.open("directive", label if label and label.is_label else None)
        else:
            self.panels.close("directive")

    def _add_label(self, label: str, start: int, end: int) -> Block | None:
        """What is left of the markup at `start:end`."""
        self.cleaner.dropped["site-markup"] += max(0, end - start - len(label))
        self._end_with_blank_line()
        if not (label := gfm.paragraph(self._cleaned(label, start))):
            return None
        line = self.source[start:end]
        indent = line[: len(line) - len(line.lstrip(" "))]
        block = Block("prose", f"{indent}{label}\n\n", start, end)
        block.is_label = not label.endswith(("]", "."))
        self.blocks.append(block)
        return block

    def _cleaned(self, inline: str, start: int) -> str:
        return " ".join(self.cleaner.inline(inline, start).split())

    def _add_heading(self, text: str, start: int, end: int) -> None:
        plain = PLAIN_HEADING.fullmatch(text)
        if not plain or ("{" in text and "site-markup" not in self.rules.drops):
            self._add_heading_with_markup(text, start, end)
            return
        marks, content, anchor = plain.groups()
        if anchor:
            self.cleaner.dropped["site-markup"] += len(anchor) + len("{#}")
            text = f"{marks} {' '.join(content.split())}\n"
        anchor = anchor or anchor_beside(self.source, start, end)
        title = " ".join(content.replace("`", "").split())
        self._add_as_spaced(Heading("heading", text, start, end, len(marks), title, anchor), end)

    def _add_heading_with_markup(self, text: str, start: int, end: int) -> None:
        if "#tab/" in text and (tab := _DOCFX_TAB.search(text)):
            if label := self._add_label(tab[1], start, end):
                self.panels.open_tab(label)
            return
        level, content = level_and_content(text)
        anchor = anchor_of(text) if "{" in text or "<" in text else None
        anchor = anchor or anchor_beside(self.source, start, end)
        if (cleaned := self.cleaner.inline(content, start)) != content:
            content = " ".join(cleaned.split())
            text = f"{'#' * level} {content}".rstrip() + "\n"
        title = self.plain_text(content)
        self._add_as_spaced(Heading("heading", text, start, end, level, title, anchor), end)

    def _add_list_table(self, text: str, start: int, end: int) -> None:
        head, body = myst.head_and_body(text)
        lines = self.source[start:end].split("\n")
        line_starts = list(accumulate([len(line) + 1 for line in lines], initial=start))
        rows = myst.list_table_rows(body)
        cells = [[gfm.cell(self._cleaned(cell, start)) for cell in row] for _, row in rows]
        positions = [line_starts[head.count("\n") + line] for line, _ in rows]
        spend_cells(self.document, len(cells) * max(map(len, cells)), self.rules)
        self._end_with_blank_line()
        self.blocks.append(myst.list_table(head, cells, positions, start, end))

    def _add_code(self, text: str, start: int, end: int) -> None:
        if self.source[start] != "`" and self._is_quoted_highlight(start):
            self._add_prose(start, end)
            return
        code = Code("code", text, start, end)
        if len(text) != end - start or text[0] != self.source[start]:  # it is not as written
            lines, written = text.split("\n"), self.source[start:end].split("\n")
            added = len(lines) - len(written) == 2  # indented code had no fence lines
            code.marks = line_marks(lines[added:], added * (len(lines[0]) + 1), written, start)
        self._add_as_spaced(code, end)

    def _is_quoted_highlight(self, start: int) -> bool:
        """In raw text, {% highlight %} is shown and not obeyed."""
        return bool(_HIGHLIGHT.match(self.source, start)) and self.cleaner.closers.is_raw(start)

    def _add_html(self, text: str, start: int, end: int) -> None:
        from chunker.read.html import embedded_blocks

        self._end_with_blank_line()
        written, text = self.source[start:end], self.cleaner.without_comments(text, start)
        if _MARKDOWN_IN_HTML.search(text) and "<pre" not in text:  # as in a README's columns
            text = MarkdownIt("commonmark").enable("table").disable("code").render(text)
        self.blocks += embedded_blocks(text, written, start, self.document, self.rules)
