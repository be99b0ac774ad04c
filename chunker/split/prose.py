"""Taking text apart at the strongest boundaries that make it small enough."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from chunker.tokens import Count

_THAI = "\u0e00-\u0e7f"
_CLOSERS = r"""["')\]*_”’»]"""
_BEFORE_NEXT_WORD = r"(?:[^\S\n]*+\n(?=[^\S\n]*+\S)|(?= ++\S))"
_CJK_TAIL = r"[。！？」』）”’*_]*+(?![\u0300-\u036f\u200d\u20e3\ufe0f])(?:\n|(?![^\S\n]*+\n))(?=[^\S\n]*+\S)"

# Each match ends where a part may end. A line break stays with the text before it and a space
# goes with the word after it, as tokenizers have them.
_ITEM = re.compile(r"\n(?=[ \t>]*+(?:(?:[-*+:]|\d{1,9}[.)])[ \t]|\[[^\]\n]{1,200}+\]:)|>[ >]*+\n)")
_SENTENCE = re.compile(
    rf"""[.!?…।؟。！？{_THAI}](?:
        (?<=[.!?…।؟])
        (?<!\b[A-Za-z]\.) (?<!\b(?:Mr|Ms|Dr|St|No|vs|cf|al)\.) (?<!\b(?:Mrs|Fig|Inc|Ltd)\.)
        (?<!^\d\.) (?<!^\d\d\.) (?<!\s\s\d\.)  # list numbers
        {_CLOSERS}*+ (?:\[\w{{1,4}}\])*+ (?:[^\S\n]*+\n(?=[^\S\n]*+\S)|(?=[ ]++\S))
      | (?<=[。！？]) {_CJK_TAIL}
      | (?<=[{_THAI}]) (?=[ ][{_THAI}])  # Thai parts sentences with a space, and words with none
    )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = re.compile(r"\n(?=[^\S\n]*+\S)")
_CLAUSE = re.compile(rf"[,;:]{_BEFORE_NEXT_WORD}|[，、；：](?=\w)")
_WORD = re.compile(r"\S(?=\s++\S)")
_CLUSTER_WINDOW = 256


class Part(NamedTuple):
    text: str
    size: int
    offset: int  # in the text that was taken apart
    cut: str  # the boundary before it


def _after(pattern: re.Pattern[str]) -> Callable[[str], list[int]]:
    return lambda text: [match.end() for match in pattern.finditer(text)]


def _between_clusters(text: str) -> list[int]:
    """Boundaries of what readers see as characters: an emoji sequence is one."""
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


def _between_code_points(text: str) -> list[int]:
    return list(range(len(text) - len(text.lstrip()) + 1, len(text.rstrip())))


_LEVELS: list[tuple[str, Callable[[str], list[int]]]] = [
    ("item", _after(_ITEM)),
    ("sentence", _after(_SENTENCE)),
    ("line", _after(_LINE)),
    ("clause", _after(_CLAUSE)),
    ("word", _after(_WORD)),
    ("character", lambda text: _between_clusters(text)[7::8]),
    ("character", _between_clusters),
    ("character", _between_code_points),
]
_BELOW_SENTENCES, _BELOW_WORDS = 2, 5


def take_apart(part: Part, wish: int, room: int, count: Count, level: int = 0) -> Iterator[Part]:
    """Items and sentences while a part is above `wish` tokens; finer ones only above `room`."""
    if part.size <= (min(wish, room) if level < _BELOW_SENTENCES else room) or level == len(
        _LEVELS
    ):
        yield part
        return
    if level == _BELOW_WORDS:
        part = _without_padding(part)
    boundary, find = _LEVELS[level]
    text = part.text
    bounds = [0, *find(text), len(text)]
    texts = [text[start:end] for start, end in pairwise(bounds)]
    sizes = count(texts) if len(texts) > 1 or level == _BELOW_WORDS else [part.size]
    small = min(wish, room) if level == 0 else room
    cut = part.cut
    for text, size, start in zip(texts, sizes, bounds, strict=False):
        inner = Part(text, size, part.offset + start, cut)
        if size <= small:
            yield inner
        else:
            yield from take_apart(inner, wish, room, count, level + 1)
        cut = boundary


def _without_padding(word: Part) -> Part:
    """White space that fills a chunk on its own is cut to one space, or a blank line."""
    text = word.text.lstrip()
    lead = " " if len(text) < len(word.text) else ""
    skipped = len(word.text) - len(text) - len(lead)
    core = text.rstrip()
    tail = "\n" * min(2, text.count("\n", len(core)))
    return word._replace(text=lead + core + tail, offset=word.offset + skipped)


def pack(parts: Iterator[Part], room: int) -> Iterator[str]:
    """Texts of as many parts as fit in `room` tokens."""
    texts: list[str] = []
    used = 0
    for part in parts:
        if texts and used + part.size > room:
            yield "".join(texts)
            texts, used = [], 0
        texts.append(part.text)
        used += part.size
    yield "".join(texts)
