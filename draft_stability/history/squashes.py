"""The one commit that a branch will become, in a project that squashes its pull requests."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.options import Options
from draft_stability.history.agents import Agents
from draft_stability.history.authorship import AgentCommit, agent_commits
from draft_stability.history.commits import Commit, list_commits

# How many of the base branch's own commits show how the project merges today.
_RECENT_COMMITS = 30


class Squash(NamedTuple):
    """A squash that has yet to be made, and that will credit an agent."""

    repository: Path
    commit: Commit
    """It has the hash of HEAD, whose files it holds, and the base as its only parent."""
    agent: AgentCommit
    """Its name is no hash, as no baseline can know the one that it will get."""
    signed: AgentCommit
    """The branch's first signed commit, whose signature it will carry."""


def coming_squash(repository: Path, base: str, options: Options) -> Squash | None:
    """Foresee the squash of the commits since `base`. None if none will credit an agent."""
    branch = list_commits(repository, f"{base}..HEAD") if options.git else []
    # A squash keeps its commits' signatures, but neither their notes nor their hashes.
    unignored = replace(options, ignore_commits=())
    signed = agent_commits(repository, branch, unignored, has_notes=False)
    if not signed or _has_landed(branch) or not _project_squashes(repository, base):
        return None
    # Forges make whoever opened the pull request the squash's author.
    author = branch[0].author
    certain = Agents(options.agents.add, options.agents.remove).is_agent(author)
    first = next(iter(signed.values()))
    agent = replace(first, name="to come", certain=certain)
    return Squash(repository, Commit(branch[-1].id, (base,), author, ""), agent, first)


def _project_squashes(repository: Path, base: str) -> bool:
    """Say whether pull requests have lately come as squashes at least as often as by merges."""
    recent = list_commits(repository, base, ("--first-parent", f"--max-count={_RECENT_COMMITS}"))
    merges = sum(len(commit.parents) > 1 for commit in recent)
    squashes = sum(commit.is_squash and len(commit.parents) < 2 for commit in recent)
    return squashes >= max(merges, 1)


def _has_landed(commits: list[Commit]) -> bool:
    """Say whether a range is mostly squashes, as one from a release to the main branch is."""
    return 2 * sum(commit.is_squash for commit in commits) > len(commits)
