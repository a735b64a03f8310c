"""The site as a push would publish it, which need not be the one in the work tree."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from draft_stability.history.checkout import Base
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.hosts.earlier import reading_commit
from draft_stability.model.site import Site
from draft_stability.util.files import work_tree_of, working_in
from draft_stability.util.git import NOTES_REF, git, git_fields, git_text


def pushed_commit() -> Base | None:
    """Give the commit that pre-commit says is being pushed, unless the work tree is just that."""
    branch, repository = os.environ.get("PRE_COMMIT_LOCAL_BRANCH"), work_tree_of(Path.cwd())
    if not (branch and repository):
        return None
    # A push that includes the first commit has no range.
    ref = os.environ.get("PRE_COMMIT_TO_REF", branch)
    commit = git_text(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    is_dirty = git_text(repository, "status", "--porcelain", "--untracked-files=normal")
    is_elsewhere = commit != git_text(repository, "rev-parse", "--revs-only", "HEAD")
    return Base(repository, commit) if is_dirty or is_elsewhere else None


@contextmanager
def site_as_pushed(given: Path | None, at: Base) -> Iterator[tuple[Site | None, list[str]]]:
    """Work in a copy of a commit. Give its site, if the gate is on, and the files that changed."""
    with reading_commit(find_config(given), at) as wait:
        site = wait(load_site(given, Request(even_if_off=True)))
        copy = site and work_tree_of(site.paths.config_file.parent)
        if not copy:
            yield None, []
            return
        _lend_history(at.repository, copy)
        # pre-commit names only those files that the work tree has too.
        names = []
        if start := os.environ.get("PRE_COMMIT_FROM_REF"):
            names = git_fields(copy, "diff-tree", "-r", "--name-only", start, at.commit, "--")
        with working_in(copy):
            yield site, names


def _lend_history(repository: Path, copy: Path) -> None:
    """Give a copy what it lacks to read its history: git-ai's notes, and where a clone was cut."""
    if notes := git_text(repository, "for-each-ref", "--format=%(objectname)", NOTES_REF):
        git(copy, "update-ref", NOTES_REF, notes)
    shallow = repository / git_text(repository, "rev-parse", "--git-path", "shallow")
    if shallow.is_file():
        shutil.copyfile(shallow, copy / ".git/shallow")
