"""`verify`: trace each statement to the code, and report those that it does not bear out."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from draft_stability.cli import arguments as shared
from draft_stability.cli.calls import (
    add_call_options,
    judge_of,
    progress,
    report_dry_run,
    site_for_calls,
    usage_line,
    with_default_sources,
)
from draft_stability.cli.output import (
    BOLD,
    GREEN,
    RED,
    counted,
    failures_data,
    painted,
    print_error,
    print_json,
    scope_line,
)
from draft_stability.cli.targets import sections_at
from draft_stability.gate.assessment import assess_for_change
from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.statements import Standing
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import load_site
from draft_stability.hosts.earlier import branch_since
from draft_stability.model.findings import printable
from draft_stability.model.locate import Locator
from draft_stability.model.page import Pages, first_of
from draft_stability.model.site import Site
from draft_stability.records.model import State
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.files import shown
from draft_stability.verify.fixing import Fix, apply_fixes, fix_for
from draft_stability.verify.tracing import changed_units

if TYPE_CHECKING:
    from draft_stability.verify.tracing import TraceRun

Row = dict[str, Any]
_STATEMENT_KEYS = ("page", "id", "line", "text", "state", "source", "source_line")


def add_commands(commands: shared.Commands) -> None:
    """Declare `verify`."""
    parser = shared.add_command(commands, "verify", run)
    shared.add_paths(parser)
    shared.add_base_option(parser, "ask only about text and cited code that changed since REF")
    parser.add_argument("--fix", action="store_true", help="apply fixes where a model may write")
    add_call_options(parser)


def run(arguments: Namespace) -> int:
    """Have a model trace each statement to the code, and name those that are false."""
    from draft_stability.verify.tracing import Tracer

    site = with_default_sources(site_for_calls(arguments))
    client = judge_of(site, arguments).client
    statuses, sections = assess_for_change(site), sections_at(site, arguments.paths)
    only = None
    if arguments.base:
        only = changed_units(branch_since(arguments.base, site), statuses)
        sections = [section for section in sections if section.key in only]
    tracer = Tracer(site, client)
    plan = tracer.plan(statuses, sections, only)
    if arguments.format == "text":
        print(scope_line(len(plan.cases), "verify", plan.skipped))
    total = 0 if arguments.dry_run else len(plan.cases)
    with progress(total, "section") as tick, redirect_stdout(sys.stderr):
        tracer.trace(plan, tick)
    scope = {"sections": len(plan.cases), "skipped": plan.skipped}
    if arguments.dry_run:
        return report_dry_run(arguments, client, scope)
    statuses = assess_for_change(site)
    report = _Report(site, [statuses[section.key] for section in sections])
    if arguments.fix:
        with redirect_stdout(sys.stderr):
            apply_fixes(site, report.fixes, lambda: _read_again(site))
    if arguments.format == "json":
        failed = failures_data(plan.failures)
        print_json(
            {**report.data(arguments.fix), **scope, "failed": failed, **asdict(client.usage)}
        )
    else:
        print(*report.lines(plan, arguments.fix), usage_line(client.usage), sep="\n")
    for cause, failed_sections in plan.failures.items():
        print_error(f"no result for {first_of(failed_sections)}: {cause}")
    if plan.failures:
        return 2
    return 0 if all(fix.is_applied for fix in report.fixes) else 1


def _read_again(site: Site) -> Pages:
    request = Request(even_if_off=True, make_do=bool(site.read_without))
    return load_site(site.paths.config_file, request).pages


class _Report:
    """The statements of some sections, at the lines that they had before any fix."""

    def __init__(self, site: Site, statuses: Sequence[SectionStatus]) -> None:
        self._root, locator = site.paths.root, Locator()
        self.fixes = [
            fix_for(status, standing, locator)
            for status in statuses
            for standing in _in_order(status.contradicted)
        ]
        self._statements = [
            self._row(
                status, standing, *locator.find_quote(status.page, status.section, standing.quote)
            )
            | {"state": _state_of(status, standing).value}
            for status in statuses
            for standing in _in_order(status.statements)
            if standing.is_current
        ]

    def data(self, is_fixing: bool) -> Row:
        """Give the JSON."""
        standing = [fix for fix in self.fixes if not fix.is_applied]
        data = {
            "contradictions": [
                self._contradiction(fix) | ({"not_fixed": fix.refusal} if is_fixing else {})
                for fix in standing
            ],
            "statements": [{key: row[key] for key in _STATEMENT_KEYS} for row in self._statements],
        }
        if is_fixing:
            data["fixed"] = [self._contradiction(fix) for fix in self.fixes if fix.is_applied]
        return data

    def lines(self, plan: "TraceRun", is_fixing: bool) -> Iterator[str]:
        """Give the text: what is false, what only a person can vouch for, and the counts."""
        for fix in self.fixes:
            yield ""
            yield from self._contradiction_lines(fix)
        if unsourced := [row for row in self._statements if row["state"] == State.UNSOURCED]:
            yield "\nUnsourced, so a person's to write:"
            yield from (
                printable(f"{row['path']}:{row['line']}: {row['text']}") for row in unsourced
            )
        states = Counter(row["state"] for row in self._statements)
        counts = ", ".join(f"{states[state.value]} {state.value}" for state in State)
        yield f"\n{counted(len(plan.traces), 'section')} verified: {counts}."
        if dropped := sum(trace.dropped for trace in plan.traces):
            yield f"Left out {counted(dropped, 'statement')} with a false quote or citation."
        if is_fixing and self.fixes:
            yield f"Fixed {sum(fix.is_applied for fix in self.fixes)} of {len(self.fixes)}."

    def _contradiction_lines(self, fix: Fix) -> Iterator[str]:
        row = self._contradiction(fix)
        yield painted(printable(f"{row['path']}:{row['line']}: {row['text']}"), BOLD)
        source = f"{row['source']}:{row['source_line']}" if row["source"] else "a person's answer"
        yield printable(f"  but {source}: {row['source_text']}".removesuffix(": "))
        if fix.new:
            yield painted(printable(f"  - {fix.old}"), RED)
            yield painted(printable(f"  + {fix.new}"), GREEN)
        if fix.is_applied or fix.refusal:
            yield "  Fixed." if fix.is_applied else f"  Not fixed: {fix.refusal}."

    def _contradiction(self, fix: Fix) -> Row:
        statement = fix.standing.statement
        row = self._row(fix.status, fix.standing, fix.path, fix.line)
        return row | {"source_text": statement.source_text, "fix": statement.fix or None}

    def _row(self, status: SectionStatus, standing: Standing, path: Path, line: int) -> Row:
        is_code = standing.source not in ("", ANSWERS)
        return {
            "page": status.section.page,
            "id": status.section.id,
            "path": shown(path),
            "line": line,
            "text": standing.statement.text,
            "source": shown(self._root / standing.source) if is_code else None,
            "source_line": standing.source_line if is_code else None,
        }


def _in_order(statements: Sequence[Standing]) -> list[Standing]:
    return sorted(statements, key=lambda standing: standing.quote.units[0].position)


def _state_of(status: SectionStatus, standing: Standing) -> State:
    """Give a statement's state. A person's word supports one that they dismissed or answered."""
    is_open = standing.is_contradicted or standing in status.unsourced
    return standing.statement.state if is_open else State.SUPPORTED
