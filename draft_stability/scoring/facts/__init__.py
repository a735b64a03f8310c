"""The default scorer: it compares what drafts say, whatever their wording.

`reading` parses each draft, and `agreement` sets aside those that should not count and gives the
stability score. `disputes` finds the divergent claims, and `questions` the open questions.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from draft_stability.config.scoring import MIN_USABLE_DRAFTS
from draft_stability.model.verdicts import Verdict
from draft_stability.scoring.facts.agreement import (
    agreement_of,
    differences_among,
    is_nonsense,
    is_unrelated,
)
from draft_stability.scoring.facts.disputes import disputes_among, summary_of
from draft_stability.scoring.facts.questions import open_questions_in
from draft_stability.scoring.facts.reading import ParsedDraft, read
from draft_stability.scoring.score import Score, cautions_for, why_score
from draft_stability.scoring.shingle import compare_wording
from draft_stability.text.usable import is_usable


def score(drafts: Sequence[str], sources: Mapping[str, str]) -> Score:
    """Score drafts by the content they share, and list their disputes and open questions."""
    wording = round(compare_wording(drafts)[0], 3)
    usable = [(draft, number) for number, draft in enumerate(drafts, 1) if is_usable(draft)]
    # Sorted by text, so that no later choice depends on the order in which drafts arrived.
    readings = [read(draft, number) for draft, number in sorted(usable)]
    questions = open_questions_in(readings)
    faults = [_fault_of(reading, sources) for reading in readings]
    readings = [reading for reading, fault in zip(readings, faults, strict=True) if not fault]
    if len(readings) < MIN_USABLE_DRAFTS:
        return Score(
            verdict=Verdict.UNMEASURED,
            why=_why_unmeasured(faults),
            samples=len(readings),
            wording=wording,
            open_questions=questions,
        )
    stability, central = agreement_of(readings)
    disputes = disputes_among(readings)
    return Score(
        verdict=Verdict.HUMAN if disputes or questions else Verdict.for_score(stability),
        why=_why_verdict(readings, stability, bool(disputes), bool(questions)),
        samples=len(readings),
        stability=stability,
        wording=wording,
        divergent=tuple(dict.fromkeys(map(summary_of, disputes))),
        open_questions=questions,
        cautions=cautions_for([reading.text for reading in readings], stability),
        disputes=disputes,
        central=central,
    )


def _fault_of(reading: ParsedDraft, sources: Mapping[str, str]) -> str:
    """Say what keeps a draft from counting, or give an empty string."""
    # A draft that asks for what the sources lack has good reason to share nothing with them.
    if open_questions_in([reading]):
        return ""
    if is_nonsense(reading):
        return "nonsense"
    return "about nothing in the sources" if is_unrelated(reading, sources) else ""


def _why_unmeasured(faults: Sequence[str]) -> str:
    reasons = [
        f"{count} {'is' if count == 1 else 'are'} {fault}"
        for fault, count in Counter(filter(None, faults)).items()
    ]
    detail = f": {' and '.join(reasons)}" if reasons else ""
    return f"Fewer than {MIN_USABLE_DRAFTS} drafts are usable{detail}."


def _why_verdict(
    readings: Sequence[ParsedDraft], stability: float, disputed: bool, questioned: bool
) -> str:
    if disputed and questioned:
        return "The drafts differ on a claim and leave a question open."
    if disputed:
        return "The drafts differ on a claim."
    if questioned:
        return "The drafts leave a question open."
    if Verdict.for_score(stability) is Verdict.MODEL_OUTLINE:
        return f"{why_score(stability)} {differences_among(readings)}"
    return why_score(stability)
