"""`explain`: the reasons for one section's verdict, and who should write it."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.listing import print_reports
from draft_stability.cli.outcomes import phrasing_line, print_disputes
from draft_stability.cli.output import (
    check_data,
    check_notes,
    figure,
    finding_data,
    print_json,
    print_list,
    print_table,
    print_text,
)
from draft_stability.cli.since_approval import changes_since_approval
from draft_stability.cli.targets import location_in, section_at, sections_on_line, target_of
from draft_stability.config.scoring import caution_sentences
from draft_stability.gate.assessment import assess
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.provenance import ASSIGNMENTS, outline_of
from draft_stability.gate.review import review
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.measure.questions import best_draft
from draft_stability.model.findings import Finding, config_flag, printable, with_config, with_flag
from draft_stability.model.locate import Locator
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import has_new_answers
from draft_stability.records.model import Entry, as_data
from draft_stability.records.store import Store
from draft_stability.util.errors import StabilityError

_WHY_BY_BASIS = {
    Basis.PIN: "A pin or rule says `owner: human`.",
    Basis.EXEMPTION: "A pin or rule says `exempt`.",
    Basis.PARENT: "It was added under '{title}' after that was measured, and inherits its verdict.",
    Basis.COMMENT: "A comment record says so. It holds no drafts.",
    Basis.NONE: "It has no measurement.",
}


def add_commands(commands: Commands) -> None:
    """Declare `explain`."""
    parser = add_command(commands, "explain", run)
    parser.add_argument("target", metavar="TARGET", help="PATH#SECTION or PATH:LINE")


def run(arguments: Namespace) -> int:
    """Show the reasons for a section's verdict, and who should write it."""
    site = load_site(arguments.config_file)
    records, statuses = assess(site)
    if records.errors:
        raise StabilityError("\n".join(map(str, records.errors)))
    location = location_in(site, arguments.target)
    named = sections_on_line(site, *location) if location else [section_at(site, arguments.target)]
    config_file = site.paths.config_file
    all_reports = with_config(review(site).reports, config_file, find_config)
    # Of several sections that show one line, the user means the one that was reported.
    candidates = [statuses[section.key] for section in named]
    status = next((it for it in candidates if _reports_about(it, all_reports)), candidates[0])
    reports = _reports_about(status, all_reports)
    flag = config_flag(config_file, find_config)
    assignment = with_flag(ASSIGNMENTS[status.verdict], flag)
    measurement, verdict = status.measurement, status.verdict
    stock_why = _WHY_BY_BASIS.get(status.basis)
    why = stock_why.format(title=measurement.title) if stock_why else measurement.why
    cautions = tuple(caution_sentences(measurement.cautions))
    offer = _offer(status, records.store)
    statements = _statements_data(status)
    steps = [with_flag(step, flag) for step in _next_steps(status, offer)]
    if arguments.format == "json":
        print_json(
            {
                "page": status.section.page,
                "id": status.section.id,
                "verdict": verdict.value,
                "why": why,
                "stale": status.stale,
                "assignment": assignment,
                "next": steps,
                "offer": offer,
                "statements": statements,
                "checks": list(map(check_data, checks_of(status))),
                "record": as_data(replace(measurement, cautions=cautions)),
                "findings": [finding_data(it) for it in reports if not it.notice],
                "notices": [finding_data(it) for it in reports if it.notice],
            }
        )
        return 0
    print(printable(f"{status.section.address}: {verdict.value}"))
    print(printable(why))
    others = (target_of(site, it) for it in named if it.key != status.section.key)
    print_list("Other sections that show this line", others)
    _print_measurement(status, measurement)
    if status.approval_has_lapsed:
        _print_lapse(status, records.entries[status.section.key].path, site)
    print_list("Statements", map(_statement_line, statements))
    _print_checks(status)
    print()
    print_reports(reports)
    print(printable(f"Assignment: {assignment}"))
    print_list("Next", steps)
    if offer:
        whole = verdict is Verdict.MODEL_DRAFT
        print(f"\n{'The most central draft' if whole else 'An outline'} (model-written):\n")
        print_text(offer)
    return 0


def _reports_about(status: SectionStatus, reports: Sequence[Finding]) -> list[Finding]:
    """Pick out a section's reports. Other pages may have a section with the same id."""
    section, page = status.section, status.page
    files = {page.path, *page.files, section.path, *(block.path for block in section.blocks)}
    return [it for it in reports if it.section == section.id and it.path in files]


def _print_lapse(status: SectionStatus, record: Path, site: Site) -> None:
    assert status.entry.approval
    print("\n" + printable(f"It has changed since {status.entry.approval.by} approved it."))
    print(*map(printable, changes_since_approval(status, record, site)), sep="\n")


def _offer(status: SectionStatus, store: Store) -> str | None:
    """Give the writer a start: the most central draft or its outline, if the verdict allows one."""
    draft = best_draft(status, store)
    if draft and status.verdict is Verdict.MODEL_DRAFT:
        return draft
    if draft and status.verdict is Verdict.MODEL_OUTLINE:
        return outline_of(draft)
    return None


def _statements_data(status: SectionStatus) -> list[dict[str, Any]]:
    """Describe each traced statement, in the order of the page."""
    locator, rows = Locator(), []
    for standing in sorted(status.statements, key=lambda each: each.quote.units[0].position):
        statement = standing.statement
        sources = [
            f"{cited.path}:{cited.start}" + (f"-{cited.end}" if cited.end > cited.start else "")
            for cited in standing.citations
        ]
        rows.append(
            {
                "line": locator.find_quote(status.page, status.section, standing.quote)[1],
                "text": statement.text,
                "state": statement.state.value,
                "sources": sources,
                "source_text": statement.source_text,
                "source_changed": not standing.is_current,
                "dismissed": statement.dismissed,
            }
        )
    return rows


def _statement_line(row: Mapping[str, Any]) -> str:
    notes = (
        ", ".join(row["sources"]),
        row["source_text"] and f"which has: {row['source_text']}",
        row["source_changed"] and "changed since",
        row["dismissed"] and f"dismissed: {row['dismissed']}",
    )
    said = ", ".join(filter(None, notes))
    return f'line {row["line"]}, {row["state"]}: "{row["text"]}"' + (said and f" ({said})")


def _next_steps(status: SectionStatus, offer: str | None) -> Iterator[str]:
    """Say which commands would take a section further."""
    entry, answer, measure = status.entry, status.command("answer"), status.command("measure")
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
        yield f"Print the draft alone: {status.command('draft')}"


def _print_measurement(status: SectionStatus, entry: Entry) -> None:
    if entry.samples:
        by = f" by {entry.model}" if entry.model else ""
        scores = f"Stability {figure(entry.stability)}, wording {figure(entry.wording)}"
        print(printable(f"{scores}, from {entry.samples} drafts{by}."))
    print_disputes(entry.disputes)
    print_list("Open questions", entry.unanswered)
    print_list("Cautions", _cautions(status, entry))
    if entry.phrasing:
        wordings = (f"{item.verdict.short}: {item.brief}" for item in entry.phrasing.wordings)
        print_list(phrasing_line(entry.phrasing).rstrip("."), wordings)
    if approval := status.approval:
        print(printable(f"Approved by {approval.by}: {approval.reason}"))


def _print_checks(status: SectionStatus) -> None:
    for check in checks_of(status):
        print("\n" + printable(f'Check "{check.assertion}": {check.state.value}.'))
        if result := check.result:
            scores = f"Score {result.score:.2f}, margin {result.margin:.2f}"
            notes = "; ".join(filter(None, [result.method, check_notes(check)]))
            print(printable(f"  {scores}, by {result.judge} ({notes})."))
            rows = [(f"  {figure(item.score)}", item.wording) for item in result.variants]
            print_table(("  SCORE", "WORDING"), rows)


def _cautions(status: SectionStatus, entry: Entry) -> Iterable[str]:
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
