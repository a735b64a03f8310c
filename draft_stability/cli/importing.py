"""`import`: score a fixture, and store it in a page's record."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from draft_stability.cli import arguments as shared
from draft_stability.cli.outcomes import outcome_data, print_outcomes
from draft_stability.cli.output import print_json
from draft_stability.cli.targets import page_at
from draft_stability.evidence.matcher import Quotable, shared_runs
from draft_stability.gate.ownership import SectionStatus, statuses_of
from draft_stability.hosts.discovery import load_site
from draft_stability.measure.storing import Measurement, store_measurements
from draft_stability.model.page import find_section
from draft_stability.records.changes import scored
from draft_stability.records.model import Draft, StoredExcerpt
from draft_stability.records.site_records import read_records
from draft_stability.scoring import load_scorer
from draft_stability.scoring.fixture import FixtureSection, read_fixture
from draft_stability.sources.definitions import definitions_in, named_definitions
from draft_stability.sources.inputs import brief_inputs, code_digest
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.sources.reader import SourceReader
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, digest


def add_commands(commands: shared.Commands) -> None:
    """Declare `import`."""
    parser = shared.add_command(commands, "import", run)
    parser.add_argument("fixture", type=Path, metavar="F", help="drafts, as JSON")
    parser.add_argument("--page", type=Path, required=True, metavar="PATH", help="the page's file")
    shared.add_fixture_options(parser)
    shared.add_release_option(parser)


def run(arguments: Namespace) -> int:
    """Score the drafts in a fixture and keep them in a page's record."""
    fixture = read_fixture(arguments.fixture, arguments.k)
    site = load_site(arguments.config_file)
    page = page_at(site, arguments.page)
    scorer = arguments.scorer or site.options.scorer
    statuses = statuses_of(site.pages, site.options.rules, read_records(site.paths, site.pages))
    library = SourceLibrary(site.paths)
    reader = SourceReader(library, site.pages, site.options.rules)
    measurements: dict[str, Measurement] = {}
    for item in fixture:
        try:
            section = find_section(page, item.name)
        except StabilityError as error:
            raise FileError(arguments.fixture, f"{error} Nothing was imported.") from None
        if section.id in measurements:
            raise FileError(arguments.fixture, f"two of its names mean the section '{section.id}'.")
        measurements[section.id] = _measured(item, statuses[section.key], library, reader, scorer)
    outcomes = store_measurements(site, list(measurements.values()), arguments.release)
    if arguments.format == "json":
        print_json({"sections": list(map(outcome_data, outcomes))})
    else:
        print_outcomes(outcomes)
    return 0


def _measured(
    item: FixtureSection,
    status: SectionStatus,
    library: SourceLibrary,
    reader: SourceReader,
    scorer: str,
) -> Measurement:
    """Score one section's drafts, and note the sources that they quote and rest on."""
    section, settings = status.section, status.settings
    named = library.for_page(status.page, settings.sources)
    found, _ = named_definitions(section, reader.files(status.page, {AUTO} & set(settings.sources)))
    files = {unit.path: library.text_of(unit.path) or "" for unit in found} | dict(named.files)
    quotable = Quotable([*item.sources.values(), *files.values()])
    drafts = [Draft(section.id, text, shared_runs(text, quotable)) for text in item.drafts]
    entry = scored(load_scorer(scorer)(item.drafts, item.sources or files), scorer, drafts)
    if not files:
        return Measurement(section, entry, drafts)
    # A digest is of the code as it is, and `found` has its secrets masked.
    wanted = {(unit.path, unit.name) for unit in found}
    excerpts = tuple(
        StoredExcerpt(unit.path, unit.name, unit.digest)
        for path in sorted(files if found else ())
        for unit in definitions_in(path, files[path])
        if path in named.files or (path, unit.name) in wanted
    )
    digests = sorted(unit.digest for unit in excerpts)
    sources = digest(*digests) if digests else code_digest(library, named)
    inputs = {"sources": sources, **brief_inputs(settings)}
    return Measurement(section, replace(entry, excerpts=excerpts, inputs=inputs), drafts)
