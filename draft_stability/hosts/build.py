"""What a build asks of the core once it has read the pages: findings, marks and the overview."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from draft_stability.config.options import Options
from draft_stability.gate.assessment import assess, with_sources_checked
from draft_stability.gate.ownership import Statuses, statuses_of
from draft_stability.hosts.discovery import with_config
from draft_stability.hosts.html.marking import with_marks
from draft_stability.model.findings import Finding
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.records.site_records import read_own_records
from draft_stability.render.marks import Disclosures, Mark, marks_for, takes_mark, unmeasured_mark
from draft_stability.render.overview import Linker, Overview, overview_of
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.util.errors import StabilityError


@dataclass(frozen=True)
class GateResult:
    """What a host has to log, and to show to readers."""

    options: Options
    statuses: Statuses
    reports: Sequence[Finding] = ()
    disclosures: Disclosures = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        """The reports that fail a strict build."""
        return [report for report in self.reports if not report.notice]

    def marks(self, page: Page) -> dict[str, Mark]:
        """Give the mark of each of a page's sections that gets one, by id."""
        return marks_for(page, self.statuses, self.disclosures, self.options)

    def marked_html(self, page: Page, markup: str) -> str:
        """Put a badge and a banner after each heading of a page's HTML."""
        return with_marks(markup, page, self.marks(page), unmeasured_mark(page, self.options))

    def overview(self, link: Linker, titles: Mapping[str, str] | None = None) -> Overview:
        """Sum up the site, for the page that holds the overview.

        `titles` gives the title that readers know for each page's name, in the navigation's order.
        """
        marked = {
            key: status
            for key, status in self.statuses.items()
            if takes_mark(status, self.disclosures)
        }
        return overview_of(marked, self.options, link, titles or {})


def run_gate(site: Site) -> GateResult:
    """Run the gate for a build. It measures first, if the site asks for that."""
    # Imported here so that the agents' hook, which runs no gate, starts faster.
    from draft_stability.gate.review import review, with_fail_on
    from draft_stability.render.disclosure import disclosures_for

    generated: list[Finding] = []
    if site.options.generate != "never":
        from draft_stability.measure.measuring import generate  # other builds load no model client

        generated += generate(site)
    result = review(site)
    reports = [*with_fail_on(generated, site.options), *result.reports]
    reports = with_config(reports, site.paths.config_file)
    disclosures = disclosures_for(result, site.pages, site.paths, site.options)
    return GateResult(site.options, result.statuses, reports, disclosures)


def verdicts_only(site: Site) -> GateResult:
    """Work out the marks of a whole site, without seeking model text."""
    return GateResult(site.options, assess(site).statuses)


class PageByPage:
    """Verdicts for a host that never has the whole site in hand, and so cannot run the gate."""

    def __init__(self, paths: Paths, options: Options) -> None:
        self._paths, self._options = paths, options
        self._library = SourceLibrary(paths)

    def verdicts(self, page: Page) -> tuple[GateResult, list[str]]:
        """Work out one page's marks from its own record, and list what could not be read."""
        records = read_own_records(self._paths, {page.name: page})
        statuses = statuses_of({page.name: page}, self._options.rules, records)
        checked = with_sources_checked(statuses, self._library, self._options)
        problems = [*map(str, records.errors), *map(str, page.problems)]
        return GateResult(self._options, checked), problems


def sources_behind(statuses: Statuses, paths: Paths) -> set[Path]:
    """List the files in which an edit can make a record stale, or change cited code."""
    names: set[str] = set()
    globs: set[str] = set()
    for status in statuses.values():
        entry = status.entry
        names.update(excerpt.path for excerpt in entry.excerpts)
        names.update(cited.path for cited in entry.cited)
        names.update(cited.path for found in status.statements for cited in found.citations)
        if entry.inputs:
            globs.update(status.settings.sources)
    if not (names or globs):
        return set()
    library = SourceLibrary(paths)
    for glob in globs - {AUTO}:
        with suppress(StabilityError):  # the gate reports it
            names |= library.matching(glob)
    try:
        # A record can name any path, and only the project's own files are sources.
        return {paths.root / name for name in names & library.names}
    except StabilityError:
        return set()
