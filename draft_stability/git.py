"""Running git. Callers use plumbing commands, whose output no user setting changes."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from draft_stability.errors import StabilityError

# Hooks set these for their own repository and folder, which need not be the one we ask about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_DIFF_OPTS")


class GitError(StabilityError):
    pass


class GitMissing(GitError):
    pass


def git(
    folder: Path, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None
) -> bytes:
    ambient = {
        name: value
        for name, value in os.environ.items()
        if name not in _INHERITED and not name.endswith("_PATHSPECS")
    }
    try:
        done = subprocess.run(
            ["git", "--no-replace-objects", "-C", str(folder), *arguments],
            input=stdin.encode(errors="surrogateescape"),
            capture_output=True,
            # Unless told otherwise, git flushes after every commit that it writes to a pipe.
            env={**ambient, "GIT_FLUSH": "0", **(env or {})},
            check=False,
        )
    except FileNotFoundError:
        raise GitMissing("git is not installed.") from None
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"git {arguments[0]} failed: {cause}")
    return done.stdout
