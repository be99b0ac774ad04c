"""Text to search terms, as a search engine would make them."""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import regex

from chunker.errors import OptionError, needs_extra

ANALYZERS = ("standard", "code")

# Word boundaries of Unicode Standard Annex 29. The comments name its rules.
_MARK = r"\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}"  # WB4: marks belong to the character before them
_HEBREW = r"\p{WB=Hebrew_Letter}"
_LETTER = rf"\p{{WB=ALetter}}{_HEBREW}"
_DIGIT = r"\p{WB=Numeric}"
_MID = r"\p{WB=MidNumLet}'"


def _run(characters: str) -> str:
    return rf"[{characters}][{characters}{_MARK}]*+"


def _one(characters: str) -> str:
    return rf"[{characters}][{_MARK}]*+"


_IN_LETTERS = _one(rf"\p{{WB=MidLetter}}{_MID}") + rf'|(?<={_HEBREW})"(?={_HEBREW})'  # WB6 to WB7c
_IN_DIGITS = _one(rf"\p{{WB=MidNum}}{_MID}")  # WB11, WB12
_LETTERS = rf"{_run(_LETTER)}(?:(?:{_IN_LETTERS}){_run(_LETTER)})*+(?:(?<={_HEBREW})')?"
_DIGITS = rf"{_run(_DIGIT)}(?:{_IN_DIGITS}{_run(_DIGIT)})*+"
_CORE = rf"(?:(?:{_LETTERS}|{_DIGITS})++|" + _run(r"\p{WB=Katakana}") + ")"  # WB9, WB10, WB13
_JOINER = _run(r"\p{WB=ExtendNumLet}")  # WB13a, WB13b: the underscore and its kin
# Symbols such as ★ and ☐ were pictographs in the Unicode release that Lucene is built on.
_SYMBOLS = r"\u2605\u2607-\u2612\u2614-\u2685\u2690-\u2705\u2708-\u2712\u2765-\u2767"
_PICTURE = rf"[\p{{Extended_Pictographic}}\p{{Emoji_Modifier}}{_SYMBOLS}](?:(?!\ufe0e)[{_MARK}])*+"
_TERMS = (
    rf"(?:{_JOINER})?{_CORE}(?:{_JOINER}{_CORE})*+(?:{_JOINER})?",
    # The annex leaves the rest open, so these follow Lucene's StandardTokenizer.
    _one(r"\p{Script=Han}\p{Script=Hiragana}"),
    _run(r"\p{Line_Break=Complex_Context}"),  # Thai and other scripts without spaces
    rf"{_PICTURE}(?:(?<=\u200d){_PICTURE})*+",
    rf"(?:{_one(r'🇦-🇿')}){{2}}",
    r"[#*]\ufe0f?\u20e3",
)
# A bare run of underscores is matched and thrown away: retrying inside it would be quadratic.
_TERM = regex.compile(f"({'|'.join(_TERMS)})|{_JOINER}")
_MAX_TERM = 255  # Lucene cuts a longer word into terms of this length

_NAME = r"[\p{Lu}\p{Ll}\p{M}\p{Nd}_]"
_HUMP = r"(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\p{Nd}])(?=\p{Lu}\p{Ll})(?!.s(?!\p{Ll}))"  # not URL|s
CODE_PATTERN = (
    rf"(?<!{_NAME})(?=({_NAME}*?(?:_|{_HUMP}){_NAME}*))_*|{_HUMP}|_+|(?<=\p{{L}})[.:](?=\p{{L}})"
)
"""Replacing each match by group 1 and a space turns `api.getToken` into `api getToken get Token`.

The code analyzer is that, then the standard one. The pattern means the same in Java, so an engine
gets equal terms from a `pattern_replace` character filter whose replacement is `$1 `.
"""
_CODE = regex.compile(CODE_PATTERN)


@dataclass(frozen=True, slots=True)
class Analyzer:
    """Splits text into lower-case terms. BM25's length is the number of these terms.

    `standard` is Lucene's analyzer of that name. `code` also adds the parts of identifiers.
    `stem` applies the English Snowball stemmer.

    >>> Analyzer("code")("Call api.getAuthToken()")
    ['call', 'api', 'getauthtoken', 'get', 'auth', 'token']
    """

    name: str = "standard"
    stem: bool = False

    def __post_init__(self) -> None:
        if self.name not in ANALYZERS:
            raise OptionError(f"unknown analyzer {self.name!r}: use {' or '.join(ANALYZERS)}")

    def __call__(self, text: str) -> list[str]:
        # Unlike str.split, bytes.split spares the narrow space that joins the digits of 10 000.
        words = text.encode(errors="replace").split()
        return list(chain.from_iterable(map(_lexicon(self).__getitem__, words)))


class _Lexicon(dict[bytes, list[str]]):
    """The terms of each word. Words repeat, and a look-up is far cheaper than the patterns."""

    MAX_WORDS = 200_000
    MAX_WORD_BYTES = 48

    def __init__(self, analyzer: Analyzer) -> None:
        self.code = analyzer.name == "code"
        self.stemmer = None
        if analyzer.stem:
            with needs_extra("stem", "Stemming"):
                import Stemmer
            self.stemmer = Stemmer.Stemmer("english")

    def __missing__(self, word: bytes) -> list[str]:
        text = _CODE.sub(r"\1 ", word.decode()) if self.code else word.decode()
        # Java lowers each character by itself; Python treats these two by their context.
        text = text.replace("İ", "i").replace("Σ", "σ").lower()
        terms = [
            term[start : start + _MAX_TERM]
            for term in _TERM.findall(text)
            for start in range(0, len(term), _MAX_TERM)
        ]
        if self.stemmer:
            terms = self.stemmer.stemWords(terms)
        if len(word) <= self.MAX_WORD_BYTES:
            if len(self) >= self.MAX_WORDS:
                self.clear()
            self[word] = terms
        return terms


_lexicon = cache(_Lexicon)

STANDARD = Analyzer()
