"""A backend that replays stored, model-written replies, so that the example needs no key."""

import re
from pathlib import Path

TRACES = Path(__file__).with_name("traces")


def reply(prompt: str) -> str:
    """Give a section's look-ups, and once the prompt holds their answers, its result."""
    heading = re.search(r"^<<<\w+ section .*?([\w ]+)$", prompt, re.MULTILINE)
    stored = TRACES / f"{'-'.join(heading[1].lower().split())}.txt"
    if not stored.exists():
        return "NONE"
    lookups, result = stored.read_text(encoding="utf-8").split("\n\n")
    return result if re.search(r"^<<<\w+ (READ|DEF|SEARCH): ", prompt, re.MULTILINE) else lookups
