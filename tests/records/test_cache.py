import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import draft_stability
from draft_stability.util.cache import PACKAGES, Cache, Slot, fill_each
from draft_stability.util.git import git
from tests.support.drafts import UNSETTLED
from tests.support.history import Story
from tests.support.pages import guide
from tests.support.sites import run_cli

FILL = """
import sys
from pathlib import Path
from draft_stability.util.cache import Cache
root = Path(sys.argv[1])
print(Cache(root / ".cache").slot("kind", root / "page.md", "key", str).fill(lambda: sys.argv[2]))
"""


@dataclass(frozen=True)
class Place:
    path: Path
    lines: tuple[int, ...]


def slot_in(root, key="key", shape=Place):
    return Cache(root / ".cache").slot("kind", root / "page.md", key, shape)


def test_a_value_keeps_its_type_and_moves_with_the_project(tmp_path):
    slot_in(tmp_path / "old").write(Place(tmp_path / "old/a.md", (1, 2)))
    root = (tmp_path / "old").rename(tmp_path / "new")
    assert slot_in(root).read() == Place(root / "a.md", (1, 2))
    assert slot_in(root, key="other").read() is None
    assert slot_in(root, shape=int).read() is None


def test_only_missing_items_are_worked_out(tmp_path):
    slot = slot_in(tmp_path, shape=dict[str, int])
    assert fill_each(slot, ["a"], lambda items: [1]) == [1]
    assert fill_each(slot, ["b", "a"], lambda items: [2] * len(items)) == [2, 1]


def test_a_committed_cache_is_not_believed(tmp_path):
    git(tmp_path, "init")
    slot_in(tmp_path, shape=int).write(1)
    assert slot_in(tmp_path, shape=int).read() == 1
    git(tmp_path, "add", "--force", ".cache")
    assert slot_in(tmp_path, shape=int).read() is None


def test_a_cache_is_warm_for_another_install_of_the_same_code(tmp_path):
    def filled_by(install, change=""):
        for package in PACKAGES:
            source = Path(draft_stability.__file__).parents[1] / package
            ignore = shutil.ignore_patterns("__pycache__")
            copy = tmp_path / install / package
            shutil.copytree(source, copy, ignore=ignore, copy_function=shutil.copyfile)
        with (copy / "__init__.py").open("a") as file:
            file.write(change)
        command = [sys.executable, "-c", FILL, tmp_path, install]
        env = {**os.environ, "PYTHONPATH": str(tmp_path / install)}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    assert filled_by("first") == "first"
    assert filled_by("second") == "first"
    assert filled_by("changed", "# changed\n") == "changed"


def test_a_checkout_with_new_times_at_a_new_path_redoes_nothing(tmp_path, monkeypatch):
    story = Story(tmp_path / "old", "mkdocs")
    story.person(guide())
    story.project.measured("terms", {"Retry": UNSETTLED})
    story.agent(guide(retry=UNSETTLED[0]))
    report = story.project.check()
    assert report["findings"]
    shutil.copytree(story.project.root, tmp_path / "new", copy_function=shutil.copyfile)
    written = []
    monkeypatch.setattr(Slot, "write", lambda slot, value: written.append(slot.path))
    assert run_cli("check", "--format", "json", cwd=tmp_path / "new").json == report
    assert written == []


def test_a_value_that_json_cannot_hold_is_still_given(tmp_path):
    assert slot_in(tmp_path, shape=dict).fill(lambda: {(1, 2): "\ud800"}) == {(1, 2): "\ud800"}
