"""Commits, the files that they changed and those files' contents, in one git process each."""

import re
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from draft_stability.util.errors import MAX_FILE_BYTES
from draft_stability.util.git import GitError, git, git_fields, git_stream, git_text

# GitHub and Gitea, GitLab, Bitbucket Cloud, Azure DevOps, then Bitbucket Data Center.
_SQUASH_SUBJECT = re.compile(
    r"\((?:[#!]|pull request #)\d+\)\s*$|^(?:Merged PR |Pull request #)\d+:"
)
# What `git merge --squash` writes.
_SQUASH_LIST = re.compile(r"^Squashed commit of the following:", re.MULTILINE)
# Plain and executable files, as opposed to links and submodules.
_FILE_MODES = ("100644", "100755")


class Commit(NamedTuple):
    """A commit's hash, its parents' hashes, its author and its message."""

    id: str
    parents: tuple[str, ...]
    author: str
    message: str

    @property
    def is_squash(self) -> bool:
        """Whether it gathers several commits into one."""
        subject = self.message.partition("\n")[0]
        return bool(_SQUASH_SUBJECT.search(subject) or _SQUASH_LIST.search(self.message))


class Blob(NamedTuple):
    """One version of a file."""

    path: str
    id: str


class FileChange(NamedTuple):
    """A file before and after a commit. A side is None where it did not exist."""

    before: Blob | None
    after: Blob | None


def list_commits(
    repository: Path, revisions: str = "HEAD", limits: Sequence[str] = ()
) -> list[Commit]:
    """List the commits of a range, oldest first and each after its parents."""
    listing = git(
        repository,
        *("rev-list", "--date-order", "--reverse", "--encoding=UTF-8", *limits),
        *("--format=%x00%H %P%x00%an <%ae>%x00%B%x00", revisions, "--"),
    )
    fields = listing.decode(errors="replace").split("\0")
    rows = zip(map(str.split, fields[1::4]), fields[2::4], fields[3::4], strict=True)
    return [Commit(ids[0], tuple(ids[1:]), author, message) for ids, author, message in rows]


def is_shallow(repository: Path) -> bool:
    """Say whether commits behind HEAD are missing. Another branch's may be, and do not matter."""
    asked = ("rev-parse", "--path-format=absolute", "--git-path", "shallow")
    boundaries = Path(git_text(repository, *asked))
    if not boundaries.is_file():
        return False
    roots = git(repository, "rev-list", "--max-parents=0", "HEAD", "--").split()
    cut = set(roots).intersection(boundaries.read_bytes().split())
    # A fetch exactly as deep as the history lists the true first commit as a boundary.
    headers = (git(repository, "cat-file", "commit", root.decode()) for root in cut)
    return any(b"\nparent " in header.partition(b"\n\n")[0] for header in headers)


def changed_files(
    repository: Path, commits: Iterable[Commit], pathspecs: Sequence[str] = ()
) -> dict[str, list[FileChange]]:
    """List the files in which each commit differs from its first parent, following renames."""
    listing = git_fields(
        repository,
        *("diff-tree", "--stdin", "-r", "--root", "--no-abbrev", "--raw", "-M", "-l5000"),
        *("--", *pathspecs),
        stdin="".join(" ".join((commit.id, *commit.parents[:1])) + "\n" for commit in commits),
    )
    fields = iter(listing)
    found: dict[str, list[FileChange]] = {}
    files: list[FileChange] = []
    for field in fields:
        if not field.startswith(":"):  # a commit's hash, which its files follow
            files = found[field] = []
            continue
        old_mode, new_mode, old_id, new_id, status = field[1:].split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        before = Blob(old_path, old_id) if old_mode in _FILE_MODES else None
        after = Blob(new_path, new_id) if new_mode in _FILE_MODES else None
        files.append(FileChange(before, after))
    return {commit: files for commit, files in found.items() if files}


def read_blobs(repository: Path, ids: Sequence[str]) -> Generator[str, None, None]:
    """Give the text of each blob in turn. One that is too large for a page is empty."""
    if not ids:
        return
    wanted = "".join(f"{blob}\n" for blob in ids)
    with git_stream(repository, "cat-file", "--batch", "--buffer", stdin=wanted) as output:
        for blob in ids:
            size = output.readline().rpartition(b" ")[2].strip()
            if not size.isdigit():
                raise GitError(f"this clone lacks the object {blob}.")
            content = output.read(int(size) + 1)[:-1]
            text = content.decode("utf-8-sig", "replace") if int(size) <= MAX_FILE_BYTES else ""
            yield text.replace("\r\n", "\n")
