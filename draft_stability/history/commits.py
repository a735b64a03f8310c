"""Commits, the files that they changed and those files' contents, in one git process each."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from draft_stability.git import GitError, git

# GitHub and Gitea, GitLab, Bitbucket, then Azure DevOps.
_SQUASH_SUBJECT = re.compile(r"\((?:[#!]|pull request #)\d+\)\s*$|^Merged PR \d+:")
_FILE_MODES = ("100644", "100755")


class Commit(NamedTuple):
    id: str
    author: str
    message: str

    @property
    def is_squash(self) -> bool:
        return bool(_SQUASH_SUBJECT.search(self.message.partition("\n")[0]))


class FileChange(NamedTuple):
    path: str
    before: tuple[str, ...]
    """The file's blob in each parent that has it."""
    after: str | None


def list_commits(repository: Path) -> list[Commit]:
    """Everything that leads to HEAD, oldest first."""
    listing = git(
        repository,
        *("rev-list", "--date-order", "--reverse", "--encoding=UTF-8"),
        *("--format=%x00%H%x00%an <%ae>%x00%B%x00", "HEAD", "--"),
    )
    fields = listing.decode(errors="replace").split("\0")
    return list(map(Commit, fields[1::4], fields[2::4], fields[3::4]))


def diff_trees(
    repository: Path, commits: Iterable[str], pathspecs: Sequence[str], *options: str
) -> bytes:
    return git(
        repository,
        *("diff-tree", "--stdin", "-r", "--root", "--no-abbrev", *options, "--", *pathspecs),
        stdin="".join(f"{commit}\n" for commit in commits),
    )


def changed_files(
    repository: Path, commits: Iterable[str], pathspecs: Sequence[str]
) -> dict[str, list[FileChange]]:
    """By commit. A merge lists only the files that differ from every parent."""
    output = diff_trees(repository, commits, pathspecs, "--raw", "-z", "-c", "--no-renames")
    fields = iter(os.fsdecode(output).split("\0"))
    found: dict[str, list[FileChange]] = {}
    files: list[FileChange] = []
    for field in fields:
        if not field.startswith(":"):
            files = found[field] = []
            continue
        *sides, _status = field.lstrip(":").split()
        modes, blobs = sides[: len(sides) // 2], sides[len(sides) // 2 :]
        *before, after = (
            b if m in _FILE_MODES else None for m, b in zip(modes, blobs, strict=True)
        )
        files.append(FileChange(next(fields), tuple(filter(None, before)), after))
    return {commit: files for commit, files in found.items() if files}


def read_blobs(repository: Path, ids: Iterable[str]) -> dict[str, memoryview]:
    wanted = "".join(f"{blob}\n" for blob in dict.fromkeys(ids))
    return dict(_blobs(git(repository, "cat-file", "--batch", "--buffer", stdin=wanted)))


def _blobs(output: bytes) -> Iterator[tuple[str, memoryview]]:
    at = 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        blob, *_, size = output[at:start].decode().split()
        if not size.isdecimal():
            raise GitError(f"this clone lacks the object {blob}.")
        yield blob, memoryview(output)[start : start + int(size)]
        at = start + int(size) + 1


def text_of(blob: memoryview) -> str:
    return str(blob, "utf-8-sig", "replace").replace("\r\n", "\n")
