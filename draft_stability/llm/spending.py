"""Tokens, prices, what a run has spent, and the cap on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from draft_stability.config.backend import Backend
from draft_stability.llm.provider import load_litellm
from draft_stability.llm.replies import BackendError, Reply
from draft_stability.util.errors import StabilityError

# Tokenizers split text about this finely, or more: letters, digits, and marks that lead no word.
_PIECE = re.compile(r"[^\W\d_]+|\d{1,3}|[^\w\s]+(?![^\W\d_])")
# Our count is rough, so a server's may fall a little short of it.
_MARGIN = 0.9
# No server has a smaller context, so a lower count is a placeholder and shows nothing.
_SMALLEST_CONTEXT = 512

_READ, _WRITTEN = "input_cost_per_token", "output_cost_per_token"
_HIGHER_TIER = re.compile(rf"{_READ}(_above_(\d+)k_tokens)")


def estimate_tokens(text: str) -> int:
    """Guess a text's tokens, at four bytes each, which roughly holds in any script."""
    return len(text.encode()) // 4 + 1


def was_truncated(prompt: str, tokens_read: int | None) -> bool:
    """Whether a server counted fewer tokens than the whole prompt can have."""
    if tokens_read is None or tokens_read < _SMALLEST_CONTEXT:
        return False
    return tokens_read < _MARGIN * min(len(_PIECE.findall(prompt)), estimate_tokens(prompt))


@dataclass(frozen=True)
class Price:
    """A model's list price."""

    tiers: dict[float, tuple[float, float]]
    """US dollars for a token read and one written, by the length that a prompt must pass."""

    def of(self, prompt_tokens: int, reply_tokens: int) -> float:
        """Give the cost of one call, with no discount."""
        passed = (length for length in self.tiers if length < prompt_tokens)
        read, written = self.tiers[max(passed, default=min(self.tiers))]
        return prompt_tokens * read + reply_tokens * written


def price_of(model: str) -> Price | None:
    """Look up a LiteLLM model name. A callable or a command has none, and so no price."""
    if not model:
        return None
    # `responses/` chooses an API, not a model.
    table, model = _table(), re.sub(r"(^|/)responses/", r"\1", model)
    provider, _, name = model.partition("/")
    entry = table.get(model, {})
    # Another host of the same model has its own price.
    if not entry and table.get(name, {}).get("litellm_provider", "").startswith(provider):
        entry = table[name]
    tiers = {
        tier.get("range", [0])[0]: (tier[_READ], tier[_WRITTEN])
        for tier in (entry, *entry.get("tiered_pricing", ()))
        if _READ in tier and _WRITTEN in tier
    }
    for tier in filter(None, map(_HIGHER_TIER.fullmatch, entry if _WRITTEN in entry else ())):
        tiers[1000 * int(tier[2])] = entry[tier[0]], entry.get(_WRITTEN + tier[1], entry[_WRITTEN])
    return Price(tiers) if tiers else None


def dollars(amount: float) -> str:
    """Write an amount of money, with more places where cents would show nothing."""
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


class CapReached(BackendError):
    """A call was not made, because it would take the run past its cap."""


@dataclass
class Usage:
    """What a run has spent."""

    calls: int = 0
    cached: int = 0
    """How many more calls were answered from the cache."""
    tokens: int = 0
    estimated: bool = False
    """Whether some of the tokens are our estimate, because the backend gave no count."""
    cost: float | None = None
    """In US dollars, or None if the price is unknown."""

    def __post_init__(self) -> None:
        # A model's thinking can make a reply many times longer than expected. This is not a
        # field, since those are reported.
        self.longest_reply = 0


class Budget:
    """One run's tally, and what its caps leave room for."""

    def __init__(self, backend: Backend, usage: Usage | None = None) -> None:
        self._backend = backend
        if backend.max_cost is not None and not self._price:
            raise StabilityError(
                f"`max_cost` cannot be held, because the price of {backend.name} is unknown. "
                "Use `max_total_tokens` or --max-total-tokens."
            )
        self.usage = usage or Usage(cost=0.0 if backend.model else None)
        self._was_answered = False

    @cached_property
    def _price(self) -> Price | None:
        # Looking it up loads LiteLLM, which a run that has nothing to price is spared.
        return price_of(self._backend.model)

    @property
    def most_at_once(self) -> float:
        """How many calls may run together. Under a cap, one goes first to show what they take."""
        is_capped = (self._backend.max_cost, self._backend.max_total_tokens) != (None, None)
        return 1 if is_capped and not self._was_answered else float("inf")

    def cap_passed(self, prompts: Sequence[str] = (), reply_tokens: int = 0) -> str | None:
        """Name the cap that the run passes, or would pass with these further calls."""
        most_tokens, most_cost = self._backend.max_total_tokens, self._backend.max_cost
        lengths = list(map(estimate_tokens, prompts))
        written = max(reply_tokens, self.usage.longest_reply)
        tokens = self.usage.tokens + sum(read + written for read in lengths)
        if most_tokens is not None and tokens > most_tokens:
            return f"{most_tokens:,} tokens (`max_total_tokens`)"
        if most_cost is None:
            return None
        cost = (self.usage.cost or 0) + sum(self._cost(read, written) for read in lengths)
        return f"${most_cost:g} (`max_cost`)" if cost > most_cost else None

    def charge(self, prompt: str, reply: Reply) -> None:
        """Add a call that was answered."""
        read = reply.prompt_tokens or estimate_tokens(prompt)
        written = max(0, reply.tokens - read) if reply.tokens else estimate_tokens(reply.text)
        self._add(reply.tokens or read + written, reply.cost or self._cost(read, written))
        self.usage.estimated |= reply.tokens is None
        beyond_estimate = read + written - estimate_tokens(prompt)
        self._was_answered = True
        self.usage.longest_reply = max(self.usage.longest_reply, beyond_estimate)

    def charge_expected(self, read: int, reply_tokens: int) -> None:
        """Add a call whose reply we do not have: in a dry run, or after a timeout."""
        written = max(reply_tokens, self.usage.longest_reply)
        self._add(read + written, self._cost(read, written))
        self.usage.estimated = True

    def _cost(self, read: int, written: int) -> float:
        return self._price.of(read, written) if self._price else 0

    def _add(self, tokens: int, cost: float) -> None:
        self.usage.tokens += tokens
        if cost:
            self.usage.cost = round((self.usage.cost or 0) + cost, 10)
        elif not (self.usage.cost or self._price):
            self.usage.cost = None


def _table() -> Any:
    # LiteLLM's own look-ups may ask a server, which a dry run must not.
    try:
        return load_litellm().model_cost
    except BackendError:
        return {}
