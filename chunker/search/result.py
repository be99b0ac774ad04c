"""Results as JSON."""

from typing import Any

import orjson

FORMAT_VERSION = 1


class Result:
    """The base of the dataclasses that `evaluate` and `tune` return."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values. docs/evaluation.md lists them."""
        return {"format_version": FORMAT_VERSION, **orjson.loads(orjson.dumps(self))}

    def to_json(self) -> str:
        return orjson.dumps(self.to_dict(), option=orjson.OPT_INDENT_2).decode()
