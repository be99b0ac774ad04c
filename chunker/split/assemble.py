"""Pieces into texts: price the cuts, plan them, and build what lies between."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from chunker.config import Rules
from chunker.split.boundaries import INSIDE_SENTENCE
from chunker.split.outline import Place, clip, shorten_line
from chunker.split.pieces import AFTER_HEADING, FORCED, IN_HEADING, Budget, Piece
from chunker.split.plan import cheapest_cuts
from chunker.tokens import Count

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
    size: int = 0


def integer_prices(rules: Rules) -> dict[str, int]:
    """Prices in the planner's unit, which is squared tokens."""
    unit = rules.target_tokens**2 / rules.weight
    prices = {name: round(price * unit) for name, price in rules.prices.items()}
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
    totals = list(accumulate([piece.size for piece in pieces], initial=0))
    starts, ends, spares = [], [], []
    needed = closer = 0
    is_bound = False
    for index in reversed(range(len(pieces))):
        piece = pieces[index]
        # The least that a chunk from here can hold is all up to the next cut that is allowed.
        needed = piece.size + (needed if is_bound else closer)
        _, opener, _, next_closer = piece.frame
        spare = room - opener - needed
        context = context_of(piece).size
        if context > spare:
            context = max(spare, 0)
        spares.append(spare)
        starts.append(totals[index] - opener - context)
        ends.append(totals[index + 1] + closer)
        closer, is_bound = next_closer, piece.cut == AFTER_HEADING
    for column in starts, ends, spares:
        column.reverse()

    firsts = list(range(len(pieces)))
    for index in firsts[1:] if overlap else ():
        left = min(overlap, spares[index] - pieces[index].place.size) - _LOST_SPACE
        firsts[index] = _overlap_from(pieces, index, left)
        starts[index] -= totals[index] - totals[firsts[index]]

    cuts = cheapest_cuts(starts, ends, [prices[piece.cut] for piece in pieces], budget.target, room)
    return [
        _draft(pieces, firsts[fresh], fresh, stop, max(spares[fresh], 0), budget.count)
        for fresh, stop in pairwise([*cuts, len(pieces)])
    ]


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
    body = "".join([piece.text for piece in pieces[first:stop]]).rstrip()
    if head.block.kind != "code":
        body = body.lstrip()
    if stop < len(pieces) and (closer := pieces[stop].frame.closer):
        body = f"{body}\n{closer[:-1]}"
    repeated = terms + head.frame.opener
    return Draft(first, fresh, stop, line, repeated, line + repeated + body)


def size_by_parts(draft: Draft, pieces: list[Piece], count: Count) -> int:
    """For an additive tokenizer: only a chunk's two ends differ from pieces counted before."""
    text = draft.text
    inner = pieces[draft.first + 1 : draft.stop - 1]
    head = pieces[draft.first]
    start = len(draft.line) + len(draft.repeated)
    start += len(head.text if head.block.kind == "code" else head.text.lstrip())
    size, end = 0, start
    for piece in inner:
        if text[end - 1] != "\n" and text[end] != " ":
            return count([text])[0]
        size += piece.size
        end += len(piece.text)
    if not inner or (text[end - 1] != "\n" and text[end] != " "):
        return count([text])[0]
    return size + sum(count([text[:start], text[end:]]))
