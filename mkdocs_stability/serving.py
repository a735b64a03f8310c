"""Making `mkdocs serve` rebuild when a source file changes, and not when our cache does."""

import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import Any
from zlib import crc32

_POLL_SECONDS = 0.5


def watch_around(cache: Path, server: Any, config: Any) -> None:
    """Have a server watch the folders that hold our cache piece by piece, and leave the cache out.

    MkDocs keeps the first watch that it is given for a folder.
    """
    for name in (config.docs_dir, *config.watch):
        top = Path(name).resolve()
        if top not in cache.parents:
            continue
        if name == config.docs_dir:
            server.unwatch(name)
        server.watch(name, recursive=False)
        for folder in cache.parents[: cache.parents.index(top) + 1]:
            for inner in filter(Path.is_dir, folder.iterdir()):
                if inner != cache:
                    server.watch(str(inner), recursive=inner not in cache.parents)


class SourceWatcher:
    """Has a server rebuild when the content of a source file changes.

    MkDocs would watch whole folders, with all their junk, or else take a thread for each file and
    lose any that is missing for a moment. So one thread polls the files, and writes to a signal
    file that MkDocs watches.
    """

    def __init__(self, server: Any, watched_folders: Iterable[str]) -> None:
        self._server = server
        self._watched_folders = {Path(folder).resolve() for folder in watched_folders}
        self._files: dict[Path, WatchedFile] = {}
        self._lock = Lock()
        self._signal_folder: TemporaryDirectory[str] | None = None

    def watch_only(self, paths: Iterable[Path]) -> None:
        """Watch these files from here on, less those that the server watches itself."""
        wanted = (path for path in paths if self._watched_folders.isdisjoint(path.parents))
        with self._lock:
            self._files = {path: self._files.get(path) or WatchedFile(path) for path in wanted}
        if self._files and self._signal_folder is None:
            self._signal_folder = TemporaryDirectory(prefix="stability_sources_")
            signal = Path(self._signal_folder.name, "changed")
            self._server.watch(self._signal_folder.name)
            Thread(target=self._poll, args=(signal,), daemon=True).start()

    def _poll(self, signal: Path) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with self._lock:
                changed = [file for file in self._files.values() if file.has_changed()]
            if changed:
                signal.touch()


class WatchedFile:
    """A file as it was last seen."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp: tuple[int, int, int] | None = None
        self._checksum: int | None = None
        self.has_changed()

    def has_changed(self) -> bool:
        """Say whether the content differs from the last look.

        A new time alone does not count, or a build that writes a source would loop.
        """
        before = self._checksum
        try:
            status = self._path.stat()
            stamp = status.st_mtime_ns, status.st_size, status.st_ino
            if stamp != self._stamp:
                self._stamp, self._checksum = stamp, crc32(self._path.read_bytes())
        except OSError:
            self._stamp = self._checksum = None
        return self._checksum != before
