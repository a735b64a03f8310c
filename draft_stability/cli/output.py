"""Printing for people and for programs."""

import json
import re
from collections.abc import Sequence
from typing import Any

from draft_stability.findings import printable
from draft_stability.measurements import Outcome


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def print_result(output_format: str, data: Any, *lines: str) -> None:
    if output_format == "json":
        print_json(data)
    else:
        print(*map(printable, lines), sep="\n")


def figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else re.sub('y$', 'ie', noun) + 's'}"


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    entry = outcome.entry
    return {
        "page": outcome.section.page,
        "id": outcome.section.id,
        "verdict": entry.verdict and entry.verdict.value,
        "previous_verdict": outcome.before.value,
        "latest_verdict": entry.latest_verdict and entry.latest_verdict.value,
        "stability": entry.stability,
    }


def print_outcomes(outcomes: Sequence[Outcome]) -> None:
    rows = [
        (
            f"{outcome.section.page}#{outcome.section.id}",
            outcome.entry.verdict.short if outcome.entry.verdict else "-",
            figure(outcome.entry.stability),
            _change(outcome),
        )
        for outcome in outcomes
    ]
    print_table(("SECTION", "VERDICT", "SCORE", "CHANGE"), rows)


def _change(outcome: Outcome) -> str:
    if looser := outcome.entry.latest_verdict:
        return f"kept; --release would loosen it to {looser.short}"
    return "none" if outcome.entry.verdict is outcome.before else f"was {outcome.before.short}"
