"""A model as a judge, on the backends and the cache that drafting uses."""

from collections.abc import Iterable
from dataclasses import replace

from draft_stability.config.backend import Backend
from draft_stability.config.options import Options
from draft_stability.judging.prompts import Question, Rating, rating_of
from draft_stability.llm.client import Call, Client, Progress, no_progress
from draft_stability.llm.replies import BackendError
from draft_stability.llm.rewording import Rewordings, reword
from draft_stability.llm.spending import price_of
from draft_stability.model.paths import Paths
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

_RATING_TOKENS = 2


class Judge:
    """A model that scores how well texts satisfy assertions."""

    def __init__(self, client: Client) -> None:
        self.client, self.backend = client, client.backend

    @classmethod
    def of(
        cls, paths: Paths, options: Options, dry_run: bool = False, progress: Progress = no_progress
    ) -> "Judge":
        """Build a site's judge from its `judge` option, or else from its drafting backend."""
        backend = options.judge
        if options.backend:
            # The drafting temperature is there to make replies vary, which a judge's should not.
            backend = _capped(backend or replace(options.backend, temperature=0), options.backend)
        if backend is None:
            raise StabilityError("judging needs the `judge` or the `backend` option.")
        folder = paths.config_file.parent
        return cls(Client(for_judging(backend), folder, paths.cache, dry_run, progress))

    @property
    def id(self) -> str:
        """A digest that identifies the judge's backend.

        It tells two commands of the same name apart without showing their arguments.
        """
        return digest(self.backend.identity)

    def rewordings(self, assertions: Iterable[str], count: int) -> dict[str, Rewordings]:
        """Ask the model for `count` other wordings of each assertion."""
        return reword(self.client, assertions, count)

    def rate(self, questions: Iterable[Question]) -> dict[Question, Rating | BackendError]:
        """Ask the model each distinct question, and return its rating or the backend's error."""
        calls = {question: self._call_for(question) for question in questions}
        answers = self.client.ask(list(calls.values()), _RATING_TOKENS)
        return {
            question: answer if isinstance(answer, BackendError) else rating_of(answer)
            for question, answer in zip(calls, answers, strict=True)
        }

    def _call_for(self, question: Question) -> Call:
        # A callable or a command has no temperature that we can set.
        overridden = question.temperature is not None and self.backend.model
        temperature = question.temperature if overridden else self.backend.temperature
        return Call(question.prompt, question.repeat, temperature, odds=True)


def for_judging(backend: Backend) -> Backend:
    """Give a backend a judge's defaults: no randomness, and no parameter that its model refuses."""
    params = {"drop_params": True, **backend.params}
    return replace(backend, temperature=backend.temperature or 0.0, params=params)


def _capped(judge: Backend, drafter: Backend) -> Backend:
    """Give a judge the lower of its own caps and the drafting backend's."""
    tokens = [cap for cap in (judge.max_total_tokens, drafter.max_total_tokens) if cap is not None]
    # A judge that has no price can only be capped in tokens.
    inherited = None if tokens and not price_of(judge.model) else drafter.max_cost
    costs = [cap for cap in (judge.max_cost, inherited) if cap is not None]
    return replace(
        judge, max_total_tokens=min(tokens, default=None), max_cost=min(costs, default=None)
    )
