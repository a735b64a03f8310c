"""`dismiss`: mark contradictions as false alarms."""

from argparse import Namespace
from dataclasses import replace

from draft_stability.cli.arguments import Commands, add_command, add_text_option, not_blank
from draft_stability.cli.output import print_result
from draft_stability.cli.targets import section_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.hosts.discovery import load_site
from draft_stability.records.editor import editing
from draft_stability.text.inline import is_quoted_from
from draft_stability.util.errors import StabilityError


def add_commands(commands: Commands) -> None:
    """Declare `dismiss`."""
    parser = add_command(commands, "dismiss", run)
    parser.add_argument("target", metavar="PATH#SECTION")
    parser.add_argument("--reason", required=True, type=not_blank, metavar="TEXT")
    add_text_option(parser, "contradictions")


def run(arguments: Namespace) -> int:
    """Mark a section's contradictions as false alarms, and record why."""
    site = load_site(arguments.config_file)
    section = section_at(site, arguments.target)
    standing = [found.statement for found in assess_for_change(site)[section.key].contradicted]
    chosen = [
        it for it in standing if not arguments.text or is_quoted_from(arguments.text, it.text)
    ]
    if not chosen:
        which = f" that holds '{arguments.text}'" if standing else ""
        raise StabilityError(f"{section.address} has no contradiction{which}.")
    with editing(site.paths, site.pages) as editor:
        entry = editor.entry(section)
        kept = (
            replace(it, dismissed=arguments.reason) if it in chosen else it
            for it in entry.statements
        )
        editor.put(section, replace(entry, statements=tuple(kept)))
    data = {"sections": [{"page": section.page, "id": section.id}]}
    print_result(arguments.format, data, *(f"Dismissed: {found.text}" for found in chosen))
    return 0
