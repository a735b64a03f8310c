"""Each section's standing, read from records, rules, pins and sources."""

from dataclasses import replace

from draft_stability.errors import StabilityError
from draft_stability.gate.ownership import Basis, Standings, standings_of
from draft_stability.records.ledger import Ledger, read_ledger
from draft_stability.sampling.inputs import changed_inputs
from draft_stability.sampling.sources import SourceLibrary
from draft_stability.site import Site


def assess(site: Site) -> tuple[Ledger, Standings]:
    ledger = read_ledger(site)
    return ledger, standings_with_staleness(site, ledger, SourceLibrary(site))


def standings_with_staleness(site: Site, ledger: Ledger, library: SourceLibrary) -> Standings:
    standings = standings_of(site, ledger)
    for key, standing in standings.items():
        if standing.basis is Basis.RECORD and standing.entry.inputs:
            page = site.pages[standing.section.page]
            if stale := changed_inputs(standing.entry.inputs, library, page, standing.settings):
                standings[key] = replace(standing, stale=stale)
    return standings


def assess_for_change(site: Site) -> Standings:
    """For commands that would spend calls on what they then could not store."""
    ledger, standings = assess(site)
    if errors := reading_errors(site, ledger):
        raise StabilityError("\n".join([*errors, "No model was called."]))
    return standings


def reading_errors(site: Site, ledger: Ledger) -> list[str]:
    """Unreadable records and pins. While there are any, no verdict can be trusted."""
    problems = (problem for page in site.pages.values() for problem in page.problems)
    return [*map(str, ledger.errors), *map(str, problems)]
