"""Getting records into an engine that may be busy, or may refuse some of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from time import sleep
from typing import TypeVar

from chunker.config import load_table
from chunker.engines.chunkset import Record
from chunker.errors import ChunkerError

T = TypeVar("T")

BUSY = {429, 503}
# One bad record, or sheer size, can earn a whole request these. Its halves may yet pass.
DIVISIBLE = {400, 413, 422}


class EngineError(ChunkerError):
    """An engine cannot be reached, or refuses. `status` is HTTP's, if there is one."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


Refusals = Mapping[str, EngineError]  # by key
Send = Callable[[list[Record]], Refusals]


def patiently(request: Callable[[], T]) -> T:
    """The answer to a request that is repeated while the engine is busy."""
    tries = 0
    while True:
        try:
            return request()
        except EngineError as error:
            if error.status not in BUSY:
                raise
            _back_off(error, tries)
            tries += 1


def deliver(
    send: Send, records: Iterable[Record], max_size: int
) -> Iterator[tuple[str, EngineError | None]]:
    """Each record's key once its fate is known, with the error if it was refused for good.

    Batches halve when a whole request is refused, and then grow back. That isolates a bad record,
    and also ends the 429 that OpenSearch gives for ever to a request above its memory limit.
    """
    unsent = iter(records)
    queue: deque[Record] = deque()
    size, tries = max_size, 0
    while batch := _take(queue, unsent, size):
        try:
            refusals = send(batch)
            size = min(max_size, size + size // 4 + 1)
        except EngineError as error:
            if error.status not in BUSY | DIVISIBLE:
                raise
            size = max(1, len(batch) // 2)
            if error.status in DIVISIBLE and len(batch) > 1:
                queue.extendleft(reversed(batch))
                continue
            refusals = {record.key: error for record in batch}
        busy = {key: error for key, error in refusals.items() if error.status in BUSY}
        yield from ((key, refusals.get(key)) for key, _ in batch if key not in busy)
        if len(busy) < len(batch):
            tries = 0
        if busy:
            queue.extendleft(record for record in reversed(batch) if record.key in busy)
            _back_off(next(iter(busy.values())), tries)
            tries += 1


def _take(queue: deque[Record], unsent: Iterator[Record], size: int) -> list[Record]:
    """The next batch, bounded in records and in bytes. Those waiting in the queue go first."""
    batch: list[Record] = []
    room = load_table("engines")["batch"]["bytes"]
    while len(batch) < size:
        if not queue:
            queue.extend(islice(unsent, 1))
        if not queue or (batch and len(queue[0].json) > room):
            break
        room -= len(queue[0].json)
        batch.append(queue.popleft())
    return batch


def _back_off(error: EngineError, tries: int) -> None:
    pauses = load_table("engines")["requests"]["pause_seconds"]
    if tries == len(pauses):
        raise EngineError(f"the engine is still busy after {tries + 1} tries: {error}")
    sleep(min(max(pauses[tries], error.retry_after), pauses[-1]))
