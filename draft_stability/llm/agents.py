"""Programs as backends, and the user's coding agent with all but its model switched off."""

import atexit
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory
from typing import NamedTuple

from draft_stability.config.backend import AGENT_NAMES
from draft_stability.llm.replies import BackendError, Reply, Unavailable, timed_out


class _Invocation(NamedTuple):
    """How to make one agent answer a prompt, and do nothing else."""

    arguments: tuple[str, ...]
    """`<folder>` stands for the folder where it runs."""
    login: str
    """The command with which a user logs in."""
    variables: Mapping[str, str] = {}
    files: Mapping[str, str] = {}
    """What it takes only from files, by their paths in that folder."""
    fails_on_stdout: bool = False


# In place of an agent's own, which are about editing code, and cost thousands of tokens a call.
_INSTRUCTIONS = "Follow the instructions."
_CODEX_FEATURES = (
    *("shell_tool", "hooks", "multi_agent", "apps", "plugins", "goals", "view_image"),
    *("image_generation", "sleep_tool", "tool_suggest", "unbounded_connection_retries"),
)
_CODEX_SETTINGS = (
    # `--disable` would refuse a feature that another version does not have.
    *(f"features.{name}=false" for name in _CODEX_FEATURES),
    "agents.enabled=false",
    "web_search=disabled",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "include_permissions_instructions=false",
    "model_instructions_file=<folder>/instructions.md",
    "approval_policy=never",
    "notify=[]",
)
_GEMINI_SETTINGS = {
    "hooksConfig": {"enabled": False},
    # It takes a list of like statements for a loop, and drops the reply.
    "model": {"disableLoopDetection": True},
}
_INVOCATIONS = {
    "claude": _Invocation(
        (
            *("-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"),
            *("--tools", "", "--system-prompt", _INSTRUCTIONS),
        ),
        "claude auth login",
        # Even with no tools, it would send any file that a page names as `@path`.
        variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
        fails_on_stdout=True,
    ),
    "codex": _Invocation(
        (
            *("exec", "--ephemeral", "--sandbox=read-only", "--skip-git-repo-check"),
            *(f"--config={setting}" for setting in _CODEX_SETTINGS),
        ),
        "codex login",
        files={"instructions.md": _INSTRUCTIONS},
    ),
    "copilot": _Invocation(
        (
            *("--silent", "--no-custom-instructions", "--disable-builtin-mcps"),
            *("--available-tools=none", "--trust-folder"),
        ),
        "copilot login",
        files={".github/copilot/settings.json": json.dumps({"disableAllHooks": True})},
    ),
    "gemini": _Invocation(
        ("--policy=deny.toml", "--extensions=none", "--allowed-mcp-server-names=none"),
        "gemini",
        variables={"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": "true"},
        files={
            "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
            ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS),
            ".gemini/system.md": _INSTRUCTIONS,
        },
    ),
}
# Banners, warnings and stack traces.
_BEFORE_LAST_ERROR = re.compile(r"\A(?s:.*)\n(?=(\w.*)?\berror\b)", re.IGNORECASE)
_LOGGED_OUT = re.compile(r"\b401\b|log(ged)? ?in\b|authenticat|auth method|api.key", re.IGNORECASE)
_USED_UP = re.compile(r"\b(402|429)\b|quota|credit|(usage|rate|your( \w+)?) limit", re.IGNORECASE)


def installed_agents() -> list[str]:
    """Name the agents whose programs are on the path."""
    return [name for name in AGENT_NAMES if which(name)]


def ask_agent(name: str, prompt: str, timeout: float) -> Reply:
    """Have an agent answer a prompt."""
    arguments = [*_INVOCATIONS[name].arguments]
    if name == "codex":
        arguments.append(_without_codex_servers(timeout))
    # A prompt that began with a slash would be taken for one of the agent's own commands.
    return Reply(_output_of(name, arguments, f"{_INSTRUCTIONS}\n\n{prompt}", timeout))


@cache
def _without_codex_servers(timeout: float) -> str:
    """Give the argument that switches off a user's MCP servers, which Codex does only by name."""
    listing = ("mcp", "list", "--json", "--config=features.plugins=false")
    servers = json.loads(_output_of("codex", listing, "", timeout))
    entries = (f"{json.dumps(server['name'])}={{enabled=false}}" for server in servers)
    return f"--config=mcp_servers={{{','.join(entries)}}}"


def _output_of(name: str, arguments: Sequence[str], prompt: str, timeout: float) -> str:
    """Run an agent's program in a new folder that holds nothing of the project."""
    program, invocation = which(name), _INVOCATIONS[name]
    if program is None:
        installed = ", ".join(installed_agents()) or "none"
        raise Unavailable(f"{name} is not on the PATH. Agents that are: {installed}.")
    with TemporaryDirectory(prefix="draft-stability-", ignore_cleanup_errors=True) as folder:
        for path, text in invocation.files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        environment = {**os.environ, **invocation.variables, "PWD": folder}
        words = [str(Path(program).absolute())]
        words += [word.replace("<folder>", folder) for word in arguments]
        ended = run_program(words, Path(folder), prompt, timeout, environment)
    stdout, stderr = (out.decode(errors="replace").strip() for out in (ended.stdout, ended.stderr))
    if ended.returncode:
        said = (stdout or stderr) if invocation.fails_on_stdout else (stderr or stdout)
        # Codex repeats the prompt there.
        raise _failure(name, said.replace(prompt.strip(), "") or f"status {ended.returncode}")
    if not stdout:
        raise BackendError(f"{name} gave an empty reply.", billed=True)
    return stdout


def _failure(name: str, said: str) -> BackendError:
    """Say why an agent gave no reply, in our words and then in its own."""
    said = _BEFORE_LAST_ERROR.sub("", said)
    if _USED_UP.search(said):
        return Unavailable(f"{name} has reached its usage limit. Try later. It says: {said}")
    if _LOGGED_OUT.search(said):
        login = _INVOCATIONS[name].login
        return Unavailable(f"{name} is not logged in. Run `{login}` first. It says: {said}")
    return BackendError(f"{name} failed: {said}")


def run_program(
    words: Sequence[str],
    folder: Path,
    prompt: str,
    timeout: float,
    environment: Mapping[str, str] | None = None,
) -> "subprocess.CompletedProcess[bytes]":
    """Run a program in a folder until it ends, or its time or ours does."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words,
        cwd=folder,
        env=environment,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    ) as process:
        # In a session of its own, the program does not get the Ctrl-C that ends us.
        kill = atexit.register(partial(_kill, process))
        try:
            stdout, stderr = process.communicate(prompt.encode(), timeout)
        except subprocess.TimeoutExpired:
            kill()
            raise timed_out("command", timeout) from None
        finally:
            atexit.unregister(kill)
    return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:  # with its children, since the program is often a wrapper script
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
