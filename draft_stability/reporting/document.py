"""A report as plain words, before any format. Each format shows as much as fits it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.code import CodeChange
from draft_stability.gate.comparison.untraced import CHANGELOG_PAGE
from draft_stability.hosts.discovery import config_flag
from draft_stability.llm.agents import installed_agents
from draft_stability.model.findings import Edit, Finding, shortened, target
from draft_stability.reporting import counted
from draft_stability.reporting.authorship import Authorship
from draft_stability.reporting.report import Report
from draft_stability.util.errors import Command, Remedy, run_this
from draft_stability.util.files import shown

_TITLES = {
    "findings": "What fails, by section",
    "contradictions": "Statements that the code contradicts",
    "unsourced": "Statements that only people know",
    "questions": "Open questions",
    "stale": "Stale measurements",
    "protected_changed": "Protected sections changed",
    "source_changed": "Changes to code whose docs did not change",
    "loosened": "Protection given up",
    "approvals": "Approvals given",
    "answers": "Questions closed",
}
_STANDINGS = {
    "supported": "borne out by the code",
    "contradicted": "contradicted",
    "people": "known only to people",
    "outdated": "whose code has changed since",
}
_EVIDENCE = {"certain": "certain", "possible": "possible (from squashes)"}
_UNSEEN = {
    "shallow": "This is a shallow clone, so agents' commits cannot be seen. "
    "Run `git fetch --unshallow`.",
    "unreadable": "The git history cannot be read, so agents' commits cannot be seen. "
    "Use a full clone that git trusts.",
    "absent": "There is no git history here, so agents' commits cannot be seen. "
    "Run this in a clone, with git installed.",
    "off": "The config has `git: false`, so agents' commits were not read.",
}
_CAUSE_LENGTH = 220
_WORD = re.compile(r"[\w.]+")


class Bar(NamedTuple):
    """One page in a chart. Its length is the sum of its counts."""

    path: Path
    counts: Mapping[str, int]
    label: str


class Listing(NamedTuple):
    """A titled list of findings, or a chart with the names of its kinds."""

    title: str
    rows: Sequence[Finding] | Sequence[Bar]
    legend: Mapping[str, str] = {}
    remedy: Remedy = Remedy()
    """What to do about each row that has no remedy of its own."""
    below: Mapping[Finding, Sequence[Finding]] = {}
    """The further rows that a row stands for."""


class Document(NamedTuple):
    """A whole report."""

    title: str
    summary: Sequence[str]
    parts: Sequence[Listing]
    """Only those with rows, the most urgent first."""
    caveats: Sequence[str]
    """What the report could not see."""
    next_step: Remedy = Remedy()
    figures: Sequence[tuple[str, str, str]] = ()
    """The summary's chief figures, each with its kind and its name."""


def as_document(report: Report) -> Document:
    """Put a report into words."""
    return _change_document(report) if report.base else _site_document(report)


def agents_document(authorship: Authorship) -> Document:
    """Say how much models wrote and what of it binds, with squashes kept apart."""
    pages, words = authorship.pages, sum(page.words for page in authorship.pages)
    where = " in this change" if authorship.is_of_change else ""
    certain = [page.certain for page in pages if page.certain]
    possible = [page.possible for page in pages if page.possible]

    def amount(counts: list[int]) -> str:
        share = "" if where else f" ({_percent(sum(counts), words)})"
        return f"{counted(sum(counts), 'word')}{share} on {counted(len(counts), 'page')}{where}"

    summary = [f"Agents wrote at least {amount(certain)}."] if certain else []
    if possible:
        another = "another " if certain else ""
        summary.append(f"Agents may have written {another}{amount(possible)}, in squashes.")
    if not (summary or where):
        summary = ["No evidence of agents' text was found. That does not show there is none."]
    counts = ((page, {"certain": page.certain, "possible": page.possible}) for page in pages)
    bars = [
        Bar(page.path, own, f"{_listed(own, _EVIDENCE)} of {counted(page.words, 'word')}")
        for page, own in counts
    ]
    parts = []
    for is_certain, wrote in ((True, "wrote"), (False, "may have written")):
        rows = [each.row for each in authorship.statements if each.origin.certain == is_certain]
        title = f"Limits, guarantees and defaults that agents {wrote}"
        parts.append(Listing(title, rows, remedy=Remedy("Check that you stand by each.")))
    if not where:
        parts.append(_chart("Agents' words, by page", bars, _EVIDENCE))
    return Document("", summary, _filled(parts), list(_history_caveats(authorship)))


def _site_document(report: Report) -> Document:
    agents, traces, pages = agents_document(report.authorship), report.traces(), report.site.pages
    total: Counter[str] = sum(traces.values(), Counter())
    statements, untraced = (
        sum(map(total.__getitem__, _STANDINGS)),
        total["sections"] - total["traced"],
    )
    sections = counted(total["sections"], "section")
    figures = [("untraced", _percent(untraced, total["sections"]), "of sections are not traced")]
    summary = [f"None of the {sections} with text is traced to the code, so any may be wrong."]
    if statements or total["traced"]:
        figures[:0] = [(kind, f"{total[kind]:,}", name) for kind, name in _STANDINGS.items()]
        rest = f" The other {untraced:,} may be right or wrong." if untraced else ""
        summary = [
            f"Of {counted(statements, 'traced statement')}: {_listed(total, _STANDINGS) or 0}.",
            f"Traced to today's code: {total['traced']:,} of the {sections} with text.{rest}",
        ]
    failing = sum(not row.notice for rows in report.lists.values() for row in rows)
    summary.append(
        f"{counted(report.protected, 'section')} protected. `check` gives "
        f"{counted(failing, 'finding')} and {counted(len(report.notices), 'notice')}."
        if report.protected or failing
        else "No section is protected yet."
    )
    bars = [
        Bar(
            pages[name].path,
            {kind: own[kind] for kind in _STANDINGS},
            f"{_listed(own, _STANDINGS)}; {own['traced']} of {own['sections']} sections traced",
        )
        for name, own in traces.items()
    ]
    work = [_part(key, rows) for key, rows in report.lists.items()]
    parts = _filled([*work, _chart("Traced statements, by page", bars, _STANDINGS), *agents.parts])
    title = (
        f"Docs report: {counted(len(pages), 'page')}, {counted(len(report.statuses), 'section')}"
    )
    step = _flagged(_next_step(report), report)
    return Document(title, [*summary, *agents.summary], parts, agents.caveats, step, figures)


def _next_step(report: Report) -> Remedy:
    """Choose one thing to do: mend what is wrong, or else learn more."""
    statuses = report.statuses.values()
    for status in statuses:
        if status.contradicted and not status.is_protected:
            command = _verify(report, target(status.page.path), "--fix")
            return run_this("Correct what the code contradicts. A model can do that", command)
    if report.lists["contradictions"] or report.lists["findings"]:
        return run_this("Mend, approve or dismiss each thing that this lists", Command("check"))
    # Where nothing sets `sources`, `verify` takes `auto` for every page.
    is_open = not any(status.settings.sources for status in statuses)
    untraced = Counter(
        status.page.path
        for status in statuses
        if status.is_written and (is_open or status.settings.sources) and not status.is_traced
        if not CHANGELOG_PAGE.search(status.page.name)
    )
    for path, _ in untraced.most_common(1):
        lead = "Trace the page with most untraced sections. To see the cost first"
        return run_this(lead, _verify(report, target(path), "--dry-run"))
    return run_this("Check each change as it comes", _verify(report, "--base", "BRANCH"))


def _verify(report: Report, *arguments: str) -> Command:
    """Suggest `verify`, through a coding agent if the site names no model."""
    if report.site.options.backend or report.site.options.judge:
        return Command("verify", arguments)
    return Command("verify", (*arguments, "--agent", next(iter(installed_agents()), "NAME")))


def _change_document(report: Report) -> Document:
    lists = report.lists
    # A notice that `fail_on` names is listed once, with what fails.
    own = {
        key: [row for row in rows if row not in report.older and (row.notice or key == "findings")]
        for key, rows in lists.items()
    }
    failing, older = len(own["findings"]), len(lists["findings"]) - len(own["findings"])
    summary = [f"This change brings {counted(failing, 'finding') if failing else 'no finding'}."]
    summary[0] += f" `check --base` {'fails' if lists['findings'] else 'passes'}."
    wrong = sum(row in report.older for row in lists["contradictions"] if row.notice)
    counts = {"finding": older, "contradiction": wrong}
    if before := [counted(count, noun) for noun, count in counts.items() if count]:
        summary.append(f"From before it: {' and '.join(before)}, which `check` lists.")
    own["protected_changed"] = list(_beyond_findings(own["protected_changed"], own["findings"]))
    places = {(row.path, row.line) for row in own["findings"]}
    statements = [one for one in report.authorship.statements if (one.path, one.line) not in places]
    agents = agents_document(replace(report.authorship, statements=statements))
    parts = {key: _part(key, rows) for key, rows in own.items()}
    verify = _verify(report, "--base", report.base or "")
    remedy = _flagged(run_this("Correct what is now wrong, or have a model check", verify), report)
    edits = dict(_by_code_change(own["source_changed"], report.site.paths.root))
    parts["source_changed"] = Listing(_TITLES["source_changed"], list(edits), {}, remedy, edits)
    title = f"Docs changes since {report.base}"
    if not (shown_parts := _filled([*parts.values(), *agents.parts])):
        summary.append("Nothing in it needs a closer look.")
    return Document(title, [*summary, *agents.summary], shown_parts, caveats_of(report))


def _beyond_findings(rows: Sequence[Finding], findings: Sequence[Finding]) -> Iterator[Finding]:
    """Leave out each changed section whose every changed line a finding shows already."""

    def lines_in(row: Finding) -> set[str]:
        return {edit.after or edit.before or edit.note for edit in row.edits}

    for row in rows:
        own = [finding for finding in findings if finding.section == row.section]
        told = {line for finding in own for line in (finding.quote, *lines_in(finding))}
        if not (row.edits and lines_in(row) <= told):
            yield row


def _by_code_change(
    notices: Sequence[Finding], root: Path
) -> Iterator[tuple[Finding, list[Finding]]]:
    """File each notice once, under that of its code changes on which most text rests."""
    reach = Counter(change for notice in notices for change in notice.code_changes)
    groups: dict[CodeChange, list[Finding]] = defaultdict(list)
    # A traced statement cites the very lines. An untraced section only names their definition.
    for notice in sorted(notices, key=lambda notice: not notice.statements):
        others = len(notice.code_changes) - 1
        text = " ".join(f'"{text}"' for text in notice.statements) or notice.statement
        text += f" (And {counted(others, 'other change')}.)" if others else ""
        row = Finding(notice.code, notice.path, notice.line, text, notice.section, notice=True)
        groups[max(notice.code_changes, key=reach.__getitem__)].append(row)
    for change, group in groups.items():
        sides = ([line.text.strip() for line in side] for side in (change.old, change.new))
        edits = tuple(Edit(old, new) for old, new in zip_longest(*sides, fillvalue=""))
        number = next((line.number for line in (*change.new, *change.old)), 1)
        statement = f"Check {counted(len(group), 'place')} in the docs."
        place = root / change.path, number
        yield Finding(Code.SOURCE_CHANGED, *place, statement, edits=edits), group


def caveats_of(report: Report) -> list[str]:
    """Say what a report could not see."""
    caveats = list(_history_caveats(report.authorship))
    caveats += (row.statement for row in report.notices if row.code is Code.BASE_INCOMPLETE)
    if not report.had_gate:
        caveats.append("The gate was off at the base, so sections were not compared with it.")
    statuses = report.statuses.values()
    if report.base and not any(status.settings.sources or status.statements for status in statuses):
        caveats.append("No section is traced or has `sources`, so the code was not compared.")
    return caveats


def _history_caveats(authorship: Authorship) -> Iterator[str]:
    history = authorship.history
    whose = "change" if authorship.is_of_change else "repository"
    commits = f"the {whose}'s {counted(history.commits, 'commit')}"
    if history.state != "read":
        yield _UNSEEN[history.state]
    elif not history.commits:
        yield "Nothing is committed yet, so there is no agent's signature to read."
    elif history.signed:
        yield f"Agents signed {history.signed:,} of {commits}. Who wrote the other text is unknown."
    else:
        yield f"No agent's signature is in {commits}. An agent that does not sign leaves no trace."
    if history.untraced_pages and not authorship.is_of_change:
        pages = counted(history.untraced_pages, "page")
        yield f"Some text on {pages} is generated or not in git, so it has no history to read."
    if authorship.translated_pages:
        pages = counted(authorship.translated_pages, "page")
        yield f"Readers get {pages} in translation, and only the original was searched."
    if authorship.incomplete:
        first = authorship.incomplete[0]
        _, cause = first.missing[0]
        yield (
            f"Text is missing from {counted(len(authorship.incomplete), 'page')}, so it was not "
            f"searched. In {shown(first.path)}: {shortened(cause, _CAUSE_LENGTH)}"
        )


def _part(key: str, rows: Sequence[Finding]) -> Listing:
    """Make a list, with like rows folded under the first. Advice for all of them is said once."""
    shared = Remedy()
    if key != "findings" and rows[1:] and len({row.remedy for row in rows}) == 1:
        shared, rows = rows[0].remedy, [replace(row, remedy=Remedy()) for row in rows]
    groups: dict[object, list[Finding]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.code is Code.SQUASHED_MODEL_TEXT):
        groups[(row.remedy.commands if key == "findings" else _swapped(row)) or row].append(row)
    below = {first: rest for first, *rest in groups.values()}
    return Listing(_TITLES[key], list(below), remedy=shared, below=below)


def _swapped(row: Finding) -> frozenset[tuple[frozenset[str], ...]]:
    """Give the words that a row's edits cut and wrote, which a version's bump repeats."""
    sides = ([frozenset(_WORD.findall(side)) for side in edit[:2]] for edit in row.edits)
    swaps = frozenset((old - new, new - old) for old, new in sides)
    return swaps if all(map(all, swaps)) else frozenset()


def _chart(title: str, bars: Sequence[Bar], legend: Mapping[str, str]) -> Listing:
    drawn = (bar for bar in bars if any(bar.counts.values()))
    return Listing(title, sorted(drawn, key=lambda bar: -sum(bar.counts.values())), legend)


def _filled(parts: Sequence[Listing]) -> list[Listing]:
    return [part for part in parts if part.rows]


def _flagged(remedy: Remedy, report: Report) -> Remedy:
    return remedy.flagged(config_flag(report.site.paths.config_file))


def _listed(counts: Mapping[str, int], names: Mapping[str, str]) -> str:
    return ", ".join(f"{counts[kind]:,} {name}" for kind, name in names.items() if counts[kind])


def _percent(part: int, whole: int) -> str:
    """Give a share that is never rounded to nothing or to everything."""
    rounded = round(100 * part / max(1, whole))
    if 0 < part < whole and rounded in (0, 100):
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"
