"""Whose a change is, on a branch that people and agents share."""

import pytest

from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import TRAILER, git
from tests.support.pages import guide, with_guide

POSTAGE = "We do not refund postage on returns. "
LAST = " Each claim is read by two members of the support team."


@pytest.fixture
def branch(story):
    with_guide(story.project)
    story.person(TERMS)
    git(story.root, "switch", "-c", "topic")
    return story


def codes(story):
    return story.project.codes("--base", "main")


def test_a_rule_that_an_agent_drops_fails_until_a_person_agrees(branch):
    branch.configure(rules=[])
    branch.agent()
    assert codes(branch) == ["protection-weakened"]
    branch.project.decide("forget", "terms")
    branch.person()
    assert codes(branch) == []


def test_an_agent_that_approves_its_own_cut_is_reported(branch):
    branch.write(TERMS.replace(POSTAGE, ""))
    branch.project.decide("approve", "terms")
    branch.agent()
    assert codes(branch) == ["agent-override"]


@pytest.mark.parametrize("before_the_base", [False, True])
def test_an_agent_may_not_forget_a_section_that_a_person_deleted(branch, before_the_base):
    deletion = branch.person(guide().partition("\n## Retry")[0], "guide")
    branch.project.decide("forget", "guide", "retry")
    branch.agent()
    base = deletion if before_the_base else "main"
    assert branch.project.codes("--base", base) == ["agent-override"]


def test_only_the_agents_of_two_like_decisions_is_reported(branch):
    branch.project.decide("forget", "terms")
    branch.person()
    branch.project.decide("forget", "guide", "retry")
    branch.agent()
    assert [it["section"] for it in branch.findings("--base", "main")] == ["retry"]


def test_the_commit_that_made_a_cut_is_named(branch):
    branch.agent(TERMS.replace("lost parcel", "lost\nparcel"))
    made = branch.agent(TERMS.replace(POSTAGE, ""))
    branch.agent(TERMS.replace(POSTAGE, "").replace("two members", "two\nmembers"))
    assert [it["commit"] for it in branch.findings("--base", "main")] == [made[:12]]


def test_a_cut_that_a_person_repeats_after_an_agent_undid_its_own_is_the_persons(branch):
    branch.agent(TERMS.replace(POSTAGE, ""))
    branch.agent(TERMS)
    branch.person(TERMS.replace(POSTAGE, ""))
    assert codes(branch) == []


def test_code_that_a_person_rewrote_is_the_persons(branch):
    page = TERMS + "\n\n```\nwait {}\n```"
    base = branch.person(page.format(30))
    branch.agent(page.format(14))
    branch.person(page.format(7))
    assert branch.project.codes("--base", base) == []


@pytest.mark.parametrize("cuts", [False, True])
def test_an_agents_merge_makes_only_what_neither_side_had(branch, cuts):
    branch.person(TERMS.replace(POSTAGE, ""))
    git(branch.root, "switch", "-c", "side", "main")
    branch.person(f"# Annex\n\n{PARAGRAPH}\n", "terms-annex")
    git(branch.root, "merge", "--no-commit", "topic")
    if cuts:
        branch.write(TERMS.replace(POSTAGE, "").replace(LAST, ""))
    branch.person(message=f"Merge\n\n{TRAILER}")
    findings = branch.findings("--base", "main")
    assert [("support" in it["message"], "postage" in it["message"]) for it in findings] == [
        (True, False)
    ] * cuts


def test_an_agents_commit_that_cannot_be_read_is_named(branch):
    branch.project.write("mkdocs.yml", "plugins: [stability\n")
    broken = branch.agent(TERMS.replace(POSTAGE, ""))
    branch.configure()
    branch.person()
    notices = branch.project.check("--base", "main")["notices"]
    assert [broken[:12] in it["message"] for it in notices if it["code"] == "untraced"] == [True]


@pytest.mark.parametrize(("by", "expected"), [("person", set()), ("agent", {"agent-override"})])
def test_the_same_approval_given_again_for_a_new_order(story, by, expected):
    fees, parts = "\n## Fees\n\nThere are none.\n", "\n## Parts\n\nThey are covered.\n"
    story.configure(rules=[{"match": "terms*", "sealed": True}])
    story.write(f"# Terms\n{fees}{parts}")
    story.project.decide("approve", "terms")
    base = story.person()
    story.agent(f"# Terms\n{parts}{fees}")
    story.project.decide("approve", "terms")
    getattr(story, by)()
    assert set(story.project.codes("--base", base)) == expected


@pytest.mark.parametrize(("by", "expected"), [("person", []), ("agent", ["model-edit"])])
def test_a_redrawn_image(story, by, expected):
    image = story.project.write("docs/box.png", "\0sealed")
    base = story.person(f"{TERMS}\n\n![A box](box.png)")
    story.agent("# Notes\n", "notes")
    image.write_bytes(b"\0torn")
    getattr(story, by)()
    story.person("# More notes\n", "notes")
    assert story.project.codes("--base", base) == expected
