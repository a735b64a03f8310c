"""The lines of code that a statement rests on."""

from dataclasses import dataclass

from draft_stability.sources.definitions import lines_of
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.files import digest

ANSWERS = "answers"
"""Stands for a path where a statement rests on people's answers. Its lines count those."""


@dataclass(frozen=True)
class Citation:
    """Some lines of a file, as they were when a model cited them."""

    path: str
    """From the project's root."""
    start: int
    end: int
    digest: str = ""


class CitedCode:
    """Makes citations, and finds their code again."""

    def __init__(self, library: SourceLibrary) -> None:
        self._library = library

    def cite(self, path: str, start: int, end: int) -> Citation:
        """Note what some lines say today."""
        lines = lines_of(self._library.text_of(path) or "")[start - 1 : end]
        return Citation(path, start, end, digest(*" ".join(lines).split()))

    def find(self, citation: Citation, line: str = "") -> Citation | None:
        """Give a citation with the place that its code has today, or None if that has changed."""
        if citation.path == ANSWERS:
            return citation
        now = self.cite(citation.path, citation.start, citation.end)
        return now if now.digest == citation.digest else None

    def line_of(self, citation: Citation, line: str) -> int:
        """Give the number of a quoted line among the cited ones."""
        return citation.start
