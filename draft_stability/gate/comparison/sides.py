"""The two sides of a change: the site at the base, and the site as it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from draft_stability.gate.ownership import SectionStatus, Statuses, statuses_of
from draft_stability.model.page import Section, SectionKey
from draft_stability.model.prose import Prose
from draft_stability.model.site import Site
from draft_stability.records.follow import fingerprint, follow
from draft_stability.records.model import Entry, Record, Release
from draft_stability.records.order import swapped
from draft_stability.records.site_records import SiteRecords, read_own_records, read_records
from draft_stability.records.store import Store
from draft_stability.text.terms import Terms, differences, terms_of


@dataclass(frozen=True, eq=False)
class Side:
    """The site before a change, or after it."""

    site: Site
    records: SiteRecords
    statuses: Statuses

    @classmethod
    def of(cls, site: Site) -> "Side":
        """Read a site's records, and work out its statuses."""
        read = read_records if site.is_whole else read_own_records
        records = read(site.paths, site.pages)
        return cls(site, records, statuses_of(site.pages, site.options.rules, records))

    @classmethod
    def empty(cls, site: Site) -> "Side":
        """Make a side with no pages, for a base at which the gate was off."""
        return cls(replace(site, pages={}), SiteRecords(Store(site.paths.record_dir)), {})

    def lineage(self, status: SectionStatus) -> Iterator[SectionStatus]:
        """Give the section, then each heading above it."""
        yield status
        if parent := status.section.parent:
            yield from self.lineage(self.statuses[status.section.page, parent])


class Comparison:
    """A site before and after a change, with each old section matched to its new self."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new

    @cached_property
    def successors(self) -> Mapping[SectionKey, Section | None]:
        """Each old section's new self. It is followed as a record would be, even with none."""
        records = {
            name: Record(
                {s.id: Entry(s.title, fingerprint=fingerprint(s)) for s in page.sections},
                tuple(section.id for section in page.sections),
            )
            for name, page in self.old.site.pages.items()
        }
        return follow(self.new.site.paths, self.new.site.pages, records)

    @cached_property
    def predecessors(self) -> Mapping[SectionKey, SectionStatus]:
        """Each new section's old status, if it had one."""
        return {now.key: self.old.statuses[key] for key, now in self.successors.items() if now}

    @cached_property
    def pairs(self) -> list[tuple[SectionStatus | None, SectionStatus | None]]:
        """Each section before and after, and then those that are gone."""
        gone = (was for key, was in self.old.statuses.items() if not self.successors.get(key))
        return [
            *((self.predecessors.get(key), now) for key, now in self.new.statuses.items()),
            *((was, None) for was in gone),
        ]

    def releases(self, now: SectionStatus) -> tuple[Release, ...]:
        """List the releases that this change added to a section."""
        return now.entry.releases[len(self.earlier_entry(now).releases) :]

    def earlier_entry(self, now: SectionStatus) -> Entry:
        """Give what was stored of a section, even while it was gone."""
        was = self.predecessors.get(now.section.key)
        if was and was.section.key in self.old.records.entries:
            return was.entry
        stored = self.new.records.entries.get(now.section.key)
        orphans = self.old.records.orphans if stored else ()
        return next((it.entry for it in orphans if stored and it.key == stored.key), Entry())

    @cached_property
    def newly_approved(self) -> frozenset[SectionKey]:
        """The sections whose present approval came with this change."""
        return frozenset(
            key for key, now in self.new.statuses.items() if now.approval and self.approves(now)
        )

    def approves(self, now: SectionStatus) -> bool:
        """Say whether the change stores an approval of a section's text, or of its new place."""
        was, approval = self.predecessors.get(now.section.key), now.entry.approval
        if approval != self.earlier_entry(now).approval:
            return approval is not None
        if not (was and was.entry.approval and now.settings.sealed):
            return False
        here = now.page.name
        origin = was.entry.moved_from or self.old.records.entries[was.section.key].page
        if origin != here and origin in self.new.site.pages:
            return (
                not now.entry.moved_from and self.new.records.entries[now.section.key].page == here
            )
        old, new = (it.records.store.records.get(here, Record()) for it in (self.old, self.new))
        if old.orders == new.orders:
            return False
        ids = list(now.page.positions)
        settled = swapped(old.orders, ids).items() - swapped(new.orders, ids).items()
        return any(now.section.id in pair for pair in settled)

    @cached_property
    def reordered(self) -> frozenset[SectionKey]:
        """The sections that have changed places with others on their page."""
        moved: list[SectionKey] = []
        for page in self.new.site.pages.values():
            old_positions = {
                section.key: was.page.positions[was.section.id]
                for section in page.sections
                if (was := self.predecessors.get(section.key)) and was.page.name == page.name
            }
            now, before = list(old_positions), sorted(old_positions, key=old_positions.__getitem__)
            for same, _, place in differences(before, now):
                if not same:
                    moved += now[place]
        return frozenset(moved)

    def has_left_its_page(self, key: SectionKey) -> bool:
        """Say whether a section came from another page that is still there, so not by a rename."""
        was, (page, _) = self.predecessors.get(key), key
        return was is not None and was.page.name != page and was.page.name in self.new.site.pages

    def in_work_tree(self, path: Path) -> Path:
        """Give the place of a file that the old side may have read from a copy."""
        old_root, root = self.old.site.paths.root, self.new.site.paths.root
        return root / path.relative_to(old_root) if path.is_relative_to(old_root) else path

    def releases_of_gone(self, was: SectionStatus) -> tuple[Release, ...]:
        """List the releases that this change made for a section that is no longer there."""
        kept = self.entry_of_gone(was)
        return kept.releases[len(was.entry.releases) :] if kept else ()

    def entry_of_gone(self, was: SectionStatus) -> Entry | None:
        """Give what is still stored of a section that is no longer there."""
        record = self.new.records.store.records.get(was.section.page, Record())
        return record.sections.get(was.section.id)


def sentences_of(status: SectionStatus | None) -> dict[Terms, str]:
    """Give a section's sentences by their terms, or none if there is no section."""
    return {terms_of(it.text): it.text for it in Prose(status.section).sentences} if status else {}
