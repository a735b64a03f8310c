"""`sources`: what a model would be given for one section."""

from argparse import Namespace
from dataclasses import replace

from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.output import counted, print_json, print_table, print_text
from draft_stability.cli.targets import section_at
from draft_stability.gate.assessment import assess
from draft_stability.gate.ownership import heading_path
from draft_stability.hosts.discovery import load_site
from draft_stability.model.findings import printable
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.util.files import shown


def add_commands(commands: Commands) -> None:
    """Declare `sources`."""
    parser = add_command(commands, "sources", run)
    parser.add_argument("target", metavar="PATH#SECTION")
    parser.add_argument("--show", action="store_true", help="print the excerpts too")


def run(arguments: Namespace) -> int:
    """Show the code that a model would be given for a section."""
    from draft_stability.sources.finder import SourceFinder

    site = load_site(arguments.config_file)
    _, statuses = assess(site)
    status = statuses[section_at(site, arguments.target).key]
    settings = replace(status.settings, sources=status.settings.sources or (AUTO,))
    finder = SourceFinder(
        SourceLibrary(site.paths), site.pages, site.options.source_budget, site.options.rules
    )
    found = finder.for_section(
        status.page, status.section, settings, heading_path(statuses, status.section)
    )
    excerpts = [(shown(site.paths.root / it.path), it) for it in found.excerpts]
    if arguments.format == "json":
        rows = [
            {"path": path, "start": it.start, "end": it.end, "name": it.name}
            for path, it in excerpts
        ]
        print_json({"excerpts": rows, "unresolved": found.unresolved})
        return 0
    if not status.settings.sources:
        print("This section has no `sources`. With `sources: auto` it would get these.")
    if excerpts:
        places = [(_place(path, it.start, it.end), it.name) for path, it in excerpts]
        print_table(("PLACE", "DEFINITION"), places)
    size = sum(len(it.text) for it in found.excerpts)
    print(f"{counted(len(excerpts), 'excerpt')}, {size:,} characters.")
    if found.unresolved:
        print(printable(f"Named by the section, but not found: {', '.join(found.unresolved)}."))
    if arguments.show:
        for name, text in found.as_files().items():
            print(f"\n{printable(name)}:")
            print_text(text)
    return 0


def _place(path: str, start: int, end: int) -> str:
    return f"{path}:{start}" if start == end else f"{path}:{start}-{end}"
