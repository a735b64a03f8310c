"""The repositories that hold a site's files, and whether their history can be read."""

from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.options import Options
from draft_stability.evidence.interface import Match
from draft_stability.history.agents import AgentCommit, Squash, agent_commits
from draft_stability.history.commits import Commit, is_shallow, list_commits
from draft_stability.model.page import Pages
from draft_stability.model.paths import Paths
from draft_stability.util.files import shown, work_tree_of
from draft_stability.util.git import NOTES_REF, GitError, git


class ShallowClone(GitError):
    """A repository lacks its early commits."""


class TracedPage(NamedTuple):
    """What the repositories tell of one page, by section."""

    matches: dict[str, list[Match]]
    untraced: dict[str, str]
    """The first text that comes from no file with a history."""


class WorkTree(NamedTuple):
    """A work tree, the files that the site shows from it, and the state of its history."""

    folder: Path
    files: frozenset[Path]
    head: str
    """Empty before the first commit."""
    notes: str
    """The commit that git-ai's notes are at. Empty if there are none."""
    squash: Squash | None = None
    """What stands in for the branch's own commits, if it is judged as it will land."""

    def key(self, options: Options) -> str:
        """Give all that decides whose words are whose."""
        squash = self.squash and (self.squash.commit, self.squash.agent)
        rules = options.agents, options.ignore_commits, options.squashes
        return repr((self.head, self.notes, squash, rules))

    def history(self, options: Options) -> tuple[list[Commit], dict[str, AgentCommit]]:
        """List the commits that lead to HEAD's files, and pick out the agents' by hash."""
        squash = self.squash
        tip = squash.commit.parents[0] if squash else "HEAD"
        commits = list_commits(self.folder, tip) if self.head else []
        agents = agent_commits(self.folder, commits, options, bool(self.notes))
        if squash:
            commits.append(squash.commit)
            agents[squash.commit.id] = squash.agent
        return commits, agents


def find_repositories(paths: Paths, pages: Pages, squash: Squash | None = None) -> list[WorkTree]:
    """List the project's repository, and any other that holds a page or what it includes."""
    by_folder: dict[Path, set[Path]] = {paths.root: set()}
    for path in chain.from_iterable(page.files for page in pages.values()):
        by_folder.setdefault(path.parent, set()).add(path)
    found: dict[Path, set[Path]] = defaultdict(set)
    for folder, files in by_folder.items():
        top = work_tree_of(folder)
        # Docstrings of installed packages lie in no repository of the project's.
        if top and (top.is_relative_to(paths.root) or top == work_tree_of(paths.docs_dir)):
            found[top] |= files
    squashes = {squash.repository: squash} if squash else {}
    return [
        WorkTree(top, frozenset(found[top]), *_state_of(top), squashes.get(top))
        for top in sorted(found)
    ]


def _state_of(folder: Path) -> tuple[str, str]:
    """Give the commits that HEAD and the notes are at."""
    # A glob, since the ref may be absent. Git would add `/*` to one that has no wildcard.
    notes_glob = f"--glob={NOTES_REF[:-1]}[{NOTES_REF[-1]}]"
    asked = ("--is-shallow-repository", "--revs-only", notes_glob, "--not", "HEAD")
    shallow, *refs = git(folder, "rev-parse", *asked).decode().split()
    if shallow == "true" and is_shallow(folder):
        raise ShallowClone(
            f"The repository at {shown(folder)} is a shallow clone, so agents' commits cannot be "
            "told from people's. Fetch all of it (`fetch-depth: 0` in GitHub Actions, "
            "`git fetch --unshallow` elsewhere)"
        )
    # `--not` marks HEAD with a caret, which tells it from the notes when either is absent.
    head = "".join(ref for ref in refs if ref.startswith("^"))
    return head, "".join(ref for ref in refs if ref != head)
