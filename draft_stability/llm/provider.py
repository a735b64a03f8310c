"""Any provider or local server, through LiteLLM."""

import logging
import os
from contextlib import closing, suppress
from functools import cache
from threading import Lock
from typing import Any

from draft_stability.config.backend import Backend
from draft_stability.llm.failures import failure_of, refuses
from draft_stability.llm.keys import key_for
from draft_stability.llm.prefixes import message_for
from draft_stability.llm.replies import BackendError, Reply, Request
from draft_stability.llm.responses import reply_of

# Without these, LiteLLM downloads two tables, and takes keys and addresses from a `.env`.
_LITELLM_DEFAULTS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}
_WARNING = Lock()


class Provider:
    """A backend that calls a model through LiteLLM."""

    def __init__(self, backend: Backend) -> None:
        for name, value in _LITELLM_DEFAULTS.items():
            os.environ.setdefault(name, value)
        try:
            import litellm
        except ImportError:
            raise BackendError(
                "a 'model' backend needs the 'llm' extra of draft-stability."
            ) from None
        litellm.suppress_debug_info = True
        self._litellm = litellm
        self._backend = backend
        self._arguments: dict[str, Any] = {
            "model": backend.model,
            "timeout": backend.timeout,
            **backend.settings,
            # LiteLLM's own retries ignore our caps and most providers' `Retry-After`.
            "num_retries": 0,
            "max_retries": 0,
        }
        if backend.api_base:
            self._arguments["api_base"] = backend.api_base
        if key := key_for(backend, litellm):
            self._arguments["api_key"] = key
        self._temperature_unchecked = "temperature" in self._arguments

    def __call__(self, request: Request) -> Reply:
        """Get a reply. If the server refuses an optional parameter, ask again without it."""
        sent = dict(self._arguments)
        try:
            reply = self._send(request, sent)
        except Exception as error:
            self._do_without_refused(sent, error)
            return self(request)
        if self._temperature_unchecked:
            self._temperature_unchecked = False
            if self._drops_temperature():
                self._warn()
        return reply

    def _do_without_refused(self, sent: dict[str, Any], error: Exception) -> None:
        """Leave the parameter that `error` is about out of later calls, or else raise."""
        # Some servers refuse to give log-probabilities, and LiteLLM cannot know which.
        if sent.get("logprobs") and refuses(error, "logprob"):
            self._arguments.pop("logprobs", None)
            self._arguments.pop("top_logprobs", None)
        elif "temperature" not in sent or not refuses(error, "temperature"):
            raise failure_of(error) from None
        elif sent.get("drop_params"):
            self._arguments.pop("temperature", None)
            self._warn()
        else:
            raise BackendError(
                f"{self._backend.model} refuses `temperature: {sent['temperature']}`. Remove that "
                f"key from the backend, to sample at the model's own. {error}"
            ) from None

    def _warn(self) -> None:
        # Alone, `cache` lets in every thread that comes before the first one has returned.
        with _WARNING:
            _warn_of_temperature(self._backend.model)

    def _send(self, request: Request, arguments: dict[str, Any]) -> Reply:
        messages = [message_for(self._backend.model, request)]
        if not self._backend.model.startswith("ollama/"):
            return reply_of(self._litellm.completion(messages=messages, **arguments))
        # LiteLLM reports "stop" whatever this API says, so we read the server's own answer too.
        answers: list[Any] = []
        with closing(self._litellm.HTTPHandler(timeout=self._backend.timeout)) as handler:
            handler.client.event_hooks["response"].append(answers.append)
            response = self._litellm.completion(messages=messages, client=handler, **arguments)
        body = answers[-1].json() if answers else {}
        reason = body.get("done_reason", "") if body.get("done", True) else "incomplete"
        return reply_of(response, reason)

    def _drops_temperature(self) -> bool:
        """Tell whether LiteLLM silently leaves the temperature out of this model's requests."""
        # A failure to find out must not cost the reply.
        with suppress(Exception):
            model, provider, *_ = self._litellm.get_llm_provider(self._backend.model)
            # Whether a model takes a temperature can hang on its reasoning effort.
            names = ("temperature", "reasoning_effort", "additional_drop_params")
            chosen = {name: self._arguments[name] for name in names if name in self._arguments}
            kept = self._litellm.get_optional_params(
                model=model, custom_llm_provider=provider, drop_params=True, **chosen
            )
            return "temperature" not in kept
        return False


@cache
def _warn_of_temperature(model: str) -> None:
    """Warn once for each model, however many calls there are."""
    logging.getLogger("draft_stability").warning(
        "draft-stability: warning: %s does not take the `temperature` that was asked for, and "
        "samples at its own. Its replies may vary more, or less, than you expect.",
        model,
    )
