"""Changing records: one writer at a time, and never over a file that cannot be read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from draft_stability.model.page import Pages, Section
from draft_stability.model.paths import Paths
from draft_stability.records.follow import fingerprint
from draft_stability.records.model import Draft, Entry, Record
from draft_stability.records.order import renamed, tidied, with_places
from draft_stability.records.site_records import StoredEntry, read_records
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import PARTIAL_SUFFIX, locked


class Editor:
    """Gathers changes to records in memory, until they are saved together."""

    def __init__(self, paths: Paths, pages: Pages) -> None:
        self.pages = pages
        self.records = read_records(paths, pages)
        if self.records.errors:
            causes = "\n".join(map(str, self.records.errors))
            raise StabilityError(f"{causes}\nNo record was changed.")
        self._store = self.records.store
        self._changed: dict[str, dict[str, Entry]] = {}
        self._drafts: dict[str, dict[str, Draft]] = {}
        self._orders = {page: record.orders for page, record in self._store.records.items()}
        self._refiled: set[str] = set()
        self._gaining: set[str] = set()
        """The pages that take an entry from another page's record."""
        self._leaving: dict[str, dict[str, Entry]] = defaultdict(dict)
        """The entries that each page gives up."""

    def entry(self, section: Section) -> Entry:
        """Give a section's entry, with the changes made so far."""
        self.refile(section.page)
        return self._entries(section.page).get(section.id, Entry())

    def put(self, section: Section, entry: Entry) -> None:
        """Replace a section's entry."""
        self.refile(section.page)
        self._entries(section.page)[section.id] = _stamped(entry, section)

    def approve_places(self, page: str, ids: set[str]) -> None:
        """Record where some sections stand among the others of their page."""
        self.refile(page)
        outline = list(self.pages[page].positions)
        self._orders[page] = with_places(self._orders.get(page, ()), ids, outline)

    def put_orphan(self, stored: StoredEntry, entry: Entry) -> None:
        """Replace an entry whose section is gone."""
        self._entries(stored.page)[stored.id] = entry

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
        if page in self._refiled:
            return
        self._refiled.add(page)
        new_ids: dict[str, dict[str, str]] = defaultdict(dict)
        for section in self.pages[page].sections:
            stored = self.records.entries.get(section.key)
            if stored and stored.key != section.key:
                del self._entries(stored.page)[stored.id]
                self._entries(page)[section.id] = _stamped(self._carried(stored, page), section)
                new_ids[stored.page][stored.id] = section.id
                if stored.page != page:
                    self._gaining.add(page)
                    self._leaving[stored.page][stored.id] = stored.entry
                if not self._entries(stored.page) and stored.page not in self.pages:
                    self.keep_drafts(page, self._store.drafts.get(stored.page, ()))
        self._refile_statements(page)
        orders = renamed(self._orders.get(page, ()), new_ids.pop(page, {}))
        for old_page, ids in new_ids.items():
            old_orders = self._store.records[old_page].orders
            orders += tidied((ids[key] for key in order if key in ids) for order in old_orders)
        self._orders[page] = orders

    def _refile_statements(self, page: str) -> None:
        """File statements under the sections that they were followed to."""
        entries = self._entries(page)
        for orphan in self.records.orphans:
            if orphan.page == page and entries.get(orphan.id, Entry()).statements:
                kept = orphan.entry.statements
                entries[orphan.id] = replace(entries[orphan.id], statements=kept)
        for section in self.pages[page].sections:
            if stored := self.records.entries.get(section.key):
                entry = entries.get(section.id) or _stamped(Entry(), section)
                entries[section.id] = replace(entry, statements=stored.entry.statements)

    def _carried(self, stored: StoredEntry, page: str) -> Entry:
        """Give a followed entry, which keeps the page that it was approved on."""
        entry = stored.entry
        if not entry.approval or stored.page == page:
            return entry
        # A page that has since been renamed says less than the one that is being left.
        is_telling = entry.moved_from in self.pages or stored.page not in self.pages
        origin = entry.moved_from if entry.moved_from and is_telling else stored.page
        return replace(entry, moved_from="" if origin == page else origin)

    def _entries(self, page: str) -> dict[str, Entry]:
        """Give a page's entries to change in place. `save` will write that page."""
        if page not in self._changed:
            self._changed[page] = dict(self._store.records.get(page, Record()).sections)
        return self._changed[page]

    def save(self) -> None:
        """Write the changes: drafts first and removals last, so that a stop loses nothing."""
        for page, drafts in self._drafts.items():
            if drafts:
                self._store.write_drafts(page, drafts.values())
        # Two pages may swap sections, so each takes what it gains before any gives one up.
        for page in sorted(self._gaining):
            record = self._record(page)
            sections = {**self._leaving[page], **record.sections}
            self._store.write_record(page, replace(record, sections=sections))
        # Refiled pages go first, since the others may only be losing entries to them.
        for page in sorted(self._changed, key=lambda name: name not in self._refiled):
            if self._changed[page]:
                self._store.write_record(page, self._record(page))
            else:
                self._store.remove_record(page)
                if page not in self.pages:
                    self._store.drafts_path(page).unlink(missing_ok=True)

    def _record(self, page: str) -> Record:
        entries = self._changed[page]
        orders = self._orders.get(page, ())
        if page not in self._refiled:
            # A section that left must look new, or its entry could not follow it back.
            left = self._leaving[page] if page in self.pages else {}
            outline = self._store.records.get(page, Record()).outline
            return Record(entries, tuple(key for key in outline if key not in left), orders)
        outline = tuple(section.id for section in self.pages[page].sections)
        in_page_order = {key: entries[key] for key in outline if key in entries}
        return Record(in_page_order | entries, outline, orders)


def _stamped(entry: Entry, section: Section) -> Entry:
    """Give an entry the title and fingerprint by which it can be followed later."""
    return replace(entry, title=section.title, fingerprint=fingerprint(section))


@contextmanager
def editing(paths: Paths, pages: Pages) -> Iterator[Editor]:
    """Read the records under a lock, and write them back if the block ends without an error."""
    with locked(paths.docs_dir):
        editor = Editor(paths, pages)
        yield editor
        editor.save()
        # Every writer holds the lock, so these are from one that was killed.
        for leftover in paths.record_dir.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
