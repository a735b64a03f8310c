"""What the stored results of plain-language checks mean for a section's present text."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.scoring import CLEAR_MARGIN
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.model.findings import Finding, command_for, run_this, title_called
from draft_stability.records.model import CheckResult


class State(Enum):
    """Where a check stands for a section's present text."""

    PASSED = "passed"
    FAILED = "failed"
    UNSTABLE = "unstable"
    OUTDATED = "outdated"
    UNJUDGED = "unjudged"


class Check(NamedTuple):
    """One assertion about a section, with its stored result if it has one."""

    assertion: str
    state: State
    result: CheckResult | None

    @property
    def doubt(self) -> str:
        """Why a stable result is still not to be relied on. Empty if it can be."""
        if self.result is None or self.state not in (State.PASSED, State.FAILED):
            return ""
        if self.result.insensitive:
            return "its judge does not react to what is asserted"
        return "the score is borderline" if self.result.margin < CLEAR_MARGIN else ""


def assertions_for(status: SectionStatus) -> list[str]:
    """List a section's checks. A bare heading or exempt section has only those of its own pin."""
    section = status.section
    passed_over = not section.has_text or status.basis is Basis.EXEMPTION
    if passed_over and "checks" not in section.pin:
        return []
    return list(dict.fromkeys(" ".join(text.split()) for text in status.settings.checks))


def checks_of(status: SectionStatus) -> list[Check]:
    """List a section's checks, each with its state."""
    if not status.settings.checks:
        return []
    results = {result.assertion: result for result in status.entry.checks}
    return [
        Check(text, _state(status, results.get(text)), results.get(text))
        for text in assertions_for(status)
    ]


def _state(status: SectionStatus, result: CheckResult | None) -> State:
    if result is None:
        return State.UNJUDGED
    if result.text != status.text_digest:
        return State.OUTDATED
    # One readable reply cannot disagree with itself.
    if not result.stable or sum(variant.score is not None for variant in result.variants) < 2:
        return State.UNSTABLE
    return State.PASSED if result.verdict == "pass" else State.FAILED


def check_reports(status: SectionStatus) -> Iterator[tuple[Check, Finding]]:
    """Report each of a section's checks that has not clearly passed."""
    section = status.section
    for check in checks_of(status):
        if check.state is State.PASSED and not check.doubt:
            continue
        judge, explain = command_for("judge", status.page.path), status.command("explain")
        failed = check.state is State.FAILED and not check.doubt and not status.approval
        code, remedy = Code.CHECK_UNCERTAIN, run_this("See", explain)
        if check.state is State.UNJUDGED:
            code, remedy, what = Code.CHECK_OUTDATED, run_this("Run", judge), "has not been judged"
        elif check.state is State.OUTDATED:
            code, remedy = Code.CHECK_OUTDATED, run_this("Run", judge)
            what = "is outdated: the text has changed"
        elif check.state is State.UNSTABLE:
            what = "is unstable across its wordings"
        elif failed:
            code, remedy = Code.CHECK_FAILED, run_this("Mend the text, then run", judge)
            what = "failed in every wording"
        else:
            what = f"{check.state.value}, but {check.doubt or 'the section is approved'}"
        statement = f'The check "{check.assertion}" on {title_called(section.title)} {what}.'
        yield check, replace(section.finding(code, statement, notice=not failed), remedy=remedy)
