"""Printing for people and for programs."""

import json
import re
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from draft_stability.files import shown
from draft_stability.findings import Finding, printable
from draft_stability.gate.checks import Check
from draft_stability.measurements import Outcome
from draft_stability.records.model import Entry, Phrasing, as_data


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


def print_error(message: str) -> None:
    print(printable(f"draft-stability: error: {message}"), file=sys.stderr)


def figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else re.sub('y$', 'ie', noun) + 's'}"


def finding_data(report: Finding) -> dict[str, Any]:
    return {
        "code": report.code.value,
        "path": shown(report.path),
        "line": report.line,
        "section": report.section,
        "message": report.message,
    }


def check_data(check: Check) -> dict[str, Any]:
    return {
        "assertion": check.assertion,
        "state": check.state.value,
        "result": as_data(check.result),
    }


def check_notes(check: Check) -> str:
    if check.result is None:
        return ""
    unread = sum(variant.score is None for variant in check.result.variants)
    counts = {"unreadable": unread, "wordings are stock frames": check.result.framed}
    return "; ".join(
        filter(None, [check.doubt, *(f"{n} {what}" for what, n in counts.items() if n)])
    )


def phrasing_line(phrasing: Phrasing) -> str:
    verdicts = ", ".join(wording.verdict.short for wording in phrasing.wordings)
    return (
        f"Disagreement is {phrasing.within:.2f} within a wording and {phrasing.across:.2f} across "
        f"wordings. The verdict {'hangs' if phrasing.matters else 'does not hang'} on the phrasing"
        + (
            f": {verdicts}, and {phrasing.across_verdict.short} when their drafts are mixed."
            if phrasing.matters
            else "."
        )
    )


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    entry = outcome.entry
    return {
        "page": outcome.section.page,
        "id": outcome.section.id,
        "verdict": entry.verdict and entry.verdict.value,
        "previous_verdict": outcome.before.value,
        "latest_verdict": entry.latest_verdict and entry.latest_verdict.value,
        "stability": entry.stability,
        "phrasing": as_data(entry.phrasing),
    }


def print_outcomes(outcomes: Sequence[Outcome]) -> None:
    rows = [
        (
            f"{outcome.section.page}#{outcome.section.id}",
            outcome.entry.verdict.short if outcome.entry.verdict else "-",
            figure(outcome.entry.stability),
            unsettled(outcome.entry) or "-",
            _change(outcome),
        )
        for outcome in outcomes
    ]
    print_table(("SECTION", "VERDICT", "SCORE", "TO SETTLE", "CHANGE"), rows)
    for outcome in outcomes:
        if phrasing := outcome.entry.phrasing:
            print(printable(f"{'#'.join(outcome.section.key)}: {phrasing_line(phrasing)}"))
    cautions = Counter(caution for outcome in outcomes for caution in outcome.entry.cautions)
    for caution, count in cautions.items():
        print(f"Caution for {counted(count, 'section')}: {caution}")


def _change(outcome: Outcome) -> str:
    entry, changes = outcome.entry, []
    if entry.latest_verdict:
        changes.append(f"kept; --release would loosen it to {entry.latest_verdict.short}")
    if entry.verdict is not outcome.before:
        changes.append(f"was {outcome.before.short}")
    if entry.drifted_from is not None:
        changes.append(f"drift in the sources: the score fell from {figure(entry.drifted_from)}")
    if entry.narrowed:
        changes.append("sources narrowed")
    return "; ".join(changes) or "none"


def unsettled(entry: Entry) -> str:
    """Why a section with a high score can still be HUMAN."""
    counts = {"divergent claim": entry.divergent, "open question": entry.open_questions}
    return ", ".join(counted(len(items), noun) for noun, items in counts.items() if items)
