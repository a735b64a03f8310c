"""The error that users see as a message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class StabilityError(Exception):
    """The job cannot be done. The message names the cause."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    known = list(choices)
    if nearest := get_close_matches(str(word).lower(), known, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not known:
        return "There are none."
    return f"Choose from: {', '.join(known[:20])}{', …' if len(known) > 20 else ''}."
