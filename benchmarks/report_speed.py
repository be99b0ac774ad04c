"""What the report costs, in CPU time: python benchmarks/report_speed.py FOLDER

The folder's documents are counted once, then ten times over under new names.
"""

import pickle
import sys
from dataclasses import replace
from pathlib import Path
from time import process_time

from chunker import Chunker
from chunker.read import format_of
from chunker.report import Report


def timed(work):
    start = process_time()
    return work(), 1000 * (process_time() - start)


def tally(documents, samples):
    report = Report(samples=samples)
    for document in documents:
        report.add(document)
    return report


def measure(documents):
    plain, adding = timed(lambda: tally(documents, samples=False))
    sampled, sampling = timed(lambda: tally(documents, samples=True))
    page, rendering = timed(sampled.to_html)
    print(
        f"{len(documents):,} documents: add {adding:.0f} ms, text {timed(plain.to_text)[1]:.0f} ms,"
        f" pickled {len(pickle.dumps(plain)) / 1e6:.2f} MB; add with samples {sampling:.0f} ms,"
        f" page {rendering:.0f} ms and {len(page.encode()) / 1e6:.2f} MB"
    )


if __name__ == "__main__":
    paths = [path for path in sorted(Path(sys.argv[1]).rglob("*.*")) if format_of(path.name)]
    chunker = Chunker()
    once, chunking = timed(lambda: [chunker.explain(path, source=str(path)) for path in paths])
    print(f"chunking {len(once):,} documents: {chunking:.0f} ms")
    measure(once)
    measure([replace(each, source=f"{copy}/{each.source}") for copy in range(10) for each in once])
