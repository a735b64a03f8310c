"""Untracked results that can be made again. A damaged entry is a missing entry."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from draft_stability.util.files import DiskFull, FileError, digest, read_text, write_text
from draft_stability.util.git import GitError, git

T = TypeVar("T")

PACKAGES = ("draft_stability", "mkdocs_stability", "sphinx_stability")
# Another version of one of these may give other results.
_LIBRARIES = ("pygments-", "pyspellchecker-", "pystemmer-", "pyyaml-", "rapidfuzz-", "regex-")
_IGNORE_ALL = "# Made by draft-stability. Safe to delete.\n*\n"
# A run that asks `fill_each` for a few items must not evict those of the whole site.
_MIN_KEPT = 2000


class Cache:
    """A folder of typed values, which stay valid when the project moves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def slot(
        self, kind: str, subject: Path | str, key: str, shape: type[T], paid: bool = False
    ) -> "Slot[T]":
        """Give the place of one value: each subject has one, in the folder `kind`.

        `key` must cover all that the value depends on. `shape` is any type that msgspec knows,
        and may hold paths. A value that was `paid` for outlives changes to our code.
        """
        name = subject if isinstance(subject, str) else digest(self.relative(subject))
        stamp = "" if paid else code_stamp()
        return Slot(self, self.folder / kind / name, stamp + key, shape, paid)

    def relative(self, path: Path) -> str:
        """Give a path as a key should hold it: from the project, wherever that lies."""
        return _relative(self.folder.parent, path)

    def create(self) -> None:
        """Make the folder, and have git ignore it."""
        write_text(self.folder / ".gitignore", _IGNORE_ALL)

    @cached_property
    def is_committed(self) -> bool:
        """Whether git tracks any of it. A branch could then supply the results of its own check."""
        with suppress(GitError):
            return bool(git(self.folder.parent, "ls-files", "--", f":(icase){self.folder.name}"))
        return False


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The place of one value in the cache, for one key."""

    cache: Cache
    path: Path
    key: str
    shape: type[T]
    paid: bool

    def read(self) -> T | None:
        """Give the value that was written with the same key, if there is one."""
        with suppress(FileError, msgspec.DecodeError):
            checksum, _, payload = read_text(self.path).partition("\n")
            if checksum == digest(self.key, payload) and (self.paid or not self.cache.is_committed):
                as_path = partial(_absolute, self.cache.folder.parent)
                return msgspec.json.decode(payload, type=self.shape, dec_hook=as_path)
        return None

    def write(self, value: T) -> None:
        """Store a value if that is possible. A full disk is an error only for a paid one."""
        try:
            payload = msgspec.json.encode(value, enc_hook=self.cache.relative).decode()
            self.cache.create()
            write_text(self.path, f"{digest(self.key, payload)}\n{payload}", durable=False)
        # JSON lacks some of what YAML and Python allow, such as `true` as a key.
        except (FileError, TypeError, UnicodeEncodeError) as error:
            if self.paid and isinstance(error, DiskFull):
                raise

    def fill(self, work: Callable[[], T]) -> T:
        """Give the stored value, or else make and store it."""
        if (value := self.read()) is None:
            self.write(value := work())
        return value


def fill_each(
    slot: Slot[dict[str, T]], items: Sequence[str], work: Callable[[Sequence[str]], Sequence[T]]
) -> list[T]:
    """Give a value for each item, from one slot. `work` is given only those that it lacks."""
    known = slot.read() or {}
    if missing := [item for item in items if item not in known]:
        # Keep the newest of the earlier values, so that the file cannot grow without end.
        earlier = list(known.items())[-2 * max(len(items), _MIN_KEPT) :]
        fresh = dict(zip(missing, work(missing), strict=True))
        known = dict(earlier) | {item: known[item] for item in items if item in known} | fresh
        slot.write(known)
    return [known[item] for item in items]


@cache
def code_stamp() -> str:
    """Give a digest of our code, since installs from git share a version, and of what runs it."""
    installed = map(str.lower, os.listdir(Path(msgspec.__file__).parents[1]))  # noqa: PTH208
    versions = sorted(name for name in installed if name.startswith(_LIBRARIES))
    hashed = sha256(repr((sys.version_info[:2], versions)).encode())
    for package in PACKAGES:
        for folder, subfolders, names in os.walk(Path(__file__).parents[2] / package):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
            for name in sorted(names):
                if name.endswith((".py", ".json")):
                    with open(f"{folder}/{name}", "rb", 0) as file:  # noqa: PTH123 (twice as quick)
                        hashed.update(name.encode() + file.read())
    return hashed.hexdigest()[:16]


@cache
def _relative(root: Path, path: Path) -> str:
    path = Path(path)  # msgspec offers whatever it cannot encode, and expects a TypeError
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


@cache
def _absolute(root: Path, _: type[Path], name: str) -> Path:
    return root / name
