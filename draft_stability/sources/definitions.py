"""A file as its units: functions, methods, classes' headers, constants and what lies between."""

from collections import Counter
from typing import NamedTuple

from draft_stability.sources.block_units import block_spans
from draft_stability.sources.languages import is_python, lexer_for, without_comments
from draft_stability.sources.python_units import python_spans
from draft_stability.sources.spans import Span, paragraph_spans, with_comments
from draft_stability.util.files import digest


class Excerpt(NamedTuple):
    """One unit of a file."""

    path: str
    """From the project's root, with forward slashes."""
    start: int
    end: int
    """Lines count from 1, and `end` is the last one."""
    name: str
    """A qualified name or a label, which is unique in the file and survives moved lines."""
    text: str
    within: tuple[tuple[int, str], ...] = ()
    """The number and text of the line that opens each class around it."""

    @property
    def digest(self) -> str:
        """A name for what it says, whatever its place, comments, blank lines and line endings."""
        code = without_comments(self.path, "\n".join(lines_of(self.text)))
        if code is None:
            return digest(*self.text.split())
        return digest(*(line.rstrip() for line in code.split("\n") if line.strip()))


def lines_of(text: str) -> list[str]:
    """Cut a text into lines as editors count them, so not at a form feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def spans_in(path: str, text: str) -> list[Span]:
    """Find where a file's units are."""
    lines = lines_of(text)
    spans = python_spans(lines) if is_python(path) else None
    if spans is None:
        spans = block_spans(path, lines) if lexer_for(path) else paragraph_spans(lines)
    return with_comments(spans, lines)


def definitions_in(path: str, text: str) -> list[Excerpt]:
    """Cut a file into units that do not overlap and that hold all of its text, in line order."""
    lines = lines_of(text)
    seen: Counter[str] = Counter()
    excerpts: list[Excerpt] = []
    for start, end, name, openers in spans_in(path, text):
        seen[name] += 1
        excerpts.append(
            Excerpt(
                path,
                start,
                end,
                name if seen[name] == 1 else f"{name} ({seen[name]})",
                "\n".join(lines[start - 1 : end]),
                tuple((number, lines[number - 1]) for number in openers),
            )
        )
    return excerpts
