"""One change to a site, and the kinds of change that there are."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.steps import Step, edits_between
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.model.findings import Edit, Finding, in_a_line, section_called, shortened
from draft_stability.model.shown import lines_of
from draft_stability.model.verdicts import Verdict
from draft_stability.util.errors import NO_REMEDY, Remedy

_MAX_QUESTIONS = 2
_QUESTIONS_LENGTH = 300


class Act(Enum):
    """A kind of change, with its verb in two tenses, and what the command that makes it asks."""

    ADD = "adds", "added"
    EDIT = "changes", "changed"
    MOVE = "moves", "moved"
    DELETE = "deletes", "deleted"
    WEAKEN = "weakens", "weakened"
    LOOSEN = "loosens", "loosened"
    APPROVE = "approves", "approved", "approve a section"
    FORGET = "uses `forget` on", "used `forget` on", "forget a record"
    RELEASE = "uses `--release` on", "used `--release` on", "release a protected section"
    DISMISS = (
        "dismisses a contradiction in",
        "dismissed a contradiction in",
        "dismiss a contradiction",
    )
    ANSWER = "answers a question of", "answered a question of", "close an open question"
    BASELINE = "adds to", "added to", "add to the baseline"

    def __init__(self, does: str, did: str, request: str = "") -> None:
        self.does, self.did, self.request = does, did, request

    @property
    def is_of_text(self) -> bool:
        """Whether it changes what readers get, and not how that is guarded."""
        return self in (Act.ADD, Act.EDIT, Act.MOVE, Act.DELETE)


DECISIONS = {
    "approve": Act.APPROVE,
    "forget": Act.FORGET,
    "--release": Act.RELEASE,
    "dismiss": Act.DISMISS,
    "answer": Act.ANSWER,
    "baseline": Act.BASELINE,
}
"""What only a person may decide, by the command or flag that does it."""


@dataclass(frozen=True)
class Change:
    """One difference between two states of a site."""

    act: Act
    subject: str
    """What it is done to, to follow the act's verb."""
    path: Path | None = None
    line: int = 0
    needs_person: bool = True
    was: SectionStatus | None = None
    now: SectionStatus | None = None
    steps: tuple[Step, ...] = ()
    """The words before and after. If it needs a person, only those that do."""
    detail: str = ""
    """What it does, if that is not to change words."""
    stored: frozenset[Hashable] = frozenset()
    """What a decision put into the records or the config, or what a section lost."""
    contact: str = ""
    report: Finding | None = None
    """What a reviewer is told of it, whoever made it."""

    def finding(
        self, code: Code, statement: str, remedy: Remedy = NO_REMEDY, **more: Any
    ) -> Finding:
        """Make a report at its place."""
        assert self.path
        more |= {"edits": self.edits, "section": self.status.section.id if self.guard else None}
        return Finding.of(code, self.path, self.line, statement, remedy, **more)

    def telling(
        self, code: Code, statement: str, remedy: Remedy = NO_REMEDY, quote: str = ""
    ) -> "Change":
        """Give it a report for the reviewer."""
        return replace(self, report=self.finding(code, statement, remedy, quote=quote))

    @property
    def guard(self) -> SectionStatus | None:
        """The state of its section by which it is judged, if it is about one."""
        return guard_of(self.was, self.now) if self.was or self.now else None

    @property
    def status(self) -> SectionStatus:
        """The section that it is about: as it is, or else as it was."""
        status = self.now or self.was
        assert status
        return status

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        """The lines in which its steps were taken."""
        if self.detail or not self.act.is_of_text:
            return ()
        old, new = (lines_of(status.section) if status else [] for status in (self.was, self.now))
        return tuple(edits_between(old, new, self.steps))

    @property
    def proposal(self) -> str:
        """What it does, to follow "It"."""
        detail = self.detail or in_a_line(self.edits)
        return f"{self.act.does} {self.subject}" + (detail and f" ({detail})")

    @property
    def outcome(self) -> str:
        """What became of its section's text, as a sentence that names no author."""
        what = {Act.ADD: "is new", Act.DELETE: "was removed"}.get(self.act, "changed")
        detail = f": {self.detail}" if self.detail else ""
        return f"{self.subject[0].upper()}{self.subject[1:]} {what}{detail}."

    @property
    def reason(self) -> str:
        """Why it is a person's to make."""
        status = self.guard
        if status is None or not self.act.is_of_text:
            return "Only a person may do that."
        if status.settings.sealed:
            return "It must stay exactly as a person approved it."
        if status.verdict is Verdict.MODEL_OUTLINE:
            unsourced = ", and what no code supports" if status.unsourced else ""
            return (
                f"A person writes its limits, guarantees and defaults{unsourced}. "
                "You may edit the rest."
            )
        if status.verdict is not Verdict.HUMAN:
            return "No code supports that statement, so a person writes it. You may edit the rest."
        if status.basis is Basis.PIN:
            return "A person must write it: a rule or pin says `owner: human`."
        questions = " ".join(status.measurement.unanswered[:_MAX_QUESTIONS])
        still_open = f" Still open: {shortened(questions, _QUESTIONS_LENGTH)}" if questions else ""
        return f"A person must write it, since its sources do not settle it.{still_open}"


def guard_of(was: SectionStatus | None, now: SectionStatus | None) -> SectionStatus:
    """Pick the state by which a section's change is judged: the stricter, unless it is released."""
    if was and now:
        is_released = len(now.entry.releases) > len(was.entry.releases)
        is_stricter = now.settings.sealed or (
            was.verdict.looser_than(now.verdict) and not was.settings.sealed
        )
        return now if is_released or is_stricter else was
    status = was or now
    assert status
    return status


def with_protection(status: SectionStatus, title: str) -> str:
    """Name a section after "the", with what protects it."""
    kind = status.verdict.short if status.verdict.protected else ""
    return section_called(title, "sealed" if status.settings.sealed else kind)
