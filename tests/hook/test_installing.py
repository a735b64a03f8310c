"""Our hook is merged into the agents' config files, and never blocks work by its absence."""

import json
import shutil
import subprocess

import pytest

from draft_stability.hook.installing import AGENTS, CONFIG_FILES, HOOKS, hook_files, hooked_events
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, write_text

THEIRS = """{
    "permissions": {"allow": ["Bash(ls)", "caf\\u00e9 }"], "limit": 1.50},
    "hooks": {
        "Stop": [{"hooks": [{"type": "command", "command": "echo draft-stability hook"}]}],
        "SessionStart": [],
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint"}]}
        ]
    },
    "model": "é"
}
"""


def merged(root, text, flags=()):
    path = root / CONFIG_FILES["claude"]
    write_text(path, text)
    return hook_files(root, flags, ["claude"]).get(path)


@pytest.mark.parametrize("flags", [[], ["-f", "my web/mkdocs.yml"]])
def test_a_second_run_changes_nothing(tmp_path, flags):
    (tmp_path / ".git").mkdir()
    files = hook_files(tmp_path, flags)
    assert list(files) == [tmp_path / CONFIG_FILES[agent] for agent in AGENTS]
    for path, text in files.items():
        assert hooked_events(text) & {"PreToolUse", "preToolUse", "BeforeTool"}
        assert len(hooked_events(text)) == 4
        assert text == json.dumps(json.loads(text), indent=2) + "\n"
        write_text(path, text)
    assert hook_files(tmp_path, flags) == {}


@pytest.mark.parametrize(
    "text",
    [THEIRS, "\ufeff" + THEIRS.replace("\n", "\r\n").replace("    ", "\t"), '{"a":1}', ""],
)
def test_every_setting_stays(tmp_path, text):
    new = merged(tmp_path, text)
    theirs, ours = json.loads(text.removeprefix("\ufeff") or "{}"), json.loads(new)
    for event, entries in theirs.pop("hooks", {}).items():
        assert ours["hooks"][event][:-1] == entries
    assert {key: value for key, value in ours.items() if key != "hooks"} == theirs
    assert len(hooked_events(new)) == 4
    assert merged(tmp_path, new) is None


def test_a_hook_that_a_user_rewrote_counts_but_another_site_gets_its_own(tmp_path):
    text = merged(tmp_path, "").replace("draft-stability hook", "uv run draft-stability hook")
    assert merged(tmp_path, text) is None
    assert merged(tmp_path, text, ["-f", "b/conf.py"]).count("draft-stability hook") == 8


def test_the_hook_of_an_earlier_release_is_replaced(tmp_path):
    entry = {"hooks": [{"type": "command", "command": "draft-stability hook; exit 0"}]}
    assert merged(tmp_path, json.dumps({"hooks": {"Stop": [entry]}})).count(".venv/bin") == 4


@pytest.mark.parametrize("text", ["{,}", "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}'])
def test_a_bad_file_is_named(tmp_path, text):
    with pytest.raises(FileError, match=r"settings\.json"):
        merged(tmp_path, text)
    assert not hooked_events(text)


def test_a_name_that_shells_read_differently_is_refused(tmp_path):
    with pytest.raises(StabilityError, match="Rename"):
        hook_files(tmp_path, ["-f", "it's/mkdocs.yml"])


def test_a_hook_that_would_not_run_is_not_held(tmp_path):
    text = merged(tmp_path, "")
    assert not hooked_events(text.replace("draft-stability", "echo draft-stability"))
    assert "PreToolUse" not in hooked_events(text.replace("PreToolUse", "PostToolUse"))
    assert not hooked_events(json.dumps({**json.loads(text), "disableAllHooks": True}))


@pytest.mark.parametrize("shell", ["sh", "bash", "pwsh"])
@pytest.mark.parametrize("agent", AGENTS)
def test_the_command_runs_from_the_root_and_never_fails(tmp_path, agent, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    root, programs = tmp_path / "my project", tmp_path / "bin"
    for folder in (root / "docs", programs):
        folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (programs / "git").symlink_to(shutil.which("git"))
    (text,) = hook_files(root, ["-f", "my web/mkdocs.yml"], [agent]).values()
    hooks = json.loads(text)["hooks"]
    start, _, tool, _ = HOOKS[agent].events

    def run(event=tool):
        (entry,) = hooks[event]
        handler = entry.get("hooks", [entry])[0]
        return subprocess.run(
            [shutil.which(shell), "-c", handler.get("command") or handler["bash"]],
            cwd=root / "docs" if agent in ("claude", "codex") else root,
            env={"PATH": str(programs), "HOME": str(tmp_path), "CLAUDE_PROJECT_DIR": str(root)},
            input="event\n",
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    assert run() == ""
    assert "not guarded" in json.loads(run(start))[HOOKS[agent].message_key]
    program = (programs if shell == "pwsh" else root / ".venv/bin") / "draft-stability"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text('#!/bin/sh\nread -r line; echo "$line|$(pwd -P)|$3"; exit 2\n')
    program.chmod(0o755)
    assert run() == f"event|{root}|my web/mkdocs.yml\n"
