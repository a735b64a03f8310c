"""Each section's status, read from records, rules, pins and sources."""

from dataclasses import dataclass, replace

from draft_stability.config.options import Options
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses, statuses_of
from draft_stability.gate.statements import standing_in
from draft_stability.model.page import Pages
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.records.site_records import SiteRecords, read_records
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.inputs import UNREADABLE, Freshness
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.errors import StabilityError


@dataclass(frozen=True, eq=False)
class Assessment:
    """One state of a site, as the gate's rules see it."""

    site: Site
    records: SiteRecords
    statuses: Statuses


def assess(site: Site, records: SiteRecords | None = None) -> tuple[SiteRecords, Statuses]:
    """Read a site's records, unless they are given, and work out every section's status."""
    records = records or read_records(site.paths, site.pages)
    statuses = statuses_of(site.pages, site.options.rules, records)
    return records, with_sources_checked(statuses, SourceLibrary(site.paths), site.options)


def with_sources_checked(statuses: Statuses, library: SourceLibrary, options: Options) -> Statuses:
    """Note which of each section's inputs have changed, and which statements stand."""
    freshness, code = Freshness(library, options), CitedCode(library)
    stored = (statement for status in statuses.values() for statement in status.entry.statements)
    code.prepare(cited for statement in stored for cited in statement.citations)

    def checked(status: SectionStatus) -> SectionStatus:
        entry = status.entry
        if entry.statements:
            standing = standing_in(ShownText(status.section), entry, code)
            status = replace(status, statements=tuple(standing))
        if status.basis is not Basis.RECORD or not entry.inputs:
            return status
        excerpts = ((excerpt.path, excerpt.digest) for excerpt in entry.excerpts)
        changed = freshness.changed_inputs(
            entry.inputs, excerpts, status.page, status.settings, entry.cited
        )
        if not changed:
            return status
        stale = tuple("sources" if name == UNREADABLE else name for name in changed)
        return replace(status, stale=stale, sources_unreadable=UNREADABLE in changed)

    return {key: checked(status) for key, status in statuses.items()}


def assess_for_change(site: Site) -> Statuses:
    """Assess a site before a model is called, and refuse if any record or pin is unreadable."""
    records, statuses = assess(site)
    if errors := reading_errors(site.pages, records):
        raise StabilityError("\n".join([*errors, "No model was called."]))
    return statuses


def reading_errors(pages: Pages, records: SiteRecords) -> list[str]:
    """List unreadable records and pins. While there are any, no verdict can be trusted."""
    problems = (
        problem for page in pages.values() for problem in page.problems if not problem.notice
    )
    return [*map(str, records.errors), *map(str, problems)]
