"""Measurements and checks, in the words and the JSON that several commands give them."""

from collections.abc import Iterator, Sequence
from typing import Any

from draft_stability.cli.output import table
from draft_stability.gate.checks import Check
from draft_stability.records.model import Entry, Phrasing, as_data
from draft_stability.reporting import counted
from draft_stability.scoring.score import Claim


def unsettled(entry: Entry) -> list[str]:
    """Count a section's divergent claims and open questions, which make it HUMAN at any score."""
    counts = {"divergent claim": entry.divergent, "open question": entry.unanswered}
    return [counted(len(items), noun) for noun, items in counts.items() if items]


def dispute_lines(disputes: Sequence[Sequence[Claim]]) -> Iterator[str]:
    """Give a table for each point on which drafts disagree, with what each of them says."""
    for number, claims in enumerate(disputes, 1):
        yield from ("", f"Competing claims, {number} of {len(disputes)}:")
        rows = [("  " + " ".join(f"#{n}" for n in claim.drafts), claim.says) for claim in claims]
        yield from table(("  DRAFTS", "SAY"), rows)


def phrasing_line(phrasing: Phrasing) -> str:
    """Say whether a verdict hangs on how the brief is worded, without a full stop."""
    figures = (
        f"Disagreement is {phrasing.within:.2f} within a wording and {phrasing.across:.2f} across "
        "wordings."
    )
    if not phrasing.matters:
        return f"{figures} The verdict does not hang on the phrasing"
    verdicts = ", ".join(wording.verdict.short for wording in phrasing.wordings)
    return (
        f"{figures} The verdict hangs on the phrasing: {verdicts}, and "
        f"{phrasing.across_verdict.short} when their drafts are mixed"
    )


def check_data(check: Check) -> dict[str, Any]:
    """Give the JSON for a plain-language check."""
    state = check.state.value
    return {"assertion": check.assertion, "state": state, "result": as_data(check.result)}


def check_state(check: Check) -> str:
    """Name a check's state, and say if it is doubtful."""
    return f"{check.state.value} (doubtful)" if check.doubt else check.state.value


def check_notes(check: Check) -> list[str]:
    """List the reasons to trust a check's result less."""
    if check.result is None:
        return []
    unread = sum(variant.score is None for variant in check.result.variants)
    counts = {"unreadable": unread, "wordings are stock frames": check.result.framed}
    notes = [check.doubt] if check.doubt else []
    return notes + [f"{count} {what}" for what, count in counts.items() if count]
