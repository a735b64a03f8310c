"""Patches apply as they do in Codex."""

import difflib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draft_stability.hook.edits import EditFails, PendingFiles, apply_patch, apply_shell_patches


def wrapped(body):
    return f"*** Begin Patch\n{body}\n*** End Patch\n"


def updated(text, body):
    files = PendingFiles(Path())
    files.write("page.md", text)
    apply_patch(wrapped(f"*** Update File: page.md\n{body}"), files)
    return files.read("page.md")


@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        ("a\nb", "-b\n+c", "a\nc\n"),
        ("a\n\nb\n", "\n@@\n a\n\n-b\n+c", "a\n\nc\n"),
        ("x\nhead\nx\n", "@@ head\n-x\n+y", "x\nhead\ny\n"),
        ("x\nx\n", "@@\n-x\n+y\n*** End of File", "x\ny\n"),
        ("a\nb\n", "@@ a\n+c\n@@\n-b\n+d", "a\nd\nc\n"),
        ("a\nb\n", "@@\n-b\n+c\n", "a\nc\n"),
        ("a\nb\n", "@@\n b\n \n+c", "a\nb\nc\n"),
        ("  x\nx \nx\n", "-x\n+y", "  x\nx \ny\n"),
        ("  x\nx \n", "-x\n+y", "  x\ny\n"),
        ("  a\n\tb\n", " a\n-b\n+c", "  a\nc\n"),
        ("“a”\u00a0— it’s\n", '-"a" - it\'s\n+b', "b\n"),
        ("a\u2028b\nc\n", "-a\u2028b", "c\n"),
        ("*** Delete File: a\nb\n", " *** Delete File: a\n-b", "*** Delete File: a\n"),
        ("a\n", "@@\r\n-a\r\n+b\r", "b\n"),
    ],
)
def test_updates(before, body, after):
    assert updated(before, body) == after


@pytest.mark.parametrize("body", ["-c", "@@ c\n-a", "@@\n-b\n@@\n-a", "-a\nstray", "-a\n-b\n-c"])
def test_updates_that_fail(body):
    with pytest.raises(EditFails):
        updated("a\nb\n", body)


@pytest.mark.parametrize(
    "patch", ["*** Begin Patch\n*** Add File: a\n+x\n", "*** Add File: a\n+x\n*** End Patch\n"]
)
def test_a_patch_needs_its_first_and_last_line(patch, tmp_path):
    with pytest.raises(EditFails, match="lacks its first or last line"):
        apply_patch(patch, PendingFiles(tmp_path))


LINES = st.lists(st.text("ab+-@* ", max_size=3), min_size=1, max_size=12, unique=True)


@settings(derandomize=True, deadline=None, database=None)
@given(LINES, LINES)
def test_any_diff_leads_to_its_second_text(before, after):
    before, after = ["first", *before], ["first", *after]
    diff = list(difflib.unified_diff(before, after, lineterm="", n=1))[2:]
    body = "\n".join("@@" if line.startswith("@@") else line for line in diff)
    assert updated("\n".join(before) + "\n", body) == "\n".join(after) + "\n"


def test_files_are_added_deleted_and_moved(tmp_path):
    for name in ("gone", "old"):
        (tmp_path / name).write_text("a\n")
    files = PendingFiles(tmp_path)
    body = "*** Add File: new\n+b\n  *** Delete File: gone\n"
    body += "*** Update File: old\n*** Move to: to\n-a\n+c"
    apply_patch(wrapped(body), files)
    changes = {path.name: text for path, text in files.changes.items()}
    assert changes == {"new": "b\n", "gone": None, "old": None, "to": "c\n"}


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("apply_patch <<'EOF'\nPATCH\nEOF\n", "a"),
        ("cd 'my docs' && applypatch <<EOF\nPATCH\nEOF", "my docs/a"),
        ("cat <<'EOF' | apply_patch\nPATCH\nEOF", "a"),
        ("apply_patch \"$(cat <<'EOF'\nPATCH\nEOF\n)\"", "a"),
        ("bash -lc 'apply_patch <<EOF\nPATCH\nEOF'", "a"),
        ("cat > notes <<'EOF'\napply_patch <<END\nPATCH\nEND\nEOF", None),
    ],
)
def test_patches_through_the_shell(tmp_path, script, name):
    files = PendingFiles(tmp_path)
    apply_shell_patches(script.replace("PATCH", wrapped("*** Add File: a\n+b")), files)
    assert files.changes == ({tmp_path / name: "b\n"} if name else {})
