"""A walk over a page's tree that writes its blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from turbohtml import Element, Node, Text

from chunker import gfm
from chunker.config import Rules
from chunker.model import Block, Code, Definition, Document, Heading
from chunker.read.html import tables
from chunker.read.html.lines import PageLines
from chunker.read.html.tidy import BLOCKS, BREAK, HEADINGS, TABLE_PARTS, flat_text

_BOUNDARIES = BLOCKS | TABLE_PARTS
_LISTS = frozenset({"ul", "ol", "menu"})
_LANGUAGE = re.compile(
    r"(?:^| )(?:language-|lang-|highlight-source-|highlight-|brush: ?)([\w+#.-]{1,30})"
)
_NO_LANGUAGE = frozenset({"default", "none", "plaintext", "rouge"})
_DEEPEST_INDENT = 24


@dataclass(slots=True)
class _Open:
    """An element that the walk is inside of."""

    element: Element
    children: Iterator[Node]
    indent: str = ""  # of its lines, from the lists and quotes around it
    definition: Definition | None = None
    number: int | None = None  # of the next item, in an ordered list


class Walk:
    def __init__(
        self, containers: set[Node | None], lines: PageLines, document: Document, rules: Rules
    ) -> None:
        self.containers = containers
        self.lines = lines
        self.document = document
        self.rules = rules
        self.blocks: list[Block] = []
        self.line = 1  # the text that comes next starts on this line or later
        self.marker = ""  # of a list item that has no text yet
        self.in_list = False  # whether the last block is prose in a list
        self.terms: list[Element] = []  # that await their definition
        self.defined: Definition | None = None

    def read(self, root: Element) -> list[Block]:
        """Keeps its own stack, since pages nest deeper than Python recurses."""
        containers = self.containers
        stack = [_Open(root, iter(root))]
        run: list[str] = []  # text and inline elements since the last block
        while stack:
            inside = stack[-1]
            for node in inside.children:
                if type(node) is Text:
                    run.append(node.data)
                elif type(node) is Element:
                    tag = node.tag
                    if tag not in _BOUNDARIES and node not in containers:
                        run.append(node.text)
                        continue
                    if run:
                        self._add_run(run, inside, node)
                    self.line = node.source_line or self.line
                    if entered := self._visit(node, tag, inside):
                        stack.append(entered)
                        break
            else:
                if run:
                    self._add_run(run, inside, None)
                tag = stack.pop().element.tag
                if tag == "li":
                    self.marker = ""
                elif tag == "dl":
                    self._add_terms(inside, None)
                    self.defined = None
                elif tag in _LISTS and not inside.indent:
                    self.in_list = False
        self._add_terms(inside, None)
        return self.blocks

    def _visit(self, element: Element, tag: str, outer: _Open) -> _Open | None:
        """Writes an element's block, or returns it for the walk to enter."""
        indent, definition, number = outer.indent, outer.definition, None
        if tag == "dt" and not element.select_one("h1, h2, h3, h4, h5, h6, pre, table"):
            self.terms.append(element)
            return None
        if tag == "dd":
            if self.terms:
                self.defined = self._add_terms(outer, element)
            if self.defined and self.defined.outer is outer.definition:
                definition = self.defined
        elif tag == "li":
            marker = "- " if outer.number is None else f"{outer.number}. "
            outer.number = None if outer.number is None else outer.number + 1
            self.marker = (self.marker or indent)[:_DEEPEST_INDENT] + marker
            indent = (indent + " " * len(marker))[:_DEEPEST_INDENT]
        elif tag == "blockquote":
            indent = f"{indent}> "[:_DEEPEST_INDENT]
        elif tag == "ol":
            first = element.attr("start") or "1"
            number = int(first) if first.isdecimal() and len(first) < 10 else 1
        elif tag in HEADINGS and not element.select_one("p, table, pre, ul"):
            return self._add_heading(element, int(tag[1]), outer)
        elif tag == "pre":
            return self._add_code(element, outer)
        elif tag == "table":
            rows = tables.source_rows(element)
            if not tables.is_layout(element, rows):
                return self._add_table(element, rows, outer)

        if element in self.containers or tag == "table" or tag in TABLE_PARTS:
            return _Open(element, iter(element), indent, definition, number)
        inside = outer
        if indent is not outer.indent or definition is not outer.definition:
            inside = replace(outer, indent=indent, definition=definition)
        if block := self._add_prose(element.text, inside):
            block.is_label = tag == "summary"
            self.lines.elements[id(block)] = element
        if tag == "li":
            self.marker = ""
        return None

    def _add(self, block: Block, inside: _Open, element: Element | None = None) -> None:
        if self.terms:
            self._add_terms(inside, None)
        block.definition = inside.definition
        self.blocks.append(block)
        if element is not None:
            self.lines.elements[id(block)] = element
            self.marker, self.in_list = "", False

    def _add_run(self, run: list[str], inside: _Open, ender: Element | None) -> None:
        text = "".join(run)
        run.clear()
        if text.isspace():
            self.line += text.count("\n")
        elif block := self._add_prose(text, inside):
            if ender is None:
                self.lines.elements[id(block)] = inside.element
            else:
                block.end = (ender.source_line or 0) - text.count("\n", len(text.rstrip()))

    def _add_prose(self, raw: str, inside: _Open) -> Block | None:
        start = self.line
        if "\n" in raw:
            self.line += raw.count("\n")
            start += raw.count("\n", 0, len(raw) - len(raw.lstrip()))
        indent = inside.indent
        if BREAK in raw:
            lines = (gfm.paragraph(" ".join(line.split())) for line in raw.split(BREAK))
            text = f"\n{indent}".join(filter(None, lines))
        else:
            text = gfm.paragraph(" ".join(raw.split()))
        if not text:
            return None
        if self.marker and self.in_list and not self.terms:
            self.blocks[-1].text = self.blocks[-1].text[:-1]
        block = Block("prose", f"{self.marker or indent}{text}\n\n", start, self.line)
        block.is_nested = not self.marker and indent[:1] == " "
        self._add(block, inside)
        self.in_list = bool(self.marker) or (self.in_list and bool(indent))
        self.marker = ""
        return block

    def _add_terms(self, inside: _Open, description: Element | None) -> Definition | None:
        terms, self.terms = self.terms, []
        texts = (gfm.paragraph(flat_text(term, self.containers)) for term in terms)
        text = "\n".join(filter(None, texts))
        if not text:
            return None
        start = terms[0].source_line or self.line
        block = Block("prose", f"{text}\n\n", start, start)
        self._add(block, inside, terms[-1])
        if description is None or not description.text.strip():
            return None
        block.definition = Definition(text, _own_id(terms[0]), inside.definition)
        block.is_label = True
        return block.definition

    def _add_heading(self, element: Element, level: int, inside: _Open) -> None:
        if title := flat_text(element, self.containers):
            text = f"{'#' * level} {title}\n\n"
            anchor = _own_id(element) or _section_id(element)
            heading = Heading(
                "heading", text, self.line, self.line, level=level, title=title, anchor=anchor
            )
            self._add(heading, inside, element)

    def _add_code(self, element: Element, inside: _Open) -> None:
        if element in self.containers:  # highlighters that wrap each line in a block
            for line in reversed(list(element.iter_elements(("div", "p", "li", "tr")))):
                after = line.next_sibling
                if line.text[-1:] not in ("\n", BREAK) and not (after and after.text[:1] == "\n"):
                    line.append(Text("\n"))
        raw = element.text
        lines = (
            raw.replace(BREAK, "\n").replace("\r", "\n").replace("\xa0", " ").rstrip().split("\n")
        )
        skipped = next((index for index, line in enumerate(lines) if line.strip()), None)
        if skipped is None:
            return
        code = "\n".join(lines[skipped:])
        fence, language = gfm.fence_for(code), _language(element)
        opener = f"{fence}{language}\n"
        block = Code(
            "code",
            f"{opener}{code}\n{fence}\n\n",
            self.line,
            self.line,
            fence=fence,
            language=language,
        )
        if len(lines) > 2 and BREAK not in raw and element not in self.containers:
            first = max(self.line, self.lines.end_of(element) - raw.count("\n")) + skipped
            offsets = accumulate([len(line) + 1 for line in lines[skipped:-1]], initial=len(opener))
            block.marks = list(zip(offsets, range(first, first + len(lines)), strict=False))
        self._add(block, inside, element)

    def _add_table(self, element: Element, rows: list[tables.SourceRow], inside: _Open) -> None:
        if found := tables.data_table(element, rows, self.containers, self.document, self.rules):
            block, self.lines.rows[id(found[0])] = found
            self._add(block, inside, element)


def _own_id(element: Element) -> str | None:
    if anchor := element.attr("id"):
        return anchor
    inner = element.select_one("[id], a[name]")
    return inner and (inner.attr("id") or inner.attr("name"))


def _section_id(heading: Element) -> str | None:
    """The id of the nearest element that the heading opens, as in Sphinx's and DocBook's pages."""
    node = heading
    while isinstance(parent := node.parent, Element) and parent.tag not in ("body", "main"):
        if any(sibling.text.strip() for sibling in node.previous_siblings):
            return None
        if anchor := parent.attr("id"):
            return anchor
        node = parent
    return None


def _language(pre: Element) -> str:
    parent = pre.parent
    for element in (pre.select_one("code"), pre, parent, parent and parent.parent):
        if isinstance(element, Element):
            named = element.attr("data-lang") or element.attr("data-language")
            found = _LANGUAGE.search(f"lang-{named}" if named else element.attr("class") or "")
            if found and found[1] not in _NO_LANGUAGE:
                return found[1]
    return ""
