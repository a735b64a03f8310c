"""What the stored results of plain-language checks mean for a section's present text."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.scoring import CLEAR_MARGIN
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.model.findings import Finding, command_for, title_called
from draft_stability.records.model import CheckResult
from draft_stability.util.errors import run_this


class CheckState(Enum):
    """Where a check stands for a section's present text."""

    PASSED = "passed"
    FAILED = "failed"
    UNSTABLE = "unstable"
    OUTDATED = "outdated"
    UNJUDGED = "unjudged"


class Check(NamedTuple):
    """One assertion about a section, with its stored result if it has one."""

    assertion: str
    state: CheckState
    result: CheckResult | None

    @property
    def doubt(self) -> str:
        """Why a stable result is still not to be relied on. Empty if it can be."""
        if self.result is None or self.state not in (CheckState.PASSED, CheckState.FAILED):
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


def _state(status: SectionStatus, result: CheckResult | None) -> CheckState:
    if result is None:
        return CheckState.UNJUDGED
    if result.text != status.text_digest:
        return CheckState.OUTDATED
    # One readable reply cannot disagree with itself.
    if not result.stable or sum(variant.score is not None for variant in result.variants) < 2:
        return CheckState.UNSTABLE
    return CheckState.PASSED if result.verdict == "pass" else CheckState.FAILED


def unpassed_checks(state: Assessment) -> Iterator[Finding]:
    """Report each check that has not clearly passed."""
    for status in state.statuses.values():
        for check in checks_of(status):
            if check.state is not CheckState.PASSED or check.doubt:
                yield _finding(status, check)


def _finding(status: SectionStatus, check: Check) -> Finding:
    subject = f'The check "{check.assertion}" on {title_called(status.section.title)}'
    judge = command_for("judge", status.page.path)
    if check.state is CheckState.FAILED and not (check.doubt or status.approval):
        message = f"{subject} failed in every wording."
        item = status.section.key, "check", f"{status.text_digest} {check.assertion}"
        remedy = run_this("Mend the text, then run", judge)
        return status.finding(Code.CHECK_FAILED, message, remedy, baseline_item=item)
    if check.state in (CheckState.UNJUDGED, CheckState.OUTDATED):
        what = "is outdated: the text has changed" if check.result else "has not been judged"
        return status.finding(Code.CHECK_OUTDATED, f"{subject} {what}.", run_this("Run", judge))
    what = f"{check.state.value}, but {check.doubt or 'the section is approved'}"
    what = "is unstable across its wordings" if check.state is CheckState.UNSTABLE else what
    remedy = run_this("See", status.command("explain"))
    return status.finding(Code.CHECK_UNCERTAIN, f"{subject} {what}.", remedy)
