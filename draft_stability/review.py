"""The whole gate in one call, shared by both builds and by `check`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from draft_stability.assessment import assess
from draft_stability.evidence.drafts import draft_passages
from draft_stability.evidence.matcher import find_matches
from draft_stability.findings import Finding
from draft_stability.gate import provenance, upkeep
from draft_stability.gate.ownership import Standings
from draft_stability.gate.provenance import Accusation
from draft_stability.records.ledger import Ledger
from draft_stability.sections.locate import Locator
from draft_stability.sections.prose import Prose
from draft_stability.site import Site


@dataclass(frozen=True)
class Review:
    standings: Standings
    reports: Sequence[Finding]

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
    return Review(result.standings, [*failures, *result.reports])


def review(site: Site) -> Review:
    ledger, standings = assess(site)
    reports = [
        *(problem for page in site.pages.values() for problem in page.problems),
        *upkeep.record_findings(site, ledger),
        *upkeep.comment_record_notices(ledger, standings),
        *upkeep.rule_findings(site),
        *upkeep.staleness_findings(site, standings),
        *upkeep.approval_findings(site, standings),
    ]
    locator = Locator()
    accusations = _accusations(ledger, standings)
    for (page, _), found in groupby(accusations, key=lambda item: item.standing.section.key):
        reports += provenance.report(site.pages[page], list(found), locator)
    return Review(standings, sorted(reports, key=lambda report: (report.path, report.line)))


def _accusations(ledger: Ledger, standings: Standings) -> list[Accusation]:
    guarded = [standing for standing in standings.values() if provenance.is_guarded(standing)]
    targets = [Prose(standing.section) for standing in guarded]
    matches = find_matches(targets, draft_passages(ledger.store))
    return [
        accusation
        for standing, prose, found in zip(guarded, targets, matches, strict=True)
        for accusation in provenance.accuse(standing, prose, found)
    ]
