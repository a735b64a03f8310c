"""Who wrote each word of a repository's files at HEAD, from the cache if it can be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from draft_stability.config.options import Options
from draft_stability.evidence.git.copies import copied_words
from draft_stability.evidence.git.memory import Remembered
from draft_stability.evidence.git.pathspecs import PROSE, Selection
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


def read_authors(
    repository: Repository, patterns: Sequence[str], paths: Paths, options: Options
) -> Authors:
    """Replay the history of some files, unless that has been done for its present state."""
    data = paths.cache.derived(
        f"history-{digest(str(repository.folder), *patterns)}",
        paths.docs_dir,
        repository.key(options),
        lambda: _replayed(repository, patterns, options),
    )
    return Authors(repository.folder, *data)


def _replayed(repository: Repository, patterns: Sequence[str], options: Options) -> list[Any]:
    """Replay a history, and give the `commits`, `files` and `memory` of its `Authors`."""
    commits, agents = repository.history(options)
    if not agents:
        return [{}, {}, []]
    selection = Selection(patterns)
    selection.note_includes_at(repository.folder, commits[-1].id)
    for _ in range(2):
        pathspecs, replay = selection.pathspecs, Replay(repository.folder, agents, selection)
        tree = replay.play(commits)
        # Once more if a page used to include a file that was not read.
        if selection.pathspecs == pathspecs:
            break
    remembered = replay.memory.marked()
    at_head = (marks for file in tree.values() for paragraph in file.marks for marks in paragraph)
    every_mark = chain(*at_head, *(marks for _, marks in remembered))
    written = {mark.written for mark in every_mark if mark.written}
    # A replay has seen all of a prose file, but only the docstrings of a program.
    seen_whole = [pattern for pattern in patterns if pattern in PROSE]
    copied = copied_words(written, repository.folder, commits, agents, seen_whole)

    def own(marks: Marks) -> list[Any]:
        return _as_data(tuple(mark for mark in marks if mark.written not in copied))

    def marked_paragraphs(version: Version) -> list[tuple[int, list[Any]]]:
        return [(n, list(map(own, marks))) for n, marks in enumerate(version.marks) if marks]

    return [
        {it.name: (it.description, it.agent, it.certain) for it in agents.values()},
        {name: (version.blob, marked_paragraphs(version)) for name, version in tree.items()},
        [(" ".join(terms), own(marks)) for terms, marks in remembered],
    ]


def _as_data(marks: Marks) -> list[Any]:
    """Turn marks into plain data: just a count and a name if one commit brought every word."""
    rows = [(mark.at, mark.commit, mark.was, mark.side, mark.former) for mark in marks]
    if rows and all(row == (at, marks[0].commit, (), ON, "") for at, row in enumerate(rows)):
        return [len(rows), marks[0].commit]
    return rows


def _marks_from(data: Sequence[Any]) -> Marks:
    if data and isinstance(data[0], int):
        return tuple(Mark(at, data[1]) for at in range(data[0]))
    return tuple(Mark(at, commit, tuple(was), *rest) for at, commit, was, *rest in data)
