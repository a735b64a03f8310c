"""A command that takes a person's decision is told from one that only mentions it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draft_stability.gate.comparison.changes import DECISIONS
from draft_stability.hook.edits import requests_in

APPROVE = "draft-stability approve docs/a.md#b"


def forbidden_decision(command):
    return next(
        (DECISIONS[word].request for word in requests_in(command) if word in DECISIONS), None
    )


@pytest.mark.parametrize(
    "command",
    [
        "CMD",
        "./.venv/bin/CMD",
        "python3.12 -X utf8 -m draft_stability approve a",
        "py -3 -mdraft_stability approve a",
        "uv run --with draft-stability --no-sync CMD",
        "uv --directory web run -- python -m draft_stability approve a",
        "uvx --from 'draft-stability[mkdocs]' CMD",
        "uvx draft-stability@0.1.0 approve a",
        "pipx run --spec . CMD",
        "poetry run CMD",
        "A=1 B='x y' env -u C D=/bin/e CMD",
        "sudo -u docs timeout 5s CMD",
        "ls | xargs -I {} -n1 CMD {}",
        "find docs -exec CMD {} \\;",
        "true && CMD",
        "true;CMD",
        "yes | CMD",
        "# it's fine\nCMD",
        "true\r\nCMD\r\n",
        "(cd web; CMD)",
        "for a in b; do CMD; done",
        "if ! CMD; then true; fi",
        "echo `CMD`",
        "diff <(CMD) a",
        "bash -lc 'cd web && CMD'",
        "eval 'CMD'",
        "cat <<-'EOF' > a\n\tit's\n\tEOF\nCMD",
        "2>&1 >log CMD",
        "draft-stability \\\n  'approve' a",
        "CMD --reason 'see --help'",
        "CMD; draft-stability --help",
        ".venv\\Scripts\\Draft-Stability.exe approve a",
        '& "C:\\Program Files\\draft-stability.exe" approve a',
        "$(which uv)/../CMD",
        'powershell -NoProfile -Command "CMD"',
        "cmd /c CMD",
    ],
)
def test_ways_to_approve(command):
    assert forbidden_decision(command.replace("CMD", APPROVE)) == "approve a section"


@pytest.mark.parametrize(
    ("arguments", "verb"),
    [
        ("forget a", "forget"),
        ("dismiss a", "dismiss"),
        ("answer a", "close"),
        ("baseline -f mkdocs.yml", "add"),
        ("measure --release", "release"),
        ("judge a --rel", "release"),
    ],
)
def test_other_deeds(arguments, verb):
    assert forbidden_decision(f"draft-stability {arguments}").startswith(verb)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "draft-stability",
        "draft-stability check approve",
        "draft-stability check -- --release",
        "draft-stability check && cargo build --release",
        "draft-stability baseline --prune",
        "draft-stability baseline --pr",
        "CMD --help",
        "CMD -h",
        "echo CMD",
        "echo 'a; CMD' \"b && CMD\" '$(CMD)' \"\\`CMD\\`\"",
        "ls # ; CMD",
        "grep -r 'CMD' docs",
        "ls | xargs -0 grep draft-stability approve",
        "git commit -m 'Explain\n\nCMD'",
        "git commit -m \"$(cat <<'EOF'\nDon't (ever) run\nCMD\n`CMD`\nEOF\n)\"",
        "cat > notes.md <<EOF\nCMD\nEOF",
        "bash save.sh <<EOF\nCMD\nEOF",
        "bash -c 'echo CMD'",
        "$(" * 5000,
    ],
    ids=lambda command: command[:40],
)
def test_mentions_are_not_deeds(command):
    assert forbidden_decision(command.replace("CMD", APPROVE)) is None


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.text("a '\"`$()<>|&;#\\\n@-2"))
def test_a_broken_script_hides_no_earlier_deed(rest):
    assert forbidden_decision(f"{APPROVE}\n{rest}") == "approve a section"
