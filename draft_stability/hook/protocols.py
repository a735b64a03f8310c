"""Reading each agent's hook events, and answering in the form that it understands."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from draft_stability.hook.edits import located
from draft_stability.hook.tools import Fields, ToolCall, read_tool, text_in


class Moment(Enum):
    """When a hook is called."""

    SESSION = auto()
    PROMPT = auto()
    TOOL = auto()
    STOP = auto()


class Protocol(NamedTuple):
    """How an agent talks to its hooks."""

    recognises: Callable[[Fields], bool]
    moment_of: Callable[[Fields], Moment | None]
    refusal: Callable[[Moment, str], Fields]
    """Gives the JSON that denies a tool, or keeps the agent from stopping."""
    shows_messages: bool = False
    """Whether the agent shows a `systemMessage` to its user."""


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


_MOMENTS = {
    "sessionstart": Moment.SESSION,
    "userpromptsubmit": Moment.PROMPT,
    "beforesubmitprompt": Moment.PROMPT,
    "beforeagent": Moment.PROMPT,
    "pretooluse": Moment.TOOL,
    "beforetool": Moment.TOOL,
    "beforeshellexecution": Moment.TOOL,
    "stop": Moment.STOP,
    "afteragent": Moment.STOP,
}
# Copilot's own events have no name, and differ only by their keys. The first that is there counts.
_MOMENTS_BY_KEY = {
    **dict.fromkeys(("toolResult", "error", "agentName", "transformedPrompt")),
    "toolName": Moment.TOOL,
    "stopReason": Moment.STOP,
    "prompt": Moment.PROMPT,
    "source": Moment.SESSION,
}


def _event_name(data: Fields) -> str:
    return text_in(data, "hook_event_name", "hookEventName") or ""


def _named_moment(data: Fields) -> Moment | None:
    return _MOMENTS.get(_event_name(data).lower())


def _keyed_moment(data: Fields) -> Moment | None:
    return next((moment for key, moment in _MOMENTS_BY_KEY.items() if key in data), None)


def _copilot_refusal(moment: Moment, reason: str) -> Fields:
    if moment is Moment.STOP:
        return {"decision": "block", "reason": reason}
    return {"permissionDecision": "deny", "permissionDecisionReason": reason}


def _claude_refusal(moment: Moment, reason: str) -> Fields:
    decision = _copilot_refusal(moment, reason)
    if moment is Moment.STOP:
        return decision
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _vs_code_refusal(moment: Moment, reason: str) -> Fields:
    """Answer in two places, since the editor and Copilot's command line both send this form."""
    decision = _copilot_refusal(moment, reason)
    # The editor promises to show a denial's reason only to the user.
    at_tool = {"hookEventName": "PreToolUse", "additionalContext": reason}
    specific = {"hookEventName": "Stop"} if moment is Moment.STOP else at_tool
    return {**decision, "hookSpecificOutput": {**specific, **decision}}


def _cursor_refusal(moment: Moment, reason: str) -> Fields:
    if moment is Moment.STOP:
        return {"followup_message": reason}
    return {"permission": "deny", "user_message": reason, "agent_message": reason}


def _gemini_refusal(moment: Moment, reason: str) -> Fields:
    return {"decision": "deny", "reason": reason}


def _is_geminis(data: Fields) -> bool:
    name = _event_name(data)
    # Its session's start reads like the editor's, which shows a `systemMessage` too.
    return name.startswith(("Before", "After")) or (name == "SessionStart" and "timestamp" in data)


def _is_cursors(data: Fields) -> bool:
    is_camel_case = _event_name(data)[:1].islower() and "toolName" not in data
    return is_camel_case or "conversation_id" in data or "cursor_version" in data


def _is_copilots(data: Fields) -> bool:
    return "toolName" in data or not _event_name(data)


# Most distinctive first, since the others all borrow from Claude Code's events.
PROTOCOLS = {
    # cursor.com/docs/hooks
    "cursor": Protocol(_is_cursors, _named_moment, _cursor_refusal),
    # docs.github.com/en/copilot/reference/hooks-reference
    "copilot": Protocol(_is_copilots, _keyed_moment, _copilot_refusal),
    # geminicli.com/docs/hooks/reference
    "gemini": Protocol(_is_geminis, _named_moment, _gemini_refusal, shows_messages=True),
    # Copilot in the editor, or running a hook that it found in Claude Code's settings.
    "vscode": Protocol(lambda data: "timestamp" in data, _named_moment, _vs_code_refusal),
    # code.claude.com/docs/en/hooks, and developers.openai.com/codex/hooks
    "claude": Protocol(lambda data: True, _named_moment, _claude_refusal, shows_messages=True),
}


def read_event(data: object) -> Event | None:
    """Read an event's JSON. Give None if it is of no interest, and raise if it is malformed."""
    if not isinstance(data, dict):
        raise ValueError("the event is not a JSON object.")
    protocol = next(known for known in PROTOCOLS.values() if known.recognises(data))
    moment = protocol.moment_of(data)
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
    call = _tool_call(data, cwd) if moment is Moment.TOOL else ToolCall("", {})
    session = parent or text_in(data, "conversation_id", "session_id", "sessionId") or ""
    is_repeated = data.get("stop_hook_active") is True or bool(data.get("loop_count"))
    return Event(protocol, moment, cwd, session, is_repeated, *call) if call else None


def _tool_call(data: Fields, cwd: Path) -> ToolCall | None:
    if _event_name(data) == "beforeShellExecution":
        return read_tool("shell", data, cwd)
    name = text_in(data, "tool_name", "toolName") or ""
    return read_tool(name, data.get("tool_input", data.get("toolArgs")), cwd)
