"""The one type for all that is reported, and the wording that reports have in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.config.codes import Code
from draft_stability.util.errors import NO_REMEDY, Command, Remedy, run_this
from draft_stability.util.files import FileError, shown

QUOTE_LENGTH = 200
_LINE_LENGTH = 300
# How far to look for a space at which to cut a text.
_WORD_LENGTH = 20


class Edit(NamedTuple):
    """A sentence, a table's row or a line of code, before and after. It may be new, or removed."""

    before: str = ""
    after: str = ""
    note: str = ""
    """A sentence that says what changed, where the words do not show it."""


class CodeLine(NamedTuple):
    """A line of the project's code, with secrets masked."""

    number: int
    text: str


class CodeChange(NamedTuple):
    """Some lines that a file had at the base, and those that it has in their place."""

    path: str
    """From the project's root, and as the file is called today."""
    old: tuple[CodeLine, ...] = ()
    new: tuple[CodeLine, ...] = ()


@dataclass(frozen=True)
class Finding:
    """One report, at a line of a file. Unless it is a notice, it fails a strict build."""

    code: Code
    path: Path
    line: int
    statement: str
    """What happened."""
    section: str | None = None
    notice: bool = False
    commit: str = ""
    agent: str = ""
    quote: str = ""
    """The words that the report is about."""
    excerpt: str = ""
    """The words to show after the statement: shortened, or with some context."""
    evidence: str = ""
    """The commit, draft or declaration that shows a model's hand."""
    signature: str = ""
    """What marks the commit as an agent's, to follow "commits", as in "signed 'X'"."""
    remedy: Remedy = NO_REMEDY
    edits: tuple[Edit, ...] = ()
    code_changes: tuple[CodeChange, ...] = ()
    """All the changes to the project's code that led to it."""
    statements: tuple[str, ...] = ()
    """All of the section's statements that cite those lines."""
    baseline_item: tuple[tuple[str, str], str, str] | None = None
    """The section, evidence and text of the baseline's entry that would accept it whole."""

    @classmethod
    def of(
        cls,
        code: Code,
        path: Path,
        line: int,
        statement: str,
        remedy: Remedy = NO_REMEDY,
        **more: Any,
    ) -> "Finding":
        """Make a report with its code's severity, unless `notice` is given."""
        more.setdefault("notice", code.severity.is_notice)
        return cls(code, path, line, statement, remedy=remedy, **more)

    @classmethod
    def unreadable(cls, error: FileError) -> "Finding":
        """Report a stored file that cannot be read."""
        statement = f"Nothing that this file guards can be checked: {error.cause}"
        return cls.of(Code.RECORD_UNREADABLE, error.path, error.line or 1, statement, error.remedy)

    @property
    def message(self) -> str:
        """The whole report, for where it stands alone: what happened, and what to do."""
        parts = (
            f'{self.statement}: "{self.excerpt}"' if self.excerpt else self.statement,
            in_a_line(self.edits),
            self.evidence and f"Evidence: {self.evidence}.",
            str(self.remedy),
        )
        return " ".join(filter(None, parts))

    @property
    def location(self) -> str:
        """The file and line, as editors read them."""
        return f"{shown(self.path)}:{self.line}"

    def __str__(self) -> str:
        return printable(f"{self.location}: {self.message} [{self.code.value}]")


def reported_once(equals: Sequence[Finding]) -> Finding:
    """Give the first of some reports that have one cause, and count the others in it."""
    first, *others = equals
    note = f"Shown in {len(equals)} sections. "
    return replace(first, statement=note + first.statement) if others else first


def target(path: Path, section: str | None = None) -> str:
    """Write a file, or one of its sections, as a command's argument."""
    word = f"{shown(path)}#{section}" if section else shown(path)
    return f"./{word}" if word.startswith("-") else word


def command_for(verb: str, page: Path, section: str | None = None) -> Command:
    """Suggest a command that acts on a page, or on one of its sections."""
    return Command(verb, (target(page, section),))


def with_reason(lead: str, decision: Command) -> Remedy:
    """Make a remedy that ends in a person's decision. An approval also needs a name."""
    name = ("--by", "NAME") if decision.verb == "approve" else ()
    return run_this(lead, decision.plus(*name, "--reason", "TEXT"))


def edit_lines(edits: Sequence[Edit], limit: int = 5) -> list[tuple[str, str]]:
    """Give the first few edits as labels and texts. Our own sentences have no label."""
    lines: list[tuple[str, str]] = []
    for before, after, note in edits[:limit]:
        labels = ("Before", "After") if before and after else ("Removed", "New")
        if before == after:
            lines.append(("Moved", shortened(after, _LINE_LENGTH)))
        else:
            lines += zip(labels, where_they_differ(before, after, _LINE_LENGTH), strict=True)
        lines.append(("", note))
    if rest := len(edits[limit:]):
        lines.append(("", f"And {rest} more."))
    return [(label, text) for label, text in lines if text]


def in_a_line(edits: Sequence[Edit]) -> str:
    """Give the first few edits for a message that is one line."""
    lines = edit_lines(edits, limit=3)
    return " ".join(f'{label}: "{text}"' if label else text for label, text in lines)


def printable(text: str) -> str:
    """Replace control characters, so that quoted text cannot steer a terminal or a CI."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def section_called(title: str, kind: str = "") -> str:
    """Name a section after "the", as in "HUMAN section 'Limits'". It may have no title."""
    name = f"section '{title}'" if title else "text above the first heading"
    return f"{kind} {name}".lstrip()


def title_called(title: str) -> str:
    """Name a section by its title alone, in quotes. It may have none."""
    return f"'{title}'" if title else f"the {section_called(title)}"


def where_they_differ(old: str, new: str, length: int) -> tuple[str, str]:
    """Cut two versions of a text down around their first difference."""
    pairs = enumerate(zip(old, new, strict=False))
    first = next((at for at, (was, now) in pairs if was != now), min(len(old), len(new)))
    return shortened(old, length, first), shortened(new, length, first)


def shortened(text: str, length: int = QUOTE_LENGTH, keep: int = 0) -> str:
    """Cut a text down to about `length` characters, around the position `keep`."""
    if len(text) <= length:
        return text
    start = max(0, min(keep - length // 3, len(text) - length))
    end = start + length
    # Between words, unless the script has no spaces.
    if start and " " in text[start : start + _WORD_LENGTH]:
        start = text.index(" ", start) + 1
    if end < len(text) and " " in text[end - _WORD_LENGTH : end]:
        end = text.rindex(" ", 0, end)
    # The brackets around a model's words stay in pairs.
    opened, left_open = (text.rfind("⟦", 0, at) > text.rfind("⟧", 0, at) for at in (start, end))
    kept = "⟦" * opened + text[start:end] + "⟧" * left_open
    return ("…" if start else "") + kept + ("…" if end < len(text) else "")
