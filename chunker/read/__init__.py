"""Readers: every format into the same `Document`."""

from chunker.read.formats import FORMATS, Content, format_of, read

__all__ = ["FORMATS", "Content", "format_of", "read"]
