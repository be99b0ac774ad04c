"""A `pre` element as a fenced block."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Final

from turbohtml import Element, Text

from chunker import gfm
from chunker.blocks import Code
from chunker.read.html.tags import BREAK

_LANGUAGE: Final = re.compile(
    r"(?:^| )(?:lang(?:uage)?-|highlight-(?:source-)?|brush: ?)([\w+#.-]{1,30})"
)
_NO_LANGUAGE: Final = frozenset({"default", "none", "plaintext", "rouge"})


def code_block(pre: Element, holds_blocks: bool, start: int, end: int) -> Code | None:
    """`start` and `end` are the lines of its tags. None if it is blank."""
    if holds_blocks:  # highlighters that wrap each line in a block
        for line in reversed(list(pre.iter_elements(("div", "p", "li", "tr")))):
            after = line.next_sibling
            if line.text[-1:] not in ("\n", BREAK) and not (after and after.text[:1] == "\n"):
                line.append(Text("\n"))
    raw = pre.text
    shown = raw.replace(BREAK, "\n").replace("\r", "\n").replace("\xa0", " ")
    if not (shown := shown.rstrip()):
        return None
    lines = shown.split("\n")
    blank = shown.count("\n", 0, len(shown) - len(shown.lstrip()))
    code = "\n".join(lines[blank:]) + "\n"
    fence, language = gfm.fence_for(code), _language(pre)
    opener = f"{fence}{language}\n"
    block = Code("code", f"{opener}{code}{fence}\n\n", start, end)
    if len(lines) > 2 and BREAK not in raw and not holds_blocks:
        first = max(start, end - raw.count("\n")) + blank
        offsets = accumulate([len(line) + 1 for line in lines[blank:-1]], initial=len(opener))
        block.marks = list(zip(offsets, range(first, first + len(lines)), strict=False))
    return block


def _language(pre: Element) -> str:
    parent = pre.parent
    for element in (pre.select_one("code"), pre, parent, parent and parent.parent):
        if isinstance(element, Element):
            named = element.attr("data-lang") or element.attr("data-language")
            if language := _named_by(f"lang-{named}" if named else element.attr("class") or ""):
                return language
    return ""


@lru_cache(maxsize=64)  # a site has few such classes, and each is slow to search
def _named_by(classes: str) -> str:
    found = _LANGUAGE.search(classes)
    return found[1] if found and found[1] not in _NO_LANGUAGE else ""
