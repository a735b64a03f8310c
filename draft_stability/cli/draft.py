"""`draft`: print the best draft of a section that a model may write."""

from argparse import Namespace

from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.output import print_json, print_text
from draft_stability.cli.targets import section_at
from draft_stability.gate.assessment import assess
from draft_stability.gate.ownership import SectionStatus
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.measure.questions import best_draft
from draft_stability.model.findings import config_flag, with_flag
from draft_stability.model.verdicts import Verdict
from draft_stability.util.errors import StabilityError


def add_commands(commands: Commands) -> None:
    """Declare `draft`."""
    parser = add_command(commands, "draft", run)
    parser.add_argument("target", metavar="PATH#SECTION")


def run(arguments: Namespace) -> int:
    """Print the best draft of a section that a model may write."""
    site = load_site(arguments.config_file)
    records, statuses = assess(site)
    if records.errors:
        raise StabilityError("\n".join(map(str, records.errors)))
    status = statuses[section_at(site, arguments.target).key]
    section, text = status.section, best_draft(status, records.store)
    if reason := _why_not(status, text):
        flag = config_flag(site.paths.config_file, find_config)
        raise StabilityError(f"{section.address} {with_flag(reason, flag)}")
    if arguments.format == "json":
        print_json({"page": section.page, "id": section.id, "draft": text})
    else:
        print_text(text)
    return 0


def _why_not(status: SectionStatus, text: str) -> str:
    explain, measure = status.command("explain"), status.command("measure")
    if status.is_protected or status.unsourced:
        return f"is a person's to write, at least in part. To see why, run: {explain}"
    if status.verdict is Verdict.EXEMPT:
        return "is exempt, so it is never drafted."
    if status.verdict is Verdict.UNMEASURED or status.changed_inputs:
        return f"has no current measurement. To make one, run: {measure}"
    if not text:
        return f"has no stored draft. Give it a `brief`, then run: {measure} --force"
    return ""
