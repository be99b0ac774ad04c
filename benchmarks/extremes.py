"""Time and memory on extreme documents, at the named size and ten times it: extremes.py

Then a search for patterns that backtrack: each scrap of markup, repeated, at two sizes.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from chunker import Chunker, InputError
from tests.extremes import EXTREMES
from tests.read import scraps

OPENERS = [
    *"`[<{*_\\\"'.|$&:-!",
    "<a ",
    "a|",
    "。",
    "> # a\nb",
    "a\n\n    b",
    '<A b="',
    "{{% a ",
    "](",
    "data:",
    "{#a ",
    "<A b={",
    "import ",
]


def seconds(format, text):
    started = time.process_time()
    with suppress(InputError):
        Chunker().explain(text, format)
    return time.process_time() - started


def measure(name, scale):
    seconds("markdown", "# Load\n\n    what is needed")
    return seconds(*EXTREMES[name](scale)), resource.getrusage(
        resource.RUSAGE_SELF
    ).ru_maxrss // 1024


if __name__ == "__main__":
    for name in EXTREMES:
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            (small, memory), (large, _) = fresh.map(measure, [name, name], [1, 10])
        print(f"{name:32} {small:5.2f} s {memory:4} MB, ten times: {large:5.2f} s", flush=True)

    trials = [("html", scrap) for scrap in scraps.HTML] + [("csv", scrap) for scrap in scraps.CSV]
    for scrap in dict.fromkeys(filter(None, scraps.MARKDOWN + scraps.PREFIXES + OPENERS)):
        trials += [("markdown", scrap + end) for end in ("", " ", "\n", "\n\n")]
    for format, scrap in trials:
        small, large = (seconds(format, scrap * (size // len(scrap))) for size in (20_000, 80_000))
        if large > 0.3 and large > 8 * small:
            print(
                f"grows too fast: {format} {scrap!r}: {small:.2f} s, four times: {large:.2f} s",
                flush=True,
            )
    print(f"{len(trials)} repeated scraps tried")
