"""What each possible cut costs, in the planner's unit, which is squared tokens."""

from typing import Final
from zlib import crc32

from chunker.config import Rules
from chunker.cuts import CutReason
from chunker.split.pieces import Piece

_ONE_STICKY_IN: Final = 13
# Multiples of the rules' stickiness. Rows give the planner no other reason to prefer a cut.
_PULLS: Final = {CutReason.BLOCK: 3, CutReason.ITEM: 3, CutReason.ROW: 5}


class Prices:
    def __init__(self, rules: Rules) -> None:
        unit = rules.target_tokens**2 / rules.weight
        self.by_reason = {
            CutReason(key): round(price * unit) for key, price in rules.prices.items()
        }
        self.straddling = round(rules.straddle_price * unit)
        self.joining = round(rules.join_price * unit)
        self.discount = round(rules.stickiness * unit)
        dearest = max(
            self.discount, self.straddling, self.joining, *map(abs, self.by_reason.values())
        )
        never = 100 * (dearest + rules.max_tokens**2)
        self.by_reason[CutReason.IN_HEADING] = never
        self.by_reason[CutReason.AFTER_HEADING] = 2 * never
        self.by_reason[CutReason.FORCED] = -never

    def discount_for(self, piece: Piece) -> int:
        """Of a cut before a piece that is far from any heading.

        A heading holds the cuts near it in place when the document is edited. Far from one, some
        cuts are sticky instead: they get a discount, so that plans tend to keep them. They are
        drawn by content, since the rows of a regular table all have one length.
        """
        if piece.cut in _PULLS and crc32(piece.text.encode()) % _ONE_STICKY_IN == 0:
            return _PULLS[piece.cut] * self.discount
        return 0
