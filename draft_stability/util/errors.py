"""The error that users see as a message, and the limits past which input is refused."""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_CHOICES_SHOWN = 20


class StabilityError(Exception):
    """The job cannot be done. The message names the cause."""


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """Give the choice that a misspelt word most likely means, if any is near."""
    return next(iter(get_close_matches(str(word).lower(), list(choices), n=1)), None)


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    known = list(choices)
    if (meant := nearest(word, known)) is not None:
        return f"Did you mean '{meant}'?"
    if not known:
        return "There are none."
    more = ", …" if len(known) > _MAX_CHOICES_SHOWN else ""
    return f"Choose from: {', '.join(known[:_MAX_CHOICES_SHOWN])}{more}."


MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_NESTING = 32
MAX_YAML_NODES_FROM_ALIASES = 10_000
MAX_DRAFTS_PER_MEASUREMENT = 100
MAX_DRAFT_CHARACTERS = 100_000
MAX_REWORDINGS = 8
