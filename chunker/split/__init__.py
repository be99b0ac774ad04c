"""Blocks into chunks: outline, pieces, plan, assemble. `splitter.py` runs the stages in order."""

from chunker.split.splitter import Splitter

__all__ = ["Splitter"]
