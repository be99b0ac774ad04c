"""How many chunks get new ids when a sentence is inserted in a long document: edits.py FOLDER..."""

import random
import re
import sys
from statistics import fmean

from peers import documents

from chunker import Chunker

SENTENCE = "This sentence was added later by an editor of the page. "
SHORTEST, LONGEST = 15_000, 100_000  # characters
EDITS = 400


def new_ids(chunker, folder):
    generator = random.Random(1)
    long = [(text[:LONGEST], form) for _, form, text in documents(folder) if len(text) > SHORTEST]
    for text, format in long:
        before = {chunk.id for chunk in chunker.chunk(text, format)}
        places = [found.end() for found in re.finditer(r"[a-z]\. (?=[A-Z])", text)]
        for at in generator.sample(places, min(len(places), EDITS // len(long) + 1)):
            after = chunker.chunk(text[:at] + SENTENCE + text[at:], format)
            if changed := {chunk.id for chunk in after} - before:  # else it fell in dropped text
                yield len(changed)


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        counts = list(new_ids(Chunker(), folder))
        print(f"{folder}: {fmean(counts):.2f} on average over {len(counts)} edits")
