"""Putting our hook into each agent's config file, and telling whether it is there."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.hook.edits import our_calls
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text, work_tree_of


class Hooks(NamedTuple):
    """How one agent's hooks are set up."""

    file: str
    events: tuple[str, str, str, str]
    """Its names for a session's start, a prompt, a tool's start and a turn's end."""
    tools: str
    message_key: str = "systemMessage"
    """What a hook prints as a session starts to reach the user, or else the model."""


_CLAUDES_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop")
HOOKS = {
    "claude": Hooks(
        ".claude/settings.json",
        _CLAUDES_EVENTS,
        "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
    ),
    "codex": Hooks(".codex/hooks.json", _CLAUDES_EVENTS, "apply_patch|Bash"),
    "copilot": Hooks(
        ".github/hooks/draft-stability.json",
        ("sessionStart", "userPromptSubmitted", "preToolUse", "agentStop"),
        "edit|create|str_replace_editor|apply_patch|bash|powershell",
        "additionalContext",
    ),
    "cursor": Hooks(
        ".cursor/hooks.json",
        ("sessionStart", "beforeSubmitPrompt", "preToolUse", "stop"),
        "Write|Edit|StrReplace|ApplyPatch|Delete|Shell",
        "additional_context",
    ),
    "gemini": Hooks(
        ".gemini/settings.json",
        ("SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"),
        "replace|write_file|run_shell_command",
    ),
}
CONFIG_FILES = {agent: Path(hooks.file) for agent, hooks in HOOKS.items()}
AGENTS = tuple(HOOKS)
_GIT_TOP = "git rev-parse --show-toplevel"
_CANNOT_RUN = "draft-stability cannot run, so protected docs are not guarded. Install it in {}."


def hook_files(
    root: Path, flags: Sequence[str] = (), agents: Sequence[str] = AGENTS
) -> dict[Path, str]:
    """Give the new text of each agent's config file that lacks our hook. Nothing is written."""
    files = {}
    for agent in agents:
        path = root / CONFIG_FILES[agent]
        text = read_text(path).strip() if path.exists() else ""
        config = _valid_config(path, text or "{}", HOOKS[agent].events)
        if agent in ("copilot", "cursor"):
            config.setdefault("version", 1)
        hooks = config.setdefault("hooks", {})
        for event in HOOKS[agent].events:
            entries = [entry for entry in hooks.get(event, []) if not _is_outdated(entry, flags)]
            is_there = any(_our_scripts(entries, flags))
            hooks[event] = entries if is_there else [*entries, _entry(agent, event, root, flags)]
        if config != json.loads(text or "{}"):
            files[path] = json.dumps(config, indent=2, ensure_ascii=False) + "\n"
    return files


def hooked_events(text: str) -> set[str]:
    """Name the events at which a config file with this text makes an agent call our hook."""
    try:
        config = json.loads(text)
    except (ValueError, RecursionError):
        return set()
    match config:
        case {"disableAllHooks": True} | {"hooksConfig": {"enabled": False}}:
            return set()
        case {"hooks": dict(hooks)}:
            return {event for event, entries in hooks.items() if any(_our_scripts(entries))}
    return set()


def scripts_before_tools(root: Path, agent: str) -> Iterator[str]:
    """Give the commands by which an agent's config file runs our hook before a tool."""
    hooks = HOOKS[agent]
    return _our_scripts(json.loads(read_text(root / hooks.file))["hooks"][hooks.events[2]])


def environment_in(root: Path) -> str:
    """Name the project's own Python environment: the present one if it is there, or the usual."""
    present, root = Path(sys.prefix).resolve(), root.resolve()
    return present.relative_to(root).as_posix() if root in present.parents else ".venv"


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


def _our_scripts(entries: object, flags: Sequence[str] = ()) -> Iterator[str]:
    """Give those of one event's commands that run our hook with these flags, in whatever way."""
    for script in _scripts_in(entries):
        if any("hook" in words[:1] and set(flags) <= set(words) for words in our_calls(script)):
            yield script


def _is_outdated(entry: object, flags: Sequence[str]) -> bool:
    """Say whether an entry is all ours, and from before hooks looked in the environment."""
    plain = rf"(cd [^;]+; )*{re.escape(_call(flags))}; exit 0 "
    return {bool(re.fullmatch(plain, script)) for script in _scripts_in([entry])} == {True}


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
    hooks, call, environment = HOOKS[agent], _call(flags), environment_in(root)
    matcher = {"matcher": hooks.tools} if event == hooks.events[2] else {}
    top = work_tree_of(root.resolve())
    # Claude Code and Codex run hooks in the agent's folder, and the others in the project's.
    below = "".join(f"/{part}" for part in root.resolve().relative_to(top).parts) if top else ""
    _quoted(below + environment)  # raises unless these can stand between quotation marks
    from_git = f"$({_GIT_TOP}){below}" if top else "$(pwd)"
    home = {"claude": "${CLAUDE_PROJECT_DIR:-$PWD}", "codex": from_git}.get(agent, "$(pwd)")
    go_home = f'cd "{from_git}"; ' if flags and agent in ("claude", "codex") else ""
    # Once a session is enough, and an older PowerShell cannot read `||`.
    message = _CANNOT_RUN.format(environment)
    if hooks.message_key != "systemMessage":
        message = f"Tell the user: {message}"
    warning = f" || echo '{json.dumps({hooks.message_key: message})}'" * (event == hooks.events[0])
    # A refusal is JSON, so the status can always be 0, and a missing install blocks nothing.
    script = f'PATH="{home}/{environment}/bin:$PATH"; {go_home}{call}{warning}; exit 0'
    # With no `$`, which another PowerShell would expand as it passed the command on.
    path = f"(pwd).Path + '/{environment}/Scripts;' + (Get-Item env:PATH).Value"
    on_windows = f"Set-Item env:PATH ({path}); {call}; exit 0"
    if agent == "cursor":
        return {**matcher, "command": script}
    if agent == "copilot":
        return {"type": "command", **matcher, "bash": script, "powershell": on_windows, "cwd": "."}
    handler = {"type": "command", "command": script}
    if agent == "codex":  # which may hand the command to cmd.exe
        go_home = f"cd (({_GIT_TOP}) + '{below}'); " if top else ""
        handler["commandWindows"] = f'powershell -NoProfile -Command "{go_home}{on_windows}"'
    return {**matcher, "hooks": [handler]}


def _call(flags: Sequence[str]) -> str:
    return " ".join(["draft-stability hook", *map(_quoted, flags)])


def _quoted(word: str) -> str:
    """Quote a word in a way that bash and PowerShell both understand."""
    if unsafe := set(word) & set("'\"$`%\n‘’"):
        raise StabilityError(
            f"A hook cannot name {word!r}, since shells differ on {min(unsafe)!r}. Rename it."
        )
    return shlex.quote(word)
