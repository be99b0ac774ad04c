"""Claims, and the prose between them, into blocks."""

import re

from chunker.config import Rules
from chunker.model import Block, Code, Document, Heading
from chunker.read.markdown.claims import Claim
from chunker.read.markdown.front_matter import read_front_matter
from chunker.read.markdown.headings import PlainText, anchor_of, level_and_content
from chunker.read.markdown.markup import Cleaner
from chunker.read.markdown.scan import scan
from chunker.read.markdown.tables import pipe_table
from chunker.read.source import Source, line_marks
from chunker.read.text import PARAGRAPH

_FENCE = re.compile(r"( *+(?:`++|~++))[ \t{.]*+([^\s{}]{0,30}+)")
_ATTRIBUTES = re.compile(r'\{:? id="[^{}]{1,200}+\}\s*+$')
_BLANK_LINES = re.compile(r"(?:[^\S\n]*+\n)*+")
_LIST_NUMBER = re.compile(r"[ \t>]*+(?:[-*+][ \t]++)*+(\d{1,9}[.)])[ \t]")


def read_markdown(text: str, rules: Rules) -> Document:
    source = Source(text)
    document = Document(locate=source)
    start = read_front_matter(source.text, document, rules)
    _Reader(source.text, document, rules).read(start)
    return document


class _Reader:
    def __init__(self, source: str, document: Document, rules: Rules) -> None:
        self.source = source
        self.document = document
        self.blocks = document.blocks
        self.rules = rules
        self.cleaner = Cleaner(source, rules, document.dropped)
        self.plain_text = PlainText(source)

    def read(self, position: int) -> None:
        source = self.source
        for claim in scan(source, position):
            kind, start, end, text = claim
            if start - position > 1:
                self._add_paragraphs(position, start)
            position = end
            if kind in ("formula", "unparsed"):
                self._add_verbatim(claim)
                continue
            if len(text) != end - start and (number := _LIST_NUMBER.match(source, start, end)):
                if not text.startswith(number[0]):  # the block was moved out of its list item
                    self.blocks.append(
                        Block("prose", f"{number[1]}\n\n", start, start, is_label=True)
                    )
            if kind == "heading":
                self._add_heading(claim)
            elif kind == "fence":
                self._add_code(claim)
            elif kind == "table":
                self._end_with_blank_line()
                self.blocks.append(pipe_table(claim, source[start:end], self.cleaner))
            else:
                self._add_html(claim)
        self._add_paragraphs(position, len(source))
        for block in self.blocks:
            if source.startswith(("  ", "\t"), block.start):
                block.is_nested = True

    def _gap(self, end: int) -> str:
        """A blank line after a block, unless the source has none."""
        return "" if self.source[end : end + 1].strip() else "\n"

    def _end_with_blank_line(self) -> None:
        if self.blocks and not self.blocks[-1].text.endswith("\n\n"):
            self.blocks[-1].text += "\n"

    def _add_paragraphs(self, start: int, end: int) -> None:
        for match in PARAGRAPH.finditer(self.source, start, end):
            self._add_prose(match[0], *match.span())

    def _add_verbatim(self, claim: Claim) -> None:
        kind, start, end, _ = claim
        text = self.source[start:end]
        if kind == "formula":
            self.blocks.append(Block("prose", f"{text}\n", start, end, is_formula=True))
        else:
            self._add_prose(text, start, end)

    def _add_prose(self, text: str, start: int, end: int) -> None:
        cleaned = self.cleaner.clean(text)
        if cleaned is None:
            self.blocks.append(Block("prose", text + self._gap(end), start, end))
        elif cleaned.text.strip(" \t\n>") and (text := cleaned.text.rstrip()):
            blank = _BLANK_LINES.match(text).end()  # type: ignore[union-attr]
            marks = [(offset - blank, start + at) for offset, at in cleaned.marks]
            start = max(at - offset for offset, at in marks if offset <= 0)
            block = Block(
                "prose", f"{text[blank:]}\n\n", start, end, marks, is_label=cleaned.is_label
            )
            self.blocks.append(block)
        else:
            self._end_with_blank_line()

    def _add_heading(self, claim: Claim) -> None:
        _, start, end, text = claim
        anchor = None
        level, content = level_and_content(text)
        if "{" in text or "<" in text:
            anchor = anchor_of(text)
            if cleaned := self.cleaner.clean(content):
                content = " ".join(cleaned.text.split())
                text = f"{'#' * level} {content}".rstrip() + "\n"
            content = _ATTRIBUTES.sub("", content)
        title = self.plain_text(content)
        self.blocks.append(
            Heading(
                "heading",
                text + self._gap(end),
                start,
                end,
                level=level,
                title=title,
                anchor=anchor,
            )
        )

    def _add_code(self, claim: Claim) -> None:
        _, start, end, text = claim
        fence, language = _FENCE.match(text).groups()  # type: ignore[union-attr]
        code = Code("code", text + self._gap(end), start, end, fence=fence, language=language)
        if len(text) != end - start or not self.source.startswith(text, start):
            lines, written = text.split("\n"), self.source[start:end].split("\n")
            added = len(lines) - len(written) == 2  # indented code had no fence lines
            code.marks = line_marks(lines[added:], added * (len(lines[0]) + 1), written, start)
        self.blocks.append(code)

    def _add_html(self, claim: Claim) -> None:
        from chunker.read.html import embedded_blocks

        self._end_with_blank_line()
        written = self.source[claim.start : claim.end]
        self.blocks += embedded_blocks(claim.text, written, claim.start, self.document, self.rules)
