"""From sections, or what has changed in them, to their traces."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.sources import SourceChanges
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses, heading_path
from draft_stability.llm.client import Client
from draft_stability.llm.replies import BackendError
from draft_stability.llm.spending import estimate_tokens
from draft_stability.model.page import Section, SectionKey
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.records.model import State, Statement
from draft_stability.sources.citations import ANSWERS, Citation, CitedCode
from draft_stability.sources.definitions import lines_of
from draft_stability.sources.library import SourceLibrary
from draft_stability.sources.lookups import Lines, Lookups
from draft_stability.sources.reader import AllowedFiles, SourceReader
from draft_stability.text.inline import is_quoted_from
from draft_stability.text.secrets import masked
from draft_stability.text.words import words_of
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown
from draft_stability.verify.exchange import Conclusion, Counted, Exchange, run_exchanges
from draft_stability.verify.prompts import tracing_prompt
from draft_stability.verify.storing import Trace, store_traces

PASSAGE_CHARACTERS = 4000
"""A longer section is traced in parts, so that look-ups and the reply can cover all of it."""
NO_CODE = "with no code found"

_LABELS = {state.name: state is not State.UNSOURCED for state in State}
# Where a model gives one statement two states, the one that asks more of a person holds.
_PRECEDENCE = (State.SUPPORTED, State.UNSOURCED, State.CONTRADICTED)


@dataclass(frozen=True, eq=False)
class Case:
    """One section to trace."""

    status: SectionStatus
    heading: str
    files: AllowedFiles
    only: tuple[str, ...] = ()
    """The units to ask about, if not the whole section."""


@dataclass
class TraceRun:
    """What a run is to trace, and how that went."""

    cases: list[Case] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many sections were passed over, by reason."""
    traces: list[Trace] = field(default_factory=list)
    failures: dict[str, list[Section]] = field(default_factory=lambda: defaultdict(list))
    """The sections that got no result, by cause."""


def _skip_reason(status: SectionStatus) -> str | None:
    if status.basis is Basis.EXEMPTION:
        return "exempt"
    if not status.settings.sources:
        return "with no sources"
    if status.section.is_reference:
        return "generated from docstrings"
    return None if status.section.has_text else "with only a heading"


class Tracer:
    """Traces a site's sections through one client."""

    def __init__(self, site: Site, client: Client) -> None:
        self._site, self.client = site, client
        self.library = SourceLibrary(site.paths)
        self._reader = SourceReader(self.library, site.pages, site.options.rules)
        self._code = CitedCode(self.library)

    def _files_for(self, status: SectionStatus) -> AllowedFiles:
        """Give the files that a model may look at for a section."""
        try:
            return self._reader.files(status.page, status.settings.sources)
        except StabilityError as error:
            section = status.section
            raise StabilityError(f"{shown(section.path)}:{section.line}: {error}") from None

    def plan(
        self,
        statuses: Statuses,
        sections: Iterable[Section],
        only: Mapping[SectionKey, tuple[str, ...]] | None = None,
        skip_reason: Callable[[SectionStatus], str | None] = _skip_reason,
    ) -> TraceRun:
        """Choose what to ask about. Bad sources raise here, before any call is paid for."""
        run = TraceRun()
        for section in sections:
            status = statuses[section.key]
            if reason := skip_reason(status):
                run.skipped[reason] += 1
            elif files := self._files_for(status):
                units = only.get(section.key, ()) if only else ()
                run.cases.append(Case(status, heading_path(statuses, section), files, units))
            else:
                run.skipped[NO_CODE] += 1
        return run

    def trace(
        self, run: TraceRun, tick: Callable[[], object] = lambda: None, release: bool = False
    ) -> None:
        """Trace each case, and store whatever is finished, even on an interruption.

        Only `release` lets the new trace end an unsourced statement.
        """
        exchanges = {case: self._exchanges(case) for case in run.cases}
        cases = {exchange: case for case, opened in exchanges.items() for exchange in opened}
        endings: dict[Case, dict[Exchange, Conclusion | BackendError]] = defaultdict(dict)
        try:
            for exchange, ending in run_exchanges(self.client, list(cases)):
                case = cases[exchange]
                endings[case][exchange] = ending
                if len(endings[case]) == len(exchanges[case]):
                    self._finish(run, case, [endings[case][each] for each in exchanges[case]])
                    tick()
        finally:
            if run.traces and not self.client.dry_run:
                store_traces(self._site, run.traces, release)

    def _exchanges(self, case: Case) -> list[Exchange]:
        """Open an exchange for each passage that holds something to ask about."""
        text, answers = ShownText(case.status.section), case.status.entry.answers
        passages = text.passages(PASSAGE_CHARACTERS)
        asked: dict[str, list[str]] = {passage: [] for passage in passages}
        for unit in case.only:
            holding = (passage for passage in passages if is_quoted_from(unit, passage))
            asked[next(holding, passages[0])].append(unit)
        exchanges, is_unclear = [], partial(_may_accuse_its_twin, text)
        for passage, only in asked.items():
            if case.only and not only:
                continue
            lookups = Lookups(case.files)
            lookups.note_shown(Lines(ANSWERS, 1, len(answers)))
            task = tracing_prompt(f"{text.section.page}: {case.heading}", passage, answers, only)
            length = estimate_tokens("\n".join(only) or passage)
            room = self._site.options.source_budget
            exchanges.append(Exchange(task, lookups, _LABELS, text.find, room, length, is_unclear))
        return exchanges

    def _finish(
        self, run: TraceRun, case: Case, endings: Sequence[Conclusion | BackendError]
    ) -> None:
        section = case.status.section
        results = [ending for ending in endings if isinstance(ending, Conclusion)]
        if errors := [ending for ending in endings if isinstance(ending, BackendError)]:
            run.failures[str(errors[0])].append(section)
            return
        text = ShownText(section)
        statements: dict[str, Statement] = {}
        for counted in (counted for result in results for counted in result.statements):
            new = self._statement(counted, text, case.files)
            old = statements.setdefault(new.text, new)
            if _PRECEDENCE.index(new.state) > _PRECEDENCE.index(old.state):
                statements[new.text] = new
        dropped = sum(result.dropped for result in results)
        run.traces.append(Trace(section, tuple(statements.values()), case.only, dropped))

    def _statement(self, counted: Counted, text: ShownText, files: AllowedFiles) -> Statement:
        quote, state = text.find(counted.text), State[counted.label]
        assert quote  # or it would not have counted
        citations = tuple(
            Citation(*lines) if lines.path == ANSWERS else self._code.cite(*lines)
            for lines in counted.lines
        )
        if state is not State.CONTRADICTED:
            return Statement(quote.text, state, quote.context, citations)
        source_text = _telling_line(counted, files)
        return Statement(
            quote.text, state, quote.context, citations, source_text, masked(counted.fix)
        )


def _may_accuse_its_twin(text: ShownText, counted: Counted) -> bool:
    """Say whether a contradicted sentence stands twice. It may be true in the other place."""
    places = [quote for quote in text.quotes(counted.text) if not quote.units[0].block.code]
    return counted.label == State.CONTRADICTED.name and len(places) > 1


def _telling_line(counted: Counted, files: AllowedFiles) -> str:
    """Pick the cited line to show beside a contradiction: the one most like what its fix brings."""
    path, start, end = counted.lines[0]
    lines = [line.strip() for line in lines_of(files.get(path, ""))[start - 1 : end]]
    fixed = set(words_of(counted.fix))
    brought = fixed - set(words_of(counted.text))

    def likeness(line: str) -> tuple[int, int]:
        words = set(words_of(line))
        return len(words & brought), len(words & fixed)

    return max(filter(None, lines), key=likeness, default="")


def changed_units(branch: Branch, statuses: Statuses) -> dict[SectionKey, tuple[str, ...]]:
    """Give the units to ask about, for each section that has any. An empty tuple means all.

    With no trace to say which statements some changed code bears on, that is all of them.
    """
    sources = SourceChanges(branch, statuses)
    asked: dict[SectionKey, tuple[str, ...]] = dict.fromkeys(sources.named, ())
    for key in (sources.edited | sources.cited.keys()) - asked.keys():
        status, was = statuses[key], branch.comparison.predecessors.get(key)
        units = ShownText(status.section).units
        wanted = {
            unit.key for old in sources.cited.get(key, ()) for unit in old.standing.quote.units
        }
        if key in sources.edited:
            former = {unit.key for unit in ShownText(was.section).units} if was else set()
            wanted.update(unit.key for unit in units if unit.key not in former)
        if wanted:
            is_whole = all(unit.key in wanted for unit in units[1:])
            texts = dict.fromkeys(unit.text for unit in units if unit.key in wanted)
            asked[key] = () if is_whole else tuple(texts)
    return asked
