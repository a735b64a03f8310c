"""The order of work on a site: each thing to do, with the command that comes next."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from draft_stability.config.codes import Code
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.gate.review import Review
from draft_stability.model.findings import Finding, title_called
from draft_stability.model.remedies import Remedy
from draft_stability.model.verdicts import Verdict
from draft_stability.text.quotes import questions_holding

_FEWEST_WORDS = 4


@dataclass(frozen=True)
class Task:
    """Something for a person to do or to review."""

    path: Path
    line: int
    section: str | None
    text: str
    advice: str = ""
    """What to do. It leads up to the command, if there is one."""
    command: str = ""
    finding: Finding | None = None
    """The gate's report of it, if there is one."""

    @classmethod
    def at(cls, status: SectionStatus, text: str, advice: str = "", command: str = "") -> "Task":
        """Make a task that points at a section's heading."""
        section = status.section
        return cls(section.path, section.line, section.id, text, advice, command)

    @classmethod
    def of(cls, finding: Finding) -> "Task":
        """Make a task of a finding or notice."""
        text, advice = replace(finding, remedy=Remedy()).message, str(finding.remedy)
        command = next(iter(finding.remedy.commands), "")
        lead = advice.partition(command)[0].strip() if command else advice
        return cls(finding.path, finding.line, finding.section, text, lead, command, finding)


def order_of_work(gate: Review) -> dict[str, list[Task]]:
    """List what is to be done, by kind. What misleads readers today comes first."""

    def tasks_for(code: Code) -> list[Task]:
        return [Task.of(report) for report in gate.reports if report.code is code]

    listed_apart = (Code.CONTRADICTED, Code.STALE)
    return {
        "contradictions": tasks_for(Code.CONTRADICTED),
        "findings": [_to_fix(it) for it in gate.findings if it.code not in listed_apart],
        "questions": list(_questions(gate.statuses)),
        "stale": tasks_for(Code.STALE),
    }


def _to_fix(finding: Finding) -> Task:
    """Make a task of a finding. If its remedy has no command, the next one is `check`."""
    task = Task.of(finding)
    if task.command:
        return task
    advice = f"{task.advice} Once it is mended, run:".strip()
    return replace(task, advice=advice, command="draft-stability check")


def _questions(statuses: Statuses) -> Iterator[Task]:
    for status in statuses.values():
        questions = () if status.verdict is Verdict.EXEMPT else status.entry.unanswered
        for question in questions:
            which = ""
            if len(questions) > 1:
                which = f" --text={shlex.quote(_opening(question, questions))}"
            command = f"{status.command('answer')}{which} --reason TEXT"
            text = f"In {title_called(status.section.title)}: {question}"
            yield Task.at(status, text, "Once it is settled:", command)


def _opening(question: str, questions: Sequence[str]) -> str:
    """Give as few of a question's first words as tell it from the others."""
    words = question.split()
    openings = (" ".join(words[:count]) for count in range(_FEWEST_WORDS, len(words)))
    return next((it for it in openings if questions_holding(it, questions) == [question]), question)
