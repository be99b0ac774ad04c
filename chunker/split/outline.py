"""Where each block stands: under which headings, in which definitions, and what says so."""

from __future__ import annotations

from typing import Final

from chunker.blocks import Block, Definition, Heading, ParsedDocument
from chunker.config import Rules
from chunker.split.context import clip, first_words, heading_line, shorten_line
from chunker.tokens import Count

# Headings and anchors are repeated in every section below them, so their length must be bounded.
_LONGEST_HEADING: Final = 300  # characters
_LONGEST_ANCHOR: Final = 300
_MOST_CHARACTERS_IN_A_TOKEN: Final = 16


class Scope:
    """A section, or a definition in one. A chunk that starts here opens with `line` and `terms`."""

    def __init__(
        self,
        path: tuple[str, ...],
        anchor: str | None,
        level: int,
        outer: Scope | None,
        opener: Block | None,
        terms: str = "",
    ) -> None:
        self.path = path
        self.anchor = anchor if anchor and len(anchor) <= _LONGEST_ANCHOR else None
        self.level = level
        self.outer = outer
        self.opener = opener  # its heading or its term
        self.terms = terms
        self.depth: int = outer.depth + 1 if outer else 0
        # The heading of its section, which is its own unless it is a definition.
        self.heading: Block | None = (
            outer.heading if outer and type(opener) is not Heading else opener
        )
        self.line = ""
        self.is_line_shortened = False
        self.size = 0  # tokens of the line and the terms
        self.exit_size = 0  # the most that those grow by, in a chunk that leaves the section

    def shared_with(self, other: Scope) -> Scope:
        """The innermost scope that holds both."""
        scope = self
        while scope is not other:
            if scope.outer and scope.depth >= other.depth:
                scope = scope.outer
            elif other.outer:
                other = other.outer
        return scope

    def headings_below(self, outer: Scope) -> list[str]:
        """The headings from below `outer` down to this scope, in Markdown."""
        headings = []
        scope = self
        while scope is not outer and scope.outer:
            if len(scope.path) > len(scope.outer.path):
                headings.append(f"{'#' * scope.level} {scope.path[-1]}\n\n")
            scope = scope.outer
        return headings[::-1]


def scopes_of(document: ParsedDocument, rules: Rules, count: Count) -> list[Scope]:
    """The scope of each block. A heading or a term stands in the scope that it opens."""
    title = _bounded(_leading_title(document))
    scope = section = root = Scope((title,) if title else (), None, 0, None, None)
    distinct = [root]
    defined: dict[Definition | None, Scope] = {}
    definition = None
    insets: list[tuple[Block, Scope, Scope]] = []  # its last block, the section and scope around it
    scopes = []
    for block in document.blocks:
        if type(block) is Heading:
            if block.ends_with and not (insets and insets[-1][0] is block.ends_with):
                around = defined.get(block.definition, section)
                insets.append((block.ends_with, section, around))
                section = around
            floor = insets[-1][2] if insets else root
            while section is not floor and section.level >= block.level and section.outer:
                section = section.outer
            name = _bounded(block.title)
            is_new = name and (section.outer or name.casefold() != title.casefold())
            path = (*section.path, name) if is_new else section.path
            scope = section = Scope(path, block.anchor, block.level, section, block)
            if floor.terms:
                scope.terms, scope.anchor = floor.terms, block.anchor or floor.anchor
            distinct.append(scope)
            definition = block.definition
            if not insets:
                defined = {}
        elif block.definition is not definition:
            definition = block.definition
            if definition and definition not in defined and block.is_label:
                outer = defined.get(definition.outer, section)
                terms = f"{outer.terms[:-1]}{definition.term}"
                terms = terms[: _MOST_CHARACTERS_IN_A_TOKEN * rules.max_tokens] + "\n\n"
                anchor = definition.anchor or outer.anchor
                defined[definition] = Scope(outer.path, anchor, outer.level, outer, block, terms)
                distinct.append(defined[definition])
            scope = defined.get(definition, section)
        scopes.append(scope)
        while insets and insets[-1][0] is block:
            section = insets.pop()[1]
            scope, definition = section, None
    _write_context(distinct, rules, count)
    return scopes


def _bounded(heading: str) -> str:
    return heading if len(heading) <= _LONGEST_HEADING else first_words(heading, _LONGEST_HEADING)


def _leading_title(document: ParsedDocument) -> str:
    """A title that repeats a lesser first heading still leads that heading's siblings."""
    for block in document.blocks if document.title else ():
        if type(block) is Heading:
            is_repeated = block.level == 1 and block.title.casefold() == document.title.casefold()
            return "" if is_repeated else document.title
    return document.title


def _write_context(scopes: list[Scope], rules: Rules, count: Count) -> None:
    room = int(rules.context_share * rules.max_tokens)
    if rules.heading_line:
        as_heading, in_line = count(["a\n\n###### a", "a > a"])
        growth = max(1, as_heading - in_line)
        for scope in scopes:
            scope.line = heading_line(scope.path)
            scope.exit_size = len(scope.path) * growth
    for scope, size in zip(scopes, count([p.line + p.terms for p in scopes]), strict=True):
        scope.size = size if scope.line or scope.terms else 0
        if size > room:
            scope.line = scope.line and shorten_line(scope.path, room, count)
            scope.is_line_shortened = scope.line not in ("", heading_line(scope.path))
            scope.terms = clip(scope.terms, room, count)
            scope.size = sum(count([text for text in (scope.line, scope.terms) if text]))
