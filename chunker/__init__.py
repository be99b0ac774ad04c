"""A structure-aware chunker that makes chunk lengths even.

>>> from chunker import chunk
>>> [c.chunk_kind for c in chunk("# Prices\\n\\n| Plan | USD |\\n|---|---|\\n| Team | 20 |")]
['table']
"""

from chunker.api import Chunker, chunk
from chunker.errors import ChunkerError, InputError, MissingExtraError, OptionError
from chunker.result import Chunk, Section

__all__ = [
    "Chunk",
    "Chunker",
    "ChunkerError",
    "InputError",
    "MissingExtraError",
    "OptionError",
    "Section",
    "chunk",
]
