"""How each site stood when an agent's turn began, so that earlier work is not judged.

This is kept in the git folder, since an agent may delete the cache. It holds no file's text: only
the sections of guarded pages as they were rendered, and hashes of the rest.
"""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING, NamedTuple

from draft_stability.hook.surveys import (
    CONFIG_NAMES,
    Stamp,
    Survey,
    Surveyor,
    last_survey,
    load,
    may_switch_us_on,
    save,
    stamp_of,
)
from draft_stability.util.files import digest, locked, work_tree_of
from draft_stability.util.git import GitError, git

if TYPE_CHECKING:
    from draft_stability.gate.comparison.changes import Change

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
    """One session's present turn, in one repository and its linked work trees.

    Its values are replaced and never altered, so it is cheap to see whether it needs storing.
    """

    outsets: Mapping[Path, Outset] = {}
    """By config file."""
    roots: frozenset[Path] = frozenset()
    """The work trees whose sites are among those."""
    told: Mapping[str, tuple[str, Stamp]] = {}
    """Each change that the agent was told of, with its file and that file's stamp."""
    is_open = has_unjudged_work = was_refused = False

    def begin(self, surveyor: Surveyor) -> None:
        """Start afresh. The outsets stay if the last turn was cut short, or may yet be undone."""
        self.told = {line: at for line, at in self.told.items() if stamp_of(at[0]) == at[1]}
        self.was_refused = False
        if not (self.has_unjudged_work or self.told):
            self.outsets, self.roots = {}, frozenset()
        elif not self.has_unjudged_work:
            # Whatever else differs by now, a person changed between the turns.
            self.told = _places(self._changes(surveyor))

    def watch(self, configs: set[Path], folders: Iterable[Path], surveyor: Surveyor) -> None:
        """Note how some sites stand, with all others in the work trees of some folders."""
        patterns, others = [f":(glob)**/{name}" for name in CONFIG_NAMES], set()
        for root in set(filter(None, map(work_tree_of, folders))) - self.roots:
            self.roots |= {root}
            names = _git_lines(root, "ls-files", "-z", "--", *patterns, end="\0")
            others |= set(filter(may_switch_us_on, (root / name for name in names)))
        for config in sorted(configs | others | set(self.outsets)):
            outset = self.outsets.get(config)
            # A reading that came too late for the prompt is still in time for the first tool.
            if not outset or not (outset.survey.made_at or self.has_unjudged_work):
                survey = surveyor.current(last_survey(config), is_needed=config in configs)
                self.outsets = {**self.outsets, config: Outset.of(survey)}

    def end(self, surveyor: Surveyor) -> list["Change"]:
        """Give the changes to send the agent back for. Were that done twice, it might loop."""
        standing = self._changes(surveyor)
        untold = [change for change in standing if _identity(change) not in self.told]
        # Work that cannot be judged or refused now waits for the next turn's end.
        self.has_unjudged_work = surveyor.is_late or (self.was_refused and bool(untold))
        if not self.has_unjudged_work:
            self.told = _places(standing)
            self.outsets = self.outsets if standing else {}
        refused = [] if self.was_refused else untold
        self.was_refused |= bool(refused)
        return refused

    def _changes(self, surveyor: Surveyor) -> list["Change"]:
        changes: list[Change] = []
        for config, outset in self.outsets.items():
            before = outset.survey
            if before.is_current() or not outset.root.exists():
                continue
            if before.error:
                surveyor.errors.append(before.error)
                continue
            now = surveyor.current(last_survey(config))
            if before.packed_site and now.made_at and now.files_changed_since(before.stamps):
                from draft_stability.hook.judging import changes_since

                changes += changes_since(outset, now)
        return [change for change in changes if change.needs_person]


def _places(changes: Iterable["Change"]) -> dict[str, tuple[str, Stamp]]:
    return {_identity(at): (str(at.path), stamp_of(str(at.path))) for at in changes}


def _identity(change: "Change") -> str:
    return f"{change.path} {change.proposal}"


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
def kept_turn(file: Path | None, surveyor: Surveyor) -> Iterator[Turn]:
    """Give a turn, and store what becomes of it. An agent may run several hooks at once."""
    if file is None:
        yield Turn()
        return
    with locked(file.parents[1]):
        turn = load(file) or Turn()
        if file.exists() and not turn.outsets:
            surveyor.errors.append("the turn so far, since draft-stability was changed during it.")
        before = dict(vars(turn))
        yield turn
        if not turn.outsets:
            file.unlink(missing_ok=True)
        elif vars(turn) != before:
            save(file, turn)
            for other in file.parent.iterdir():
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()


def remember_home(file: Path, session: str) -> None:
    """Leave a link to a session's turn, since the agent may stop in another repository."""
    with suppress(OSError):
        _home_link(session).unlink(missing_ok=True)
        _home_link(session).symlink_to(file)


def turns_to_end(file: Path | None, session: str) -> list[Path]:
    """Find a session's stored turns: where the agent is now, and where it began."""
    link, project = _home_link(session), os.environ.get("CLAUDE_PROJECT_DIR")
    files = {file, turn_file(Path(project), session) if project else None}
    found = [file for file in files if file and file.exists()]
    # Other users can write to that folder too.
    is_ours = link.exists() and (os.name == "nt" or link.lstat().st_uid == os.getuid())
    return [link.resolve()] if is_ours and not found else found


def _home_link(session: str) -> Path:
    return Path(gettempdir(), f"draft-stability-{digest(session)}")


def _git_lines(folder: Path, *arguments: str, end: str = "\n") -> list[str]:
    with suppress(GitError):
        return os.fsdecode(git(folder, *arguments)).split(end)[:-1]
    return []
