"""What every kind of evidence is asked, and what it answers.

A kind is a function from an `Inquiry` to `Evidence`, listed in `search.py` under its name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.config.rules import Settings
from draft_stability.history.agents import Squash
from draft_stability.model.findings import Finding
from draft_stability.model.page import Pages, SectionKey
from draft_stability.model.paths import Paths
from draft_stability.model.prose import Prose
from draft_stability.records.store import Store

Swaps = tuple[tuple[str, str], ...]
"""The words that an edit took out, each with the words that it put in."""


class Inquiry(NamedTuple):
    """The sections to search for model text, and what may be consulted."""

    targets: Sequence[Prose]
    settings: Mapping[SectionKey, Settings]
    """The keys in force for each target."""
    pages: Pages
    paths: Paths
    options: Options
    store: Store
    squash: Squash | None = None
    """Stands in for the branch's own commits, to judge it as it will land."""


class Origin(NamedTuple):
    """One piece of evidence, such as a draft or a commit, and how it is to be reported."""

    kind: str
    name: str
    """Tells it from others of its kind."""
    description: str
    code: Code | None = None
    """In place of `model-text` and `model-binding-sentence`."""
    remedy: str = "Rewrite it in your own words"
    certain: bool = True
    """False if it shows only that a model may have written the text."""
    notice: bool = False
    agent: str = ""
    """What names the model or the tool, if anything does."""
    credit: str = ""
    """How a commit names its agent, as in "signed '…'"."""

    @property
    def id(self) -> str:
        """Its name in the baseline."""
        return f"{self.kind} {self.name}".strip()


class Match(NamedTuple):
    """The sentences of one section that a piece of evidence covers."""

    origin: Origin
    sentences: tuple[int, ...]
    """Indexes of the section's sentences that hold the model's words."""
    whole: tuple[int, ...]
    """Those that are mostly the model's words, or whose words it changed."""
    swaps: Swaps = ()
    words: int = 0
    """How many words the section shares with a passage."""
    quote: str = ""
    """The model's words, where a single sentence holds others' too."""
    former: str = ""
    """The sentence before the swaps."""

    @property
    def is_edit(self) -> bool:
        """Whether it changed a sentence that stood there. An altered copy of one is new."""
        return bool(self.swaps and self.former)


@dataclass(frozen=True)
class Evidence:
    """What one kind of evidence found."""

    matches: Mapping[SectionKey, Sequence[Match]] = field(default_factory=dict)
    reports: Sequence[Finding] = ()
    """Findings and notices about the search itself, such as missing history."""
    complete: bool = True
    """False if it could not look, so that finding nothing shows nothing."""
