"""`measure`: draft and score sections through the backend."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING

from draft_stability.assessment import assess, doubts_about
from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import progress, report_dry_run, usage_line
from draft_stability.cli.output import counted, outcome_data, print_json, print_outcomes
from draft_stability.cli.targets import sections_at
from draft_stability.errors import StabilityError
from draft_stability.findings import printable
from draft_stability.hosts import load_site

if TYPE_CHECKING:
    from draft_stability.sampling.plan import Plan

_TYPICAL_DRAFT_TOKENS = 300


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "measure", run)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="pages or folders (default: all)")
    parser.add_argument(
        "--dry-run", action="store_true", help="count calls and tokens, call nothing"
    )
    parser.add_argument("--force", action="store_true", help="also take up-to-date sections")
    shared.add_release_option(parser)


def run(arguments: Namespace) -> int:
    """Draft and score the sections that are missing or stale."""
    from draft_stability.sampling.drafting import Drafter, first_of
    from draft_stability.sampling.plan import Scope, make_plan

    site = load_site(arguments.config_file)
    drafter = Drafter(site)
    ledger, standings = assess(site)
    if doubts := doubts_about(site, ledger):
        raise StabilityError("\n".join([*doubts, "Nothing was measured."]))
    scope = Scope.ALL if arguments.force else Scope.KEPT if arguments.release else Scope.STALE
    plan = make_plan(site, standings, sections_at(site, arguments.paths), scope)
    if arguments.format == "text":
        print(_scope_line(plan))
    if arguments.dry_run:
        calls = [call for job in plan.jobs for call in drafter.calls_for(job)]
        extra = {"sections": len(plan.jobs), "skipped": plan.skipped}
        return report_dry_run(arguments, drafter.sampler, calls, _TYPICAL_DRAFT_TOKENS, extra)
    with progress(len(plan.jobs), "section") as tick, redirect_stdout(sys.stderr):
        results = drafter.measure(plan.jobs, arguments.release, tick)
    if arguments.format == "json":
        failed = [
            {"page": section.page, "id": section.id, "cause": cause}
            for cause, sections in results.failures.items()
            for section in sections
        ]
        measured = list(map(outcome_data, results.outcomes))
        usage = asdict(drafter.sampler.usage)
        print_json({"sections": measured, "skipped": plan.skipped, "failed": failed, **usage})
    else:
        if results.outcomes:
            print_outcomes(results.outcomes)
        print(usage_line(drafter.sampler.usage))
    for cause, sections in results.failures.items():
        message = f"draft-stability: error: no verdict for {first_of(sections)}: {cause}"
        print(printable(message), file=sys.stderr)
    return 2 if results.failures else 0


def _scope_line(plan: "Plan") -> str:
    reasons = ", ".join(f"{count} {reason}" for reason, count in plan.skipped.items())
    skipped = f" Skipped {plan.skipped.total()}: {reasons}." if reasons else ""
    return f"{counted(len(plan.jobs), 'section')} to measure.{skipped}"
