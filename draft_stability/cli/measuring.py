"""Verdicts from drafts: a model's with `measure`, and a fixture's with `import` and `score`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from draft_stability.cli import calls
from draft_stability.cli.describing import dispute_lines, phrasing_line, unsettled
from draft_stability.cli.loading import assess_named, load_named, trusted_statuses
from draft_stability.cli.output import Result, bullets, figure, table
from draft_stability.cli.targets import key_data, page_at, sections_at
from draft_stability.config.options import DEFAULT_SCORER
from draft_stability.config.scoring import caution_sentences
from draft_stability.evidence.matcher import Quotable, shared_runs
from draft_stability.gate.ownership import SectionStatus
from draft_stability.measure.measuring import Measurer, Results
from draft_stability.measure.plan import Scope
from draft_stability.measure.storing import Measurement, Outcome, store_measurements
from draft_stability.model.page import find_section
from draft_stability.records.changes import scored
from draft_stability.records.comment import format_comment, holds_only_records
from draft_stability.records.model import Draft, State, StoredExcerpt, as_data
from draft_stability.reporting import counted
from draft_stability.scoring import load_scorer
from draft_stability.scoring.fixture import FixtureSection, read_fixture
from draft_stability.scoring.score import Score
from draft_stability.sources.definitions import definitions_in, named_definitions
from draft_stability.sources.inputs import brief_inputs, code_digest
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.sources.reader import SourceReader
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, digest, read_text, write_text
from draft_stability.verify.tracing import NO_CODE


def measure(arguments: Namespace) -> Result:
    """Trace, draft and score the sections that are missing, stale or newly answered."""
    site = calls.with_default_sources(calls.site_for_calls(arguments, arguments.paths))
    measurer = Measurer(site, arguments.dry_run, calls.progress)
    if arguments.force or arguments.wordings:
        scope = Scope.ALL
    else:
        scope = Scope.KEPT if arguments.release else Scope.STALE
    plan = measurer.plan(trusted_statuses(site), sections_at(site, arguments.paths), scope)
    calls.announce(arguments, "measure", len(plan.jobs), plan.skipped)
    known_without_code = plan.skipped[NO_CODE]

    def conclude(results: Results) -> Result:
        lines = list(_outcome_lines(results.outcomes)) if results.outcomes else []
        if uncovered := plan.skipped[NO_CODE] - known_without_code:
            lines.append(f"No code was found for {counted(uncovered, 'section')}.")
        data = {"sections": list(map(_outcome_data, results.outcomes)), "skipped": plan.skipped}
        return calls.with_failures(Result(data, lines), "verdict", results.failures)

    ask = partial(measurer.measure, plan, arguments.release, arguments.wordings or 0)
    planned = {"sections": len(plan.jobs), "skipped": plan.skipped}
    return calls.run_calls(measurer.client, planned, ask, conclude)


def import_fixture(arguments: Namespace) -> Result:
    """Score the drafts in a fixture, and keep them in a page's record."""
    fixture = read_fixture(arguments.fixture, arguments.k)
    site = load_named(arguments.config_file, [str(arguments.page)])
    page = page_at(site, arguments.page)
    scorer = arguments.scorer or site.options.scorer
    statuses = assess_named(site).statuses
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
    return Result({"sections": list(map(_outcome_data, outcomes))}, _outcome_lines(outcomes))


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


def _outcome_data(outcome: Outcome) -> dict[str, Any]:
    entry = outcome.entry
    return key_data(outcome.section) | {
        "verdict": entry.verdict and entry.verdict.value,
        "previous_verdict": outcome.before.value,
        "latest_verdict": entry.latest_verdict and entry.latest_verdict.value,
        "stability": entry.stability,
        "phrasing": as_data(entry.phrasing),
    }


def _outcome_lines(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Give a table of measured sections, and the cautions that apply to them."""
    yield from table(("SECTION", "VERDICT", "SCORE", "TO SETTLE", "CHANGE"), map(_cells, outcomes))
    for outcome in outcomes:
        if phrasing := outcome.entry.phrasing:
            yield f"{outcome.section.address}: {phrasing_line(phrasing)}."
    keys = (key for outcome in outcomes for key in outcome.entry.cautions)
    for caution, count in Counter(caution_sentences(keys)).items():
        yield f"Caution for {counted(count, 'section')}: {caution}"


def _cells(outcome: Outcome) -> tuple[str, ...]:
    entry, to_settle, changes = outcome.entry, unsettled(outcome.entry), []
    unsourced = (statement for statement in entry.statements if statement.state is State.UNSOURCED)
    if count := sum(not entry.vouches_for(statement) for statement in unsourced):
        to_settle.append(counted(count, "unsourced statement"))
    if entry.latest_verdict:
        changes.append(f"kept; --release would loosen it to {entry.latest_verdict.short}")
    if entry.verdict is not outcome.before:
        changes.append(f"was {outcome.before.short}")
    if entry.drifted_from is not None:
        changes.append(f"drift in the sources: the score fell from {figure(entry.drifted_from)}")
    if entry.narrowed:
        changes.append("sources narrowed")
    verdict = entry.verdict.short if entry.verdict else "-"
    notes = ", ".join(to_settle) or "-", "; ".join(changes) or "none"
    return outcome.section.address, verdict, figure(entry.stability), *notes


def score(arguments: Namespace) -> Result:
    """Score the drafts in a fixture, with no site."""
    scorer = load_scorer(arguments.scorer or DEFAULT_SCORER)
    fixture = read_fixture(arguments.fixture, arguments.k)
    scores = {item.name: scorer(item.drafts, item.sources) for item in fixture}
    if arguments.out:
        if arguments.out.resolve() == arguments.fixture.resolve():
            raise FileError(arguments.out, "this is the fixture. Give --out another file.")
        _check_safe_to_overwrite(arguments.out)
        write_text(arguments.out, format_comment(scores))
    data = {name: _score_data(found) for name, found in scores.items()}
    return Result({"sections": data}, _score_lines(scores))


def _check_safe_to_overwrite(path: Path) -> None:
    """Stop if a file is there that holds anything but comment records."""
    if not path.exists() or path.is_dir():  # writing to a folder fails by itself
        return
    with suppress(FileError):  # what cannot be read as text is no record
        if path.is_file() and holds_only_records(read_text(path)):
            return
    raise FileError(
        path,
        "--out replaces only a file that holds a comment record and nothing else. "
        "A page's record goes beside it, as '<page stem>.record.md'.",
    )


def _score_data(found: Score) -> dict[str, Any]:
    plain = ("stability", "wording", "divergent", "open_questions", "why")
    return {
        "verdict": found.verdict.value,
        **{name: getattr(found, name) for name in plain},
        "cautions": caution_sentences(found.cautions),
    }


def _score_lines(scores: Mapping[str, Score]) -> Iterator[str]:
    """Give a table of verdicts, and below it the reasons for each, as `explain` lays them out."""
    rows = [(name, found.verdict.value, figure(found.stability)) for name, found in scores.items()]
    yield from table(("SECTION", "VERDICT", "SCORE"), rows)
    for name, found in scores.items():
        yield from ("", f"{name}: {found.why}", *dispute_lines(found.disputes))
        yield from bullets("Open questions", found.open_questions)
        yield from bullets("Cautions", caution_sentences(found.cautions))
