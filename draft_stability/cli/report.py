"""`report`: a site, or one change to it, on one screen."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from draft_stability.cli import arguments as shared
from draft_stability.cli.output import print_json
from draft_stability.cli.scope import reviewed
from draft_stability.gate.assessment import assess
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import load_site
from draft_stability.model.site import Site
from draft_stability.reporting import formats
from draft_stability.reporting.authorship import authorship_of
from draft_stability.reporting.document import agents_document, as_document, caveats_of
from draft_stability.reporting.report import Project, Report, as_data, report_on


def add_commands(commands: shared.Commands) -> None:
    """Declare `report`."""
    parser = shared.add_command(commands, "report", run, formats=("markdown", "html"))
    shared.add_base_option(parser, "sum up only what has changed since REF")


def run(arguments: Namespace) -> int:
    """Show what is known and what to do next, for the site or for one change."""
    report = _report(arguments.config_file, arguments.base)
    if arguments.format == "json":
        print_json({**as_data(report), "caveats": caveats_of(report)})
        return 0
    document = as_document(report)
    if arguments.format == "text":
        print(*formats.screen(document), sep="\n")
        return 0
    if hasattr(sys.stdout, "reconfigure"):
        # These are saved as files, which are read as UTF-8 whatever the console uses.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments.format == "html":
        print(formats.html(document, Project.at(report.site.paths.root)))
    else:
        print(formats.markdown(document))
    return 0


def _report(given: Path | None, ref: str | None) -> Report:
    """Report on a site even if the plugin is off. A change that switched it off fails."""
    with suppress(NotEnabled):
        return report_on(load_site(given), ref)
    switching_off = []
    with suppress(NotEnabled):
        switching_off = reviewed(given, (), ref)[1].findings if ref else []
    return report_on(load_site(given, Request(even_if_off=True)), ref, switching_off)


def first_report(site: Site) -> list[str]:
    """Give the short report that `init` prints on what agents wrote."""
    records, statuses = assess(site)
    return formats.glance(agents_document(authorship_of(site, statuses, records.store)))
