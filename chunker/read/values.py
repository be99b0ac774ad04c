"""Making outside values safe to count, hash and write as JSON."""

import math
import re
from collections.abc import Mapping
from datetime import date, time
from typing import Any

import orjson

from chunker.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_DEPTH = 100


def whole_characters(text: str) -> str:
    """Lone surrogates have no UTF-8 form, so they become U+FFFD. The length stays."""
    if not text.isascii():
        try:
            text.encode("utf-16")  # faster than UTF-8, and as strict
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def json_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """A copy in JSON's types. Dates become ISO 8601 text, and what JSON lacks becomes text."""
    try:
        return dict(orjson.loads(orjson.dumps(values)))
    except orjson.JSONEncodeError:
        return dict(_converted(values, 0))


def _converted(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return whole_characters(str(value))
    if depth > _MAX_DEPTH:
        raise InputError(f"the metadata is nested more than {_MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return {whole_characters(str(k)): _converted(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_converted(item, depth + 1) for item in value]
    if isinstance(value, set | frozenset):
        return _converted(sorted(value, key=str), depth)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        return _converted(value.tolist(), depth + 1)
    return whole_characters(str(value))
