"""`check --base`, and annotations."""

import shlex
import shutil

import pytest
import yaml

from tests.support.drafts import PARAGRAPH, SETTLED, TERMS
from tests.support.history import Story, git
from tests.support.pages import guide, with_guide

PIN = "<!-- stability: {owner: human} -->"
EXEMPT = "<!-- stability: {exempt: true} -->"
PINNED = f"# Warranty\n{PIN}\n\n{PARAGRAPH}\n\n## Parts\n\nSpare parts are covered as well.\n"


def branched(story):
    with_guide(story.project)
    story.write(PINNED, "warranty")
    story.person(TERMS)
    git(story.root, "switch", "-c", "topic")
    return story


def against_main(story):
    result = story.project.check("--base", "main")
    return [[(report["code"], report["section"]) for report in result[kind]] for kind in result]


WEAKENINGS = {
    "dropped rule": (lambda s: s.configure(rules=[]), "terms", ["terms"]),
    "dropped pin": (
        lambda s: s.write(PINNED.replace(PIN, ""), "warranty"),
        "warranty#warranty",
        ["warranty", "parts"],
    ),
    "dropped pin and new heading": (
        lambda s: s.write(PINNED.replace(PIN, "").replace("Warranty", "Cover"), "warranty"),
        "warranty",
        ["cover", "parts"],
    ),
    "deleted record": (
        lambda s: shutil.rmtree(s.root / "docs/.stability"),
        "guide#retry",
        ["retry"],
    ),
    "new exemption": (
        lambda s: s.write(guide() + f"\n{EXEMPT}\n", "guide"),
        "guide#retry",
        ["retry"],
    ),
    "exempt subheading": (
        lambda s: s.write(guide() + f"\n### More\n{EXEMPT}\n", "guide"),
        "guide#more",
        ["more"],
    ),
}


@pytest.mark.parametrize("name", WEAKENINGS)
def test_weakening_is_a_finding_until_it_is_forgotten(story, name):
    change, target, sections = WEAKENINGS[name]
    change(branched(story))
    assert story.findings() == []
    assert against_main(story)[0] == [("protection-weakened", section) for section in sections]
    story.project.decide("forget", *target.split("#"))
    findings, notices = against_main(story)
    assert findings == []
    assert {("protection-released", section) for section in sections} <= set(notices)


def test_in_sphinx(tmp_path):
    story = branched(Story(tmp_path / "project", "rst"))
    assert against_main(story) == [[], []]
    story.configure(rules=[])
    assert against_main(story) == [[("protection-weakened", "terms")], []]


def test_an_old_forget_excuses_nothing(story):
    story.write(TERMS)
    story.project.decide("forget", "terms")
    branched(story).configure(rules=[])
    assert against_main(story)[0] == [("protection-weakened", "terms")]


def test_a_release_is_a_notice(story):
    branched(story).project.measured("guide", {"Retry": SETTLED}, "--release")
    assert against_main(story) == [[], [("protection-released", "retry")]]


def test_edited_drafts_and_a_page_deleted_with_its_record(story):
    drafts = branched(story).root / "docs/.stability/guide.md.drafts.json"
    drafts.write_text(drafts.read_text().replace('"text"', '"held": ["the client"], "text"'))
    assert against_main(story)[0] == [("protection-weakened", "retry")]
    git(story.root, "rm", "-rf", "docs/.stability", "docs/guide.md")
    assert against_main(story)[0] == [("protection-weakened", "retry")]


def test_drafts_struck_from_a_record_are_lost_too(story):
    """Or a second change could delete them unseen, as no record would name them."""
    record = branched(story).root / "docs/.stability/guide.md.yml"
    data = yaml.safe_load(record.read_text())
    next(entry for entry in data["sections"].values() if entry["title"] == "Retry")["drafts"].pop()
    record.write_text(yaml.safe_dump(data))
    assert against_main(story)[0] == [("protection-weakened", "retry")]


def test_renames_and_later_work_on_main_weaken_nothing(story):
    git(branched(story).root, "switch", "main")
    story.person(PINNED, "later")
    git(story.root, "switch", "topic")
    git(story.root, "mv", "docs/warranty.md", "docs/cover.md")
    story.write(guide().replace("Retry", "Trying again"), "guide")
    story.project.cli("follow")
    assert against_main(story) == [[], [("protected-changed", "trying-again")]]


def test_a_moved_config_is_still_compared(story):
    branched(story).configure(rules=[])
    git(story.root, "mv", "mkdocs.yml", "mkdocs.yaml")
    assert against_main(story)[0] == [("protection-weakened", "terms")]


def test_approvals_baseline_growth_and_options_are_listed(story):
    branched(story).agent(TERMS.replace("30", "14"))
    story.project.cli("baseline")
    story.project.decide("approve", "guide", "retry")
    story.configure(git=False)
    findings, notices = against_main(story)
    assert findings == []
    assert [code for code, _ in notices] == [
        "protected-changed",
        "approval-added",
        "baseline-grew",
        "option-loosened",
    ]


def test_a_dropped_check_is_listed(story):
    story.write(TERMS)
    story.person("# Fees\n<!-- stability: {checks: [States the fee.]} -->\n\nNone.\n", "fees")
    story.write("# Fees\n\nNone.\n", "fees")
    assert against_main(story) == [[], [("protection-released", "fees")]]


def test_the_change_that_turns_the_gate_on_passes(story):
    story.project.write("mkdocs.yml", "site_name: Test\n")
    story.person(TERMS)
    story.configure()
    assert against_main(story) == [[], []]


@pytest.mark.parametrize("ref", ["nowhere", "--all"])
def test_an_unknown_base_is_an_error(story, ref):
    result = branched(story).project.cli("check", f"--base={ref}")
    assert result.code == 2
    assert "fetch-depth: 0" in result.stderr


def test_annotations_are_escaped_and_start_at_the_repository(story):
    story.agent("We refund 100%0A of it.\n::error::Nothing is final.", "terms, 1%: a")
    result = story.project.cli("check", "--format", "github")
    annotation, _summary = result.stdout.splitlines()
    assert result.code == 1
    assert annotation.startswith(
        "::error file=docs/terms%2C 1%25%3A a.md,line=3,title=model-text::"
    )
    assert "100%250A" in annotation


@pytest.mark.parametrize("rest", ["# Terms\n\n## Storage\n\nWe keep it.\n", None])
def test_the_remedy_for_a_deleted_section_with_no_record_clears_it(story, rest):
    project = story.project
    story.configure(rules=[{"match": "*", "owner": "human"}], fail_on=["protected-changed"])
    base = story.person("# Terms\n\n## Claims\n\nWithin a week.\n\n## Storage\n\nWe keep it.\n")
    if rest is None:
        (project.root / project.path("terms")).unlink()
    story.person(rest)
    findings = story.findings("--base", base)
    assert {finding["code"] for finding in findings} == {"protected-changed"}
    for finding in findings:
        assert project.cli(*shlex.split(finding["command"])[1:]).code == 0
    story.person()
    assert story.findings("--base", base) == story.findings() == []
    assert project.cli("forget", "docs/terms.md#clams", "--base", base, "--reason", "No").code == 2
