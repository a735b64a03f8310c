"""Who wrote each word of a repository's files at HEAD, from the cache if it can be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from draft_stability.config.options import Options
from draft_stability.evidence.git.memory import Remembered
from draft_stability.evidence.git.replay import Replay
from draft_stability.evidence.git.repositories import Repository
from draft_stability.evidence.git.sentences import ON, Mark, Marks
from draft_stability.evidence.git.tracing import Version
from draft_stability.history.commits import read_blobs
from draft_stability.model.paths import Paths
from draft_stability.text.files import paragraphs_of
from draft_stability.util.files import digest


@dataclass(frozen=True)
class Authors:
    """The outcome of a replay, as plain data."""

    repository: Path
    commits: Mapping[str, Any]
    """Each agent's commit by name: its description, its agent, and whether it is certain."""
    files: Mapping[str, Any]
    """Each file by name: its blob, and the marks of those paragraphs that have any."""
    memory: Sequence[Any]
    """Each sentence that had marks when it was first written: its words, and those marks."""

    def versions(self, files: Iterable[Path]) -> dict[Path, tuple[str, Version]]:
        """Give the text and the marks of those files that HEAD has."""
        names = {path: path.relative_to(self.repository).as_posix() for path in files}
        known = {path: name for path, name in names.items() if name in self.files}
        texts = read_blobs(self.repository, [self.files[name][0] for name in known.values()])
        found = {}
        for (path, name), text in zip(known.items(), texts, strict=True):
            blob, marked = self.files[name]
            paragraphs = paragraphs_of(name, text)
            version = Version(name, blob, paragraphs, [()] * len(paragraphs))
            for index, sentences in marked:
                version.marks[index] = tuple(map(_marks_from, sentences))
            found[path] = text, version
        return found

    def marked_sentences(self) -> list[Remembered]:
        """List every sentence that an agent has written or changed, wherever it went."""
        return [(tuple(text.split()), _marks_from(marks)) for text, marks in self.memory]


def read_authors(repository: Repository, paths: Paths, options: Options) -> Authors:
    """Replay a repository's history, unless that has been done for its present state."""
    folder = repository.folder
    data = paths.cache.derived(
        f"history-{digest(str(folder))}",
        paths.docs_dir,
        repository.key(options),
        lambda: _replayed(repository, options),
    )
    return Authors(folder, *data)


def _replayed(repository: Repository, options: Options) -> list[Any]:
    """Replay a history, and give the `commits`, `files` and `memory` of its `Authors`."""
    selection = repository.selection
    commits, agents = repository.history(options)
    if not agents:
        return [{}, {}, []]
    for _ in range(2):
        pathspecs, replay = selection.pathspecs, Replay(repository.folder, agents, selection)
        tree = replay.play(commits)
        # Once more if a page used to include a file that was not read.
        if selection.pathspecs == pathspecs:
            break
    return [
        {it.name: (it.description, it.agent, it.certain) for it in agents.values()},
        {name: (version.blob, _marked_paragraphs(version)) for name, version in tree.items()},
        [(" ".join(terms), _as_data(marks)) for terms, marks in replay.memory.marked()],
    ]


def _marked_paragraphs(version: Version) -> list[tuple[int, list[Any]]]:
    paragraphs = enumerate(version.marks)
    return [(index, list(map(_as_data, marks))) for index, marks in paragraphs if marks]


def _as_data(marks: Marks) -> list[Any]:
    """Turn marks into plain data: just a count and a name if one commit brought every word."""
    if marks and all(mark == (at, marks[0].commit, (), ON) for at, mark in enumerate(marks)):
        return [len(marks), marks[0].commit]
    return list(marks)


def _marks_from(data: Sequence[Any]) -> Marks:
    if data and isinstance(data[0], int):
        return tuple(Mark(at, data[1]) for at in range(data[0]))
    return tuple(Mark(at, commit, tuple(was), side) for at, commit, was, side in data)
