"""Which sections to measure, and what each is drafted from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, partial

from draft_stability.config.options import Options
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses, heading_path
from draft_stability.measure.prompt import NO_BRIEF
from draft_stability.model.page import Section
from draft_stability.model.paths import Paths
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Draft
from draft_stability.sources.definitions import Excerpt
from draft_stability.sources.finder import Found, SourceFinder
from draft_stability.sources.inputs import brief_inputs, site_inputs
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown


class Scope(Enum):
    """Which sections a run measures. Each takes in the one before it."""

    MISSING = 0
    STALE = 1
    KEPT = 2
    """Also verdicts that were kept although the latest drafts would loosen them."""
    ALL = 3


@dataclass(frozen=True)
class Job:
    """One section to measure, with all that goes into its prompt."""

    section: Section
    heading: str
    brief: str
    sources: Found
    inputs: Mapping[str, str]
    """The digests of what it is drafted with, apart from its sources."""
    search_again: Callable[[Sequence[str]], list[Excerpt]]
    """Gives further excerpts that may answer some open questions."""
    behind_drafts: Callable[[Found, Sequence[str]], list[Excerpt]]
    """Gives those of its sources that some drafts rest on."""
    rewordings: tuple[str, ...] = ()
    """Other wordings of the brief to draft from as well."""
    first_drafts: tuple[Draft, ...] = ()
    """In a second round, those of the first, which stay as evidence."""

    @cached_property
    def files(self) -> dict[str, str]:
        """The text of its sources, by path."""
        return self.sources.as_files()

    @property
    def stated_brief(self) -> str:
        """The brief, or the stock one that the prompt gives in its place."""
        return self.brief or NO_BRIEF


@dataclass
class Plan:
    """The work of one run."""

    jobs: list[Job] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many sections were passed over, by reason."""


def make_plan(
    paths: Paths, options: Options, statuses: Statuses, sections: Iterable[Section], scope: Scope
) -> Plan:
    """Choose the sections to measure. Bad sources raise here, before any call is paid for."""
    plan = Plan()
    pages = {status.page.name: status.page for status in statuses.values()}
    finder = SourceFinder(SourceLibrary(paths), pages, options.source_budget, options.rules)
    for section in sections:
        status = statuses[section.key]
        if reason := _skip_reason(status, scope):
            plan.skipped[reason] += 1
            continue
        page, settings, heading = status.page, status.settings, heading_path(statuses, section)
        try:
            found = finder.for_section(page, section, settings, heading)
        except StabilityError as error:
            raise StabilityError(f"{shown(section.path)}:{section.line}: {error}") from None
        if not found.excerpts:
            plan.skipped["with no code found"] += 1
            continue
        search_again = partial(finder.for_questions, page, settings, known=found.excerpts)
        inputs = brief_inputs(settings) | site_inputs(options)
        plan.jobs.append(
            Job(section, heading, settings.brief, found, inputs, search_again, finder.behind_drafts)
        )
    return plan


def _is_bare_heading(status: SectionStatus) -> bool:
    """Say whether a section has no text, and nothing shows that it is waiting for some."""
    section = status.section
    if section.has_text or not {"sources", "brief"}.isdisjoint(section.pin):
        return False
    return bool(status.page.below(section)) or not status.settings.brief


def _skip_reason(status: SectionStatus, scope: Scope) -> str | None:
    """Say why a run of this scope passes over a section, or give None to measure it."""
    if status.basis is Basis.PIN:
        return "pinned `owner: human`"
    if status.basis is Basis.EXEMPTION:
        return "exempt"
    if not status.settings.sources:
        return "with no sources"
    entry = status.entry
    if entry.verdict is None and status.section.is_reference:
        return "generated from docstrings"
    if entry.verdict is None and _is_bare_heading(status):
        return "with only a heading"
    if entry.verdict in (None, Verdict.UNMEASURED):
        needed = Scope.MISSING
    elif status.stale:
        needed = Scope.STALE
    else:
        needed = Scope.KEPT if entry.latest_verdict else Scope.ALL
    return None if needed.value <= scope.value else "up to date"
