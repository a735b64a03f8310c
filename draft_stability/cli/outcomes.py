"""What a measurement found, as tables, lines and JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from draft_stability.cli.output import counted, figure, print_table
from draft_stability.config.scoring import caution_sentences
from draft_stability.measure.storing import Outcome
from draft_stability.model.findings import printable
from draft_stability.records.model import Entry, Phrasing, State, as_data
from draft_stability.scoring.score import Claim


def phrasing_line(phrasing: Phrasing) -> str:
    """Say whether a verdict hangs on how the brief is worded."""
    figures = (
        f"Disagreement is {phrasing.within:.2f} within a wording and {phrasing.across:.2f} across "
        "wordings."
    )
    if not phrasing.matters:
        return f"{figures} The verdict does not hang on the phrasing."
    verdicts = ", ".join(wording.verdict.short for wording in phrasing.wordings)
    return (
        f"{figures} The verdict hangs on the phrasing: {verdicts}, and "
        f"{phrasing.across_verdict.short} when their drafts are mixed."
    )


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    """Give the JSON for one measured section."""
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
    """Print a table of measured sections, and the cautions that apply to them."""
    rows = [
        (
            outcome.section.address,
            outcome.entry.verdict.short if outcome.entry.verdict else "-",
            figure(outcome.entry.stability),
            ", ".join(filter(None, [unsettled(outcome.entry), _unsourced(outcome.entry)])) or "-",
            _change(outcome),
        )
        for outcome in outcomes
    ]
    print_table(("SECTION", "VERDICT", "SCORE", "TO SETTLE", "CHANGE"), rows)
    for outcome in outcomes:
        if phrasing := outcome.entry.phrasing:
            print(printable(f"{outcome.section.address}: {phrasing_line(phrasing)}"))
    cautions = Counter(caution_sentences(key for it in outcomes for key in it.entry.cautions))
    for caution, count in cautions.items():
        print(f"Caution for {counted(count, 'section')}: {caution}")


def print_disputes(disputes: Sequence[Sequence[Claim]]) -> None:
    """Print a table for each point on which drafts disagree, with what each of them says."""
    for number, claims in enumerate(disputes, 1):
        print(f"\nCompeting claims, {number} of {len(disputes)}:")
        rows = [("  " + " ".join(f"#{n}" for n in claim.drafts), claim.says) for claim in claims]
        print_table(("  DRAFTS", "SAY"), rows)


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


def _unsourced(entry: Entry) -> str:
    count = sum(
        statement.state is State.UNSOURCED and not entry.vouches_for(statement)
        for statement in entry.statements
    )
    return counted(count, "unsourced statement") if count else ""


def unsettled(entry: Entry) -> str:
    """Count a section's divergent claims and open questions, which make it HUMAN at any score."""
    counts = {"divergent claim": entry.divergent, "open question": entry.unanswered}
    return ", ".join(counted(len(items), noun) for noun, items in counts.items() if items)
