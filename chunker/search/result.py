"""Results as JSON."""

import json
from typing import Any

import orjson

FORMAT_VERSION = 1


class Result:
    """The base of the dataclasses that `evaluate` and `tune` return."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values. docs/evaluation.md lists them."""
        return {"format_version": FORMAT_VERSION, **orjson.loads(orjson.dumps(self))}

    def to_json(self) -> str:
        """In ASCII, so that it is safe on a terminal too."""
        return json.dumps(self.to_dict(), indent=2)
