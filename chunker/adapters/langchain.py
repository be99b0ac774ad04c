"""A LangChain `TextSplitter`."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from hashlib import sha256
from typing import Any, Self

from chunker.adapters.metadata import chunk_metadata
from chunker.api import Chunker
from chunker.errors import needs_extra

with needs_extra("langchain", "The LangChain splitter"):
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter

PART_KEYS = ("page", "page_number", "row", "seq_num")  # how loaders number the parts of one source


class EvenTextSplitter(TextSplitter):
    """Takes the place of `RecursiveCharacterTextSplitter`. Other options go to `Chunker`.

    Sizes are in tokens, or in what `length_function` counts. `format` is not guessed from a
    source's extension, because most loaders have already turned the file into text.
    """

    def __init__(
        self,
        chunk_size: int | None = None,
        chunk_overlap: int | None = None,
        length_function: Callable[[str], int] | None = None,
        *,
        add_start_index: bool = False,
        format: str = "markdown",
        **options: Any,
    ) -> None:
        aliased: dict[str, Any] = {
            "max_tokens": chunk_size,
            "overlap_tokens": chunk_overlap,
            "tokenizer": length_function,
        }
        self.chunker, self.format = Chunker(**aliased | options), format
        rules = self.chunker.rules
        super().__init__(rules.max_tokens, rules.overlap_tokens, add_start_index=add_start_index)

    @classmethod
    def from_tiktoken_encoder(  # type: ignore[override]
        cls, encoding_name: str | None = None, model_name: str | None = None, **options: Any
    ) -> Self:
        """Unlike LangChain's, it needs no download for the built-in encodings."""
        return cls(tokenizer=model_name or encoding_name, **options)

    @classmethod
    def from_huggingface_tokenizer(cls, tokenizer: Any, **options: Any) -> Self:
        """Unlike LangChain's, it counts the special tokens that the model adds."""
        return cls(tokenizer=tokenizer, **options)

    def split_text(self, text: str) -> list[str]:
        return [chunk.text for chunk in self.chunker.chunk(text, self.format)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        documents = []
        seen: Counter[str] = Counter()
        for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True):
            source = _source(text, metadata)
            seen[source] += 1
            if seen[source] > 1:  # a store would keep only one of two chunks with one id
                source = f"{source}#{seen[source]}"
            for chunk in self.chunker.chunk(text, self.format, source=source):
                merged = chunk_metadata(chunk) | deepcopy(metadata)
                if self._add_start_index and chunk.start_char is not None:
                    merged["start_index"] = chunk.start_char
                documents.append(Document(chunk.text, id=chunk.id, metadata=merged))
        return documents


def _source(text: str, metadata: dict[Any, Any]) -> str:
    """What tells this document from others, in this call or another."""
    if not metadata.get("source"):
        return sha256(ascii((text, metadata)).encode()).hexdigest()
    parts = (f"#{key}={metadata[key]}" for key in PART_KEYS if key in metadata)
    return f"{metadata['source']}{''.join(parts)}"
