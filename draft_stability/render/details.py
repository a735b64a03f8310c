"""What an open banner lists: the reason for the verdict, the trace and the score."""

from collections.abc import Iterator, Mapping

from draft_stability.config.options import Options
from draft_stability.config.scoring import DRAFT_CUT, OUTLINE_CUT
from draft_stability.gate.checks import Check, checks_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.statements import Standing
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry, State
from draft_stability.sources.citations import ANSWERS

Labels = Mapping[str, str]
RECORD_UNREADABLE = "record_unreadable"
_SCORE_STEP = 0.01


def label_name(status: SectionStatus) -> str:
    """Give the name that a section's labels end in: its verdict's, if that is known."""
    if status.record_unreadable and status.basis is Basis.NONE:
        return RECORD_UNREADABLE
    return status.verdict.name.lower()


def reasons_for(status: SectionStatus, options: Options) -> Iterator[str]:
    """List why a section has its verdict, and all else that bears on trusting it."""
    labels, measured = options.labels, status.measurement
    yield _why(status, labels)
    if has_own_measurement(status):
        if options.publish_questions:
            yield from (labels["open_question"].format(question=q) for q in measured.unanswered)
            yield from (labels["divergent"].format(claim=claim) for claim in measured.divergent)
        # Drafts that agree say nothing for a text that the sources contradict.
        if not status.contradicted:
            yield from _score(measured, labels)
    if status.changed_inputs:
        yield labels["stale"]
    if status.sources_unreadable:
        yield labels["unreadable"]
    for check in checks_of(status):
        yield labels["check"].format(state=check_state(check, labels), assertion=check.assertion)
    if status.basis is Basis.COMMENT and status.verdict.protected:
        yield labels["no_drafts"]
    if status.approval:
        yield labels["approval_reason"].format(reason=status.approval.reason)


def borne_out(status: SectionStatus) -> list[Standing]:
    """List the statements that the code supports, where neither words nor code have changed."""
    return [
        standing
        for standing in status.statements
        if standing.statement.state is State.SUPPORTED
        and standing.is_current
        and standing.is_in_sight
        and any(cited.path != ANSWERS for cited in standing.citations)
    ]


def trace_of(status: SectionStatus, options: Options) -> Iterator[str]:
    """Say what the trace found. Paths and quotes show only if the site publishes them."""
    labels, quotes = options.labels, options.publish_questions
    if status.contradicted:
        yield labels["why_contradicted"]
    for standing in status.contradicted if quotes else ():
        found = standing.statement
        yield labels["contradiction"].format(
            text=found.text, source=standing.source, source_text=found.source_text
        )
    if supported := borne_out(status):
        yield labels["why_traced"]
        if quotes:
            paths = {cited.path for standing in supported for cited in standing.citations}
            yield labels["traced_in"].format(sources=", ".join(sorted(paths - {ANSWERS})))
        if not status.is_traced:
            yield labels["why_traced_in_part"]
    if status.unsourced and status.verdict is not Verdict.EXEMPT:
        yield labels["why_unsourced"]
        for standing in status.unsourced if quotes else ():
            yield labels["unsourced_quote"].format(text=standing.statement.text)


def has_own_measurement(status: SectionStatus) -> bool:
    """Say whether the verdict in force comes from drafts of this very section."""
    return status.basis in (Basis.RECORD, Basis.COMMENT)


def check_state(check: Check, labels: Labels) -> str:
    """Put a check's state in words, such as "passed (doubtful)"."""
    state = labels[f"check_{check.state.value}"]
    return labels["check_doubtful"].format(state=state) if check.doubt else state


def _why(status: SectionStatus, labels: Labels) -> str:
    """Give the sentence that explains a verdict: that of the first reason that applies."""
    measurement = status.measurement
    is_from_trace = not measurement.drafts and "text" in measurement.inputs
    reasons = [
        (status.basis is Basis.PIN, "pinned"),
        (status.basis is Basis.EXEMPTION, "exempt"),
        (label_name(status) == RECORD_UNREADABLE, RECORD_UNREADABLE),
        (status.basis is Basis.NONE, "unmeasured"),
        (status.basis is Basis.PARENT, "inherited"),
        (status.verdict is Verdict.UNMEASURED, "too_few"),
        (measurement.latest_verdict, "kept"),
        (status.verdict.protected and status.unsourced, "unsourced"),
        (measurement.open_questions, "open"),
        (measurement.divergent, "divergent"),
        # Only a trace gives a verdict with no drafts.
        (is_from_trace and status.verdict.protected, "unsourced"),
    ]
    reason = next((name for applies, name in reasons if applies), status.verdict.name.lower())
    label = labels[f"why_{reason}"]
    return label.format(parent=measurement.title) if reason == "inherited" else label


def _score(entry: Entry, labels: Labels) -> Iterator[str]:
    score = rounded_score(entry)
    if score is None:
        return
    compared = labels["samples"].format(samples=entry.samples) if entry.samples else ""
    stated = labels["score"].format(score=f"{score:.2f}")
    yield f"{stated} {compared}".strip()
    yield from (labels.get(f"caution_{caution}", caution) for caution in entry.cautions)
    if entry.narrowed:
        yield labels["narrowed"]


def rounded_score(entry: Entry) -> float | None:
    """Round a score to two places, but never up to a cut that it did not reach."""
    if entry.stability is None:
        return None
    rounded = round(entry.stability, 2)
    if rounded not in (DRAFT_CUT, OUTLINE_CUT):
        return rounded
    # A stored score is itself rounded, so its verdict may be the only sign that it fell short.
    latest = entry.latest_verdict or entry.verdict
    fell_short = not _is_overruled(entry) and latest is Verdict.for_score(rounded - _SCORE_STEP)
    return rounded - _SCORE_STEP if fell_short or entry.stability < rounded else rounded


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
