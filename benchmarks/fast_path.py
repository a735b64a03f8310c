"""The hook's answers and `check` of one page, beside another version's in the same run.

Usage: python -m benchmarks.fast_path OTHER_COMMAND [--pages N...] [--project FOLDER PAGE]

OTHER_COMMAND is the path of the other version's `draft-stability`. Without `--project`, this
generates sites in each host. With it, PAGE's first section must be protected. The exit status is 1
if a refusal takes over a third of the other version's CPU time.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scaling import generate_site, page_name
from tests.support.agents import Claude

ROUNDS = 5
REFUSAL, TARGET = "an edit refused", 1 / 3
OURS = str(Path(sys.executable).with_name("draft-stability"))
# An installed package has its bytecode. This keeps it out of both installs.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT.setdefault("PYTHONPYCACHEPREFIX", str(Path(__file__).parent / "__pycache__"))


def run(command: str, root: Path, *words: str, event: object = None) -> tuple[float, str]:
    """Give a command's CPU time, with that of its child processes, and its output."""
    before = os.times()
    done = subprocess.run(
        [command, *words],
        cwd=root,
        env=ENVIRONMENT,
        input=json.dumps(event),
        capture_output=True,
        text=True,
    )
    after = os.times()
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, done.stdout


def one_round(command: str, root: Path, page: str) -> dict[str, float]:
    """Time each step of a turn that changes nothing."""
    agent, text = Claude(root), (root / page).read_text()
    events = {
        "a prompt": agent.prompt(),
        REFUSAL: agent.write(page, text.replace("\n\n", "\n\nNew words here.\n\n", 1)),
        "an edit allowed": agent.write(page, f"{text}\n"),
        "an edit of no page": agent.write("app.py", ""),
        "a stop": agent.stop(),
    }
    # A large site's first reading outlasts one answer.
    for _ in range(ROUNDS):
        if "not checked" not in run(command, root, "hook", event=agent.start())[1]:
            break
    answers = {what: run(command, root, "hook", event=event) for what, event in events.items()}
    if "deny" not in answers[REFUSAL][1]:
        raise SystemExit(f"{command} does not protect the first section of {page}.")
    return {what: seconds for what, (seconds, _) in answers.items()} | {
        "check of one page": run(command, root, "check", page)[0]
    }


def compare(name: str, other: str, root: Path, page: str) -> float:
    """Print both versions' median times with warm caches, and give the ratio for a refusal."""
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(root, Path(scratch, root.name), symlinks=True))
        # Without approvals, a record differs from format 2 only in its number.
        for record in copy.glob("**/.stability/**/*.yml"):
            record.write_text(record.read_text().replace("format: 3", "format: 2", 1))
        pairs = [
            (one_round(OURS, root, page), one_round(other, copy, page)) for _ in range(ROUNDS + 1)
        ]
    print(name)
    ratios = {}
    for what in pairs[0][0]:
        ours, theirs = (median(pair[side][what] for pair in pairs[1:]) for side in (0, 1))
        ratios[what] = ours / theirs
        print(f"  {what}: {ours:.2f} s against {theirs:.2f} s, {ratios[what]:.2f}", flush=True)
    return ratios[REFUSAL]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("--pages", type=int, nargs="+", default=(20, 2000))
    parser.add_argument("--project", nargs=2, metavar=("FOLDER", "PAGE"))
    arguments = parser.parse_args()
    ratios = []
    if arguments.project:
        folder, page = arguments.project
        ratios.append(compare(folder, arguments.other, Path(folder).resolve(), page))
    for count in () if arguments.project else arguments.pages:
        for host in ("mkdocs", "rst"):
            with TemporaryDirectory() as scratch:
                project = generate_site(Path(scratch, "site").resolve(), host, count)
                pages = map(page_name, range(count))
                page = next(name for name in pages if _starts_protected(project.entries(name)))
                name = f"{host}, {count} pages"
                ratios.append(compare(name, arguments.other, project.root, project.path(page)))
    sys.exit(max(ratios) > TARGET)


def _starts_protected(entries: dict[str, dict[str, str]]) -> bool:
    return next(iter(entries.values()))["verdict"].startswith("HUMAN")


if __name__ == "__main__":
    main()
