"""The whole gate in one call, shared by builds and by `check`.

A new rule is a function from an `Assessment` to findings, a code in `config/codes.py`, and a line
in `RULES`. The rules that need two states of a site are listed in `comparison/reports.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.evidence.interface import Inquiry
from draft_stability.evidence.search import gather_evidence
from draft_stability.gate import checks, upkeep
from draft_stability.gate.assessment import Assessment, assess
from draft_stability.gate.baseline import BaselineItem, BaselineResult, apply_baseline, items_for
from draft_stability.gate.ownership import Statuses
from draft_stability.gate.provenance import ModelText, is_guarded, model_texts_in, text_findings
from draft_stability.history.agents import Squash
from draft_stability.model.findings import Finding
from draft_stability.model.page import Pages
from draft_stability.model.paths import Paths
from draft_stability.model.prose import Prose
from draft_stability.model.site import Site
from draft_stability.records.site_records import SiteRecords
from draft_stability.records.store import Store
from draft_stability.util.errors import Command, run_this

RULES: Sequence[Callable[[Assessment], Iterable[Finding]]] = (
    upkeep.unreadable_files,
    upkeep.lost_sections,
    upkeep.followed_records,
    upkeep.comment_records,
    upkeep.broken_seals,
    upkeep.unmatched_rules,
    upkeep.stale_measurements,
    upkeep.unseen_text,
    upkeep.contradictions,
    upkeep.missing_approvals,
    checks.unpassed_checks,
)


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


def review(site: Site, records: SiteRecords | None = None, squash: Squash | None = None) -> Review:
    """Run the gate: apply the rules, seek model text, and leave out what the baseline accepts."""
    state = assess(site, records)
    statuses, store = state.statuses, state.records.store
    by_rules = [report for rule in RULES for report in rule(state)]

    guarded = {key: status for key, status in statuses.items() if is_guarded(status)}
    inquiry = inquiry_about(guarded, site.pages, site.paths, site.options, store)
    evidence = gather_evidence(inquiry._replace(squash=squash))
    texts = list(model_texts_in(statuses, inquiry.targets, evidence.values()))

    def could_be_found(entry: BaselineItem) -> bool:
        is_incomplete = entry.kind in evidence and not evidence[entry.kind].complete
        is_left_out = site.paths.is_left_out(entry.key[0], site.pages)
        return not (is_incomplete or is_left_out or state.records.errors)

    items = [item for text in texts for item in items_for(text)]
    items += (BaselineItem(*report.baseline_item) for report in by_rules if report.baseline_item)
    baseline = apply_baseline(items, store.baseline, could_be_found)
    reports = [
        *(report for found in evidence.values() for report in found.reports),
        *(report for report in by_rules if report.baseline_item not in baseline.accepted),
        *text_findings(baseline.remaining(texts)),
    ]
    if baseline.unused:
        message = f"{len(baseline.unused)} of the baseline's entries no longer apply."
        remedy = run_this("To drop them, run", Command("baseline", ("--prune",)))
        reports.append(Finding.of(Code.BASELINE_UNUSED, store.baseline_path, 1, message, remedy))
    reports.sort(key=lambda report: (report.path, report.line))
    return Review(statuses, with_fail_on(reports, site.options), store, baseline, texts)


def inquiry_about(
    statuses: Statuses, pages: Pages, paths: Paths, options: Options, store: Store
) -> Inquiry:
    """Ask for the model text in some sections, whatever their verdict, approval or baseline."""
    targets = [Prose(status.section) for status in statuses.values()]
    settings = {key: status.settings for key, status in statuses.items()}
    return Inquiry(targets, settings, pages, paths, options, store)


def with_fail_on(reports: Iterable[Finding], *options: Options) -> list[Finding]:
    """Turn the notices that any `fail_on` names into findings."""
    failing = {name for each in options for name in each.fail_on}
    return [replace(one, notice=False) if one.code.value in failing else one for one in reports]
