"""Whose words are whose at HEAD, in files and on whole pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.evidence.git.copies import copied_words
from draft_stability.evidence.git.marking import Marks, Traced, WordMark
from draft_stability.evidence.git.pairing import Memory
from draft_stability.evidence.git.rendered import find_on_page
from draft_stability.evidence.git.replay import PROSE, kind_of, replay
from draft_stability.evidence.git.repositories import TracedPage, WorkTree
from draft_stability.evidence.git.tracing import Version
from draft_stability.evidence.git.untraced import traceable_files, untraced_text
from draft_stability.evidence.interface import Origin
from draft_stability.history.agents import AgentCommit
from draft_stability.history.commits import read_blobs
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.text.files import paragraphs_of
from draft_stability.text.terms import Terms
from draft_stability.util.files import FileError, digest, read_text, work_tree_of


@dataclass(frozen=True)
class _Whole:
    """The marks of a sentence that one commit wrote, as most are, in less room."""

    words: int
    commit: str


class _Authors(NamedTuple):
    """The outcome of a replay, as the cache keeps it."""

    commits: dict[str, Origin]
    files: dict[str, tuple[str, dict[int, list[_Whole | Marks]]]]
    """Each file's blob, and the marks of each sentence in those paragraphs that have any."""
    memory: list[tuple[Terms, _Whole | Marks]]
    """Each sentence that had marks when it was first written, wherever it went."""


def trace_pages(
    pages: Sequence[Page], repositories: Sequence[WorkTree], paths: Paths, options: Options
) -> list[TracedPage]:
    """Give for each page the agents' words on it, and its text with no history."""

    def authors_in(repository: WorkTree, *patterns: str) -> _Authors:
        subject = digest(paths.cache.relative(repository.folder), *patterns)
        slot = paths.cache.slot("history", subject, repository.key(options), _Authors)
        return slot.fill(partial(_replayed, repository, patterns, options))

    traceable = traceable_files(repositories)
    shown = {path for page in pages for path in page.files}
    prose = {repository.folder: authors_in(repository, *PROSE) for repository in repositories}
    commits = {name: origin for at in prose.values() for name, origin in at.commits.items()}
    at_head: dict[Path, tuple[str, Version]] = {}
    for repository in repositories:
        folder, files = repository.folder, sorted(shown & repository.files)
        at_head.update(_versions(prose[folder], folder, files))
        by_kind = defaultdict(list)
        for path in files:
            if path not in at_head and not any(map(path.match, PROSE)):
                by_kind[kind_of(path.relative_to(folder).as_posix())].append(path)
        for kind, others in by_kind.items():
            at_head.update(_versions(authors_in(repository, kind), folder, others))

    @cache
    def memory(folder: Path | None) -> Memory:
        """Give what agents have written in the prose of one repository."""
        found = Memory()
        for terms, marks in prose[folder].memory if folder in prose else ():
            found.remember([Traced(terms, _spelt_out(marks))])
        return found

    def is_unmarked(path: Path) -> bool:
        """Say whether a file has no marks, and no uncommitted change that could bring some."""
        with suppress(KeyError, FileError):
            text, version = at_head[path]
            return not any(version.marks) and text == read_text(path)
        return False

    results = []
    for page in pages:
        untraced, found = untraced_text(page, traceable), {}
        if commits and (untraced or not all(map(is_unmarked, page.files))):
            versions = [at_head[path][1] for path in page.files if path in at_head]
            # A generated page, or an exported copy of the docs, lies in no repository.
            folders = (page.files[0].parent, paths.docs_dir, paths.root)
            home = next(filter(None, map(work_tree_of, folders)), None)
            found = find_on_page(page, versions, partial(memory, home), commits)
        results.append(TracedPage(found, untraced))
    return results


def _versions(
    authors: _Authors, folder: Path, files: Iterable[Path]
) -> Iterator[tuple[Path, tuple[str, Version]]]:
    """Give the text and the marks of those files that HEAD has."""
    names = (path.relative_to(folder).as_posix() for path in files)
    known = {name: authors.files[name] for name in names if name in authors.files}
    texts = read_blobs(folder, [blob for blob, _ in known.values()])
    for (name, (blob, marked)), text in zip(known.items(), texts, strict=True):
        paragraphs = paragraphs_of(name, text)
        marks = [tuple(map(_spelt_out, marked.get(n, ()))) for n in range(len(paragraphs))]
        yield folder / name, (text, Version(name, blob, paragraphs, marks))


def _replayed(repository: WorkTree, patterns: Sequence[str], options: Options) -> _Authors:
    commits, agents = repository.history(options)
    if not agents:
        return _Authors({}, {}, [])
    tree, memory = replay(repository.folder, commits, agents, patterns)
    remembered = memory.marked()
    at_head = (marks for file in tree.values() for paragraph in file.marks for marks in paragraph)
    every_mark = chain(*at_head, *(marks for _, marks in remembered))
    written = {mark.written for mark in every_mark if mark.written}
    # A replay has seen all of a prose file, but only the docstrings of a program.
    seen_whole = [pattern for pattern in patterns if pattern in PROSE]
    copied = copied_words(written, repository.folder, commits, agents, seen_whole)

    def own(marks: Marks) -> _Whole | Marks:
        kept = tuple(mark._replace(written=None) for mark in marks if mark.written not in copied)
        whole = _Whole(len(kept), kept[0].commit) if kept else ()
        return whole if _spelt_out(whole) == kept else kept

    def marked_paragraphs(version: Version) -> dict[int, list[_Whole | Marks]]:
        return {n: list(map(own, marks)) for n, marks in enumerate(version.marks) if marks}

    return _Authors(
        {agent.name: _origin(agent, options) for agent in agents.values()},
        {name: (version.blob, marked_paragraphs(version)) for name, version in tree.items()},
        [(terms, own(marks)) for terms, marks in remembered],
    )


def _spelt_out(marks: _Whole | Marks) -> Marks:
    if isinstance(marks, _Whole):
        return tuple(WordMark(at, marks.commit) for at in range(marks.words))
    return marks


def _origin(commit: AgentCommit, options: Options) -> Origin:
    origin = Origin(
        "commit", commit.name, commit.description, agent=commit.agent, credit=commit.credit
    )
    if commit.certain:
        return origin
    is_notice = options.squashes == "notice"
    return origin._replace(code=Code.SQUASHED_MODEL_TEXT, certain=False, notice=is_notice)
