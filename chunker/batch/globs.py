"""Include and exclude patterns, read as .gitignore reads them."""

import re
from collections.abc import Iterable

from chunker.errors import OptionError

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
TOKEN = re.compile(r"\*\*/|\*\*|\[[^\]]+\]|.", re.DOTALL)


class Globs:
    """`path in globs` when a pattern matches the path or a folder above it.

    The path of a folder ends in a slash.
    """

    def __init__(self, patterns: str | Iterable[str]) -> None:
        patterns = [patterns] if isinstance(patterns, str) else patterns
        self._expression = re.compile("|".join(map(_expression, patterns)), re.DOTALL)

    def __bool__(self) -> bool:
        return bool(self._expression.pattern)

    def __contains__(self, path: str) -> bool:
        return bool(self._expression.pattern and self._expression.match(path))


def _expression(pattern: str) -> str:
    start = "" if "/" in pattern.rstrip("/") else WILDCARDS["**/"]
    middle = "".join(map(_translate, TOKEN.findall(pattern.removeprefix("./").lstrip("/"))))
    end = "" if pattern.endswith("/") else r"(?:/|\Z)"
    try:
        return re.compile(start + middle + end).pattern
    except re.error as error:
        raise OptionError(f"{pattern!r} is not a glob: {error.msg}") from None


def _translate(token: str) -> str:
    if token.endswith("]") and token != "]":
        return re.sub(r"^\[!", "[^", token)
    return WILDCARDS.get(token) or re.escape(token)
