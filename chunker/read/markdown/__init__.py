"""Markdown, as documentation sites write it."""

from chunker.read.markdown.reader import read_markdown

__all__ = ["read_markdown"]
