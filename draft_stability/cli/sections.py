"""`status`, `draft` and `sources`: looking up what is known of sections."""

from argparse import Namespace
from collections import Counter
from typing import Any

from draft_stability.cli.describing import check_state, unsettled
from draft_stability.cli.loading import assess_named, load_named
from draft_stability.cli.output import Result, figure, span, table, verbatim
from draft_stability.cli.targets import key_data, section_at, sections_at
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.hosts.discovery import config_flag
from draft_stability.measure.questions import best_draft
from draft_stability.model.verdicts import Verdict
from draft_stability.reporting import counted
from draft_stability.sources.definitions import Excerpt, definitions_in, named_definitions
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.sources.reader import AllowedFiles, SourceReader
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

_NOTES_BY_BASIS = {
    Basis.PIN: "pinned",
    Basis.PARENT: "inherited",
    Basis.COMMENT: "comment record, no drafts",
}


def status(arguments: Namespace) -> Result:
    """List sections with their verdicts."""
    site = load_named(arguments.config_file, arguments.paths)
    state = assess_named(site)
    chosen = [state.statuses[section.key] for section in sections_at(site, arguments.paths)]
    tally = Counter(each.verdict.short for each in chosen)
    shares = ", ".join(f"{count:,} {name}" for name, count in tally.items())
    rows = table(("SECTION", "LINE", "VERDICT", "SCORE", "NOTES"), map(_status_cells, chosen))
    return Result(
        {"sections": list(map(_status_data, chosen))},
        [*rows, "", f"{counted(len(chosen), 'section')}: {shares}"],
        errors=state.errors,
    )


def _own_score(status: SectionStatus) -> float | None:
    return None if status.measured_by is Basis.PARENT else status.measurement.stability


def _status_data(status: SectionStatus) -> dict[str, Any]:
    return key_data(status.section) | {
        "title": status.section.title,
        "path": shown(status.section.path),
        "line": status.section.line,
        "verdict": status.verdict.value,
        "stability": _own_score(status),
        "stale": bool(status.stale),
        "approved": status.approval is not None,
    }


def _status_cells(status: SectionStatus) -> tuple[str, ...]:
    notes = [
        _NOTES_BY_BASIS.get(status.basis),
        *unsettled(status.entry),
        f"stale ({', '.join(status.changed_inputs)})" if status.changed_inputs else "",
        "sources unreadable" if status.sources_unreadable else "",
        "sealed" if status.settings.sealed else "",
        "contradicted" if status.contradicted else "",
        *(f"check {check_state(check)}" for check in checks_of(status)),
    ]
    if status.entry.approval:
        notes.append("approved" if status.approval else "approval lapsed")
    section, verdict, score = status.section, status.verdict.short, figure(_own_score(status))
    return section.address, str(section.line), verdict, score, ", ".join(filter(None, notes))


def draft(arguments: Namespace) -> Result:
    """Give the best draft of a section that a model may write."""
    site = load_named(arguments.config_file, [arguments.target])
    state = assess_named(site)
    if state.records.errors:
        raise StabilityError("\n".join(map(str, state.records.errors)))
    section = section_at(site, arguments.target)
    status = state.statuses[section.key]
    text = best_draft(status, state.records.store)
    if reason := _why_no_draft(status, text, config_flag(site.paths.config_file)):
        raise StabilityError(f"{section.address} {reason}")
    return Result(key_data(section) | {"draft": text}, verbatim(text))


def _why_no_draft(status: SectionStatus, text: str, flag: str) -> str:
    explain, measure = (status.command(verb).flagged(flag) for verb in ("explain", "measure"))
    if status.is_protected or status.unsourced:
        return f"is a person's to write, at least in part. To see why, run: {explain}"
    if status.verdict is Verdict.EXEMPT:
        return "is exempt, so it is never drafted."
    if status.verdict is Verdict.UNMEASURED or status.changed_inputs:
        return f"has no current measurement. To make one, run: {measure}"
    if not text:
        return f"has no stored draft. Give it a `brief`, then run: {measure} --force"
    return ""


def sources(arguments: Namespace) -> Result:
    """Show the definitions that a section's trace cites, or else those that it names."""
    site = load_named(arguments.config_file, [arguments.target])
    status = assess_named(site).statuses[section_at(site, arguments.target).key]
    reader = SourceReader(SourceLibrary(site.paths), site.pages, site.options.rules)
    files = reader.files(status.page, status.settings.sources or (AUTO,))
    named, unresolved = named_definitions(status.section, files)
    cited = _cited_definitions(status, files)
    rows, cells, texts = [], [], []
    for unit in cited or named:
        path = shown(site.paths.root / unit.path)
        place = span(path, unit.start, unit.end)
        rows.append({"path": path, "start": unit.start, "end": unit.end, "name": unit.name})
        cells.append((place, unit.name))
        texts += ["", f"{place}:", *verbatim(unit.text)] if arguments.show else []
    lines = list(table(("PLACE", "DEFINITION"), cells)) if cells else []
    found_by = "its trace cites" if cited else "the section names"
    lines.append(f"{counted(len(rows), 'definition')} that {found_by}.")
    if unresolved and not cited:
        lines.append(f"These mean no single definition: {', '.join(unresolved)}.")
    return Result({"excerpts": rows, "unresolved": unresolved}, [*lines, *texts])


def _cited_definitions(status: SectionStatus, files: AllowedFiles) -> list[Excerpt]:
    """List the definitions that hold lines which are cited, and have not changed since."""
    citations = [
        citation
        for standing in status.statements
        for citation in standing.citations
        if citation.path in files and citation not in standing.changed
    ]
    return [
        unit
        for path in sorted({citation.path for citation in citations})
        for unit in definitions_in(path, files[path])
        if any(
            cited.path == path and cited.start <= unit.end and unit.start <= cited.end
            for cited in citations
        )
    ]
