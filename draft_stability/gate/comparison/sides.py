"""The two sides of a change: the site at the base, and the site as it is."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from draft_stability.gate.assessment import Assessment
from draft_stability.gate.comparison.changes import Act, Change, guard_of, with_protection
from draft_stability.gate.ownership import SectionStatus
from draft_stability.model.page import Section, SectionKey
from draft_stability.model.prose import Prose
from draft_stability.records.follow import fingerprint, follow
from draft_stability.records.model import Entry, Record, Release
from draft_stability.records.order import swapped
from draft_stability.text.terms import Terms, differences, terms_of


class Comparison:
    """A site before and after a change, with each old section matched to its new self."""

    def __init__(self, old: Assessment, new: Assessment) -> None:
        self.old, self.new = old, new

    @cached_property
    def successors(self) -> Mapping[SectionKey, Section | None]:
        """Each old section's new self. It is followed as a record would be, even with none."""

        def entry_for(section: Section) -> Entry:
            has_stayed = section.key in self.new.statuses
            return Entry(section.title, fingerprint="" if has_stayed else fingerprint(section))

        records = {
            name: Record({s.id: entry_for(s) for s in page.sections}, tuple(page.positions))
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

    def change(
        self, act: Act, was: SectionStatus | None, now: SectionStatus | None, rest: str, **more: Any
    ) -> Change:
        """Make a change to a section. Its subject is the section, and then `rest`."""
        guard = guard_of(was, now)
        section = (now or guard).section
        place = (
            (section.path, section.line) if now else (self.new.site.paths.file_of(section.page), 1)
        )
        subject = f"the {with_protection(guard, section.title)}{rest}"
        contact = (was or guard).settings.contact
        return Change(act, subject, *place, was=was, now=now, contact=contact, **more)

    def releases(self, now: SectionStatus) -> tuple[Release, ...]:
        """List the releases that this change added to a section."""
        return now.entry.releases[len(self.earlier_entry(now).releases) :]

    def releases_of_gone(self, was: SectionStatus) -> tuple[Release, ...]:
        """List the releases that this change made for a section that is no longer there."""
        return self.entry_of_gone(was).releases[len(was.entry.releases) :]

    def entry_of_gone(self, was: SectionStatus) -> Entry:
        """Give what is still stored of a section that is no longer there."""
        record = self.new.records.store.records.get(was.section.page, Record())
        return record.sections.get(was.section.id, Entry())

    def earlier_entry(self, now: SectionStatus) -> Entry:
        """Give what was stored of a section, even while it was gone."""
        was = self.predecessors.get(now.section.key)
        if was and was.section.key in self.old.records.entries:
            return was.entry
        stored = self.new.records.entries.get(now.section.key)
        orphans = self.old.records.orphans if stored else ()
        return next((old.entry for old in orphans if stored and old.key == stored.key), Entry())

    @cached_property
    def newly_approved(self) -> frozenset[SectionKey]:
        """The sections whose present approval came with this change."""
        statuses = self.new.statuses.items()
        return frozenset(key for key, now in statuses if now.approval and self.approves(now))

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
            stored = self.new.records.entries[now.section.key]
            return not now.entry.moved_from and stored.page == here
        old, new = (at.records.store.records.get(here, Record()) for at in (self.old, self.new))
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
            moved += (
                key for same, _, at in differences(before, now) if not same for key in now[at]
            )
        return frozenset(moved)


def sentences_of(status: SectionStatus | None) -> dict[Terms, str]:
    """Give a section's sentences by their terms, or none if there is no section."""
    return {terms_of(s.text): s.text for s in Prose(status.section).sentences} if status else {}
