"""Where sentences end: at Unicode's sentence terminators, but not after abbreviations."""

from functools import cache
from typing import Any, Final

from chunker.config import load_table

QUESTION_MARKS: Final = frozenset("?？؟")
COLONS: Final = frozenset(":：")

_LATIN_STOPS: Final = ".!?…"  # these also stand inside words and numbers, so a space must follow
_THAI: Final = r"\u0e00-\u0e7f"
# Quotes, brackets, emphasis and direction marks that close the sentence, then footnote marks.
_CLOSERS: Final = r"""["'*_\p{Pe}\p{Pf}\p{Cf}]*+(?:\[\w{1,4}\])*+"""
_LINE_BREAK: Final = r"[^\S\n]*+\n(?=[^\S\n]*+\S)"
_ENDING: Final = rf"""
    [\p{{Sentence_Terminal}}…{_THAI}] (?:
        (?<=[{_LATIN_STOPS}]) {_CLOSERS} (?:{_LINE_BREAK}|(?=[ ]++\S))
      | (?<=[{_THAI}]) (?=[ ][{_THAI}])  # Thai parts sentences with a space, and words with none
      | (?<![{_LATIN_STOPS}．{_THAI}]) (?<!\p{{Sentence_Terminal}}{{2}}) \p{{Sentence_Terminal}}*+
        {_CLOSERS} (?!\p{{M}}) (?:{_LINE_BREAK}|(?=[^\S\n]*+\S))
      | (?<=\D．) (?!\d) (?:{_LINE_BREAK}|(?=[^\S\n]*+\S))
    )"""
_AFTER_CLOSING_MARK: Final = ' \t\n*_"”’»\u200e\u200f'
_REACH: Final = 24  # characters around a full stop that decide what it is


@cache
def _endings() -> Any:
    import regex  # the standard library's `re` knows no Unicode properties

    return regex.compile(_ENDING, regex.VERBOSE)


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(load_table("sentences")[name].split())


def sentence_ends(text: str) -> list[int]:
    """Offsets inside the text. A line break stays with the sentence before it."""
    has_capitals = not text.islower()
    ends = []
    for ending in _endings().finditer(text):
        stop, end = ending.span()
        if text[stop] != "." or _is_full_stop(text, stop, end, has_capitals):
            ends.append(end)
    return ends


def closing_mark(text: str) -> str:
    """The last character, not counting spaces, emphasis and quotes."""
    return text.rstrip(_AFTER_CLOSING_MARK)[-1:]


def _is_full_stop(text: str, stop: int, end: int, has_capitals: bool) -> bool:
    following = text[end : end + _REACH].lstrip()[:1]
    if has_capitals and following.islower():  # rule SB8 of Unicode Standard Annex 29
        return False
    line = text[max(0, stop - _REACH) : stop].rpartition("\n")[2]
    before, _, word = line.rpartition(" ")
    word = word.lstrip("([\"'“‘*_").lower()
    if word.isdigit():
        before = before.strip(" \t>")
        is_ordinal = not before or before.rpartition(" ")[2].lower() in _words("before_ordinals")
        return len(word) > 2 or not is_ordinal  # the number of a list item is one too
    letter = word.rpartition(".")[2]
    if len(letter) == 1 and letter.islower():
        return False
    if following.isdigit() and word in _words("before_numbers"):
        return False
    return word not in _words("abbreviations")
