"""Who may write each section: a human pin, then an exemption, then measurement."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from draft_stability.config.rules import Settings
from draft_stability.records.follow import renamed_in_place
from draft_stability.records.ledger import Ledger
from draft_stability.records.model import Approval, Entry
from draft_stability.sections.model import TOP_ID, Page, Section, SectionKey
from draft_stability.sections.prose import text_digest
from draft_stability.sections.words import slug
from draft_stability.site import Site
from draft_stability.verdicts import Verdict


class Basis(Enum):
    PIN = "pin"
    EXEMPTION = "exemption"
    RECORD = "record"
    COMMENT = "comment"
    PARENT = "parent"
    NONE = "none"


@dataclass(frozen=True)
class Standing:
    """What is known about a section before its text is looked at."""

    section: Section
    settings: Settings
    entry: Entry
    """Its own entry in the page's record, empty if it has none."""
    measurement: Entry
    """The entry that gives it a measured verdict: its own, a parent's or a comment record's."""
    measured_by: Basis
    stale: tuple[str, ...] = ()
    """The inputs that have changed since it was measured."""

    @property
    def measured_verdict(self) -> Verdict:
        return self.measurement.verdict or Verdict.UNMEASURED

    @cached_property
    def basis(self) -> Basis:
        if self.settings.owner == "human":
            return Basis.PIN
        return Basis.EXEMPTION if self.settings.exempt else self.measured_by

    @cached_property
    def verdict(self) -> Verdict:
        declared = {Basis.PIN: Verdict.HUMAN, Basis.EXEMPTION: Verdict.EXEMPT}
        return declared.get(self.basis, self.measured_verdict)

    @cached_property
    def text_digest(self) -> str:
        return text_digest(self.section)

    @cached_property
    def approval(self) -> Approval | None:
        """The sign-off, if it covers the present text."""
        approval = self.entry.approval
        return approval if approval and approval.text == self.text_digest else None

    @property
    def approval_has_lapsed(self) -> bool:
        return self.entry.approval is not None and self.approval is None


Standings = Mapping[SectionKey, Standing]


class _Bequest(NamedTuple):
    """A protected verdict, and the subheadings that it does not reach."""

    entry: Entry
    spared: frozenset[str]


def standings_of(site: Site, ledger: Ledger) -> dict[SectionKey, Standing]:
    return {
        standing.section.key: standing
        for page in site.pages.values()
        for standing in _page_standings(site, ledger, page)
    }


def _page_standings(site: Site, ledger: Ledger, page: Page) -> Iterator[Standing]:
    page_keys: dict[str, Any] = {}
    for rule in site.options.rules:
        if rule.covers(page.name):
            page_keys.update(rule.keys)
    page_keys.update(page.pin)
    handed_down: dict[str | None, dict[str, Any]] = {None: {}}
    bequests: dict[str | None, _Bequest] = {}
    for section in page.sections:
        from_above = handed_down[section.parent]
        keys = {**page_keys, **from_above, **section.pin}
        if from_above.get("owner") == "human":
            keys["owner"] = "human"
        # The text above the first heading stands over all headings.
        handed_down[None if section.id == TOP_ID else section.id] = {
            key: keys[key]
            for key in ("owner", "exempt", "contact")
            if key in from_above or key in section.pin
        }
        filed = ledger.entries.get(section.key)
        entry = filed.entry if filed else Entry()
        measurement, basis = _measurement(ledger, section, entry, bequests.get(section.parent))
        if basis is Basis.PARENT:
            bequests[section.id] = bequests[section.parent]
        elif basis is Basis.RECORD and entry.protected:
            bequests[section.id] = _Bequest(entry, _spared(entry, page, section))
        yield Standing(section, Settings(**keys), entry, measurement, basis)


def _measurement(
    ledger: Ledger, section: Section, entry: Entry, bequest: _Bequest | None
) -> tuple[Entry, Basis]:
    comment = None if entry.releases else ledger.comment_entries.get(section.key)
    claimed = comment.entry.verdict if comment else None
    if comment and claimed and (entry.verdict is None or entry.verdict.looser_than(claimed)):
        return comment.entry, Basis.COMMENT
    if entry.verdict:
        return entry, Basis.RECORD
    if bequest and not entry.releases and slug(section.title) not in bequest.spared:
        return bequest.entry, Basis.PARENT
    return entry, Basis.NONE


def heading_path(standings: Standings, section: Section) -> str:
    title = section.title or f"{section.page} (introduction)"
    if section.parent is None:
        return title
    return f"{heading_path(standings, standings[section.page, section.parent].section)} > {title}"


def subheading_slugs(page: Page, section: Section) -> list[str]:
    return [slug(below.title) for below in page.below(section)]


def _spared(entry: Entry, page: Page, section: Section) -> frozenset[str]:
    """The subheadings that were there at measurement, under their names then and now."""
    if not entry.subheadings:
        return frozenset()
    renamed = renamed_in_place(entry.subheadings, subheading_slugs(page, section))
    return frozenset((*entry.subheadings, *renamed.values()))
