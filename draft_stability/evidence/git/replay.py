"""Going through the commits in order, for the files that are replayed together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from glob import escape
from itertools import chain
from pathlib import Path, PurePosixPath

from draft_stability.evidence.git.copies import NOT_OURS
from draft_stability.evidence.git.marking import Marks, WordMark
from draft_stability.evidence.git.pairing import Memory
from draft_stability.evidence.git.tracing import Transition, Version
from draft_stability.history.agents import AgentCommit
from draft_stability.history.commits import Blob, Commit, FileChange, changed_files, read_blobs
from draft_stability.text.files import paragraphs_of
from draft_stability.util.git import GitError, git

PROSE = ("*.md", "*.rst")
_INCLUDE = re.compile(
    r"(?:-8<-{1,9}|\binclude(?:::|\})?) [\"']?[\w./-]{0,200}?([\w-]{1,80}\.(?:txt|inc|html))\b"
)
# The package that autodoc or mkdocstrings is asked for.
_PACKAGE = re.compile(
    r"(?:\b(?:auto\w{1,20}|currentmodule)(?:::|\})|^:::) (\w{1,80})", re.MULTILINE
)
_CUES = ("8<", "include", "auto", "currentmodule", "::: ")

Tree = dict[str, Version]
"""The files of one commit, by path."""


def kind_of(name: str) -> str:
    """Give git's pattern for the files with this one's suffix, under its top-level folder."""
    path = PurePosixPath(name)
    folder = f"{escape(path.parts[0])}/**/" if len(path.parts) > 1 else ""
    return f":(glob){folder}" + (f"*{escape(path.suffix)}" if path.suffix else escape(path.name))


def replay(
    repository: Path,
    commits: Sequence[Commit],
    agents: Mapping[str, AgentCommit],
    patterns: Sequence[str],
) -> tuple[Tree, Memory]:
    """Replay some files, and all that they ever included, since text moves between the two."""
    selected = set(patterns)
    # Starting with what is included now mostly spares a second pass.
    search = ("grep", "-hIF", "--no-color", "--no-line-number", "--no-column")
    with suppress(GitError):  # it fails if no line matches
        cues = (f"-e{cue}" for cue in _CUES)
        lines = git(repository, *search, *cues, commits[-1].id, "--", *patterns)
        selected.update(_included_by([lines.decode(errors="replace")]))
    for _ in range(2):
        one_pass = _Pass(repository, agents)
        tree = one_pass.play(commits, sorted(selected))
        if one_pass.included <= selected:
            break
        selected |= one_pass.included
    return tree, one_pass.memory


class _Pass:
    """One pass over a repository's commits, in two git processes however many there are."""

    def __init__(self, repository: Path, agents: Mapping[str, AgentCommit]) -> None:
        self.memory, self._repository, self._agents = Memory(), repository, agents
        self.included: set[str] = set()

    def play(self, commits: Sequence[Commit], patterns: Sequence[str]) -> Tree:
        """Give the files of the last commit, with their marks."""
        changes = changed_files(self._repository, commits, [*patterns, *NOT_OURS])
        if changes.keys().isdisjoint(self._agents):
            return {}
        to_read = dict(_blobs_to_read(commits, changes))
        texts = read_blobs(self._repository, list(chain(*to_read.values())))
        children = Counter(parent for commit in commits for parent in commit.parents)
        trees: dict[str, Tree] = {}
        tree: Tree = {}
        for commit in commits:
            parents = [trees[parent] for parent in commit.parents]
            children.subtract(commit.parents)
            for parent in commit.parents:
                if not children[parent]:
                    trees.pop(parent, None)
            # The last child of a commit takes over its tree, so a straight history copies none.
            if len(parents) == 1 and commit.parents[0] not in trees:
                tree = parents[0]
            else:
                tree = dict(parents[0]) if parents else {}
            trees[commit.id] = tree
            if commit.id in changes:
                sources = {blob: next(texts) for blob in to_read[commit.id]}
                self._apply(commit, changes[commit.id], sources, tree, parents[1:])
        texts.close()
        return tree

    def _apply(
        self,
        commit: Commit,
        files: Sequence[FileChange],
        sources: Mapping[str, str],
        tree: Tree,
        merged: Sequence[Tree],
    ) -> None:
        """Bring `tree` up to a commit. `merged` holds the trees of a merge's other parents."""
        agent = self._agents.get(commit.id)
        olds = [tree.pop(file.before.path) if file.before else Version() for file in files]
        change = Transition(agent)
        for old, (_, blob) in zip(olds, files, strict=True):
            if blob and merged:
                tree[blob.path] = self._merged(agent, blob, sources, old, merged, tree)
            elif blob:
                tree[blob.path] = Version(*blob, paragraphs_of(blob.path, sources[blob.id]))
                change.add(old, tree[blob.path], sources[blob.id])
            elif not merged:
                change.add(old, Version())
        change.trace(self.memory)
        change.remember_in(self.memory)
        self.included.update(_included_by(change.new_paragraphs()))

    def _merged(
        self,
        agent: AgentCommit | None,
        blob: Blob,
        sources: Mapping[str, str],
        ours: Version,
        others: Sequence[Tree],
        tree: Tree,
    ) -> Version:
        """Trace a file from each side of a merge, unless it is one side's as it stood."""
        theirs = [other.get(blob.path) or other.get(ours.path) for other in others]
        for taken in filter(None, (*theirs, ours)):
            if taken.blob == blob.id:
                return replace(taken, path=blob.path)
        source = sources.get(blob.id) or "".join(read_blobs(self._repository, [blob.id]))
        paragraphs = paragraphs_of(blob.path, source)
        traced = []
        for side, other in zip((ours, *theirs), ({}, *others), strict=True):
            change, version = Transition(agent), Version(*blob, paragraphs)
            change.add(side or Version(), version, source)
            # A side that lacks the file may have it under a name that the merge has dropped.
            for path in () if side else sorted(other.keys() - tree.keys()):
                change.add(other[path], Version())
            change.trace(self.memory)
            traced.append(version.marks)
        own = agent.name if agent else None
        joined = [_joined(sides, own) for sides in zip(*traced, strict=True)]
        return Version(*blob, paragraphs, joined)


def _included_by(paragraphs: Iterable[str]) -> Iterator[str]:
    """Give git's patterns for the files that some paragraphs include."""
    for text in paragraphs:
        if any(cue in text for cue in _CUES):
            names = _INCLUDE.findall(text)
            for package in _PACKAGE.findall(text):
                names += f"{package}.py", f"{package}/**/*.py"
            yield from (f":(glob)**/{name}" for name in names)


def _joined(sides: Sequence[tuple[Marks, ...]], merge: str | None) -> tuple[Marks, ...]:
    """Join a paragraph's marks from each side. A merge owns only what no side had."""

    def is_real(mark: WordMark, number: int) -> bool:
        return mark.commit != merge or all(
            side and any(_is_same_change(mark, other) for other in side[number]) for side in sides
        )

    joined = []
    for number, by_side in enumerate(zip(*filter(None, sides), strict=True)):
        real = {(m.at, m.side): m for m in chain(*reversed(by_side)) if is_real(m, number)}
        joined.append(tuple(sorted(real.values())))
    return tuple(joined) if any(joined) else ()


def _is_same_change(a: WordMark, b: WordMark) -> bool:
    # Each side may have cut its own words at one place.
    alike = not a.side or not set(a.was).isdisjoint(b.was)
    return (a.at, a.side, a.commit) == (b.at, b.side, b.commit) and alike


def _blobs_to_read(
    commits: Sequence[Commit], changes: Mapping[str, Sequence[FileChange]]
) -> Iterator[tuple[str, list[str]]]:
    """List each commit's blobs. A merge mostly takes those that a side has already."""
    seen: set[str] = set()
    for commit in commits:
        if commit.id in changes:
            blobs = dict.fromkeys(file.after.id for file in changes[commit.id] if file.after)
            is_merge = len(commit.parents) > 1
            yield commit.id, [blob for blob in blobs if not (is_merge and blob in seen)]
            seen.update(blobs)
