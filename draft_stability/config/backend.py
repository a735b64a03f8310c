"""How to reach a model: through a coding agent, LiteLLM, a Python callable or a command."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from draft_stability.config import values
from draft_stability.config.values import key
from draft_stability.util.errors import StabilityError

AGENT_NAMES = ("claude", "codex", "copilot", "gemini")
_KINDS = ("agent", "model", "callable", "command")
# An agent starts up, thinks and tries again within one call of ours.
_AGENT_TIMEOUT = 600
_SECRET_NAME = re.compile(r"key$|secret|password|token$|credential|authorization|headers", re.I)
_OTHER_MODELS = frozenset({"fallbacks", "context_window_fallback_dict", "model_list"})
_KEYS_FROM_ENVIRONMENT = "keys come from the environment only, such as OPENAI_API_KEY."


def _command(value: Any) -> tuple[str, ...]:
    try:
        words = shlex.split(value) if isinstance(value, str) else value
    except ValueError as error:
        raise StabilityError(f"{error}.") from None
    return values.list_of(str)(words)


def _callable(value: Any) -> str:
    if not re.fullmatch(r"[\w.]+:[\w.]+", values.text(value)):
        raise StabilityError(f"expected 'module:function', not {value!r}.")
    return values.text(value)


def _api_base(value: Any) -> str:
    if re.match(r"\w+://[^/]*@", values.text(value)):
        raise StabilityError(f"the address holds a password, but {_KEYS_FROM_ENVIRONMENT}")
    return values.text(value)


def _variable(value: Any) -> str:
    # The message does not repeat the value, which may be the key itself.
    if not (isinstance(value, str) and re.fullmatch(r"[A-Za-z_]\w*", value)):
        raise StabilityError("expected the name of a variable, such as GATEWAY_API_KEY.")
    return value


def _params(value: Any) -> Mapping[str, Any]:
    """Read further arguments for the model. They are stored, so they must fit in JSON."""
    _refuse_secrets(value)
    if isinstance(value, Mapping) and (others := _OTHER_MODELS.intersection(value)):
        raise StabilityError(f"'{min(others)}' would make calls beyond our caps and key rules.")
    try:
        return dict(json.loads(json.dumps(value)))
    except (TypeError, ValueError):
        raise StabilityError("expected keys with plain values.") from None


def _refuse_secrets(value: Any) -> None:
    if not isinstance(value, Mapping):
        return
    for name in value:
        if _SECRET_NAME.search(str(name)):
            raise StabilityError(f"'{name}' cannot be set here: {_KEYS_FROM_ENVIRONMENT}")


@dataclass(frozen=True)
class Backend:
    """The keys of the `backend` and `judge` options."""

    agent: str = key(
        "",
        values.one_of(*AGENT_NAMES),
        "[A coding agent](../backends.md#a-coding-agent) that you are logged in to: `claude`, "
        "`codex`, `copilot` or `gemini`.",
    )
    model: str = key("", values.text, "A LiteLLM model name. Needs the `llm` extra.")
    callable: str = key(
        "",
        _callable,
        "`module:function`, from prompt to text. The config file's folder is importable.",
    )
    command: tuple[str, ...] = key(
        (),
        _command,
        "A program and its arguments, run in the config file's folder. Prompt on stdin, text on "
        "stdout.",
    )
    api_base: str = key(
        "", _api_base, "The address of the server, for `model`.", default_shown="the provider's"
    )
    api_key_env: str = key(
        "",
        _variable,
        "The variable whose key [may go to `api_base`](../backends.md#where-a-key-goes).",
    )
    temperature: float | None = key(
        None, values.number(0, 2), "For `model`.", default_shown="the provider's"
    )
    max_tokens: int | None = key(
        None,
        values.whole(1, 1_000_000),
        "For `model`. A reply that it cuts off is not used.",
        default_shown="the provider's",
    )
    params: Mapping[str, Any] = key({}, _params, "Further arguments for LiteLLM's `completion`.")
    timeout: float = key(
        120,
        values.number(0.01, 86_400),
        "Seconds for one call.",
        default_shown=f"`120`, or `{_AGENT_TIMEOUT}` for `agent`",
    )
    retries: int = key(
        2,
        values.whole(0, 10),
        "For `model`: [further tries](../backends.md#when-the-backend-fails) of a call that may "
        "yet succeed.",
    )
    concurrency: int = key(4, values.whole(1, 256), "Calls at a time.")
    max_cost: float | None = key(
        None,
        values.number(0, 1_000_000),
        "[A cap](../backends.md#cost) on one run, in US dollars. The model's price must be known.",
        default_shown="no cap",
    )
    max_total_tokens: int | None = key(
        None,
        values.whole(1, 1_000_000_000_000),
        "[A cap](../backends.md#cost) on one run, in tokens of prompts and replies together.",
        default_shown="no cap",
    )

    @property
    def name(self) -> str:
        """A name for records and messages.

        It omits a command's arguments, which could hold a key.
        """
        return self.agent or self.model or self.callable or PurePath(self.command[0]).name

    @property
    def identity(self) -> str:
        """All that tells this backend from another, for digests."""
        return self.agent or self.model or self.callable or shlex.join(self.command)

    @property
    def settings(self) -> dict[str, Any]:
        """What changes a reply, besides the model and the prompt."""
        chosen = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        known = {name: value for name, value in chosen.items() if value is not None}
        return dict(sorted({**self.params, **known}.items()))


BACKEND_READERS = values.readers_of(Backend)


def read_backend(value: Any) -> Backend:
    """Read a backend setting. Plain text is the name of a model."""
    _refuse_secrets(value)
    keys = values.read_keys({"model": value} if isinstance(value, str) else value, BACKEND_READERS)
    if sum(bool(keys.get(kind)) for kind in _KINDS) != 1:
        raise StabilityError("give exactly one of 'agent', 'model', 'callable' and 'command'.")
    if "agent" in keys:
        keys.setdefault("timeout", _AGENT_TIMEOUT)
    return Backend(**keys)
