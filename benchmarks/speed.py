"""Time any folder beside other chunkers: speed.py FOLDER [NAME...]

Prints input MB per CPU second and the CV of chunk lengths. Each pass has a fresh process, the
contenders take turns, and the best of three counts. A NAME is a key of PEERS, or hf:MODEL for this
project with a Hugging Face tokenizer.
"""

import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import fmean, pstdev

from peers import FAST, PEERS, documents, ours

ROUNDS = 3
SMALL = 2000  # characters


def one_pass(folder, name):
    inputs = [(content, format) for _, format, content in documents(folder)]
    size = sum(len(c if isinstance(c, bytes) else c.encode()) for c, _ in inputs)
    split = ours(tokenizer=name) if name.startswith("hf:") else PEERS[name]()
    split(*min(inputs, key=lambda pair: len(pair[0])))  # imports and vocabularies

    started = time.process_time()
    results = [split(*pair) for pair in inputs]
    seconds = time.process_time() - started

    small = sorted(inputs, key=lambda pair: abs(len(pair[0]) - SMALL))[:20]
    call = min(timeit.repeat(lambda: [split(*pair) for pair in small], number=1)) / len(small)
    lengths = [FAST.count(text) for texts in results for text in texts]
    return size / seconds / 1e6, call * 1e3, pstdev(lengths) / fmean(lengths)


if __name__ == "__main__":
    folder, names = sys.argv[1], sys.argv[2:] or list(PEERS)
    passes = {name: [] for name in names}
    for name in names * ROUNDS:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            passes[name].append(fresh.submit(one_pass, folder, name).result())
    print("| Chunker | MB/s | ms for a document near 2 KB | CV |\n|---|---|---|---|")
    for name, found in passes.items():
        rate, call, cv = max(found)
        print(f"| {name} | {rate:.1f} | {call:.2f} | {cv:.2f} |")
