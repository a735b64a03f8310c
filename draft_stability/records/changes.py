"""How an entry changes. Protection is sticky: it loosens only on purpose, and leaves a trace."""

from collections.abc import Sequence
from dataclasses import replace

from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Answer, Draft, Entry, Release
from draft_stability.scoring.score import Score
from draft_stability.util.files import digest

# A smaller fall in the score is put down to chance in sampling.
MIN_DRIFT = 0.02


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


def remeasured(
    old: Entry, new: Entry, in_force: Verdict, subheadings: Sequence[str], release: bool
) -> Entry:
    """Merge a measurement into an entry.

    `in_force` is the verdict that measurement gave the section until now, which may come from
    a parent section or a comment record. A looser verdict replaces it only with `release`.
    """
    assert new.verdict
    earlier = dict.fromkeys((*old.all_drafts, *new.earlier_drafts))
    entry = replace(
        _with_decisions_of(old, new),
        earlier_drafts=tuple(name for name in earlier if name not in new.drafts),
        drifted_from=_drift(old, new),
    )
    if new.verdict.looser_than(in_force) and release:
        trace = Release("release", f"{in_force.short} became {new.verdict.short}. {new.why}")
        entry = replace(entry, releases=(*old.releases, trace))
    elif new.verdict.looser_than(in_force):
        why = f"Kept from an earlier measurement. The latest gives {new.verdict.short}."
        entry = replace(entry, verdict=in_force, latest_verdict=new.verdict, why=why)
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
        moved_from="",
        sealed_under="",
        releases=(*old.releases, Release("forget", reason)),
    )


def answered(old: Entry, questions: Sequence[str], reason: str) -> Entry:
    """Close some of an entry's open questions. Its verdict stays as it is."""
    return replace(old, answers=(*old.answers, *(Answer(it, reason) for it in questions)))


def _with_decisions_of(old: Entry, new: Entry) -> Entry:
    """Carry over what no measurement decides."""
    return replace(
        new,
        checks=old.checks,
        contradictions=old.contradictions,
        statements=old.statements,
        traced=old.traced,
        answers=old.answers,
        approval=old.approval,
        moved_from=old.moved_from,
        sealed_under=old.sealed_under,
        releases=old.releases,
    )
