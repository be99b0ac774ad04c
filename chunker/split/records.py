"""Drafts into `Chunk` records: kind, sections, location, links and id."""

from bisect import bisect_left
from typing import Any

import orjson

from chunker.blocks import ParsedDocument
from chunker.record import Chunk, Kind, Location, Section, chunk_id, quick_chunk
from chunker.split.drafts import Draft
from chunker.split.links import DeepLinks
from chunker.split.pieces import Piece


def chunks_of(
    drafts: list[Draft],
    pieces: list[Piece],
    document: ParsedDocument,
    source: str,
    metadata: dict[str, Any],
    links: DeepLinks | None,
) -> list[Chunk]:
    chunks = []
    encoded_metadata = orjson.dumps(metadata)  # decoded for each chunk, so that none shares it
    repeats: dict[str, int] = {}  # of each text, by the id of its first chunk
    for index, draft in enumerate(drafts):
        text, own = draft.text, draft.pieces
        id = first_id = chunk_id(source, text, 0)
        if repeat := repeats.get(first_id, 0):
            id = chunk_id(source, text, repeat)
        repeats[first_id] = repeat + 1
        lead = _first_below_headings(own)
        start_line, end_line, start_char, end_char, start_page, end_page = _location(
            draft, pieces, document
        )
        fields = {
            "id": id,
            "source": source,
            "index": index,
            "text": text,
            "body_start": len(draft.line),
            "token_count": draft.size,
            "chunk_kind": _kind(own),
            "heading_path": lead.scope.path,
            "sections": _sections(draft, links),
            "start_line": start_line,
            "end_line": end_line,
            "start_char": start_char,
            "end_char": end_char,
            "start_page": start_page,
            "end_page": end_page,
            "url": links.to(lead) if links else None,
            "metadata": orjson.loads(encoded_metadata) if metadata else {},
        }
        chunks.append(quick_chunk(fields))
    return chunks


def _first_below_headings(own: list[Piece]) -> Piece:
    for piece in own:
        if piece.block.kind != "heading":
            return piece
    return own[-1]


def _kind(own: list[Piece]) -> Kind:
    """The kind with most tokens. Headings count only where there is nothing else."""
    head = own[0]
    sizes: dict[Kind, int] = {"table": 0, "code": 0, "prose": 0, "heading": 0}
    sizes[head.block.kind] = head.frame.opener_size
    for piece in own:
        sizes[piece.block.kind] += piece.size
    table, code, prose, _ = sizes.values()
    if prose > table and prose > code:
        return "prose"
    return "code" if code > table else "table" if table else "heading"


def _sections(draft: Draft, links: DeepLinks | None) -> tuple[Section, ...]:
    sections = []
    last = member = draft.pieces[0]  # `member` is a piece of the section that is open
    start = len(draft.line)
    position = len(draft.opening) - len(last.text)
    for piece in draft.pieces:
        if piece.scope is not last.scope:
            scope, before = piece.scope, last.scope
            # A heading that only introduces a subsection counts towards that subsection.
            if scope.outer is before and last.block.kind == "heading":
                member = piece
            elif (
                piece.block.kind == "heading"
                or scope.path != before.path
                or scope.anchor != before.anchor
            ):
                sections.append(_section(member, start, links))
                member, start = piece, position
        position += len(piece.text)
        last = piece
    return (*sections, _section(member, start, links))


def _section(member: Piece, start: int, links: DeepLinks | None) -> Section:
    scope = member.scope
    return Section(scope.path, scope.anchor, start, links.to(member) if links else None)


def _location(draft: Draft, pieces: list[Piece], document: ParsedDocument) -> Location:
    head, tail = draft.pieces[0], draft.pieces[-1]
    block = tail.block
    end = len(block.text)
    if draft.stop < len(pieces) and pieces[draft.stop].block is block:
        end = pieces[draft.stop].offset
        if end <= tail.offset:  # the parts of a wide row all stand for the whole row
            rows = block.marks or []
            after = bisect_left(rows, (tail.offset + 1, 0))
            end = rows[after][0] if after < len(rows) else len(block.text)
    return document.locate(head.block, head.offset, block, end)
