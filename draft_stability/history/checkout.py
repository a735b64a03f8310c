"""The site as it was where a change began."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import work_tree_of
from draft_stability.util.git import GitError, git

SUBMODULE_MODE = "160000"
# Such as a generated `_version.py`, without which a package cannot be imported.
_MODULE_SUFFIXES = (".py", ".so", ".pyd")


class SiteReader(NamedTuple):
    """How a site is read from disk, which only the hosts know."""

    load: Callable[[Path, Path, Path], Site | None]
    """Takes a config file, the copy that holds it and the repository. None if the gate is off."""
    is_config: Callable[[Path], bool]
    """Says whether a file is a host's config that switches the gate on."""


class Base(NamedTuple):
    """The commit at which a change began."""

    repository: Path
    commit: str


def find_base(paths: Paths, ref: str) -> Base:
    """Find where HEAD left `ref`."""
    repository = work_tree_of(paths.config_file.parent)
    if repository is None:
        raise StabilityError("--base needs a git repository.")
    try:
        commit = git(repository, "merge-base", "--end-of-options", ref, "HEAD").decode().strip()
    except GitError as error:
        raise StabilityError(
            f"cannot find where HEAD left '{ref}'. Fetch that branch and its history "
            f"(`fetch-depth: 0` in GitHub Actions). {error}"
        ) from None
    return Base(repository, commit)


@contextmanager
def site_at_base(site: Site, at: Base, reader: SiteReader) -> Iterator[Site | None]:
    """Read the site as it was at the base, from a temporary copy. None if it had no gate then."""
    repository, base = at
    with TemporaryDirectory() as scratch:
        copy = Path(scratch).resolve() / repository.name
        _export(repository, base, copy)
        _add_ignored_files(repository, copy, site)
        config_file = _former_config(repository, base, site.paths.config_file, copy, reader)
        try:
            former = reader.load(config_file, copy, repository) if config_file.is_file() else None
        except StabilityError as error:
            cause = getattr(error, "cause", error)
            raise StabilityError(
                f"cannot read the site as it was at {base[:12]}: {cause}"
            ) from None
        yield former


def _add_ignored_files(repository: Path, copy: Path, site: Site) -> None:
    """Copy what the site needs and git ignores, or the base would seem to differ by that."""
    asked = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    names = os.fsdecode(git(repository, "ls-files", *asked)).split("\0")
    ignored = {repository / name for name in names if name}
    shown = {path for page in site.pages.values() for path in page.files}
    needed = {path for path in ignored if path.suffix in _MODULE_SUFFIXES} | {
        path
        for path in shown
        if not ignored.isdisjoint((path, *path.parents)) and "site-packages" not in path.parts
    }
    for path in needed:
        target = copy / path.relative_to(repository)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def _former_config(
    repository: Path, base: str, config_file: Path, copy: Path, reader: SiteReader
) -> Path:
    """Find the base's config file, even if it has moved since, or the site would look new."""
    name = config_file.relative_to(repository).as_posix()
    if (copy / name).is_file():
        return copy / name
    listing = git(repository, "diff-index", "-z", "--name-only", "--diff-filter=D", base, "--")
    gone = (copy / old for old in os.fsdecode(listing).split("\0"))
    configs = [path for path in gone if reader.is_config(path)]
    return min(configs, key=lambda path: path.name != config_file.name, default=copy / name)


def _export(repository: Path, commit: str, copy: Path) -> None:
    """Check out a commit and its submodules into `copy`.

    The copy is a repository that borrows the objects, for plugins that ask git for dates.
    """
    asked = ("--show-object-format", "--path-format=absolute", "--git-path", "objects")
    hashing, objects = os.fsdecode(git(repository, "rev-parse", *asked)).splitlines()
    copy.mkdir(parents=True, exist_ok=True)
    git(copy, "init", "--quiet", "--template=", f"--object-format={hashing}")
    (copy / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    (copy / ".git/HEAD").write_text(f"{commit}\n", encoding="ascii")
    git(
        copy,
        "read-tree",
        "--reset",
        "-u",
        "--no-recurse-submodules",
        commit,
        env={"GIT_LFS_SKIP_SMUDGE": "1"},
    )
    for row in os.fsdecode(git(copy, "ls-files", "--stage", "-z")).split("\0"):
        fields, _, name = row.partition("\t")
        if fields.startswith(SUBMODULE_MODE) and (repository / name / ".git").exists():
            _export(repository / name, fields.split()[1], copy / name)
