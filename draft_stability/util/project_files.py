"""The digests of a project's own files, such as its images."""

import hashlib
import re
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from draft_stability.util.git import ignored_in

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\n(?:ext-.*\n)*oid sha256:(\w{64})\n")
_CHUNK_BYTES = 1 << 20


class ProjectFiles:
    """The files under a project's root, less those that git ignores, which builds make."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def __reduce__(self) -> tuple[type["ProjectFiles"], tuple[Path]]:
        """Leave git's answer out of a host's cache, since the next build may get another."""
        return ProjectFiles, (self._root,)

    def digest_of(self, name: str) -> str | None:
        """Give the digest of a file, if it is one of these."""
        with suppress(OSError, ValueError):  # the host reports a missing image
            path = Path(name).resolve()
            is_inside = path.is_relative_to(self._root) and path.is_file()
            if is_inside and self._ignored.isdisjoint((path, *path.parents)):
                return _content_digest(path)
        return None

    @cached_property
    def _ignored(self) -> set[Path]:
        return ignored_in(self._root)


def _content_digest(path: Path) -> str:
    """Give a digest that is the same for a file, its Git LFS pointer and a checkout with CRLF."""
    with path.open("rb") as stream:
        start = stream.read(_CHUNK_BYTES)
        if b"\0" not in start:  # text, by git's own test
            start = (start + stream.read()).replace(b"\r\n", b"\n")
        if pointer := _LFS_POINTER.match(start):
            return pointer[1].decode()[:16]
        hashed = hashlib.sha256(start)
        for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
            hashed.update(chunk)
    return hashed.hexdigest()[:16]
