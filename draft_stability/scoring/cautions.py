"""Reasons to trust a score less than it looks."""

from collections.abc import Sequence
from statistics import median

from draft_stability.sections.words import weight, words_of
from draft_stability.verdicts import DRAFT_CUT, OUTLINE_CUT

NEAR_CUT = 0.02
SHORT_DRAFT_WORDS = 15


def cautions_for(drafts: Sequence[str], stability: float) -> tuple[str, ...]:
    found = [
        f"The score is near the {cut:.2f} cut: other drafts could change the verdict."
        for cut in (DRAFT_CUT, OUTLINE_CUT)
        if abs(stability - cut) < NEAR_CUT
    ]
    if len(drafts) > 1 and len({" ".join(draft.split()) for draft in drafts}) == 1:
        found.append("The drafts are identical: the sampler may be deterministic.")
    if drafts and median(map(_length, drafts)) < SHORT_DRAFT_WORDS:
        found.append("The drafts are very short: they have little to disagree about.")
    return tuple(found)


def _length(draft: str) -> float:
    words = words_of(draft)
    return len(words) if draft.isascii() else sum(map(weight, words))
