"""The error that users see as a message, what to do about it, and the limits on input."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_NESTING = 32
MAX_YAML_NODES_FROM_ALIASES = 10_000
MAX_DRAFTS_PER_MEASUREMENT = 100
MAX_DRAFT_CHARACTERS = 100_000
MAX_REWORDINGS = 8

_MAX_CHOICES_SHOWN = 20


class Command(str):
    """One of our commands, to suggest. As text it is safe to paste into a shell."""

    verb: str
    arguments: tuple[str, ...]
    flag: str

    def __new__(cls, verb: str, arguments: tuple[str, ...] = (), flag: str = "") -> "Command":
        """Make a command."""
        words = "draft-stability", verb, flag, *map(_quoted, arguments)
        self = super().__new__(cls, " ".join(filter(None, words)))
        self.verb, self.arguments, self.flag = verb, arguments, flag
        return self

    def __getnewargs__(self) -> tuple[str, tuple[str, ...], str]:  # type: ignore[override]
        return self.verb, self.arguments, self.flag

    def plus(self, *arguments: str) -> "Command":
        """Add arguments."""
        return Command(self.verb, (*self.arguments, *arguments), self.flag)

    def flagged(self, flag: str) -> "Command":
        """Add the `-f` that reaches the site's config from here, which may be none."""
        return Command(self.verb, self.arguments, flag)


class Remedy(NamedTuple):
    """Some advice, with a `{}` in the place of each of its commands."""

    advice: str = ""
    commands: tuple[Command, ...] = ()

    def flagged(self, flag: str) -> "Remedy":
        """Add `-f` to each command."""
        return Remedy(self.advice, tuple(command.flagged(flag) for command in self.commands))

    def __str__(self) -> str:
        return self.advice.format(*self.commands)


NO_REMEDY = Remedy()


class StabilityError(Exception):
    """The job cannot be done. The message names the cause."""

    def __init__(self, message: str, remedy: Remedy = NO_REMEDY) -> None:
        super().__init__(message)
        self.message, self.remedy = message, remedy

    def text(self, flag: str = "") -> str:
        """Give the message and the remedy, whose commands get a `-f` flag."""
        return " ".join(filter(None, (self.message, str(self.remedy.flagged(flag)))))

    def __str__(self) -> str:
        return self.text()


def run_this(lead: str, command: Command) -> Remedy:
    """Make a remedy that ends in its one command."""
    return Remedy(lead.replace("{", "{{").replace("}", "}}") + ": {}", (command,))


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """Give the choice that a misspelt word most likely means, if any is near."""
    return next(iter(get_close_matches(str(word).lower(), list(choices), n=1)), None)


def suggestion(word: object, choices: Iterable[str], prefix: str = "") -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    known = list(choices)
    if (meant := nearest(word, known)) is not None:
        return f"Did you mean '{prefix}{meant}'?"
    if not known:
        return "There are none."
    more = ", …" if len(known) > _MAX_CHOICES_SHOWN else ""
    return f"Choose from: {', '.join(known[:_MAX_CHOICES_SHOWN])}{more}."


def _quoted(argument: str) -> str:
    option, equals, value = argument.partition("=")
    if equals and option.startswith("--"):
        return f"{shlex.quote(option)}={shlex.quote(value)}"
    return shlex.quote(argument)
