"""`verify`: find statements that their sources contradict."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from operator import itemgetter
from typing import Any

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_cap_options,
    judge_of,
    progress,
    report_dry_run,
    usage_line,
)
from draft_stability.cli.output import (
    counted,
    failures_data,
    print_error,
    print_json,
    scope_line,
)
from draft_stability.cli.targets import sections_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.gate.comparison.changes import Act
from draft_stability.gate.comparison.sources import SourceChanges
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.hosts.discovery import load_site
from draft_stability.hosts.earlier import branch_since
from draft_stability.model.findings import printable
from draft_stability.model.locate import Locator
from draft_stability.model.page import Section, first_of
from draft_stability.model.site import Site
from draft_stability.util.files import shown


def add_commands(commands: shared.Commands) -> None:
    """Declare `verify`."""
    parser = shared.add_command(commands, "verify", run)
    shared.add_paths(parser)
    shared.add_base_option(parser, "take only sections whose text or code changed since REF")
    shared.add_dry_run_option(parser)
    add_cap_options(parser)


def run(arguments: Namespace) -> int:
    """Have a model name the statements that their sources contradict."""
    from draft_stability.verify.tracing import Tracer

    site = load_site(arguments.config_file)
    judge = judge_of(site, arguments)
    statuses, sections = assess_for_change(site), sections_at(site, arguments.paths)
    if arguments.base:
        sections = _changed_since(arguments.base, site, statuses, sections)
    tracer = Tracer(site, judge.client)
    plan = tracer.plan(statuses, sections)
    if arguments.format == "text":
        print(scope_line(len(plan.cases), "verify", plan.skipped))
    total = 0 if arguments.dry_run else len(plan.cases)
    with progress(total, "section") as tick, redirect_stdout(sys.stderr):
        tracer.trace(plan, tick)
    usage, scope = judge.client.usage, {"sections": len(plan.cases), "skipped": plan.skipped}
    if arguments.dry_run:
        return report_dry_run(arguments, judge.client, scope)
    statuses, locator = assess_for_change(site), Locator()
    found = [it for section in sections for it in _standing(site, statuses[section.key], locator)]
    if arguments.format == "json":
        failed = failures_data(plan.failures)
        print_json({"contradictions": found, **scope, "failed": failed, **asdict(usage)})
    else:
        for item in found:
            print(printable(f"{item['path']}:{item['line']}: {item['text']}"))
            print(printable(f"  but {item['source']}:{item['source_line']}: {item['source_text']}"))
        verified = counted(len(plan.traces), "section")
        print(f"{counted(len(found), 'contradiction')} in {verified} verified. {usage_line(usage)}")
    for cause, failed_sections in plan.failures.items():
        print_error(f"no result for {first_of(failed_sections)}: {cause}")
    if plan.failures:
        return 2
    return 1 if found else 0


def _changed_since(
    ref: str, site: Site, statuses: Statuses, sections: Sequence[Section]
) -> list[Section]:
    """Keep the sections that are new since `ref`, or whose text or sources have changed."""
    branch = branch_since(ref, site)
    edits = (change for change in branch.changes if change.act in (Act.ADD, Act.EDIT))
    changed = {change.status.section.key for change in edits}
    changed.update(SourceChanges(site, statuses, branch.base).by_section)
    return [section for section in sections if section.key in changed]


def _standing(site: Site, status: SectionStatus, locator: Locator) -> list[dict[str, Any]]:
    """Give the JSON for each of a section's contradictions that still stands."""
    rows = []
    for found, source_line in status.contradicted:
        path, line = locator.find_text(status.page, status.section, found.text)
        rows.append(
            {
                "page": status.section.page,
                "id": status.section.id,
                "path": shown(path),
                "line": line,
                "text": found.text,
                "source": shown(site.paths.root / found.source),
                "source_line": source_line,
                "source_text": found.source_text,
            }
        )
    return sorted(rows, key=itemgetter("path", "line"))
