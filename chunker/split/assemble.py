"""Pieces into texts: price the cuts, plan them, and build what lies between."""

import re
from dataclasses import dataclass

from chunker.config import Rules
from chunker.split.boundaries import INSIDE_SENTENCE
from chunker.split.outline import Place, clip, shorten_line
from chunker.split.pieces import AFTER_HEADING, FORCED, IN_HEADING, Budget, Piece
from chunker.split.plan import cheapest_cuts
from chunker.tokens import Count

_FIRST_SPACE = re.compile(r" (?<=\S )(?=\S)")
_FAVOURED, _FAVOURED_ODDS = "favoured", 13
_MAY_BE_FAVOURED = frozenset({"block", "item", "row"})
_LOST_SPACE = 2  # tokens that a word can gain when it opens a chunk, without its space


@dataclass(slots=True)
class Draft:
    """A chunk's text, from `pieces[first:stop]`. Those before `fresh` are overlap."""

    first: int
    fresh: int
    stop: int
    line: str
    repeated: str  # terms, then a table header or a fence
    text: str
    head_end: int  # where its first piece ends in `text`
    size: int = 0


def integer_prices(rules: Rules) -> dict[str, int]:
    """Prices in the planner's unit, which is squared tokens."""
    unit = rules.target_tokens**2 / rules.weight
    prices = {name: round(price * unit) for name, price in rules.prices.items()}
    prices[_FAVOURED] = round(-rules.stickiness * unit)
    never = 100 * (max(map(abs, prices.values())) + rules.max_tokens**2)
    return prices | {IN_HEADING: never, AFTER_HEADING: 2 * never, FORCED: -never}


def context_of(piece: Piece) -> Place:
    """A chunk that opens with a heading or a term does not repeat it."""
    place = piece.place
    return place.outer if place.opener is piece.block and place.outer else place


def draft_chunks(
    pieces: list[Piece], prices: dict[str, int], overlap: int, budget: Budget
) -> list[Draft]:
    room = budget.room
    # For each piece at which a chunk may start: its index, the first piece with any overlap,
    # and the tokens left for context. Then the same pieces as the planner wants them.
    options: list[tuple[int, int, int]] = []
    starts, ends, costs = [], [], []
    total = end = next_heading = 0  # tokens are counted back from the end of the document
    for index in range(len(pieces) - 1, -1, -1):
        piece = pieces[index]
        total -= piece.size
        if piece.cut == AFTER_HEADING and index and _stays_bound(pieces, index, end - total, room):
            continue
        opener = piece.frame.opener_size
        spare = room - opener - (end - total)
        place = piece.place
        price = prices[piece.cut]
        if place.opener is piece.block:
            place, next_heading = context_of(piece), total
        elif len(piece.text) % _FAVOURED_ODDS == 0 and piece.cut in _MAY_BE_FAVOURED:
            # Headings hold cuts in place too, so far from one the pull has to be stronger.
            price += prices[_FAVOURED] * (3 if next_heading - total > 2 * room else 1)
        context = place.size
        first = index
        if context > spare:
            context = spare
        elif overlap:
            first = _overlap_from(pieces, index, min(overlap, spare - context) - _LOST_SPACE)
            context += sum(earlier.size for earlier in pieces[first:index])
        options.append((index, first, spare))
        starts.append(total - opener - context)
        ends.append(end)
        costs.append(price)
        end = total + piece.frame.closer_size

    cuts = cheapest_cuts(starts[::-1], ends[::-1], costs[::-1], budget.target, room)
    chosen = [options[-1 - cut] for cut in cuts]
    stops = [*(fresh for fresh, _, _ in chosen[1:]), len(pieces)]
    return [
        _draft(pieces, first, fresh, stop, spare, budget.count)
        for (fresh, first, spare), stop in zip(chosen, stops, strict=False)
    ]


def _stays_bound(pieces: list[Piece], index: int, size: int, room: int) -> bool:
    """Whether `size` tokens from `index` fit in one chunk with all that they must follow."""
    while index and size <= room and pieces[index].cut == AFTER_HEADING:
        index -= 1
        size += pieces[index].size
    return size + pieces[index].frame.opener_size <= room


def _overlap_from(pieces: list[Piece], index: int, room: int) -> int:
    """The earliest piece from which whole sentences of the same section fit in `room`."""
    first, start = index, pieces[index]
    if start.block.kind != "prose" or start.cut in INSIDE_SENTENCE:
        return first
    for earlier in range(index - 1, -1, -1):
        piece = pieces[earlier]
        room -= piece.size
        block = piece.block
        if room < 0 or block.kind != "prose" or block.is_label or piece.place is not start.place:
            break
        if piece.cut not in INSIDE_SENTENCE:
            first = earlier
    return first


def _draft(
    pieces: list[Piece], first: int, fresh: int, stop: int, spare: int, count: Count
) -> Draft:
    head = pieces[first]
    place = context_of(head)
    line, terms = place.line, place.terms
    if place.size > spare:
        terms = clip(terms, spare, count)
        line = line and shorten_line(place.path, spare - count([terms])[0], count)
    whole = "".join([piece.text for piece in pieces[first:stop]])
    body = whole if head.block.kind == "code" else whole.lstrip()
    head_end = len(head.text) - len(whole) + len(body)
    body = body.rstrip()
    if stop < len(pieces) and (closer := pieces[stop].frame.closer):
        body = f"{body}\n{closer[:-1]}"
    repeated = terms + head.frame.opener
    context = line + repeated
    return Draft(first, fresh, stop, line, repeated, context + body, len(context) + head_end)


def size_by_parts(draft: Draft, pieces: list[Piece], count: Count) -> int:
    """For an additive tokenizer: a chunk differs from its pieces only in their outermost words."""
    text, end = draft.text, draft.head_end
    head = pieces[draft.first]
    size = head.size
    for piece in pieces[draft.first + 1 : draft.stop]:
        if text[end - 1] != "\n" and text[end] != " ":
            return count([text])[0]
        size += piece.size
        end += len(piece.text)
    if size == head.size:
        return count([text])[0]
    # What is counted again: all up to a space in the first piece, and all from one in the last.
    first, last = head.text, piece.text
    opening = found.start() if (found := _FIRST_SPACE.search(first)) else len(first)
    closing = last.rfind(" ", 0, len(last.rstrip()))
    if closing <= 0 or last[closing - 1].isspace():
        closing = 0
    new = text[: draft.head_end - len(first) + opening], text[end - len(last) + closing :]
    sizes = count([*new, first[:opening], last[closing:]])
    return size + sizes[0] + sizes[1] - sizes[2] - sizes[3]
