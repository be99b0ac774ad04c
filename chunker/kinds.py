"""The kind of a chunk that another tool made."""

import re
from collections import Counter

_HEADING = re.compile(r"#{1,6}(\s|$)")


def guess_kind(text: str) -> str:
    """The kind that has most of the characters.

    It goes by the look of each line, because a parser sees no table in rows that were cut off
    from their header.
    """
    sizes: Counter[str] = Counter()
    fenced = False
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced:
            sizes["code"] += len(line)
        elif not _HEADING.match(line):
            sizes["table" if line.startswith("|") else "prose"] += len(line)
    only_headings = "heading" if text.lstrip().startswith("#") else "prose"
    return max(sizes, key=sizes.__getitem__, default=only_headings)
