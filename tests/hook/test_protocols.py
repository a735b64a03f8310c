"""Each agent's events are recognised by their shape, and refused in its own form."""

import json
import subprocess
import sys

import pytest

from draft_stability.hook.protocols import Moment, read_event
from tests.support.agents import PLAYERS, Claude, Copilot, Cursor

TEXT = "# Limits\n\nTen a day.\n\nAsk for more.\n"
EDITED = TEXT.replace("Ten", "Two")


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "page.md"
    path.write_text(TEXT)
    return path


@pytest.fixture(params=PLAYERS)
def player(request, tmp_path):
    return PLAYERS[request.param](tmp_path)


def test_the_moment_comes_from_the_shape(player, page):
    moments = [
        (player.start(), Moment.SESSION),
        (player.prompt(), Moment.PROMPT),
        (player.shell("ls"), Moment.TOOL),
        (player.stop(), Moment.STOP),
    ]
    for data, moment in moments:
        event = read_event(data)
        assert (event.moment, event.cwd, event.session) == (moment, page.parent, player.session)
        assert not event.is_repeated
    assert read_event(player.stop(repeated=True)).is_repeated
    assert read_event(player.shell("ls")).command == "ls"


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_edits_give_the_text_as_it_would_be_read(player, page, saved):
    page.write_bytes(saved.encode())
    edit = player.edit("page.md", "# Limits\n\nTen", "# Limits\n\nTwo")
    assert read_event(edit).changes == {page: EDITED}
    assert read_event(player.write("new/../page.md", saved)).changes == {page: TEXT}
    assert page.read_bytes() == saved.encode()


def test_an_edit_that_would_fail_changes_nothing(player, page):
    assert read_event(player.edit(page, "Nine", "Two")).changes == {}


def refusal(event, reason):
    return json.dumps(event.protocol.refusal(event.moment, reason)), "", 0


def test_refusals_reach_the_agent(player):
    reason = 'Ask "@example/docs".\nÜber.'
    for make in (lambda: player.shell("ls"), player.stop):
        answer = refusal(read_event(make()), reason)
        assert player.reason_in(*answer) == reason
        assert player.reason_in("", "", 0) is None


TEN = {"old_string": "Ten", "new_string": "Two"}
NINE = {"old_string": "Nine", "new_string": "Two"}
PATCH = "*** Begin Patch\n*** Update File: page.md\n@@\n-Ten a day.\n+Two a day.\n*** End Patch"
VS_CODE_EDIT = {"filePath": "page.md", "oldString": "Ten", "newString": "Two"}


@pytest.mark.parametrize(
    ("tool", "arguments", "text"),
    [
        (
            "MultiEdit",
            {"edits": [TEN, {"old_string": "Two", "new_string": "Six"}]},
            TEXT.replace("Ten", "Six"),
        ),
        ("MultiEdit", {"edits": [TEN, NINE]}, TEXT),
        ("Edit", {"old_string": ".", "new_string": "!"}, TEXT),
        (
            "Edit",
            {"old_string": ".", "new_string": "!", "replace_all": True},
            TEXT.replace(".", "!"),
        ),
        ("Edit", {"old_string": "", "new_string": "New"}, TEXT),
        ("Edit", {"input": PATCH}, EDITED),
        (
            "str_replace_editor",
            {"command": "str_replace", "old_str": "Ten "},
            TEXT.replace("Ten ", ""),
        ),
        (
            "str_replace_editor",
            {"command": "insert", "insert_line": 0, "new_str": "A\n"},
            "A\n" + TEXT,
        ),
        ("replace_string_in_file", VS_CODE_EDIT, EDITED),
        ("multi_replace_string_in_file", {"replacements": [VS_CODE_EDIT, VS_CODE_EDIT]}, EDITED),
        ("Write", {"contents": ""}, ""),
        ("Delete", {}, None),
        ("Bash", {"command": f"apply_patch <<'EOF'\n{PATCH}\nEOF"}, EDITED),
        ("shell", {"command": ["apply_patch", PATCH]}, EDITED),
    ],
)
def test_tools(page, tool, arguments, text):
    event = read_event(Claude(page.parent).tool(tool, {"path": "page.md", **arguments}))
    assert event.changes == ({} if text == TEXT else {page: text})


def test_straight_quotes_match_curly_ones(page):
    page.write_text("It’s ten, “at most”.\n", encoding="utf-8")
    edit = Claude(page.parent).edit(page, 'It\'s ten, "at most"', 'It\'s two, "at most"')
    assert read_event(edit).changes == {page: 'It\'s two, "at most".\n'}


@pytest.mark.parametrize(
    ("arguments", "sources"),
    [
        ({"cell_id": "a"}, ["New"]),
        ({"cell_id": "cell-0", "edit_mode": "delete"}, []),
        ({"cell_id": "a", "edit_mode": "insert", "cell_type": "code"}, ["Old", "New"]),
    ],
)
def test_notebook_edits(page, arguments, sources):
    page.write_text(json.dumps({"cells": [{"id": "a", "cell_type": "markdown", "source": "Old"}]}))
    arguments = {"notebook_path": str(page), "new_source": "New", **arguments}
    text = read_event(Claude(page.parent).tool("NotebookEdit", arguments)).changes[page]
    assert ["".join(cell["source"]) for cell in json.loads(text)["cells"]] == sources


@pytest.mark.parametrize("given", [PATCH, json.dumps(PATCH), {"input": PATCH}])
def test_copilots_arguments_come_in_several_forms(page, given):
    data = Copilot(page.parent).event(toolName="apply_patch", toolArgs=given)
    assert read_event(data).changes == {page: EDITED}


def test_vs_code_style_events_are_answered_for_the_editor_and_the_command_line(page):
    editor = Claude(page.parent)
    data = editor.tool("create_file", {"filePath": page.as_uri(), "content": "New"})
    event = read_event({**data, "timestamp": "2026-01-01T00:00:00Z"})
    assert event.changes == {page: "New"}
    answer = refusal(event, "No.")
    assert editor.reason_in(*answer) == Copilot(page.parent).reason_in(*answer) == "No."


def test_irrelevant_events(page):
    claude, copilot, cursor = (kind(page.parent) for kind in (Claude, Copilot, Cursor))
    for data in [
        {},
        claude.tool("Read", {"file_path": str(page)}),
        claude.event("SessionStart", source="compact"),
        {**claude.shell("ls"), "hook_event_name": "PostToolUse"},
        {**copilot.shell("ls"), "toolResult": {}},
        {**copilot.stop(), "agentName": "explore"},
        {**copilot.stop(), "parentAgentId": "parent"},
        copilot.event(reason="complete"),
        copilot.tool("str_replace_editor", {"command": "view", "path": str(page)}),
        {**cursor.stop(), "status": "aborted"},
        cursor.event("afterFileEdit", file_path=str(page), edits=[TEN]),
    ]:
        assert read_event(data) is None, data


def test_a_tool_that_cannot_be_read_is_an_error(page):
    claude = Claude(page.parent)
    for data in [[], claude.tool("Write", {"file_path": str(page)}), claude.tool("Edit", None)]:
        with pytest.raises(ValueError, match=r"^the "):
            read_event(data)


def test_reading_events_loads_nothing_heavy():
    script = (
        "import sys, draft_stability.hook.answering;"
        "print(*{name.split('.')[1] for name in sys.modules if name.count('.') > 1"
        " and name.startswith('draft_stability.')})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert set(loaded.split()) == {"hook", "util"}
