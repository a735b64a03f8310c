"""A branch that passes `check --base` passes the gate once it has landed."""

import pytest

from tests.support.history import AGENT, TRAILER, Story, commit, git

BEFORE, AFTER = "Refunds take 30 days.", "Refunds take 14 days."
SQUASHED = ["squashed-model-text"]


def branch_off(root, way, host="mkdocs"):
    """Make a project whose last pull request landed in some way, and start a branch."""
    story = Story(root, host)
    story.person(BEFORE)
    git(root, "checkout", "-b", "earlier")
    story.person("Ask at the desk.", "guide")
    land(story, way, "earlier")
    git(root, "checkout", "-b", "change")
    return story


def land(story, way, branch="change"):
    """Bring a branch into main, as GitHub's three buttons do."""
    root = story.root
    git(root, "checkout", "main")
    if way == "merge":
        git(root, "merge", "--no-ff", "-m", f"Merge pull request #7 from {branch}", branch)
    elif way == "rebase":
        git(root, "cherry-pick", "--allow-empty", "-x", f"main..{branch}")
    else:
        listed = git(root, "log", "--reverse", "--format=* %B", f"main..{branch}")
        git(root, "merge", "--squash", branch)
        commit(root, f"Change the docs (#7)\n\n{listed}")


def check_out_merge_commit(story):
    """Move main on, and check out what GitHub does for a pull request."""
    git(story.root, "checkout", "main")
    story.agent("Crates are weighed on arrival.", "news")
    git(story.root, "checkout", "--detach")
    git(story.root, "merge", "--no-ff", "-m", "Merge change into main", "change")


def mixed(story):
    story.agent("The desk opens at nine.", "guide")
    story.person(AFTER)


def approved(story):
    mixed(story)
    story.project.decide("approve", "terms")
    story.person()


def person_alone(story):
    story.person(AFTER)


def agent_elsewhere(story):
    story.agent("The desk opens at nine.", "guide")
    story.person("The desk opens at ten.", "guide")


@pytest.mark.parametrize("on_merge_commit", [False, True])
@pytest.mark.parametrize("way", ["squash", "merge", "rebase"])
@pytest.mark.parametrize("change", [mixed, approved, person_alone, agent_elsewhere])
def test_a_pull_request_fails_just_when_main_would(tmp_path, change, way, on_merge_commit):
    story = branch_off(tmp_path, way)
    change(story)
    if on_merge_commit:
        check_out_merge_commit(story)
    expected = SQUASHED if (change, way) == (mixed, "squash") else []
    assert story.project.codes("--base", "main") == expected
    land(story, way)
    assert story.project.codes() == expected


@pytest.mark.parametrize("host", ["mkdocs", "rst"])
def test_the_report_accuses_nobody_and_its_remedy_works(tmp_path, host):
    story = branch_off(tmp_path, "squash", host)
    mixed(story)
    [finding] = story.findings("--base", "main")
    assert "whoever wrote it" in finding["message"]
    assert "odel-written" not in finding["message"]
    assert f"approve '{story.project.path('terms')}#terms'" in finding["message"]
    story.project.decide("approve", "terms", "terms")
    story.person()
    assert story.project.codes("--base", "main") == []
    land(story, "squash")
    assert story.project.build().code == 0


def test_an_agents_own_edit_is_reported_once(tmp_path):
    story = branch_off(tmp_path, "squash")
    story.agent(AFTER)
    assert story.project.codes("--base", "main") == ["model-text"]


def test_an_ignored_commit_still_signs_the_squash(tmp_path):
    story = branch_off(tmp_path, "squash")
    story.configure(ignore_commits=[{"commit": story.agent(AFTER), "reason": "A stray trailer"}])
    story.person()
    assert story.project.codes("--base", "main") == SQUASHED


def test_with_notices_only_a_squash_by_an_agent_fails(tmp_path):
    story = branch_off(tmp_path, "squash")
    story.configure(squashes="notice")
    mixed(story)
    assert "squashed-model-text" not in story.project.codes("--base", "main")
    git(tmp_path, "checkout", "-B", "change", "main")
    commit(tmp_path, "Start", AGENT)
    story.configure(squashes="notice")
    story.person(AFTER)
    assert "squashed-model-text" in story.project.codes("--base", "main")


def test_squashes_that_have_landed_are_not_squashed_again(tmp_path):
    story = Story(tmp_path)
    release = story.person(BEFORE, message="Start (#1)")
    story.person("The desk opens at nine.", "guide", f"Guide (#2)\n\n{TRAILER}")
    story.person(AFTER, message="Terms (#3)")
    assert story.project.codes("--base", release) == []
