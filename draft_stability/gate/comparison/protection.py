"""Sections that a change leaves less protected than they were."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from draft_stability.config.codes import Code
from draft_stability.config.loosening import looser_settings
from draft_stability.gate.checks import checks_of
from draft_stability.gate.comparison.changes import Act, Change, change_to
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.model.findings import (
    Finding,
    command_for,
    section_called,
    shortened,
    title_called,
)
from draft_stability.model.page import Section
from draft_stability.model.prose import Prose
from draft_stability.model.remedies import Remedy, run_this
from draft_stability.records.model import Entry, Release
from draft_stability.text.terms import Terms, terms_of

# Fewer words could turn up in another section by chance.
_MIN_WORDS_MOVED = 5
_QUOTE_LENGTH = 100


def losses_in(comparison: Comparison) -> Iterator[Change]:
    """Give each loss of protection, as the `forget` or `--release` that explains it if any does."""
    return _Protection(comparison).losses()


class _Protection:
    """Works out what each section has lost."""

    def __init__(self, comparison: Comparison) -> None:
        self.old, self.new, self._comparison = comparison.old, comparison.new, comparison
        self.successors, self.predecessors = comparison.successors, comparison.predecessors

    def losses(self) -> Iterator[Change]:
        """Report each section that lost protection."""
        for key, was in self.old.statuses.items():
            if now := self.successors.get(key):
                status = self.new.statuses[now.key]
                yield from list(self._changed(was, status)) or _dropped_keys(was, status)
                yield from _dropped_checks(was, status)
            elif was.is_protected:
                yield self._gone(was)
        for key, status in self.new.statuses.items():
            added = [] if key in self.predecessors else list(self._added(status))
            yield from added or self._split_off(status)
        yield from self._forgotten_orphans()

    def _forgotten_orphans(self) -> Iterator[Change]:
        """Give each `forget` of a record whose section was gone before the change."""
        earlier = {stored.key: stored.entry for stored in self.old.records.orphans}
        for stored in self.new.records.orphans:
            if stored.key in earlier:
                for release in stored.entry.releases[len(earlier[stored.key].releases) :]:
                    subject, made = f"'{stored.id}'", frozenset([release])
                    yield Change(Act.FORGET, subject, stored.path, stored.line, stored=made)

    def _releases(self, now: SectionStatus) -> tuple[Release, ...]:
        """Give the releases that this change added to a section."""
        was = self.predecessors.get(now.section.key)
        return now.entry.releases[len(was.entry.releases) if was else 0 :]

    def _forgotten_above(self, now: SectionStatus) -> tuple[Release, ...]:
        """Give the new `forget` releases of a section and its parents, whose pins cover it."""
        made = (release for above in self.new.lineage(now) for release in self._releases(above))
        return tuple(release for release in made if release.action == "forget")

    def _changed(self, was: SectionStatus, now: SectionStatus) -> Iterator[Change]:
        change = f"was {was.verdict.short} and is now {now.verdict.short}"
        loosened = was.verdict.protected and now.verdict.looser_than(was.verdict)
        lost = looser_settings(was.settings, now.settings)
        if loosened and "owner" in lost:
            what = f"{change}: its pin or rule was dropped"
            yield self._weakened(now, what, self._forgotten_above(now))
        elif "sealed" in lost:
            yield self._weakened(now, "is no longer sealed", self._forgotten_above(now))
        elif now.basis is Basis.EXEMPTION and was.basis is not Basis.EXEMPTION:
            what = f"{change}: it has a new exemption"
            yield self._weakened(now, what, self._forgotten_above(now))
        elif was.basis is not Basis.EXEMPTION and (loss := self._lost_evidence(was, now)):
            owners = self.new.lineage(now) if was.measured_by is Basis.PARENT else [now]
            releases = tuple(release for owner in owners for release in self._releases(owner))
            yield self._weakened(
                now, f"{change}: {loss}" if loosened else f"is weaker: {loss}", releases
            )
        elif releases := self._releases(now):
            yield self._weakened(now, "was released", releases)

    def _lost_evidence(self, was: SectionStatus, now: SectionStatus) -> str | None:
        """Say what a section has lost of its record or drafts, if anything."""
        before, after = was.measured_verdict, now.measured_verdict
        if before.protected and after.looser_than(before):
            return "its record was deleted or loosened"
        if was.verdict.protected and self._lost_drafts(was.entry):
            return "its drafts were deleted or altered"
        return None

    def _lost_drafts(self, entry: Entry) -> bool:
        """Say whether an entry's drafts are gone or altered. A move to another section is fine."""
        before = self.old.records.store.drafts_by_digest
        after = self.new.records.store.drafts_by_digest
        return any(
            name not in after or replace(after[name], section=before[name].section) != before[name]
            for name in before.keys() & entry.all_drafts
        )

    def _added(self, now: SectionStatus) -> Iterator[Change]:
        """Report a new heading that carves unprotected text out of a protected section."""
        parent = self.new.statuses.get((now.section.page, now.section.parent or ""))
        if not parent or parent.section.key not in self.predecessors or now.verdict.protected:
            return
        if parent.verdict.protected and (parent.basis is Basis.PIN or now.basis is Basis.EXEMPTION):
            what = f"is new under a {parent.verdict.short} section, yet {now.verdict.short}"
            yield self._weakened(now, what, self._releases(now))

    def _split_off(self, now: SectionStatus) -> Iterator[Change]:
        """Report text that has left a protected section for one that is less so."""
        if not self._lost_sentences or now.settings.sealed:
            return
        was = self.predecessors.get(now.section.key)
        held = set(sentences_of(was)) if was else set()
        for terms, text in sentences_of(now).items():
            source = self._lost_sentences.get(terms)
            if source is None or terms in held or not _is_less_protected(now, source):
                continue
            if len(terms) >= _MIN_WORDS_MOVED or (not was and source.page.name == now.page.name):
                kind = "sealed" if source.settings.sealed else source.verdict.short
                excerpt = shortened(text, _QUOTE_LENGTH)
                what = (
                    f"is {now.verdict.short}, but holds text from the "
                    f'{section_called(source.section.title, kind)}: "{excerpt}"'
                )
                yield self._weakened(now, what, self._releases(now), quote=text)
                return

    @cached_property
    def _lost_sentences(self) -> Mapping[Terms, SectionStatus]:
        """The sentences that a protected section has lost, each with that section."""
        left = {}
        for key, was in self.old.statuses.items():
            successor = self.successors.get(key)
            unchanged = successor and _texts(successor) == _texts(was.section)
            if was.is_protected and not unchanged:
                kept = sentences_of(self.new.statuses[successor.key]) if successor else {}
                left.update(dict.fromkeys(sentences_of(was).keys() - kept.keys(), was))
        return left

    def _gone(self, was: SectionStatus) -> Change:
        """Report a deleted section: as a finding if its record vanished too, else as a notice."""
        section, site = was.section, self.new.site
        path = site.paths.file_of(section.page)
        kept, releases = self._comparison.entry_of_gone(was), self._comparison.releases_of_gone(was)
        is_orphaned = (kept and (kept.protected or kept.approval)) or any(
            stored.page == section.page and stored.entry.protected
            for stored in self.new.records.orphans
        )
        measured = (
            was.measured_by in (Basis.RECORD, Basis.COMMENT) and was.measured_verdict.protected
        )
        recorded = measured or (was.settings.sealed and was.entry.approval is not None)
        subject = f"The {section_called(section.title, was.verdict.short)}"
        # A record that outlives its heading is reported as an orphan already.
        if releases or not recorded or is_orphaned:
            reason = f" Reason: {releases[-1].reason}" if releases else ""
            message = f"{subject} was removed.{reason}"
            report = Finding(Code.PROTECTION_RELEASED, path, 1, message, section.id, notice=True)
            # Without a release, the deletion itself is the change that may need a person.
            return _loss(was, None, report, releases, "is gone", needs_person=bool(releases))
        statement = f"{subject} is gone, and its record with it."
        command = f"{command_for('forget', path, section.id)} --reason TEXT"
        remedy = run_this("Restore the record, then", command)
        report = Finding(Code.PROTECTION_WEAKENED, path, 1, statement, section.id, remedy=remedy)
        return _loss(was, None, report, (), "is gone, and its record with it")

    def _weakened(
        self, now: SectionStatus, what: str, releases: tuple[Release, ...], quote: str = ""
    ) -> Change:
        """Report lost protection: as a notice if a release explains it, else as a finding."""
        section, was = now.section, self.predecessors.get(now.section.key)
        statement = f"The {section_called(section.title)} {what}."
        if releases:
            statement += f" Reason: {releases[-1].reason}"
            report = section.finding(Code.PROTECTION_RELEASED, statement, notice=True)
            return _loss(was, now, replace(report, quote=quote), releases, what)
        remedy = Remedy(
            "Undo that, or say that it is meant (for the whole page, without the #section): {}",
            (f"{now.command('forget')} --reason TEXT",),
        )
        report = section.finding(Code.PROTECTION_WEAKENED, statement)
        return _loss(was, now, replace(report, quote=quote, remedy=remedy), (), what)


def _loss(
    was: SectionStatus | None,
    now: SectionStatus | None,
    report: Finding,
    releases: tuple[Release, ...],
    what: str,
    needs_person: bool = True,
) -> Change:
    status = now or was
    assert status
    act, subject = Act.WEAKEN, f"the {section_called(status.section.title)}, which {what}"
    if releases:
        act = Act.FORGET if releases[-1].action == "forget" else Act.RELEASE
        subject = f"'{status.section.id}'"
    change = change_to(act, subject, was, status, releases[-1] if releases else what, report)
    return replace(change, path=report.path, line=report.line, now=now, needs_person=needs_person)


def _dropped_keys(was: SectionStatus, now: SectionStatus) -> Iterator[Change]:
    """Give the keys that a section has lost, though its verdict stands."""
    pinned = {*was.page.pin, *was.section.pin} - {"exempt"}  # without which it is guarded more
    lost = {
        name for name in pinned if getattr(was.settings, name) and not getattr(now.settings, name)
    }
    lost |= looser_settings(was.settings, now.settings).keys() - {"exempt"}
    for name in sorted(lost - {"checks"}):
        subject = f"the {section_called(now.section.title)}, which loses `{name}`"
        yield change_to(Act.WEAKEN, subject, was, now, name, None)


def _dropped_checks(was: SectionStatus, now: SectionStatus) -> Iterator[Change]:
    kept = {check.assertion: check for check in checks_of(now)}
    for old in checks_of(was):
        if old.assertion not in kept or (old.result and not kept[old.assertion].result):
            title = title_called(now.section.title)
            message = f'The check "{old.assertion}" on {title}, or its result, is gone.'
            report = now.section.finding(Code.PROTECTION_RELEASED, message, notice=True)
            subject = f'{title}, which loses the check "{old.assertion}" or its result'
            yield change_to(Act.WEAKEN, subject, was, now, old.assertion, report)


def _texts(section: Section) -> list[str]:
    return [block.text for block in section.blocks]


def sentences_of(status: SectionStatus) -> dict[Terms, str]:
    """Give a section's sentences, by their terms."""
    return {terms_of(it.text): it.text for it in Prose(status.section).sentences}


def _is_less_protected(now: SectionStatus, was: SectionStatus) -> bool:
    return was.settings.sealed or now.verdict.looser_than(was.verdict)
