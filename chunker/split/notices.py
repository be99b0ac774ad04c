"""What a report says of the cuts: why each was made, what it added, and which laws it broke."""

from collections.abc import Iterator
from typing import Final

from chunker.blocks import ParsedDocument
from chunker.cuts import CutReason
from chunker.explanation import Cut, Notice
from chunker.split.boundaries import LEVELS
from chunker.split.drafts import Draft
from chunker.split.pieces import Piece

_IN_LINE: Final = frozenset(level.reason for level in LEVELS)
_AT_HEADING: Final = frozenset({CutReason.AFTER_HEADING, CutReason.IN_HEADING})
_MESSAGES: Final = {
    "heading-apart": "headings do not fit in one chunk with their text",
    "long-line": "a line of code is longer than a chunk",
    "wide-row": "a table row does not fit in one chunk with its whole header",
    "short-heading-line": "the heading line is shortened to fit",
}


def cuts_of(drafts: list[Draft], pieces: list[Piece]) -> list[Cut]:
    cuts = []
    for draft in drafts:
        repeated = len(draft.repeated)
        if draft.first < draft.fresh:
            overlap = "".join([piece.text for piece in pieces[draft.first : draft.fresh]])
            repeated += len(overlap.lstrip())
        reason = pieces[draft.fresh].cut if draft.fresh else CutReason.START
        cuts.append(Cut(reason, repeated, _added_later(draft), draft.straddles))
    return cuts


def _added_later(draft: Draft) -> tuple[tuple[int, int], ...]:
    spans = []
    head = draft.pieces[0]
    position = len(draft.opening) - len(head.text)
    for piece in draft.pieces:
        if piece.repeated:
            dropped = piece.resumed if piece is head else 0
            if piece.repeated > dropped:
                spans.append((position + dropped, min(position + piece.repeated, len(draft.text))))
        position += len(piece.text)
    if draft.closer:
        spans.append((len(draft.text) - len(draft.closer) + 1, len(draft.text)))
    return tuple(spans)


def notices_of(
    drafts: list[Draft],
    pieces: list[Piece],
    broken_laws: list[tuple[str, Piece]],
    document: ParsedDocument,
) -> list[Notice]:
    """A notice for each block or section where the cap forced what is otherwise never done."""
    notices = {}
    for rule, piece in [*broken_laws, *_broken_by_cuts(drafts, pieces)]:
        block, offset = piece.block, piece.offset
        subject = piece.context.path if rule == "short-heading-line" else block
        if (rule, subject) not in notices:
            line = document.locate(block, offset, block, len(block.text)).start_line
            notices[rule, subject] = Notice(rule, _MESSAGES[rule], line)
    return sorted(notices.values(), key=lambda notice: notice.line or 0)


def _broken_by_cuts(drafts: list[Draft], pieces: list[Piece]) -> Iterator[tuple[str, Piece]]:
    for draft in drafts:
        head = pieces[draft.fresh]
        if draft.fresh and head.cut in _AT_HEADING:
            yield "heading-apart", head
        elif head.offset and head.block.kind == "code" and head.cut in _IN_LINE:
            yield "long-line", head
        if draft.is_line_shortened:
            yield "short-heading-line", head


def tables_split(drafts: list[Draft], pieces: list[Piece]) -> int:
    parted = set()
    for draft in drafts[1:]:
        block = pieces[draft.fresh].block
        if block.kind == "table" and block is pieces[draft.fresh - 1].block:
            parted.add(block)
    return len(parted)
