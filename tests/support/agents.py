"""Stand-ins for coding agents: each makes its vendor's events, and reads answers by its rules."""

import difflib
import json
from pathlib import Path


class Player:
    """Makes one agent's events, and reads the hook's answers as that agent would.

    Paths may be absolute, or relative to `cwd`.
    """

    def __init__(self, cwd, session=""):
        self.cwd, self.session = Path(cwd), session or f"session in {cwd}"
        self.is_stopping = False

    def tool(self, name, arguments):
        self.is_stopping = False
        return self.tool_event(name, arguments)

    def stop(self, repeated=False):
        self.is_stopping = True
        return self.stop_event(repeated)

    def reason_in(self, stdout, stderr, status):
        """Why the last tool or stop that this player made is refused, or None if it goes ahead."""
        if status != 0:
            return self.reason_for_status(stdout, stderr, status)
        answer = json.loads(stdout) if stdout.strip() else {}
        return self.stop_reason(answer) if self.is_stopping else self.tool_reason(answer)

    def reason_for_status(self, stdout, stderr, status):
        """The refusal that this agent reads into a hook's failing exit status, if any."""
        return stderr if status == 2 else None

    def stop_reason(self, answer):
        return answer["reason"] if answer.get("decision") == "block" else None

    def absolute(self, path):
        return str(self.cwd / path)


def denial_in(answer):
    """The reason in a permission decision that denies a tool, or else None."""
    decision = answer.get("permissionDecision")
    assert decision != "allow", "This would skip the user's own permission prompt."
    return answer["permissionDecisionReason"] if decision == "deny" else None


class Claude(Player):
    def event(self, name, **fields):
        return {
            "session_id": self.session,
            "transcript_path": "transcript.jsonl",
            "cwd": str(self.cwd),
            "hook_event_name": name,
            **fields,
        }

    def start(self):
        return self.event("SessionStart", source="startup", model="a-model")

    def prompt(self):
        return self.event("UserPromptSubmit", permission_mode="default", prompt="Go on.")

    def tool_event(self, name, arguments):
        return self.event("PreToolUse", tool_name=name, tool_input=arguments, tool_use_id="call-1")

    def stop_event(self, repeated):
        return self.event("Stop", stop_hook_active=repeated, last_assistant_message="Done.")

    def edit(self, path, old, new):
        arguments = {"file_path": self.absolute(path), "old_string": old, "new_string": new}
        return self.tool("Edit", {**arguments, "replace_all": False})

    def write(self, path, text):
        return self.tool("Write", {"file_path": self.absolute(path), "content": text})

    def shell(self, command):
        return self.tool("Bash", {"command": command})

    def tool_reason(self, answer):
        specific = answer.get("hookSpecificOutput", {})
        return denial_in(specific) if specific.get("hookEventName") == "PreToolUse" else None


CODEX_KEYS = {"continue", "decision", "reason", "stopReason", "suppressOutput", "systemMessage"}


class Codex(Claude):
    def event(self, name, **fields):
        turn = {} if name == "SessionStart" else {"turn_id": "turn-1"}
        return {
            **super().event(name, **fields),
            **turn,
            "model": "a-model",
            "permission_mode": "default",
        }

    def patch(self, *lines):
        text = "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])
        return self.tool("apply_patch", {"command": text})

    def edit(self, path, old, new):
        before = (self.cwd / path).read_text(encoding="utf-8-sig")
        if old not in before:
            return self.patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")
        after = before.replace(old, new, 1)
        diff = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))
        lines = ["@@" if line.startswith("@@") else line for line in diff[2:]]
        return self.patch(f"*** Update File: {path}", *lines)

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines()))

    # An answer with an unknown key counts as a failed hook, which blocks nothing.
    def tool_reason(self, answer):
        is_valid = set(answer) <= {"hookSpecificOutput", "systemMessage"}
        return super().tool_reason(answer) if is_valid else None

    def stop_reason(self, answer):
        return super().stop_reason(answer) if set(answer) <= CODEX_KEYS else None


class Copilot(Player):
    def event(self, **fields):
        return {"sessionId": self.session, "timestamp": 1, "cwd": str(self.cwd), **fields}

    def start(self):
        return self.event(source="new")

    def prompt(self):
        return self.event(prompt="Go on.")

    def tool_event(self, name, arguments):
        return self.event(toolName=name, toolArgs=json.dumps(arguments))

    def stop_event(self, repeated):
        return self.event(transcriptPath="log", stopReason="end_turn", stop_hook_active=repeated)

    def edit(self, path, old, new):
        return self.tool("edit", {"path": self.absolute(path), "old_str": old, "new_str": new})

    def write(self, path, text):
        return self.tool("create", {"path": self.absolute(path), "file_text": text})

    def shell(self, command):
        return self.tool("bash", {"command": command, "description": "Run a command"})

    def tool_reason(self, answer):
        return denial_in(answer)

    def reason_for_status(self, stdout, stderr, status):
        return None if self.is_stopping else "The hook failed."


class Cursor(Player):
    def event(self, name, **fields):
        return {
            "conversation_id": self.session,
            "generation_id": "generation-1",
            "model": "a-model",
            "hook_event_name": name,
            "cursor_version": "3.0.0",
            "workspace_roots": [str(self.cwd)],
            **fields,
        }

    def start(self):
        return self.event("sessionStart", session_id=self.session)

    def prompt(self):
        return self.event("beforeSubmitPrompt", prompt="Go on.", attachments=[])

    def tool_event(self, name, arguments):
        return self.event("preToolUse", tool_name=name, tool_input=arguments, tool_use_id="call-1")

    def stop_event(self, repeated):
        return self.event("stop", status="completed", loop_count=int(repeated))

    def edit(self, path, old, new):
        arguments = {"path": self.absolute(path), "old_string": old, "new_string": new}
        return self.tool("StrReplace", arguments)

    def write(self, path, text):
        return self.tool("Write", {"file_path": self.absolute(path), "content": text})

    def shell(self, command):
        return self.tool("Shell", {"command": command, "working_directory": str(self.cwd)})

    def tool_reason(self, answer):
        assert answer.get("permission") != "allow"
        return answer["agent_message"] if answer.get("permission") == "deny" else None

    def stop_reason(self, answer):
        return answer.get("followup_message") or None

    def reason_for_status(self, stdout, stderr, status):
        return stderr if status == 2 and not self.is_stopping else None


PLAYERS = {"claude": Claude, "codex": Codex, "copilot": Copilot, "cursor": Cursor}
