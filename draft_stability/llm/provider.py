"""Any provider or local server, through LiteLLM. No other file touches its private parts."""

import logging
import os
import re
import time
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from typing import Any

from draft_stability.config.backend import Backend
from draft_stability.llm.keys import key_for
from draft_stability.llm.replies import BackendError, BackendRequest, Reply

# Without these, LiteLLM downloads two tables, and takes keys and addresses from a `.env`.
_LITELLM_DEFAULTS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}
_WARNED: dict[str, object] = {}

# In place of minus infinity, which JSON cannot hold.
_NEVER = -9999.0
_UNFINISHED = re.compile(
    r"length|max_|content_filter|error|abort|cancel|time_?out|incomplete|insufficient|malformed",
    re.IGNORECASE,
)

# Seconds. A provider that asks for more has run out for the hour or the day.
LONGEST_WAIT = 300
# A timeout, a conflict and a rate limit.
_TEMPORARY_STATUSES = (408, 409, 429)
_CAUSES = {
    401: "the provider refused the key (401). Keys come from the environment, not from `.env`, and "
    "a server that is not the provider's gets only the one that `api_key_env` names.",
    403: "the provider denied access (403).",
    408: "the call timed out.",
    429: "the provider's rate limit or quota was reached (429).",
}


def load_litellm() -> Any:
    """Import LiteLLM, which takes seconds, so only a run that names a model does."""
    for name, value in _LITELLM_DEFAULTS.items():
        os.environ.setdefault(name, value)
    try:
        import litellm
    except ImportError:
        raise BackendError("a 'model' backend needs the 'llm' extra of draft-stability.") from None
    litellm.suppress_debug_info = True
    return litellm


class Provider:
    """A backend that calls a model through LiteLLM."""

    def __init__(self, backend: Backend) -> None:
        self._litellm = load_litellm()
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
        if key := key_for(backend, self._litellm):
            self._arguments["api_key"] = key
        self._temperature_unchecked = "temperature" in self._arguments

    def __call__(self, request: BackendRequest) -> Reply:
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
        if sent.get("logprobs") and _refuses(error, "logprob"):
            self._arguments.pop("logprobs", None)
            self._arguments.pop("top_logprobs", None)
        elif "temperature" not in sent or not _refuses(error, "temperature"):
            raise _failure_of(error) from None
        elif sent.get("drop_params"):
            self._arguments.pop("temperature", None)
            self._warn()
        else:
            raise BackendError(
                f"{self._backend.model} refuses `temperature: {sent['temperature']}`. Remove that "
                f"key from the backend, to sample at the model's own. {error}"
            ) from None

    def _warn(self) -> None:
        """Warn once for each model. `setdefault` lets only one of several threads be the first."""
        if _WARNED.setdefault(self._backend.model, mine := object()) is mine:
            logging.getLogger("draft_stability").warning(
                "draft-stability: warning: %s does not take the `temperature` that was asked for, "
                "and samples at its own. Its replies may vary more, or less, than you expect.",
                self._backend.model,
            )

    def _send(self, request: BackendRequest, arguments: dict[str, Any]) -> Reply:
        messages = [_message_for(self._backend.model, request)]
        if not self._backend.model.startswith("ollama/"):
            return _reply_of(self._litellm.completion(messages=messages, **arguments))
        # LiteLLM reports "stop" whatever this API says, so we read the server's own answer too.
        answers: list[Any] = []
        with closing(self._litellm.HTTPHandler(timeout=self._backend.timeout)) as handler:
            handler.client.event_hooks["response"].append(answers.append)
            response = self._litellm.completion(messages=messages, client=handler, **arguments)
        body = answers[-1].json() if answers else {}
        reason = body.get("done_reason", "") if body.get("done", True) else "incomplete"
        return _reply_of(response, reason)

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


def _message_for(model: str, request: BackendRequest) -> dict[str, Any]:
    """Make the message for a request, with its shared prefix marked where only that is kept."""
    # A server of OpenAI's kind may refuse a key that it does not know.
    is_anthropic = model.startswith("anthropic/") or "claude" in model.lower()
    if not (request.shared and is_anthropic) or model.startswith("openai/"):
        return {"role": "user", "content": request.prompt}
    parts = [{"type": "text", "text": request.shared, "cache_control": {"type": "ephemeral"}}]
    if rest := request.prompt.removeprefix(request.shared):
        parts.append({"type": "text", "text": rest})
    return {"role": "user", "content": parts}


def _reply_of(response: Any, own_reason: str = "") -> Reply:
    """Read a response. `own_reason` is why the server stopped, where LiteLLM loses that."""
    choice = response.choices[0].model_dump(warnings=False)
    # LiteLLM turns every reason that it does not know, and some failures, into "stop".
    native_reason = (choice.get("provider_specific_fields") or {}).get("native_finish_reason")
    usage = getattr(response, "usage", None)
    return Reply(
        text=choice["message"].get("content") or "",
        cut_off=bool(_UNFINISHED.search(f"{choice['finish_reason']} {native_reason} {own_reason}")),
        tokens=getattr(usage, "total_tokens", None) or None,
        odds=_odds(choice.get("logprobs")),
        prompt_tokens=getattr(usage, "prompt_tokens", None) or None,
        cost=getattr(response, "_hidden_params", {}).get("response_cost") or None,
    )


def _odds(logprobs: Any) -> list[tuple[str, dict[str, float]]]:
    """List each token that holds a digit, with the log-probabilities of its alternatives."""
    tokens = logprobs.get("content") if isinstance(logprobs, dict) else None
    return [
        (chosen["token"], {one["token"]: max(one["logprob"], _NEVER) for one in (chosen, *others)})
        for chosen in tokens or ()
        if (others := chosen.get("top_logprobs")) and any(map(str.isdigit, chosen["token"]))
    ]


def _failure_of(error: BaseException) -> BackendError:
    """Turn one of LiteLLM's errors into ours: the cause in our words, and then in its own."""
    status, wait = _status(error), _asked_wait(error)
    cause = _CAUSES.get(status, "")
    if type(error).__name__ == "ContextWindowExceededError":
        cause = "the prompt is too long for the model. Lower `source_budget`."
    temporary = (status in _TEMPORARY_STATUSES or status >= 500) and not _is_unpaid(error)
    if wait and wait > LONGEST_WAIT:
        cause, temporary = f"{cause} It asks for a wait of {wait / 60:.0f} minutes.", False
    return BackendError(f"{cause} {error}", temporary, wait, billed=status in (408, 504))


def _asked_wait(error: BaseException) -> float | None:
    """Read the seconds that a `Retry-After` header asks for, as a number or as a date."""
    sent = getattr(error, "litellm_response_headers", None) or {}
    headers = {name.lower(): value for name, value in sent.items()}
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def _refuses(error: BaseException, parameter: str) -> bool:
    """Whether a request was turned down for one of its parameters."""
    return _status(error) not in _CAUSES and parameter in str(error).lower()


def _is_unpaid(error: BaseException | None) -> bool:
    # OpenAI gives an empty account the status of a rate limit, and LiteLLM wraps the code away.
    if error is None:
        return False
    return getattr(error, "code", None) == "insufficient_quota" or _is_unpaid(error.__context__)


def _status(error: BaseException) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 0
