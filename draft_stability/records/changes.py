"""How an entry changes. Protection is sticky: it loosens only on purpose, and leaves a trace."""

from collections.abc import Sequence
from dataclasses import replace

from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Answer, Draft, Entry, Release, State
from draft_stability.scoring.score import Score
from draft_stability.util.files import digest

# A smaller fall in the score is put down to chance in sampling.
MIN_DRIFT = 0.02
DECISIONS = (
    "checks",
    "statements",
    "traced",
    "fixes",
    "answers",
    "approval",
    "moved_from",
    "sealed_under",
    "releases",
)
"""The fields of an entry that no measurement decides."""


def scored(score: Score, scorer: str, drafts: Sequence[Draft]) -> Entry:
    """The part of an entry that one measurement decides."""
    return Entry(
        verdict=score.verdict,
        why=score.why,
        stability=score.stability,
        wording=score.wording,
        divergent=score.divergent,
        disputes=score.disputes,
        open_questions=score.open_questions,
        cautions=score.cautions,
        scorer=scorer,
        samples=score.samples,
        drafts=tuple(digest(draft.text) for draft in drafts),
        central=digest(drafts[score.central - 1].text) if score.central else "",
    )


def trace_verdict(unsourced: int, total: int) -> Verdict:
    """The loosest verdict that a trace allows. `total` is 0 if it covers only part of the text."""
    if not unsourced:
        return Verdict.MODEL_DRAFT
    return Verdict.HUMAN if 2 * unsourced > total > 0 else Verdict.MODEL_OUTLINE


def tightened(entry: Entry, unsourced: int, total: int, subheadings: Sequence[str]) -> Entry:
    """Hold a measured entry to the verdict that its trace allows."""
    allowed = trace_verdict(unsourced, total)
    if not (unsourced and entry.verdict):
        return entry
    if entry.latest_verdict and entry.latest_verdict.looser_than(allowed):
        is_still_looser = allowed.looser_than(entry.verdict)
        entry = replace(entry, latest_verdict=allowed if is_still_looser else None)
    if entry.verdict and not entry.verdict.looser_than(allowed):
        return entry
    share = f"{unsourced} of its {total}" if total else f"{unsourced} of its"
    return replace(
        entry,
        verdict=allowed,
        why=f"The code cannot decide {share} statements.",
        subheadings=entry.subheadings if entry.protected else tuple(subheadings),
    )


def answers_digest(entry: Entry) -> str:
    """A name for all that people have answered about a section."""
    return digest(*sorted(digest(answer.question, answer.reason) for answer in entry.answers))


def has_new_answers(entry: Entry) -> bool:
    """Whether someone has answered since the section was measured."""
    now = answers_digest(entry)
    return bool(entry.answers) and entry.inputs.get("answers", now) != now


def rests_on_answers(before: Entry, after: Entry) -> bool:
    """Whether answers that no measurement had seen close every question that an entry had."""
    is_new = has_new_answers(before) or not set(after.answers) <= set(before.answers)
    return is_new and not replace(before, answers=after.answers).unanswered


def remeasured(
    old: Entry, new: Entry, in_force: Verdict, subheadings: Sequence[str], release: bool
) -> Entry:
    """Merge a measurement into an entry.

    `in_force` is the verdict that measurement gave the section until now, which may come from
    a parent section or a comment record. A looser verdict replaces it only with `release`, or
    if it takes in the answers to every question.
    """
    assert new.verdict
    earlier = dict.fromkeys((*old.all_drafts, *new.earlier_drafts))
    entry = replace(
        _with_decisions_of(old, new),
        earlier_drafts=tuple(name for name in earlier if name not in new.drafts),
        drifted_from=_drift(old, new),
    )
    takes_answers = has_new_answers(old) and new.inputs.get("answers") == answers_digest(old)
    is_freed = takes_answers and not old.unanswered and new.verdict is not Verdict.UNMEASURED
    if new.verdict.looser_than(in_force) and (release or is_freed):
        change = f"{in_force.short} became {new.verdict.short}"
        trace = Release("release", f"{change}. {new.why}")
        if is_freed:
            trace = Release("answers", f"{change}, on a person's answers. {new.why}")
        entry = replace(entry, releases=(*old.releases, trace))
    elif new.verdict.looser_than(in_force):
        why = f"Kept from an earlier measurement. The latest gives {new.verdict.short}."
        entry = replace(entry, verdict=in_force, latest_verdict=new.verdict, why=why)
        if takes_answers:  # so that the rest can still be answered
            entry = replace(entry, open_questions=old.unanswered)
    if not entry.protected:
        return entry
    # Taking the list afresh would free the subheadings that have inherited since.
    keep = old.protected and not release
    return replace(entry, subheadings=old.subheadings if keep else tuple(subheadings))


def _drift(old: Entry, new: Entry) -> float | None:
    """The earlier score, if the score has fallen and changed sources can account for it."""
    if old.stability is None or new.stability is None or old.scorer != new.scorer:
        return None
    if (old.drafts, old.inputs) == (new.drafts, new.inputs):
        return old.drifted_from
    changed = old.inputs.get("sources") not in (None, new.inputs.get("sources"))
    return old.stability if changed and old.stability - new.stability >= MIN_DRIFT else None


def forgotten(old: Entry, reason: str) -> Entry:
    """Clear an entry's measurement, and note why."""
    return replace(
        _with_decisions_of(old, Entry(title=old.title, fingerprint=old.fingerprint)),
        statements=tuple(kept for kept in old.statements if kept.state is not State.UNSOURCED),
        traced="",
        moved_from="",
        sealed_under="",
        releases=(*old.releases, Release("forget", reason)),
    )


def answered(old: Entry, questions: Sequence[str], reason: str) -> Entry:
    """Close some open questions, or vouch for statements. The verdict waits for a measurement."""
    answers = (*old.answers, *(Answer(question, reason) for question in questions))
    # An imported measurement does not say which answers it has seen.
    inputs = {"answers": answers_digest(old), **old.inputs} if old.verdict else old.inputs
    return replace(old, answers=answers, inputs=inputs)


def _with_decisions_of(old: Entry, new: Entry) -> Entry:
    """Carry over what no measurement decides."""
    return replace(new, **{name: getattr(old, name) for name in DECISIONS})
