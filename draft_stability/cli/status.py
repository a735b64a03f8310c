"""`status`: every section and its verdict."""

from argparse import Namespace
from collections import Counter
from typing import Any

from draft_stability.assessment import assess, reading_errors
from draft_stability.cli.arguments import Commands, add_command, add_paths
from draft_stability.cli.outcomes import unsettled
from draft_stability.cli.output import (
    check_state,
    counted,
    figure,
    print_error,
    print_json,
    print_table,
)
from draft_stability.cli.targets import sections_at
from draft_stability.files import shown
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, Standing
from draft_stability.hosts import load_site

_NOTES = {
    Basis.PIN: "pinned",
    Basis.PARENT: "inherited",
    Basis.COMMENT: "comment record, no drafts",
}


def add_commands(commands: Commands) -> None:
    add_paths(add_command(commands, "status", run))


def run(arguments: Namespace) -> int:
    """List every section with its verdict."""
    site = load_site(arguments.config_file)
    ledger, standings = assess(site)
    chosen = [standings[section.key] for section in sections_at(site, arguments.paths)]
    if arguments.format == "json":
        print_json({"sections": list(map(_data, chosen))})
    else:
        print_table(("SECTION", "LINE", "VERDICT", "SCORE", "NOTES"), list(map(_row, chosen)))
        tally = Counter(standing.verdict.short for standing in chosen)
        shares = ", ".join(f"{count} {name}" for name, count in tally.items())
        print(f"\n{counted(len(chosen), 'section')}: {shares}")
    errors = reading_errors(site, ledger)
    for error in errors:
        print_error(error)
    return 2 if errors else 0


def _own_score(standing: Standing) -> float | None:
    return None if standing.measured_by is Basis.PARENT else standing.measurement.stability


def _data(standing: Standing) -> dict[str, Any]:
    section = standing.section
    return {
        "page": section.page,
        "id": section.id,
        "title": section.title,
        "path": shown(section.path),
        "line": section.line,
        "verdict": standing.verdict.value,
        "stability": _own_score(standing),
        "stale": bool(standing.stale),
        "approved": standing.approval is not None,
    }


def _row(standing: Standing) -> list[str]:
    section = standing.section
    notes = [_NOTES.get(standing.basis), unsettled(standing.entry)]
    if standing.stale:
        notes.append(f"stale ({', '.join(standing.stale)})")
    notes += (f"check {check_state(check)}" for check in checks_of(standing))
    if standing.entry.approval:
        notes.append("approved" if standing.approval else "approval lapsed")
    return [
        section.address,
        str(section.line),
        standing.verdict.short,
        figure(_own_score(standing)),
        ", ".join(filter(None, notes)),
    ]
