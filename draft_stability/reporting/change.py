"""What a reviewer of one change should look at."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.changes import Act, Change, guard_of
from draft_stability.gate.comparison.reports import change_reports
from draft_stability.gate.review import Review
from draft_stability.hosts.earlier import branch_since
from draft_stability.model.findings import Finding, title_called
from draft_stability.model.site import Site
from draft_stability.records.model import Answer
from draft_stability.reporting.work import Task

_LOOSENINGS = (Code.PROTECTION_RELEASED, Code.BASELINE_GREW, Code.OPTION_LOOSENED)


@dataclass(frozen=True)
class ChangeReview:
    """One change, as the gate sees it."""

    reports: list[Finding]
    """All that `check --base` gives."""
    tasks: Mapping[str, list[Task]]
    had_gate: bool
    """False if the config did not switch us on at the base, so that nothing can be compared."""


def change_since(ref: str, site: Site, gate: Review) -> ChangeReview:
    """Sort what has changed since HEAD left `ref` by what a reviewer does about it."""
    branch = branch_since(ref, site)
    reports = [*gate.reports, *change_reports(branch, gate)]
    had_gate = bool(branch.comparison.old.site.pages)

    def tasks_for(*codes: Code) -> list[Task]:
        return [Task.of(report) for report in reports if report.code in codes]

    tasks = {
        "findings": [Task.of(report) for report in reports if not report.notice],
        "protected_changed": list(_protected_changes(branch.changes)) if had_gate else [],
        "source_changed": tasks_for(Code.SOURCE_CHANGED),
        "approvals": tasks_for(Code.APPROVAL_ADDED),
        "loosened": [*tasks_for(*_LOOSENINGS), *_unreported_losses(branch.changes)],
        "answers": list(_answers(branch.changes)),
    }
    return ChangeReview(reports, tasks, had_gate)


def _protected_changes(changes: Iterable[Change]) -> Iterator[Task]:
    """List each protected section that reads differently, whoever changed or approved it."""
    for change in changes:
        if not change.act.is_of_text:
            continue
        if not (change.needs_person or guard_of(change.was, change.now).is_protected):
            continue
        if change.now is None:
            yield _task(change, f"T{change.subject[1:]} was removed.")
            continue
        subject = change.subject if change.was else change.subject.replace("the", "the new", 1)
        approved = " It is approved as it now reads." if change.now.approval else ""
        yield _task(change, f"In {subject}: {change.detail}.{approved}")


def _unreported_losses(changes: Iterable[Change]) -> Iterator[Task]:
    """List the losses of which `check --base` says nothing, if a person made them."""
    for change in changes:
        if change.act is Act.WEAKEN and not change.report:
            yield _task(change, f"The change {change.proposal}.")


def _answers(changes: Iterable[Change]) -> Iterator[Task]:
    """List the open questions that the change closed."""
    for change in changes:
        for answer in change.stored:
            if isinstance(answer, Answer):
                asked = f"In {title_called(change.status.section.title)}: {answer.question}"
                yield _task(change, f"{asked} Answer: {answer.reason}")


def _task(change: Change, text: str) -> Task:
    assert change.path
    status = change.now or change.was
    return Task(change.path, change.line, status.section.id if status else None, text)
