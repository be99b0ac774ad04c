"""A piece: the text between two points where a document may be cut."""

from typing import Final

from chunker.blocks import Block
from chunker.cuts import CutReason
from chunker.split.outline import Scope
from chunker.tokens import Count

LEAST_ROOM: Final = 8  # tokens; text is not worth cutting to fit in fewer


class Frame:
    """What a part of a table, a list or code needs around it, to stand alone."""

    __slots__ = ("closer", "closer_size", "opener", "opener_size")

    def __init__(
        self, opener: str = "", opener_size: int = 0, closer: str = "", closer_size: int = 0
    ) -> None:
        self.opener = opener  # if a chunk starts at this piece
        self.opener_size = opener_size
        self.closer = closer  # if a chunk ends just before it
        self.closer_size = closer_size


NO_FRAME: Final = Frame()


class Piece:
    __slots__ = (
        "block",
        "cut",
        "frame",
        "offset",
        "repeated",
        "resumed",
        "scope",
        "size",
        "text",
    )

    def __init__(
        self,
        text: str,
        size: int,
        cut: CutReason,
        block: Block,
        scope: Scope,
        offset: int = 0,
        frame: Frame = NO_FRAME,
    ) -> None:
        self.text = text
        self.size = size  # in tokens
        self.cut = cut  # what a cut before it would part
        self.block = block
        self.scope = scope
        self.offset = offset  # in the block's text
        self.frame = frame
        self.repeated = 0  # characters at the start of `text` that say again what was said before
        self.resumed = 0  # those of them that a chunk which starts here can do without

    @property
    def context(self) -> Scope:
        """What a chunk names if it starts here: not the heading or term that it opens with."""
        scope = self.scope
        return scope.outer if scope.opener is self.block and scope.outer else scope

    def spell_out_frame(self, is_repeat: bool) -> None:
        """Put the frame's opener in the text, so that it is there wherever the chunk starts."""
        frame, self.frame = self.frame, NO_FRAME
        self.text, self.size = frame.opener + self.text, frame.opener_size + self.size
        if is_repeat:
            self.repeated += len(frame.opener)

    def with_text(self, text: str, size: int, offset: int) -> "Piece":
        return Piece(text, size, self.cut, self.block, self.scope, offset, self.frame)


class Budget:
    """Every piece fits in `room` tokens together with its frame."""

    def __init__(self, room: int, target: int, count: Count) -> None:
        self.room = room
        self.target = target
        self.count = count
        self.broken_laws: list[tuple[str, Piece]] = []  # by the name of their notice

    def beside(self, headings: int) -> int:
        """The room left by headings that should share the chunk, unless they leave next to none."""
        return self.room - headings if self.room - headings >= LEAST_ROOM else self.room

    def could_hold(self, whole: Piece) -> bool:
        return whole.size + whole.scope.size <= self.room
