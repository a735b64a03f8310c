"""Whose words are whose at HEAD, in files and on whole pages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from draft_stability.config.options import Options
from draft_stability.evidence.git.copies import copied_words
from draft_stability.evidence.git.marking import ON, Mark, Marks, Traced
from draft_stability.evidence.git.memory import Memory, Remembered
from draft_stability.evidence.git.rendered import find_on_page
from draft_stability.evidence.git.replay import PROSE, Replay, Selection, kind_of
from draft_stability.evidence.git.repositories import Repository
from draft_stability.evidence.git.tracing import Version
from draft_stability.evidence.git.untraced import traceable_files, untraced_text
from draft_stability.history.commits import read_blobs
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.text.files import paragraphs_of
from draft_stability.util.files import FileError, digest, read_text, work_tree_of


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
        {it.name: (it.description, it.agent, it.certain, it.credit) for it in agents.values()},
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


def trace_pages(
    pages: Sequence[Page], repositories: Sequence[Repository], paths: Paths, options: Options
) -> list[dict[str, Any]]:
    """Give for each page the agents' words on it, their commits, and its text with no history."""
    traceable = traceable_files(repositories)
    shown = {path for page in pages for path in page.files}
    at_head: dict[Path, tuple[str, Version]] = {}
    commits: dict[str, Any] = {}
    prose = [read_authors(repository, PROSE, paths, options) for repository in repositories]
    for repository, authors in zip(repositories, prose, strict=True):
        commits.update(authors.commits)
        files = sorted(shown & repository.files)
        at_head.update(authors.versions(files))
        for kind, others in _by_kind(repository, (it for it in files if it not in at_head)).items():
            at_head.update(read_authors(repository, [kind], paths, options).versions(others))

    @cache
    def memory(folder: Path | None) -> Memory:
        """Give what agents have written in the prose of one repository."""
        found = Memory()
        for authors in (it for it in prose if it.repository == folder):
            for terms, marks in authors.marked_sentences():
                found.remember([Traced(terms, marks)])
        return found

    def is_unmarked(path: Path) -> bool:
        """Say whether a file has no marks, and no uncommitted change that could bring some."""
        with suppress(KeyError, FileError):
            text, version = at_head[path]
            return not any(version.marks) and text == read_text(path)
        return False

    results = []
    for page in pages:
        untraced, found = untraced_text(page, traceable), []
        if commits and (untraced or not all(map(is_unmarked, page.files))):
            versions = [at_head[path][1] for path in page.files if path in at_head]
            # A generated page, or an exported copy of the docs, lies in no repository.
            folders = (page.files[0].parent, paths.docs_dir, paths.root)
            home = next(filter(None, map(work_tree_of, folders)), None)
            found = find_on_page(page, versions, partial(memory, home))
        named = {it.commit: commits[it.commit] for it in found}
        results.append({"found": found, "commits": named, "untraced": untraced})
    return results


def _by_kind(repository: Repository, files: Iterable[Path]) -> dict[str, list[Path]]:
    """Group the files that are not prose by the pattern that they are replayed under."""
    grouped = defaultdict(list)
    for path in files:
        if not any(map(path.match, PROSE)):
            grouped[kind_of(path.relative_to(repository.folder).as_posix())].append(path)
    return grouped
