"""The project's files as they are, for digests and comparisons. A model gets them from `reader`.

No untracked file, symlink's target or file outside the project is ever read.
"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from draft_stability.model.page import Page
from draft_stability.model.paths import RECORD_FOLDER, Paths
from draft_stability.util.errors import MAX_FILE_BYTES, StabilityError
from draft_stability.util.files import FileError, digest, shown
from draft_stability.util.git import git_fields

AUTO = "auto"
"""The entry in `sources` that asks for a search of the whole project."""


@dataclass(frozen=True, eq=False)
class Sources:
    """The files that some globs name."""

    files: Mapping[str, str]
    """Each file's text, by its path from the project's root."""
    digest: str


class _File(NamedTuple):
    text: str
    digest: str


class SourceLibrary:
    """Lists the project once, and reads each file once however many sections share it."""

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.in_git = (paths.root / ".git").exists()
        self._matches: dict[str, frozenset[str]] = {}
        self._files: dict[str, _File | None] = {}
        self._bundles: dict[tuple[tuple[str, ...], frozenset[str]], Sources] = {}

    def for_page(self, page: Page, globs: tuple[str, ...]) -> Sources:
        """Read the files that globs name, less the page's own. `auto` names none."""
        globs = tuple(glob for glob in globs if glob != AUTO)
        own = self.own_files(page)
        hidden = frozenset(name for glob in globs for name in own & self.matching(glob))
        if (globs, hidden) not in self._bundles:
            self._bundles[globs, hidden] = self._bundle(globs, hidden)
        return self._bundles[globs, hidden]

    def own_files(self, page: Page) -> set[str]:
        """List the files that hold a page's text, and so are no sources for it."""
        # The drafter must not see the text that it is measuring. A module is a source even so.
        own_files = (page.path, *(path for path in page.includes if path.suffix != ".py"))
        return set(map(self.paths.name_of, own_files))

    def text_of(self, name: str) -> str | None:
        """Read a file by its path from the project's root, or give None if it is no source."""
        read = self._read(name) if name in self.names else None
        return read.text if read else None

    def is_left_out(self, name: str) -> bool:
        """Say whether this checkout seems to lack a file that the project still has.

        A sparse checkout tracks it. A copy of the docs alone lacks its whole top folder.
        """
        if name in self.names:
            return not (self.paths.root / name).exists()
        top, _, below = name.partition("/")
        return bool(below) and not (self.paths.root / top).exists()

    def _bundle(self, globs: tuple[str, ...], hidden: frozenset[str]) -> Sources:
        found = {}
        for glob in globs:
            read = {name: self._read(name) for name in self.matching(glob) - hidden}
            usable = {name: file for name, file in read.items() if file}
            if not usable:
                allowed = "that git tracks (`git add`)" if self.in_git else "outside dot-folders"
                raise StabilityError(
                    f"the sources '{glob}' match no file {allowed}. Globs start at the folder of "
                    f"{shown(self.paths.config_file)}. A source is a text file, and neither a "
                    "symlink nor the page itself."
                )
            found.update(usable)
        names = sorted(found)
        # Contents alone, so that moving a file or the whole project makes nothing stale.
        contents = digest(*sorted(found[name].digest for name in names))
        return Sources({name: found[name].text for name in names}, contents)

    def matching(self, glob: str) -> frozenset[str]:
        """List the files that a glob names, without reading them."""
        if glob not in self._matches:
            from wcmatch.glob import BRACE, GLOBSTAR, globfilter

            root = self.paths.root
            pattern = Path(os.path.normpath(self.paths.config_file.parent / glob))
            if not pattern.is_relative_to(root):
                raise StabilityError(f"the sources '{glob}' lie outside the project, {root}.")
            relative = pattern.relative_to(root).as_posix()
            patterns = ["**"] if pattern == root else [relative, f"{relative}/**"]
            named = globfilter(self.names, patterns, flags=GLOBSTAR | BRACE)
            self._matches[glob] = frozenset(named) | ({relative} & self.names)
        return self._matches[glob]

    @cached_property
    def names(self) -> frozenset[str]:
        """The paths, from the project's root, of the files that may be sources."""
        if not self.in_git:
            return frozenset(self._visible_files())
        names = git_fields(self.paths.root, "ls-files", "--recurse-submodules")
        return frozenset(name for name in names if f"/{RECORD_FOLDER}/" not in f"/{name}")

    def _visible_files(self) -> Iterator[str]:
        for folder, folders, files in os.walk(self.paths.root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            here = Path(folder).relative_to(self.paths.root)
            yield from ((here / name).as_posix() for name in files if not name.startswith("."))

    def _read(self, name: str) -> _File | None:
        """A file's text and digest, or None if it is no source."""
        if name not in self._files:
            path = self.paths.root / name
            self._files[name] = None
            if path.is_file() and path.resolve() == path:
                text = _source_text(path)
                self._files[name] = None if "\0" in text else _File(text, digest(text))
        return self._files[name]


def _source_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(path, f"this source is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise FileError(path, f"cannot read this source: {error.strerror}.") from None
