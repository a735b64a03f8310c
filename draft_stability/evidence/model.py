"""What every kind of evidence yields."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


@dataclass(frozen=True)
class Match:
    origin: Origin
    sentences: tuple[int, ...]
    """Indexes of the section's sentences that hold the model's words."""
    whole: tuple[int, ...]
    """Those that are mostly the model's words, or whose words it changed."""
    swaps: Swaps = ()
