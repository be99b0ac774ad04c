"""Token counters: one small interface over toktok, tiktoken, Hugging Face and plain functions."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import toktok

from chunker.errors import OptionError, needs_extra

if TYPE_CHECKING:
    import tiktoken
    import tokenizers

TokenizerSpec: TypeAlias = (
    "str | PathLike[str] | tiktoken.Encoding | tokenizers.Tokenizer | Callable[[str], int]"
)
Count = Callable[[list[str]], list[int]]

BUILT_IN = ("cl100k_base", "o200k_base")


@dataclass(frozen=True, slots=True)
class Tokenizer:
    name: str
    count: Count
    # Whether count(a + b) == count(a) + count(b) where `a` ends a line and `b` opens one that is
    # not blank, or `a` ends a word and `b` opens with a space. cl100k_base's pattern always parts
    # the text there. o200k_base's does not: it joins ".\n" to a "/" on the next line.
    additive: bool = False


def load_tokenizer(spec: TokenizerSpec) -> Tokenizer:
    if isinstance(spec, str | PathLike):
        return _by_name(fspath(spec))
    backend: Any = getattr(spec, "backend_tokenizer", spec)  # transformers wraps tokenizers
    if hasattr(backend, "encode_ordinary"):
        return Tokenizer(backend.name, partial(_count_tiktoken, backend))
    if hasattr(backend, "compile") or hasattr(backend, "encode_batch"):
        compiled = backend.compile() if hasattr(backend, "compile") else backend
        return Tokenizer("huggingface", partial(_count_hugging_face, compiled))
    if callable(spec):
        return Tokenizer(getattr(spec, "__name__", "function"), partial(_count_each, spec))
    raise OptionError(
        f"tokenizer must be a name, a path, a tokenizer or a function, not {type(spec).__name__}"
    )


def _by_name(name: str) -> Tokenizer:
    if name in BUILT_IN:
        return Tokenizer(name, partial(_count_built_in, name), additive=name == "cl100k_base")
    if name.startswith("hf:") or "/" in name or name.lower().endswith(".json"):
        return _load_hugging_face(name.removeprefix("hf:"))

    import tiktoken

    try:
        known = name in tiktoken.list_encoding_names()
        encoding = name if known else tiktoken.encoding_name_for_model(name)
    except KeyError:
        raise OptionError(
            f"unknown tokenizer {name!r}: use {' or '.join(BUILT_IN)}, a tiktoken encoding or "
            "model name, hf:MODEL, or the path of a tokenizer.json"
        ) from None
    try:
        return load_tokenizer(encoding if encoding in BUILT_IN else tiktoken.get_encoding(encoding))
    except OSError as error:
        raise OptionError(f"tiktoken could not download {encoding}: {error}") from None


def _count_built_in(name: str, texts: list[str]) -> list[int]:
    return list(map(_built_in(name), texts))


@cache
def _built_in(name: str) -> Callable[[str], int]:
    # The public batch_count spends 20 µs on each call, as much as on counting 2 KB.
    return toktok._encoding(name).count  # type: ignore[no-any-return]


def _load_hugging_face(name: str) -> Tokenizer:
    with needs_extra("huggingface", "A Hugging Face tokenizer"):
        import tokenizers

    path = Path(name, "tokenizer.json") if Path(name).is_dir() else Path(name)
    try:
        if path.suffix.lower() == ".json":
            label, tokenizer = path.name, tokenizers.Tokenizer.from_file(str(path))
        else:
            label, tokenizer = f"hf:{name}", tokenizers.Tokenizer.from_pretrained(name)
        return Tokenizer(label, partial(_count_hugging_face, tokenizer.compile()))
    except Exception as error:  # the hub client's errors have no common base
        raise OptionError(f"cannot load the tokenizer {name!r}: {error}") from None


def _count_hugging_face(tokenizer: tokenizers.CompiledTokenizer, texts: list[str]) -> list[int]:
    """Counts include the special tokens that the model adds, since they fill its window too."""
    return list(map(len, tokenizer.encode_batch(texts, padding=None, truncation=None)))


def _count_tiktoken(encoding: tiktoken.Encoding, texts: list[str]) -> list[int]:
    # tiktoken panics on a million spaces. No chunk holds such a run, so an estimate will do.
    return [
        sum(len(encoding.encode_ordinary(part)) for part in re.findall(r"(?s).{1,100000}", text))
        if len(text) > 500_000
        else len(encoding.encode_ordinary(text))
        for text in texts
    ]


def _count_each(count: Callable[[str], int], texts: list[str]) -> list[int]:
    return [count(text) for text in texts]
