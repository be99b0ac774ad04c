"""What a chunk opens with, so that it says truly where its text stands.

The heading line names only the headings over all of the chunk. If the chunk leaves the section
that it starts in, the headings over its first part are repeated there as Markdown headings.
"""

from chunker.split.context import clip, shorten_line
from chunker.split.outline import Scope
from chunker.tokens import Count


def opening_of(scope: Scope, shared: Scope, spare: int, count: Count) -> tuple[str, str, bool]:
    """The heading line, the headings and terms to repeat, and whether any were shortened.

    The chunk starts in `scope`, lies in `shared`, and has `spare` tokens for all of that.
    """
    line, terms = scope.line, scope.terms
    is_tight = scope.size > spare
    if is_tight:
        terms = clip(terms, spare, count)
    if not line:
        return "", terms, False
    if len(shared.path) == len(scope.path):
        if is_tight:
            line = shorten_line(scope.path, spare - count([terms])[0], count)
        return line, terms, is_tight or scope.is_line_shortened

    headings = scope.headings_below(shared)
    line, repeated = shared.line, "".join(headings) + terms
    if not scope.is_line_shortened and count([line + repeated])[0] <= spare:
        return line, repeated, False
    # The innermost heading says most about the first part, so it gets half of what there is.
    room = min(spare, scope.size) - count([terms])[0]
    heading = clip(headings[-1], room // 2 if line else room, count)
    if not heading.lstrip("#").startswith(" "):
        heading = ""  # nothing is left of it but its marks
    line = shorten_line(shared.path, room - count([heading])[0], count)
    return line, heading + terms, True
