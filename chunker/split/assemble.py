"""Pieces into chunks: price the cuts, plan them, then build and count each text."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from chunker.config import Rules
from chunker.split.outline import Place, clip, shorten_line
from chunker.split.pieces import AFTER_HEADING, FORCED, IN_HEADING, Piece
from chunker.split.plan import cheapest_cuts
from chunker.tokens import Count

_INSIDE_SENTENCE = frozenset({"line", "clause", "word", "character"})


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
    block, place = piece.block, piece.place
    opens_place = block.kind == "heading" or (
        block.is_label and block.definition is not None and block.text[:-2] == block.definition.term
    )
    return place.outer if opens_place and place.outer else place


def draft_chunks(
    pieces: list[Piece], rules: Rules, prices: dict[str, int], count: Count, room: int
) -> list[Draft]:
    totals = list(accumulate([piece.size for piece in pieces], initial=0))
    starts, ends, contexts = [], [], []
    needed = closer = 0
    bound = False
    for index in reversed(range(len(pieces))):
        piece = pieces[index]
        # The least that a chunk from here can hold is all up to the next cut that is allowed.
        needed = piece.size + (needed if bound else closer)
        _, opener, _, next_closer = piece.frame
        block = piece.block
        context = (
            context_of(piece) if block.is_label or block.kind == "heading" else piece.place
        ).size
        if context + opener + needed > room:
            context = max(0, room - opener - needed)
        contexts.append(context)
        starts.append(totals[index] - opener - context)
        ends.append(totals[index + 1] + closer)
        closer, bound = next_closer, piece.cut == AFTER_HEADING
    for column in starts, ends, contexts:
        column.reverse()

    firsts = list(range(len(pieces)))
    if rules.overlap_tokens:
        for index in firsts[1:]:
            spare = min(
                rules.overlap_tokens,
                room - (ends[index] - starts[index]) - _bound_after(pieces, index),
            )
            firsts[index] = _overlap_from(pieces, index, spare)
            starts[index] -= totals[index] - totals[firsts[index]]

    target = min(rules.target_tokens, room)
    cuts = cheapest_cuts(starts, ends, [prices[piece.cut] for piece in pieces], target, room)
    return [
        _draft(pieces, firsts[fresh], fresh, stop, contexts[fresh], count)
        for fresh, stop in pairwise([*cuts, len(pieces)])
    ]


def _bound_after(pieces: list[Piece], index: int) -> int:
    stop = index + 1
    while (
        pieces[index].block.kind == "prose"
        and stop < len(pieces)
        and pieces[stop].cut == AFTER_HEADING
    ):
        stop += 1
    return sum(piece.size for piece in pieces[index + 1 : stop])


def _overlap_from(pieces: list[Piece], index: int, room: int) -> int:
    """The earliest piece from which whole sentences of the same section fit in `room`."""
    first, start = index, pieces[index]
    if start.block.kind != "prose" or start.cut in _INSIDE_SENTENCE:
        return first
    for earlier in range(index - 1, -1, -1):
        piece = pieces[earlier]
        room -= piece.size
        if (
            room < 0
            or piece.block.kind != "prose"
            or piece.block.is_label
            or piece.place is not start.place
        ):
            break
        if piece.cut not in _INSIDE_SENTENCE:
            first = earlier
    return first


def _draft(
    pieces: list[Piece], first: int, fresh: int, stop: int, context: int, count: Count
) -> Draft:
    head = pieces[first]
    place = context_of(head)
    line, terms = place.line, place.terms
    if context < place.size:
        terms = clip(terms, context, count)
        left = context - (count([terms])[0] if terms else 0)
        line = line and shorten_line(place.path, left, count)
    body = "".join([piece.text for piece in pieces[first:stop]]).rstrip()
    if head.block.kind != "code":
        body = body.lstrip()
    closer = pieces[stop].frame.closer if stop < len(pieces) else ""
    if closer:
        body = f"{body}\n{closer[:-1]}"
    repeated = terms + head.frame.opener
    return Draft(first, fresh, stop, line, repeated, line + repeated + body)
