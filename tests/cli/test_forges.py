"""`check` as GitHub and a pre-push hook use it."""

import pytest

from draft_stability.cli.forges import annotations
from draft_stability.config.codes import Code
from draft_stability.model.findings import Finding
from tests.support.drafts import TERMS
from tests.support.history import git


@pytest.mark.parametrize("count", [10, 11, 25])
def test_the_first_ten_annotations_name_every_place(tmp_path, count):
    reports = [Finding(Code.MODEL_TEXT, tmp_path / "a.md", n + 1, "Wrong.") for n in range(count)]
    lines = list(annotations(reports, tmp_path))
    shown = "\n".join(lines[:10]) + ","
    assert all(f"line={n}," in shown or f"a.md:{n}," in shown for n in range(1, count + 1))
    assert sum(line.endswith("Wrong.") for line in lines) == count
    assert all("::a.md:" in line for line in lines[10:])


def test_a_fingerprint_outlasts_a_move_and_a_rebase(story):
    def results():
        return story.project.cli("check", "--format", "sarif").json["runs"][0]["results"]

    story.person(TERMS)
    story.agent("We ship 🚀 to every country.", "terms-a")
    story.agent("We ship 🚀 to every country.", "terms-b")
    before = results()
    git(story.root, "commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
    story.person("# Terms\n\n\n\nWe ship 🚀 to every country.\n", "terms-b")
    prints = [result["partialFingerprints"] for result in before]
    assert prints[0] != prints[1]
    after = results()
    assert [result["partialFingerprints"] for result in after] == prints
    region = after[1]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 29}


@pytest.fixture
def push(story, monkeypatch):
    start = story.person(TERMS)

    def run(branch, has_range=True):
        monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", f"refs/heads/{branch}")
        if has_range:
            monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
            monkeypatch.setenv("PRE_COMMIT_TO_REF", git(story.root, "rev-parse", branch))
        return story.project.cli("check", "--changed", "a.py")

    return run


@pytest.mark.parametrize("has_range", [True, False])
def test_a_push_of_another_branch_is_judged(story, push, has_range):
    git(story.root, "switch", "-c", "other")
    story.agent("We refund everything.", "terms-new")
    git(story.root, "switch", "main")
    result = push("other", has_range)
    assert result.code == 1
    assert "docs/terms-new.md" in result.stdout
    assert "/tmp" not in result.stdout


def test_an_uncommitted_undo_does_not_pass_a_push(story, push):
    story.agent(TERMS.replace("30", "14"))
    story.write(TERMS)
    assert push("main").code == 1


def test_a_finding_that_is_not_pushed_does_not_stop_a_push(story, push):
    git(story.root, "branch", "clean")
    story.agent(TERMS.replace("30", "14"))
    assert push("clean").code == 0


def test_a_branch_without_a_site_may_be_pushed(story, push):
    git(story.root, "switch", "--orphan", "pages")
    git(story.root, "commit", "--allow-empty", "-m", "Publish")
    git(story.root, "switch", "main")
    result = push("pages")
    assert (result.code, "has no site" in result.stderr) == (0, True)
