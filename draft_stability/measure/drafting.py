"""Several independent drafts of each section, by a model that never sees its text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean

from draft_stability.config.scoring import MIN_USABLE_DRAFTS
from draft_stability.evidence.matcher import Quotable, shared_runs
from draft_stability.llm.client import TYPICAL_DRAFT_TOKENS, Call, Client, Sample
from draft_stability.llm.replies import BackendError, Reply, or_raise
from draft_stability.llm.spending import estimate_tokens
from draft_stability.measure.material import drafting_prompt, up_to_sources
from draft_stability.measure.plan import Job
from draft_stability.model.prose import Prose
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Draft, Phrasing, Wording
from draft_stability.scoring.score import Score
from draft_stability.text.usable import is_usable
from draft_stability.text.words import Gram, grams
from draft_stability.util.errors import MAX_DRAFT_CHARACTERS

# For estimates: the code that a trace leads to.
_TYPICAL_SOURCE_TOKENS = 700


def _is_draft(reply: Reply) -> bool:
    return not reply.cut_off and len(reply.text) <= MAX_DRAFT_CHARACTERS and is_usable(reply.text)


class Drafter:
    """Drafts a site's sections through one client."""

    def __init__(self, site: Site, client: Client) -> None:
        self._site, self._client = site, client
        self._page_grams = cache(self._grams_of_page)

    def expect(self, job: Job) -> None:
        """Count the drafts of a job whose sources a dry run cannot know yet."""
        read = (estimate_tokens(call.prompt) + _TYPICAL_SOURCE_TOKENS for call in self._calls(job))
        self._client.expect([(tokens, TYPICAL_DRAFT_TOKENS) for tokens in read])

    def draft(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, BackendError | None]]:
        """Give each job, with its drafts filled in or with its failure, once its calls are back."""
        answers: dict[Call, Sample | BackendError] = {}
        short, is_dry = [], self._client.dry_run
        for job, own in self._answered(jobs, answers):
            samples = [answer for answer in own if isinstance(answer, Sample)]
            usable = sum(sample.accepted for sample in samples)
            # With so few drafts, one bad reply would cost the section its verdict.
            if 0 < usable < MIN_USABLE_DRAFTS and len(samples) == len(own) and not is_dry:
                short.append(job)
            else:
                yield job, self._fill(job, own)
        kept = {
            call: answer
            for call, answer in answers.items()
            if isinstance(answer, BackendError) or answer.accepted
        }
        for job, own in self._answered(short, kept):
            yield job, self._fill(job, own)

    def _answered(
        self, jobs: Sequence[Job], answers: dict[Call, Sample | BackendError]
    ) -> Iterator[tuple[Job, list[Sample | BackendError]]]:
        """Add to `answers` the calls that it lacks, and give each job with its own, in order."""
        calls = {job: self._calls(job) for job in jobs}
        # Sections with the same prompt share a call.
        needed_by: dict[Call, list[Job]] = defaultdict(list)
        for job in jobs:
            for call in calls[job]:
                needed_by[call].append(job)
        missing = [call for call in needed_by if call not in answers]
        for call, answer in self._client.run(missing):
            answers[call] = answer
            for job in needed_by[call]:
                if all(own in answers for own in calls[job]):
                    yield job, [answers[own] for own in calls[job]]

    def _fill(self, job: Job, answers: Sequence[Sample | BackendError]) -> BackendError | None:
        try:
            job.drafts = self._drafts(job, answers)
        except BackendError as error:
            return error
        return None

    def _calls(self, job: Job) -> list[Call]:
        """List the calls that a job needs: one for each draft of each wording."""
        options = self._site.options

        def already_on_page(draft: str) -> tuple[str, ...]:
            return shared_runs(draft, self._page_grams(job.section.page))

        templates = options.prompt, up_to_sources(options.prompt) if job.sources else ""
        prompts = (
            [drafting_prompt(template, job.heading, brief, job.sources) for template in templates]
            for brief in (job.stated_brief, *job.rewordings)
        )
        return [
            Call(prompt, number, prefix=prefix, accepts=_is_draft, note=already_on_page)
            for prompt, prefix in prompts
            for number in range(options.samples)
        ]

    def _grams_of_page(self, name: str) -> set[Gram]:
        sections = self._site.pages[name].sections
        return {gram for section in sections for gram in grams(Prose(section).words)}

    def _drafts(self, job: Job, answers: Sequence[Sample | BackendError]) -> dict[str, list[Draft]]:
        """Sort the answers to a job's calls, which come in order, by the wording of the brief."""
        quotable, size = Quotable([*job.sources.values(), job.brief]), self._site.options.samples

        def draft_of(sample: Sample) -> Draft:
            text = sample.reply.text
            return Draft(job.section.id, text, quoted=shared_runs(text, quotable), held=sample.note)

        return {
            brief: list(map(draft_of, _usable(answers[index * size : (index + 1) * size])))
            for index, brief in enumerate((job.stated_brief, *job.rewordings))
        }


def _usable(answers: Sequence[Sample | BackendError]) -> list[Sample]:
    """Keep the usable drafts. Raise `BackendError` if a call failed, or if too few are left."""
    samples: list[Sample] = [or_raise(answer) for answer in answers]
    usable = [sample for sample in samples if sample.accepted]
    if len(usable) < MIN_USABLE_DRAFTS:
        cut_off = any(sample.reply.cut_off for sample in samples)
        cause = "cut off: raise `max_tokens`" if cut_off else "empty, refusals or garbage"
        raise BackendError(f"under {MIN_USABLE_DRAFTS} drafts were usable. Others were {cause}.")
    return usable


def phrasing_of(
    drafts: Mapping[str, Sequence[str]], score: Callable[[Sequence[str]], Score]
) -> Phrasing:
    """Compare drafts within each brief and across briefs. Disagreement is 1 minus the score."""
    within = {brief: score(texts) for brief, texts in drafts.items()}
    groups = list(drafts.values())
    size = min(map(len, groups))
    # Each mixed set takes its drafts from the briefs in turn. It is as large as a set within one
    # brief, or the two figures could not be compared.
    mixed = [
        score([groups[(first + n) % len(groups)][n] for n in range(size)])
        for first in range(len(groups))
    ]
    return Phrasing(
        within=_disagreement(list(within.values())),
        across=_disagreement(mixed),
        across_verdict=_loosest(mixed),
        wordings=tuple(Wording(brief, found.verdict) for brief, found in within.items()),
    )


def _disagreement(scores: Sequence[Score]) -> float:
    return round(fmean(1 - (score.stability or 0) for score in scores), 3)


def _loosest(scores: Sequence[Score]) -> Verdict:
    """Give the verdict, among those of these scores, that lets a model do the most."""
    verdicts = [score.verdict for score in scores]
    return next(v for v in verdicts if not any(other.looser_than(v) for other in verdicts))
