"""How each site stood when an agent's turn began, so that earlier work is not judged.

This is kept in the git folder, since an agent may delete the cache. It holds no file's text: only
the sections of guarded pages as they were rendered, and hashes of the rest.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from draft_stability.hook.surveys import CONFIG_NAMES, Stamp, Survey, load, may_switch_us_on, save
from draft_stability.util.files import digest
from draft_stability.util.folders import work_tree_of
from draft_stability.util.git import GitError, git
from draft_stability.util.lock import locked

# A session that is killed leaves its turn behind.
_KEPT_SECONDS = 7 * 24 * 3600


class Outset(NamedTuple):
    """One site, and its repository, as a turn began."""

    survey: Survey
    root: Path
    time: int
    commit: str
    recent_commits: tuple[str, ...]
    """Those that existed already, though their dates do not show it."""

    @classmethod
    def of(cls, survey: Survey) -> "Outset":
        """Note how a site stands now."""
        root, now = work_tree_of(survey.config_file.parent) or Path(), int(time.time())
        pages = {
            name: page if page.is_guarded else page._replace(packed=b"")
            for name, page in survey.pages.items()
        }
        commit = "".join(_git_lines(root, "rev-parse", "--verify", "HEAD"))
        recent = _git_lines(root, "rev-list", "--all", f"--max-age={now}")
        return cls(survey._replace(pages=pages), root, now, commit, tuple(recent))


class Turn:
    """One session's present turn, in one repository and its linked work trees."""

    def __init__(self) -> None:
        self.outsets: dict[Path, Outset | None] = {}
        """By config file. None while a site is still being read."""
        self.roots: set[Path] = set()
        """The work trees whose sites are among those."""
        self.told: dict[str, tuple[Path, str, Stamp]] = {}
        """Each change that the agent was told of: its config, its file and the file's stamp."""
        self.unseen: set[Path] = set()
        """The configs of sites that a tool may have changed before they were read."""
        self.is_open = False
        self.has_unjudged_work = False
        self.was_refused = False

    def new_configs(self, folders: Iterable[Path]) -> Iterator[Path]:
        """Find the sites of the work trees that hold some folders, once for each work tree."""
        for root in set(filter(None, map(work_tree_of, folders))) - self.roots:
            self.roots.add(root)
            patterns = (f":(glob)**/{name}" for name in CONFIG_NAMES)
            names = _git_lines(root, "ls-files", "-z", "--", *patterns, end="\0")
            yield from filter(may_switch_us_on, (root / name for name in names))


def turn_file(folder: Path, session: str) -> Path | None:
    """Give the place of a session's turn in the repository that holds a folder, if one does."""
    asked = ("rev-parse", "--path-format=absolute", "--git-common-dir")
    found = _git_lines(folder, *asked)
    return Path(found[0], "draft-stability", f"turn-{digest(session)}") if found else None


def linked_work_trees(file: Path) -> Iterator[Path]:
    """Give the work trees that were added to the repository of a turn."""
    for link in file.parents[1].glob("worktrees/*/gitdir"):
        yield (link.parent / link.read_text(encoding="utf-8").strip()).resolve().parent


@contextmanager
def kept_turn(file: Path | None) -> Iterator[Turn]:
    """Give a turn, and store what becomes of it. An agent may run several hooks at once."""
    if file is None:
        yield Turn()
        return
    with locked(file.parents[1]):
        turn = load(file) or Turn()
        before = {
            name: getattr(value, "copy", lambda v=value: v)() for name, value in vars(turn).items()
        }
        yield turn
        if not turn.outsets:
            file.unlink(missing_ok=True)
        elif vars(turn) != before:
            save(file, turn)
            for other in file.parent.iterdir():
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()


def home_link(session: str) -> Path:
    """Give the place of a link to a session's turn, for when the agent stops somewhere else."""
    return Path(gettempdir(), f"draft-stability-{digest(session)}")


def _git_lines(folder: Path, *arguments: str, end: str = "\n") -> list[str]:
    with suppress(GitError):
        return os.fsdecode(git(folder, *arguments)).split(end)[:-1]
    return []
