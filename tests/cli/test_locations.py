"""`PATH:LINE` as a target, and what `explain` shows of a section's findings."""

import pytest

from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.pages import page_of, with_guide

SNIPPETS = "markdown_extensions: [pymdownx.snippets]\n"


def explained(project, target):
    result = project.cli("explain", target, "--format", "json")
    assert result.code == 0, result.output
    return result.json


def test_a_line_gives_its_section_and_that_sections_findings(project):
    with_guide(project, retry=UNSETTLED[0])
    [finding] = project.check()["findings"]
    location = f"{finding['path']}:{finding['line']}"
    assert explained(project, location)["findings"] == [finding]
    assert f"{location}: FINDING [model-text]" in project.cli("explain", f"{location}:").stdout
    above = explained(project, f"{finding['path']}:{project.line_of('guide', 'Retry') - 1}")
    assert (above["id"], above["findings"]) == ("install", [])
    assert project.cli("approve", location, "--by", "Docs", "--reason", "Read").code == 0
    assert project.codes() == []


def test_a_finding_is_not_placed_at_like_words_in_another_section(story):
    sentence = "The {} decorator works with functions of any kind, in every thread."
    later = ("Later", "The evaluate decorator is named again.")
    story.person(page_of(("First", "Soon."), later))
    story.agent(page_of(("First", sentence.format("[`evaluate`][online.evaluate]")), later))
    [finding] = story.findings()
    assert explained(story.project, f"docs/terms.md:{finding['line']}")["id"] == "first"


def test_a_line_of_an_included_file(mkdocs_project):
    site = mkdocs_project
    site.configure(SNIPPETS)
    site.write("part.md", f"{TERMS}\n\n## Inner\n\nSome inner words.\n")
    site.page("guide", page_of(("Outer", f'--8<-- "part.md"\n\n{PARAGRAPH}'), ("Last", "End.")))
    expected = {"part.md:1": "outer", "part.md:5": "inner", "docs/guide.md:7": "inner"}
    assert {target: explained(site, target)["id"] for target in expected} == expected


def test_a_line_that_two_sections_show_is_approved_for_neither(mkdocs_project):
    site = mkdocs_project
    site.configure(SNIPPETS)
    site.write("part.md", f"{TERMS}\n")
    site.page("guide", page_of(("One", '--8<-- "part.md"'), ("Two", '--8<-- "part.md"')))
    assert "docs/guide.md#two" in site.cli("explain", "part.md:1").stdout
    result = site.cli("approve", "part.md:1", "--by", "Docs", "--reason", "Read")
    assert result.code == 2 and "docs/guide.md#one, docs/guide.md#two" in result.stderr


def test_a_heading_may_end_like_a_line(mkdocs_project):
    mkdocs_project.page("guide", page_of(("Port:1", "Text.")))
    assert explained(mkdocs_project, "docs/guide.md#Port:1")["id"].startswith("port")


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("docs/guide.md:0", "has no line 0"),
        ("docs/guide.md:9", "Its last is 1"),
        ("mkdocs.yml:1", "no section of this site shows"),
        ("docs/none.md:1", "cannot read"),
    ],
)
def test_a_bad_location_exits_2(mkdocs_project, target, cause):
    result = mkdocs_project.cli("explain", target)
    assert result.code == 2 and cause in result.stderr


def test_a_broken_seal_leads_to_the_changed_lines(story):
    story.configure(rules=[{"match": "terms*", "sealed": True}])
    page = page_of(("Returns", "Return it in 30 days."), ("Fees", "We charge 5 euros."))
    story.person(page)
    story.project.decide("approve", "terms")
    story.write(page.replace("30", "14"))
    assert "not committed" in story.project.cli("explain", "docs/terms.md#returns").stdout
    story.person(page)
    story.person(page.replace("30", "14").replace("5 euros", "9 euros"))
    story.project.decide("approve", "terms", "fees")
    story.person()
    [finding] = story.findings()
    assert "`draft-stability explain 'docs/terms.md#returns'`" in finding["message"]
    text = story.project.cli("explain", "docs/terms.md#returns").stdout
    assert "  Before:  Return it in 30 days.\n  After:   Return it in 14 days.\n" in text
    assert "euros" not in text


def test_text_with_no_heading_is_not_quoted_as_a_title(mkdocs_project):
    mkdocs_project.configure(rules=[{"match": "guide.md", "sealed": True}])
    mkdocs_project.page("guide", TERMS)
    [finding] = mkdocs_project.check()["findings"]
    assert finding["message"].startswith("The sealed text above the first heading has no approval.")
