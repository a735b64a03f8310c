"""The site as it was where a change began."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from draft_stability.errors import StabilityError
from draft_stability.git import GitError, git
from draft_stability.hosts import NotEnabled, load_site
from draft_stability.site import Site, work_tree_of

_SUBMODULE_MODE = "160000"


@contextmanager
def site_at_base(site: Site, ref: str) -> Iterator[Site | None]:
    """The site at the merge base of `ref` and HEAD, or None if it had no gate then."""
    repository = work_tree_of(site.config_file.parent)
    if repository is None:
        raise StabilityError("--base needs a git repository.")
    try:
        base = git(repository, "merge-base", "--end-of-options", ref, "HEAD").decode().strip()
    except GitError as error:
        raise StabilityError(
            f"cannot find where HEAD left '{ref}'. Fetch that branch and its history "
            f"(`fetch-depth: 0` in GitHub Actions). {error}"
        ) from None
    with TemporaryDirectory() as scratch:
        copy = Path(scratch).resolve() / repository.name
        _export(repository, base, copy)
        config_file = _former_config(repository, base, site.config_file, copy)
        try:
            former = load_site(config_file) if config_file.is_file() else None
        except NotEnabled:
            former = None
        except StabilityError as error:
            cause = getattr(error, "cause", error)
            raise StabilityError(
                f"cannot read the site as it was at {base[:12]}: {cause}"
            ) from None
        yield former


def _former_config(repository: Path, base: str, config_file: Path, copy: Path) -> Path:
    """Moving the config must not make the site look new."""
    name = config_file.relative_to(repository).as_posix()
    if (copy / name).is_file():
        return copy / name
    listing = git(repository, "diff-index", "-z", "--name-only", "--diff-filter=D", base, "--")
    gone = (copy / old for old in os.fsdecode(listing).split("\0"))
    configs = [path for path in gone if _is_ours(path)]
    return min(configs, key=lambda path: path.name != config_file.name, default=copy / name)


def _is_ours(path: Path) -> bool:
    if path.suffix in (".yml", ".yaml"):
        content = path.read_bytes()
        return b"site_name" in content and b"stability" in content
    return path.name in ("conf.py", "zensical.toml") and b"_stability" in path.read_bytes()


def _export(repository: Path, commit: str, copy: Path) -> None:
    """A repository of its own that borrows the objects, for plugins that ask git for dates."""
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
        if fields.startswith(_SUBMODULE_MODE) and (repository / name / ".git").exists():
            _export(repository / name, fields.split()[1], copy / name)
