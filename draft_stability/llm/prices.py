"""What a model costs, from LiteLLM's price table."""

import re
from dataclasses import dataclass
from typing import Any

from draft_stability.llm.provider import load_litellm
from draft_stability.llm.replies import BackendError

_READ, _WRITTEN = "input_cost_per_token", "output_cost_per_token"
_HIGHER_TIER = re.compile(rf"{_READ}(_above_(\d+)k_tokens)")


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


def _table() -> Any:
    # LiteLLM's own look-ups may ask a server, which a dry run must not.
    try:
        return load_litellm().model_cost
    except BackendError:
        return {}
