"""The stages from a document's blocks to its chunks, in order."""

from typing import Any, NamedTuple

from chunker.blocks import ParsedDocument
from chunker.config import MIN_TOKENS, Rules
from chunker.errors import InputError, OptionError
from chunker.explanation import Explanation
from chunker.record import Chunk
from chunker.split.baselines import greedy_baseline, structural_baseline
from chunker.split.cutter import pieces_of
from chunker.split.drafts import Draft, draft_chunks
from chunker.split.links import DeepLinks, check_template, document_url
from chunker.split.notices import cuts_of, notices_of, tables_split
from chunker.split.outline import scopes_of
from chunker.split.pieces import Budget, Piece
from chunker.split.prices import Prices
from chunker.split.records import chunks_of
from chunker.split.recount import size_from_pieces
from chunker.tokens import Tokenizer


class _Layout(NamedTuple):
    block_sizes: list[int]
    pieces: list[Piece]
    drafts: list[Draft]
    broken_laws: list[tuple[str, Piece]]


class Splitter:
    def __init__(self, rules: Rules, tokenizer: Tokenizer) -> None:
        self.rules = rules
        self.tokenizer = tokenizer
        self.prices = Prices(rules)
        # Tokens that a model adds to every text, such as [CLS] and [SEP].
        self.overhead = 0 if tokenizer.additive else tokenizer.count([""])[0]
        self.room = rules.max_tokens - self.overhead
        self.count = tokenizer.count if tokenizer.additive else self._count_parts
        if self.room < MIN_TOKENS // 2:
            raise OptionError(f"the tokenizer counts {self.overhead} tokens in an empty text")
        if rules.url_template:
            check_template(rules.url_template)

    def chunk(self, document: ParsedDocument, source: str, metadata: dict[str, Any]) -> list[Chunk]:
        _, pieces, drafts, _ = self._lay_out(document)
        links = self._links(document, source, metadata)
        return chunks_of(drafts, pieces, document, source, metadata, links)

    def explain(
        self, document: ParsedDocument, source: str, metadata: dict[str, Any]
    ) -> Explanation:
        sizes, pieces, drafts, broken_laws = self._lay_out(document)
        links = self._links(document, source, metadata)
        chunks = chunks_of(drafts, pieces, document, source, metadata, links)
        before = structural_baseline(document.blocks, sizes, pieces, self.room)
        if not self.tokenizer.additive:
            counts = self.tokenizer.count([sample.text for sample in before])
            before = [s._replace(token_count=n) for s, n in zip(before, counts, strict=True)]
        headings = [block.kind for block in document.blocks].count("heading")
        for draft, chunk in zip(drafts, chunks, strict=True):
            if chunk.chunk_kind == "heading":  # these were merged with no text
                headings -= [piece.offset for piece in draft.pieces].count(0)
        return Explanation(
            source=source,
            chunks=chunks,
            cuts=cuts_of(drafts, pieces),
            notices=[*document.notices, *notices_of(drafts, pieces, broken_laws, document)],
            dropped=+document.dropped if document.dropped else {},
            tables_split=tables_split(drafts, pieces),
            headings_merged=headings,
            before=before,
            greedy=[size + self.overhead for size in greedy_baseline(pieces, self.room)],
        )

    def _links(
        self, document: ParsedDocument, source: str, metadata: dict[str, Any]
    ) -> DeepLinks | None:
        template = self.rules.url_template
        url = document_url(template, source, metadata) if template else None
        return DeepLinks(url, document, self.rules.slugs) if url else None

    def _lay_out(self, document: ParsedDocument) -> _Layout:
        rules, count, room = self.rules, self.count, self.room
        sizes = count([block.text for block in document.blocks])
        scopes = scopes_of(document, rules, count)
        while True:
            budget = Budget(room, min(rules.target_tokens, room), count)
            pieces = pieces_of(document.blocks, sizes, scopes, rules, budget)
            drafts = draft_chunks(pieces, self.prices, rules.overlap_tokens, budget)
            longest = self._measure(drafts)
            if longest <= rules.max_tokens:
                return _Layout(sizes, pieces, drafts, budget.broken_laws)
            # A text can have more tokens than its parts do, so the plan needs more slack.
            room = max(room * rules.max_tokens // longest, room * 3 // 4)
            if room < 4:
                raise InputError(f"one character has more than {rules.max_tokens} tokens")

    def _measure(self, drafts: list[Draft]) -> int:
        if self.tokenizer.additive:
            sizes = [size_from_pieces(draft, self.count) for draft in drafts]
        else:
            sizes = self.tokenizer.count([draft.text for draft in drafts])
        for draft, size in zip(drafts, sizes, strict=True):
            draft.size = size
        return max(sizes, default=0)

    def _count_parts(self, texts: list[str]) -> list[int]:
        return [max(size - self.overhead, 1) for size in self.tokenizer.count(texts)]
