"""HTML into clean Markdown blocks."""

from chunker.read.html.reader import embedded_blocks, read_html

__all__ = ["embedded_blocks", "read_html"]
