import textwrap

import pytest
import yaml

from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.history import git
from tests.support.pages import guide, with_guide

BOTH = f"{TERMS}\n\n{PARAGRAPH}"


def accepted(project):
    return yaml.safe_load((project.docs / ".stability/baseline.yml").read_text())["accepted"]


@pytest.fixture
def adopted(story):
    story.person(TERMS)
    story.agent(BOTH)
    assert story.project.cli("baseline").code == 0
    story.person()
    return story


def test_it_turns_a_strict_build_green(any_story):
    any_story.agent(PARAGRAPH)
    project = any_story.project
    assert project.cli("baseline", "--format", "json").json["added"] == 2
    assert " ".join(accepted(project)[0]["text"]) == PARAGRAPH
    assert project.build().code == 0
    before = project.stored()
    project.cli("baseline")
    assert project.stored() == before


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(BOTH, 30),
        BOTH.replace("in writing", "by letter"),
        f"{TERMS}\n\n## Damage\n\n{PARAGRAPH}",
    ],
    ids=["rewraps", "edits lightly", "moves"],
)
def test_a_persons_work_keeps_it_green(adopted, text):
    adopted.person(text)
    assert adopted.project.check() == {"findings": [], "notices": []}


def test_a_rebase_keeps_it_green(adopted):
    git(adopted.root, "rebase", "--root", "--force-rebase", "--signoff")
    assert adopted.project.check() == {"findings": [], "notices": []}


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"{BOTH} Videos help too.", "Videos help too."),
        (BOTH.replace("a replacement", "a refund"), "Damaged goods qualify for a refund"),
    ],
)
def test_new_model_text_in_the_same_section_fails(adopted, text, quoted):
    adopted.agent(text)
    [quote] = adopted.quotes()
    assert quote.startswith(quoted)


def test_a_copy_in_another_section_fails(adopted):
    adopted.person(PARAGRAPH, "terms-more")
    assert [finding["path"] for finding in adopted.findings()] == ["docs/terms-more.md"]


def test_pruning_drops_what_is_gone_and_accepts_nothing(adopted):
    adopted.person(TERMS)
    adopted.agent(f"{TERMS} No exceptions.")
    assert adopted.project.notices() == ["baseline-unused"]
    assert adopted.project.cli("baseline", "--prune").code == 1
    assert accepted(adopted.project) == []


def test_entries_are_not_pruned_unseen(adopted):
    before = accepted(adopted.project)
    adopted.configure(git=False)
    assert adopted.project.notices() == []
    adopted.project.cli("baseline")
    assert accepted(adopted.project) == before
    adopted.configure()
    (adopted.root / ".git/shallow").write_text(git(adopted.root, "rev-parse", "HEAD") + "\n")
    assert adopted.project.cli("baseline").code == 2
    assert accepted(adopted.project) == before


def test_drafts_and_missing_approvals_are_accepted_as_they_stand(mkdocs_project):
    project = with_guide(mkdocs_project, retry=UNSETTLED[0])
    project.configure(require_approval=True)
    assert project.codes() == ["approval-required", "model-text"]
    project.cli("baseline")
    assert project.codes() == []
    project.page("guide", guide(retry=UNSETTLED[0], install="Run the wizard."))
    assert project.codes() == ["approval-required"]


def test_a_damaged_baseline_fails_and_is_not_overwritten(adopted):
    path = adopted.project.write("docs/.stability/baseline.yml", "<<<<<<< ours\n")
    assert "record-unreadable" in adopted.project.codes()
    assert adopted.project.cli("baseline").code == 2
    assert path.read_text() == "<<<<<<< ours\n"


def test_no_entry_is_called_unused_while_a_record_cannot_be_read(mkdocs_project):
    site = with_guide(mkdocs_project, retry=UNSETTLED[0])
    assert site.cli("baseline").code == 0
    site.record("guide").write_text("[")
    assert (site.codes(), site.notices()) == (["record-unreadable"], [])
