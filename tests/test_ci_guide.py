"""The configuration in the CI guide is fit to be copied."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.drafts import TERMS
from tests.support.history import git
from tests.support.measuring import measuring

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/ci.md").read_text(encoding="utf-8")


def examples(heading):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```yaml\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)


WORKFLOWS = {yaml.safe_load(text)["name"]: text for text in examples("GitHub Actions")}


def run_steps(steps, root, summary):
    """Run those of a job's steps that are ours, as a runner would, and give the worst status."""
    env = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    ours = [step["run"] for step in steps if step.get("run", "").startswith("draft-stability")]
    return max(subprocess.run(["bash", "-ec", run], cwd=root, env=env).returncode for run in ours)


def test_every_workflow_is_found():
    assert len(WORKFLOWS) == GUIDE.count("\njobs:") > 0


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
@pytest.mark.parametrize("name", WORKFLOWS)
def test_actionlint_accepts_the_workflow(name, tmp_path):
    done = subprocess.run(
        ["actionlint", "-"], input=WORKFLOWS[name], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("heading", ["GitLab CI", "Read the Docs", "pre-commit"])
def test_other_examples_are_yaml(heading):
    [text] = examples(heading)
    assert isinstance(yaml.safe_load(text), dict)


def test_the_guide_names_the_hooks_that_ship():
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    named = re.findall(r"^\| `(draft-stability[\w-]*)` \|", GUIDE, re.MULTILINE)
    assert named == [hook["id"] for hook in hooks]


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
def test_the_summary_is_written_though_the_check_fails(story, tmp_path):
    story.person(TERMS)
    git(story.root, "update-ref", "refs/remotes/origin/main", "HEAD")
    story.agent(TERMS.replace("30", "14"))
    summary = tmp_path / "summary.md"
    steps = yaml.safe_load(WORKFLOWS["Docs"])["jobs"]["gate"]["steps"]
    assert run_steps(steps, story.root, summary) == 1
    assert "### What fails, by section (1)" in summary.read_text(encoding="utf-8")


def test_no_key_reaches_a_fork():
    workflow = yaml.safe_load(WORKFLOWS["Docs"])
    assert workflow[True] == "pull_request"  # YAML reads the key `on` as true
    [job] = (job for job in workflow["jobs"].values() if "secrets." in str(job))
    assert job["if"].startswith("github.event.pull_request.head.repo.full_name == github.repo")


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
@pytest.mark.parametrize(("name", "status"), [("Docs", 1), ("Verify docs", 0)])
def test_a_workflow_finds_a_contradiction(story, server, tmp_path, name, status):
    server.respond = measuring(TERMS, {"We try 3 times.": ("RETRIES = 5", "We try 5 times.")})
    story.configure(backend=server.backend(model="openai/gpt-5.4-mini"), samples=3, rules=[])
    story.project.write("src/upload.py", "RETRIES = 5\n")
    story.person("Welcome.")
    git(story.root, "update-ref", "refs/remotes/origin/main", "HEAD")
    story.person("We try 3 times.")
    summary = tmp_path / "summary.md"
    steps = yaml.safe_load(WORKFLOWS[name])["jobs"]["verify"]["steps"]
    assert run_steps(steps, story.root, summary) == status
    assert "contradicted" in story.project.cli("check").stdout
    assert not status or "RETRIES = 5" in summary.read_text(encoding="utf-8")
