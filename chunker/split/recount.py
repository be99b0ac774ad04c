"""A speed trick: a chunk's exact token count from its pieces', without counting it all again."""

from chunker.split.drafts import Draft
from chunker.tokens import Count


def size_from_pieces(draft: Draft, count: Count) -> int:
    """For an additive tokenizer, a chunk differs from its pieces only at its two ends."""
    before, *others = draft.pieces
    size = 0
    for piece in others:
        if piece.offset and before.text[-1] != "\n" and piece.text[0] != " ":
            return count([draft.text])[0]  # a token may span these two pieces
        size += piece.size
        before = piece
    if not others:
        return count([draft.text])[0]

    # The closing runs from the space before the last word.
    tail = before.text
    trimmed = tail.rstrip()
    start = trimmed.rfind(" ")
    if start <= 0 or tail[start - 1].isspace():
        start = 0
    opening, closing, as_counted = count(
        [draft.opening, trimmed[start:] + draft.closer, tail[start:]]
    )
    return opening + size + closing - as_counted
