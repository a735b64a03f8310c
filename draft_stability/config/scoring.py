"""The fixed scores at which verdicts change, and the cautions that a score can carry."""

from collections.abc import Iterable

# The lowest stability scores that give MODEL-DRAFT and MODEL-OUTLINE.
DRAFT_CUT = 0.90
OUTLINE_CUT = 0.75
MIN_USABLE_DRAFTS = 3
# A judge scores from 1 to 5. Nearer to the threshold than the margin, a score is borderline.
PASS_THRESHOLD = 2.5
CLEAR_MARGIN = 1


# Some records hold these sentences in place of the keys, so they must not change. To give readers
# other words, set the caution's label in `labels.py`.
_NEAR = "The score is near the {:.2f} cut: other drafts could change the verdict."
CAUTIONS = {
    "near_draft": _NEAR.format(DRAFT_CUT),
    "near_outline": _NEAR.format(OUTLINE_CUT),
    "identical": "The drafts are identical: the sampler may be deterministic.",
    "short": "The drafts are very short: they have little to disagree about.",
}


def caution_key(stored: str) -> str:
    """Give the key of a caution that a record holds either by key or as its sentence."""
    return next((key for key, sentence in CAUTIONS.items() if sentence == stored), stored)


def caution_sentences(keys: Iterable[str]) -> list[str]:
    """Spell out cautions for the command line. Text that is no key stays as it is."""
    return [CAUTIONS.get(key, key) for key in keys]
