"""`check`: the gate, without building a site."""

import sys
from argparse import Namespace

from draft_stability.cli.arguments import Commands, add_base_option, add_command, add_paths
from draft_stability.cli.github import annotations
from draft_stability.cli.listing import print_reports
from draft_stability.cli.output import counted, finding_data, print_json
from draft_stability.cli.pushed import pushed_commit, site_as_pushed
from draft_stability.cli.sarif import sarif_log
from draft_stability.cli.scope import review_of_change, reviewed
from draft_stability.gate.review import Review, review
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.model.findings import with_config
from draft_stability.model.site import Site


def add_commands(commands: Commands) -> None:
    """Declare `check`."""
    parser = add_command(commands, "check", run, formats=("github", "sarif"))
    add_paths(parser)
    parser.add_argument(
        "--changed", action="store_true", help="the paths are changed files of any kind"
    )
    add_base_option(parser, "also report what has changed since REF")


def run(arguments: Namespace) -> int:
    """Report what would fail a strict build."""
    if arguments.changed and not arguments.base and (pushed := pushed_commit()):
        with site_as_pushed(arguments.config_file, pushed) as (copy, names):
            said = "is checked, not the work tree" if copy else "has no site with the gate on"
            print(f"The pushed commit {pushed.commit[:12]} {said}.", file=sys.stderr)
            if not copy:
                return 0
            return _print(arguments, copy, review_of_change(copy, names) if names else review(copy))
    if arguments.changed and arguments.paths and not arguments.base:
        site = load_site(arguments.config_file)
        result = review_of_change(site, arguments.paths)
    else:
        targets = [] if arguments.changed else arguments.paths
        site, result = reviewed(arguments.config_file, targets, arguments.base)
    return _print(arguments, site, result)


def _print(arguments: Namespace, site: Site, result: Review) -> int:
    """Print a review in the format that was asked for, and give the exit status."""
    reports = with_config(result.reports, site.paths.config_file, find_config)
    findings = [report for report in reports if not report.notice]
    notices = [report for report in reports if report.notice]
    if arguments.format == "json":
        print_json(
            {
                "findings": list(map(finding_data, findings)),
                "notices": list(map(finding_data, notices)),
            }
        )
    elif arguments.format == "sarif":
        print_json(sarif_log(reports, site.paths.root))
    elif arguments.format == "github":
        lines = (*annotations(notices, site.paths.root), *annotations(findings, site.paths.root))
        print(*lines, _summary(result), sep="\n")
    else:
        print_reports(reports)
        print(_summary(result))
    return 1 if findings else 0


def _summary(result: Review) -> str:
    protected = sum(status.is_protected for status in result.statuses.values())
    return (
        f"{counted(len(result.findings), 'finding')} and {counted(len(result.notices), 'notice')} "
        f"in {counted(len(result.statuses), 'section')}, {protected} of them protected."
    )
