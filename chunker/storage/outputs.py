"""Writing files whole or not at all, and never over a file that is someone else's work."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO

from chunker.errors import ChunkerError, OptionError
from chunker.storage.kinds import OutputKind, is_empty_or_output
from chunker.storage.objects import ObjectPath
from chunker.storage.paths import STANDARD_STREAM, AnyPath, PathLike, is_stream, path_of, resolved


def check_replaceable(name: PathLike, kind: OutputKind) -> None:
    """The rule for every output: a file is replaced only if it is empty or of this kind.

    Writing applies it too. Call it first, so that a slip in the name does not waste the work.
    """
    path = path_of(name)
    if is_stream(path):
        return
    if isinstance(path, ObjectPath) and path.is_in_missing_bucket():
        raise OptionError(f"cannot write {path}: there is no such bucket")
    if path.is_dir():
        raise OptionError(f"cannot write {path}: it is a folder")
    if path.is_file() and not is_empty_or_output(path, kind):
        raise OptionError(
            f"{path} would be overwritten, and is no {kind.value} as evenchunk writes them: "
            "choose another name, or remove the file"
        )


def write_text(name: PathLike, text: str, kind: OutputKind) -> None:
    """Write the text and a line break, atomically."""
    with atomic_output(name, kind) as file:
        file.write(f"{text}\n".encode())


@contextmanager
def atomic_output(name: PathLike, kind: OutputKind) -> Iterator[IO[bytes]]:
    """A file that takes the place of `name` only once it is stored in full.

    A symbolic link stays one, and permissions are kept. Streams, `-` among them, are written
    as they come.
    """
    path = path_of(name)
    if path in (STANDARD_STREAM, Path("/dev/stdout")):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if isinstance(path, Path) and is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    check_replaceable(path, kind)
    partial, lock = working_files(path)
    with ExitStack() as stack:
        try:
            stack.enter_context(_locked(lock))
            stack.callback(partial.unlink, missing_ok=True)
            file = _create(partial, _permissions(path))
        except OSError as error:
            raise ChunkerError(f"cannot write {path}: {error.strerror}") from None
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if isinstance(path, ObjectPath):
            path.upload(partial)
        else:
            partial.replace(resolved(path))
            _sync_folder(partial.parent)


def working_files(path: AnyPath) -> tuple[Path, Path]:
    """Where `atomic_output` writes until it is done, and its lock.

    The names are the same in every run, so that the next run clears what a killed one left.
    """
    if isinstance(path, ObjectPath):
        from tempfile import gettempdir

        folder, name = Path(gettempdir()), f"evenchunk-{sha256(os.fsencode(path)).hexdigest()}"
    else:
        target = Path(os.path.realpath(path))
        folder, name = target.parent, target.name
    return folder / f".{name}.partial", folder / f".{name}.lock"


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keep other runs out. The lock dies with its process."""
    from filelock import FileLock, Timeout

    path.parent.stat()  # filelock would create a folder that is missing
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise BlockingIOError(0, "another run is writing it") from None
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP):  # some network mounts have no locks
            raise
    try:
        yield
    finally:
        # Removed while held: filelock then refuses the file to a run that has just opened it.
        with suppress(OSError):  # Windows removes it only on release
            path.unlink()
        lock.release()


def _permissions(path: AnyPath) -> int | None:
    """Those that the new file must have, or None for the usual ones."""
    if isinstance(path, ObjectPath):
        return 0o600  # it waits in a folder that all users share
    return stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR if path.exists() else None


def _create(partial: Path, permissions: int | None) -> IO[bytes]:
    """A new file, so that nothing is written through a leftover link or shown to its owner."""
    partial.unlink(missing_ok=True)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(partial, flags, permissions or 0o666)
    if permissions:
        partial.chmod(permissions)  # the umask has taken some away
    return os.fdopen(descriptor, "wb", 1 << 18)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
