"""Reading each agent's hook events, and answering in the form that it understands."""

from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from draft_stability.hook.edits import located
from draft_stability.hook.installing import HOOKS
from draft_stability.hook.tools import Fields, ToolCall, read_tool, text_in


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
    command: str
    changes: Mapping[Path, str | None]


def read_event(data: object) -> Event | None:
    """Read an event's JSON. Give None if it is of no interest, and raise if it is malformed."""
    if not isinstance(data, dict):
        raise ValueError("the event is not a JSON object.")
    name = text_in(data, "hook_event_name", "hookEventName") or ""
    protocol, moment = _protocol_of(name, data), _MOMENTS_BY_NAME.get(name.lower())
    if protocol is Protocol.COPILOT:
        moment = next((moment for key, moment in _MOMENTS_BY_KEY.items() if key in data), None)
    # Compacting is part of a turn, and an agent that a person has stopped must not be sent back.
    if not moment or data.get("source") == "compact" or data.get("status") in ("aborted", "error"):
        return None
    # A subagent's work belongs to its parent's turn, and its own stop cannot be refused.
    parent = text_in(data, "parentAgentId", "parent_agent_id")
    if parent and moment is not Moment.TOOL:
        return None
    roots = data.get("workspace_roots")
    folder = text_in(data, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ".")
    cwd = located(Path(), folder)
    call = _tool_call(name, data, cwd) if moment is Moment.TOOL else ToolCall("", {})
    session = parent or text_in(data, "conversation_id", "session_id", "sessionId") or ""
    is_repeated = data.get("stop_hook_active") is True or bool(data.get("loop_count"))
    return Event(protocol, moment, cwd, session, is_repeated, *call) if call else None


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


def _tool_call(event: str, data: Fields, cwd: Path) -> ToolCall | None:
    if event == _CURSORS_SHELL_EVENT:
        return read_tool("shell", data, cwd)
    name = text_in(data, "tool_name", "toolName") or ""
    return read_tool(name, data.get("tool_input", data.get("toolArgs")), cwd)
