"""The whole gate in one call, shared by builds and by `check`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from draft_stability.config.options import Options
from draft_stability.evidence.interface import Evidence, Inquiry
from draft_stability.evidence.search import gather_evidence
from draft_stability.gate import baseline, checks, provenance, seals, upkeep
from draft_stability.gate.assessment import assess
from draft_stability.gate.baseline import BaselineItem, BaselineResult
from draft_stability.gate.ownership import Statuses
from draft_stability.gate.provenance import ModelText
from draft_stability.gate.upkeep import contradiction_notices
from draft_stability.history.agents import Squash
from draft_stability.model.findings import Finding
from draft_stability.model.page import Pages
from draft_stability.model.paths import Paths
from draft_stability.model.prose import Prose
from draft_stability.model.site import Site
from draft_stability.records.site_records import SiteRecords
from draft_stability.records.store import Store
from draft_stability.util.garbage import no_collection


@dataclass(frozen=True)
class Review:
    """Every section's status, and all that the gate reports."""

    statuses: Statuses
    reports: Sequence[Finding]
    store: Store
    """The stored files that it read, for further searches of the same site."""
    baseline: BaselineResult = field(default_factory=BaselineResult)
    model_texts: Sequence[ModelText] = ()
    """All model text in guarded sections, including what the baseline accepts."""

    @property
    def findings(self) -> list[Finding]:
        """The reports that fail a strict build."""
        return [report for report in self.reports if not report.notice]

    @property
    def notices(self) -> list[Finding]:
        """The reports that fail nothing."""
        return [report for report in self.reports if report.notice]


@no_collection()
def review(site: Site, records: SiteRecords | None = None, squash: Squash | None = None) -> Review:
    """Run the gate: statuses first, then evidence, then the baseline, then findings."""
    paths, options, pages = site.paths, site.options, site.pages
    records, statuses = assess(site, records)
    guarded = {key: status for key, status in statuses.items() if provenance.is_guarded(status)}
    inquiry = inquiry_about(guarded, pages, paths, options, records.store)._replace(squash=squash)
    evidence = gather_evidence(inquiry)
    model_texts = list(_model_texts(statuses, inquiry.targets, evidence))
    on_sections = dict(_section_reports(statuses, options))
    failing = (item for item, report in on_sections.items() if not report.notice)
    items = [*chain.from_iterable(map(baseline.items_for, model_texts)), *failing]
    incomplete_kinds = {kind for kind, found in evidence.items() if not found.complete}

    def could_be_found(entry: BaselineItem) -> bool:
        page_name, _ = entry.key
        return entry.kind not in incomplete_kinds and not paths.is_left_out(page_name, pages)

    result = baseline.apply_baseline(items, records.store.baseline, could_be_found)
    reports = [
        *(problem for page in pages.values() for problem in page.problems),
        *(report for found in evidence.values() for report in found.reports),
        *upkeep.record_findings(paths, pages, records),
        *upkeep.comment_record_notices(records, statuses),
        *seals.seal_findings(statuses, records, options.rules, paths),
        *upkeep.rule_findings(paths, pages, options.rules),
        *upkeep.staleness_findings(statuses, options.fail_on_stale),
        *upkeep.unseen_reports(statuses),
        *contradiction_notices(statuses, paths),
        *upkeep.baseline_notices(records, len(result.unused)),
        *(report for item, report in on_sections.items() if item not in result.accepted),
        *provenance.text_findings(result.remaining(model_texts)),
    ]
    reports.sort(key=lambda report: (report.path, report.line))
    reports = with_fail_on(reports, options)
    return Review(statuses, reports, records.store, result, model_texts)


def inquiry_about(
    statuses: Statuses, pages: Pages, paths: Paths, options: Options, store: Store
) -> Inquiry:
    """Ask for the model text in some sections, whatever their verdict, approval or baseline."""
    targets = [Prose(status.section) for status in statuses.values()]
    settings = {key: status.settings for key, status in statuses.items()}
    return Inquiry(targets, settings, pages, paths, options, store)


def with_fail_on(reports: Iterable[Finding], options: Options) -> list[Finding]:
    """Turn the notices that `fail_on` names into findings."""
    return [replace(it, notice=False) if it.code.value in options.fail_on else it for it in reports]


def _section_reports(
    statuses: Statuses, options: Options
) -> Iterator[tuple[BaselineItem, Finding]]:
    """Report missing approvals and checks, each with the baseline item that would accept it."""
    for status in upkeep.awaiting_approval(statuses, options):
        yield baseline.approval_item(status), upkeep.approval_finding(status)
    for status in statuses.values():
        for check, report in checks.check_reports(status):
            yield baseline.check_item(status, check.assertion), report


def _model_texts(
    statuses: Statuses, targets: Iterable[Prose], evidence: Mapping[str, Evidence]
) -> Iterator[ModelText]:
    for prose in targets:
        key = prose.section.key
        matches = (match for found in evidence.values() for match in found.matches.get(key, ()))
        yield from provenance.model_text_in(statuses[key], prose, matches)
