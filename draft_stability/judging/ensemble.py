"""One assertion, judged under several wordings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from draft_stability.config import values
from draft_stability.config.backend import Backend, read_backend
from draft_stability.config.scoring import CLEAR_MARGIN, PASS_THRESHOLD
from draft_stability.judging.prompts import Question, Rating, rate
from draft_stability.llm.backends import for_judging, function_backend, guarded
from draft_stability.llm.client import Client
from draft_stability.llm.replies import BackendError, or_raise
from draft_stability.llm.rewording import Rewordings, reword
from draft_stability.model.paths import CACHE_FOLDER
from draft_stability.util.cache import Cache
from draft_stability.util.errors import MAX_REWORDINGS, StabilityError
from draft_stability.util.files import work_tree_of

DEFAULT_REWORDINGS = 4
_ARGUMENTS: Mapping[str, values.Reader[Any]] = {
    "unit_test": values.text,
    "n_paraphrases": values.whole(0, MAX_REWORDINGS),
    "threshold": values.number(1, 5),
    "paraphrases": values.list_of(values.text),
}


@dataclass(frozen=True)
class Variant:
    """One wording of the assertion. Its score is None if the judge's reply could not be read."""

    wording: str
    score: float | None


@dataclass(frozen=True)
class EnsembleResult:
    """The verdict on one assertion, combined from the scores of all its wordings."""

    score: float
    """The mean over the wordings that got a score."""
    verdict: str
    """`"pass"` or `"fail"`."""
    stable: bool
    """Whether every wording that got a score gives that verdict."""
    margin: float
    """The score's distance from the threshold."""
    variants: tuple[Variant, ...]
    """The original comes first."""
    method: str
    """`"logprobs"`, `"direct"`, or `"mixed"` if only some replies had log-probabilities."""
    framed: int = 0
    """How many rewordings are stock frames, because the judge could not write enough."""

    @property
    def borderline(self) -> bool:
        """Whether the score is too near the pass threshold to rely on."""
        return self.margin < CLEAR_MARGIN


def ensemble_score(
    query: str,
    response: str,
    unit_test: str,
    judge: str | Mapping[str, Any] | Callable[[str], str],
    n_paraphrases: int = DEFAULT_REWORDINGS,
    paraphrases: Sequence[str] | None = None,
    threshold: float = PASS_THRESHOLD,
) -> EnsembleResult:
    """Score from 1 to 5 how well `response` satisfies `unit_test`, and each rewording of that.

    `judge` is a LiteLLM model name, a backend setting, or a function from prompt to text. Raises
    `StabilityError` on bad arguments, if the judge fails, or if none of its replies can be read.
    """
    if not (isinstance(query, str) and isinstance(response, str)):
        raise StabilityError("query and response must be text.")
    given = {
        "unit_test": unit_test,
        "n_paraphrases": n_paraphrases,
        "threshold": threshold,
        "paraphrases": paraphrases,
    }
    checked = values.read_keys(given, _ARGUMENTS)
    assertion, model = checked["unit_test"], _judge_for(judge)
    if paraphrases is None:
        others = reword(model, [assertion], checked["n_paraphrases"])[assertion]
    else:
        others = Rewordings(checked["paraphrases"], framed=0)
    ratings = rate(model, [Question(query, response, text) for text in (assertion, *others.texts)])
    return combined(ratings, others.framed, checked["threshold"])


def combined(
    answers: Mapping[Question, Rating | BackendError],
    framed: int,
    threshold: float = PASS_THRESHOLD,
) -> EnsembleResult:
    """Average the ratings of an assertion's wordings into one pass or fail result.

    Raises `BackendError` if a call failed, or if no reply could be read as a score.
    """
    ratings = {question.assertion: or_raise(answer) for question, answer in answers.items()}
    scores = [rating.score for rating in ratings.values() if rating.score is not None]
    if not scores:
        raise BackendError(
            "none of the judge's replies could be read as a score from 1 to 5. If you have since "
            f"mended a callable or a command, delete its replies in {CACHE_FOLDER}."
        )
    methods = {"logprobs" if one.weighted else "direct" for one in ratings.values() if one.score}
    mean = fmean(scores)
    return EnsembleResult(
        score=mean,
        verdict="pass" if mean > threshold else "fail",
        stable=len({score > threshold for score in scores}) == 1,
        margin=abs(mean - threshold),
        variants=tuple(Variant(wording, rating.score) for wording, rating in ratings.items()),
        method=methods.pop() if len(methods) == 1 else "mixed",
        framed=framed,
    )


def _judge_for(judge: str | Mapping[str, Any] | Callable[[str], str]) -> Client:
    here = Path.cwd()
    if callable(judge):
        # A function has no name to cache it under, and need not be safe in threads.
        backend = Backend(callable="function", concurrency=1)
        complete = guarded(function_backend(judge, backend.timeout))
        return Client(for_judging(backend), here, None, complete=complete)
    cache = Cache((work_tree_of(here) or here) / CACHE_FOLDER)
    return Client(for_judging(read_backend(judge)), here, cache)
