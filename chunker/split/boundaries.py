"""Where text may be cut, from the strongest kind of boundary to the weakest.

A line break stays with the text before it, and a space goes with the word after it. Tokenizers
group them in the same way, so the sizes of the parts add up.
"""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Final, NamedTuple

from chunker.cuts import CutReason
from chunker.split.sentences import sentence_ends

Find = Callable[[str, int], list[int]]  # text, and the room for a part -> offsets inside the text


class Level(NamedTuple):
    reason: CutReason
    find: Find


_ITEM = r"\n(?=[ \t>]*+(?:(?:[-*+:]|\d{1,9}[.)])[ \t]|\[[^\]\n]{1,200}+\]:)|>[ >]*+\n)"
# A line far longer than wrapping leaves them is a paragraph, though no blank line follows it.
_LONG_LINE = r"\n(?<=[^\n]{160}\n)(?=[^\S\n]*+\S)"
_LINE = r"\n(?=[^\S\n]*+\S)"
_CLAUSE = r"[,;:.،؛](?=[ ]++\S) | [，、；：](?=\w)"
_WORD = r"\S(?=\s++\S)"
_CLUSTER_WINDOW = 256


def _after(pattern: str) -> Find:
    compiled = re.compile(pattern, re.VERBOSE | re.MULTILINE)
    return lambda text, room: [match.end() for match in compiled.finditer(text)]


def _between_clusters(text: str, room: int) -> list[int]:
    """Boundaries of what readers see as characters: an emoji sequence is one."""
    if text.isascii():
        return _between_code_points(text, room)
    import regex

    ends = [len(text) - len(text.lstrip())]
    stop = len(text.rstrip())
    while ends[-1] < stop:
        # \X looks back over every flag in a run of them, so it is given little at a time.
        start = ends.pop()
        clusters = regex.findall(r"\X", text[start : min(start + _CLUSTER_WINDOW, stop)])
        if start + _CLUSTER_WINDOW < stop and len(clusters) > 1:
            clusters.pop()
        ends += accumulate(map(len, clusters), initial=start)
    return ends[1:-1]


def _between_runs(text: str, room: int) -> list[int]:
    step = max(2, room // 8)
    return _between_clusters(text, room)[step - 1 :: step]


def _between_code_points(text: str, room: int) -> list[int]:
    return list(range(len(text) - len(text.lstrip()) + 1, len(text.rstrip())))


LEVELS: Final = [
    Level(CutReason.ITEM, _after(f"{_ITEM} | {_LONG_LINE}")),
    Level(CutReason.SENTENCE, lambda text, room: sentence_ends(text)),
    Level(CutReason.LINE, _after(_LINE)),
    Level(CutReason.CLAUSE, _after(_CLAUSE)),
    Level(CutReason.WORD, _after(_WORD)),
    Level(CutReason.CHARACTER, _between_runs),
    Level(CutReason.CHARACTER, _between_clusters),
    Level(CutReason.CHARACTER, _between_code_points),
]
FRAGMENTS, CHARACTERS = 2, 5  # the first levels that cut inside a sentence, and inside a word
INSIDE_SENTENCE = frozenset(level.reason for level in LEVELS[FRAGMENTS:])
