"""`measure`: trace, draft and score sections through the backend."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_call_options,
    progress,
    report_dry_run,
    site_for_calls,
    usage_line,
    with_default_sources,
)
from draft_stability.cli.outcomes import outcome_data, print_outcomes
from draft_stability.cli.output import counted, failures_data, print_error, print_json, scope_line
from draft_stability.cli.targets import sections_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.model.page import first_of
from draft_stability.util.errors import MAX_REWORDINGS


def add_commands(commands: shared.Commands) -> None:
    """Declare `measure`."""
    parser = shared.add_command(commands, "measure", run)
    shared.add_paths(parser)
    add_call_options(parser)
    parser.add_argument(
        "--wordings",
        type=int,
        choices=range(1, MAX_REWORDINGS + 1),
        metavar="N",
        help="also draft from N rewordings of the brief",
    )
    parser.add_argument("--force", action="store_true", help="also take up-to-date sections")
    shared.add_release_option(parser)


def run(arguments: Namespace) -> int:
    """Trace, draft and score the sections that are missing, stale or newly answered."""
    from draft_stability.measure.measuring import Measurer
    from draft_stability.measure.plan import NO_CODE, Scope

    site = with_default_sources(site_for_calls(arguments))
    measurer = Measurer(site, arguments.dry_run, progress)
    if arguments.force or arguments.wordings:
        scope = Scope.ALL
    elif arguments.release:
        scope = Scope.KEPT
    else:
        scope = Scope.STALE
    plan = measurer.plan(assess_for_change(site), sections_at(site, arguments.paths), scope)
    if arguments.format == "text":
        print(scope_line(len(plan.jobs), "measure", plan.skipped))
    known = plan.skipped[NO_CODE]
    with redirect_stdout(sys.stderr):
        results = measurer.measure(plan, arguments.release, arguments.wordings or 0)
    if arguments.dry_run:
        extra = {"sections": len(plan.jobs), "skipped": plan.skipped}
        return report_dry_run(arguments, measurer.client, extra)
    if arguments.format == "json":
        failed = failures_data(results.failures)
        measured = list(map(outcome_data, results.outcomes))
        usage = asdict(measurer.client.usage)
        print_json({"sections": measured, "skipped": plan.skipped, "failed": failed, **usage})
    else:
        if results.outcomes:
            print_outcomes(results.outcomes)
        if uncovered := plan.skipped[NO_CODE] - known:
            print(f"No code was found for {counted(uncovered, 'section')}.")
        print(usage_line(measurer.client.usage))
    for cause, sections in results.failures.items():
        print_error(f"no verdict for {first_of(sections)}: {cause}")
    return 2 if results.failures else 0
