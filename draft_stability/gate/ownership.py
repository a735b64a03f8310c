"""Who may write each section: a human pin, then an exemption, then measurement."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.rules import Rule, Settings, keys_for
from draft_stability.gate.statements import Standing, standing_in
from draft_stability.model.findings import Finding, command_for
from draft_stability.model.form import form_digests
from draft_stability.model.page import TOP_ID, Page, Pages, Section, SectionKey
from draft_stability.model.prose import text_digest
from draft_stability.model.shown import ShownText
from draft_stability.model.verdicts import Verdict
from draft_stability.records.follow import renamed_in_place
from draft_stability.records.model import Approval, Entry, State
from draft_stability.records.site_records import SiteRecords
from draft_stability.records.upgrade import FORMAT_OF_FORMS, form_as_of
from draft_stability.text.words import slug
from draft_stability.util.errors import NO_REMEDY, Command, Remedy


class Basis(Enum):
    """What a verdict rests on."""

    PIN = "pin"
    """`owner: human`, in a pin or a rule."""
    EXEMPTION = "exemption"
    RECORD = "record"
    COMMENT = "comment"
    """A comment record."""
    PARENT = "parent"
    """The record of a protected heading above, which was measured before this one was added."""
    NONE = "none"


@dataclass(frozen=True)
class SectionStatus:
    """What is known about a section before its text is looked at."""

    page: Page
    section: Section
    settings: Settings
    entry: Entry
    """Its own entry in the page's record, empty if it has none."""
    measurement: Entry
    """The entry that gives it a measured verdict: its own, a parent's or a comment record's."""
    measured_by: Basis
    """Where `measurement` comes from."""
    stale: tuple[str, ...] = ()
    """The inputs that have changed since it was measured, or may have."""
    sources_unreadable: bool = False
    """Whether its sources cannot be read here, so that nothing is known of their changes."""
    statements: tuple[Standing, ...] = ()
    """The traced statements whose words are still on the page, once `assess` has read the code."""
    record_unreadable: bool = False
    """Whether its page has a record that cannot be read, so that it may well have a verdict."""

    @cached_property
    def contradicted(self) -> tuple[Standing, ...]:
        """The contradictions that are neither mended nor dismissed."""
        return tuple(standing for standing in self.statements if standing.is_contradicted)

    @cached_property
    def unsourced(self) -> tuple[Standing, ...]:
        """The statements that neither the code nor a person's answer can decide."""
        # From the entry, since the hook and comparisons ask without reading any source.
        wanted = tuple(each for each in self.entry.statements if each.state is State.UNSOURCED)
        if not wanted:
            return ()
        found = standing_in(ShownText(self.section), replace(self.entry, statements=wanted))
        return tuple(standing for standing in found if standing.statement.state is State.UNSOURCED)

    @property
    def has_binding_text(self) -> bool:
        """Whether some of its sentences, and not all, may be a person's to write."""
        if self.verdict in (Verdict.HUMAN, Verdict.EXEMPT):
            return False
        return self.verdict is Verdict.MODEL_OUTLINE or bool(self.unsourced)

    @property
    def is_traced(self) -> bool:
        """Whether its trace covers all of its present text, and no cited code has changed."""
        is_whole = self.entry.traced == ShownText(self.section).digest
        return is_whole and all(standing.is_current for standing in self.statements)

    @property
    def changed_inputs(self) -> tuple[str, ...]:
        """The inputs that are known to have changed. Sources that cannot be read are not."""
        return tuple(n for n in self.stale if not (self.sources_unreadable and n == "sources"))

    @property
    def measured_verdict(self) -> Verdict:
        """The verdict that the section would have with no pin or exemption."""
        return self.measurement.verdict or Verdict.UNMEASURED

    @cached_property
    def basis(self) -> Basis:
        """What the verdict in force rests on."""
        if self.settings.owner == "human":
            return Basis.PIN
        return Basis.EXEMPTION if self.settings.exempt else self.measured_by

    @cached_property
    def verdict(self) -> Verdict:
        """The verdict in force."""
        declared = {Basis.PIN: Verdict.HUMAN, Basis.EXEMPTION: Verdict.EXEMPT}
        return declared.get(self.basis, self.measured_verdict)

    @cached_property
    def text_digest(self) -> str:
        """The digest of the section's present text."""
        return text_digest(self.section)

    @cached_property
    def approval(self) -> Approval | None:
        """The sign-off, if it covers the present text."""
        approval = self.entry.approval
        if approval is None:
            return None
        # A translation has another form, but its text is judged in the original.
        if not approval.content or self.section.is_translated:
            return approval if approval.text == self.text_digest else None
        content, exact = form_digests(form_as_of(approval.format, self.section))
        holds = exact == approval.exact if self.settings.sealed else content == approval.content
        return approval if holds else None

    def approval_by(self, name: str, reason: str) -> Approval:
        """Make a sign-off of the section as it now is."""
        content = exact = ""
        if not self.section.is_translated:
            content, exact = form_digests(self.section.form())
        sealed = self.settings.sealed
        return Approval(name, reason, self.text_digest, content, exact, sealed, FORMAT_OF_FORMS)

    @property
    def is_approved_in_full(self) -> bool:
        """Whether an approval covers all that readers get, as an older one does not."""
        approval = self.approval
        is_of_form = approval and approval.content and approval.format >= FORMAT_OF_FORMS
        return bool(is_of_form) and not self.section.is_translated

    @property
    def is_protected(self) -> bool:
        """Whether its verdict or a seal protects it."""
        return self.verdict.protected or self.settings.sealed

    @property
    def is_written(self) -> bool:
        """Whether it has text of its own that a source could make wrong."""
        section = self.section
        return section.has_text and not section.is_reference and self.basis is not Basis.EXEMPTION

    @property
    def approval_has_lapsed(self) -> bool:
        """Whether the text has changed since it was approved."""
        return self.entry.approval is not None and self.approval is None

    def command(self, verb: str) -> Command:
        """Suggest a command that acts on this section."""
        return command_for(verb, self.page.path, self.section.id)

    def finding(self, code: Code, message: str, remedy: Remedy = NO_REMEDY, **more: Any) -> Finding:
        """Make a report at its heading."""
        at = self.section
        return Finding.of(code, at.path, at.line, message, remedy, section=at.id, **more)


Statuses = Mapping[SectionKey, SectionStatus]


class _InheritedVerdict(NamedTuple):
    """A protected verdict, and the subheadings that it does not reach."""

    entry: Entry
    spared: frozenset[str]
    """Those that were there at measurement, under their names then and now."""


def statuses_of(
    pages: Pages, rules: Sequence[Rule], records: SiteRecords
) -> dict[SectionKey, SectionStatus]:
    """Work out who may write each section."""
    return {
        status.section.key: status
        for page in pages.values()
        for status in _page_statuses(page, rules, records)
    }


def _page_statuses(
    page: Page, rules: Sequence[Rule], records: SiteRecords
) -> Iterator[SectionStatus]:
    page_keys = {**keys_for(rules, page.name), **page.pin}
    # What each section hands to its subheadings, by its id. None stands for the page.
    handed_down: dict[str | None, dict[str, Any]] = {None: {}}
    inheritable: dict[str | None, _InheritedVerdict] = {}
    unreadable = any(
        error.path in (records.store.record_path(page.name), page.path) for error in records.errors
    )
    for section in page.sections:
        from_above = handed_down[section.parent]
        keys = {**page_keys, **from_above, **section.pin}
        # A subheading's own pin cannot lift the protection of a heading above it.
        if from_above.get("owner") == "human":
            keys["owner"] = "human"
        if from_above.get("sealed"):
            keys["sealed"] = True
        # The text above the first heading stands over all headings.
        handed_down[None if section.id == TOP_ID else section.id] = {
            key: keys[key]
            for key in ("owner", "sealed", "exempt", "contact")
            if key in from_above or key in section.pin
        }
        stored = records.entries.get(section.key)
        entry = stored.entry if stored else Entry()
        measurement, basis = _measurement(records, section, entry, inheritable.get(section.parent))
        if basis is Basis.PARENT:
            inheritable[section.id] = inheritable[section.parent]
        elif basis is Basis.RECORD and entry.protected:
            renamed = renamed_in_place(entry.subheadings, subheading_slugs(page, section))
            spared = frozenset((*entry.subheadings, *renamed.values()))
            inheritable[section.id] = _InheritedVerdict(entry, spared)
        yield SectionStatus(
            page, section, Settings(**keys), entry, measurement, basis, record_unreadable=unreadable
        )


def _measurement(
    records: SiteRecords, section: Section, entry: Entry, inherited: _InheritedVerdict | None
) -> tuple[Entry, Basis]:
    """Pick the entry that gives a section its measured verdict, and say where it is from."""
    comment = None if entry.releases else records.comment_entries.get(section.key)
    claimed = comment.entry.verdict if comment else None
    if comment and claimed and (entry.verdict is None or entry.verdict.looser_than(claimed)):
        return comment.entry, Basis.COMMENT
    if entry.verdict:
        return entry, Basis.RECORD
    if inherited and not entry.releases and slug(section.title) not in inherited.spared:
        return inherited.entry, Basis.PARENT
    return entry, Basis.NONE


def heading_path(statuses: Statuses, section: Section) -> str:
    """Name a section with the headings above it, as in "Uploads > Limits"."""
    title = section.title or f"{section.page} (introduction)"
    if section.parent is None:
        return title
    return f"{heading_path(statuses, statuses[section.page, section.parent].section)} > {title}"


def subheading_slugs(page: Page, section: Section) -> list[str]:
    """List the slugs of all headings below a section."""
    return [slug(below.title) for below in page.below(section)]
