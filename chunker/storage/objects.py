"""Files in object storage, through fsspec. Whatever goes wrong there is raised as an OSError."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

from chunker.errors import ChunkerError, needs_extra

# Each URL scheme, with the extra that installs its file system.
SCHEMES = {"s3": "s3", "gs": "gcs", "gcs": "gcs", "az": "azure", "abfs": "azure", "abfss": "azure"}
BLOCK_BYTES = 8 << 20  # what one request reads or writes of a large object
PAGE_KEYS = 1000


@dataclass(frozen=True)
class ObjectPath:
    """An object, or a folder of them, with as much of `Path`'s interface as the commands use."""

    scheme: str
    key: str  # with its bucket, and with no slash at the end

    def __str__(self) -> str:
        return f"{self.scheme}://{self.key}"

    __fspath__ = __str__

    def __truediv__(self, name: str) -> "ObjectPath":
        return ObjectPath(self.scheme, f"{self.key}/{name}")

    def with_name(self, name: str) -> "ObjectPath":
        return ObjectPath(self.scheme, f"{self.key.rpartition('/')[0]}/{name}")

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @property
    def bucket_url(self) -> str:
        return f"{self.scheme}://{self.key.partition('/')[0]}"

    def exists(self) -> bool:
        return self._type() is not None

    def is_file(self) -> bool:
        return self._type() == "file"

    def is_dir(self) -> bool:
        return self._type() == "directory"

    def is_in_missing_bucket(self) -> bool:
        try:
            return not ObjectPath(self.scheme, self.key.partition("/")[0]).exists()
        except OSError:  # credentials may be good for one folder, and not for its bucket
            return False

    def size(self) -> int:
        with self._store() as store:
            return int(store.info(str(self))["size"])

    def read_bytes(self) -> bytes:
        with self._store() as store:
            return bytes(store.cat_file(str(self)))

    def open_for_reading(self) -> IO[bytes]:
        """A seekable file that holds one block at a time."""
        with self._store() as store:
            file = store.open(str(self), "rb", block_size=BLOCK_BYTES)
        return io.BufferedReader(_Download(self, file), 1 << 16)

    def upload(self, file: Path) -> None:
        """Replace the object. Each store shows the old one until the new one is complete."""
        # By default s3fs would hold ten parts of 50 MB in memory.
        limits = {"chunksize": BLOCK_BYTES, "max_concurrency": 4} if self.scheme == "s3" else {}
        with self._store() as store:
            store.put_file(str(file), str(self), **limits)

    def unlink(self) -> None:
        with self._store() as store:
            store.rm_file(str(self))

    def walk(self) -> Iterator[tuple[str, int]]:
        """The name below this folder and the size of every object in it, in order of name."""
        with self._store() as store:
            if self.scheme == "s3":
                yield from _list_by_page(store, self.key)
            else:
                yield from _list_by_folder(store, str(self), "")

    def _type(self) -> str | None:
        """fsspec's own `exists` answers no when it is refused, which would hide an old output."""
        try:
            with self._store() as store:
                return str(store.info(str(self))["type"])
        except FileNotFoundError:
            return None

    @contextmanager
    def _store(self) -> Iterator[Any]:
        with _as_os_errors(self):
            yield _file_system(self.bucket_url, SCHEMES[self.scheme], os.getpid())


@cache
def _file_system(bucket_url: str, extra: str, process: int) -> Any:
    """It takes its endpoint and credentials from the environment, and does not survive a fork."""
    with needs_extra(extra, bucket_url):
        from fsspec.core import url_to_fs  # type: ignore[import-untyped]

        return url_to_fs(bucket_url, use_listings_cache=False)[0]


@contextmanager
def _as_os_errors(path: ObjectPath) -> Iterator[None]:
    try:
        yield
    except ChunkerError:
        raise
    except FileNotFoundError as error:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path)) from error
    except Exception as error:  # each client has errors of its own for networks and credentials
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or repr(error)
        code = errno.EACCES if isinstance(error, PermissionError) else errno.EIO
        raise OSError(code, cause, str(path)) from error


class _Download(io.RawIOBase):
    """An open object whose reads fail as a local file's do."""

    def __init__(self, path: ObjectPath, file: Any) -> None:
        self._path, self._file = path, file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        with _as_os_errors(self._path):
            return int(self._file.readinto(buffer))

    def close(self) -> None:
        self._file.close()
        super().close()


def _list_by_page(store: Any, folder: str) -> Iterator[tuple[str, int]]:
    """fsspec's `ls` gathers all the pages of a folder, and a folder may have millions of keys."""
    bucket, _, prefix = f"{folder}/".partition("/")
    request = {"Bucket": bucket, "Prefix": prefix, "MaxKeys": PAGE_KEYS, **store.req_kw}
    while True:
        page = store.call_s3("list_objects_v2", **request)
        for entry in page.get("Contents", ()):
            if not entry["Key"].endswith("/"):  # a console's marker for an empty folder
                yield entry["Key"].removeprefix(prefix), entry["Size"]
        if not page.get("IsTruncated"):
            return
        request["ContinuationToken"] = page["NextContinuationToken"]


def _list_by_folder(store: Any, top: str, below: str) -> Iterator[tuple[str, int]]:
    """fsspec's `walk` and `find` pass over a folder that they cannot list, without a word."""
    folder = f"{top}/{below}"
    own_name = store._strip_protocol(folder).rstrip("/")
    sizes = {}
    for entry in store.ls(folder, detail=True):
        if (name := entry["name"].rstrip("/")) != own_name:
            ending = "/" if entry["type"] == "directory" else ""
            sizes[below + name.rpartition("/")[2] + ending] = entry["size"]
    for name, size in sorted(sizes.items()):
        if name.endswith("/"):
            yield from _list_by_folder(store, top, name)
        else:
            yield name, size
