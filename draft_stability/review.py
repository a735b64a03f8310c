"""The whole gate in one call, shared by both builds and by `check`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from draft_stability.evidence.drafts import draft_passages
from draft_stability.evidence.matcher import find_matches
from draft_stability.findings import Finding
from draft_stability.gate import provenance, upkeep
from draft_stability.gate.ownership import Standings, standings_of
from draft_stability.gate.provenance import Accusation
from draft_stability.records.ledger import Ledger, read_ledger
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


def review(site: Site) -> Review:
    ledger = read_ledger(site)
    standings = standings_of(site, ledger)
    reports = [
        *(problem for page in site.pages.values() for problem in page.problems),
        *upkeep.record_findings(site, ledger),
        *upkeep.comment_record_notices(ledger, standings),
        *upkeep.rule_findings(site),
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
