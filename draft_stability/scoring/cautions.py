"""Reasons to trust a score less than it looks."""

from collections.abc import Sequence
from statistics import median

from draft_stability.sections.words import weight, words_of
from draft_stability.verdicts import DRAFT_CUT, OUTLINE_CUT

NEAR_CUT = 0.02
SHORT_DRAFT_WORDS = 15
_NEAR = "The score is near the {:.2f} cut: other drafts could change the verdict."
CAUTIONS = {
    "near_draft": _NEAR.format(DRAFT_CUT),
    "near_outline": _NEAR.format(OUTLINE_CUT),
    "identical": "The drafts are identical: the sampler may be deterministic.",
    "short": "The drafts are very short: they have little to disagree about.",
}


def cautions_for(drafts: Sequence[str], stability: float) -> tuple[str, ...]:
    applies = {
        "near_draft": abs(stability - DRAFT_CUT) < NEAR_CUT,
        "near_outline": abs(stability - OUTLINE_CUT) < NEAR_CUT,
        "identical": len(drafts) > 1 and len({" ".join(draft.split()) for draft in drafts}) == 1,
        "short": bool(drafts) and median(map(_length, drafts)) < SHORT_DRAFT_WORDS,
    }
    return tuple(text for name, text in CAUTIONS.items() if applies[name])


def _length(draft: str) -> float:
    words = words_of(draft)
    return len(words) if draft.isascii() else sum(map(weight, words))
