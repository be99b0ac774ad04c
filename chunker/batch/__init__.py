"""Many documents at once: folders and records in, chunks and a report out."""

from chunker.batch.documents import Document, Failure
from chunker.batch.folders import Files
from chunker.batch.records import Columns, Records
from chunker.batch.run import Run

__all__ = ["Columns", "Document", "Failure", "Files", "Records", "Run"]
