"""Real git repositories, untouched by the machine's own git settings."""

import os
import subprocess

PERSON = "Docs Team <docs@example.com>"
AGENT = "Claude <noreply@anthropic.com>"
TRAILER = f"Co-authored-by: {AGENT}"


def git(folder, *words):
    identity = ["-c", "user.name=Docs Team", "-c", "user.email=docs@example.com"]
    done = subprocess.run(
        ["git", *identity, "-c", "protocol.file.allow=always", *map(str, words)],
        cwd=folder,
        env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.strip()


def commit(folder, message="Edit", author=PERSON):
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", message, "--author", author)
    return git(folder, "rev-parse", "HEAD")
