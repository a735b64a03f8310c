"""Recognising our comments, and reading pins as people type them.

Near misses count too, since a pin that was passed over would drop protection in silence.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from draft_stability.config.codes import Code
from draft_stability.config.rules import SETTING_READERS, Keys, read_pin
from draft_stability.model.findings import Finding
from draft_stability.model.page import Comment
from draft_stability.util.documents import parse_yaml
from draft_stability.util.errors import StabilityError, nearest

_KEYS = "|".join(SETTING_READERS)
_KEY = rf"""\{{?\s{{0,40}}["']?(?:{_KEYS})["']?\s{{0,40}}[:=]"""
# Our name with letters dropped, doubled or swapped, or with a wrong one near its end.
PIN_NAME = r"(?:draft[-_ ]?)?(?:s[stabily]{6,10}|stab[a-z]{3,7})(?:[-_ ]pin)?"
_EXACT_NAME = r"stability(?:\s*:|\s*(?=\{)|\s+(?=\w+\s*:))"
_NEAR_NAME_AND_KEY = rf"{PIN_NAME}\s{{0,40}}[:=]{{0,2}}\s{{0,40}}(?={_KEY})"
# `owner: human` or `sealed: true`, under any name or none.
_WHAT_ONLY_A_PIN_SAYS = (
    r"(?:\w[\w-]{0,30}: ?)?(?=\{? ?(?:owner: ?human|sealed: ?true) ?(?:[,}\n]|--|-?\Z))"
)
_PIN = re.compile(
    rf"[-\s]*(?:{_EXACT_NAME}|{_NEAR_NAME_AND_KEY}|{_WHAT_ONLY_A_PIN_SAYS})", re.IGNORECASE
)
RECORD_START = r"draft-stability\s+record\b"
_RECORD = re.compile(rf"\s*{RECORD_START}", re.IGNORECASE)
# A comment that opens a text or ends it. Typography may have joined its dashes.
_COMMENT_AS_TEXT = re.compile(r"^<!(?:--|–|—)| <!(?:--|–|—)(?=[^<>`]*>$)")
_PIN_VALUE = re.compile(rf"\s*(?:{_KEY}|(?:human|sealed|exempt)\s*$)", re.IGNORECASE)
_PROTECTING = {"owner": "human", "sealed": True}


def is_pin_name(name: str) -> bool:
    """Say whether a name is that of a pin, or a near miss of it."""
    return bool(re.fullmatch(PIN_NAME, name, re.IGNORECASE))


def is_our_comment(text: str) -> bool:
    """Say whether a comment is meant as a pin or as a comment record."""
    return bool(_PIN.match(text) or _RECORD.match(text))


def pin_in_comment(text: str) -> str | None:
    """Give the keys of a comment as they were typed, if it is meant as a pin."""
    start = _PIN.match(text)
    # A comment that is closed with three dashes ends in one.
    return text[start.end() :].rstrip("-") if start else None


def pin_in_front_matter(name: str, typed: str) -> str | Keys | None:
    """Give a value of the front matter, if it is meant as a pin.

    A site may use the same name for its own ends, as in `stability: experimental`.
    """
    if not is_pin_name(name):
        return None
    with suppress(StabilityError):
        value = parse_yaml(typed)
        if isinstance(value, Mapping) and any(nearest(key, SETTING_READERS) for key in value):
            return value
    return typed if _PIN_VALUE.match(typed) else None


def is_pin_shown_as_text(text: str) -> bool:
    """Say whether a heading or block shows a pin that the host did not take for a comment."""
    if "<!" in text and any(_PIN.match(text, at.end()) for at in _COMMENT_AS_TEXT.finditer(text)):
        return True
    return text[:16].lower().startswith((".. stability: ", ".. stability:: "))


def read_pins(pins: Iterable[Comment], section_id: str, problems: list[Finding]) -> dict[str, Any]:
    """Check a section's pins and merge their keys. Each bad one is added to `problems`."""
    keys: dict[str, Any] = {}
    for pin in pins:
        try:
            keys.update(read_pin(pin.content))
        except StabilityError as error:
            message = f"This stability pin cannot be applied: {error}"
            problems.append(Finding(Code.PIN_INVALID, pin.path, pin.line, message, section_id))
    return keys


def protection_from_above(
    pins: Iterable[Comment], title: str, problems: list[Finding]
) -> dict[str, Any]:
    """Give the protecting keys of pins just above a heading, and report their unclear place."""
    protecting: dict[str, Any] = {}
    for pin in pins:
        keys = read_pins([pin], "", [])
        own = {key: value for key, value in _PROTECTING.items() if keys.get(key) == value}
        protecting |= own
        effect = "protects both sections" if own else "applies to the section above"
        message = (
            f"This pin stands between a section's text and the heading '{title}', so it {effect}. "
            "Move it to just under the heading that it is meant for."
        )
        problems.append(Finding(Code.PIN_INVALID, pin.path, pin.line, message, notice=True))
    return protecting
