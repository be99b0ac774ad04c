"""Blocks into pieces: every place where a document may be cut, and what a cut there entails."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from chunker.config import Rules
from chunker.model import Block, Code, Heading, Table
from chunker.split.outline import Place
from chunker.split.prose import Part, take_apart
from chunker.split.wide_rows import Narrower
from chunker.tokens import Count

# Cuts that the rules do not price. The first two are made only where the cap leaves no other.
AFTER_HEADING, IN_HEADING, FORCED = "after_heading", "in_heading", "forced"
HEADING_CUTS = ("", "h1", "h2", "h3", "h4", "h5", "h6")

_CODE_LINE = re.compile(r"(?:[^\S\n]*+\n)*+.*+\n(?:[^\S\n]*+\n)*+")
_LEAST_ROOM = 8


class Frame(NamedTuple):
    """What a chunk needs around a part of a table or of code, for the part to stand alone."""

    opener: str = ""  # if the chunk starts at this piece
    opener_size: int = 0
    closer: str = ""  # if the chunk ends just before it
    closer_size: int = 0


NO_FRAME = Frame()


@dataclass(slots=True)
class Piece:
    text: str
    size: int
    cut: str  # what a cut before it would part: the key of its price
    block: Block
    place: Place
    offset: int = 0  # in the block's text
    frame: Frame = NO_FRAME


class Cutter:
    """Makes the pieces of one document, each of which fits in `room` tokens with its frame."""

    def __init__(self, rules: Rules, count: Count, room: int) -> None:
        self.rules = rules
        self.count = count
        self.room = room
        self.pieces: list[Piece] = []

    def cut(self, blocks: list[Block], sizes: list[int], places: list[Place]) -> list[Piece]:
        rules, pieces = self.rules, self.pieces
        wish = 0 if rules.overlap_tokens else int(rules.prose_share * rules.max_tokens)
        half = rules.max_tokens // 2 + 1  # a size includes the block's closing line break
        last = len(blocks) - 1
        while last >= 0 and blocks[last].kind == "heading":
            last -= 1
        trailing = sum(sizes[last + 1 :])
        leading = 0  # tokens of the headings directly above
        previous = Block("heading", "", 0, 0)

        for index, (block, size, place) in enumerate(zip(blocks, sizes, places, strict=True)):
            kind = block.kind
            if leading or index > last:
                cut = AFTER_HEADING
            elif type(block) is Heading:
                cut = FORCED if block.level in rules.split_levels else HEADING_CUTS[block.level]
            elif previous.is_label:
                cut = "label"
            elif block.is_label and block.definition is not previous.definition:
                cut = "term"
            elif previous.kind == "prose" and (kind != "prose" or previous.text[-3:] == ":\n\n"):
                cut = "lead_in"
            else:
                cut = "item" if block.text[0] == " " or previous.text[-2:] != "\n\n" else "block"
            piece = Piece(block.text, size, cut, block, place)

            after = trailing if index == last else 0
            if kind == "heading":
                self._add_heading(piece)
            elif kind == "prose":
                small = half if block.is_formula else wish
                if size <= small and size + leading + after + place.size <= self.room:
                    pieces.append(piece)
                else:
                    self._add_prose(piece, wish, leading + after)
            elif size <= half:
                pieces.append(piece)
            elif isinstance(block, Table):
                self._add_table(piece, block, leading, after)
            elif isinstance(block, Code):
                self._add_code(piece, block, leading + after)
            leading = leading + size if kind == "heading" else 0
            previous = block
        return pieces

    def _beside(self, taken: int) -> int:
        """The room left by text that should share a chunk, unless it leaves next to none."""
        return self.room - taken if self.room - taken >= _LEAST_ROOM else self.room

    def _add_heading(self, whole: Piece) -> None:
        if whole.size <= self.room - _LEAST_ROOM:
            self.pieces.append(whole)
            return
        start = len(self.pieces)
        self._add_parts(whole, 0, _LEAST_ROOM)
        for piece in self.pieces[start + 1 :]:
            piece.cut = IN_HEADING

    def _add_prose(self, whole: Piece, wish: int, headings: int) -> None:
        room = self._beside(headings)
        self._add_parts(whole, wish, max(room - whole.place.size, min(room, self.room // 3)))

    def _add_parts(self, whole: Piece, wish: int, room: int) -> None:
        block, place = whole.block, whole.place
        parts = take_apart(Part(whole.text, whole.size, 0, whole.cut), wish, room, self.count)
        self.pieces += [Piece(text, size, cut, block, place, at) for text, size, at, cut in parts]

    def _fits(self, whole: Piece) -> bool:
        return whole.size + whole.place.size <= self.room

    def _add_table(self, whole: Piece, table: Table, leading: int, trailing: int) -> None:
        head, place = table.caption + table.header, whole.place
        rows = [row + "\n" for row in table.text[len(head) :].rstrip("\n").split("\n")]
        rows[-1] += "\n"
        *sizes, caption_size, header_size = self.count([*rows, table.caption, table.header])
        caption_size = caption_size if table.caption else 0
        repeat_caption = caption_size + header_size + max(sizes) <= self.room // 2
        frame = (
            Frame(head, caption_size + header_size)
            if repeat_caption
            else Frame(table.header, header_size)
        )
        offsets = list(accumulate(map(len, rows), initial=len(head)))
        row_cut = "fitting_block" if self._fits(whole) else "row"
        cut, narrower = whole.cut, None
        opening = frame  # what the next row must bring along, as no header stands above it

        if table.caption and not repeat_caption:
            caption = Piece(table.caption, caption_size, cut, table, place)
            self._add_prose(caption, self.room, leading)
            cut, leading = "label", 0
        for index, (row, size, offset) in enumerate(zip(rows, sizes, offsets, strict=False)):
            room = self.room
            if index == 0 or index == len(rows) - 1:
                room = self._beside(leading * (index == 0) + trailing * (index == len(rows) - 1))
            if frame.opener_size + size > room:
                narrower = narrower or Narrower(table.header, self.rules.target_tokens, self.count)
                if opening.opener and repeat_caption and index == 0 and table.caption:
                    self.pieces.append(Piece(table.caption, caption_size, cut, table, place))
                    cut = "label"
                if not opening.opener:
                    self._end_table()
                # The heading line is worth keeping where it leaves the cells enough room.
                room = max(room - place.size, min(room, self.room * 2 // 3))
                texts = list(narrower.parts(row, room))
                for text, size in zip(texts, self.count(texts), strict=True):
                    self.pieces.append(Piece(text, size, cut, table, place, offset))
                    cut = "cell"
                opening = frame
            elif opening.opener:
                offset = offset if index else len(head) - len(opening.opener)
                size += opening.opener_size
                self.pieces.append(Piece(opening.opener + row, size, cut, table, place, offset))
                opening = NO_FRAME
            else:
                self.pieces.append(Piece(row, size, cut, table, place, offset, frame))
            cut = row_cut

    def _end_table(self) -> None:
        last = self.pieces[-1]
        last.text += "\n"
        last.size = self.count([last.text])[0]

    def _add_code(self, whole: Piece, code: Code, headings: int) -> None:
        text, place = code.text, whole.place
        opener, closer = f"{code.fence}{code.language}\n", f"{code.fence}\n"
        opener_size, closer_size = self.count([opener, closer])
        frame = Frame(opener, opener_size, closer, closer_size + 1)
        start, end = text.index("\n") + 1, text.rstrip().rindex("\n") + 1
        lines = _CODE_LINE.findall(text, start, end)
        if not lines or self.count([text[:start]])[0] > self.room // 2:
            # A long fence line is no frame: all of it goes on as the first line of code.
            lines.insert(0, text[:start].strip().lstrip("`~") + "\n")
            first, start = opener, 0
        else:
            first = text[:start]
        room = self.room - max(opener_size, self.count([first])[0]) - frame.closer_size - 1
        if room < _LEAST_ROOM or not "".join(lines).strip():
            self._add_prose(whole, 0, headings)
            return

        inside = "fitting_block" if self._fits(whole) else ""
        cut, pieces, begin = whole.cut, self.pieces, len(self.pieces)
        for line, size in zip(lines, self.count(lines), strict=True):
            if size <= room:
                pieces.append(Piece(line, size, cut, code, place, start, frame))
            else:
                narrow = max(room - headings - place.size, room // 2)
                parts = take_apart(Part(line, size, start, cut), narrow, narrow, self.count)
                pieces += [Piece(t, n, c, code, place, at, frame) for t, n, at, c in parts]
            start += len(line)
            cut = inside or ("code_gap" if line.endswith("\n\n") else "code_line")

        head, tail = pieces[begin], pieces[-1]
        head.text, head.offset, head.frame = first + head.text, 0, NO_FRAME
        tail.text += text[end:]
        head.size, tail.size = self.count([head.text, tail.text])
