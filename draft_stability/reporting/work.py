"""What there is to do on a site, or to review in one change. Every row is a `Finding`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.changes import Act, Change, guard_of
from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.review import Review
from draft_stability.model.findings import Finding, title_called
from draft_stability.model.locate import Locator
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Answer
from draft_stability.text.inline import questions_holding
from draft_stability.util.errors import Remedy, run_this

Lists = dict[str, list[Finding]]
"""Rows by their key in the JSON, the most urgent list first."""

_FEWEST_WORDS = 4
_MEANT = Remedy("Check that this is meant.")
_LOOSENINGS = (Code.PROTECTION_RELEASED, Code.BASELINE_GREW, Code.OPTION_LOOSENED)
# A change can bring these about without touching the section that they point at.
_FROM_AFAR = (Code.STALE, Code.TEXT_MISSING, Code.DRAFTS_MISSING, Code.RECORD_ORPHANED)


def site_lists(gate: Review) -> Lists:
    """List what is to be done on a site. What misleads readers today comes first."""
    statuses = [status for status in gate.statuses.values() if status.verdict is not Verdict.EXEMPT]
    locator, apart = Locator(), (Code.CONTRADICTED, Code.STALE)
    return {
        "contradictions": _coded(gate.reports, Code.CONTRADICTED),
        "findings": [finding for finding in gate.findings if finding.code not in apart],
        "unsourced": [row for status in statuses for row in _unsourced(status, locator)],
        "questions": [row for status in statuses for row in _questions(status)],
        "stale": _coded(gate.reports, Code.STALE),
    }


def change_lists(branch: Branch, reports: Sequence[Finding]) -> Lists:
    """Sort a branch's changes, and all that `check --base` gives, by what a reviewer does."""
    changes, had_gate = branch.changes, bool(branch.comparison.old.site.pages)
    # A section that was only removed is listed once, with the protected changes.
    of_sections = [(change.status.section.key, change) for change in changes if change.guard]
    removed = {key for key, change in of_sections if change.act is Act.DELETE}
    removed -= {key for key, change in of_sections if change.act is Act.FORGET}
    told = {change.report for key, change in of_sections if key in removed}
    loosenings = (row for row in _coded(reports, *_LOOSENINGS) if row not in told)
    losses = *loosenings, *_unreported_losses(changes)
    return {
        "findings": [report for report in reports if not report.notice],
        "contradictions": _coded(reports, Code.CONTRADICTED),
        "protected_changed": list(_protected_changes(changes)) if had_gate else [],
        "source_changed": _coded(reports, Code.SOURCE_CHANGED),
        "loosened": [replace(row, remedy=_MEANT) for row in losses],
        "approvals": _coded(reports, Code.APPROVAL_ADDED),
        "answers": list(_answers(changes)),
    }


def stood_before(branch: Branch, gate: Review) -> Iterator[Finding]:
    """Pick the gate's reports that are not the change's doing. One that is in doubt is."""
    comparison = branch.comparison
    old, new = comparison.old, comparison.new
    if old.records.store.baseline != new.records.store.baseline:
        return
    before, after = (replace(side.site.options, rules=(), fail_on=()) for side in (old, new))
    if before != after:
        return
    newly_failing = set(new.site.options.fail_on) - set(old.site.options.fail_on)
    # A report gives its section's id but not its page, so an id stands for all that share it.
    reguarded = {
        now.section.id
        for was, now in comparison.pairs
        if was and now and _guard(was) != _guard(now)
    }
    edited = {change.status.section.id for change in branch.changes if change.act.is_of_text}
    edited.update(now.section.id for was, now in comparison.pairs if now and not was)
    stored = {
        (status.section.id, statement.text, statement.state, statement.citations)
        for status in old.statuses.values()
        for statement in status.entry.statements
        if not statement.dismissed
    }
    newly_contradicted = {
        found.text
        for status in gate.statuses.values()
        for found in (standing.statement for standing in status.contradicted)
        if (status.section.id, found.text, found.state, found.citations) not in stored
    }

    def is_older(report: Finding) -> bool:
        if report.code.value in newly_failing:
            return False
        if report.code is Code.CONTRADICTED:
            return report.quote not in newly_contradicted
        if not report.section or report.section in reguarded or report.code in _FROM_AFAR:
            return False
        return not (branch.holds(report.commit) if report.commit else report.section in edited)

    yield from filter(is_older, gate.reports)


def _guard(status: SectionStatus) -> object:
    """Give all that decides whether a section's text fails, but for the text itself."""
    return status.settings, status.verdict, status.entry, status.approval


def _coded(reports: Iterable[Finding], *codes: Code) -> list[Finding]:
    return [report for report in reports if report.code in codes]


def _unsourced(status: SectionStatus, locator: Locator) -> Iterator[Finding]:
    for standing in status.unsourced:
        text = standing.statement.text
        place = locator.find_quote(status.page, status.section, standing.quote)
        remedy = _answering("If it is true, say how you know", status, text)
        row = Finding.of(Code.FOR_REVIEW, *place, f'"{text}"', remedy)
        yield replace(row, section=status.section.id, quote=text)


def _questions(status: SectionStatus) -> Iterator[Finding]:
    for question in status.entry.unanswered:
        statement = f"In {title_called(status.section.title)}: {question}"
        remedy = _answering("Once it is settled", status, question)
        yield status.finding(Code.FOR_REVIEW, statement, remedy)


def _answering(lead: str, status: SectionStatus, text: str) -> Remedy:
    """Suggest `answer`, with as few of a text's first words as tell it from the others."""
    texts = [*status.entry.unanswered, *(each.statement.text for each in status.unsourced)]
    words = text.split()
    openings = (" ".join(words[:count]) for count in range(_FEWEST_WORDS, len(words)))
    opening = next((start for start in openings if questions_holding(start, texts) == [text]), text)
    which = [f"--text={opening}"] if texts[1:] else []
    return run_this(lead, status.command("answer").plus(*which, "--reason", "TEXT"))


def _protected_changes(changes: Iterable[Change]) -> Iterator[Finding]:
    """List each protected section that reads differently, whoever changed or approved it."""
    of_text = (change for change in changes if change.act.is_of_text)
    # What readers relied on comes before what is new to them.
    for change in sorted(of_text, key=lambda change: change.was is None):
        if change.needs_person or guard_of(change.was, change.now).is_protected:
            if change.now and change.now.approval:
                statement = f"{change.outcome} It is approved as it now reads."
                yield change.finding(Code.PROTECTED_CHANGED, statement, _MEANT)
            else:
                yield change.finding(Code.PROTECTED_CHANGED, change.outcome)


def _unreported_losses(changes: Iterable[Change]) -> Iterator[Finding]:
    """List the losses of which `check --base` says nothing, if a person made them."""
    for change in changes:
        if change.act is Act.WEAKEN and not change.report:
            yield change.finding(Code.FOR_REVIEW, f"The change {change.proposal}.")


def _answers(changes: Iterable[Change]) -> Iterator[Finding]:
    """List the open questions that the change closed."""
    remedy = Remedy("Check the answer, since models will take it as a source.")
    for change in changes:
        for answer in change.stored:
            if isinstance(answer, Answer):
                asked = f"In {title_called(change.status.section.title)}: {answer.question}"
                statement = f"{asked} Answer: {answer.reason}"
                yield change.finding(Code.FOR_REVIEW, statement, remedy)
