"""A stability score as readers see it."""

from draft_stability.config.thresholds import DRAFT_CUT, OUTLINE_CUT
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry, State

_STEP = 0.01


def rounded_score(entry: Entry) -> float | None:
    """Round a score to two places, but never up to a cut that it did not reach."""
    if entry.stability is None:
        return None
    rounded = round(entry.stability, 2)
    if rounded not in (DRAFT_CUT, OUTLINE_CUT):
        return rounded
    # A stored score is itself rounded, so its verdict may be the only sign that it fell short.
    latest = entry.latest_verdict or entry.verdict
    fell_short = not _is_overruled(entry) and latest is Verdict.for_score(rounded - _STEP)
    return rounded - _STEP if fell_short or entry.stability < rounded else rounded


def score_decided(entry: Entry) -> bool:
    """Say whether an entry's verdict follows from its score, and from nothing else."""
    score = rounded_score(entry)
    if score is None or entry.latest_verdict or _is_overruled(entry):
        return False
    return Verdict.for_score(score) is entry.verdict


def _is_overruled(entry: Entry) -> bool:
    """Say whether open questions, divergent claims or unsourced statements outweigh the score."""
    is_unsourced = any(statement.state is State.UNSOURCED for statement in entry.statements)
    return bool(entry.open_questions or entry.divergent or (is_unsourced and entry.protected))
