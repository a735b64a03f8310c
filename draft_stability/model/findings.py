"""Everything that is reported, with what to do about it. A finding fails a strict build."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from draft_stability.config.codes import Code
from draft_stability.util import errors
from draft_stability.util.errors import Command, StabilityError
from draft_stability.util.errors import Remedy as Remedy
from draft_stability.util.files import FileError, shown

ConfigFinder = Callable[[None], Path]
"""Finds the config file that a command takes when it is given no `-f`."""

_Text = TypeVar("_Text", Command, str)
_COMMAND_START = re.compile(r"draft-stability [a-z]+")


def _as_command(command: str) -> Command:
    if isinstance(command, Command):
        return command
    _, verb, *arguments = shlex.split(command)
    return Command(verb, tuple(arguments))


def run_this(lead: str, command: str) -> Remedy:
    """Make a remedy that ends in its one command."""
    return errors.run_this(lead, _as_command(command))


def sign_off(lead: str, approve: Command) -> Remedy:
    """Make a remedy that ends in an approval."""
    return run_this(lead, approve.plus("--by", "NAME", "--reason", "TEXT"))


def target(path: Path, section: str | None = None) -> str:
    """Write a file, or one of its sections, as a command's argument."""
    word = f"{shown(path)}#{section}" if section else shown(path)
    return f"./{word}" if word.startswith("-") else word


def shell_path(path: Path, section: str | None = None) -> str:
    """Write a file, or one of its sections, as a single word for a shell."""
    return shlex.quote(target(path, section))


def config_flag(config_file: Path, find_config: ConfigFinder) -> str:
    """Give the `-f` that a command needs to reach a config file from here, if it needs one."""
    with suppress(StabilityError):
        if find_config(None).resolve() == config_file.resolve():
            return ""
    return f"-f {shell_path(config_file)}"


def with_flag(text: _Text, flag: str) -> _Text:
    """Add a flag to the first command in one of our own texts, unless it is there."""
    if isinstance(text, Command):
        return text.flagged(flag)
    if flag in text:
        return text
    return _COMMAND_START.sub(lambda start: f"{start[0]} {flag}", text, count=1)


# How far to look for a space at which to cut a text.
_WORD_LENGTH = 20
_LINE_LENGTH = 300
_ENDS_IN_COMMAND = re.compile(
    # Looking for the command first saves trying every full stop where there is none.
    r"(?=.*run: draft-stability [a-z]+\Z)(.*\.) (.*run): (draft-stability [a-z]+)",
    re.DOTALL,
)


class Edit(NamedTuple):
    """A sentence, a table's row or a line of code, before and after. It may be new, or removed."""

    before: str = ""
    after: str = ""
    note: str = ""
    """A sentence that says what changed, where the words do not show it."""


@dataclass(frozen=True)
class Finding:
    """One report, at a line of a file."""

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
    change: str = ""
    """What happened to the code behind the excerpt, to follow "It"."""
    remedy: Remedy = field(default_factory=Remedy)
    edits: tuple[Edit, ...] = ()

    @classmethod
    def unreadable(cls, error: FileError) -> "Finding":
        """Report a stored file that cannot be read."""
        cause, remedy = error.cause, error.remedy
        if found := _ENDS_IN_COMMAND.fullmatch(cause):
            cause, lead, command = found.groups()
            remedy = run_this(lead, command)
        statement = f"Nothing that this file guards can be checked: {cause}"
        return cls(Code.RECORD_UNREADABLE, error.path, error.line or 1, statement, remedy=remedy)

    @property
    def message(self) -> str:
        """The whole report, for where it stands alone: what happened, and what to do."""
        parts = (
            f'{self.statement}: "{self.excerpt}"' if self.excerpt else self.statement,
            in_a_line(self.edits),
            self.evidence and f"Evidence: {self.evidence}.",
            self.change and f"It {self.change}.",
            str(self.remedy),
        )
        return " ".join(filter(None, parts))

    @property
    def location(self) -> str:
        """The file and line, as editors read them."""
        return f"{shown(self.path)}:{self.line}"

    def __str__(self) -> str:
        return printable(f"{self.location}: {self.message} [{self.code.value}]")


def edit_lines(edits: Sequence[Edit], limit: int = 5) -> list[tuple[str, str]]:
    """Give the first few edits as labels and texts. Our own sentences have no label."""
    lines = []
    for before, after, note in edits[:limit]:
        if before == after:
            sides = {"Moved": after}
        elif before and after:
            sides = {"Before": before, "After": after}
        else:
            sides = {"Removed": before, "New": after}
        pairs = enumerate(zip(before, after, strict=False))
        start = next((at for at, (old, new) in pairs if old != new), min(len(before), len(after)))
        start = 0 if before == after else start
        lines += [(label, shortened(text, _LINE_LENGTH, start)) for label, text in sides.items()]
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


def command_for(verb: str, page: Path, section: str | None = None) -> Command:
    """Suggest a command that acts on a page, or on one of its sections."""
    return Command(verb, (target(page, section),))


def with_config(
    reports: Iterable[Finding], config_file: Path, find_config: ConfigFinder
) -> list[Finding]:
    """Add `-f` to the reports' commands, if they would not find this config file from here."""
    reports = list(reports)
    if not any(report.remedy.commands for report in reports):
        return reports
    flag = config_flag(config_file, find_config)
    return [replace(report, remedy=report.remedy.flagged(flag)) for report in reports]


def section_called(title: str, kind: str = "") -> str:
    """Name a section after "the", as in "HUMAN section 'Limits'". It may have no title."""
    name = f"section '{title}'" if title else "text above the first heading"
    return f"{kind} {name}".lstrip()


def title_called(title: str) -> str:
    """Name a section by its title alone, in quotes. It may have none."""
    return f"'{title}'" if title else f"the {section_called(title)}"


def shortened(text: str, length: int, keep: int = 0) -> str:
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
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def reported_once(equals: Sequence[Finding]) -> Finding:
    """Give the first of some reports that have one cause, and count the others in it."""
    first, *others = equals
    note = f"Shown in {len(equals)} sections. "
    return replace(first, statement=note + first.statement) if others else first
