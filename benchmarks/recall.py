"""BM25 recall of this chunker, its peers and its variants: recall.py [--ablate] SET...

A SET is a folder with docs/ and queries.jsonl (docs/evaluation.md). Each cell is recall within
1,024 tokens / recall at 3, in percent. With --ablate, one thing is switched at a time, and each
set's documents are parted by a hash into a half for choosing and a half for confirming.
"""

import hashlib
import re
import sys
import tempfile
from pathlib import Path
from statistics import fmean, pstdev

from peers import CAP, FAST, PEERS, documents

from chunker import Chunker, gfm
from chunker.config import load_table
from chunker.search import evaluate

METRICS = ("recall@1024_tokens", "recall@3")
TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+\n((?:\|.*\n?)+)", re.MULTILINE)


def variant(rules="", rewrite=None):
    """`rewrite` changes each finished chunk, so it may take a chunk past the cap."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.toml").write_text(rules)
        chunker = Chunker(CAP, rules=Path(folder, "rules.toml"))

    def split(content, format):
        result = chunker.explain(content, format)
        return list(rewrite(result)) if rewrite else [chunk.text for chunk in result.chunks]

    return split


def rewriting_openers(change):
    """Changes what each later part of a table repeats, given the prose above that table."""

    def rewrite(result):
        lead_in = ""
        for chunk, cut in zip(result.chunks, result.cuts, strict=True):
            line, body = chunk.text[: chunk.body_start], chunk.body
            if "\n|" in body[: cut.repeated]:
                body = change(body[: cut.repeated], lead_in) + body[cut.repeated :]
            yield line + body
            for found in re.finditer(
                r"^([^|#\n].*\n\n)?\|.*\n\|[-:| ]+$", chunk.body, re.MULTILINE
            ):
                lead_in = found[1] or "" if found.start() >= cut.repeated else lead_in

    return rewrite


def rows_as_pairs(result):
    def spell(table):
        names = gfm.cells(table[1])
        rows = (zip(names, gfm.cells(row), strict=False) for row in table[2].splitlines())
        return "".join(
            gfm.row([f"{name}: {value}" for name, value in row if value]) for row in rows
        )

    return (TABLE.sub(spell, chunk.text) for chunk in result.chunks)


def variants():
    free = "\n".join(f"prices.{name} = 0" for name in load_table("default")["prices"])
    return {
        "Defaults": variant(),
        **{f"Target {s} of the cap": variant(f"plan.target_share = {s}") for s in (0.5, 0.65, 0.9)},
        "Weight 12": variant("plan.weight = 12"),
        "No stickiness": variant("plan.stickiness = 0"),
        "All prices 0": variant(f"{free}\nplan.stickiness = 0"),
        "Every h1 and h2 starts a chunk": variant("split_levels = [1, 2]"),
        "Overlap of 64 tokens": variant("overlap_tokens = 64"),
        "No heading line": variant("heading_line = false"),
        "No repeated header": variant(rewrite=rewriting_openers(lambda opener, _: "")),
        "No repeated caption": variant(rewrite=rewriting_openers(lambda o, _: o[o.index("|") :])),
        "Lead-in with table parts": variant(rewrite=rewriting_openers(lambda o, lead: lead + o)),
        "Rows as name: value": variant(rewrite=rows_as_pairs),
    }


def measure(split, folder):
    """The results of each query, and the chunks' lengths."""
    rows = [
        {"source": source, "text": text}
        for source, format, content in documents(folder / "docs")
        for text in split(content, format)
    ]
    queries = evaluate(rows, folder / "queries.jsonl").after.per_query
    return queries, [FAST.count(row["text"]) for row in rows]


def half_of(query):
    return hashlib.sha256(query.doc.rsplit(".")[0].encode()).digest()[0] % 2


def cell(*sets):
    means = (
        fmean(fmean(query.metrics[name] for query in queries) for queries in sets)
        for name in METRICS
    )
    return " / ".join(f"{100 * mean:.1f}" for mean in means)


if __name__ == "__main__":
    ablate = "--ablate" in sys.argv
    folders = [Path(argument) for argument in sys.argv[1:] if argument != "--ablate"]
    names = [
        "CV",
        "Mean",
        *["Choosing half", "Confirming half"] * ablate,
        *(f.name for f in folders),
    ]
    print(gfm.header(["", *names]), end="")
    peers = {name: make for name, make in PEERS.items() if "tiktoken" not in name}
    for name, split in (variants() if ablate else {n: make() for n, make in peers.items()}).items():
        sets, lengths = zip(*(measure(split, folder) for folder in folders), strict=True)
        cv = fmean(pstdev(found) / fmean(found) for found in lengths)
        halves = [[[q for q in s if half_of(q) == half] for s in sets] for half in (0, 1) * ablate]
        cells = [cell(*sets), *(cell(*half) for half in halves), *map(cell, sets)]
        print(gfm.row([name, f"{cv:.2f}", *cells]), end="", flush=True)
