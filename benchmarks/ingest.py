"""Time `chunker split` as a whole process: python benchmarks/ingest.py FOLDER [--megabytes 100]

The folder's documents are copied until they reach the size. Each figure is the best of a few runs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from math import ceil
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from chunker import Chunker
from chunker.batch import Files

SPLIT = [str(Path(sys.executable).with_name("chunker")), "split"]
# Linux lets a child inherit its parent's peak memory, so a small process stands in between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL).pid, 0)
assert status == 0, "the command failed"
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
TINY_FILES = 100_000
RSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak: float  # of the largest process


def split(*arguments: object) -> Cost:
    command = [sys.executable, "-c", MEASURE, *SPLIT, *map(str, arguments)]
    wall, cpu, peak = map(float, subprocess.check_output(command).split())
    return Cost(wall, cpu, peak / RSS_PER_MEGABYTE)


def library(paths: list[Path], copies: int) -> float:
    """CPU seconds of `Chunker.chunk` on bytes in memory, after a first call."""
    chunker = Chunker()
    documents = [(path.read_bytes(), path.name) for path in paths]
    chunker.chunk(paths[0])
    start = time.process_time()
    for content, name in documents * copies:
        chunker.chunk(content, source=name)
    return time.process_time() - start


def fill(corpus: Path, paths: list[Path], megabytes: int) -> tuple[int, float]:
    """Copy the files until there is enough. Returns the copies and their megabytes."""
    size = sum(path.stat().st_size for path in paths) / 1e6
    copies = ceil(megabytes / size)
    for copy in range(copies):
        (corpus / str(copy)).mkdir(parents=True)
        for number, path in enumerate(paths):
            shutil.copyfile(path, corpus / str(copy) / f"{number}{path.suffix}")
    return copies, copies * size


def fill_with_notes(corpus: Path, count: int) -> list[Path]:
    """Files of one sentence, whose cost is all in finding, opening and counting them."""
    paths = [corpus / str(number // 1000) / f"{number}.md" for number in range(count)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# Note {number}\n\nThe shard was merged, and its cache was flushed.\n")
    return paths


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
@click.option("--megabytes", default=100)
@click.option("--runs", default=3)
@click.option("--memory", is_flag=True, help="Measure only memory, for each kind of output.")
def main(folder: str, megabytes: int, runs: int, memory: bool) -> None:
    paths = [document.content for document in Files(folder)]
    with tempfile.TemporaryDirectory() as scratch:
        corpus, out = Path(scratch, "corpus"), Path(scratch, "out.jsonl")
        copies, size = fill(corpus, paths, megabytes)
        print(f"{size:.0f} MB in {copies * len(paths):,} files, {os.cpu_count()} cores")
        if memory:
            for label, arguments in {
                "JSONL": ["-o", out],
                "re-run": ["-o", out, "--previous", out, "--changes", out.with_stem("changes")],
                "Parquet": ["-o", out.with_suffix(".parquet")],
            }.items():
                cost = split(corpus, *arguments)
                print(f"{label:8} {cost.peak:5.0f} MB in the largest process, {cost.wall:.1f} s")
            return
        small = min(paths, key=lambda path: abs(path.stat().st_size - 2000))
        start = min(split(small, "-o", out) for _ in range(5 * runs))
        rounds = [
            (library(paths, copies), *(split(corpus, "-o", out, "-j", jobs) for jobs in (1, 2)))
            for _ in range(runs)
        ]
        alone, one, two = map(min, zip(*rounds, strict=True))
        print(f"small file {start.wall:6.2f} s ({start.cpu:.2f} s of CPU)")
        print(f"library    {size / alone:6.1f} MB a CPU second")
        print(f"one job    {size / one.cpu:6.1f} MB a CPU second")
        # A machine's speed drifts, so each run is also set against the library's just before it.
        shares = sorted(seconds / job.cpu for seconds, job, _ in rounds)
        low, middle, high = shares[0], median(shares), shares[-1]
        print(f"           {middle:.0%} of the library's rate, from {low:.0%} to {high:.0%}")
        print(f"two jobs   {one.wall / two.wall:6.2f} times as fast, in {two.wall:.1f} s")
        print(f"           for {two.cpu / one.cpu:.0%} of the CPU time")
        notes, out = Path(scratch, "notes"), out.with_stem("notes")
        paths = fill_with_notes(notes, TINY_FILES)
        cpu = min(split(notes, "-o", out, "-j", 1).cpu for _ in range(runs))
        alone = library(paths, 1)
        print(f"tiny files {cpu:6.1f} s of CPU for {TINY_FILES:,}; the library takes {alone:.1f} s")


if __name__ == "__main__":
    main()
