"""The dense arm of hybrid search: the user's own vectors, or a local ONNX embedding model."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from chunker.config import load_table
from chunker.errors import InputError, needs_extra
from chunker.search.bm25 import Floats

_RULES = load_table("search")["dense"]


class Dense(Protocol):
    def embed(self, chunks: Sequence[str], queries: Sequence[str]) -> tuple[Floats, Floats]:
        """A vector for each chunk and for each query. They are compared by their cosine."""


class Vectors:
    """Arrays or .npy files: a row for each chunk and for each query, in their order."""

    def __init__(
        self, chunks: ArrayLike | PathLike[str], queries: ArrayLike | PathLike[str]
    ) -> None:
        self._chunks, self._queries = _matrix(chunks, "chunk"), _matrix(queries, "query")
        if (ours := self._chunks.shape[1]) != (theirs := self._queries.shape[1]):
            raise InputError(f"chunk vectors have {ours} dimensions, but query vectors {theirs}")

    def embed(self, chunks: Sequence[str], queries: Sequence[str]) -> tuple[Floats, Floats]:
        for name, vectors, texts in (
            ("chunk", self._chunks, chunks),
            ("query", self._queries, queries),
        ):
            if len(vectors) != len(texts):
                raise InputError(f"expected {len(texts)} {name} vectors, found {len(vectors)}")
        return self._chunks, self._queries


def _matrix(source: ArrayLike | PathLike[str], name: str) -> Floats:
    is_path = isinstance(source, str | PathLike)
    where = source if is_path else f"the {name} vectors"
    try:
        matrix = np.asarray(np.load(source) if is_path else source, dtype=np.float32)  # type: ignore[arg-type]
    except (ValueError, TypeError, EOFError):
        raise InputError(f"{where}: not an array of numbers, as numpy.save writes") from None
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise InputError(f"{where}: expected a row of finite numbers for each {name}")
    return matrix


class OnnxModel:
    """A mean-pooled embedding model: a folder, or a name on the Hugging Face hub.

    It needs `tokenizer.json`, and `onnx/model.onnx` or `model.onnx`. Vectors are kept in `cache`
    under a hash of the model and the text, so only new text is embedded again.
    """

    def __init__(self, model: str | PathLike[str], cache: Path | None = None) -> None:
        # Both libraries report usage unless told otherwise, onnxruntime from its import on.
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        with needs_extra("dense", "An embedding model"):
            import onnxruntime
            import tokenizers

        onnxruntime.disable_telemetry_events()
        try:
            files = _model_file(model, "tokenizer.json"), _model_file(model, "onnx/model.onnx")
            tokenizer = tokenizers.Tokenizer.from_file(str(files[0]))
            self._session = onnxruntime.InferenceSession(
                files[1], providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # none of the three libraries raises anything narrower
            cause = " ".join(str(error).split())
            raise InputError(f"cannot load the ONNX model {str(model)!r}: {cause}") from None
        # The file's own settings may cut every text at 128 tokens.
        tokenizer.truncation = tokenizers.Truncation(_RULES["max_tokens"])
        tokenizer.padding = tokenizers.Padding()
        self._tokenizer = tokenizer.compile()
        self._identity = str(_RULES["max_tokens"]).encode()
        for path in files:
            with path.open("rb") as file:
                self._identity += hashlib.file_digest(file, "sha256").digest()
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._cache = cache or home / "evenchunk" / "embeddings.sqlite"

    def embed(self, chunks: Sequence[str], queries: Sequence[str]) -> tuple[Floats, Floats]:
        self._cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._cache, timeout=60)) as cache:
                cache.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
                )
                return self._cached(chunks, cache), self._cached(queries, cache)
        except sqlite3.Error as error:
            raise InputError(f"{self._cache}: {error}; this cache is safe to delete") from None

    def _cached(self, texts: Sequence[str], cache: sqlite3.Connection) -> Floats:
        keys = {text: hashlib.sha256(self._identity + text.encode()).digest() for text in texts}
        vectors: dict[str, bytes] = {}
        for text, key in keys.items():
            for (vector,) in cache.execute("SELECT vector FROM vectors WHERE key = ?", [key]):
                vectors[text] = vector
        missing = sorted((text for text in keys if text not in vectors), key=len)  # less padding
        for start in range(0, len(missing), _RULES["batch_size"]):
            batch = missing[start : start + _RULES["batch_size"]]
            vectors.update(zip(batch, (row.tobytes() for row in self._run(batch)), strict=True))
            with cache:  # an interrupted run keeps what it has done
                rows = [(keys[text], vectors[text]) for text in batch]
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return np.stack([np.frombuffer(vectors[text], dtype=np.float32) for text in texts])

    def _run(self, texts: list[str]) -> Floats:
        encodings = self._tokenizer.encode_batch(texts)
        mask = np.array([each.attention_mask for each in encodings], dtype=np.int64)
        inputs: dict[str, Any] = {
            "input_ids": np.array([each.ids for each in encodings], dtype=np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        wanted = {each.name: inputs.get(each.name) for each in self._session.get_inputs()}
        states = self._session.run(None, wanted)[0]
        if states.ndim == 3:  # otherwise the model has pooled them itself
            states = (states * mask[..., None]).sum(axis=1) / mask.sum(axis=1, keepdims=True)
        return np.asarray(states, dtype=np.float32)


def _model_file(model: str | PathLike[str], name: str) -> Path:
    if Path(model).is_dir():
        return path if (path := Path(model, name)).exists() else Path(model, path.name)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(str(model), name))
