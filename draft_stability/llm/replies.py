"""What goes to a model and comes back: fenced material, a reply or an error."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

T = TypeVar("T")

# A section about models may well name these tags, in code or in quotes.
_QUOTED = re.compile(r"^```.*?^```|`[^`\n]+`|(['\"])<[^\s'\"]+>\1", re.DOTALL | re.MULTILINE)
# The last two are from OpenAI's Harmony format. A server that hides its special tokens leaves
# only their names.
_ANSWER_STARTS = re.compile(
    r"</think(?:ing)?>|\[/THINK\]|<\|channel\|>final<\|message\|>|assistantfinal"
)
_ANSWER_ENDS = re.compile(
    r"<think(?:ing)?>|\[THINK\]|(?:<\|start\|>assistant)?<\|channel\|>|<\|(?:end|return)\|>"
)


class BackendError(StabilityError):
    """A call gave no reply."""

    def __init__(
        self,
        cause: str,
        temporary: bool = False,
        asked_wait: float | None = None,
        billed: bool = False,
    ) -> None:
        super().__init__(cause)
        self.temporary = temporary
        """Whether the same call could succeed in a while."""
        self.asked_wait = asked_wait
        """The seconds that the provider asks us to wait first."""
        self.billed = billed
        """Whether the model may have done the work, as after a timeout."""


class Unavailable(BackendError):
    """A call gave no reply, and no other will until the user has seen to the cause."""


def timed_out(kind: str, limit: float) -> BackendError:
    """Give the error for a backend of some kind that took too long."""
    return BackendError(f"the {kind} timed out (limit: {limit:g} s).", billed=True)


def or_raise(answer: T | BackendError) -> T:
    """Give an answer, or raise it if it is a failure. A batch returns its failures as values."""
    if isinstance(answer, BackendError):
        raise answer
    return answer


@dataclass(frozen=True)
class BackendRequest:
    """What a backend is sent."""

    prompt: str
    shared: str = ""
    """The start of the prompt that other requests have too, which a provider may keep."""


@dataclass(frozen=True)
class Reply:
    """A model's answer to one prompt."""

    text: str
    cut_off: bool = False
    tokens: int | None = None
    """Prompt and reply together, where the provider counts them."""
    odds: Sequence[tuple[str, Mapping[str, float]]] = ()
    """Each token that holds a digit, with the log-probabilities of the tokens that could be it."""
    prompt_tokens: int | None = None
    """How much of the prompt the provider says it read."""
    cost: float | None = None
    """In US dollars, with any discount, where LiteLLM works it out."""


Complete = Callable[[BackendRequest], Reply]
"""A backend of any kind, as a function."""


def without_reasoning(text: str) -> str:
    """Give the answer that follows a model's thinking: nothing, if the thinking never ends."""
    plain = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)
    start = max((mark.end() for mark in _ANSWER_STARTS.finditer(plain)), default=0)
    end = _ANSWER_ENDS.search(plain, start)
    return text[start : end.start() if end else None].strip()


def fenced(label: str, text: str) -> str:
    """Put text between markers that it cannot contain, since they hold its own digest."""
    marker = digest(text)[:8]
    return f"<<<{marker} {' '.join(label.split())}\n{text.strip()}\n{marker}>>>"
