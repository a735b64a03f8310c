"""`answer`: close a section's open questions, or vouch for a statement."""

from argparse import Namespace

from draft_stability.cli.arguments import Commands, add_command, add_text_option, not_blank
from draft_stability.cli.output import print_result
from draft_stability.cli.targets import section_at
from draft_stability.gate.assessment import assess
from draft_stability.gate.ownership import SectionStatus
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.model.findings import config_flag, with_flag
from draft_stability.records.changes import answered
from draft_stability.records.editor import editing
from draft_stability.text.inline import questions_holding
from draft_stability.util.errors import StabilityError


def add_commands(commands: Commands) -> None:
    """Declare `answer`."""
    parser = add_command(commands, "answer", run)
    parser.add_argument("target", metavar="PATH#SECTION")
    parser.add_argument(
        "--reason",
        required=True,
        type=not_blank,
        metavar="TEXT",
        help="the answer, which a model will be shown",
    )
    add_text_option(parser, "questions or unsourced statements")


def run(arguments: Namespace) -> int:
    """Answer a section's open questions, or vouch for a statement that the code cannot decide."""
    site = load_site(arguments.config_file)
    section = section_at(site, arguments.target)
    with editing(site.paths, site.pages) as editor:
        status = assess(site, editor.records)[1][section.key]
        chosen = _chosen(status, arguments.text)
        editor.put(section, answered(editor.entry(section), chosen, arguments.reason))
    lines = [
        f"{'Closed' if text in status.entry.unanswered else 'Vouched for'}: {text}"
        for text in chosen
    ]
    if status.entry.protected and set(status.entry.unanswered) <= set(chosen):
        advice = f"Measuring again may now free the section: {status.command('measure')}"
        lines.append(with_flag(advice, config_flag(site.paths.config_file, find_config)))
    data = {"sections": [{"page": section.page, "id": section.id}], "questions": chosen}
    print_result(arguments.format, data, *lines)
    return 0


def _chosen(status: SectionStatus, words: str | None) -> list[str]:
    """Pick the questions that are meant, or else one statement: each needs its own word."""
    address, questions = status.section.address, status.entry.unanswered
    statements = [standing.statement.text for standing in status.unsourced]
    if not (questions or statements):
        raise StabilityError(f"{address} has no open question, and no unsourced statement.")
    meant = (
        questions_holding(words, [*questions, *statements]) if words else questions or statements
    )
    if asked := [text for text in meant if text in questions]:
        return asked
    if not meant:
        raise StabilityError(f"{address} has no open question or statement that holds '{words}'.")
    if len(meant) > 1:
        raise StabilityError(
            f"{len(meant)} statements of {address} could be meant. Pick one with --text."
        )
    return list(meant)
