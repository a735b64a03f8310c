"""`sources`: the code behind one section."""

from argparse import Namespace

from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.output import counted, print_json, print_table, print_text
from draft_stability.cli.targets import section_at
from draft_stability.gate.assessment import assess
from draft_stability.gate.ownership import SectionStatus
from draft_stability.hosts.discovery import load_site
from draft_stability.model.findings import printable
from draft_stability.sources.definitions import Excerpt, definitions_in, named_definitions
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.sources.reader import AllowedFiles, SourceReader
from draft_stability.util.files import shown


def add_commands(commands: Commands) -> None:
    """Declare `sources`."""
    parser = add_command(commands, "sources", run)
    parser.add_argument("target", metavar="PATH#SECTION")
    parser.add_argument("--show", action="store_true", help="print the excerpts too")


def run(arguments: Namespace) -> int:
    """Show the definitions that a section's trace cites, or else those that it names."""
    site = load_site(arguments.config_file)
    _, statuses = assess(site)
    status = statuses[section_at(site, arguments.target).key]
    reader = SourceReader(SourceLibrary(site.paths), site.pages, site.options.rules)
    files = reader.files(status.page, status.settings.sources or (AUTO,))
    named, unresolved = named_definitions(status.section, files)
    cited = _cited_definitions(status, files)
    excerpts = [(shown(site.paths.root / unit.path), unit) for unit in cited or named]
    if arguments.format == "json":
        rows = [
            {"path": path, "start": unit.start, "end": unit.end, "name": unit.name}
            for path, unit in excerpts
        ]
        print_json({"excerpts": rows, "unresolved": unresolved})
        return 0
    if excerpts:
        places = [(_place(path, unit), unit.name) for path, unit in excerpts]
        print_table(("PLACE", "DEFINITION"), places)
    found_by = "its trace cites" if cited else "the section names"
    print(f"{counted(len(excerpts), 'definition')} that {found_by}.")
    if unresolved and not cited:
        print(printable(f"These mean no single definition: {', '.join(unresolved)}."))
    for path, unit in excerpts if arguments.show else ():
        print(f"\n{printable(_place(path, unit))}:")
        print_text(unit.text)
    return 0


def _cited_definitions(status: SectionStatus, files: AllowedFiles) -> list[Excerpt]:
    """List the definitions that hold lines which are cited, and have not changed since."""
    citations = [
        citation
        for standing in status.statements
        for citation in standing.citations
        if citation.path in files and citation not in standing.changed
    ]
    return [
        unit
        for path in sorted({citation.path for citation in citations})
        for unit in definitions_in(path, files[path])
        if any(
            cited.path == path and cited.start <= unit.end and unit.start <= cited.end
            for cited in citations
        )
    ]


def _place(path: str, unit: Excerpt) -> str:
    return f"{path}:{unit.start}" + (f"-{unit.end}" if unit.end > unit.start else "")
