"""markdown-it-py's block parser, with rules for what documentation sites add to CommonMark."""

import re
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from chunker import gfm
from chunker.read.markdown.claims import (
    CONTAINER,
    DELIMITER_ROW,
    HIGHLIGHT,
    MAX_HEADER_ROWS,
    RAW_ELEMENT,
    UNPARSED_OPENER,
    Claim,
)

_MAX_DEPTH = 60  # lists and quotes below this are left as prose, which spares the stack

_DELIMITER_ROW = re.compile(DELIMITER_ROW)
_RAW_ELEMENT = re.compile(RAW_ELEMENT)
_RAW_TAG = re.compile(r"<(/?)(table|pre|h[1-6])(?=[\s>])", re.IGNORECASE)
_UNPARSED = re.compile(UNPARSED_OPENER)
_HIGHLIGHT = re.compile(rf"{HIGHLIGHT} *+\"?([\w+#-]*+)[^}}]*+\}}\}}\s*+$")
_CLOSERS = {
    "<!--": "-->",
    "<![cdata[": r"\]\]>",
    "{/*": r"\*/\}",
    "<script": "(?i)</script>",
    "<style": "(?i)</style>",
}
_SECTION_BREAK = re.compile(r"#{1,6} |```|~~~")
_CONTAINER = re.compile(CONTAINER)
# A line of tags, a shortcode or a link definition.
_MARKUP_LINE = re.compile(r"</?[A-Za-z][\w.-]*+(?:[\s/].*)?>\s*$|\{\{[<%].*\}\}\s*$|\[[^\[\]]++\]:")


class _State(StateBlock):
    def __init__(self, text: str) -> None:
        super().__init__(text, _PARSER, {}, [])
        self.container_end = 0  # before this line, indentation does not make code
        self.ran_out = False  # whether more text could have changed the result
        self.missing: set[str] = set()  # closers that are not in the rest of the text
        self.element_ends: dict[int, int] | None = None

    def is_code_block(self, line: int) -> bool:
        return line >= self.container_end and self.sCount[line] - self.blkIndent >= 4

    def content(self, line: int) -> str:
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def line_holding(self, position: int, line: int) -> int:
        while self.eMarks[line] < position:
            line += 1
        return line

    def claim(self, kind: str, start: int, end: int, text: str | None = None) -> bool:
        token = self.push(kind, "", 0)
        token.map = [start, end]
        token.content = (
            self.getLines(start, end, self.sCount[start], True) if text is None else text
        )
        self.line = end
        return True

    def line_of_closer(self, closer: str, line: int, end: int) -> int | None:
        start = self.bMarks[line] + self.tShift[line]
        match = None if closer in self.missing else re.compile(closer).search(self.src, start)
        if not match:
            self.missing.add(closer)
            self.ran_out = True
            return None
        return self.line_holding(match.start(), line) if match.start() < self.bMarks[end] else None


def _table(state: _State, line: int, end: int, silent: bool) -> bool:
    """Unlike GFM's rule it yields rows and not cells, allows header tiers, and stops at prose."""
    first = state.content(line)
    if state.is_code_block(line):
        return False
    indent = min(state.blkIndent, max(state.sCount[line], 0))
    for row in range(line + 1, min(end, line + MAX_HEADER_ROWS + 1)):
        text = state.content(row)
        if state.sCount[row] < indent or state.is_code_block(row):
            return False
        if _DELIMITER_ROW.fullmatch(text) and not text.startswith("- "):
            break
        if not first[0] == text[:1] == "|":
            return False
    else:
        return False
    if first[0] != "|" and len(gfm.cells(first)) != len(gfm.cells(text)):
        return False
    if silent:
        return True
    row += 1
    while row < end and "|" in (text := state.content(row)) and state.sCount[row] >= indent:
        if state.is_code_block(row) or (text[0] != "|" and _opens_block(state, row, end)):
            break
        row += 1
    return state.claim(
        "table", line, row, "".join(f"{state.content(i)}\n" for i in range(line, row))
    )


def _opens_block(state: _State, line: int, end: int) -> bool:
    return any(rule(state, line, end, True) for rule in _OPENERS.get(state.content(line)[0], ()))


def _fence(state: _State, line: int, end: int, silent: bool) -> bool:
    """In a container, a fence is judged from its own indentation."""
    saved = state.blkIndent, state.container_end
    if line < state.container_end and state.sCount[line] - state.blkIndent >= 4:
        state.blkIndent = state.sCount[line]
    state.container_end = 0
    found = rules_block.fence(state, line, end, silent)
    state.blkIndent, state.container_end = saved
    if found and not silent:
        token = state.tokens[-1]
        is_closed = token.content.count("\n") + 2 == state.line - line
        state.ran_out |= not is_closed and state.line == state.lineMax
    return found


def _highlight(state: _State, line: int, end: int, silent: bool) -> bool:
    """Hugo's older way to write a code block."""
    opener = _HIGHLIGHT.match(state.content(line))
    last = opener and state.line_of_closer(r"\{\{[<%] */ *highlight", line, end)
    if not opener or not last or last == line:
        return False
    code = state.getLines(line + 1, last, state.sCount[line], True)
    return silent or state.claim("shortcode", line, last + 1, _fenced(opener[1], code))


def _formula(state: _State, line: int, end: int, silent: bool) -> bool:
    first = state.content(line).rstrip()
    if not first.startswith("$$") or "$$" in first[2:] or state.is_code_block(line):
        return False
    for last in range(line + 1, end):
        text = state.content(last)
        if "$$" in text:
            return silent or state.claim("formula", line, last + 1)
        if _SECTION_BREAK.match(text) or (not text and first != "$$"):
            return False
    state.ran_out = True
    return False


def _raw_element(state: _State, line: int, end: int, silent: bool) -> bool:
    """Blank lines do not end an HTML table, as they would in CommonMark."""
    match = _RAW_ELEMENT.match(state.src, state.bMarks[line] + state.tShift[line])
    if not match or state.is_code_block(line):
        return False
    if silent:
        return True
    if state.element_ends is None:
        state.element_ends = _element_ends(state.src)
    closer = state.element_ends.get(match.start(1) - 1)
    if closer is not None and closer < state.bMarks[end]:
        return state.claim("html", line, state.line_holding(closer, line) + 1)
    state.ran_out = True
    return state.claim("html", line, next((i for i in range(line, end) if state.isEmpty(i)), end))


def _element_ends(text: str) -> dict[int, int]:
    ends = {}
    open_tags: dict[str, list[int]] = {}
    for tag in _RAW_TAG.finditer(text):
        same = open_tags.setdefault(tag[2].lower(), [])
        if not tag[1]:
            same.append(tag.start())
        elif same:
            ends[same.pop()] = tag.start()
    return ends


def _unparsed(state: _State, line: int, end: int, silent: bool) -> bool:
    """A comment, script or style of several lines: nothing in it is a heading or a fence."""
    opener = _UNPARSED.match(state.src, state.bMarks[line] + state.tShift[line])
    if not opener or state.is_code_block(line):
        return False
    last = state.line_of_closer(_CLOSERS[opener[0].lower()], line, end)
    if last is None or last == line:
        return False
    return silent or state.claim("unparsed", line, last + 1)


def _container(state: _State, line: int, end: int, silent: bool) -> bool:
    """A line of markup. Unlike an HTML block, it leaves the lines after it to be Markdown."""
    text = state.content(line)
    is_container = _CONTAINER.match(text)
    if not (is_container or _MARKUP_LINE.match(text)) or state.is_code_block(line):
        return False
    if silent:
        return not 4 <= state.sCount[line] < state.blkIndent  # which would turn it into code
    if line >= state.container_end and (is_container or not state.isEmpty(line + 1)):
        last = line + 1
        while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[line]):
            last += 1
        state.container_end = last
    state.line = line + 1
    return True


_Rule = Callable[[_State, int, int, bool], bool]

# markdown-it-py tries every rule on every line. A line's first character rules out most of them.
_RULES: list[tuple[str, _Rule]] = [
    ("`~", _fence),
    (">", rules_block.blockquote),
    ("*-_", rules_block.hr),
    ("*-+0123456789", rules_block.list_block),
    ("#", rules_block.heading),
    ("{", _highlight),
    ("$", _formula),
    ("<", _raw_element),
    ("<{", _unparsed),
    ("<{!?=:[", _container),
]
_OPENERS = {
    first: [rule for firsts, rule in _RULES if first in firsts]
    for first in "".join(firsts for firsts, _ in _RULES)
}


def _block(state: _State, line: int, end: int, silent: bool) -> bool:
    """Any block that can interrupt a paragraph."""
    if state.level >= _MAX_DEPTH and not silent:
        state.line = line + 1
        return True
    text = state.content(line)
    for rule in _OPENERS.get(text[:1], ()):
        if rule(state, line, end, silent):
            return True
    return "|" in text and _table(state, line, end, silent)


def _build_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_DEPTH})
    ruler = parser.block.ruler
    interrupted = ["paragraph", "blockquote", "list"]
    ruler.after("code", "block", _block, {"alt": interrupted})  # type: ignore[arg-type]
    ruler.enableOnly(["code", "block", "lheading", "paragraph"])
    return parser


_PARSER = _build_parser()


def parse(source: str, start: int, end: int) -> tuple[list[Claim], bool]:
    """The claims in `source[start:end]`, and whether text after it could change them."""
    text = source[start:end]
    state = _State(text)
    line_starts = [start + mark for mark in state.bMarks]
    _PARSER.block.tokenize(state, 0, state.lineMax)
    return list(_claims(state.tokens, source, line_starts)), state.ran_out


def _claims(tokens: list[Token], source: str, line_starts: list[int]) -> Iterator[Claim]:
    for index, token in enumerate(tokens):
        if not token.map or token.type in ("paragraph_open", "inline"):
            continue
        start, end = line_starts[token.map[0]], line_starts[token.map[1]]
        match token.type:
            case "heading_open":
                text = source[start:end]
                if token.level or text[0] in " \t":
                    title = " ".join(tokens[index + 1].content.split())
                    text = f"{'#' * int(token.tag[1])} {title}\n"
                yield "heading", start, end, text
            case "fence":
                yield "fence", start, end, _fence_text(token, source[start:end])
            case "code_block":
                yield "fence", start, end, _fenced("", token.content)
            case "shortcode":
                yield "fence", start, end, token.content
            case "table" | "formula" | "html" | "unparsed" as kind:
                yield kind, start, end, token.content


def _fence_text(token: Token, written: str) -> str:
    """As written if it would be the same code on its own; otherwise moved to the margin."""
    indent = written[: written.index(token.markup)]
    last_line = written[written.rfind("\n", 0, -1) + 1 :]
    is_closed = token.content.count("\n") + 2 == written.count("\n")
    if (
        is_closed
        and indent in ("", " ", "  ", "   ")
        and last_line.startswith(indent + token.markup)
    ):
        return written
    fence = token.markup
    while re.search(rf"^ {{0,3}}{fence}", token.content, re.MULTILINE):
        fence += fence
    return f"{fence}{token.info}\n{token.content}{fence}\n"


def _fenced(language: str, code: str) -> str:
    fence = gfm.fence_for(code)
    return f"{fence}{language}\n{code}{fence}\n"
