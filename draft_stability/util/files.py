"""Reading, writing and locking files, with failures turned into messages."""

import errno
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO, TextIOWrapper
from pathlib import Path

from draft_stability.util.errors import MAX_FILE_BYTES, NO_REMEDY, Remedy, StabilityError

PARTIAL_SUFFIX = ".partial"
"""Ends the name of a file that is still being written."""


class FileError(StabilityError):
    """A file cannot be read, understood or written."""

    def __init__(
        self, path: Path, cause: str, line: int | None = None, remedy: Remedy = NO_REMEDY
    ) -> None:
        place = f"{shown(path)}:{line}" if line else shown(path)
        super().__init__(f"{place}: {cause}", remedy)
        self.path, self.cause, self.line = path, cause, line


class DiskFull(FileError):
    """A file cannot be written for lack of space."""


def shown(path: Path) -> str:
    """The path as users type it: from the current folder."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def read_text(path: Path) -> str:
    """Read a UTF-8 file, with any line endings and with or without a BOM."""
    try:
        return TextIOWrapper(BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise FileError(path, "the file is not UTF-8 text. Save it as UTF-8.") from None


def text_if_readable(path: Path) -> str:
    """Read a file that may be missing or no text, such as a generated page's. That gives none."""
    with suppress(FileError):
        return read_text(path)
    return ""


def read_bytes(path: Path) -> bytes:
    """Read a file, unless it is over the limit."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(path, f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"cannot read the file: {error.strerror}.") from None


def write_text(path: Path, text: str, durable: bool = True) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old one whole.

    `durable` waits until the text is on the disk, which a cache can do without.
    """
    # Arguments and JSON can hold half a surrogate pair, which UTF-8 cannot.
    content = text.encode(errors="replace")
    if len(content) > MAX_FILE_BYTES:
        raise FileError(path, f"the file would pass the limit of {MAX_FILE_BYTES >> 20} MiB.")
    partial = path.parent / f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}"
    try:
        # An untouched file keeps `mkdocs serve` from rebuilding.
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as stream:
                stream.write(content)
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        kind = DiskFull if error.errno in (errno.ENOSPC, errno.EDQUOT) else FileError
        raise kind(path, f"cannot write the file: {error.strerror}.") from None


def digest(*parts: str) -> str:
    """A short, stable name for some text."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def work_tree_of(folder: Path) -> Path | None:
    """Find the top of the git work tree that holds a folder, without running git."""
    return next((at for at in (folder, *folder.parents) if (at / ".git").exists()), None)


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Change the current folder for a while, like `contextlib.chdir`, which Python 3.10 lacks."""
    previous = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(previous)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder's lock. No lock file lies in the project, where it could be committed."""
    if sys.platform == "win32":  # which cannot lock a folder
        from tempfile import gettempdir

        from filelock import FileLock

        with FileLock(Path(gettempdir()) / f"draft-stability-{digest(str(folder))}.lock"):
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
