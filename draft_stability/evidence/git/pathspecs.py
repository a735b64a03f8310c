"""Which files are replayed together. What a site's other pages show has no say in that."""

import re
from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path, PurePosixPath

from draft_stability.util.git import GitError, git

PROSE = ("*.md", "*.rst")
_INCLUDE = re.compile(
    r"(?:-8<-{1,9}|\binclude(?:::|\})?) [\"']?[\w./-]{0,200}?([\w-]{1,80}\.(?:txt|inc|html))\b"
)
# The package that autodoc or mkdocstrings is asked for.
_PACKAGE = re.compile(
    r"(?:\b(?:auto\w{1,20}|currentmodule)(?:::|\})|^:::) (\w{1,80})", re.MULTILINE
)
_CUES = ("8<", "include", "auto", "currentmodule", "::: ")


def kind_of(name: str) -> str:
    """Give git's pattern for the files with this one's suffix, under its top-level folder."""
    path = PurePosixPath(name)
    folder = f"{escape(path.parts[0])}/**/" if len(path.parts) > 1 else ""
    return f":(glob){folder}" + (f"*{escape(path.suffix)}" if path.suffix else escape(path.name))


class Selection:
    """Some files, and those that they have ever included, as text moves in and out of these."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = set(patterns)

    @property
    def pathspecs(self) -> list[str]:
        """The files as git's patterns."""
        return sorted(self._patterns)

    def note_includes(self, paragraphs: Iterable[str]) -> None:
        """Add the files that some paragraphs include."""
        for text in paragraphs:
            if any(cue in text for cue in _CUES):
                names = _INCLUDE.findall(text)
                for package in _PACKAGE.findall(text):
                    names += f"{package}.py", f"{package}/**/*.py"
                self._patterns.update(f":(glob)**/{name}" for name in names)

    def note_includes_at(self, repository: Path, commit: str) -> None:
        """Add the files that are included at one commit, which mostly spares a second replay."""
        cues = (f"-e{cue}" for cue in _CUES)
        search = ("grep", "-hIF", "--no-color", "--no-line-number", "--no-column", *cues, commit)
        with suppress(GitError):  # it fails if no line matches
            lines = git(repository, *search, "--", *self.pathspecs)
            self.note_includes([lines.decode(errors="replace")])
