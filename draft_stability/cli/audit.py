"""`audit`: how far a judge can be trusted."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_call_options,
    judge_of,
    report_dry_run,
    site_for_calls,
    usage_line,
)
from draft_stability.cli.output import print_json, print_table
from draft_stability.cli.targets import sections_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.model.findings import printable
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

if TYPE_CHECKING:
    from draft_stability.judging.audit.scores import Row


def add_commands(commands: shared.Commands) -> None:
    """Declare `audit`."""
    parser = shared.add_command(commands, "audit", run)
    shared.add_paths(parser)
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--items", type=Path, metavar="FILE", help="JSON, in place of the checks")
    given.add_argument("--scores", type=Path, metavar="FILE", help="analyse a CSV; call no model")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("stability-audit"),
        metavar="DIR",
        help="for scores.csv and audit.png (default: %(default)s)",
    )
    add_call_options(parser)


def run(arguments: Namespace) -> int:
    """Measure a judge's noise, its response to rewording and length, and its validity."""
    try:
        from draft_stability.judging.audit import conclusion, figures, scores
    except ImportError as error:
        raise StabilityError(
            f"this needs the 'audit' extra of draft-stability ({error})."
        ) from None
    if arguments.paths and (arguments.items or arguments.scores):
        raise StabilityError("give pages or a file, not both.")
    if arguments.scores and arguments.dry_run:
        raise StabilityError("--scores calls no model, so it has no dry run.")
    rows = scores.read_scores(arguments.scores) if arguments.scores else _run_experiments(arguments)
    if arguments.dry_run:
        return 0
    audits = figures.audits_of(rows)
    picture = arguments.out / "audit.png"
    conclusion.draw(audits, picture)
    if arguments.format == "json":
        judges = {
            name: {**audit.as_data(), "conclusion": conclusion.conclusion_of(audit)}
            for name, audit in audits.items()
        }
        print_json({"judges": judges})
        return 0
    for name, audit in audits.items():
        print(printable(f"{name}: {conclusion.conclusion_of(audit)}"))
        print_table(("  FIGURE", "VALUE", "95% INTERVAL", "N"), conclusion.table_of(audit))
        print()
    print(f"Plot: {shown(picture)}")
    return 0


def _run_experiments(arguments: Namespace) -> "list[Row]":
    """Test the judge, and save its scores. Give all the saved scores, or none in a dry run."""
    from draft_stability.judging.audit import experiments, scores
    from draft_stability.judging.items import read_items, site_items

    site = site_for_calls(arguments)
    judge = judge_of(site, arguments)
    if arguments.items:
        items = read_items(arguments.items)
    else:
        items = list(site_items(assess_for_change(site), sections_at(site, arguments.paths)))
    if not items:
        raise StabilityError("there is nothing to audit. Add `checks`, or give --items FILE.")
    path = arguments.out / "scores.csv"
    # Other judges' rows are kept, so that judges can be compared.
    earlier = scores.read_scores(path) if path.exists() else []
    with redirect_stdout(sys.stderr):
        rows = experiments.run_experiments(judge, items)
    if arguments.dry_run:
        report_dry_run(arguments, judge.client, {"items": len(items)})
        return []
    rows = [*(row for row in earlier if row.judge != rows[0].judge), *rows]
    scores.write_scores(path, rows)
    print(f"{usage_line(judge.client.usage)} Scores: {shown(path)}", file=sys.stderr)
    return rows
