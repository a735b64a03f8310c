"""Reading each agent's hook events, and answering in the form that it understands.

One reader of tools serves every agent, and goes by a tool's arguments, because agents lend each
other their tools' names: Copilot reports a patch to Claude Code's hooks as an `Edit`.
"""

import json
import shlex
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.hook.edits import (
    BEGIN,
    EditFails,
    PendingFiles,
    apply_patch,
    apply_shell_patches,
    located,
)
from draft_stability.hook.installing import HOOKS
from draft_stability.util.files import FileError


class Moment(Enum):
    """When a hook is called, in the order of `Hooks.events`."""

    SESSION = auto()
    PROMPT = auto()
    TOOL = auto()
    STOP = auto()


_CURSORS_SHELL_EVENT = "beforeShellExecution"
_MOMENTS_BY_NAME = {
    name.lower(): moment
    for hooks in HOOKS.values()
    for name, moment in zip(hooks.events, Moment, strict=True)
} | {_CURSORS_SHELL_EVENT.lower(): Moment.TOOL}
# Copilot's own events have no name, and differ only by their keys. The first that is there counts.
_MOMENTS_BY_KEY = {
    **dict.fromkeys(("toolResult", "error", "agentName", "transformedPrompt")),
    "toolName": Moment.TOOL,
    "stopReason": Moment.STOP,
    "prompt": Moment.PROMPT,
    "source": Moment.SESSION,
}

Fields = Mapping[str, Any]

# Tools' names, in lower case and without underscores.
_SHELL_TOOLS = ("bash", "powershell", "shell", "runinterminal", "runterminalcmd", "runshellcommand")
_DELETE_TOOLS = ("delete", "deletefile")
_EDIT_TOOLS = (
    *("edit", "multiedit", "write", "notebookedit", "applypatch", "replace", "writefile"),
    *("create", "strreplace", "strreplaceeditor", "strreplacebasededittool", "searchreplace"),
    *("createfile", "replacestringinfile", "multireplacestringinfile"),
)

_PATH_KEYS = ("file_path", "path", "filePath", "target_file", "notebook_path")
_OLD_KEYS = ("old_string", "old_str", "oldString", "old_text", "oldText")
_NEW_KEYS = ("new_string", "new_str", "newString", "new_text", "newText")
_EVERYWHERE_KEYS = ("replace_all", "replaceAll", "allow_multiple")
_CONTENT_KEYS = ("content", "contents", "file_text", "text")


class Protocol(Enum):
    """How an agent talks to its hooks."""

    CLAUDE = auto()  # code.claude.com/docs/en/hooks, and developers.openai.com/codex/hooks
    COPILOT = auto()  # docs.github.com/en/copilot/reference/hooks-reference
    CURSOR = auto()  # cursor.com/docs/hooks
    GEMINI = auto()  # geminicli.com/docs/hooks/reference
    VSCODE = auto()  # Copilot in the editor, or running a hook from Claude Code's settings

    @property
    def shows_messages(self) -> bool:
        """Whether the agent shows a `systemMessage` to its user."""
        return self in (Protocol.CLAUDE, Protocol.GEMINI)

    def refusal(self, moment: Moment, reason: str) -> Fields:
        """Give the JSON that denies a tool, or keeps the agent from stopping."""
        block = {"decision": "block", "reason": reason}
        deny = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        specific = {"hookEventName": "PreToolUse", **deny}
        match self, moment:
            case Protocol.GEMINI, _:
                return {"decision": "deny", "reason": reason}
            case Protocol.CURSOR, Moment.STOP:
                return {"followup_message": reason}
            case Protocol.CURSOR, _:
                return {"permission": "deny", "user_message": reason, "agent_message": reason}
            # The editor and Copilot's command line read different places of this one form.
            case Protocol.VSCODE, Moment.STOP:
                return {**block, "hookSpecificOutput": {"hookEventName": "Stop", **block}}
            case Protocol.VSCODE, _:  # which promises to show a denial's reason only to the user
                return {**deny, "hookSpecificOutput": {**specific, "additionalContext": reason}}
            case _, Moment.STOP:
                return block
        return deny if self is Protocol.COPILOT else {"hookSpecificOutput": specific}


class Event(NamedTuple):
    """One call of the hook."""

    protocol: Protocol
    moment: Moment
    cwd: Path
    session: str
    is_repeated: bool
    """Whether the agent is stopping again, after a hook kept it from stopping."""
    command: str = ""
    changes: Mapping[Path, str | None] = {}
    """The text that each file, by its resolved path, would have. None deletes it."""


def read_event(data: object) -> Event | None:
    """Read an event's JSON. Give None if it is of no interest, and raise if it is malformed."""
    if not isinstance(data, dict):
        raise ValueError("the event is not a JSON object.")
    name = _text_in(data, "hook_event_name", "hookEventName") or ""
    protocol, moment = _protocol_of(name, data), _MOMENTS_BY_NAME.get(name.lower())
    if protocol is Protocol.COPILOT:
        moment = next((moment for key, moment in _MOMENTS_BY_KEY.items() if key in data), None)
    # Compacting is part of a turn, and an agent that a person has stopped must not be sent back.
    if not moment or data.get("source") == "compact" or data.get("status") in ("aborted", "error"):
        return None
    # A subagent's work belongs to its parent's turn, and its own stop cannot be refused.
    parent = _text_in(data, "parentAgentId", "parent_agent_id")
    if parent and moment is not Moment.TOOL:
        return None
    roots = data.get("workspace_roots")
    folder = _text_in(data, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ".")
    cwd = located(Path(), folder)
    session = parent or _text_in(data, "conversation_id", "session_id", "sessionId") or ""
    is_repeated = data.get("stop_hook_active") is True or bool(data.get("loop_count"))
    event = Event(protocol, moment, cwd, session, is_repeated)
    if name == _CURSORS_SHELL_EVENT:
        return _with_tool(event, "shell", data)
    tool, given = (
        _text_in(data, "tool_name", "toolName"),
        data.get("tool_input", data.get("toolArgs")),
    )
    return _with_tool(event, tool or "", given) if moment is Moment.TOOL else event


def _protocol_of(name: str, data: Fields) -> Protocol:
    """Try the most distinctive first, since the others all borrow from Claude Code's events."""
    is_camel_case = name[:1].islower() and "toolName" not in data
    if is_camel_case or "conversation_id" in data or "cursor_version" in data:
        return Protocol.CURSOR
    if "toolName" in data or not name:
        return Protocol.COPILOT
    # Gemini's session start reads like the editor's, which shows a `systemMessage` too.
    if name.startswith(("Before", "After")) or (name == "SessionStart" and "timestamp" in data):
        return Protocol.GEMINI
    return Protocol.VSCODE if "timestamp" in data else Protocol.CLAUDE


def _with_tool(event: Event, name: str, given: object) -> Event | None:
    """Add to an event what its tool would do. Give None if it can change nothing."""
    tool = name.lower().replace("_", "")
    if tool not in (*_SHELL_TOOLS, *_DELETE_TOOLS, *_EDIT_TOOLS):
        return None
    arguments = _as_fields(given)
    folder = _text_in(arguments, "working_directory", "workdir", "dir_path")
    files = PendingFiles(located(event.cwd, folder or "."))
    if tool in _SHELL_TOOLS and isinstance(words := arguments.get("command"), list):
        arguments = {**arguments, "command": shlex.join(map(str, words))}
    command = _required_text(arguments, "command") if tool in _SHELL_TOOLS else ""
    try:
        if tool in _SHELL_TOOLS:
            apply_shell_patches(command, files)
        elif tool in _DELETE_TOOLS:
            files.delete(_required_text(arguments, *_PATH_KEYS))
        elif arguments.get("command") == "view":
            return None
        else:
            _edit(arguments, files)
    except (EditFails, FileError):
        return event._replace(command=command)
    return event._replace(command=command, changes=files.changes)


def _text_in(fields: Fields, *keys: str) -> str | None:
    """Give the first text under any of these keys."""
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), None)


def _required_text(fields: Fields, *keys: str) -> str:
    """Give the first text under any of these keys, or raise `ValueError`."""
    text = _text_in(fields, *keys)
    if text is None:
        raise ValueError(f"the event has no {keys[0]}.")
    return text


def _as_fields(given: object) -> Fields:
    """Take arguments that come as an object, as JSON in a string, or as a bare patch."""
    if isinstance(given, str) and not given.lstrip().startswith(BEGIN):
        given = json.loads(given)
    if isinstance(given, str):
        return {"patch": given}
    if not isinstance(given, dict):
        raise ValueError("the tool has no arguments.")
    return given


def _edit(arguments: Fields, files: PendingFiles) -> None:
    if BEGIN in (patch := _text_in(arguments, "patch", "input", "command") or ""):
        apply_patch(patch, files)
    elif isinstance(arguments.get("edits"), list):
        for edit in map(_as_fields, arguments["edits"]):
            _edit_file({**arguments, **edit}, files)
    elif isinstance(arguments.get("replacements"), list):
        # Unlike `edits`, these stand or fall one by one.
        for edit in map(_as_fields, arguments["replacements"]):
            with suppress(EditFails, FileError):
                _edit_file(edit, files)
    else:
        _edit_file(arguments, files)


def _edit_file(arguments: Fields, files: PendingFiles) -> None:
    name = _required_text(arguments, *_PATH_KEYS)
    if "notebook_path" in arguments:
        files.write(name, _edited_notebook(files.read(name), arguments))
    elif (old := _text_in(arguments, *_OLD_KEYS)) is not None:
        everywhere = any(arguments.get(key) in (True, "true") for key in _EVERYWHERE_KEYS)
        files.replace(name, old, _text_in(arguments, *_NEW_KEYS) or "", everywhere)
    elif isinstance(after := arguments.get("insert_line"), int):
        lines = files.read(name).split("\n")
        if not 0 <= after <= len(lines):
            raise EditFails(f"{name} has no line {after}.")
        lines.insert(after, _required_text(arguments, "insert_text", *_NEW_KEYS).removesuffix("\n"))
        files.write(name, "\n".join(lines))
    else:
        files.write(name, _required_text(arguments, *_CONTENT_KEYS))


def _edited_notebook(text: str, arguments: Fields) -> str:
    """Give a notebook's text with one cell replaced, inserted or deleted."""
    mode, cell_id = arguments.get("edit_mode"), _text_in(arguments, "cell_id")
    source = (_text_in(arguments, "new_source") or "").splitlines(keepends=True)
    try:
        notebook = json.loads(text)
        cells = notebook["cells"]
        # A cell can be named by its place, too.
        places = {f"cell-{index}": index for index in range(len(cells))}
        places |= {cell["id"]: index for index, cell in enumerate(cells) if "id" in cell}
        if mode == "insert":
            cell = {"cell_type": arguments["cell_type"], "metadata": {}, "source": source}
            if cell["cell_type"] == "code":
                cell |= {"execution_count": None, "outputs": []}
            cells.insert(places[cell_id] + 1 if cell_id else 0, cell)
        elif mode == "delete":
            del cells[places[cell_id or ""]]
        else:
            cell = cells[places[cell_id or ""]]
            cell.update(source=source, cell_type=arguments.get("cell_type") or cell["cell_type"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise EditFails("The notebook has no such cell.") from None
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
