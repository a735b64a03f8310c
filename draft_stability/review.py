"""The whole gate in one call, shared by both builds and by `check`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from draft_stability.assessment import assess
from draft_stability.evidence.model import History
from draft_stability.evidence.search import evidence_against
from draft_stability.findings import Finding
from draft_stability.gate import baseline, checks, provenance, upkeep
from draft_stability.gate.baseline import Charge, Settlement
from draft_stability.gate.ownership import Standing, Standings
from draft_stability.gate.provenance import Accusation
from draft_stability.history.reader import read_history
from draft_stability.records.ledger import Ledger
from draft_stability.sections.locate import Locator
from draft_stability.sections.prose import Prose
from draft_stability.site import Site


@dataclass(frozen=True)
class Review:
    standings: Standings
    reports: Sequence[Finding]
    settlement: Settlement = field(default_factory=Settlement)

    @property
    def findings(self) -> list[Finding]:
        return [report for report in self.reports if not report.notice]

    @property
    def notices(self) -> list[Finding]:
        return [report for report in self.reports if report.notice]


def review_for_build(site: Site) -> Review:
    """Measure first, if the site asks for that."""
    if site.options.generate == "never":
        return review(site)
    from draft_stability.sampling.generation import generate

    failures = list(generate(site))
    result = review(site)
    return replace(result, reports=[*failures, *result.reports])


def review(site: Site) -> Review:
    ledger, standings = assess(site)
    guarded = [standing for standing in standings.values() if provenance.is_guarded(standing)]
    history, gaps = read_history(site) if guarded and site.options.git else (History([], []), ())
    accusations = _accusations(site, ledger, guarded, history)
    on_sections = dict(_section_reports(site, standings))
    failing = (charge for charge, report in on_sections.items() if not report.notice)
    charges = [*chain.from_iterable(map(baseline.charges_in, accusations)), *failing]
    saw_history = site.options.git and not gaps
    settlement = baseline.settle(
        charges, ledger.store.baseline, lambda entry: _is_visible(site, entry, saw_history)
    )
    reports = [
        *(problem for page in site.pages.values() for problem in page.problems),
        *gaps,
        *upkeep.record_findings(site, ledger),
        *upkeep.comment_record_notices(ledger, standings),
        *upkeep.rule_findings(site),
        *upkeep.staleness_findings(site, standings),
        *upkeep.baseline_notices(ledger, len(settlement.unused)),
        *(report for charge, report in on_sections.items() if charge not in settlement.accepted),
        *_text_findings(site, list(settlement.remaining(accusations))),
    ]
    reports.sort(key=lambda report: (report.path, report.line))
    return Review(standings, reports, settlement)


def _section_reports(site: Site, standings: Standings) -> Iterator[tuple[Charge, Finding]]:
    for standing in upkeep.awaiting_approval(site, standings):
        yield baseline.approval_charge(standing), upkeep.approval_finding(site, standing)
    for standing in standings.values():
        for check, report in checks.check_reports(site, standing):
            yield baseline.check_charge(standing, check.assertion), report


def _is_visible(site: Site, entry: Charge, saw_history: bool) -> bool:
    """Whether this run could have found what a baseline entry accepts."""
    return not site.withholds(entry.key[0]) and (saw_history or not entry.from_history)


def _accusations(
    site: Site, ledger: Ledger, guarded: Sequence[Standing], history: History
) -> list[Accusation]:
    targets = [Prose(standing.section) for standing in guarded]
    matches = evidence_against(site, targets, ledger.store, history)
    return [
        accusation
        for standing, prose, found in zip(guarded, targets, matches, strict=True)
        for accusation in provenance.accuse(standing, prose, found)
    ]


def _text_findings(site: Site, accusations: Sequence[Accusation]) -> Iterator[Finding]:
    locator = Locator()
    for _, found in groupby(accusations, key=lambda item: item.standing.section.key):
        yield from provenance.report(site, list(found), locator)
