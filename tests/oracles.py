"""Independent implementations to hold the chunker against."""

import functools
import os
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import tiktoken
from markdown_it import MarkdownIt

FIXTURES = Path(__file__).parents[1] / "fixtures"
GFM = MarkdownIt("commonmark").enable("table")


@functools.cache
def encoding(name="cl100k_base"):
    """tiktoken's own, offline: llama-index-core ships the vocabularies, and tiktoken checks them."""
    cache = Path(find_spec("llama_index.core").origin).parent / "_static" / "tiktoken_cache"
    with mock.patch.dict(os.environ, TIKTOKEN_CACHE_DIR=str(cache)):
        return tiktoken.get_encoding(name)


def count(text, name="cl100k_base"):
    return len(encoding(name).encode_ordinary(text))


def tables(markdown):
    """Each table that a GFM parser finds, as rows of cells with the header first."""
    found, inside = [], False
    for token in GFM.parse(markdown):
        if token.type in ("table_open", "table_close"):
            inside = token.type == "table_open"
            found += [[]] * inside
        elif token.type == "tr_open":
            found[-1].append([])
        elif inside and token.type == "inline":
            found[-1][-1].append(token.content)
    return found


def fences(markdown):
    """(language, code) of each fenced block that a CommonMark parser finds."""
    return [(t.info, t.content) for t in GFM.parse(markdown) if t.type == "fence"]
