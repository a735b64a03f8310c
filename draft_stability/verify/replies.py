"""Reading a model's reply: look-ups, or a result."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

VERBS = ("SEARCH", "DEF", "READ")
# Models like to dress a label as a list item, a heading or bold text.
_LABELLED = re.compile(
    r"[ \t>#\d.)*_`-]{0,8}?([A-Za-z]+)(?:(\*\*|__):|:(\*\*(?= )|__(?= ))?)\s*(.*)"
)
_NONE = re.compile(r"[\s`*_]*none[\s`*_.]*", re.IGNORECASE)
_PLACE = re.compile(r"(?P<path>[^,;`]+?)?[:#,] ?L?(?P<lines>\d+(?: ?[-–] ?L?\d+)?)")


class Request(NamedTuple):
    """One look-up."""

    verb: str
    text: str


@dataclass
class Sorted:
    """One statement of a result, as the model gave it."""

    label: str
    text: str
    places: list[str] = field(default_factory=list)
    fix: str = ""


class Parsed(NamedTuple):
    """All that a reply holds."""

    requests: list[Request]
    statements: list[Sorted]


def parse_reply(reply: str, labels: Collection[str]) -> Parsed | None:
    """Read a reply whose statements have these labels. Give None if it is not in the form.

    Only a reply that is the one word NONE is an empty result, so no other can pass for one.
    """
    parsed = Parsed([], [])
    for line in reply.split("\n"):
        found = _LABELLED.fullmatch(line.strip())
        if not found or not found[4]:
            continue
        label, value = found[1].upper(), found[4]
        if label in VERBS:
            parsed.requests.append(Request(label, _unquoted(value)))
        elif label in labels:
            parsed.statements.append(Sorted(label, value))
        elif label == "SOURCE" and parsed.statements:
            parsed.statements[-1].places += _places(value)
        elif label == "FIX" and parsed.statements:
            parsed.statements[-1].fix = value
    return parsed if any(parsed) or _NONE.fullmatch(reply) else None


def _unquoted(value: str) -> str:
    return re.sub(r"^`([^`]+)`", r"\1", value)


def _places(value: str) -> list[str]:
    """Split `a.py:1-3, 9, b.py:4` into one place for each stretch of lines."""
    places, path = [], ""
    for found in _PLACE.finditer(value):
        path = (found["path"] or "").strip() or path
        places.append(f"{path}:{found['lines']}")
    return places
