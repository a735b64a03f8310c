"""The one way to a model: calls that are masked, cached, run side by side, retried and capped."""

import json
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from draft_stability.config.backend import Backend
from draft_stability.config.options import Options
from draft_stability.llm.backends import connect, in_background, judge_of
from draft_stability.llm.replies import (
    BackendError,
    BackendRequest,
    Complete,
    Reply,
    Unavailable,
    or_raise,
)
from draft_stability.llm.spending import Budget, CapReached, Usage, estimate_tokens, was_truncated
from draft_stability.model.paths import Paths
from draft_stability.text.secrets import masked
from draft_stability.util.cache import Cache, Slot
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

Progress = Callable[[int, str], AbstractContextManager[Callable[[], object]]]
"""Takes a total and its unit, and opens a progress bar: a function to call at each step."""

TYPICAL_DRAFT_TOKENS = 300
# Failures in a row after which the remaining calls are not tried.
MAX_ERRORS = 3
MAX_USELESS_REPLIES = 25
# On Windows, Ctrl-C is noticed only between waits.
_WAIT_SECONDS = 0.25
_LONGEST_BACKOFF = 30
# Providers keep no prefix of fewer tokens.
_SHORTEST_KEPT = 1024
_WITH_ODDS = {"logprobs": True, "top_logprobs": 20}


def no_progress(total: int, unit: str) -> AbstractContextManager[Callable[[], object]]:
    """Show no progress."""
    return nullcontext(lambda: None)


@dataclass(frozen=True)
class Call:
    """One request to a model."""

    prompt: str
    number: int = 0
    """Calls that differ only in this are independent samples."""
    temperature: float | None = None
    """In place of the backend's own."""
    odds: bool = False
    """Whether to ask for log-probabilities."""
    prefix: str = field(default="", compare=False)
    """The start of the prompt that other calls may have too."""
    accepts: Callable[[Reply], bool] = field(default=lambda reply: True, compare=False)
    """A reply that it rejects is not cached, so that the next run asks again."""
    note: Callable[[str], tuple[str, ...]] = field(default=lambda text: (), compare=False)
    """Worked out from a reply when it is first made, and cached with it."""


@dataclass(frozen=True)
class Sample:
    """The reply to a call, and whether the call accepted it."""

    reply: Reply
    note: tuple[str, ...] = ()
    accepted: bool = True


class Client:
    """Makes all the calls of one run, so that one tally and one cap cover them."""

    def __init__(
        self,
        backend: Backend,
        folder: Path,
        store: Cache | None,
        dry_run: bool = False,
        progress: Progress = no_progress,
        complete: Complete | None = None,
        usage: Usage | None = None,
    ) -> None:
        """Prepare to call a backend, which is connected only when a call is not in `store`.

        Callables are imported, and commands run, from `folder`. `complete` stands in for a backend
        that is a function already. A dry run only estimates its calls. `usage` is the tally of
        another client of the same run, to go on with.
        """
        self.backend, self.dry_run = backend, dry_run
        self.id = digest(backend.identity)
        """Tells two commands of the same name apart without showing their arguments."""
        self.budget = Budget(backend, usage)
        self.usage = self.budget.usage
        self._store, self._progress = store, progress
        self._masked = cache(masked)
        self._connection = cache(lambda *how: complete or connect(self._variant(*how), folder))
        self._errors_in_a_row = self._useless_in_a_row = 0
        self._given_up: BackendError | None = None
        self._failed_prompts: dict[str, BackendError] = {}
        # LiteLLM also takes a server's address from the environment.
        servers = sorted(v for k, v in os.environ.items() if k.endswith(("_API_BASE", "_BASE_URL")))
        self._address = backend.api_base or servers

    def ask(self, calls: Sequence[Call], reply_tokens: int) -> list[Reply | BackendError]:
        """Give an answer for each call, in order, and show the progress."""
        answers: dict[Call, Reply | BackendError] = {}
        with self._progress(0 if self.dry_run else len(set(calls)), "call") as tick:
            for call, answer in self.run(calls, reply_tokens):
                answers[call] = answer if isinstance(answer, BackendError) else answer.reply
                tick()
        return [answers[call] for call in calls]

    def texts(self, prompts: Sequence[str], reply_tokens: int) -> list[str]:
        """Give each reply's text, less a last line that was cut off. Any failure is raised."""
        replies: list[Reply] = list(map(or_raise, self.ask(list(map(Call, prompts)), reply_tokens)))
        return [one.text.rpartition("\n")[0] if one.cut_off else one.text for one in replies]

    def run(
        self, calls: Sequence[Call], reply_tokens: int = TYPICAL_DRAFT_TOKENS
    ) -> Iterator[tuple[Call, Sample | BackendError]]:
        """Give each distinct call with its sample or its failure, as they finish.

        `reply_tokens` is the expected length of a reply, for estimates and caps. In a dry run, a
        reply that is not cached is empty.
        """
        pending = []
        for call in dict.fromkeys(calls):
            if kept := self._kept(call):
                self.usage.cached += 1
                yield call, kept
            elif self.dry_run:
                self.expect([(estimate_tokens(call.prompt), reply_tokens)])
                yield call, Sample(Reply(""), accepted=False)
            else:
                pending.append(call)
        yield from self._run_pending(pending, reply_tokens)

    def is_cached(self, call: Call) -> bool:
        """Say whether a call would cost nothing."""
        return self._kept(call) is not None

    def expect(self, calls: Sequence[tuple[int, int]]) -> None:
        """Count calls that a dry run cannot write yet, by the tokens that each reads and writes."""
        for read, written in calls:
            self.usage.calls += 1
            self.budget.charge_expected(read, written)

    def _variant(self, temperature: float | None, odds: bool) -> Backend:
        """Give the backend with one call's settings."""
        backend = self.backend
        if temperature is not None:
            backend = replace(backend, temperature=temperature)
        return replace(backend, params={**_WITH_ODDS, **backend.params}) if odds else backend

    def _kept(self, call: Call) -> Sample | None:
        return self._slot(self._store, call).read() if self._store else None

    def _slot(self, store: Cache, call: Call) -> Slot[Sample]:
        backend = self._variant(call.temperature, call.odds)
        settings = json.dumps([backend.identity, backend.settings, self._address])
        key = digest(settings, call.prompt, str(call.number))
        return store.slot("samples", key, key, Sample, paid=True)

    def _run_pending(
        self, pending: list[Call], reply_tokens: int
    ) -> Iterator[tuple[Call, Sample | BackendError]]:
        """Start calls while there is room for them, and yield each as it ends or is given up."""
        uses = Counter(call.prefix for call in pending)
        # A provider keeps a prefix only once it has answered, so one call goes ahead of the rest.
        long = {prefix for prefix in uses if estimate_tokens(prefix) >= _SHORTEST_KEPT}
        cold = long if self.backend.model else set()
        running: dict[Future[Sample | BackendError], Call] = {}
        failed_tries: Counter[Call] = Counter()
        delays: dict[Call, float] = {}
        while pending or running:
            warming = cold.intersection(call.prefix for call in running.values())
            call = next((call for call in pending if call.prefix not in warming), None)
            if call and (error := self._failed_prompts.get(call.prompt) or self._given_up):
                pending.remove(call)
                yield call, error
            elif call and self._has_room(call, list(running.values()), reply_tokens):
                pending.remove(call)
                running[self._start(call, uses[call.prefix] > 1, delays.get(call, 0))] = call
            else:
                for future in wait(running, _WAIT_SECONDS, FIRST_COMPLETED).done:
                    call, answer = running.pop(future), future.result()
                    cold.discard(call.prefix)
                    if isinstance(answer, BackendError):
                        if answer.billed:
                            self.budget.charge_expected(estimate_tokens(call.prompt), reply_tokens)
                        failed_tries[call] += 1
                        # A retry queues like any call, so it too must fit under the cap.
                        if answer.temporary and failed_tries[call] <= self.backend.retries:
                            delays[call] = _wait_after(answer, failed_tries[call])
                            pending.insert(0, call)
                            continue
                    yield call, self._counted(call, answer)

    def _has_room(self, call: Call, running: Sequence[Call], reply_tokens: int) -> bool:
        """Whether a call may start now. If it passes a cap even alone, the run is given up."""
        if len(running) >= min(self.backend.concurrency, self.budget.most_at_once):
            return False
        cap = self.budget.cap_passed([other.prompt for other in (*running, call)], reply_tokens)
        if cap and not running:
            self._given_up = CapReached(
                f"the next call would pass the cap of {cap}. Finished calls are kept, so another "
                "run goes on from here."
            )
        return not cap

    def _start(self, call: Call, is_shared: bool, delay: float) -> Future[Sample | BackendError]:
        # Sources come masked, but a page's text, a brief and an item to judge do not.
        prompt, prefix = self._masked(call.prompt), self._masked(call.prefix)
        # To have a prefix kept can cost extra.
        request = BackendRequest(prompt, prefix if is_shared and prompt.startswith(prefix) else "")
        complete = self._connection(call.temperature, call.odds)
        return in_background(partial(self._attempt, complete, call, request, delay))

    def _attempt(
        self, complete: Complete, call: Call, request: BackendRequest, delay: float
    ) -> Sample | BackendError:
        """Make a call and cache its reply at once, so that no interruption loses it."""
        time.sleep(delay)
        try:
            reply = complete(request)
        except BackendError as error:
            return error
        if was_truncated(request.prompt, reply.prompt_tokens):
            return Sample(reply, accepted=False)
        sample = Sample(reply, call.note(reply.text), call.accepts(reply))
        if self._store and sample.accepted:
            self._slot(self._store, call).write(sample)
        return sample

    def _counted(self, call: Call, answer: Sample | BackendError) -> Sample | BackendError:
        """Add a finished call to the tallies. A reply to part of the prompt becomes a failure."""
        self.usage.calls += 1
        if isinstance(answer, BackendError):
            return self._count_error(call, answer)
        prompt, reply = self._masked(call.prompt), answer.reply
        self.budget.charge(prompt, reply)
        if not answer.accepted and was_truncated(prompt, reply.prompt_tokens):
            cause = (
                f"the server truncated the prompt to {reply.prompt_tokens:,} tokens. Raise its "
                "context (for Ollama, `num_ctx` in `params`), or lower `source_budget`."
            )
            return self._count_error(call, BackendError(cause))
        self._errors_in_a_row = 0
        self._useless_in_a_row = 0 if answer.accepted else self._useless_in_a_row + 1
        if self._useless_in_a_row >= MAX_USELESS_REPLIES:
            self._given_up = BackendError(f"{MAX_USELESS_REPLIES} replies in a row were unusable.")
        return answer

    def _count_error(self, call: Call, error: BackendError) -> BackendError:
        """Note a failed call, and give up the run after too many in a row, or if none can work."""
        # One prompt may be at fault, say for its length, so each counts once.
        if call.prompt not in self._failed_prompts:
            self._errors_in_a_row += 1
        self._failed_prompts[call.prompt] = error
        if self._errors_in_a_row >= MAX_ERRORS or isinstance(error, Unavailable):
            self._given_up = error
        return error


def client_for(
    paths: Paths,
    options: Options,
    role: Literal["judge", "backend"],
    dry_run: bool = False,
    progress: Progress = no_progress,
    usage: Usage | None = None,
) -> Client:
    """Make the client for a site's `judge`, which judges and traces, or its drafting `backend`."""
    backend = judge_of(options) if role == "judge" else options.backend
    if backend is None:
        raise StabilityError("measuring needs the `backend` option.")
    return Client(backend, paths.config_file.parent, paths.cache, dry_run, progress, usage=usage)


def _wait_after(error: BackendError, attempt: int) -> float:
    """Give the seconds to wait after the nth failed attempt: as asked, or else doubling."""
    if error.asked_wait is not None:
        return error.asked_wait
    # At random, so that calls which failed together do not come back together.
    return random.uniform(0.5, 1) * min(1 << attempt, _LONGEST_BACKOFF)
