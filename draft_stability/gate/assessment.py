"""Each section's status, read from records, rules, pins and sources."""

from dataclasses import dataclass, replace

from draft_stability.config.options import Options
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses, statuses_of
from draft_stability.gate.statements import standing_in
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.records.site_records import SiteRecords, read_own_records, read_records
from draft_stability.records.store import Store
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.inputs import UNREADABLE, Freshness
from draft_stability.sources.library import SourceLibrary


@dataclass(frozen=True, eq=False)
class Assessment:
    """One state of a site, as the gate's rules see it."""

    site: Site
    records: SiteRecords
    statuses: Statuses

    @classmethod
    def of(cls, site: Site, records: SiteRecords | None = None) -> "Assessment":
        """Work out who may write each section, from these records or the stored ones."""
        read = read_records if site.is_whole else read_own_records
        records = records or read(site.paths, site.pages)
        return cls(site, records, statuses_of(site.pages, site.options.rules, records))

    @classmethod
    def unrecorded(cls, site: Site) -> "Assessment":
        """Work that out from rules and pins alone."""
        return cls.of(site, SiteRecords(Store(site.paths.record_dir)))

    @property
    def errors(self) -> list[str]:
        """The unreadable records and pins. While there are any, no verdict can be trusted."""
        problems = (problem for page in self.site.pages.values() for problem in page.problems)
        return [*map(str, self.records.errors), *(str(one) for one in problems if not one.notice)]


def assess(site: Site, records: SiteRecords | None = None) -> Assessment:
    """Work out every section's status, and check it against the sources."""
    state = Assessment.of(site, records)
    checked = with_sources_checked(state.statuses, SourceLibrary(site.paths), site.options)
    return replace(state, statuses=checked)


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
