"""`judge`: run the plain-language checks on sections' present text."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_call_options,
    judge_of,
    report_dry_run,
    site_for_calls,
    usage_line,
)
from draft_stability.cli.output import (
    check_data,
    check_notes,
    check_state,
    figure,
    print_error,
    print_json,
    print_table,
)
from draft_stability.cli.targets import sections_at
from draft_stability.config.codes import Code
from draft_stability.gate.assessment import assess_for_change
from draft_stability.gate.checks import Check, checks_of
from draft_stability.gate.review import review
from draft_stability.model.page import Section

if TYPE_CHECKING:
    from draft_stability.judging.checks import Control


def add_commands(commands: shared.Commands) -> None:
    """Declare `judge`."""
    parser = shared.add_command(commands, "judge", run)
    shared.add_paths(parser)
    parser.add_argument("--control", action="store_true", help="test that the judge reacts")
    add_call_options(parser)


def run(arguments: Namespace) -> int:
    """Have a model judge each section's checks, and store the results."""
    from draft_stability.judging.checks import run_checks, store_judgement
    from draft_stability.judging.items import site_items

    site = site_for_calls(arguments)
    judge = judge_of(site, arguments)
    sections = sections_at(site, arguments.paths)
    statuses = assess_for_change(site)
    if arguments.control:
        # The control counts for all of the judge's results, so a few checks must not decide it.
        judged = (
            status.section
            for status in statuses.values()
            if any(result.judge_id == judge.id for result in status.entry.checks)
        )
        sections = list({section.key: section for section in (*sections, *judged)}.values())
    items = site_items(statuses, sections)
    with redirect_stdout(sys.stderr):
        judgement = run_checks(judge, list(items), arguments.control)
    usage, control = judge.client.usage, judgement.control
    if arguments.dry_run:
        return report_dry_run(arguments, judge.client, {"checks": len(items)})
    store_judgement(site, judge, items, judgement)
    # The gate's own view, so that what the baseline accepts does not fail here either.
    reviewed = review(site)
    statuses = reviewed.statuses
    rows = [(section, check) for section in sections for check in checks_of(statuses[section.key])]
    if arguments.format == "json":
        checks = [
            {"page": section.page, "id": section.id, **check_data(check)} for section, check in rows
        ]
        print_json({"checks": checks, "control": _control_data(control), **asdict(usage)})
    else:
        _print_results(rows, control)
        print(usage_line(usage))
    for cause, count in Counter(judgement.failures.values()).items():
        print_error(f"no new result for {count} of {len(items)} checks: {cause}")
    if judgement.control_failure:
        print_error(f"the control was not finished: {judgement.control_failure}")
    if judgement.failures or judgement.control_failure:
        return 2
    failed = {(f.path, f.section) for f in reviewed.findings if f.code is Code.CHECK_FAILED}
    return 1 if any((section.path, section.id) in failed for section in sections) else 0


def _control_data(control: "Control | None") -> dict[str, Any] | None:
    return {**asdict(control), "sensitive": control.sensitive} if control else None


def _print_results(rows: list[tuple[Section, Check]], control: "Control | None") -> None:
    if not rows:
        print("No section has `checks`. Add them in a rule or a pin.")
        return
    table = [_cells(section, check) for section, check in rows]
    print_table(("SECTION", "CHECK", "STATE", "SCORE", "NOTES"), table)
    if control:
        print(
            f"Control: pass became fail, or the reverse, for {control.control_share:.0%} of "
            f"negated or swapped assertions and {control.rewording_share:.0%} of rewordings."
        )
        if control.sensitive:
            print("The judge reacts to what is asserted.")
        else:
            print("The judge is insensitive, so its results fail no build.")


def _cells(section: Section, check: Check) -> tuple[str, ...]:
    score = figure(check.result.score if check.result else None)
    return section.address, check.assertion, check_state(check), score, check_notes(check)
