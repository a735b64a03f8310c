"""How much of the git history could be read, so that "none found" is not taken for "none"."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.evidence.interface import Evidence
from draft_stability.history.authorship import agent_commits
from draft_stability.history.checkout import Base
from draft_stability.history.commits import is_shallow, list_commits
from draft_stability.model.paths import Paths
from draft_stability.util.folders import work_tree_of
from draft_stability.util.git import GitError


@dataclass(frozen=True)
class History:
    """The state of the repository that holds the docs."""

    state: str
    """`read`, `shallow`, `unreadable`, `absent` or `off`."""
    commits: int = 0
    signed: int = 0
    """The commits that an agent signed, whatever files they changed."""
    untraced_pages: int = 0


def history_of(
    paths: Paths, options: Options, evidence: Mapping[str, Evidence], base: Base | None
) -> tuple[History, set[str]]:
    """Say whether history was read, and name the agents' commits: all, or those since a base."""
    codes = [report.code for found in evidence.values() for report in found.reports]
    repository = base.repository if base else work_tree_of(paths.docs_dir) or paths.root
    if state := _unread(repository, options, codes):
        return History(state), set()
    try:
        commits = list_commits(repository, f"{base.commit}..HEAD" if base else "HEAD")
    except GitError:  # before the first commit
        return History("absent"), set()
    signed = {it.name for it in agent_commits(repository, commits, options).values()}
    return History("read", len(commits), len(signed), codes.count(Code.UNTRACED)), signed


def _unread(repository: Path, options: Options, codes: Container[Code]) -> str:
    """Say why history was not read, or nothing if it was."""
    if not options.git:
        return "off"
    if Code.HISTORY_INCOMPLETE not in codes:
        return "absent" if Code.HISTORY_ABSENT in codes else ""
    with suppress(GitError):
        if is_shallow(repository):
            return "shallow"
    return "unreadable"
