"""Which sections to measure."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.measure.material import NO_BRIEF
from draft_stability.model.page import Section
from draft_stability.model.shown import ShownText
from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import has_new_answers
from draft_stability.records.model import Draft, State, Statement
from draft_stability.sources.citations import Citation
from draft_stability.sources.reader import AllowedFiles


class Scope(Enum):
    """Which sections a run measures. Each takes in the one before it."""

    MISSING = 0
    STALE = 1
    """Also those with a new answer."""
    KEPT = 2
    """Also verdicts that were kept although the latest measurement would loosen them."""
    ALL = 3


@dataclass(eq=False)
class Job:
    """One section to measure, with what each step has found out about it."""

    status: SectionStatus
    heading: str
    files: AllowedFiles
    rewordings: tuple[str, ...] = ()
    """Other wordings of the brief to draft from as well."""
    statements: tuple[Statement, ...] = ()
    cited: tuple[Citation, ...] = ()
    """The code that its verdict rests on, unless that is whole files."""
    sources: dict[str, str] = field(default_factory=dict)
    """What the drafter is shown, by path."""
    drafts: dict[str, list[Draft]] = field(default_factory=dict)
    """The usable drafts, by the wording of the brief."""

    @property
    def section(self) -> Section:
        """The section itself."""
        return self.status.section

    @property
    def brief(self) -> str:
        """Its brief, which may be empty."""
        return self.status.settings.brief

    @property
    def stated_brief(self) -> str:
        """The brief, or the stock one that the prompt gives in its place."""
        return self.brief or NO_BRIEF

    @property
    def draft_texts(self) -> dict[str, list[str]]:
        """What each draft says, by the wording of the brief."""
        return {brief: [draft.text for draft in own] for brief, own in self.drafts.items()}

    @property
    def unsourced(self) -> int:
        """How many of its statements neither the code nor a person's answer decides."""
        return sum(
            statement.state is State.UNSOURCED and not self.status.entry.vouches_for(statement)
            for statement in self.statements
        )


@dataclass
class Plan:
    """The work of one run."""

    jobs: list[Job] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many sections were passed over, by reason."""


def _awaits_text(status: SectionStatus) -> bool:
    """Say whether a section with no text is meant to get some: a pin or a brief is there for it."""
    if not {"sources", "brief"}.isdisjoint(status.section.pin):
        return True
    return bool(status.settings.brief) and not status.page.below(status.section)


def skip_reason(scope: Scope, status: SectionStatus) -> str | None:
    """Say why a run of this scope passes over a section, or give None to measure it."""
    if status.basis is Basis.PIN:
        return "pinned `owner: human`"
    if status.basis is Basis.EXEMPTION:
        return "exempt"
    if not status.settings.sources:
        return "with no sources"
    entry, section = status.entry, status.section
    if entry.verdict is None and section.is_reference:
        return "generated from docstrings"
    if entry.verdict is None and not (section.has_text or _awaits_text(status)):
        return "with only a heading"
    # A verdict that needed no drafts rests on the text alone.
    is_rewritten = "text" in entry.inputs and entry.inputs["text"] != ShownText(section).digest
    if entry.verdict in (None, Verdict.UNMEASURED):
        needed = Scope.MISSING
    elif status.stale or is_rewritten or has_new_answers(entry):
        needed = Scope.STALE
    else:
        needed = Scope.KEPT if entry.latest_verdict else Scope.ALL
    return None if needed.value <= scope.value else "up to date"
