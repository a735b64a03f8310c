"""Colour, for a terminal only."""

import os
import sys

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "1;31", "32", "33"


def painted(text: str, style: str) -> str:
    """Give a text in a style, if stdout is a terminal that is meant to show styles."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    # The old Windows console prints the codes as text. Newer terminals set one of these variables.
    if os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys():
        return text
    return f"\x1b[{style}m{text}\x1b[0m" if sys.stdout and sys.stdout.isatty() else text
