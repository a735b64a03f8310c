"""The changes to a site's options, or to a section's keys, that let more through the gate."""

from collections.abc import Iterator

from draft_stability.config.options import Options
from draft_stability.config.rules import Settings

_STRICT_VALUES = {"git": True, "squashes": "fail", "require_approval": True, "fail_on_stale": True}


def looser_options(old: Options, new: Options) -> Iterator[tuple[str, str]]:
    """Describe each looser option but `rules`, after the text that marks its line in the config."""
    for name, strict in _STRICT_VALUES.items():
        if getattr(old, name) == strict and getattr(new, name) != strict:
            yield name, f"`{name}` is no longer {str(strict).lower()}"
    for code in sorted({*old.fail_on} - {*new.fail_on}):
        yield "fail_on", f"`{code}` no longer fails"
    struck_off = {*new.agents.remove} - {*old.agents.remove}
    for name in sorted(struck_off | ({*old.agents.add} - {*new.agents.add})):
        yield "agents", f"'{name}' no longer counts as an agent"
    for item in new.ignore_commits:
        if item not in old.ignore_commits:
            yield item.commit, f"commit {item.commit} is ignored ({item.reason})"


def looser_settings(before: Settings, after: Settings) -> dict[str, str]:
    """Describe each key that guards less than it did, in words that follow "would"."""
    losses = {
        "owner": before.owner == "human" and after.owner != "human" and "lose `owner: human`",
        "sealed": before.sealed and not after.sealed and "lose `sealed: true`",
        "exempt": after.exempt and not before.exempt and "be exempt",
        "written_by": before.written_by and not after.written_by and "lose `written_by`",
        "checks": bool({*before.checks} - {*after.checks}) and "lose a check",
    }
    return {name: loss for name, loss in losses.items() if loss}
