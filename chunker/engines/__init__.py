"""Carrying chunks and their BM25 settings into search engines. docs/engines.md is the manual."""

from chunker.engines.chunkset import ChunkSet
from chunker.engines.delivery import EngineError
from chunker.engines.registry import ENGINES, open_engine, recipe
from chunker.engines.settings import Settings, choose_settings
from chunker.engines.sync import Outcome, sync

__all__ = [
    "ENGINES",
    "ChunkSet",
    "EngineError",
    "Outcome",
    "Settings",
    "choose_settings",
    "open_engine",
    "recipe",
    "sync",
]
