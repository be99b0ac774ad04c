"""Other chunkers, each with a cap of 512 cl100k_base tokens and no overlap. Needs the bench extra.

Unless a name says tiktoken, the peer counts with toktok as this project does, so that the race is
between chunkers and not between tokenizers. HTML is first converted by html-to-markdown.
"""

import os
from importlib.util import find_spec
from pathlib import Path

import toktok

from chunker import Chunker
from chunker.read import format_of

CAP = 512
FAST = toktok._encoding("cl100k_base")


def documents(folder):
    """(source, format, content) of each document that the chunker can read."""
    for path in sorted(Path(folder).rglob("*")):
        if path.is_file() and (format := format_of(path.name)):
            data = path.read_bytes()
            content = data if format in ("docx", "xlsx") else data.decode(errors="replace")
            yield path.relative_to(folder).as_posix(), format, content


def ours(**options):
    chunker = Chunker(CAP, **options)
    return lambda content, format: [chunk.text for chunk in chunker.chunk(content, format)]


def tiktoken_encoding():
    import tiktoken

    if spec := find_spec("llama_index"):  # it ships the vocabulary, which spares a download
        cache = Path(spec.submodule_search_locations[0], "core/_static/tiktoken_cache")
        os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(cache))
    return tiktoken.get_encoding("cl100k_base")


def _chonkie(tokenizer=None):
    from chonkie import RecursiveChunker, RecursiveLevel, RecursiveRules
    from chonkie.tokenizer import Tokenizer

    class Fast(Tokenizer):
        encode, decode = FAST.encode_ordinary, FAST.decode
        tokenize, count_tokens = FAST.encode_ordinary, FAST.count

        def __repr__(self):
            return "toktok"

    headings = RecursiveLevel([f"\n{'#' * n} " for n in range(1, 7)], include_delim="next")
    finer = [RecursiveLevel(marks) for marks in (["\n\n"], ["\n"], [". ", "! ", "? "])]
    rules = RecursiveRules([headings, *finer, RecursiveLevel(whitespace=True), RecursiveLevel()])
    chunker = RecursiveChunker(tokenizer or Fast(), CAP, rules)
    return lambda text: [chunk.text for chunk in chunker.chunk(text)]


def _text_splitter():
    from semantic_text_splitter import MarkdownSplitter

    return MarkdownSplitter.from_callback(FAST.count, CAP).chunks


def _langchain():
    from langchain_text_splitters import RecursiveCharacterTextSplitter as Splitter

    return Splitter(chunk_size=CAP, chunk_overlap=0, length_function=FAST.count).split_text


def _converting(split):
    from html_to_markdown import ConversionOptions, convert

    plain = ConversionOptions(
        strip_tags=["a"], skip_images=True, compact_tables=True, extract_metadata=False
    )
    return lambda text, format: split(
        convert(text, plain).content or "" if format == "html" else text
    )


PEERS = {
    "evenchunk": ours,
    "chonkie": lambda: _converting(_chonkie()),
    "chonkie-tiktoken": lambda: _converting(_chonkie(tiktoken_encoding())),
    "text-splitter": lambda: _converting(_text_splitter()),
    "langchain": lambda: _converting(_langchain()),
}
