"""`verify`: trace each statement to the code, and report those that it does not bear out."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from draft_stability.cli import calls
from draft_stability.cli.loading import trusted_statuses
from draft_stability.cli.output import BOLD, GREEN, RED, Result, painted
from draft_stability.cli.targets import key_data, sections_at
from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.statements import Standing
from draft_stability.hosts.apart import load_afresh
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.earlier import reading_base
from draft_stability.model.locate import Locator
from draft_stability.model.site import Site
from draft_stability.records.model import State
from draft_stability.reporting import counted
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.files import shown
from draft_stability.verify.fixing import Fix, apply_fixes, fix_for
from draft_stability.verify.tracing import Tracer, TraceRun, changed_units

_Data = dict[str, Any]


def verify(arguments: Namespace) -> Result:
    """Have a model trace each statement to the code, and name those that are false."""
    # A base is compared with the whole site, and a fix may show on any page that includes its file.
    targets = () if arguments.base or arguments.fix else arguments.paths
    ref = arguments.base
    with reading_base(arguments.config_file, ref) if ref else nullcontext() as branch_of:
        site = calls.with_default_sources(calls.site_for_calls(arguments, targets))
        client = calls.judge_of(site, arguments)
        statuses, sections = trusted_statuses(site), sections_at(site, arguments.paths)
        only = changed_units(branch_of(site), statuses) if branch_of else None
    sections = [section for section in sections if only is None or section.key in only]
    tracer = Tracer(site, client)
    run = tracer.plan(statuses, sections, only)
    calls.announce(arguments, "verify", len(run.cases), run.skipped)

    def ask() -> None:
        with calls.progress(0 if arguments.dry_run else len(run.cases), "section") as tick:
            tracer.trace(run, tick)

    def conclude(_: None) -> Result:
        traced = trusted_statuses(site)
        return _conclusion(site, [traced[section.key] for section in sections], run, arguments.fix)

    return calls.run_calls(client, _scope_data(run), ask, conclude)


def _scope_data(run: TraceRun) -> _Data:
    return {"sections": len(run.cases), "skipped": run.skipped}


def _conclusion(
    site: Site, statuses: Sequence[SectionStatus], run: TraceRun, is_fixing: bool
) -> Result:
    """Apply the fixes if asked to, and give the statements at the lines that they had before."""
    locator, root = Locator(), site.paths.root
    fixes, statements = [], []
    for status in statuses:
        for standing in sorted(status.statements, key=lambda each: each.quote.units[0].position):
            if standing in status.contradicted:
                fixes.append(fix_for(status, standing, locator))
            if standing.is_current:
                place = locator.find_quote(status.page, status.section, standing.quote)
                statements.append(_statement_data(root, status, standing, *place))
    if is_fixing:
        request = Request(even_if_off=True, make_do=bool(site.read_without))
        apply_fixes(site, fixes, lambda: load_afresh(site.paths.config_file, request).pages)
    fixed, left = [], []
    lines: list[str] = []
    for fix in fixes:
        row = _statement_data(root, fix.status, fix.standing, fix.path, fix.line)
        statement = fix.standing.statement
        row |= {"source_text": statement.source_text, "fix": statement.fix or None}
        if fix.is_applied:
            fixed.append(row)
        else:
            left.append(row | {"not_fixed": fix.refusal} if is_fixing else row)
        lines += _contradiction_lines(row, fix)
    data = {"contradictions": left, "statements": statements, **_scope_data(run)}
    lines += _summary_lines(statements, run)
    if run.traces:
        lines.append(f"Commit {shown(site.paths.record_dir)} to keep the result.")
    if is_fixing:
        data["fixed"] = fixed
        lines += [f"Fixed {len(fixed)} of {len(fixes)}."] if fixes else []
    return calls.with_failures(Result(data, lines, int(bool(left))), "result", run.failures)


def _statement_data(
    root: Path, status: SectionStatus, standing: Standing, path: Path, line: int
) -> _Data:
    is_code = standing.source not in ("", ANSWERS)
    # A person's word supports a statement that they dismissed or answered.
    is_open = standing.is_contradicted or standing in status.unsourced
    return key_data(status.section) | {
        "path": shown(path),
        "line": line,
        "text": standing.statement.text,
        "state": (standing.statement.state if is_open else State.SUPPORTED).value,
        "source": shown(root / standing.source) if is_code else None,
        "source_line": standing.source_line if is_code else None,
    }


def _contradiction_lines(row: _Data, fix: Fix) -> Iterator[str]:
    yield from ("", painted(_placed(row), BOLD))
    source = f"{row['source']}:{row['source_line']}" if row["source"] else "a person's answer"
    yield f"  but {source}: {row['source_text']}".removesuffix(": ")
    if fix.new:
        yield from (painted(f"  - {fix.old}", RED), painted(f"  + {fix.new}", GREEN))
    if fix.is_applied or fix.refusal:
        yield "  Fixed." if fix.is_applied else f"  Not fixed: {fix.refusal}."


def _summary_lines(statements: Sequence[_Data], run: TraceRun) -> Iterator[str]:
    """List what only a person can vouch for, and give the counts."""
    if unsourced := [_placed(row) for row in statements if row["state"] == State.UNSOURCED]:
        yield from ("", "Unsourced, so a person's to write:", *unsourced)
    states = Counter(row["state"] for row in statements)
    counts = ", ".join(f"{states[state.value]} {state.value}" for state in State)
    yield from ("", f"{counted(len(run.traces), 'section')} verified: {counts}.")
    if dropped := sum(trace.dropped for trace in run.traces):
        yield f"Left out {counted(dropped, 'statement')} with a false quote or citation."


def _placed(row: _Data) -> str:
    return f"{row['path']}:{row['line']}: {row['text']}"
