"""Which sections to measure, and what each is drafted from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from draft_stability.errors import StabilityError
from draft_stability.files import shown
from draft_stability.gate.ownership import Basis, Standing, Standings, heading_path
from draft_stability.sampling.inputs import section_inputs, site_inputs
from draft_stability.sampling.narrowing import Narrower
from draft_stability.sampling.prompt import NO_BRIEF
from draft_stability.sampling.sources import SourceLibrary
from draft_stability.sections.model import Section
from draft_stability.site import Site
from draft_stability.verdicts import Verdict


class Scope(Enum):
    """Each takes in the one before it."""

    MISSING = 0
    STALE = 1
    KEPT = 2
    """Also verdicts that were kept although the latest drafts would loosen them."""
    ALL = 3


@dataclass(frozen=True)
class Job:
    section: Section
    heading: str
    brief: str
    files: Mapping[str, str]
    narrowed: bool
    inputs: Mapping[str, str]
    rewordings: tuple[str, ...] = ()
    """Other wordings of the brief to draft from as well."""

    @property
    def stated_brief(self) -> str:
        """The brief, or the stock one that the prompt gives in its place."""
        return self.brief or NO_BRIEF


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many sections were passed over, by reason."""


def make_plan(site: Site, standings: Standings, sections: Iterable[Section], scope: Scope) -> Plan:
    """Bad sources raise here, before any call is paid for."""
    plan = Plan()
    library, narrower = SourceLibrary(site), Narrower()
    for section in sections:
        standing = standings[section.key]
        if reason := _skip_reason(standing, scope):
            plan.skipped[reason] += 1
            continue
        page, settings = site.pages[section.page], standing.settings
        try:
            files = library.for_page(page, settings.sources).files
        except StabilityError as error:
            raise StabilityError(f"{shown(section.path)}:{section.line}: {error}") from None
        heading = heading_path(standings, section)
        narrowed = sum(map(len, files.values())) > site.options.source_budget
        if narrowed:
            files = narrower.narrow(
                files, f"{heading} {settings.brief}", site.options.source_budget
            )
        inputs = section_inputs(library, page, settings) | site_inputs(site.options)
        plan.jobs.append(Job(section, heading, settings.brief, files, narrowed, inputs))
    return plan


def _skip_reason(standing: Standing, scope: Scope) -> str | None:
    if standing.basis is Basis.PIN:
        return "pinned `owner: human`"
    if standing.basis is Basis.EXEMPTION:
        return "exempt"
    if not standing.settings.sources:
        return "with no sources"
    entry = standing.entry
    if entry.verdict in (None, Verdict.UNMEASURED):
        needed = Scope.MISSING
    elif standing.stale:
        needed = Scope.STALE
    else:
        needed = Scope.KEPT if entry.latest_verdict else Scope.ALL
    return None if needed.value <= scope.value else "up to date"
