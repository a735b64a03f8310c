"""Which backend judges, and four kinds of backend behind one function from prompt to reply."""

import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures import TimeoutError as StillRunning
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from threading import Thread
from typing import TypeVar

from draft_stability.config.backend import Backend
from draft_stability.config.options import Options
from draft_stability.llm.agents import ask_agent, run_program
from draft_stability.llm.provider import Provider
from draft_stability.llm.replies import (
    BackendError,
    BackendRequest,
    Complete,
    Reply,
    timed_out,
    without_reasoning,
)
from draft_stability.llm.spending import price_of
from draft_stability.text.secrets import masked
from draft_stability.text.words import normalized
from draft_stability.util.errors import StabilityError

T = TypeVar("T")

_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET = 8
_SHORTEST_SECRET_OF_LETTERS = 16
_LONGEST_CAUSE = 400


def judge_of(options: Options) -> Backend:
    """Give a site's `judge`, or else its drafting backend, under the lower caps of the two."""
    judge, drafter = options.judge, options.backend
    if drafter is None:
        if judge is None:
            raise StabilityError("judging needs the `judge` or the `backend` option.")
        return for_judging(judge)
    # The drafting temperature is there to make replies vary, which a judge's should not.
    judge = judge or replace(drafter, temperature=0)
    tokens = [cap for cap in (judge.max_total_tokens, drafter.max_total_tokens) if cap is not None]
    costs = [] if judge.max_cost is None else [judge.max_cost]
    # A judge that has no price can only be capped in tokens.
    if drafter.max_cost is not None and (not tokens or price_of(judge.model)):
        costs.append(drafter.max_cost)
    most_tokens, most_cost = min(tokens, default=None), min(costs, default=None)
    return for_judging(replace(judge, max_total_tokens=most_tokens, max_cost=most_cost))


def for_judging(backend: Backend) -> Backend:
    """Give a backend a judge's defaults: no randomness, and no parameter that its model refuses."""
    params = {"drop_params": True, **backend.params}
    return replace(backend, temperature=backend.temperature or 0.0, params=params)


def connect(backend: Backend, folder: Path) -> Complete:
    """Make a function of a backend. Callables are imported, and commands run, from `folder`."""
    if backend.agent:
        return guarded(lambda request: ask_agent(backend.agent, request.prompt, backend.timeout))
    if backend.model:
        return guarded(Provider(backend), backend.api_key_env)
    if backend.callable:
        return guarded(function_backend(_imported(backend.callable, folder), backend.timeout))
    return guarded(lambda request: _run_command(backend, folder, request.prompt))


def guarded(complete: Complete, key_variable: str = "") -> Complete:
    """Turn every failure into a `BackendError`, and keep secrets and thinking out of replies."""

    def call(request: BackendRequest) -> Reply:
        try:
            reply = complete(request)
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, BackendError) else f"{type(error).__name__}: "
            cause = " ".join(redacted(f"{kind}{error}", key_variable).split())
            failure = error if isinstance(error, BackendError) else BackendError("")
            failure.message = cause[:_LONGEST_CAUSE]
            failure.args = (failure.message,)
            raise failure from None
        text = reply.text.encode(errors="replace").decode().replace("\r\n", "\n")
        text = without_reasoning(normalized("NFC", redacted(text, key_variable)))
        return replace(reply, text=masked(text))

    return call


def redacted(text: str, key_variable: str = "") -> str:
    """Replace each secret from the environment with the name of its variable."""
    for name, value in os.environ.items():
        # A plain word or a number in such a variable is a setting, and may well occur in prose.
        shortest = _SHORTEST_SECRET_OF_LETTERS if value.isalpha() else _SHORTEST_SECRET
        is_secret = name == key_variable or _SECRET_VARIABLE.search(name)
        if len(value) >= shortest and value in text and is_secret:
            text = text.replace(value, f"[{name}]")
    return text


def _imported(name: str, folder: Path) -> Callable[[str], object]:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        function: Callable[[str], object] = resolve_name(name)
    except (Exception, SystemExit) as error:
        cause = redacted(f"{type(error).__name__}: {error}")
        raise BackendError(f"cannot load the callable '{name}': {cause}") from None
    return function


def function_backend(function: Callable[[str], object], timeout: float) -> Complete:
    """Make a backend of a Python function, with a time limit."""

    def complete(request: BackendRequest) -> Reply:
        try:
            text = in_background(partial(function, request.prompt)).result(timeout)
        except StillRunning:
            raise timed_out("callable", timeout) from None
        if not isinstance(text, str):
            raise BackendError(f"the callable returned {type(text).__name__}, not text.")
        return Reply(text)

    return complete


def _run_command(backend: Backend, folder: Path, prompt: str) -> Reply:
    """Run a `command` backend, with the prompt as its input and the reply as its output."""
    ended = run_program(backend.command, folder, prompt, backend.timeout)
    if ended.returncode:
        said = (ended.stderr.strip() or ended.stdout.strip()).decode(errors="replace")
        last_line = redacted(said).rpartition("\n")[2]
        raise BackendError(f"the command exited with status {ended.returncode}: {last_line}")
    return Reply(ended.stdout.decode("utf-8-sig"))


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start `work` in a daemon thread.

    A thread cannot be stopped, and Python waits for a pool's threads before it exits. That would
    hold Ctrl-C up for as long as the slowest call.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome
