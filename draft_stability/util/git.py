"""Running git. Callers use plumbing commands, whose output no user setting changes."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from draft_stability.util.errors import StabilityError

NOTES_REF = "refs/notes/ai"
"""Where git-ai keeps its notes."""

# Git sets these for a hook's repository and folder, which need not be those that we ask about.
_DROPPED_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_DIFF_OPTS")
_GLOBAL_OPTIONS = (
    "--no-replace-objects",
    "-c",
    "core.quotePath=true",
    "-c",
    f"core.hooksPath={os.devnull}",
)
# Git would flush after each commit that it writes, and fetch what a partial clone lacks.
_ENVIRONMENT = {"GIT_FLUSH": "0", "GIT_NO_LAZY_FETCH": "1"}


class GitError(StabilityError):
    """A git command failed."""


class GitMissing(GitError):
    """Git is not installed."""


def git(
    folder: Path, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None
) -> bytes:
    """Run git in a folder, and give its output."""
    with _start(folder, arguments, subprocess.PIPE, subprocess.PIPE, env) as process:
        output, complaint = process.communicate(stdin.encode(errors="surrogateescape"))
    if process.returncode:
        cause = " ".join(complaint.decode(errors="replace").split())
        raise GitError(f"git {arguments[0]} failed: {cause}")
    return output


def git_text(folder: Path, *arguments: str) -> str:
    """Run git for one answer, such as a commit's hash or a path."""
    return os.fsdecode(git(folder, *arguments)).removesuffix("\n")


def git_fields(folder: Path, command: str, *arguments: str, stdin: str = "") -> list[str]:
    """Run a git command that lists files, with `-z` so that any name comes whole."""
    return os.fsdecode(git(folder, command, "-z", *arguments, stdin=stdin)).split("\0")[:-1]


def ignored_in(folder: Path) -> set[Path]:
    """List the files and folders that git ignores. Outside a repository there are none."""
    with suppress(GitError):
        names = git_fields(folder, "ls-files", "-oi", "--exclude-standard", "--directory")
        return {folder / name for name in names}
    return set()


@contextmanager
def git_stream(folder: Path, *arguments: str, stdin: str) -> Iterator[IO[bytes]]:
    """Run git in a folder, for output that is too large to hold at once."""
    # From a file, since git stops reading a pipe while its output waits.
    with TemporaryFile() as source:
        source.write(stdin.encode())
        source.seek(0)
        with _start(folder, arguments, source, subprocess.DEVNULL) as process:
            assert process.stdout
            yield process.stdout


def _start(
    folder: Path,
    arguments: Sequence[str],
    stdin: int | IO[bytes],
    stderr: int,
    env: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in _DROPPED_VARIABLES and not name.endswith("_PATHSPECS")
    }
    try:
        return subprocess.Popen(
            ["git", *_GLOBAL_OPTIONS, "-C", str(folder), *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**inherited, **_ENVIRONMENT, **(env or {})},
        )
    except FileNotFoundError:
        raise GitMissing("git is not installed.") from None
