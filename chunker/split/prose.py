"""Taking text apart at the strongest boundaries that make it small enough."""

from itertools import pairwise
from typing import NamedTuple

from chunker.cuts import CutReason
from chunker.split.boundaries import CHARACTERS, FRAGMENTS, LEVELS
from chunker.split.lists import is_item
from chunker.split.pieces import Budget, Piece
from chunker.split.sentences import COLONS, QUESTION_MARKS, closing_mark
from chunker.tokens import Count


class Sizes(NamedTuple):
    """The most tokens that text may have before it comes apart into ever finer parts."""

    paragraph: int  # into items and sentences
    sentence: int  # into lines, clauses and words
    word: int  # into characters


def prose_pieces(whole: Piece, wish: int, headings: int, budget: Budget) -> list[Piece]:
    room = budget.beside(headings)
    sentence = max(room - whole.scope.size, min(room, budget.room // 3))
    return take_apart(whole, Sizes(min(wish, sentence), sentence, budget.room), budget.count)


def take_apart(whole: Piece, sizes: Sizes, count: Count, level: int = 0) -> list[Piece]:
    if level == len(LEVELS) or whole.size <= _limit(sizes, level):
        return [whole]
    if level == CHARACTERS:
        whole = _without_padding(whole, count)
    boundary, find = LEVELS[level]
    text = whole.text
    bounds = [0, *find(text, sizes.word), len(text)]
    if len(bounds) == 2:
        return take_apart(whole, sizes, count, level + 1)

    texts = [text[start:end] for start, end in pairwise(bounds)]
    small = _limit(sizes, level + 1)
    pieces = []
    cut = whole.cut
    for index, size in enumerate(count(texts)):
        if index:
            cut = (
                boundary if level >= FRAGMENTS else _cut_in_paragraph(texts, index, boundary, whole)
            )
        offset = whole.offset + bounds[index]
        piece = Piece(texts[index], size, cut, whole.block, whole.scope, offset, whole.frame)
        if size <= small:
            pieces.append(piece)
        else:
            pieces += take_apart(piece, sizes, count, level + 1)
    return pieces


def _cut_in_paragraph(texts: list[str], index: int, boundary: CutReason, whole: Piece) -> CutReason:
    """What a cut before an item or a sentence parts, which may be more than the two."""
    before = texts[index - 1]
    if whole.block.kind != "prose":
        return boundary
    mark = closing_mark(before)
    if mark in QUESTION_MARKS:
        return CutReason.QUESTION
    if boundary is CutReason.ITEM and is_item(texts[index]):
        if not is_item(before):
            return CutReason.COLON if mark in COLONS else CutReason.LEAD_IN
        if index == 1 or not is_item(texts[index - 2]):
            return CutReason.FIRST_ITEM
    return boundary


def _limit(sizes: Sizes, level: int) -> int:
    if level < FRAGMENTS:
        return sizes.paragraph
    return sizes.sentence if level < CHARACTERS else sizes.word


def _without_padding(word: Piece, count: Count) -> Piece:
    """White space that fills a chunk on its own is cut to one space, or a blank line."""
    text = word.text.lstrip()
    lead = " " if len(text) < len(word.text) else ""
    offset = word.offset + len(word.text) - len(text) - len(lead)
    core = text.rstrip()
    text = lead + core + "\n" * min(2, text.count("\n", len(core)))
    return word if text == word.text else word.with_text(text, count([text])[0], offset)
