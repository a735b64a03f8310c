"""The `report` command's summary of a site, or of one change to it.

`report.py` gathers the facts, `document.py` words them, and `formats.py` renders the words.
"""


def counted(count: int, noun: str) -> str:
    """Put a number before a noun, which is plural unless the number is 1."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
