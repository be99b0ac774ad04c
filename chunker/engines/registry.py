"""The engines by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chunker.engines import lancedb, opensearch, qdrant, vespa
from chunker.engines.chunkset import ChunkSet
from chunker.engines.settings import Recipe, Settings
from chunker.engines.sync import Engine
from chunker.errors import InputError, OptionError

ENGINES: dict[str, tuple[Callable[[Settings, ChunkSet], Recipe], str]] = {
    "elasticsearch": (opensearch.recipe, "--url"),
    "opensearch": (opensearch.recipe, "--url"),
    "vespa": (vespa.recipe, "-o, the feed file to write"),
    "qdrant": (qdrant.recipe, "either --url or --path"),
    "lancedb": (lancedb.recipe, "--path"),
}
"""How to word each engine's settings, and the address that a load needs."""


def recipe(engine: str, settings: Settings, chunks: ChunkSet) -> Recipe:
    """The settings for an index of these chunks, in the engine's own language."""
    _check(engine, settings)
    if not chunks:
        raise InputError("there are no chunks to measure")
    return ENGINES[engine][0](settings, chunks)


@contextmanager
def open_engine(
    engine: str, settings: Settings, *, url: str | None = None, path: Path | None = None
) -> Iterator[Engine]:
    """An index to `sync`, on the server at `url` or on disk at `path`. Neither has a default."""
    _check(engine, settings)
    match engine, url, path:
        case "elasticsearch" | "opensearch", str(address), None:
            yield opensearch.OpenSearch(address, settings, engine)
        case ("qdrant", str(), None) | ("qdrant", None, Path() | str()):
            with qdrant.connect(url, path) as client:
                yield qdrant.Qdrant(client, settings)
        case "lancedb", None, Path() | str() as folder:
            yield lancedb.LanceDB(Path(folder), settings)
        case "vespa", None, Path() | str() as file:
            yield vespa.VespaFeed(Path(file), settings)
        case _:
            raise OptionError(f"{engine} needs {ENGINES[engine][1]}, and no other address")


def _check(engine: str, settings: Settings) -> None:
    if engine not in ENGINES:
        raise OptionError(f"unknown engine {engine!r}: use one of {', '.join(ENGINES)}")
    if settings.bm25.prune and engine != "qdrant":
        raise OptionError(f"--prune is for Qdrant only: {engine} computes its own weights")
