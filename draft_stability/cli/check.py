"""`check`: the gate, without building a site."""

from argparse import Namespace
from typing import Any

from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.output import counted, print_json
from draft_stability.files import shown
from draft_stability.findings import Finding
from draft_stability.hosts import load_site
from draft_stability.review import review


def add_commands(commands: Commands) -> None:
    add_command(commands, "check", run)


def run(arguments: Namespace) -> int:
    """Report what would fail a strict build."""
    result = review(load_site(arguments.config_file))
    findings, notices = result.findings, result.notices
    if arguments.format == "json":
        print_json({"findings": list(map(_data, findings)), "notices": list(map(_data, notices))})
    else:
        for report in (*notices, *findings):
            print(f"{'notice' if report.notice else 'finding'}: {report}")
        guarded = sum(standing.verdict.protected for standing in result.standings.values())
        print(
            f"{counted(len(findings), 'finding')} and {counted(len(notices), 'notice')} in "
            f"{counted(len(result.standings), 'section')}, {guarded} of them protected."
        )
    return 1 if findings else 0


def _data(report: Finding) -> dict[str, Any]:
    return {
        "code": report.code.value,
        "path": shown(report.path),
        "line": report.line,
        "section": report.section,
        "message": report.message,
    }
