"""The drafting loop: several independent drafts of each section, scored as they arrive."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain

from draft_stability.config.thresholds import MIN_USABLE_DRAFTS
from draft_stability.evidence.quotations import Quotable, shared_runs
from draft_stability.llm.client import Call, Client, Progress, Sample, no_progress
from draft_stability.llm.replies import BackendError, Reply, or_raise
from draft_stability.llm.rewording import reword
from draft_stability.measure.phrasing import phrasing_of
from draft_stability.measure.plan import Job
from draft_stability.measure.prompt import drafting_prompt
from draft_stability.measure.storing import Measurement, Outcome, resting_on, store_measurements
from draft_stability.model.page import Section, SectionKey
from draft_stability.model.prose import Prose
from draft_stability.model.site import Site
from draft_stability.records.changes import scored
from draft_stability.records.model import Draft
from draft_stability.scoring import load_scorer
from draft_stability.scoring.score import Score
from draft_stability.text.usable import is_usable
from draft_stability.text.words import Gram, grams
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest
from draft_stability.util.limits import MAX_DRAFT_CHARACTERS


@dataclass
class Results:
    """What a run measured, and what it could not."""

    outcomes: list[Outcome] = field(default_factory=list)
    failures: dict[str, list[Section]] = field(default_factory=lambda: defaultdict(list))
    """The sections that got no verdict, by cause."""


def _is_draft(reply: Reply) -> bool:
    return not reply.cut_off and len(reply.text) <= MAX_DRAFT_CHARACTERS and is_usable(reply.text)


class Drafter:
    """Measures a site's sections through its backend."""

    def __init__(self, site: Site, dry_run: bool = False, progress: Progress = no_progress) -> None:
        if site.options.backend is None:
            raise StabilityError("measuring needs the `backend` option.")
        self.site = site
        folder = site.paths.config_file.parent
        self.client = Client(site.options.backend, folder, site.paths.cache, dry_run, progress)
        self._page_grams = cache(self._grams_of_page)

    def with_rewordings(self, jobs: Sequence[Job], count: int) -> list[Job]:
        """Give each job `count` other wordings of its brief."""
        others = reword(self.client, (job.stated_brief for job in jobs), count)
        return [replace(job, rewordings=others[job.stated_brief].texts) for job in jobs]

    def calls_for(self, job: Job) -> list[Call]:
        """List the calls that a job needs: one for each draft of each wording."""
        options = self.site.options
        briefs = (job.stated_brief, *job.rewordings)
        prompts = (drafting_prompt(options.prompt, job.heading, text, job.files) for text in briefs)

        def already_on_page(draft: str) -> tuple[str, ...]:
            return shared_runs(draft, self._page_grams(job.section.page))

        return [
            Call(prompt, number, accepts=_is_draft, note=already_on_page)
            for prompt in prompts
            for number in range(options.samples)
        ]

    def _grams_of_page(self, name: str) -> set[Gram]:
        sections = self.site.pages[name].sections
        return {gram for section in sections for gram in grams(Prose(section).words)}

    def measure(
        self, jobs: Sequence[Job], release: bool = False, tick: Callable[[], object] = lambda: None
    ) -> Results:
        """Draft, score and store. Whatever is finished is stored, even on an interruption.

        Only `release` lets a verdict loosen. `tick` is called as each job ends.
        """
        results = Results()
        done: dict[SectionKey, Measurement] = {}
        waiting = list(jobs)
        try:
            while waiting:
                finished, waiting = self._drafted(waiting), []
                for job, outcome in finished:
                    if isinstance(outcome, BackendError):
                        results.failures[str(outcome)].append(job.section)
                    elif second_round := _second_round(job, outcome):
                        waiting.append(second_round)
                        continue
                    else:
                        done[job.section.key] = outcome
                    tick()
        finally:
            if done:
                in_order = [done[job.section.key] for job in jobs if job.section.key in done]
                results.outcomes = store_measurements(self.site, in_order, release)
        return results

    def _drafted(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Measurement | BackendError]]:
        """Give each job with its measurement or its failure, as soon as all its calls are back."""
        calls_by_job = [self.calls_for(job) for job in jobs]
        # Sections with the same prompt share a call.
        needed_by: dict[Call, list[int]] = defaultdict(list)
        for index, calls in enumerate(calls_by_job):
            for call in calls:
                needed_by[call].append(index)
        answers: dict[Call, Sample | BackendError] = {}
        for call, answer in self.client.run(list(needed_by)):
            answers[call] = answer
            for index in needed_by[call]:
                job, calls = jobs[index], calls_by_job[index]
                if all(it in answers for it in calls):
                    try:
                        yield job, self._scored(job, [answers[it] for it in calls])
                    except BackendError as error:
                        yield job, error

    def _scored(self, job: Job, answers: Sequence[Sample | BackendError]) -> Measurement:
        """Score the answers to a job's calls, which come in the order of `calls_for`."""
        options, backend = self.site.options, self.client.backend
        quotable = Quotable([*job.files.values(), job.brief])

        def draft_of(sample: Sample) -> Draft:
            text = sample.reply.text
            return Draft(job.section.id, text, quoted=shared_runs(text, quotable), held=sample.note)

        size = options.samples
        by_brief = {
            brief: list(map(draft_of, _usable(answers[index * size : (index + 1) * size])))
            for index, brief in enumerate((job.stated_brief, *job.rewordings))
        }

        def score(texts: Sequence[str]) -> Score:
            return load_scorer(options.scorer)(texts, job.files)

        texts = {brief: [draft.text for draft in drafts] for brief, drafts in by_brief.items()}
        own = job.stated_brief
        entry = replace(
            scored(score(texts[own]), options.scorer, by_brief[own]),
            phrasing=phrasing_of(texts, score) if job.rewordings else None,
            model=backend.name,
            settings=backend.settings,
            sources=tuple(job.files),
            narrowed=job.sources.narrowed,
            earlier_drafts=tuple(digest(draft.text) for draft in job.first_drafts),
        )
        entry = resting_on(entry, job.behind_drafts(job.sources, texts[own]), job.inputs)
        return Measurement(job.section, entry, [*job.first_drafts, *chain(*by_brief.values())])


def _second_round(job: Job, first: Measurement) -> Job | None:
    """Give a job again with code that may answer its drafts' questions, if a search finds some.

    The first search may have missed that code, and a false HUMAN is hard to take back.
    """
    questions = first.entry.open_questions
    more = job.search_again(questions) if questions and not job.first_drafts else []
    if not more:
        return None
    return replace(job, sources=job.sources.with_more(more), first_drafts=tuple(first.drafts))


def _usable(answers: Sequence[Sample | BackendError]) -> list[Sample]:
    """Keep the usable drafts. Raise `BackendError` if a call failed, or if too few are left."""
    samples: list[Sample] = [or_raise(answer) for answer in answers]
    usable = [sample for sample in samples if sample.accepted]
    if len(usable) < MIN_USABLE_DRAFTS:
        cut_off = any(sample.reply.cut_off for sample in samples)
        cause = "cut off: raise `max_tokens`" if cut_off else "empty, refusals or garbage"
        raise BackendError(f"under {MIN_USABLE_DRAFTS} drafts were usable. Others were {cause}.")
    return usable
