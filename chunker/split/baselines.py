"""What simpler splitters would make of the same blocks, for a report to compare with."""

from itertools import groupby
from operator import attrgetter

from chunker.blocks import Block
from chunker.explanation import BaselineChunk
from chunker.record import Kind
from chunker.split.pieces import Piece


def structural_baseline(
    blocks: list[Block], sizes: list[int], pieces: list[Piece], room: int
) -> list[BaselineChunk]:
    """Each heading, table and code block alone and uncut; the prose between packed up to `room`.

    Texts keep their closing line breaks, so their sizes are sums of sizes that are known already.
    """
    samples = []
    prose: list[str] = []
    used = 0
    for kind, size, text in _parts(blocks, sizes, pieces, room):
        if prose and (kind != "prose" or used + size > room):
            samples.append(BaselineChunk("prose", used, "".join(prose)))
            prose, used = [], 0
        if kind == "prose":
            prose.append(text)
            used += size
        else:
            samples.append(BaselineChunk(kind, size, text))
    if prose:
        samples.append(BaselineChunk("prose", used, "".join(prose)))
    return samples


def _parts(
    blocks: list[Block], sizes: list[int], pieces: list[Piece], room: int
) -> list[tuple[Kind, int, str]]:
    """The kind, size and text of each block, or of each of its pieces if it is overlong prose."""
    parts: list[tuple[Kind, int, str]] = []
    by_block: dict[Block, list[Piece]] = {}
    for block, size in zip(blocks, sizes, strict=True):
        if size <= room or block.kind != "prose":
            parts.append((block.kind, size, block.text))
            continue
        by_block = by_block or {key: list(own) for key, own in groupby(pieces, attrgetter("block"))}
        parts += [("prose", piece.size, piece.text) for piece in by_block[block]]
    return parts


def greedy_baseline(pieces: list[Piece], room: int) -> list[int]:
    """Sizes when each chunk, with the same context, takes pieces until the next does not fit."""
    sizes = []
    used = room
    for piece in pieces:
        used += piece.size
        if used > room:
            sizes.append(used - piece.size)
            used = min(room, piece.context.size + piece.frame.opener_size + piece.size)
    return [*sizes, used][1:]
