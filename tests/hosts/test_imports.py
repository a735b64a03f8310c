"""What the core and a build must not load."""

import subprocess
import sys

from tests.support.pages import with_guide
from tests.support.sites import run_module

IMPORT_THE_CORE = """
import importlib, pkgutil, sys, draft_stability
for module in pkgutil.walk_packages(draft_stability.__path__, "draft_stability."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(*sys.modules)
"""


def test_the_core_imports_no_host():
    loaded = subprocess.check_output([sys.executable, "-c", IMPORT_THE_CORE], text=True).split()
    assert "draft_stability.gate.review" in loaded
    assert not {"mkdocs", "sphinx", "docutils"} & set(loaded)


def test_a_build_imports_no_llm_client_and_not_the_other_host(either_project):
    site = with_guide(either_project)
    # A stand-in, so that an import shows whether or not the real client is installed.
    site.write("litellm.py", "")
    other = "sphinx" if site.host == "mkdocs" else "mkdocs"
    words = ("mkdocs", "build") if site.host == "mkdocs" else ("sphinx", "docs", "site")
    result = run_module(*words, cwd=site.root, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in result.stderr.split("\n")}
    assert result.code == 0
    assert "draft_stability" in loaded
    assert not {"litellm", "openai", other} & loaded


WITHOUT = """
import runpy, sys
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
runpy.run_module("draft_stability", run_name="__main__")
"""


def test_a_command_needs_nothing_that_comes_with_the_other_host(either_project):
    site = with_guide(either_project)
    others = "sphinx docutils" if site.host == "mkdocs" else "mkdocs markdown pathspec watchdog"
    command = [
        sys.executable,
        "-c",
        WITHOUT,
        f"{others} zensical properdocs litellm scipy",
        "check",
    ]
    done = subprocess.run(command, cwd=site.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
