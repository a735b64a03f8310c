"""Which of a branch's changes its agents made.

The rule that finds a change also finds its maker: it is applied to the site before and after
the agents' commits.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from draft_stability.gate.assessment import Assessment
from draft_stability.gate.comparison.changes import DECISIONS, Act, Change
from draft_stability.gate.comparison.rule import changes_in
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.gate.comparison.steps import Step, is_within, share_in
from draft_stability.history.agents import AgentCommit, agent_commits
from draft_stability.history.checkout import Base
from draft_stability.history.commits import Commit, changed_files, list_commits
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.util.errors import StabilityError
from draft_stability.util.git import git

# Each run costs two readings of the site. Past this many, only those that touch a change's own
# files are read.
_MAX_RUNS = 5


Share = tuple[AgentCommit, Sequence[Step]]
"""An agent's commit, and its steps in a change."""


class Branch:
    """The commits since a base, and the site as each of them left it."""

    def __init__(
        self, comparison: Comparison, base: Base, read: Callable[[str], Assessment]
    ) -> None:
        """Take the whole change, and a way to read the site at a commit."""
        self.comparison, self.base = comparison, base
        self.unreadable: dict[str, str] = {}
        """Why the site cannot be read at some commits, so that an agent's part may be missed."""
        self._read = read
        self._side = cache(self._side_at)
        self._compared = cache(Comparison)
        self._changes = cache(lambda old, new: changes_in(self._compared(old, new)))
        self._agents = cache(self._agent_commits)

    @cached_property
    def changes(self) -> list[Change]:
        """All that differs between the base and the work tree."""
        return self._changes(self.comparison.old, self.comparison.new)

    def holds(self, commit: str) -> bool:
        """Say whether a commit, given by the start of its hash, came after the base."""
        return any(own.id.startswith(commit) for own in self._commits)

    def agents_behind(self, change: Change) -> list[Share]:
        """List the agents' commits whose work is part of a change."""
        agents = self._agents(change.act.is_of_text)
        runs = _runs([commit for commit in self._commits if commit.id in agents])
        # Words may come from afar, such as a translation, but a decision is always in a record.
        reads_all = len(runs) <= _MAX_RUNS and change.act not in DECISIONS.values()
        shares: list[Share] = []
        for run in runs:
            touching = [commit.id for commit in run if self._touches(commit, change)]
            if suspects := touching or [commit.id for commit in run if reads_all]:
                shares += self._shares(change, run[0].parents, suspects, run[-1].id)
        return shares

    def _shares(
        self, change: Change, starts: Sequence[str], suspects: Sequence[str], end: str
    ) -> list[Share]:
        """Find what a run of agents' commits made of a change, and halve it to name the commits."""
        steps = self._made(change, starts, end)
        if steps is None:
            return []
        shares = []
        if half := len(suspects) // 2:
            middle = suspects[half - 1]
            shares += self._shares(change, starts, suspects[:half], middle)
            shares += self._shares(change, [middle], suspects[half:], end)
        return shares or [(self._agents(change.act.is_of_text)[suspects[-1]], steps)]

    def _made(self, change: Change, starts: Sequence[str], end: str) -> Sequence[Step] | None:
        """Give the steps of a change that lie between two commits, or None if none of it does.

        A merge has several starts, and makes only what is new to each of them.
        """
        found = [self._like(change, start, end) for start in starts]
        if not (found and all(found)):
            return None
        own, *others = sorted((like[0].steps for like in found), key=_size)
        if not (own and change.steps):
            return own if own == change.steps else None
        # What a person has since rewritten, for the most part, is that person's.
        standing = (step for step in own if share_in(step, change.steps) > 1 / 2)
        return [step for step in standing if all(is_within(step, rest) for rest in others)] or None

    def _like(self, change: Change, start: str, end: str) -> list[Change]:
        """List the changes between two commits that need a person, and are of the same thing."""
        before, after = self._side(start), self._side(end)
        if before is None or after is None:
            return []

        def is_same_section(other: Change) -> bool:
            if change.now and other.now:
                later = self._compared(after, self.comparison.new).successors
                return later.get(other.now.section.key) == change.now.section
            if change.was and other.was:
                earlier = self._compared(self.comparison.old, before).successors
                return earlier.get(change.was.section.key) == other.was.section
            return not change.act.is_of_text

        alike = (other for other in self._changes(before, after) if _is_like(other, change))
        return [other for other in alike if other.needs_person and is_same_section(other)]

    def _side_at(self, commit: str) -> Assessment | None:
        if commit == self.base.commit:
            return self.comparison.old
        status = "--no-optional-locks", "status", "--porcelain"
        if commit == self._commits[-1].id and not git(self.base.repository, *status):
            return self.comparison.new
        try:
            side = self._read(commit)
        except StabilityError as error:
            self.unreadable[commit] = str(error)
            return None
        # Whoever mends these would seem to write and decide all that comes back into view.
        if side.records.errors or (self.comparison.old.site.pages and not side.site.pages):
            self.unreadable[commit] = f"at {commit[:12]}, the gate is off or a record unreadable."
            return None
        return side

    def _agent_commits(self, of_text: bool) -> dict[str, AgentCommit]:
        """Give the commits that are wholly an agent's."""
        options = self.comparison.new.site.options
        if not of_text:  # by the base's options, or an agent could strike itself off the list
            former = self.comparison.old.site.options
            options = replace(former, git=former.git or options.git)
        found = agent_commits(self.base.repository, self._commits, options) if options.git else {}
        return {
            commit: agent
            for commit, agent in found.items()
            if (agent.certain or options.squashes == "fail") and agent.is_whole
        }

    def _touches(self, commit: Commit, change: Change) -> bool:
        files = self._files.get(commit.id, set())
        if change.act in DECISIONS.values():
            return any(RECORD_FOLDER in path.parts for path in files)
        new, old_root = self.comparison.new, self.comparison.old.site.paths.root
        own = {new.site.paths.config_file}
        for status in filter(None, (change.was, change.now)):
            own.add(new.records.store.record_path(status.page.name))
            for path in status.page.files:  # the old side read its files from a copy
                is_copy = path.is_relative_to(old_root)
                own.add(new.site.paths.root / path.relative_to(old_root) if is_copy else path)
        return not files.isdisjoint(own)

    @cached_property
    def _commits(self) -> list[Commit]:
        return list_commits(self.base.repository, f"{self.base.commit}..HEAD")

    @cached_property
    def _files(self) -> dict[str, set[Path]]:
        return {
            commit: {self.base.repository / blob.path for file in files for blob in file if blob}
            for commit, files in changed_files(self.base.repository, self._commits).items()
        }


def _is_like(one: Change, other: Change) -> bool:
    """Say whether both change words, both are moves, or both decide the same."""
    if one.act.is_of_text and other.act.is_of_text:
        return (one.act is Act.MOVE) == (other.act is Act.MOVE)
    return one.act is other.act and not one.stored.isdisjoint(other.stored)


def _size(steps: Sequence[Step]) -> int:
    return sum(len(step.old) + len(step.new) for step in steps)


def _runs(commits: Sequence[Commit]) -> list[list[Commit]]:
    """Group commits that follow straight on from each other. A merge stands alone."""
    by_last: dict[tuple[str, ...], list[Commit]] = {}
    runs = []
    for commit in commits:
        run = by_last.pop(commit.parents, [])
        if not run:
            runs.append(run)
        run.append(commit)
        if len(commit.parents) == 1:
            by_last[(commit.id,)] = run
    return runs
