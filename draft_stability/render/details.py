"""What an open banner lists: the reason for the verdict, and the evidence."""

from collections.abc import Iterator, Mapping

from draft_stability.config.options import Options
from draft_stability.gate.checks import Check, checks_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry
from draft_stability.render.scores import rounded_score

Labels = Mapping[str, str]
RECORD_UNREADABLE = "record_unreadable"


def label_name(status: SectionStatus) -> str:
    """Give the name that a section's labels end in: its verdict's, if that is known."""
    if status.record_unreadable and status.basis is Basis.NONE:
        return RECORD_UNREADABLE
    return status.verdict.name.lower()


def reasons_for(status: SectionStatus, options: Options) -> Iterator[str]:
    """List why a section has its verdict, and all else that bears on trusting it."""
    labels = options.labels
    yield _why(status, labels)
    if has_own_measurement(status):
        if options.publish_questions:
            yield from _questions(status.measurement, labels)
        # Drafts that agree say nothing for a text that the sources contradict.
        if not status.contradicted:
            yield from _score(status.measurement, labels)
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
    elif status.approval_has_lapsed:
        yield labels["approval_lapsed"]


def contradictions_in(status: SectionStatus, options: Options) -> Iterator[str]:
    """Say where a contradiction comes from, and quote it if the site publishes a model's words."""
    if status.contradicted:
        yield options.labels["why_contradicted"]
    if options.publish_questions:
        for standing in status.contradicted:
            found = standing.statement
            yield options.labels["contradiction"].format(
                text=found.text, source=standing.source, source_text=found.source_text
            )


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
        (is_from_trace, "no_facts"),
    ]
    reason = next((name for applies, name in reasons if applies), status.verdict.name.lower())
    label = labels[f"why_{reason}"]
    return label.format(parent=measurement.title) if reason == "inherited" else label


def _questions(entry: Entry, labels: Labels) -> Iterator[str]:
    yield from (labels["open_question"].format(question=text) for text in entry.unanswered)
    yield from (labels["divergent"].format(claim=text) for text in entry.divergent)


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
