"""What gets judged: checks, a file of items, and controls whose meaning is changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from draft_stability.config import values
from draft_stability.config.values import read_with
from draft_stability.gate.checks import assertions_for
from draft_stability.gate.ownership import Statuses, heading_path
from draft_stability.judging.prompts import Question
from draft_stability.model.page import Section
from draft_stability.util.documents import parse_file, parse_json
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text

_REQUIRED = ("response", "unit_test")

NEGATED, SWAPPED = "control_negated", "control_swapped"
_UNRELATED = "Explains how to prune an apple tree in winter."
# How many other items' assertions to try before falling back on the one above.
_MAX_SEARCH = 50


def _id(value: Any) -> str:
    return values.text(str(value) if isinstance(value, int) else value)


def _text_or_nothing(value: Any) -> str:
    return "" if value in (None, "") else values.text(value)


@dataclass(frozen=True)
class Item:
    """A text to judge (`response`) and the assertion that it should satisfy (`unit_test`)."""

    response: str = field(metadata=read_with(values.text))
    unit_test: str = field(metadata=read_with(values.text))
    id: str = field(default="", metadata=read_with(_id))
    query: str = field(default="", metadata=read_with(_text_or_nothing))
    label: float | None = field(
        default=None, metadata=read_with(values.optional(values.number(-1000, 1000)))
    )
    """A known score, which an audit compares the judge's with."""
    rubric: str = field(default="", metadata=read_with(_text_or_nothing))
    reference: str = field(default="", metadata=read_with(_text_or_nothing))
    """A response that deserves full marks, which an audit shows the judge with the rubric."""

    def asked_as(self, assertion: str) -> Question:
        """Build the question that asks whether this item's text satisfies the given assertion."""
        return Question(self.query, self.response, assertion)


def site_items(statuses: Statuses, sections: Iterable[Section]) -> dict[Item, Section]:
    """Build an item for each check on each section, and map it to that section."""
    return {
        Item(
            response=_text_of(section),
            unit_test=assertion,
            id=f"{section.address}: {assertion}",
            query=f"Write the documentation section: {heading_path(statuses, section)}",
        ): section
        for section in sections
        for assertion in assertions_for(statuses[section.key])
    }


def read_items(path: Path) -> list[Item]:
    """Read the items to judge from a JSON file, giving an id to each that has none."""
    listed = parse_file(path, read_text(path), parse_json)
    try:
        rows = values.list_of(_item_keys)(listed)
    except StabilityError as error:
        raise FileError(path, str(error)) from None
    items = [Item(**{"id": f"item-{number}", **keys}) for number, keys in enumerate(rows, 1)]
    if len({item.id for item in items}) < len(items):
        raise FileError(path, "two items have the same id.")
    return items


def controls_for(items: Sequence[Item]) -> dict[Item, dict[str, str]]:
    """Make a negated and an unrelated assertion for each item, to test the judge with.

    They are made without a model, so that a poor judge cannot write itself easy ones.
    """
    own = {(item.response, item.unit_test) for item in items}
    assertions = list(dict.fromkeys(item.unit_test for item in items))
    found = {}
    for index, item in enumerate(items):
        # From far away in the list, where checks are least likely to be about the same thing.
        start = index + len(assertions) // 2
        others = (assertions[(start + step) % len(assertions)] for step in range(_MAX_SEARCH))
        swapped = next((text for text in others if (item.response, text) not in own), _UNRELATED)
        negated = f"It is NOT true of the response that: {item.unit_test}"
        found[item] = {NEGATED: negated, SWAPPED: swapped}
    return found


def _item_keys(value: Any) -> Mapping[str, Any]:
    keys = values.read_keys(value, values.readers_of(Item))
    if missing := [name for name in _REQUIRED if name not in keys]:
        raise StabilityError(f"'{missing[0]}' is missing.")
    return keys


def _text_of(section: Section) -> str:
    blocks = (f"```\n{block.text}\n```" if block.code else block.text for block in section.blocks)
    return "\n\n".join(blocks)
