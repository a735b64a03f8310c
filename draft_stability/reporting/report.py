"""The facts of a report on a site or on one change, and their JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from draft_stability.config.codes import without_links
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.reports import change_reports
from draft_stability.gate.ownership import Statuses
from draft_stability.gate.review import Review
from draft_stability.gate.statements import Standing
from draft_stability.hosts.discovery import with_config
from draft_stability.model.findings import Finding, in_a_line
from draft_stability.model.site import Site
from draft_stability.records.model import State
from draft_stability.reporting.authorship import Authorship, BindingSentence, authorship_of
from draft_stability.reporting.work import Lists, change_lists, site_lists, stood_before
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.errors import Remedy
from draft_stability.util.files import shown

TRACE_COUNTS = ("sections", "traced", "supported", "contradicted", "people", "outdated")
"""The sections that could be traced, those that are, and then statements by their standing."""


@dataclass(frozen=True)
class Report:
    """All that is known of a site, or with `base`, of one change to it."""

    site: Site
    base: str | None
    statuses: Statuses
    authorship: Authorship
    lists: Lists
    notices: Sequence[Finding]
    older: frozenset[Finding] = frozenset()
    """The rows that stood before the change."""
    had_gate: bool = True
    """False if the config did not switch us on at the base."""

    @property
    def protected(self) -> int:
        """How many sections are protected or sealed."""
        return sum(status.is_protected for status in self.statuses.values())

    def traces(self) -> dict[str, Counter[str]]:
        """Give the `TRACE_COUNTS` of each page that has text which a source could make wrong."""
        pages: dict[str, Counter[str]] = defaultdict(Counter)
        for status in self.statuses.values():
            if status.is_written:
                pages[status.page.name].update(sections=1, traced=int(status.is_traced))
                pages[status.page.name].update(map(_standing_of, status.statements))
        return dict(pages)


def _standing_of(standing: Standing) -> str:
    if not standing.is_current:
        return "outdated"
    if standing.is_contradicted:
        return "contradicted"
    # An answer and a dismissal are a person's word, and not the code's.
    is_supported = standing.statement.state is State.SUPPORTED and standing.source != ANSWERS
    return "supported" if is_supported else "people"


def report_on(
    site: Site,
    gate: Review,
    ref: str | None = None,
    branch: Branch | None = None,
    known: Sequence[Finding] = (),
) -> Report:
    """Gather the report on a site, or on the branch by which HEAD has left `ref`.

    `known` are findings about the change that the site itself cannot show.
    """
    reports = [*known, *gate.reports, *(change_reports(branch, gate) if branch else ())]
    lists = change_lists(branch, reports) if branch else site_lists(gate)

    def advised(rows: Iterable[Finding]) -> list[Finding]:
        return with_config(list(map(_with_advice, rows)), site.paths.config_file)

    return Report(
        site,
        ref,
        gate.statuses,
        authorship_of(site, gate.statuses, gate.store, branch.base if branch else None),
        {key: advised(rows) for key, rows in lists.items()},
        advised(report for report in reports if report.notice),
        older=frozenset(advised(stood_before(branch, gate)) if branch else ()),
        had_gate=not branch or bool(branch.comparison.old.site.pages),
    )


def _with_advice(row: Finding) -> Finding:
    return row if row.remedy.advice else replace(row, remedy=Remedy(without_links(row.code.advice)))


def steps_of(remedy: Remedy) -> tuple[str, str]:
    """Give a remedy's advice, and apart from that the command in which it ends, if any."""
    if not remedy.advice.endswith("{}"):
        return str(remedy), ""
    *earlier, last = remedy.commands
    return remedy.advice.format(*earlier, "").strip(), str(last)


def finding_data(finding: Finding) -> dict[str, Any]:
    """Give the JSON for a finding or notice, which is the same in every command."""
    advice, command = steps_of(finding.remedy)
    return {
        "code": finding.code.value,
        "path": shown(finding.path),
        "line": finding.line,
        "section": finding.section,
        "message": finding.message,
        "text": replace(finding, remedy=Remedy()).message,
        "advice": advice,
        "command": command or None,
        **{name: getattr(finding, name) or None for name in ("commit", "agent", "quote")},
    }


def reports_data(reports: Sequence[Finding]) -> dict[str, Any]:
    """Give the JSON for what the gate reports."""
    return {
        "findings": [finding_data(report) for report in reports if not report.notice],
        "notices": [finding_data(report) for report in reports if report.notice],
    }


def as_data(report: Report) -> dict[str, Any]:
    """Give the JSON for a report, with every row."""
    pages, traces = report.authorship.pages, report.traces()

    def trace_data(counts: Counter[str]) -> dict[str, int]:
        return {name: counts[name] for name in TRACE_COUNTS}

    def row_data(row: Finding) -> dict[str, Any]:
        return finding_data(row) | {"stood_before": row in report.older}

    return {
        "base": report.base,
        "history": asdict(report.authorship.history),
        "totals": {
            "pages": len(pages),
            "sections": len(report.statuses),
            "protected": report.protected,
            "words": sum(page.words for page in pages),
            "certain": sum(page.certain for page in pages),
            "possible": sum(page.possible for page in pages),
            "trace": trace_data(sum(traces.values(), Counter())),
        },
        "pages": [
            asdict(page)
            | {"path": shown(page.path), "trace": trace_data(traces.get(page.name, Counter()))}
            for page in pages
        ],
        "statements": list(map(_statement_data, report.authorship.statements)),
        **{key: list(map(row_data, rows)) for key, rows in report.lists.items()},
        "notices": list(map(row_data, report.notices)),
    }


def _statement_data(statement: BindingSentence) -> dict[str, Any]:
    return {
        "page": statement.status.section.page,
        "section": statement.status.section.id,
        "path": shown(statement.path),
        "line": statement.line,
        "quote": statement.quote,
        "change": in_a_line(statement.edits) or None,
        "certain": statement.origin.certain,
        "commit": statement.commit or None,
        "agent": statement.origin.agent or None,
        "evidence": statement.origin.description,
    }
