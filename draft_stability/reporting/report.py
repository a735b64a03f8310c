"""The report on a site or on one change: as a document for people, and as data for programs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from draft_stability.gate.ownership import Statuses
from draft_stability.gate.review import review
from draft_stability.history.checkout import find_base
from draft_stability.hosts.discovery import find_config
from draft_stability.model.findings import shortened
from draft_stability.model.remedies import config_flag, with_flag
from draft_stability.model.site import Site
from draft_stability.reporting import agents_text
from draft_stability.reporting.authorship import Authorship, Statement, authorship_of
from draft_stability.reporting.change import change_since
from draft_stability.reporting.document import Document, Item, Part, counted
from draft_stability.reporting.work import Task, order_of_work
from draft_stability.util.files import shown

_TITLES = {
    "contradictions": "Statements that their sources contradict",
    "findings": "Findings",
    "questions": "Open questions",
    "stale": "Stale measurements",
    "protected_changed": "Protected sections changed",
    "source_changed": "Sections whose code changed",
    "approvals": "Approvals given",
    "loosened": "Protection given up",
    "answers": "Questions closed",
}
_LONGEST_TEXT = 500


@dataclass(frozen=True)
class Report:
    """All that is known of a site, or with `base`, of one change to it."""

    base: str | None
    statuses: Statuses
    authorship: Authorship
    tasks: Mapping[str, Sequence[Task]]
    findings: int
    notices: Sequence[Task]
    had_gate: bool
    """False if the config did not switch us on at the base."""

    @property
    def protected(self) -> int:
        """How many sections are protected or sealed."""
        return sum(it.is_protected for it in self.statuses.values())


def report_on(site: Site, ref: str | None = None) -> Report:
    """Gather the report on a site, or on what has changed since HEAD left `ref`."""
    base = find_base(site.paths, ref) if ref else None
    gate = review(site)
    authorship = authorship_of(site, gate.statuses, gate.store, base)
    change = change_since(ref, site, gate) if ref else None
    reports, tasks = (
        (change.reports, change.tasks) if change else (gate.reports, order_of_work(gate))
    )
    flag = config_flag(site.paths.config_file, find_config)

    def flagged(tasks: Iterable[Task]) -> list[Task]:
        return [replace(task, command=with_flag(task.command, flag)) for task in tasks]

    return Report(
        ref,
        gate.statuses,
        authorship,
        {kind: flagged(own) for kind, own in tasks.items()},
        findings=sum(not it.notice for it in reports),
        notices=flagged(Task.of(it) for it in reports if it.notice),
        had_gate=change.had_gate if change else True,
    )


def as_document(report: Report) -> Document:
    """Put a report into words."""
    authorship = report.authorship
    work = [Part(_TITLES[kind], list(map(_item, tasks))) for kind, tasks in report.tasks.items()]
    parts = [part for part in (*work, *agents_text.parts(authorship)) if part.count]
    summary = [_gate_summary(report), *agents_text.summary(authorship)]
    caveats = [*agents_text.caveats(authorship), *_change_caveats(report)]
    size = f"{counted(len(authorship.pages), 'page')}, {counted(len(report.statuses), 'section')}"
    title = f"Docs changes since {report.base}" if report.base else f"Docs report: {size}"
    return Document(title, summary, parts, caveats)


def _gate_summary(report: Report) -> str:
    if not (report.protected or report.notices or any(report.tasks.values())):
        return "No section is protected yet."
    counts = f"{counted(report.findings, 'finding')} and {counted(len(report.notices), 'notice')}"
    protected = counted(report.protected, "protected section")
    if not report.base:
        return f"The site has {protected}. `check` gives {counts}."
    if not report.had_gate:
        return f"`check --base` gives {counts}."
    changed = counted(len(report.tasks["protected_changed"]), "protected section")
    return f"{changed} changed. `check --base` gives {counts}."


def _change_caveats(report: Report) -> Iterator[str]:
    if not report.base:
        return
    if not report.had_gate:
        yield "The gate was off at the base, so sections were not compared with it."
    if not any(status.settings.sources for status in report.statuses.values()):
        yield "No section has `sources`, so changes to the code behind the docs were not sought."


def _item(task: Task) -> Item:
    place = f"{shown(task.path)}:{task.line}"
    text = shortened(task.text, _LONGEST_TEXT)
    return Item(place, text, advice=task.advice, command=task.command)


def as_data(report: Report) -> dict[str, Any]:
    """Give the JSON for a report, with every row."""
    pages = report.authorship.pages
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
        },
        "pages": [{**asdict(page), "path": shown(page.path)} for page in pages],
        "statements": list(map(_statement_data, report.authorship.statements)),
        **{kind: list(map(_task_data, tasks)) for kind, tasks in report.tasks.items()},
        "notices": [_task_data(it) for it in report.notices],
        "caveats": [*agents_text.caveats(report.authorship), *_change_caveats(report)],
    }


def _statement_data(statement: Statement) -> dict[str, Any]:
    return {
        "page": statement.status.section.page,
        "section": statement.status.section.id,
        "path": shown(statement.path),
        "line": statement.line,
        "quote": statement.quote,
        "change": statement.change or None,
        "certain": statement.origin.certain,
        "commit": statement.commit or None,
        "agent": statement.origin.agent or None,
        "evidence": statement.origin.description,
    }


def _task_data(task: Task) -> dict[str, Any]:
    finding = task.finding
    return {
        "path": shown(task.path),
        "line": task.line,
        "section": task.section,
        "text": task.text,
        "advice": task.advice or None,
        "command": task.command or None,
        "code": finding.code.value if finding else None,
        **{name: getattr(finding, name, "") or None for name in ("commit", "agent", "quote")},
    }
