"""Write the manual's lists of options, keys, labels and codes from their declarations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from draft_stability.config.backend import Backend
from draft_stability.config.codes import Code
from draft_stability.config.labels import LABELS
from draft_stability.config.options import Options
from draft_stability.config.rules import Settings

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Write a Markdown table."""
    header_line, *row_lines = (f"| {' | '.join(row)} |\n" for row in (header, *rows))
    separator = "|---" * len(header) + "|\n"
    return "".join([header_line, separator, *row_lines])


def default_of(key: "Field[Any]") -> str:
    """Spell a key's default as users would type it."""
    if shown := key.metadata["default_shown"]:
        return str(shown)
    if isinstance(key.default, bool | int | float | str) and key.default != "":
        return f"`{str(key.default).lower()}`"
    return "none"


def keys_table(title: str, shape: type) -> str:
    """Write the table of the keys that a dataclass declares."""
    rows = ((f"`{key.name}`", default_of(key), key.metadata["meaning"]) for key in fields(shape))
    return table((title, "Default", "Meaning"), rows)


def code_entry(code: Code) -> str:
    """Write a code under a heading of its own, so that search and links can reach it."""
    return (
        f"\n## `{code.value}`\n\n*{code.severity.text.capitalize()}.* {code.cause} {code.advice}\n"
    )


def options_page(text: str) -> str:
    """Make the first table under each heading afresh."""
    labels = ((f"`{name}`", words) for name, words in LABELS.items())
    tables = {
        "Plugin options": keys_table("Option", Options),
        "Keys": keys_table("Key", Settings),
        "Backend keys": keys_table("Key", Backend),
        "Labels": table(("Label", "Default"), labels),
    }
    for heading, fresh in tables.items():
        old = re.compile(r"(?m)(^\|.*\n)+").search(text, text.index(f"\n## {heading}\n"))
        assert old, f"There is no table under '{heading}'."
        text = text[: old.start()] + fresh + text[old.end() :]
    return text


def findings_page(text: str) -> str:
    """Keep the page's opening, and list the codes after it."""
    return text.split("\n## ")[0] + "".join(map(code_entry, Code))


def updated_pages() -> Iterator[tuple[Path, str]]:
    """Give each generated page with the text that it should have."""
    for name, update in {"options.md": options_page, "findings.md": findings_page}.items():
        yield REFERENCE / name, update((REFERENCE / name).read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path, content in updated_pages():
        path.write_text(content, encoding="utf-8")
