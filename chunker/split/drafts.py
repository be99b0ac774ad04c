"""Pieces into texts: plan the cuts, and write what lies between."""

from itertools import pairwise

from chunker.split.openings import opening_of
from chunker.split.pieces import Budget, Piece
from chunker.split.plan import cheapest_cuts
from chunker.split.prices import Prices
from chunker.split.runs import overlap_from, runs_of
from chunker.tokens import Count


class Draft:
    """A chunk's text, from `pieces[first:stop]`. Those before `fresh` are overlap."""

    def __init__(
        self, pieces: list[Piece], first: int, fresh: int, stop: int, spare: int, count: Count
    ) -> None:
        """`spare` is the most tokens that its heading line, headings and terms may take."""
        self.first = first
        self.fresh = fresh
        self.stop = stop
        self.pieces = own = pieces[first:stop]
        head = own[0]
        scope = head.context
        shared = scope.shared_with(own[-1].scope)  # and so with all between, as sections nest
        self.line, repeated, self.is_line_shortened = opening_of(scope, shared, spare, count)
        self.repeated = repeated + head.frame.opener
        self.straddles = head.block.kind != "heading" and shared.heading is not scope.heading
        closer = pieces[stop].frame.closer if stop < len(pieces) else ""
        self.closer = closer and f"\n{closer[:-1]}"

        texts = [piece.text for piece in own]
        lead = texts[0][head.resumed :]
        if head.block.kind != "code":
            lead = lead.lstrip()
        self.opening = texts[0] = f"{self.line}{self.repeated}{lead}"  # through its first piece
        texts[-1] = texts[-1].rstrip() + self.closer
        self.text = "".join(texts)
        self.size = 0  # in tokens, once it is measured


def draft_chunks(pieces: list[Piece], prices: Prices, overlap: int, budget: Budget) -> list[Draft]:
    runs, spares = runs_of(pieces, prices, overlap, budget.room)
    cuts = cheapest_cuts(runs, budget.target, budget.room)
    drafts = []
    for fresh, stop in pairwise([*cuts, len(pieces)]):
        first = overlap_from(pieces, fresh, overlap, spares[fresh]) if overlap else fresh
        drafts.append(Draft(pieces, first, fresh, stop, spares[fresh], budget.count))
    return drafts
