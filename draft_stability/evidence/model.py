"""What every kind of evidence yields."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from draft_stability.evidence.terms import Terms

Swaps = tuple[tuple[str, str], ...]
"""The words that an edit took out, each with the words that it put in."""


class Origin(NamedTuple):
    id: str
    description: str
    squash: bool = False
    """A person's squash commit, which says only that a model touched some of it."""


class Passage(NamedTuple):
    markdown: str
    origin: Origin
    excused: Sequence[str] = ()
    """Runs of its words that are not the model's own."""


class Match(NamedTuple):
    origin: Origin
    sentences: tuple[int, ...]
    """Indexes of the section's sentences that hold the model's words."""
    whole: tuple[int, ...]
    """Those that are mostly the model's words, or whose words it changed."""
    swaps: Swaps = ()
    words: int = 0
    """How many words the section shares with a passage."""


class Undo(NamedTuple):
    """The words that stood in a span of the sentence before."""

    start: int
    end: int
    words: Terms

    def applied_to(self, terms: Terms) -> Terms:
        return (*terms[: self.start], *self.words, *terms[self.end :])


class Edit(NamedTuple):
    terms: Terms
    undo: tuple[Undo, ...]
    """Empty if the whole sentence is new."""
    origin: Origin
    paths: tuple[Path, ...]
    """Every name that its file has had since."""
    heading: str
    context: tuple[Terms, Terms]
    """The words before and after it."""
    rival: float
    """How like it the rest of its section was. A twin must not be taken for it."""
    novel: bool
    """Whether it holds a run of words that nobody had written before."""


class History(NamedTuple):
    passages: list[Passage]
    edits: list[Edit]
