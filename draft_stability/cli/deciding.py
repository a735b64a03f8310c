"""`approve`, `answer`, `dismiss` and `forget`: what only a person may put in a record."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from draft_stability.cli.loading import load_named, trusted_statuses
from draft_stability.cli.output import Result
from draft_stability.cli.targets import (
    key_data,
    names_one_section,
    section_at,
    sections_at,
    split_target,
)
from draft_stability.gate.assessment import Assessment, assess
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.hosts.discovery import config_flag
from draft_stability.hosts.earlier import reading_base
from draft_stability.model.findings import shortened
from draft_stability.model.page import Names, Section
from draft_stability.model.site import Site
from draft_stability.records.changes import answered, forgotten
from draft_stability.records.editor import editing
from draft_stability.records.model import Entry
from draft_stability.records.site_records import SiteRecords, StoredEntry
from draft_stability.reporting import counted
from draft_stability.text.inline import is_quoted_from, questions_holding
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

_OPENING_LENGTH = 80


def approve(arguments: Namespace) -> Result:
    """Sign off the present text of sections, pages or folders."""
    targets, by, reason = arguments.targets, arguments.by, arguments.reason
    site = load_named(arguments.config_file, targets)
    sections = sections_at(site, targets)
    named = {section_at(site, target).key for target in targets if names_one_section(site, target)}
    approved: dict[str, set[str]] = {section.page: set() for section in sections}
    with editing(site) as editor:
        statuses = Assessment.of(site, editor.records).statuses
        for section in sections:
            status = statuses[section.key]
            approval, old = status.approval_by(by, reason), status.approval
            # Approving a whole page keeps the name and the reason of approvals that still hold.
            if old and section.key not in named and replace(old, by=by, reason=reason) == approval:
                approval = old
            parent = statuses.get((section.page, section.parent or ""))
            above = parent.section.id if parent and parent.settings.sealed else ""
            entry = replace(editor.entry(section), approval=approval, moved_from="")
            editor.put(section, replace(entry, sealed_under=above if approval.sealed else ""))
            approved[section.page].add(section.id)
        for page, ids in approved.items():
            editor.approve_places(page, ids)
    lines = [
        *(line for section in sections for line in _approval_lines(statuses[section.key])),
        "An approval lapses when its section changes.",
        f"Commit {shown(site.paths.record_dir)}. Banners show readers the name and the reason.",
    ]
    return Result({"sections": list(map(key_data, sections))}, lines)


def _approval_lines(status: SectionStatus) -> Iterator[str]:
    """Show what an approval covers: the kind of section, its length, and how it starts."""
    section = status.section
    words = " ".join(block.text for block in section.blocks).split()
    sealed = ", sealed" if status.settings.sealed else ""
    size = counted(len(words), "word") if words else "a heading alone"
    yield f"Approved {section.address} ({status.verdict.short}{sealed}, {size})."
    if words:
        yield f'  "{shortened(" ".join(words), _OPENING_LENGTH)}"'


def answer(arguments: Namespace) -> Result:
    """Answer a section's open questions, or vouch for a statement that the code cannot decide."""
    site = load_named(arguments.config_file, [arguments.target])
    section = section_at(site, arguments.target)
    with editing(site) as editor:
        status = assess(site, editor.records).statuses[section.key]
        chosen = _to_answer(status, arguments.text)
        editor.put(section, answered(editor.entry(section), chosen, arguments.reason))
    questions = status.entry.unanswered
    lines = [f"{'Closed' if text in questions else 'Vouched for'}: {text}" for text in chosen]
    if status.entry.protected and set(questions) <= set(chosen):
        measure = status.command("measure").flagged(config_flag(site.paths.config_file))
        lines.append(f"Measuring again may now free the section: {measure}")
    return Result({"sections": [key_data(section)], "questions": chosen}, lines)


def _to_answer(status: SectionStatus, words: str | None) -> list[str]:
    """Pick the questions that are meant, or else one statement: each needs its own word."""
    address, questions = status.section.address, status.entry.unanswered
    texts = [*questions, *(standing.statement.text for standing in status.unsourced)]
    if not texts:
        raise StabilityError(f"{address} has no open question, and no unsourced statement.")
    meant = questions_holding(words, texts) if words else texts
    if asked := [text for text in meant if text in questions]:
        return asked
    if not meant:
        raise StabilityError(f"{address} has no open question or statement that holds '{words}'.")
    if len(meant) > 1:
        raise StabilityError(
            f"{len(meant)} statements of {address} could be meant. Pick one with --text."
        )
    return meant


def dismiss(arguments: Namespace) -> Result:
    """Mark a section's contradictions as false alarms, and record why."""
    site, words = load_named(arguments.config_file, [arguments.target]), arguments.text
    section = section_at(site, arguments.target)
    standing = [found.statement for found in trusted_statuses(site)[section.key].contradicted]
    chosen = [found for found in standing if not words or is_quoted_from(words, found.text)]
    if not chosen:
        which = f" that holds '{words}'" if standing else ""
        raise StabilityError(f"{section.address} has no contradiction{which}.")
    with editing(site) as editor:
        entry = editor.entry(section)
        statements = tuple(
            replace(statement, dismissed=arguments.reason) if statement in chosen else statement
            for statement in entry.statements
        )
        editor.put(section, replace(entry, statements=statements))
    return Result({"sections": [key_data(section)]}, [f"Dismissed: {one.text}" for one in chosen])


def forget(arguments: Namespace) -> Result:
    """End the measured protection of sections or pages, and record why."""
    site = load_named(arguments.config_file, () if arguments.base else arguments.targets)
    deleted = _deleted_since(arguments.base, site) if arguments.base else []
    lines, keys = [], []
    with editing(site) as editor:
        statuses = Assessment.of(site, editor.records).statuses
        named = [
            item
            for target in arguments.targets
            for item in _sections_to_forget(site, editor.records, deleted, target)
        ]
        # Orphans last: a followed entry must leave its old id before an orphan is stored there.
        for item in sorted(named, key=lambda item: isinstance(item, StoredEntry)):
            keys.append({"page": item.page, "id": item.id})
            lines.append(f"Forgot {item.page}#{item.id}.")
            if isinstance(item, StoredEntry):
                # An approval that outlives its section would go on reporting a broken seal.
                entry = replace(forgotten(item.entry, arguments.reason), approval=None)
                editor.put_orphan(item, entry)
                continue
            editor.put(item, forgotten(editor.entry(item), arguments.reason))
            if statuses[item.key].basis is Basis.PIN:
                lines[-1] += " It stays HUMAN until its pin or rule is removed."
    return Result({"sections": keys}, lines)


def _deleted_since(ref: str, site: Site) -> list[StoredEntry]:
    """Make an empty entry for each section that a branch has deleted."""
    with reading_base(site.paths.config_file, ref) as branch_of:
        comparison = branch_of(site).comparison
    store = comparison.new.records.store
    gone = (was.section for was, now in comparison.pairs if was and not now)
    return [StoredEntry(Entry(at.title), at.page, at.id, store.record_path(at.page)) for at in gone]


def _sections_to_forget(
    site: Site, records: SiteRecords, deleted: Sequence[StoredEntry], target: str
) -> Iterator[Section | StoredEntry]:
    """Give the sections that a target names, today or in a record, and entries that lost theirs."""
    path, name = split_target(site, target)

    def is_meant(stored: StoredEntry) -> bool:
        if not site.paths.file_of(stored.page).is_relative_to(path):
            return False
        return name is None or bool(Names({stored.id: stored.entry.title}).ids_for(name))

    orphans = list(
        filter(is_meant, {gone.key: gone for gone in (*deleted, *records.orphans)}.values())
    )
    try:
        present = sections_at(site, [target])
    except StabilityError:
        moved = {
            key for key, stored in records.entries.items() if key != stored.key and is_meant(stored)
        }
        present = [section for section in site.sections() if section.key in moved]
        if not present and not orphans:
            raise
    yield from orphans
    yield from present
