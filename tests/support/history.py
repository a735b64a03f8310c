"""Real git repositories, untouched by the machine's own git settings."""

import os
import subprocess

from tests.support.sites import Project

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
    """Commit everything, in a new repository if there is none, and give the commit's hash."""
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", message, "--author", author)
    return git(folder, "rev-parse", "HEAD")


class Story:
    """A project whose page `terms` is HUMAN, changed commit by commit."""

    def __init__(self, root, host="mkdocs"):
        self.project = Project(root, host, git=True)
        self.root = root
        self.configure()
        self.project.write(".gitignore", "site/\ndoctrees/\n")

    def configure(self, **options):
        self.project.configure(**{"rules": [{"match": "terms*", "owner": "human"}], **options})

    def write(self, text, page="terms"):
        """Write a page without committing it. Text with no heading gets one."""
        self.project.page(page, text if text.startswith("#") else f"# Terms\n\n{text}\n")

    def person(self, text=None, page="terms", message="Edit"):
        """Commit the work tree with no agent's signature, after writing `text` if it is given."""
        if text is not None:
            self.write(text, page)
        return commit(self.root, message)

    def agent(self, text=None, page="terms"):
        """Commit as `person` does, but with an agent's signature."""
        return self.person(text, page, f"Edit\n\n{TRAILER}")

    def findings(self, *flags):
        return self.project.check(*flags)["findings"]

    def quotes(self):
        """The passage that each finding quotes, as it now reads."""
        messages = (finding["message"] for finding in self.findings())
        return [message.split("After: ", 1)[-1].split('"')[1] for message in messages]
