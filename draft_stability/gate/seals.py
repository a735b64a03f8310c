"""Sealed sections, which must equal their last approval. No history is needed to check that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.config.rules import Rule, keys_for
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.model.findings import (
    Finding,
    Remedy,
    command_for,
    run_this,
    section_called,
    sign_off,
    title_called,
)
from draft_stability.model.paths import Paths
from draft_stability.records.order import swapped
from draft_stability.records.site_records import SiteRecords


def seal_findings(
    statuses: Statuses, records: SiteRecords, rules: Sequence[Rule], paths: Paths
) -> Iterator[Finding]:
    """Report each sealed section that is unapproved, changed, moved or gone."""
    # The sections that one record orders on one page, by their ids in that record.
    ordered: dict[tuple[str, str], dict[str, SectionStatus]] = {}
    for key, status in statuses.items():
        approval, sealed = status.entry.approval, status.settings.sealed
        if not approval:
            if sealed:
                yield _broken(status, "has no approval", "Read it, then")
            continue
        stored = records.entries[key]
        if move := _move(status, stored.page, statuses, rules, paths):
            yield _broken(status, move)
        elif sealed and not status.approval:
            yield _changed(status, approval.by)
        elif sealed:
            ordered.setdefault((stored.page, status.page.name), {})[stored.id] = status
    for (page, _), by_id in ordered.items():
        for below, above in swapped(records.store.records[page].orders, list(by_id)).items():
            title = title_called(by_id[above].section.title)
            yield _broken(by_id[below], f"has moved below {title}")
    yield from _deleted(records, rules, paths)


def _move(
    status: SectionStatus, stored_on: str, statuses: Statuses, rules: Sequence[Rule], paths: Paths
) -> str | None:
    """Say how a sealed section has left its place. Its page may be renamed, if it stays sealed."""
    entry, here, sealed = status.entry, status.page.name, status.settings.sealed
    assert entry.approval
    for origin in filter(None, [] if entry.moved_from == here else [entry.moved_from, stored_on]):
        if origin == here:
            continue
        by_rule, remains = keys_for(rules, origin).get("sealed"), paths.file_of(origin).is_file()
        if (by_rule or entry.approval.sealed) if remains else (by_rule and not sealed):
            return f"has moved here from {origin}"
    above = statuses.get((here, entry.sealed_under))
    if above and above.settings.sealed and not sealed and status.section.parent != above.section.id:
        return f"has moved out from under {title_called(above.section.title)}"
    return None


def _broken(status: SectionStatus, what: str, lead: str = "Undo that, or") -> Finding:
    statement = f"The {section_called(status.section.title, 'sealed')} {what}."
    remedy = sign_off(f"{lead} have a person sign it off", status.command("approve"))
    return replace(status.section.finding(Code.SEAL_BROKEN, statement), remedy=remedy)


def _changed(status: SectionStatus, approver: str) -> Finding:
    report = _broken(status, f"has changed since {approver} approved it")
    advice = f"To see what changed, run `{{}}`. {report.remedy.advice}"
    commands = status.command("explain"), *report.remedy.commands
    return replace(report, remedy=Remedy(advice, commands))


def _deleted(records: SiteRecords, rules: Sequence[Rule], paths: Paths) -> Iterator[Finding]:
    for stored in records.orphans:
        approval = stored.entry.approval
        if approval and (approval.sealed or keys_for(rules, stored.page).get("sealed")):
            command = command_for("forget", paths.file_of(stored.page), stored.id)
            subject = section_called(stored.entry.title, "sealed")
            yield Finding(
                Code.SEAL_BROKEN,
                stored.path,
                stored.line,
                f"The {subject} of {stored.page} is gone.",
                stored.id,
                remedy=run_this(
                    "Restore it, or say that this is meant", f"{command} --reason TEXT"
                ),
            )
