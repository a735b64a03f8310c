"""Carrying a change of words into the source that they came from, around its markup."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_TOKEN = re.compile(r"(\s*)(`+|\w+|\S)")
_TYPESET = str.maketrans("‘’“”", "''\"\"")
_SPACE = re.compile(r"\s+")
_COLUMN_GAP = re.compile(r"[^\r\n]*?( {2,})")
_PROSE_MARKUP = re.compile(r"[<>\[\]{}*\\|&#~^]|\b_|_\b")
# A plugin may run an example, so a model may change its names and values, and no more.
_NAMES_AND_VALUES = re.compile(r"[\w ./=-]*")


class NotApplied(Exception):
    """A fix is left to a person. The message says why."""


class Splice(NamedTuple):
    """New text for a stretch of a source."""

    start: int
    end: int
    text: str


class _Token(NamedTuple):
    word: str
    is_spaced: bool
    start: int
    end: int


class Rewording:
    """The edits that make a stretch of source, which shows `old`, show `new`."""

    def __init__(self, source: str, old: str, new: str, backticks: str) -> None:
        """`backticks` is what opens and closes inline code there. It is empty in a code block."""
        self._source, self._backticks = source, backticks
        self._written, self._old, self._new = (
            _tokens(source),
            _tokens(f" {old}"),
            _tokens(f" {new}"),
        )
        shown, written = ([token.word for token in tokens] for tokens in (self._old, self._written))
        self._in_source = {
            run.a + step: run.b + step
            for run in SequenceMatcher(None, shown, written, autojunk=False).get_matching_blocks()
            for step in range(run.size)
        }

    def edits(self) -> list[Splice]:
        """List the edits, in order."""
        return [self._edit(old, new) for old, new in self._changes()]

    def _changes(self) -> Iterator[tuple[range, list[_Token]]]:
        """Give each run of old tokens that changes, with those that take its place."""
        old, new = ([token[:2] for token in tokens] for tokens in (self._old, self._new))
        for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
            if kind != "equal":
                yield range(start, end), self._new[first:last]

    def _edit(self, old: range, new: list[_Token]) -> Splice:
        if not old:
            if old.start:
                [before] = self._find(range(old.start - 1, old.start))
                return Splice(before.end, before.end, self._text(new, before.end))
            [first] = self._find(range(1))
            return Splice(first.start, first.start, f"{self._text(new, first.start).lstrip()} ")
        written = self._find(old)
        start, end = written[0].start, written[-1].end
        text = self._text(new, start)
        if self._old[old.start].is_spaced and text.startswith(" "):
            text = text.lstrip()
        elif not old.start:
            end = len(self._source) - len(self._source[end:].lstrip(" "))
        elif self._old[old.start].is_spaced:
            start = len(self._source[:start].rstrip())
        for space in _SPACE.findall(self._source, start, end):
            if "\n" in space or "\r" in space:
                text = space.join(text.rsplit(" ", 1))
        return Splice(start, end, text)

    def _find(self, old: range) -> list[_Token]:
        """Give the source's tokens for some old ones, which must stand there side by side."""
        first = self._in_source.get(old.start, -1)
        if first < 0 or any(self._in_source.get(at) != first + at - old.start for at in old):
            raise NotApplied("markup stands among the words to change, or they are generated")
        return self._written[first : first + len(old)]

    def _text(self, new: list[_Token], at: int) -> str:
        """Write a model's words for a place in the source, if they would be text there."""
        in_code = sum(token.word == "`" for token in self._written if token.end <= at) % 2 == 1
        text = ""
        for token in new:
            word = token.word
            if not self._backticks:
                if not _NAMES_AND_VALUES.fullmatch(word):
                    raise NotApplied("it changes more of an example than names and values")
            elif word == "`":
                word, in_code = self._backticks, not in_code
            elif not word.isprintable() or (not in_code and _PROSE_MARKUP.search(word)):
                raise NotApplied("it holds markup")
            text += " " * token.is_spaced + word
        return text


def with_columns_kept(source: str, edits: list[Splice]) -> list[Splice]:
    """Add the edits that keep a table's columns in line, as far as its padding allows."""
    growth: dict[tuple[int, int], int] = {}
    for start, end, text in edits:
        if gap := _COLUMN_GAP.match(source, end):
            growth[gap.span(1)] = growth.get(gap.span(1), 0) + len(text) - (end - start)
    gaps = (
        Splice(start, end, " " * max(1, end - start - by)) for (start, end), by in growth.items()
    )
    return sorted([*edits, *gaps])


def edited(source: str, edits: list[Splice]) -> str:
    """Apply edits that do not overlap."""
    pieces, at = [], 0
    for start, end, text in sorted(edits):
        pieces += [source[at:start], text]
        at = end
    return "".join([*pieces, source[at:]])


def _tokens(text: str) -> list[_Token]:
    return [
        _Token("`" if found[2][0] == "`" else found[2], bool(found[1]), *found.span(2))
        for found in _TOKEN.finditer(text.translate(_TYPESET).rstrip())
    ]
