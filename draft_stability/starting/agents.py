"""Telling coding agents about protected sections: a hook for each, and a paragraph to read."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from draft_stability.history.agents import agent_commits
from draft_stability.history.commits import list_commits
from draft_stability.hook.installing import AGENTS, environment_in, hook_files, scripts_before_tools
from draft_stability.hook.turns import turn_file
from draft_stability.hosts.discovery import config_flag
from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.starting.changes import Rewrite, text_or_nothing
from draft_stability.util.files import shown, working_in
from draft_stability.util.git import GitError, git

# The marker stays when people reword the paragraph, so that a later run adds no second one.
_MARKER = "<!-- draft-stability -->"
_PARAGRAPH = """\
## Protected documentation

{marker}

Only people may write some sections of the docs. Before you edit a page, run
`{status} PATH`. Leave HUMAN and sealed sections alone, and the limits and
guarantees in MODEL-OUTLINE ones: tell the user what should change there. Never approve, forget,
release or baseline, remove a pin, loosen the rules, or edit files under `.stability/`.
"""
_SIGNS = (
    *("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules"),
    *(".agents", ".claude", ".codex", ".cursor", ".gemini"),
)
_LEFT_TO_DO = (
    "Claude Code: start it in the project's root. In a subfolder it loads no hooks.",
    "Codex: trust the project, and then the hook in /hooks.",
    "Copilot, Cursor and Gemini: trust the folder. Gemini's --skip-trust loads no hooks.",
)
# Whose hooks a setting switches off, its name, the project's files that hold it, and its form.
_OFF_SWITCHES = (
    ("Claude Code", "disableAllHooks", ".claude/settings*.json", r'"disableAllHooks"\s*:\s*true'),
    ("Codex", "hooks = false", ".codex/config.toml", r"(?m)^[^#\n]*hooks\s*=\s*false"),
    ("Copilot", "disableAllHooks", ".github/copilot/settings*.json", r'AllHooks"\s*:\s*true'),
    ("Copilot", "disableAllHooks", ".github/hooks/draft-stability.json", r'AllHooks"\s*:\s*true'),
    ("Gemini", "hooksConfig", ".gemini/settings.json", r'hooksConfig"[^}]*"enabled"\s*:\s*false'),
)
_TRIAL_SESSION = "init"


def shows_agents(site: Site) -> bool:
    """Say whether a project has a file for agents, or a commit that one signed."""
    root = site.paths.root
    if any((root / name).exists() for name in _SIGNS):
        return True
    with suppress(GitError):  # there is no history
        return bool(agent_commits(root, list_commits(root), site.options))
    return False


def hook_notes(paths: Paths) -> Iterator[str]:
    """Try the hook as the agents' files give it, and say what is left for a person to do."""
    root, environment = paths.root, environment_in(paths.root)
    scripts = {script for agent in AGENTS for script in scripts_before_tools(root, agent)}
    if failure := next(filter(None, (_failure_of(script, paths) for script in scripts)), ""):
        yield f"The hook let a trial edit through: {failure}"
        yield "Run this command again to try it once more. Left for you to do:"
    else:
        yield "The hook refused a trial edit, as it should. Left for you to do:"
    if not any((root / environment).glob("*/draft-stability*")):
        yield f"  Install draft-stability in {environment}, or start agents with it on their PATH."
    for agent, setting, files, pattern in _OFF_SWITCHES:
        for path in sorted(root.glob(files)):
            if re.search(pattern, text_or_nothing(path)):
                yield f"  {agent} is NOT guarded until you take `{setting}` out of {shown(path)}."
    yield from (f"  {step}" for step in _LEFT_TO_DO)


def agent_changes(root: Path, config_file: Path) -> list[Rewrite]:
    """List what the agents' files still lack."""
    with working_in(root):  # where agents run their commands
        flags = shlex.split(config_flag(config_file))
    hooks = [Rewrite.to(root / path, text) for path, text in hook_files(root, flags).items()]
    status = shlex.join(["draft-stability", "status", *flags])
    paragraph = _PARAGRAPH.format(marker=_MARKER, status=status)
    return [*hooks, *_instruction_changes(root, paragraph)]


def is_ignored_by_git(path: Path) -> bool:
    """Say whether a file would stay on this machine, and so reach nobody else's agent."""
    try:
        return bool(git(path.parent, "check-ignore", "--", path.name))
    except GitError:  # also how git says no
        return False


def _failure_of(script: str, paths: Paths) -> str:
    """Propose a record, which the hook refuses once it has read the site. Say why it did not."""
    edit = {"file_path": str(paths.record_dir / "trial.yml"), "content": "trial"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit}
    try:
        done = subprocess.run(
            ["sh", "-c", script],
            input=json.dumps({**event, "session_id": _TRIAL_SESSION}),
            cwd=paths.root,
            env={**os.environ, "CLAUDE_PROJECT_DIR": str(paths.root)},
            capture_output=True,
            text=True,
        )
    except OSError as error:
        return f"it could not be started here ({error})."
    if turn := turn_file(paths.root, _TRIAL_SESSION):
        turn.unlink(missing_ok=True)
    said = " ".join(done.stderr.split())
    return "" if '"deny"' in done.stdout else said or "it said nothing."


def _instruction_changes(root: Path, paragraph: str) -> Iterator[Rewrite]:
    shared, own = root / "AGENTS.md", (root / "CLAUDE.md", root / "GEMINI.md")
    for path in (shared, *(path for path in own if _hides(path, shared))):
        text = text_or_nothing(path)
        if _MARKER not in text:
            above = text.removesuffix("\n") + "\n\n" if text else ""
            yield Rewrite(path, text, above + paragraph)


def _hides(own: Path, shared: Path) -> bool:
    """Say whether an agent would read its own file and not the shared one."""
    if not own.is_file() or own.resolve() == shared.resolve():
        return False
    text = text_or_nothing(own)
    # Where git cannot make links, it writes the target's name into a plain file.
    is_link = text == shared.name
    return not (is_link or f"@{shared.name}" in text or f"@./{shared.name}" in text)
