"""What the stored results of plain-language checks mean for a section's present text."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from draft_stability.findings import Code, Finding, command_for
from draft_stability.gate.ownership import Basis, Standing
from draft_stability.records.model import CheckResult
from draft_stability.site import Site
from draft_stability.verdicts import CLEAR_MARGIN


class State(Enum):
    PASSED = "passed"
    FAILED = "failed"
    UNSTABLE = "unstable"
    OUTDATED = "outdated"
    UNJUDGED = "unjudged"


@dataclass(frozen=True)
class Check:
    assertion: str
    state: State
    result: CheckResult | None

    @property
    def doubt(self) -> str:
        """Why a stable result is still not to be relied on."""
        if self.result is None or self.state not in (State.PASSED, State.FAILED):
            return ""
        if self.result.insensitive:
            return "its judge does not react to what is asserted"
        return "the score is borderline" if self.result.margin < CLEAR_MARGIN else ""


def assertions_for(standing: Standing) -> list[str]:
    """A rule's checks are for a page's text, and so pass over bare headings and exempt sections."""
    section = standing.section
    passed_over = not section.blocks or standing.basis is Basis.EXEMPTION
    if passed_over and "checks" not in section.pin:
        return []
    return list(dict.fromkeys(" ".join(text.split()) for text in standing.settings.checks))


def checks_of(standing: Standing) -> list[Check]:
    results = {result.assertion: result for result in standing.entry.checks}
    return [
        Check(text, _state(standing, results.get(text)), results.get(text))
        for text in assertions_for(standing)
    ]


def _state(standing: Standing, result: CheckResult | None) -> State:
    if result is None:
        return State.UNJUDGED
    if result.text != standing.text_digest:
        return State.OUTDATED
    # One readable reply cannot disagree with itself.
    if not result.stable or sum(variant.score is not None for variant in result.variants) < 2:
        return State.UNSTABLE
    return State.PASSED if result.verdict == "pass" else State.FAILED


def check_reports(site: Site, standing: Standing) -> Iterator[tuple[Check, Finding]]:
    section = standing.section
    for check in checks_of(standing):
        if check.state is State.PASSED and not check.doubt:
            continue
        page = site.pages[section.page].path
        judge, explain = command_for("judge", page), command_for("explain", page, section.id)
        failed = check.state is State.FAILED and not check.doubt and not standing.approval
        if check.state is State.UNJUDGED:
            code, what = Code.CHECK_OUTDATED, f"has not been judged. Run: {judge}"
        elif check.state is State.OUTDATED:
            code, what = Code.CHECK_OUTDATED, f"is outdated: the text has changed. Run: {judge}"
        elif check.state is State.UNSTABLE:
            code, what = Code.CHECK_UNCERTAIN, f"is unstable across its wordings. See: {explain}"
        elif failed:
            code = Code.CHECK_FAILED
            what = f"failed in every wording. Mend the text, then run: {judge}"
        else:
            doubt = check.doubt or "the section is approved"
            code, what = Code.CHECK_UNCERTAIN, f"{check.state.value}, but {doubt}. See: {explain}"
        message = f"The check \"{check.assertion}\" on '{section.name}' {what}"
        yield check, section.finding(code, message, notice=not failed)
