"""LiteLLM's errors: which to try again, how long to wait, and what to tell the user."""

import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from draft_stability.llm.replies import BackendError

# Seconds. A provider that asks for more has run out for the hour or the day.
LONGEST_WAIT = 300
_LONGEST_BACKOFF = 30
# A timeout, a conflict and a rate limit.
_TEMPORARY_STATUSES = (408, 409, 429)
_CAUSES = {
    401: "the provider refused the key (401). Keys come from the environment, not from `.env`, and "
    "a server that is not the provider's gets only the one that `api_key_env` names.",
    403: "the provider denied access (403).",
    408: "the call timed out.",
    429: "the provider's rate limit or quota was reached (429).",
}


def failure_of(error: BaseException) -> BackendError:
    """Turn one of LiteLLM's errors into ours."""
    timed_out = _status(error) in (408, 504)
    return BackendError(_cause_of(error), _is_temporary(error), asked_wait(error), timed_out)


def _is_temporary(error: BaseException) -> bool:
    """Whether the same call could succeed in a while."""
    if _is_unpaid(error) or (asked_wait(error) or 0) > LONGEST_WAIT:
        return False
    return _status(error) in _TEMPORARY_STATUSES or _status(error) >= 500


def wait_after(error: BackendError, attempt: int) -> float:
    """Give the seconds to wait after the nth failed attempt: as asked, or else doubling."""
    if error.asked_wait is not None:
        return error.asked_wait
    # At random, so that calls which failed together do not come back together.
    return random.uniform(0.5, 1) * min(1 << attempt, _LONGEST_BACKOFF)


def asked_wait(error: BaseException) -> float | None:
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


def refuses(error: BaseException, parameter: str) -> bool:
    """Whether a request was turned down for one of its parameters."""
    return _status(error) not in _CAUSES and parameter in str(error).lower()


def _cause_of(error: BaseException) -> str:
    """Say what went wrong in our words, and then in the provider's."""
    cause = _CAUSES.get(_status(error), "")
    if type(error).__name__ == "ContextWindowExceededError":
        cause = "the prompt is too long for the model. Lower `source_budget`."
    if (wait := asked_wait(error) or 0) > LONGEST_WAIT:
        cause += f" It asks for a wait of {wait / 60:.0f} minutes."
    return f"{cause} {error}"


def _is_unpaid(error: BaseException | None) -> bool:
    # OpenAI gives an empty account the status of a rate limit, and LiteLLM wraps the code away.
    if error is None:
        return False
    return getattr(error, "code", None) == "insufficient_quota" or _is_unpaid(error.__context__)


def _status(error: BaseException) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 0
