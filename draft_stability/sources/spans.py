"""Stretches of a file's lines."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

LONGEST_UNIT = 6000
"""A definition with more characters comes in parts, or it would crowd all else out of a prompt."""


class Span(NamedTuple):
    """A named stretch of lines, which count from 1. `end` is the last one."""

    start: int
    end: int
    name: str
    openers: Sequence[int] = ()
    """The line that opens each class around it."""


def in_parts(span: Span, code: Sequence[str], breaks: Container[int]) -> Iterator[Span]:
    """Cut a long span, if possible before one of the lines in `breaks`.

    `code` is the file's lines with comments blanked, so that a comment moves no cut.
    """
    sizes = [len(line.strip()) for line in code[span.start - 1 : span.end]]
    start, size = span.start, 0
    if sum(sizes) > LONGEST_UNIT:
        for number, more in enumerate(sizes, span.start):
            limit = LONGEST_UNIT // 3 if number in breaks else LONGEST_UNIT
            if more and size > limit:
                yield span._replace(start=start, end=number - 1)
                start, size = number, 0
            size += more
    yield span._replace(start=start)


def paragraph_spans(lines: Sequence[str]) -> list[Span]:
    """Cut a text that is not code at its blank lines."""
    spans: list[Span] = []
    for filled, group in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        if filled:
            run = list(group)
            paragraph = Span(run[0] + 1, run[-1] + 1, label_of(lines[run[0]]))
            spans += in_parts(paragraph, lines, range(len(lines)))
    return spans


def label_of(line: str) -> str:
    """Make a label from the first words of a stretch that defines no name."""
    # A label is stored and printed, so it ends before any value, which could be a secret.
    opening = re.split(r"""[=:"'`>]|[\w+/-]{20}|\b[A-Za-z]+\d""", line[:200].strip())[0]
    return f"({' '.join(opening.split()[:5])[:60]})"


def indent_of(line: str) -> int:
    """Count the white space that starts a line."""
    return len(line) - len(line.lstrip())


def with_comments(spans: Sequence[Span], lines: Sequence[str]) -> list[Span]:
    """Stretch spans over the comments between them, and take blank lines off their ends."""
    if not spans:
        spans = [Span(1, len(lines), "(comments)")]
    stretched, start = [], 1
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        end = len(lines)
        if following:
            # A comment belongs to what follows it, unless it is indented further.
            depth = indent_of(lines[following.start - 1])
            end = span.end
            while end + 1 < following.start and indent_of(lines[end]) > depth:
                end += 1
        if filled := [number for number in range(start, end + 1) if lines[number - 1].strip()]:
            stretched.append(span._replace(start=filled[0], end=filled[-1]))
        start = end + 1
    return stretched
