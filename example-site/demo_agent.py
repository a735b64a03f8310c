"""Stage an agent's work on a temporary copy of the example, and run the real commands on it.

Give it the file to write the HTML report to. Exits 1 if a command does not do what is shown.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent
SIZE = "docs/uploads.md#file-size"
AGENTS_SECTION = """
## Oversized files

A file of more than 256 MB is skipped. It stays in the folder.
Our support team will upload it for you within a day.
"""
AGENTS_COMMIT = "Document oversized files\n\nCo-authored-by: Claude <noreply@anthropic.com>"
# Your own git settings, such as hooks and signing, stay out of the copy.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "PYTHONPATH": str(EXAMPLE),  # for stand_in.py
    "PYTHONUTF8": "1",
}
WIDTH = 100
# What each step shows, its command, and the exit status that it must have.
STEPS = [
    ("1. Who may write each section?", ["status", "docs/index.md", "docs/uploads.md"], 0),
    ("2. Why? The trace says which lines bear out each statement.", ["explain", SIZE], 0),
    (
        "3. In a temporary copy, a commit signed as an agent's has added a section. Is it true? "
        "Stored replies, written by a model, stand in for your model.",
        ["verify", "--base", "HEAD~1", "--fix"],
        0,
    ),
    ("4. The error is fixed, but nothing supports the agent's promise.", ["check"], 1),
    ("5. How much of the manual does the code bear out?", ["report"], 0),
]


def run(site: Path, *words: str, stdin: str = "", status: int = 0) -> str:
    """Run a program in the site and give its output. Exit if its status is not `status`."""
    done = subprocess.run(
        words, cwd=site, env=ENVIRONMENT, input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode != status:
        sys.exit(f"`{' '.join(words)}` exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_ours(site: Path, *words: str, stdin: str = "", status: int = 0) -> str:
    """Run a `draft-stability` command in the site."""
    return run(site, sys.executable, "-m", "draft_stability", *words, stdin=stdin, status=status)


def commit(site: Path, message: str) -> None:
    run(site, "git", "add", "--all", "..")
    author = ("-c", "user.name=Example docs", "-c", "user.email=docs@example.com")
    run(site, "git", *author, "commit", "--message", message)


def show(step: str, command: str, output: str) -> None:
    """Print one step of the demo: what it shows, its command and the output."""
    print(f"\n{textwrap.fill(step, WIDTH)}\n\n  $ draft-stability {command}")
    for line in output.strip().splitlines():
        indent = " " * (2 + len(line) - len(line.lstrip()))
        print(textwrap.fill(f"  {line}", WIDTH + 2, subsequent_indent=f"{indent}  "))


def staged_copy(folder: Path) -> Path:
    """Make a repository with two commits: the example, and a section that an agent adds."""
    # Without the scripts, or the agent would only seem to have copied their words.
    unwanted = shutil.ignore_patterns(
        ".git", ".*-cache", "__pycache__", "demo_*", "traces", "sphinx"
    )
    site = shutil.copytree(EXAMPLE, folder / "skiff", ignore=unwanted) / "mkdocs"
    config = site / "mkdocs.yml"
    lines = config.read_text(encoding="utf-8").splitlines()
    with_history = [line for line in lines if "git: false" not in line]
    config.write_text("\n".join([*with_history, ""]), encoding="utf-8")
    run(site, "git", "init", "..")
    commit(site, "Add the docs")
    with (site / "docs/uploads.md").open("a", encoding="utf-8") as page:
        page.write(AGENTS_SECTION)
    commit(site, AGENTS_COMMIT)
    return site


def refusal_of_an_edit(site: Path) -> str:
    """Send the hook what Claude Code sends before an edit, and give the reason that it gets."""
    edit = {
        "file_path": str(site / "docs/legal.md"),
        "old_string": "without warranty",
        "new_string": "with a 30-day warranty",
    }
    event = {"hook_event_name": "PreToolUse", "cwd": str(site), "tool_name": "Edit"}
    answer = run_ours(site, "hook", stdin=json.dumps({**event, "tool_input": edit}))
    decision = json.loads(answer or "{}").get("hookSpecificOutput", {})
    if decision.get("permissionDecision") != "deny":
        sys.exit("The hook did not refuse the edit.")
    return str(decision["permissionDecisionReason"])


def main(report_file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = staged_copy(Path(folder).resolve())
        for step, words, status in STEPS:
            show(step, shlex.join(words), run_ours(site, *words, status=status))
        report_file.parent.mkdir(parents=True, exist_ok=True)
        report_file.write_text(run_ours(site, "report", "--format", "html"), encoding="utf-8")
        show(
            "6. An agent tries to add a warranty to the terms of use. Its hook tells it:",
            "hook",
            refusal_of_an_edit(site),
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
