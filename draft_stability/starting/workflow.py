"""From a project as it is to one with the gate switched on."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from draft_stability.config.codes import Code
from draft_stability.config.rules import read_rule
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import find_config, host_for, load_site
from draft_stability.model.site import Site
from draft_stability.starting.agents import agent_changes, shows_agents
from draft_stability.starting.changes import Rewrite
from draft_stability.starting.proposals import Proposal, proposals_for
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text, shown

_NEEDS_A_BUILD = (
    "`init` reads the site as a build does, so run it where the docs build, with their theme, "
    "plugins and extensions installed."
)


@dataclass(frozen=True)
class Setup:
    """A project as `init` finds it, and then as it leaves it."""

    config_file: Path
    site: Site
    how_to_switch_on: str = ""
    """The host's own advice, or nothing if the config named us already."""
    is_disabled: bool = False
    """Whether the config names us, but a condition in it leaves us off here."""
    has_agents: bool = False
    changes: Sequence[Rewrite] = ()
    by_hand: str = ""
    """What the user has to add, if we could not. Nothing was changed then."""

    @property
    def proposals(self) -> list[Proposal]:
        """The rules to offer. A config that names us or has rules is the user's own work."""
        is_new = self.how_to_switch_on and not self.site.options.rules
        return proposals_for(self.site.pages) if is_new else []


def read_setup(given: Path | None) -> Setup:
    """Read a project's pages, and learn from its host whether we are on."""
    config_file = find_config(given)
    try:
        try:
            return Setup(config_file, load_site(given))
        except NotEnabled as off:
            site, advice = load_site(given, Request(even_if_off=True)), off.cause
    except FileError as error:
        lines = str(error), f"Nothing was changed. {_NEEDS_A_BUILD}", _obstacle(config_file)
        raise StabilityError("\n".join(lines).rstrip()) from None
    if _own_options(config_file) is None:
        return Setup(config_file, site, advice)
    return Setup(config_file, site, is_disabled=True)


def set_up(setup: Setup, proposals: Sequence[Proposal], with_hooks: bool) -> Setup:
    """Switch us on with these rules, and write the agents' files if asked to."""
    site, config_file, changes = setup.site, setup.config_file, []
    has_agents = with_hooks or shows_agents(site)
    if setup.how_to_switch_on:
        options: dict[str, Any] = {"badges": "measured", "banners": "measured"}
        if has_agents:  # most sign nothing, so any change to protected text may be theirs
            options["fail_on"] = [Code.PROTECTED_CHANGED.value]
        # Sphinx keeps the options of an extension that is off, and those are the user's.
        typed = read_text(config_file)
        options = {key: value for key, value in options.items() if f"stability_{key}" not in typed}
        rules = (*site.options.rules, *(read_rule(dict(each.rule)) for each in proposals))
        site = replace(site, options=replace(site.options, rules=rules, **options))
        if proposals:
            options["rules"] = [dict(proposal.rule) for proposal in proposals]
        try:
            changes.append(_config_change(setup, options))
        except FileError as error:
            return replace(setup, by_hand=f"{shown(config_file)}: {error.cause}".rstrip())
    if with_hooks:
        agent_changes(site.paths.root, config_file)  # a broken file stops us before the first write
    for change in changes:
        change.write()
    # Worked out again, since whether the hook needs `-f` depends on the config just written.
    for change in agent_changes(site.paths.root, config_file) if with_hooks else ():
        change.write()
        changes.append(change)
    return replace(setup, site=site, has_agents=has_agents, changes=changes)


def _own_options(config_file: Path) -> Mapping[str, Any] | None:
    """Give our options in a config that names us, even if a condition leaves us off."""
    host = host_for(config_file)
    text = read_text(config_file)
    return host.outline(config_file, text).options if host and host.outline else None


def _obstacle(config_file: Path) -> str:
    """Say why we could not be switched on in a config, as in one that is meant for Zensical."""
    host = host_for(config_file)
    with suppress(FileError):
        if host and host.switch_on and _own_options(config_file) is None:
            try:
                host.switch_on(config_file, {})
            except FileError as error:
                return str(error)
    return ""


def _config_change(setup: Setup, options: Mapping[str, Any]) -> Rewrite:
    config_file, host = setup.config_file, host_for(setup.config_file)
    if host and host.switch_on:
        return Rewrite.to(config_file, host.switch_on(config_file, options))
    sign = " = " if config_file.suffix.lower() == ".toml" else ": "
    lines = "".join(f"\n  {key}{sign}{_inline(value, sign)}" for key, value in options.items())
    advice = f"{setup.how_to_switch_on} The manual's page on hosts shows how."
    raise FileError(config_file, f"{advice} Give it these options:{lines}")


def _inline(value: object, sign: str) -> str:
    """Write a value on one line, as TOML or YAML, which differ in the sign after a key."""
    if isinstance(value, dict):
        return "{" + ", ".join(key + sign + _inline(value[key], sign) for key in value) + "}"
    if isinstance(value, list):
        return f"[{', '.join(_inline(item, sign) for item in value)}]"
    return json.dumps(value, ensure_ascii=False)
