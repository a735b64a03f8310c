"""Changing records: one writer at a time, and never over a file that cannot be read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from draft_stability.model.page import Section
from draft_stability.model.site import Site
from draft_stability.records.follow import fingerprint
from draft_stability.records.model import Draft, Entry, Record
from draft_stability.records.order import Orders, renamed, tidied, with_places
from draft_stability.records.site_records import StoredEntry, read_own_records, read_records
from draft_stability.records.store import DRAFTS_SUFFIX
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import PARTIAL_SUFFIX, locked


@dataclass
class _OpenRecord:
    """A page's record while it is being changed."""

    entries: dict[str, Entry]
    outline: list[str]
    orders: Orders
    is_refiled: bool = False
    gains: bool = False
    """Whether it takes an entry from another page's record."""
    leaving: dict[str, Entry] = field(default_factory=dict)
    """The entries that it gives up to other pages."""


class Editor:
    """Gathers changes to records in memory, until they are saved together."""

    def __init__(self, site: Site) -> None:
        paths, pages = site.paths, site.pages
        self.pages = pages
        if site.is_whole:
            self.records = read_records(paths, pages)
        else:
            self.records = read_own_records(paths, pages, [name + DRAFTS_SUFFIX for name in pages])
        causes = [error.text() for error in self.records.errors]
        if not site.is_whole and any(stored.entry.in_force for stored in self.records.displaced):
            causes.append("A section has moved, perhaps to a page that was not read. Try again.")
        if causes:
            raise StabilityError("\n".join([*causes, "No record was changed."]))
        self._store = self.records.store
        self._changed: dict[str, _OpenRecord] = {}
        self._drafts: dict[str, dict[str, Draft]] = {}

    def entry(self, section: Section) -> Entry:
        """Give a section's entry, with the changes made so far."""
        return self._refiled(section.page).entries.get(section.id, Entry())

    def put(self, section: Section, entry: Entry) -> None:
        """Replace a section's entry."""
        self._refiled(section.page).entries[section.id] = _stamped(entry, section)

    def approve_places(self, page: str, ids: set[str]) -> None:
        """Record where some sections stand among the others of their page."""
        record = self._refiled(page)
        record.orders = with_places(record.orders, ids, record.outline)

    def put_orphan(self, stored: StoredEntry, entry: Entry) -> None:
        """Replace an entry whose section is gone."""
        self._open(stored.page).entries[stored.id] = entry

    def keep_drafts(self, page: str, drafts: Sequence[Draft], overwrite: bool = False) -> None:
        """Add drafts to a page's file.

        A stored draft stays as it is, or newer sources could excuse more of its words as quoted.
        `overwrite` allows that.
        """
        if page not in self._drafts:
            self._drafts[page] = {kept.text: kept for kept in self._store.drafts.get(page, ())}
        for draft in drafts:
            kept = self._drafts[page].setdefault(draft.text, draft)
            if overwrite:
                self._drafts[page][draft.text] = replace(kept, quoted=draft.quoted)

    def refile(self, page: str) -> None:
        """Move the entries that were followed to this page into its own record."""
        self._refiled(page)

    def save(self) -> None:
        """Write the changes: drafts first and removals last, so that a stop loses nothing."""
        for page, drafts in self._drafts.items():
            if drafts:
                self._store.write_drafts(page, drafts.values())
        # Two pages may swap sections, so each takes what it gains before any gives one up.
        for page, record in self._changed.items():
            if record.gains:
                self._write(page, record.leaving | record.entries)
        for page, record in self._changed.items():
            if record.entries:
                self._write(page, record.entries)
            else:
                self._store.remove_record(page)
                if page not in self.pages:
                    self._store.drafts_path(page).unlink(missing_ok=True)

    def _write(self, page: str, entries: dict[str, Entry]) -> None:
        record = self._changed[page]
        in_order = {key: entries[key] for key in record.outline if key in entries} | entries
        self._store.write_record(page, Record(in_order, tuple(record.outline), record.orders))

    def _open(self, page: str) -> _OpenRecord:
        """Give a page's record to change in place. `save` will write it."""
        if page not in self._changed:
            old = self._store.records.get(page, Record())
            self._changed[page] = _OpenRecord(dict(old.sections), list(old.outline), old.orders)
        return self._changed[page]

    def _refiled(self, page: str) -> _OpenRecord:
        """Open a page's record, with each entry and statement under its section of today."""
        record = self._open(page)
        if record.is_refiled:
            return record
        record.is_refiled, record.outline = True, list(self.pages[page].positions)
        new_ids: dict[str, dict[str, str]] = defaultdict(dict)
        for section in self.pages[page].sections:
            if not (stored := self.records.entries.get(section.key)):
                continue
            if stored.key != section.key:
                self._take(stored, page)
                new_ids[stored.page][stored.id] = section.id
            if section.id in record.entries:
                record.entries[section.id] = stored.entry
            else:
                record.entries[section.id] = _stamped(self._carried(stored, page), section)
        for orphan in self.records.orphans:
            if orphan.page == page and record.entries.get(orphan.id, Entry()).statements:
                kept = orphan.entry.statements
                record.entries[orphan.id] = replace(record.entries[orphan.id], statements=kept)
        record.orders = renamed(record.orders, new_ids.pop(page, {}))
        for old_page, ids in new_ids.items():
            orders = self._store.records[old_page].orders
            record.orders += tidied((ids[key] for key in order if key in ids) for order in orders)
        return record

    def _take(self, stored: StoredEntry, page: str) -> None:
        """Take an entry that was followed to a page out of its old place."""
        old = self._open(stored.page)
        del old.entries[stored.id]
        if stored.page == page:
            return
        self._open(page).gains, old.leaving[stored.id] = True, stored.entry
        if stored.page in self.pages:
            # A section that left must look new, or its entry could not follow it back.
            old.outline = [key for key in old.outline if key != stored.id]
        elif not old.entries:
            self.keep_drafts(page, self._store.drafts.get(stored.page, ()))

    def _carried(self, stored: StoredEntry, page: str) -> Entry:
        """Give a followed entry, which keeps the page that it was approved on."""
        entry = stored.entry
        if not entry.approval or stored.page == page:
            return entry
        # A page that has since been renamed says less than the one that is being left.
        is_telling = entry.moved_from in self.pages or stored.page not in self.pages
        origin = entry.moved_from if entry.moved_from and is_telling else stored.page
        return replace(entry, moved_from="" if origin == page else origin)


def _stamped(entry: Entry, section: Section) -> Entry:
    """Give an entry the title and fingerprint by which it can be followed later."""
    return replace(entry, title=section.title, fingerprint=fingerprint(section))


@contextmanager
def editing(site: Site) -> Iterator[Editor]:
    """Read the records under a lock, and write them back if the block ends without an error.

    If only some pages were read, only their own files are read and written.
    """
    with locked(site.paths.docs_dir):
        editor = Editor(site)
        yield editor
        editor.save()
        # Every writer holds the lock, so these are from one that was killed.
        for leftover in site.paths.record_dir.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
