"""`measure`: draft and score sections through the backend."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_cap_options,
    progress,
    report_dry_run,
    usage_line,
    with_caps,
)
from draft_stability.cli.outcomes import outcome_data, print_outcomes
from draft_stability.cli.output import failures_data, print_error, print_json, scope_line
from draft_stability.cli.targets import sections_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.hosts.discovery import load_site
from draft_stability.model.page import first_of
from draft_stability.util.limits import MAX_REWORDINGS


def add_commands(commands: shared.Commands) -> None:
    """Declare `measure`."""
    parser = shared.add_command(commands, "measure", run)
    shared.add_paths(parser)
    shared.add_dry_run_option(parser)
    add_cap_options(parser)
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
    """Draft and score the sections that are missing or stale."""
    from draft_stability.llm.client import TYPICAL_DRAFT_TOKENS
    from draft_stability.measure.drafting import Drafter
    from draft_stability.measure.plan import Scope, make_plan

    site = with_caps(load_site(arguments.config_file), arguments)
    drafter = Drafter(site, arguments.dry_run, progress)
    if arguments.force or arguments.wordings:
        scope = Scope.ALL
    elif arguments.release:
        scope = Scope.KEPT
    else:
        scope = Scope.STALE
    plan = make_plan(
        site.paths, site.options, assess_for_change(site), sections_at(site, arguments.paths), scope
    )
    if arguments.format == "text":
        print(scope_line(len(plan.jobs), "measure", plan.skipped))
    with redirect_stdout(sys.stderr):
        jobs = drafter.with_rewordings(plan.jobs, arguments.wordings or 0)
    if arguments.dry_run:
        calls = [call for job in jobs for call in drafter.calls_for(job)]
        drafter.client.ask(calls, TYPICAL_DRAFT_TOKENS)
        extra = {"sections": len(jobs), "skipped": plan.skipped}
        return report_dry_run(arguments, drafter.client, extra)
    with progress(len(jobs), "section") as tick, redirect_stdout(sys.stderr):
        results = drafter.measure(jobs, arguments.release, tick)
    if arguments.format == "json":
        failed = failures_data(results.failures)
        measured = list(map(outcome_data, results.outcomes))
        usage = asdict(drafter.client.usage)
        print_json({"sections": measured, "skipped": plan.skipped, "failed": failed, **usage})
    else:
        if results.outcomes:
            print_outcomes(results.outcomes)
        print(usage_line(drafter.client.usage))
    for cause, sections in results.failures.items():
        print_error(f"no verdict for {first_of(sections)}: {cause}")
    return 2 if results.failures else 0
