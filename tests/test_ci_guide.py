"""The configuration in the CI guide is fit to be copied."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/ci.md").read_text(encoding="utf-8")


def examples(heading):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```yaml\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)


WORKFLOWS = {yaml.safe_load(text)["name"]: text for text in examples("GitHub Actions")}


def test_every_workflow_is_found():
    assert len(WORKFLOWS) == GUIDE.count("runs-on:") > 0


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
