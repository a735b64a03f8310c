"""Coding agents as backends: the user's own program, with all but its model switched off."""

from shutil import which

from draft_stability.config.backend import AGENT_NAMES


def installed_agents() -> list[str]:
    """Name the agents whose programs are on the path."""
    return [name for name in AGENT_NAMES if which(name)]
