"""Finding the documents in files and folders, in an order that is the same everywhere."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

from chunker.batch.documents import Document, Failure, cause_of
from chunker.batch.globs import Globs
from chunker.config import load_table
from chunker.errors import OptionError
from chunker.files import STANDARD_STREAM, is_stream, partial_path
from chunker.read import format_of

PathLike = str | os.PathLike[str]

HIDDEN_PREFIXES = (".", "~$")  # Office keeps a lock file called ~$name beside an open document
HIDDEN_FOLDERS = ("node_modules", "__MACOSX")
JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\{ ?"[^\n]*\}\r?$', re.MULTILINE)


class Files:
    """The documents in some files and folders, found as they are asked for. `-` is standard input.

    Sources are paths below `root`, by default the inputs' common folder. `outputs` are never
    read. After a pass, `skipped` counts what was passed over, by extension or by reason.
    """

    def __init__(
        self,
        *inputs: PathLike,
        include: str | Iterable[str] = (),
        exclude: str | Iterable[str] = (),
        hidden: bool = False,
        root: PathLike | None = None,
        source_prefix: str = "",
        stdin_name: str = "stdin",
        format: str | None = None,
        encoding: str | None = None,
        outputs: Iterable[PathLike] = (),
        max_stream_bytes: int | None = None,
    ) -> None:
        self.include, self.exclude, self.hidden = Globs(include), Globs(exclude), hidden
        self.source_prefix, self.format, self.encoding = source_prefix, format, encoding
        self.outputs = [Path(output) for output in outputs]
        self.max_stream_bytes = max_stream_bytes or load_table("default")["limits"]["file_bytes"]
        self.skipped: Counter[str] = Counter()
        paths = list(dict.fromkeys(map(Path, inputs)))
        self.streams = {
            path: stdin_name if path == STANDARD_STREAM else path.name
            for path in paths
            if is_stream(path)
        }
        self.paths = _sources([path for path in paths if path not in self.streams], root)
        if len({*self.streams.values(), *self.paths.values()}) < len(self.streams) + len(
            self.paths
        ):
            raise OptionError("a stream has the same name as another input")

    def __iter__(self) -> Iterator[Document | Failure]:
        for found in self.find(self._is_document):
            if isinstance(found, Failure):
                yield found
                continue
            path, source = found
            if path in self.streams:
                yield self._read_stream(path, source)
            elif self.format or format_of(path.name) or not path.suffix:
                yield Document(source, path, self.format, encoding=self.encoding)
            else:
                yield Failure(source, f"{path.suffix} is not a supported type: name a format")

    def count(self) -> int:
        """How many documents a pass would give. None is read."""
        return sum(1 for _ in self.find(self._is_document))

    def find(self, wanted: Callable[[str], bool]) -> Iterator[tuple[Path, str] | Failure]:
        """Paths and sources: of the files that were named, and of the wanted ones in folders."""
        self.skipped.clear()
        own = _identities(self.outputs)
        for path, name in self.streams.items():
            yield path, self._source(name)
        for path, name in self.paths.items():
            if path.is_dir():
                yield from self._walk(path, f"{name}/".removeprefix("./"), wanted, own)
            elif _identity(path) in own:
                raise OptionError(f"{path} is both an input and an output")
            elif self._selects(path.name):
                yield path, self._source(name)

    def _read_stream(self, path: Path, source: str) -> Document | Failure:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as file:
            content = file.read(self.max_stream_bytes + 1)
        if len(content) > self.max_stream_bytes:
            return Failure(source, f"is over the limit of {self.max_stream_bytes:,} bytes")
        if not (self.format or format_of(source)) and JSON_LINE.match(content):
            return Failure(source, "looks like JSONL: pass --records, or name a format")
        return Document(source, content, self.format, encoding=self.encoding)

    def _walk(
        self, top: Path, base: str, wanted: Callable[[str], bool], own: set[tuple[int, int]]
    ) -> Iterator[tuple[Path, str] | Failure]:
        pending = [(top, "", True)]
        while pending:
            path, below, is_folder = pending.pop()
            source = self._source(base + below)
            if is_folder:
                try:
                    pending += sorted(self._list(path, below), key=lambda e: e[1], reverse=True)
                except OSError as error:
                    yield Failure(source or str(path), cause_of(error), hides=source)
            elif not wanted(path.name):
                self.skipped[path.suffix.lower() or "no extension"] += 1
            elif _identity(path) not in own:
                yield path, source

    def _list(self, folder: Path, below: str) -> Iterator[tuple[Path, str, bool]]:
        """What a folder holds that the walk should look at: path, relative path, is a folder."""
        top = folder.parents[below.count("/") - 1] if below else folder
        with os.scandir(folder) as entries:
            for entry in entries:
                path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
                name = below + entry.name + "/" * is_folder
                if path in self.paths:
                    continue  # an input in its own right
                if name in self.exclude if is_folder else not self._selects(name):
                    continue
                if reason := self._reason_to_skip(entry, top):
                    self.skipped[reason] += 1
                else:
                    yield path, name, is_folder

    def _reason_to_skip(self, entry: os.DirEntry[str], top: Path) -> str | None:
        if entry.name.startswith(HIDDEN_PREFIXES) or entry.name in HIDDEN_FOLDERS:
            if entry.name in (partial_path(output).name for output in self.outputs):
                return "own output"
            if not self.hidden:
                return "hidden"
        if entry.is_symlink():
            # A linked folder that lies inside is walked anyway, under its own name.
            target = Path(os.path.realpath(entry))
            inside = target.is_relative_to(os.path.realpath(top))
            with suppress(OSError):  # a broken link fails when it is read, and keeps its chunks
                if not inside or (target.exists() and not target.is_file()):
                    return "symbolic link"
        elif not entry.is_file() and not entry.is_dir():
            return "special file"
        return None

    def _selects(self, name: str) -> bool:
        return name not in self.exclude and (not self.include or name in self.include)

    def _is_document(self, name: str) -> bool:
        # A format alone would also read the images and style sheets beside the pages.
        return bool(format_of(name) or (self.format and self.include))

    def _source(self, name: str) -> str:
        """A file name need not be valid UTF-8, but a source must."""
        return os.fsencode(self.source_prefix + name).decode(errors="backslashreplace")


def _sources(inputs: list[Path], root: PathLike | None) -> dict[Path, str]:
    """Each input, made absolute, with its path below the root."""
    paths = [Path(os.path.abspath(path)) for path in inputs]  # noqa: PTH100 (links keep their names)
    for path in inputs:
        path.lstat()  # a mistyped or unmounted input stops the run before it writes
    if not paths:
        return {}
    if root is None:
        root = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    base = Path(os.path.abspath(root))  # noqa: PTH100
    if outside := [path for path in paths if not path.is_relative_to(base)]:
        raise OptionError(f"{outside[0]} is not under the root {base}")
    return {path: path.relative_to(base).as_posix() for path in paths}


def _identity(file: Path | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _identities(outputs: list[Path]) -> set[tuple[int, int]]:
    """The outputs under any name, with the files that the shell may have redirected to."""
    files: list[Path | int] = [*outputs, 1, 2]
    return {identity for file in files if (identity := _identity(file))}
