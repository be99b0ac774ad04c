"""Blocks into pieces. Small blocks stay whole, and large ones come apart."""

from typing import Final

from chunker.blocks import Block, Code, Heading, Table
from chunker.config import Rules
from chunker.cuts import CutReason
from chunker.split.code import code_pieces
from chunker.split.lists import Nesting, holds_nested_item, is_item
from chunker.split.outline import Scope
from chunker.split.pieces import LEAST_ROOM, Budget, Piece
from chunker.split.prose import Sizes, prose_pieces, take_apart
from chunker.split.sentences import COLONS, QUESTION_MARKS, closing_mark
from chunker.split.tables import table_pieces

_BEFORE_HEADING: Final = {level: CutReason(f"h{level}") for level in range(1, 7)}
# Looking a member up on its enum is slow, and these are needed for nearly every block.
_AFTER_HEADING: Final = CutReason.AFTER_HEADING
_BLOCK: Final = CutReason.BLOCK
_COLON: Final = CutReason.COLON
_ITEM: Final = CutReason.ITEM
_LABEL: Final = CutReason.LABEL
_LEAD_IN: Final = CutReason.LEAD_IN
_NESTED: Final = CutReason.NESTED
_TERM: Final = CutReason.TERM


def pieces_of(
    blocks: list[Block], sizes: list[int], scopes: list[Scope], rules: Rules, budget: Budget
) -> list[Piece]:
    wish = 0 if rules.overlap_tokens else int(rules.prose_share * rules.max_tokens)
    half = min(rules.max_tokens // 2 + 1, budget.room)  # a size includes the last line break
    room = budget.room
    last = len(blocks) - 1
    while last >= 0 and blocks[last].kind == "heading":
        last -= 1
    trailing = sum(sizes[last + 1 :])

    pieces: list[Piece] = []
    above = 0  # tokens of the headings directly above
    run_start = 0  # the piece that those headings start with
    nesting = Nesting(blocks, budget)
    for index, block in enumerate(blocks):
        size, scope, kind = sizes[index], scopes[index], block.kind
        if type(block) is Heading:
            if not above:
                run_start = len(pieces)
            cut = _AFTER_HEADING if above or index > last else _BEFORE_HEADING[block.level]
            whole = Piece(block.text, size, cut, block, scope)
            if size <= room - LEAST_ROOM:
                pieces.append(whole)
            else:
                pieces += _heading_pieces(whole, budget)
            if block.level in rules.split_levels and index < last:
                pieces[run_start].cut = CutReason.FORCED
            above += size
            continue

        cut = _AFTER_HEADING if above else _cut_before(blocks, index)
        whole = Piece(block.text, size, cut, block, scope)
        first_piece = len(pieces)
        below = trailing if index == last else 0
        if kind == "prose":
            is_small = size <= wish or (size <= half and (block.is_nested or block.is_formula))
            if is_small and size + above + below + scope.size <= room:
                pieces.append(whole)
            else:
                pieces += prose_pieces(whole, wish, above + below, budget)
            if block.text[0] in " \t" or (pieces[-1] is not whole and holds_nested_item(block)):
                nesting.frame(index, pieces[first_piece:])
        elif size <= half or size + above + below + scope.size <= budget.target:
            pieces.append(whole)
        elif isinstance(block, Table):
            pieces += table_pieces(whole, block, above, below, budget)
        elif isinstance(block, Code):
            pieces += code_pieces(whole, block, above + below, budget)
        if index and scope.heading is not scopes[index - 1].heading:
            _resume_section(pieces[first_piece], rules, budget)
        above = 0
    return pieces


def _cut_before(blocks: list[Block], index: int) -> CutReason:
    if not index:
        return _BLOCK
    previous, block = blocks[index - 1], blocks[index]
    if previous.is_label:
        return _LABEL
    if block.is_label and block.definition is not previous.definition:
        return _TERM
    if block.is_nested:
        return _NESTED
    if previous.kind == "prose":
        text = previous.text
        mark = closing_mark(text)
        if mark in QUESTION_MARKS:
            return CutReason.QUESTION
        if mark in COLONS:
            return _COLON
        if block.kind != "prose":
            return _LEAD_IN
        if is_item(text) and is_item(block.text) and _opens_list(blocks, index - 1):
            return CutReason.FIRST_ITEM
    return _ITEM if previous.is_tight else _BLOCK


def _opens_list(blocks: list[Block], index: int) -> bool:
    return not index or not (blocks[index - 1].is_nested or is_item(blocks[index - 1].text))


def _resume_section(piece: Piece, rules: Rules, budget: Budget) -> None:
    """After a box with a heading of its own, say that the text is back in the outer section."""
    section = piece.scope
    while section.outer and section.opener is not section.heading:
        section = section.outer
    headings = section.headings_below(section.outer) if section.outer else []
    text = headings[0] if headings else "---\n\n"
    size = budget.count([text])[0]
    if (
        rules.heading_line
        and size + piece.size + piece.scope.size + piece.frame.opener_size <= budget.target
    ):
        piece.text, piece.size = text + piece.text, size + piece.size
        piece.repeated += len(text)
        piece.resumed = len(text)


def _heading_pieces(whole: Piece, budget: Budget) -> list[Piece]:
    """A heading that fills a chunk comes apart, so that its end can stay with its text."""
    first, *others = take_apart(whole, Sizes(0, LEAST_ROOM, budget.room), budget.count)
    for piece in others:
        piece.cut = CutReason.IN_HEADING
    return [first, *others]
