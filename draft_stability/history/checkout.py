"""The commit at which a change began, and temporary copies of commits."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from draft_stability.model.paths import CACHE_FOLDER
from draft_stability.util.cache import Cache
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import work_tree_of
from draft_stability.util.git import GitError, git, git_fields, git_text, ignored_in

SUBMODULE_MODE = "160000"
# Such as a generated `_version.py`, without which a package cannot be imported.
_MODULE_SUFFIXES = (".py", ".so", ".pyd")
_SHARED_CACHES = ("pages", "records", "drafts")


class Base(NamedTuple):
    """The commit at which a change began."""

    repository: Path
    commit: str


class Checkout:
    """A copy of a commit, beside the work tree of its repository."""

    def __init__(self, base: Base, root: Path) -> None:
        self.base, self.root = base, root
        _export(*base, root)
        self._ignored = ignored_in(base.repository)
        self.add_ignored({path for path in self._ignored if path.suffix in _MODULE_SUFFIXES})
        self._add_cache()

    def place_of(self, path: Path) -> Path:
        """Give the place in the copy of something in the work tree."""
        return self.root / path.relative_to(self.base.repository)

    def deleted_since(self) -> list[Path]:
        """List the copy's files that the work tree no longer has."""
        asked = ("diff-index", "--name-only", "--diff-filter=D", self.base.commit, "--")
        return [self.root / name for name in git_fields(self.base.repository, *asked)]

    def add_ignored(self, needed: set[Path]) -> bool:
        """Copy those of some files that git ignores, or the commit would seem to differ by them.

        Say whether the copy lacked any.
        """
        lacking = [
            path
            for path in needed
            if not self._ignored.isdisjoint((path, *path.parents))
            and "site-packages" not in path.parts
            and path.is_file()
            and not self.place_of(path).exists()
        ]
        for path in lacking:
            self.place_of(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, self.place_of(path))
        return bool(lacking)

    def _add_cache(self) -> None:
        """Give the copy what is cached of pages and records, most of which it shares."""
        cache = Cache(self.base.repository / CACHE_FOLDER)
        for kind in () if cache.is_committed else _SHARED_CACHES:
            with suppress(OSError):
                shutil.copytree(cache.folder / kind, self.root / CACHE_FOLDER / kind)


def find_base(config_file: Path, ref: str) -> Base:
    """Find where HEAD left `ref`."""
    repository = work_tree_of(config_file.parent)
    if repository is None:
        raise StabilityError("--base needs a git repository.")
    try:
        commit = git_text(repository, "merge-base", "--end-of-options", ref, "HEAD")
    except GitError as error:
        raise StabilityError(
            f"cannot find where HEAD left '{ref}'. Fetch that branch and its history "
            f"(`fetch-depth: 0` in GitHub Actions). {error}"
        ) from None
    return Base(repository, commit)


@contextmanager
def checked_out(base: Base) -> Iterator[Checkout]:
    """Copy a commit to a temporary folder."""
    with TemporaryDirectory() as scratch:
        yield Checkout(base, Path(scratch).resolve() / base.repository.name)


def _export(repository: Path, commit: str, copy: Path) -> None:
    """Check out a commit and its submodules into `copy`.

    The copy is a repository that borrows the objects, for plugins that ask git for dates.
    """
    asked = ("--show-object-format", "--path-format=absolute", "--git-path", "objects")
    hashing, objects = git_text(repository, "rev-parse", *asked).splitlines()
    copy.mkdir(parents=True, exist_ok=True)
    git(copy, "init", "--quiet", "--template=", f"--object-format={hashing}")
    (copy / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    (copy / ".git/HEAD").write_text(f"{commit}\n", encoding="ascii")
    no_downloads = {"GIT_LFS_SKIP_SMUDGE": "1"}
    git(copy, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit, env=no_downloads)
    for row in git_fields(copy, "ls-files", "--stage"):
        fields, _, name = row.partition("\t")
        if fields.startswith(SUBMODULE_MODE) and (repository / name / ".git").exists():
            _export(repository / name, fields.split()[1], copy / name)
