"""`explain`: the reasons for one section's verdict, and who should write it."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from draft_stability.cli.describing import check_data, check_notes, dispute_lines, phrasing_line
from draft_stability.cli.listing import edit_listing, report_lines
from draft_stability.cli.loading import review_named
from draft_stability.cli.output import Result, bullets, figure, span, table, verbatim
from draft_stability.cli.targets import (
    key_data,
    location_in,
    section_at,
    sections_on_line,
    target_of,
)
from draft_stability.config.scoring import caution_sentences
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.checks import checks_of
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.gate.comparison.steps import edits_between, steps_between
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.provenance import outline_of
from draft_stability.history.checkout import Base
from draft_stability.hosts.discovery import config_flag, with_config
from draft_stability.hosts.earlier import side_at
from draft_stability.measure.questions import best_draft
from draft_stability.model.findings import Finding
from draft_stability.model.locate import Locator
from draft_stability.model.shown import lines_of
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import has_new_answers
from draft_stability.records.model import Approval, as_data
from draft_stability.records.store import Store
from draft_stability.reporting.report import reports_data
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.errors import Command, Remedy, StabilityError
from draft_stability.util.files import shown
from draft_stability.util.git import git

_ASSIGNMENTS = {
    Verdict.HUMAN: Remedy("A person writes it."),
    Verdict.MODEL_OUTLINE: Remedy(
        "A model may outline it. A person writes every limit, guarantee and default."
    ),
    Verdict.MODEL_DRAFT: Remedy("A model may draft it. A person reviews and approves."),
    Verdict.UNMEASURED: Remedy("None yet. To decide, run `{}`.", (Command("measure"),)),
    Verdict.EXEMPT: Remedy("None: it is exempt."),
}
_WHY_BY_BASIS = {
    Basis.PIN: "A pin or rule says `owner: human`.",
    Basis.EXEMPTION: "A pin or rule says `exempt`.",
    Basis.PARENT: "It was added under '{title}' after that was measured, and inherits its verdict.",
    Basis.COMMENT: "A comment record says so. It holds no drafts.",
    Basis.NONE: "It has no measurement.",
}


def explain(arguments: Namespace) -> Result:
    """Show the reasons for a section's verdict, and who should write it."""
    site, records, gate = review_named(arguments.config_file, [arguments.target])
    if records.errors:
        raise StabilityError("\n".join(map(str, records.errors)))
    location = location_in(site, arguments.target)
    named = sections_on_line(site, *location) if location else [section_at(site, arguments.target)]
    # Of several sections that show one line, the user means the one that was reported.
    candidates = (gate.statuses[section.key] for section in named)
    status = max(candidates, key=lambda each: bool(_reports_about(each, gate.reports)))
    reports = with_config(_reports_about(status, gate.reports), site.paths.config_file)
    flag = config_flag(site.paths.config_file)
    section, verdict, entry = status.section, status.verdict, status.measurement
    stock_why = _WHY_BY_BASIS.get(status.basis)
    why = stock_why.format(title=entry.title) if stock_why else entry.why
    assignment = str(_ASSIGNMENTS[verdict].flagged(flag))
    offer = _offer(status, records.store)
    steps = list(_next_steps(status, offer, flag))
    statements = list(_statements(status, site.paths.root))

    def lines() -> Iterator[str]:
        yield from (f"{section.address}: {verdict.value}", why)
        others = (target_of(site, other) for other in named if other.key != section.key)
        yield from bullets("Other sections that show this line", others)
        yield from _measurement_lines(status)
        if status.approval_has_lapsed and (approval := status.entry.approval):
            yield from ("", f"It has changed since {approval.by} approved it.")
            yield from _changes_since(approval, records.entries[section.key].path, status, site)
        yield from bullets("Statements", (line for _, line in statements))
        yield from (*_check_lines(status), "", *report_lines(reports))
        yield from (f"Assignment: {assignment}", *bullets("Next", steps))
        if offer:
            what = "The most central draft" if verdict is Verdict.MODEL_DRAFT else "An outline"
            yield from ("", f"{what} (model-written):", "", *verbatim(offer))

    data = key_data(section) | {
        "verdict": verdict.value,
        "why": why,
        "stale": status.stale,
        "assignment": assignment,
        "next": steps,
        "offer": offer,
        "statements": [row for row, _ in statements],
        "checks": list(map(check_data, checks_of(status))),
        "record": as_data(replace(entry, cautions=tuple(caution_sentences(entry.cautions)))),
    }
    return Result(data | reports_data(reports), lines())


def _reports_about(status: SectionStatus, reports: Sequence[Finding]) -> list[Finding]:
    """Pick out a section's reports. Other pages may have a section with the same id."""
    section, page = status.section, status.page
    files = {page.path, *page.files, section.path, *(block.path for block in section.blocks)}
    return [report for report in reports if report.section == section.id and report.path in files]


def _offer(status: SectionStatus, store: Store) -> str | None:
    """Give the writer a start: the most central draft or its outline, if the verdict allows one."""
    draft = best_draft(status, store)
    if draft and status.verdict is Verdict.MODEL_OUTLINE:
        return outline_of(draft)
    return draft if draft and status.verdict is Verdict.MODEL_DRAFT else None


def _statements(status: SectionStatus, root: Path) -> Iterator[tuple[dict[str, Any], str]]:
    """Give each traced statement as JSON and as a line, in the order of the page."""
    locator = Locator()
    for standing in sorted(status.statements, key=lambda each: each.quote.units[0].position):
        statement, citations = standing.statement, standing.citations
        path, line = locator.find_quote(status.page, status.section, standing.quote)
        row = {
            "path": shown(path),
            "line": line,
            "text": statement.text,
            "state": statement.state.value,
            "sources": [span(cited.path, cited.start, cited.end) for cited in citations],
            "source_text": statement.source_text,
            "source_changed": not standing.is_current,
            "dismissed": statement.dismissed,
        }
        notes = (
            *(span(_shown_source(cited.path, root), cited.start, cited.end) for cited in citations),
            statement.source_text and f"which has: {statement.source_text}",
            "" if standing.is_current else "changed since",
            statement.dismissed and f"dismissed: {statement.dismissed}",
        )
        said = ", ".join(filter(None, notes))
        place = f"line {line}" if path == status.page.path else f"{shown(path)}:{line}"
        yield row, f'{place}, {row["state"]}: "{statement.text}"' + (said and f" ({said})")


def _shown_source(path: str, root: Path) -> str:
    return path if path == ANSWERS else shown(root / path)


def _next_steps(status: SectionStatus, offer: str | None, flag: str) -> Iterator[str]:
    """Say which commands would take a section further."""
    entry, verbs = status.entry, ("answer", "measure", "draft")
    answer, measure, draft = (status.command(verb).flagged(flag) for verb in verbs)
    if status.basis is Basis.EXEMPTION:
        return
    if entry.unanswered:
        yield f"Answer each question: {answer} --text WORDS --reason TEXT"
    if status.unsourced:
        yield f"To vouch for an unsourced statement: {answer} --text WORDS --reason TEXT"
    if status.basis is not Basis.RECORD or entry.unanswered:
        return
    if has_new_answers(entry):
        yield f"Measure it again, with the answers: {measure}"
    elif status.changed_inputs:
        yield f"Measure it again: {measure}"
    elif entry.open_questions:
        yield f"Measure it again, with the answers: {measure} --force --release"
    elif offer and not (status.is_protected or status.unsourced):
        yield f"Print the draft alone: {draft}"


def _measurement_lines(status: SectionStatus) -> Iterator[str]:
    entry = status.measurement
    if entry.samples:
        by = f" by {entry.model}" if entry.model else ""
        scores = f"Stability {figure(entry.stability)}, wording {figure(entry.wording)}"
        yield f"{scores}, from {entry.samples} drafts{by}."
    yield from dispute_lines(entry.disputes)
    yield from bullets("Open questions", entry.unanswered)
    yield from bullets("Cautions", _cautions(status))
    if entry.phrasing:
        wordings = (f"{item.verdict.short}: {item.brief}" for item in entry.phrasing.wordings)
        yield from bullets(phrasing_line(entry.phrasing), wordings)
    if approval := status.approval:
        yield f"Approved by {approval.by}: {approval.reason}"


def _cautions(status: SectionStatus) -> Iterator[str]:
    entry = status.measurement
    yield from caution_sentences(entry.cautions)
    if status.changed_inputs:
        yield f"Stale: its {' and '.join(status.changed_inputs)} changed after it was measured."
    if status.sources_unreadable:
        yield "Its sources cannot be read here, so the measurement cannot be checked."
    if entry.drifted_from is not None:
        yield f"Drift in the sources: the score fell from {figure(entry.drifted_from)}."
    if entry.narrowed:
        yield "Its sources were narrowed to fit `source_budget`, so a gap may be in what was cut."
    if entry.latest_verdict:
        yield f"`--release` would loosen the verdict to {entry.latest_verdict.short}."


def _check_lines(status: SectionStatus) -> Iterator[str]:
    for check in checks_of(status):
        yield from ("", f'Check "{check.assertion}": {check.state.value}.')
        if result := check.result:
            scores = f"Score {result.score:.2f}, margin {result.margin:.2f}"
            notes = "; ".join(filter(None, [result.method, *check_notes(check)]))
            yield f"  {scores}, by {result.judge} ({notes})."
            rows = [(f"  {figure(item.score)}", item.wording) for item in result.variants]
            yield from table(("  SCORE", "WORDING"), rows)


def _changes_since(
    approval: Approval, record: Path, status: SectionStatus, site: Site
) -> list[str]:
    """Say what changed after an approval was committed, or why that cannot be said.

    An approval holds only digests, so the text that it covered has to come from history.
    """
    root = site.paths.root
    # This finds the commits that added or removed the approval's digest, newest first.
    search = "log", "--format=%H", "--no-show-signature", f"-S{approval.exact or approval.text}"
    try:
        commits = git(root, *search, "--", f":(literal){record}").decode().split()
        if not commits:
            return ["The approval is not committed, so git does not have the text that it covered."]
        then = side_at(site, Base(root, commits[0]))
    except StabilityError as error:
        return [f"Git cannot give the text that it covered: {error}"]
    commit = f"commit {commits[0][:12]}, which stored the approval"
    was = Comparison(then, Assessment.of(site)).predecessors.get(status.section.key)
    if not (was and was.approval):
        return [f"The change came before {commit}."]
    steps = steps_between(was.section.form(), status.section.form())
    edits = edits_between(lines_of(was.section), lines_of(status.section), steps)
    return [f"Since {commit}:", *edit_listing(edits, "  ", limit=len(edits))]
