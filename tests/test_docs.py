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


def under(page, heading):
    text = (ROOT / "docs/reference" / f"{page}.md").read_text(encoding="utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def documented(heading):
    """The names in the first column of a table of commands or flags."""
    cells = re.findall(r"(?m)^\|([^|]*)", under("commands", heading))
    return {code.split()[0] for code in re.findall(r"`([^`]+)`", " ".join(cells))}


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


def fields(shape):
    for name, inner in shape.get("items", shape).get("properties", {}).items():
        yield name
        yield from fields(inner)


def test_every_command_and_flag_is_listed():
    assert documented("Subcommands") == set(commands())
    assert documented("Flags") - {"-f"} == long_flags()


@pytest.mark.parametrize("name", ["record", "drafts", "baseline"])
def test_every_stored_field_is_named(name):
    shapes = [schema(name), *schema(name).get("$defs", {}).values()]
    named = set(re.findall(r"`(\w+)`", under("records", "Fields")))
    assert {field for shape in shapes for field in fields(shape)} <= named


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
