"""Text with a line drawn through it, as in a contract that shows its changes."""

from bisect import bisect_left
from typing import Any

import pypdfium2.raw as pdfium

from chunker.read.pdf import native
from chunker.read.pdf.lines import Orientation, places_of
from chunker.read.pdf.page import Line, Page, Rule

# As shares of the type size.
_LOWEST, _HIGHEST = 0.15, 0.45  # above the baseline
_OVERHANG = 0.6  # a rule that reaches further past its words is a border or part of a drawing
_SLACK = 0.2
_SMALL = 0.8

_TOUCHING = 2  # points

Span = tuple[int, int]  # of characters in a word


def mark_struck(page: Page, text_page: Any, orientation: Orientation) -> None:
    """Put it between ~~, so that it neither reads as current nor fuses with what replaces it."""
    if orientation.angle or not page.horizontals:
        return
    rules, verticals = sorted(page.horizontals), sorted(page.verticals)
    for index, line in enumerate(page.lines):
        first = bisect_left(rules, (line.y - _HIGHEST * line.size,))
        last = bisect_left(rules, (line.y - _LOWEST * line.size,), first)
        through = [rule for rule in rules[first:last] if not _is_border(rule, verticals)]
        if through and (spans := _struck(line, through, text_page, orientation)):
            page.lines[index] = _marked(line, spans)


def _is_border(rule: Rule, verticals: list[Rule]) -> bool:
    """Whether it starts at a vertical rule."""
    first = bisect_left(verticals, (rule.start - _TOUCHING,))
    near = verticals[first : bisect_left(verticals, (rule.start + _TOUCHING,), first)]
    return any(each.start - _TOUCHING <= rule.at <= each.end + _TOUCHING for each in near)


def _struck(
    line: Line, rules: list[Rule], text_page: Any, orientation: Orientation
) -> dict[int, Span]:
    """The characters that are struck out, by the index of their word."""
    spans: dict[int, Span] = {}
    slack, overhang = _SLACK * line.size, _OVERHANG * line.size
    for start, end in _joined(rules, slack):
        crossed = {
            index: word
            for index, word in enumerate(line.words)
            if word[1] < end - slack and word[2] > start + slack
        }
        words = list(crossed.values())
        if not words or start < words[0][1] - overhang or end > words[-1][2] + overhang:
            continue
        if not _ends_at_text(line, min(crossed), max(crossed), start, end):
            continue
        if any(text[0] == "^" or style.size < _SMALL * line.size for text, _, _, style in words):
            continue  # the bar of a fraction
        own, struck = {}, ""
        for index, (text, left, right, _) in crossed.items():
            first, last = 0, len(text)
            if start > left + slack or end < right - slack:
                middles = _middles(line, index, text_page, orientation)
                first, last = bisect_left(middles, start), bisect_left(middles, end)
            if first < last:
                own[index] = first, last
                struck += text[first:last]
        if len(struck) > 1 or struck.isdecimal():  # a bar in one letter is part of its shape
            spans |= own
    return spans


def _ends_at_text(line: Line, first: int, last: int, start: float, end: float) -> bool:
    """A strike passes its words only to cover a space, up to the next word or the margin."""
    words, slack = line.words, _SLACK * line.size
    starts_at_text = start >= words[first][1] - slack or (
        first > 0 and start <= words[first - 1][2] + slack
    )
    return starts_at_text and (
        end <= words[last][2] + slack or last + 1 == len(words) or end >= words[last + 1][1] - slack
    )


def _joined(rules: list[Rule], slack: float) -> list[tuple[float, float]]:
    """Programs draw a rule for each word or each run of one font, and some draw two."""
    joined: list[tuple[float, float]] = []
    for start, end in sorted((rule.start, rule.end) for rule in rules):
        if joined and start <= joined[-1][1] + slack:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def _middles(line: Line, index: int, text_page: Any, orientation: Orientation) -> list[float]:
    """Where the middle of each character of a word is."""
    text, left, _, style = line.words[index]
    page_left, _, _, top = orientation.box
    x, y = page_left + left + _SLACK * style.size, top - line.y + _LOWEST * style.size
    first = pdfium.FPDFText_GetCharIndexAtPos(text_page, x, y, style.size / 2, style.size / 2)
    if first < 0 or first + len(text) > pdfium.FPDFText_CountChars(text_page):
        return []
    chars = range(first, first + len(text))
    lefts, _, rights = places_of(native.address(text_page), chars, chars, orientation)
    return [(left + right) / 2 for left, right in zip(lefts, rights, strict=True)]


def _marked(line: Line, spans: dict[int, Span]) -> Line:
    """Words that are struck one after another share their marks, within one cell."""
    words = list(line.words)
    is_open = False
    for index, (first, last) in sorted(spans.items()):
        text = words[index][0]
        goes_on = last == len(text) and index + 1 not in line.gaps and index + 1 in spans
        goes_on = goes_on and spans[index + 1][0] == 0
        opener, closer = "" if is_open else "~~", "" if goes_on else "~~"
        text = f"{text[:first]}{opener}{text[first:last]}{closer}{text[last:]}"
        words[index], is_open = (text, *words[index][1:]), goes_on
    marked = Line(words, line.y, line.page, line.gaps)
    marked.declared = line.declared
    return marked
