"""A speed trick: a chunk's exact token count from its pieces', without counting it all again."""

from chunker.split.drafts import Draft
from chunker.tokens import Count


def size_from_pieces(draft: Draft, count: Count) -> int:
    """For an additive tokenizer, a chunk differs from its pieces only at its two ends."""
    head, *others = draft.pieces
    if not others:
        return count([draft.text])[0]
    before, size = head, 0
    for piece in others:
        if piece.offset and before.text[-1] != "\n" and piece.text[0] != " ":
            return count([draft.text])[0]  # a token may span these two pieces
        size += piece.size
        before = piece

    # The closing runs from the space before the last word.
    tail = before.text
    trimmed = tail.rstrip()
    start = trimmed.rfind(" ")
    if start <= 0 or tail[start - 1].isspace():
        start = 0
    # The first piece need not be counted again if it stands unchanged at the start of a line.
    opening = draft.opening.removesuffix(head.text)
    if opening == draft.opening or opening[-1:] not in "\n":
        opening = draft.opening
    else:
        size += head.size
    opening_size, closing_size, size_in_piece = count(
        [opening, trimmed[start:] + draft.closer, tail[start:]]
    )
    return opening_size + size + closing_size - size_in_piece
