"""How even the chunk lengths are, before and after: as text, as JSON and as one HTML page."""

from chunker.report.advice import Advice, advise
from chunker.report.lengths import Lengths
from chunker.report.tally import Report

__all__ = ["Advice", "Lengths", "Report", "advise"]
