"""A model as a judge, on the backends and the cache that drafting uses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from draft_stability.config.backend import Backend
from draft_stability.config.options import Options
from draft_stability.judging.prompts import Question
from draft_stability.judging.replies import Rating, rating_of
from draft_stability.llm.asking import Asker
from draft_stability.llm.replies import BackendError, Complete
from draft_stability.llm.rewording import Rewordings, reword
from draft_stability.llm.sampler import Call, Sampler
from draft_stability.model.paths import Paths
from draft_stability.util.cache import Cache
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

# LiteLLM leaves out what a provider is known not to take.
_LENIENT = {"drop_params": True}
_WITH_ODDS = {"logprobs": True, "top_logprobs": 20}
_RATING_TOKENS = 2


class Judge:
    """A model that scores how well texts satisfy assertions."""

    def __init__(
        self,
        backend: Backend,
        folder: Path,
        cache: Cache | None,
        asker: Asker,
        complete: Complete | None = None,
    ) -> None:
        self.backend = replace(
            backend, temperature=backend.temperature or 0.0, params={**_LENIENT, **backend.params}
        )
        self.asker = self.client = asker
        self.writer = Sampler(self.backend, folder, cache, complete)
        """Makes the calls whose reply is prose, not a score."""
        self._complete = complete
        self._raters: dict[float | None, Sampler] = {}

    @classmethod
    def of(cls, paths: Paths, options: Options, asker: Asker) -> "Judge":
        """Build a site's judge from its `judge` option, or else from its drafting backend."""
        # The drafting temperature is there to make replies vary, which a judge's should not.
        backend = options.judge or (options.backend and replace(options.backend, temperature=0))
        if backend is None:
            raise StabilityError("judging needs the `judge` or the `backend` option.")
        return cls(backend, paths.config_file.parent, paths.cache, asker)

    @property
    def id(self) -> str:
        """A digest that identifies the judge's backend.

        It tells two commands of the same name apart without showing their arguments.
        """
        return digest(self.backend.identity)

    def rewordings(self, assertions: Iterable[str], count: int) -> dict[str, Rewordings]:
        """Ask the model for `count` other wordings of each assertion."""
        return reword(self.asker, self.writer, assertions, count)

    def rate(self, questions: Iterable[Question]) -> dict[Question, Rating | BackendError]:
        """Ask the model each distinct question, and return its rating or the backend's error."""
        batches: dict[float | None, list[Question]] = {}
        for question in dict.fromkeys(questions):
            # A callable or a command has no temperature that we can set.
            overridden = question.temperature is not None and self.backend.model
            temperature = question.temperature if overridden else self.backend.temperature
            batches.setdefault(temperature, []).append(question)
        return {
            question: rating
            for temperature, batch in batches.items()
            for question, rating in zip(batch, self._rate(temperature, batch), strict=True)
        }

    def _rate(
        self, temperature: float | None, batch: Sequence[Question]
    ) -> list[Rating | BackendError]:
        calls = [Call(question.prompt, question.repeat) for question in batch]
        answers = self.asker.ask(self._rater(temperature), calls, _RATING_TOKENS)
        return [it if isinstance(it, BackendError) else rating_of(it) for it in answers]

    def _rater(self, temperature: float | None) -> Sampler:
        """Give the one sampler that asks for scores, with log-probabilities, at a temperature."""
        if temperature not in self._raters:
            params = {**_WITH_ODDS, **self.backend.params}
            backend = replace(self.backend, temperature=temperature, params=params)
            self._raters[temperature] = Sampler(
                backend, self.writer.folder, self.writer.cache, self._complete
            )
        return self._raters[temperature]
