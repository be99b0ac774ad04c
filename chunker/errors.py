"""The errors that users can cause, and so can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class ChunkerError(Exception):
    """Base of every error raised on purpose. Its message is one line that names the cause."""


class OptionError(ChunkerError, ValueError):
    """An option or a rule is unknown or has an impossible value."""


class InputError(ChunkerError, ValueError):
    """A document or a data file cannot be read, or is past a stated limit."""


class MissingExtraError(ChunkerError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that a failure says how to install it."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the {extra} extra: "
            f'run `pip install ".[{extra}]"` in a clone of evenchunk'
        ) from error
