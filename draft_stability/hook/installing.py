"""Putting our hook into each agent's config file, and telling whether it is there."""

import json
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from draft_stability.hook.shell import our_calls
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text
from draft_stability.util.folders import work_tree_of

CONFIG_FILES = {
    "claude": Path(".claude/settings.json"),
    "codex": Path(".codex/hooks.json"),
    "copilot": Path(".github/hooks/draft-stability.json"),
    "cursor": Path(".cursor/hooks.json"),
}
AGENTS = tuple(CONFIG_FILES)

_EVENTS = {
    "claude": ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"),
    "codex": ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"),
    "copilot": ("sessionStart", "userPromptSubmitted", "preToolUse", "agentStop"),
    "cursor": ("sessionStart", "beforeSubmitPrompt", "preToolUse", "stop"),
}
_TOOLS = {
    "claude": "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
    "codex": "apply_patch|Bash",
    "copilot": "edit|create|str_replace_editor|apply_patch|bash|powershell",
    "cursor": "Write|Edit|StrReplace|ApplyPatch|Delete|Shell",
}
_PRE_TOOL_EVENTS = {"PreToolUse", "preToolUse"}
_GIT_TOP = "git rev-parse --show-toplevel"


def hook_files(
    root: Path, flags: Sequence[str] = (), agents: Sequence[str] = AGENTS
) -> dict[Path, str]:
    """Give the new text of each agent's config file that lacks our hook. Nothing is written."""
    files = {}
    for agent in agents:
        path = root / CONFIG_FILES[agent]
        text = read_text(path).strip() if path.exists() else ""
        config = _valid_config(path, text or "{}", _EVENTS[agent])
        if agent in ("copilot", "cursor"):
            config.setdefault("version", 1)
        hooks = config.setdefault("hooks", {})
        for event in _EVENTS[agent]:
            if not _runs_our_hook(hooks.setdefault(event, []), flags):
                hooks[event].append(_entry(agent, event, root, flags))
        if config != json.loads(text or "{}"):
            files[path] = json.dumps(config, indent=2, ensure_ascii=False) + "\n"
    return files


def hooked_events(text: str) -> set[str]:
    """Name the events at which a config file with this text makes an agent call our hook."""
    try:
        config = json.loads(text)
    except (ValueError, RecursionError):
        return set()
    if not isinstance(config, dict) or config.get("disableAllHooks") is True:
        return set()
    hooks = config.get("hooks")
    if not isinstance(hooks, dict):
        return set()
    return {event for event, entries in hooks.items() if _runs_our_hook(entries)}


def _valid_config(path: Path, text: str, events: Sequence[str]) -> dict[str, Any]:
    try:
        config = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(path, f"the file is not valid JSON: {error.msg}.", error.lineno) from None
    if not isinstance(config, dict):
        raise FileError(path, "the file must hold a JSON object.")
    hooks = config.get("hooks", {})
    if not isinstance(hooks, dict):
        raise FileError(path, "'hooks' must be an object.")
    for event in events:
        if not isinstance(hooks.get(event, []), list):
            raise FileError(path, f"'hooks.{event}' must be a list.")
    return config


def _runs_our_hook(entries: object, flags: Sequence[str] = ()) -> bool:
    """Whether one event's entries run our hook with these flags, however they start it."""
    return any(
        "hook" in arguments[:1] and set(flags) <= set(arguments)
        for script in _scripts_in(entries)
        for arguments in our_calls(script)
    )


def _scripts_in(entries: object) -> Iterator[str]:
    """Give the shell command of each hook in one event's entries, in any agent's form."""
    for entry in entries if isinstance(entries, list) else ():
        if not isinstance(entry, dict):
            continue
        yield from _scripts_in(entry.get("hooks"))
        arguments = entry["args"] if isinstance(entry.get("args"), list) else []
        for key in ("command", "bash", "exec"):
            if isinstance(entry.get(key), str):
                yield f"{entry[key]} {shlex.join(map(str, arguments))}"


def _entry(agent: str, event: str, root: Path, flags: Sequence[str]) -> dict[str, Any]:
    """Make the entry that runs our hook at one event."""
    matcher = {"matcher": _TOOLS[agent]} if event in _PRE_TOOL_EVENTS else {}
    # Bash and PowerShell read this alike. A refusal is JSON, so the status can always be 0,
    # and a missing or older install blocks nothing.
    script = " ".join(["draft-stability hook", *map(_quoted, flags)]) + "; exit 0"
    if agent == "cursor":
        return {**matcher, "command": script}
    if agent == "copilot":
        return {"type": "command", **matcher, "bash": script, "powershell": script, "cwd": "."}
    # Claude Code and Codex run hooks in the agent's folder, but the flags' paths start at the root.
    in_any_shell = in_powershell = script
    if flags and (top := work_tree_of(root.resolve())):
        below = root.resolve().relative_to(top)
        down = f"cd {_quoted(f'./{below.as_posix()}')}; " if below.parts else ""
        in_any_shell = f'cd "$({_GIT_TOP})"; {down}{script}'
        in_powershell = f"cd ({_GIT_TOP}); {down}{script}"
    handler = {"type": "command", "command": in_any_shell}
    if agent == "codex":  # which may hand the command to cmd.exe
        handler["commandWindows"] = f'powershell -NoProfile -Command "{in_powershell}"'
    return {**matcher, "hooks": [handler]}


def _quoted(word: str) -> str:
    """Quote a word in a way that bash and PowerShell both understand."""
    if unsafe := set(word) & set("'\"$`%\n‘’"):
        raise StabilityError(
            f"A hook cannot name {word!r}, since shells differ on {min(unsafe)!r}. Rename it."
        )
    return shlex.quote(word)
