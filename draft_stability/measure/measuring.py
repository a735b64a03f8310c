"""Measuring: the trace, blind drafts from what it cites, and a look-up of what they leave open.

A record is rewritten only when its content changes, and a failure writes nothing, so the
rebuild that `mkdocs serve` starts after a new record finds nothing to do.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from draft_stability.config.codes import Code
from draft_stability.gate.assessment import assess
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.llm.client import TYPICAL_DRAFT_TOKENS, Progress, client_for, no_progress
from draft_stability.llm.replies import BackendError
from draft_stability.llm.rewording import reword
from draft_stability.measure.drafting import Drafter, phrasing_of
from draft_stability.measure.material import blind_answers, cited_code, finding_prompt
from draft_stability.measure.plan import Job, Plan, Scope, skip_reason
from draft_stability.measure.questions import (
    dispute_question,
    inquiry_into,
    settled_by,
    settled_score,
)
from draft_stability.measure.storing import Measurement, Outcome, store_measurements
from draft_stability.model.findings import Finding
from draft_stability.model.page import Section, first_of
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records import changes
from draft_stability.records.model import Entry
from draft_stability.scoring import load_scorer
from draft_stability.scoring.score import Score
from draft_stability.sources.citations import ANSWERS, Citation, CitedCode
from draft_stability.sources.inputs import brief_inputs, code_digest, site_inputs
from draft_stability.sources.library import AUTO
from draft_stability.sources.lookups import Lookups
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest, shown
from draft_stability.verify.exchange import Conclusion, Exchange, run_exchanges
from draft_stability.verify.tracing import NO_CODE, Case, Tracer, TraceRun

_Ending = TypeVar("_Ending")
# For estimates: a look-up of questions, spread over all sections, since many need none.
_TYPICAL_QUESTION_TOKENS = 400


class _Asked(NamedTuple):
    """What a section's drafts leave to look up, and the questions that a person has closed."""

    questions: Sequence[str]
    disputes: Sequence[str]
    closed: set[str]


@dataclass
class Results:
    """What a run measured, and what it could not."""

    outcomes: list[Outcome] = field(default_factory=list)
    failures: dict[str, list[Section]] = field(default_factory=lambda: defaultdict(list))
    """The sections that got no verdict, by cause."""


class Measurer:
    """One run of measuring, under one tally. A dry run goes as far as the cache takes it."""

    def __init__(self, site: Site, dry_run: bool = False, progress: Progress = no_progress) -> None:
        paths, options = site.paths, site.options
        self._site, self._progress = site, progress
        # The model that `verify` asks, so that neither command pays for the other's calls.
        self._tracer = Tracer(site, client_for(paths, options, "judge", dry_run, progress))
        usage = self._tracer.client.usage
        self.client = client_for(paths, options, "backend", dry_run, progress, usage)
        self._drafter = Drafter(site, self.client)
        self._code = CitedCode(self._tracer.library)
        self._done: dict[Job, Measurement] = {}
        self._results = Results()

    def plan(self, statuses: Statuses, sections: Iterable[Section], scope: Scope) -> Plan:
        """Choose the sections to measure."""
        run = self._tracer.plan(statuses, sections, skip_reason=partial(skip_reason, scope))
        return Plan([Job(case.status, case.heading, case.files) for case in run.cases], run.skipped)

    def measure(self, plan: Plan, release: bool = False, wordings: int = 0) -> Results:
        """Measure and store. Whatever is finished is stored, even on an interruption."""
        others = reword(self.client, (job.stated_brief for job in plan.jobs), wordings)
        for job in plan.jobs:
            job.rewordings = others[job.stated_brief].texts
        try:
            to_draft = list(self._undecided(self._traced(plan.jobs, release)))
            self._look_up_questions(self._drafted(list(self._with_sources(to_draft, plan))))
        finally:
            if self._done and not self.client.dry_run:
                in_order = [self._done[job] for job in plan.jobs if job in self._done]
                self._results.outcomes = store_measurements(self._site, in_order, release)
        return self._results

    def _traced(self, jobs: Sequence[Job], release: bool) -> Iterator[Job]:
        """Give the jobs with their statements, after tracing those that have no current trace."""
        untraced = {
            job: Case(job.status, job.heading, job.files)
            for job in jobs
            if _needs_trace(job.status, release)
        }
        run = TraceRun(list(untraced.values()), failures=self._results.failures)
        with self._progress(0 if self.client.dry_run else len(untraced), "trace") as tick:
            self._tracer.trace(run, tick, release=release)
        traces = {trace.section.key: trace for trace in run.traces}
        # The record may keep statements that the new trace overlooks.
        stored = assess(self._site).statuses if traces and not self.client.dry_run else {}
        for job in jobs:
            key = job.section.key
            if job not in untraced or (key in traces and stored):
                standing = stored.get(key, job.status).statements
                job.statements = tuple(
                    replace(each.statement, citations=each.citations) for each in standing
                )
            elif key in traces:
                job.statements = traces[key].statements
            else:
                self._expect_drafts(job)
                continue
            yield job

    def _undecided(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """Finish the jobs that need no drafts, and give the others."""
        for job in jobs:
            job.cited = _of_code(chain(*(statement.citations for statement in job.statements)))
            if changes.trace_verdict(job.unsourced, len(job.statements)) is Verdict.HUMAN:
                self._finish(job, Entry(verdict=Verdict.MODEL_DRAFT))
            else:
                yield job

    def _with_sources(self, jobs: Sequence[Job], plan: Plan) -> Iterator[Job]:
        """Give the jobs that have something to be drafted from, with that filled in."""
        budget = self._site.options.source_budget
        searches = {}
        for job in jobs:
            job.sources = cited_code(job.cited, job.files, budget)
            if not job.sources and _fit_whole(job, budget):
                job.sources, job.cited = dict(job.files), ()
            elif not job.sources:
                task, labels = finding_prompt(job.heading, job.brief), {"SUPPORTED": True}
                lookups = Lookups(job.files)
                searches[Exchange(task, lookups, labels, bool, budget, TYPICAL_DRAFT_TOKENS)] = job
        unfinished = set(searches.values())
        for job, result in self._exchanged(searches):
            unfinished.remove(job)
            job.cited = self._cited_in(result)
            job.sources = cited_code(job.cited, job.files, budget)
        for job in jobs:
            if job in unfinished:
                self._expect_drafts(job)
                continue
            if answers := blind_answers(job.status):
                job.sources[ANSWERS] = answers
            if job.sources:
                yield job
            else:
                plan.skipped[NO_CODE] += 1

    def _drafted(self, jobs: Sequence[Job]) -> dict[Job, _Asked]:
        """Draft. Finish the jobs whose drafts ask nothing, and give the others' questions."""
        asking = {}
        for job, _ in self._successes(self._drafter.draft(jobs), len(jobs), "section"):
            scores = [self._score(job, texts) for texts in job.draft_texts.values()]
            asked = tuple(dict.fromkeys(chain(*(score.open_questions for score in scores))))
            questions = replace(job.status.entry, open_questions=asked).unanswered
            disputes = {dispute_question(claims) for score in scores for claims in score.disputes}
            if questions or disputes:
                asking[job] = _Asked(questions, sorted(disputes), set(asked) - set(questions))
            else:
                self._finish_drafted(job, asked)
        self._expect_questions(sum(not job.drafts for job in jobs))
        return {job: asking[job] for job in jobs if job in asking}

    def _look_up_questions(self, asking: Mapping[Job, _Asked]) -> None:
        budget = self._site.options.source_budget
        inquiries = {
            inquiry_into(job, [*asked.questions, *asked.disputes], budget): job
            for job, asked in asking.items()
        }
        for job, result in self._exchanged(inquiries):
            if job.cited:
                job.cited = _of_code((*job.cited, *self._cited_in(result)))
            questions, disputes, closed = asking[job]
            self._finish_drafted(job, closed | settled_by(result, questions, disputes))

    def _exchanged(self, jobs: Mapping[Exchange, Job]) -> Iterator[tuple[Job, Conclusion]]:
        endings = run_exchanges(self._tracer.client, list(jobs))
        by_job = ((jobs[exchange], ending) for exchange, ending in endings)
        return self._successes(by_job, len(jobs), "look-up")

    def _successes(
        self, endings: Iterable[tuple[Job, _Ending | BackendError]], total: int, unit: str
    ) -> Iterator[tuple[Job, _Ending]]:
        """Show a step's progress and note its failures. Give how the other jobs ended."""
        with self._progress(0 if self.client.dry_run else total, unit) as tick:
            for job, ending in endings:
                tick()
                if isinstance(ending, BackendError):
                    self._results.failures[str(ending)].append(job.section)
                else:
                    yield job, ending

    def _expect_drafts(self, job: Job) -> None:
        if self.client.dry_run:
            self._drafter.expect(job)
            self._expect_questions(1)

    def _expect_questions(self, sections: int) -> None:
        """Add to a dry run the look-ups that drafts not yet written may lead to."""
        if self.client.dry_run and sections and self._site.options.scorer == "facts":
            self._tracer.client.budget.charge_expected(sections * _TYPICAL_QUESTION_TOKENS, 0)

    def _cited_in(self, result: Conclusion) -> tuple[Citation, ...]:
        lines = chain(*(counted.lines for counted in result.statements))
        return _of_code(self._code.cite(*each) for each in lines if each.path != ANSWERS)

    def _score(self, job: Job, texts: Sequence[str]) -> Score:
        return load_scorer(self._site.options.scorer)(texts, job.sources)

    def _finish_drafted(self, job: Job, settled: Container[str]) -> None:
        def score(texts: Sequence[str]) -> Score:
            return settled_score(partial(self._score, job), texts, settled)

        texts, own = job.draft_texts, job.stated_brief
        entry = changes.scored(score(texts[own]), self._site.options.scorer, job.drafts[own])
        phrasing = phrasing_of(texts, score) if job.rewordings else None
        self._finish(job, replace(entry, phrasing=phrasing))

    def _finish(self, job: Job, entry: Entry) -> None:
        """Hold an entry to what the trace allows, and note what it was measured from."""
        status, backend = job.status, self.client.backend
        inputs = brief_inputs(status.settings) | site_inputs(self._site.options)
        inputs["answers"] = changes.answers_digest(status.entry)
        if job.cited:
            inputs["sources"] = digest(*sorted(citation.digest for citation in job.cited))
        elif job.drafts:
            named = self._tracer.library.for_page(status.page, status.settings.sources)
            inputs["sources"] = code_digest(self._tracer.library, named)
        if not job.drafts:
            inputs["text"] = ShownText(job.section).digest
        entry = replace(
            changes.tightened(entry, job.unsourced, len(job.statements), ()),
            model=backend.name,
            settings=backend.settings,
            sources=tuple(path for path in job.sources if path != ANSWERS),
            cited=job.cited,
            inputs=inputs,
        )
        self._done[job] = Measurement(job.section, entry, list(chain(*job.drafts.values())))


def _needs_trace(status: SectionStatus, release: bool) -> bool:
    may_differ = changes.has_new_answers(status.entry) or (release and bool(status.unsourced))
    return status.is_written and (may_differ or not status.is_traced)


def _of_code(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(citation for citation in citations if citation.path != ANSWERS))


def _fit_whole(job: Job, budget: int) -> bool:
    """Say whether a job's sources are all named, and small enough to be sent as they are."""
    is_named = AUTO not in job.status.settings.sources
    return is_named and sum(len(job.files.unmasked(path)) for path in job.files) <= budget


def generate(site: Site) -> Iterator[Finding]:
    """Measure what the `generate` option asks for, and report how that went."""
    state = assess(site)
    # The gate reports these. Measuring could overwrite a record, or ignore a pin.
    if state.errors:
        return
    line = site.paths.config_line("generate")
    try:
        scope = Scope[site.options.generate.upper()]
        measurer = Measurer(site)
        results = measurer.measure(measurer.plan(state.statuses, site.sections(), scope))
    except BackendError as error:
        yield _backend_failed(site, line, str(error))
        return
    except StabilityError as error:
        yield Finding(
            Code.GENERATION_FAILED, site.paths.config_file, line, f"Cannot measure: {error}"
        )
        return
    if results.outcomes:
        message = (
            f"Measured {len(results.outcomes)} section(s) in {measurer.client.usage.calls} "
            f"call(s). Commit {shown(site.paths.record_dir)} to keep the records."
        )
        yield Finding(Code.GENERATED, site.paths.config_file, line, message, notice=True)
    for cause, sections in results.failures.items():
        yield _backend_failed(site, line, f"no new verdict for {first_of(sections)}: {cause}")


def _backend_failed(site: Site, line: int, cause: str) -> Finding:
    message = f"The backend failed, so the committed records stand: {cause}"
    return Finding(Code.GENERATION_FAILED, site.paths.config_file, line, message, notice=True)
