"""What every scorer shares: its result, its cautions, and comparing each draft with the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import fsum
from statistics import fmean, median
from typing import TypeVar

from draft_stability.config.scoring import DRAFT_CUT, OUTLINE_CUT
from draft_stability.model.verdicts import Verdict
from draft_stability.text.words import weight, words_of

T = TypeVar("T")

NEAR_CUT = 0.02
SHORT_DRAFT_WORDS = 15


@dataclass(frozen=True)
class Claim:
    """What some of the drafts say on a disputed point."""

    says: str
    """A short quote, as a draft put it."""
    drafts: tuple[int, ...]
    """The drafts that make the claim, counted from 1 among all that the scorer was given."""


@dataclass(frozen=True)
class Score:
    """The result of comparing a section's drafts: a verdict, and the figures and reasons for it."""

    verdict: Verdict
    why: str
    samples: int
    """How many drafts were usable."""
    stability: float | None = None
    wording: float | None = None
    divergent: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    disputes: tuple[tuple[Claim, ...], ...] = ()
    """For each disputed point, the competing claims."""
    central: int | None = None
    """The usable draft that is most like the others, counted from 1."""


def why_score(stability: float) -> str:
    """Explain in one sentence which verdict's range a stability score falls in."""
    verdict = Verdict.for_score(stability)
    if verdict is Verdict.MODEL_DRAFT:
        return f"The drafts agree: the score is at least {DRAFT_CUT:.2f}."
    if verdict is Verdict.MODEL_OUTLINE:
        return f"The drafts mostly agree: the score is from {OUTLINE_CUT:.2f} to {DRAFT_CUT:.2f}."
    return f"The drafts differ: the score is under {OUTLINE_CUT:.2f}."


def cautions_for(drafts: Sequence[str], stability: float) -> tuple[str, ...]:
    """List the reasons to doubt a score: it is near a cut-off, or drafts are identical or short."""
    # The single characters of unspaced scripts weigh less than a word.
    lengths = [
        sum(1 if draft.isascii() else weight(word) for word in words_of(draft)) for draft in drafts
    ]
    applies = {
        "near_draft": abs(stability - DRAFT_CUT) < NEAR_CUT,
        "near_outline": abs(stability - OUTLINE_CUT) < NEAR_CUT,
        "identical": len(drafts) > 1 and len({" ".join(draft.split()) for draft in drafts}) == 1,
        "short": bool(drafts) and median(lengths) < SHORT_DRAFT_WORDS,
    }
    return tuple(key for key, holds in applies.items() if holds)


def compare(
    features: Sequence[T], likeness: Callable[[T, T], float], drafts: Sequence[str]
) -> tuple[float, int | None]:
    """Compare every pair of drafts, and give the mean likeness and the most typical one's index.

    `features` holds, for each draft, what `likeness` compares.
    """
    likenesses: list[list[float]] = [[] for _ in features]
    pairs = []
    for a, b in combinations(range(len(features)), 2):
        alike = likeness(features[a], features[b])
        pairs.append(alike)
        likenesses[a].append(alike)
        likenesses[b].append(alike)
    # Exact sums, and ties broken by text, keep the order of the drafts from mattering.
    central = min(range(len(drafts)), key=lambda n: (-fsum(likenesses[n]), drafts[n]), default=None)
    return fmean(pairs or [1.0]), central
