"""What history says of whole pages, as plain data for the cache."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from draft_stability.config.options import Options
from draft_stability.evidence.git.authors import read_authors
from draft_stability.evidence.git.memory import Memory
from draft_stability.evidence.git.pathspecs import PROSE, kind_of
from draft_stability.evidence.git.rendered import find_on_page
from draft_stability.evidence.git.repositories import Repository
from draft_stability.evidence.git.sentences import Traced
from draft_stability.evidence.git.tracing import Version
from draft_stability.evidence.git.untraced import traceable_files, untraced_text
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.util.files import FileError, read_text
from draft_stability.util.folders import work_tree_of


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
