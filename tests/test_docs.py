"""The reference tables name exactly what the code has."""

import json
import re
from argparse import _SubParsersAction
from pathlib import Path

import pytest

import draft_stability
from draft_stability.cli import build_parser
from draft_stability.config.history import known_agents
from scripts.reference_tables import updated_pages

ROOT = Path(__file__).parents[1]


def documented(page, heading):
    """The name that starts each row of the table under a heading."""
    text = (ROOT / "docs/reference" / f"{page}.md").read_text(encoding="utf-8")
    section = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line for line in section.split("\n") if line.startswith("|")][2:]
    return sorted(re.match(r"\|\s*`?([^\s`|]*)", row)[1] for row in rows)


def commands():
    [group] = (item for item in build_parser()._actions if isinstance(item, _SubParsersAction))
    return group.choices


def long_flags():
    actions = (
        item for parser in (build_parser(), *commands().values()) for item in parser._actions
    )
    flags = {flag for item in actions for flag in item.option_strings if flag.startswith("--")}
    return flags - {"--help"}


def schema(name):
    path = ROOT / "draft_stability/records/schemas" / f"{name}.schema.json"
    return json.loads(path.read_text(encoding="utf-8"))


def fields(shape, prefix=""):
    for name, inner in shape.get("items", shape).get("properties", {}).items():
        yield prefix + name
        yield from fields(inner, f"{prefix}{name}.")


TABLES = {
    ("commands", "Subcommands"): commands(),
    ("commands", "Flags"): long_flags(),
    ("records", "Record fields"): list(fields(schema("record"))),
    ("records", "Entry fields"): list(fields(schema("record")["$defs"]["entry"])),
    ("records", "Drafts file fields"): list(fields(schema("drafts"))),
    ("records", "Baseline fields"): list(fields(schema("baseline"))),
}


@pytest.mark.parametrize(("page", "heading"), TABLES)
def test_table_matches_the_code(page, heading):
    assert documented(page, heading) == sorted(TABLES[page, heading])


def test_the_generated_tables_are_up_to_date():
    for path, text in updated_pages():
        assert path.read_text(encoding="utf-8") == text, "Run `make reference`."


def test_every_agent_that_can_be_removed_is_named():
    text = (ROOT / "docs/history.md").read_text(encoding="utf-8")
    [row] = re.findall(r"^\| `remove` \|(.*)", text, re.MULTILINE)
    assert sorted(re.findall(r"`([^`]+)`", row)) == sorted(known_agents())


def test_every_public_name_is_documented():
    manual = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/**/*.md"))
    for name in draft_stability.__all__:
        assert getattr(draft_stability, name).__name__ == name
        assert f"`{name}`" in manual
