"""`approve`, `forget` and `follow`: what a person decides about a record."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from draft_stability.cli.arguments import Commands, add_command, not_blank
from draft_stability.cli.output import counted, print_result
from draft_stability.cli.targets import names_one_section, section_at, sections_at, split_target
from draft_stability.gate.ownership import Basis, SectionStatus, statuses_of
from draft_stability.hosts.discovery import load_site
from draft_stability.model.findings import shortened
from draft_stability.model.page import Names, Section
from draft_stability.model.site import Site
from draft_stability.records.changes import forgotten
from draft_stability.records.editor import editing
from draft_stability.records.site_records import SiteRecords, StoredEntry
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

_OPENING_LENGTH = 80


def add_commands(commands: Commands) -> None:
    """Declare `approve`, `forget` and `follow`."""
    parser = add_command(commands, "approve", approve)
    parser.add_argument("targets", nargs="+", metavar="PATH[#SECTION]")
    parser.add_argument("--by", required=True, type=not_blank, metavar="NAME")
    parser.add_argument("--reason", required=True, type=not_blank, metavar="TEXT")
    parser = add_command(commands, "forget", forget)
    parser.add_argument("targets", nargs="+", metavar="PATH[#SECTION]")
    parser.add_argument("--reason", required=True, type=not_blank, metavar="TEXT")
    add_command(commands, "follow", follow)


def approve(arguments: Namespace) -> int:
    """Sign off the present text of sections, pages or folders."""
    site = load_site(arguments.config_file)
    sections = sections_at(site, arguments.targets)
    with editing(site.paths, site.pages) as editor:
        statuses = statuses_of(site.pages, site.options.rules, editor.records)
        named = {
            section_at(site, it).key for it in arguments.targets if names_one_section(site, it)
        }
        approved: dict[str, set[str]] = defaultdict(set)
        for section in sections:
            status = statuses[section.key]
            approval = status.approval_by(arguments.by, arguments.reason)
            # Approving a whole page keeps the name and the reason of approvals that still hold.
            if section.key not in named and status.approval:
                renewed = replace(status.approval, by=arguments.by, reason=arguments.reason)
                if renewed == approval:
                    approval = status.approval
            parent = statuses.get((section.page, section.parent or ""))
            under = (
                parent.section.id if parent and parent.settings.sealed and approval.sealed else ""
            )
            entry = editor.entry(section)
            editor.put(
                section, replace(entry, approval=approval, moved_from="", sealed_under=under)
            )
            approved[section.page].add(section.id)
        for page, ids in approved.items():
            editor.approve_places(page, ids)
    print_result(
        arguments.format,
        {"sections": [{"page": section.page, "id": section.id} for section in sections]},
        *(line for section in sections for line in _approval_lines(statuses[section.key])),
        "An approval lapses when its section changes.",
        f"Commit {shown(site.paths.record_dir)}. Banners show readers the name and the reason.",
    )
    return 0


def _approval_lines(status: SectionStatus) -> Iterator[str]:
    """Show what an approval covers: the kind of section, its length, and how it starts."""
    section = status.section
    words = " ".join(block.text for block in section.blocks).split()
    sealed = ", sealed" if status.settings.sealed else ""
    size = counted(len(words), "word") if words else "a heading alone"
    yield f"Approved {section.address} ({status.verdict.short}{sealed}, {size})."
    if words:
        yield f'  "{shortened(" ".join(words), _OPENING_LENGTH)}"'


def forget(arguments: Namespace) -> int:
    """End the measured protection of sections or pages, and record why."""
    site = load_site(arguments.config_file)
    lines, keys = [], []
    with editing(site.paths, site.pages) as editor:
        statuses = statuses_of(site.pages, site.options.rules, editor.records)
        named = [
            item
            for target in arguments.targets
            for item in _sections_to_forget(site, editor.records, target)
        ]
        # Orphans last: a followed entry must leave its old id before an orphan is stored there.
        for item in sorted(named, key=lambda item: isinstance(item, StoredEntry)):
            keys.append({"page": item.page, "id": item.id})
            lines.append(f"Forgot {item.page}#{item.id}.")
            if isinstance(item, StoredEntry):
                # An approval that outlives its section would go on reporting a broken seal.
                editor.put_orphan(
                    item, replace(forgotten(item.entry, arguments.reason), approval=None)
                )
                continue
            editor.put(item, forgotten(editor.entry(item), arguments.reason))
            if statuses[item.key].basis is Basis.PIN:
                lines[-1] += " It stays HUMAN until its pin or rule is removed."
    print_result(arguments.format, {"sections": keys}, *lines)
    return 0


def _sections_to_forget(
    site: Site, records: SiteRecords, target: str
) -> Iterator[Section | StoredEntry]:
    """Give the sections that a target names, today or in a record, and entries that lost theirs."""
    path, name = split_target(site, target)

    def is_meant(stored: StoredEntry) -> bool:
        if not site.paths.file_of(stored.page).is_relative_to(path):
            return False
        return name is None or bool(Names({stored.id: stored.entry.title}).ids_for(name))

    orphans = [stored for stored in records.orphans if is_meant(stored)]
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


def follow(arguments: Namespace) -> int:
    """Update the records after headings or pages were renamed or moved."""
    site = load_site(arguments.config_file)
    with editing(site.paths, site.pages) as editor:
        entries = editor.records.entries
        moves = {key: old for key, old in entries.items() if key != old.key}
        for page, _ in moves:
            editor.refile(page)
    print_result(
        arguments.format,
        {"sections": [{"page": page, "id": key} for page, key in moves]},
        *(f"{old.page}#{old.id} is now {page}#{key}." for (page, key), old in moves.items()),
        f"Moved {counted(len(moves), 'entry')}.",
    )
    return 0
