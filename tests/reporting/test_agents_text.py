"""What `report` says of a site with no rule, record or model."""

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.reporting.formats import first_report
from tests.support.drafts import BINDING, DESCRIPTIVE, PARAGRAPH, TERMS
from tests.support.history import TRAILER, commit, git
from tests.support.sites import run_cli


def data(story, *flags):
    result = story.project.cli("report", "--format", "json", *flags)
    assert result.code == 0, result.output
    return result.json


def said(result):
    assert result.code == 0, result.output
    return " ".join(result.stdout.split())


def test_a_site_without_the_plugin_shows_each_pages_share_and_its_limits(any_story):
    story, project = any_story, any_story.project
    if project.host == "mkdocs":
        project.write("mkdocs.yml", "site_name: Test\n")
    else:
        project.write("docs/conf.py", f"extensions = {['myst_parser'] * (project.host == 'myst')}")
    story.person(TERMS)
    signed = story.agent(f"{TERMS}\n\n{DESCRIPTIVE}\n\n{BINDING}")[:12]
    found = data(story)
    page, own = found["pages"][0], len(f"{DESCRIPTIVE} {BINDING}".split())
    assert (page["path"], page["certain"], page["possible"]) == (project.path("terms"), own, 0)
    assert page["words"] == own + len(TERMS.split())
    [statement] = found["statements"]
    line = project.line_of("terms", "Every stored")
    assert (statement["quote"], statement["line"], statement["commit"]) == (BINDING, line, signed)
    text = said(project.cli("report"))
    assert f'{project.path("terms")}:{line}: "{BINDING}" (commit {signed})' in text
    assert "Agents signed 1 of the repository's 2 commits." in text


def test_a_squash_is_never_counted_as_certain(story):
    story.person(TERMS)
    story.person(f"{TERMS}\n\n{BINDING}", message=f"Add a limit (#7)\n\n{TRAILER}")
    found = data(story)
    assert (found["totals"]["certain"], found["totals"]["possible"]) == (0, len(BINDING.split()))
    assert [it["certain"] for it in found["statements"]] == [False]
    text = said(story.project.cli("report"))
    assert "may have written" in text
    assert "gents wrote" not in text


def test_an_edit_counts_only_its_own_words(story):
    story.person(TERMS)
    story.agent(TERMS.replace("30", "14").replace("support", "billing"))
    found = data(story)
    assert found["totals"]["certain"] == 2
    line = "Customers must report a lost parcel within {} days of its dispatch."
    change = f'Before: "{line.format(30)}" After: "{line.format(14)}"'
    assert [it["change"] for it in found["statements"]] == [change]
    assert "⟦14⟧" in story.project.cli("report").stdout


def test_an_issues_number_is_no_limit(story):
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n- #1586\n- Mended the colour of the courier's label (#1587).")
    assert data(story)["statements"] == []


def test_a_quote_keeps_its_brackets(story):
    sentence = "Every plugin must be listed once in the `[[tool.plugins]]` table of the config."
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n{sentence}")
    assert [it["quote"] for it in data(story)["statements"]] == [sentence]


def test_a_draft_that_an_agent_commits_counts_once(story):
    story.person("# Guide\n\n## Limits\n", "guide")
    story.project.measured("guide", {"limits": [f"{BINDING} {DESCRIPTIVE}"] * 3})
    story.agent(f"# Guide\n\n## Limits\n\n{BINDING} {DESCRIPTIVE}\n", "guide")
    found = data(story)
    assert found["pages"][0]["certain"] == found["pages"][0]["words"] > 0
    assert len(found["statements"]) == 1


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("read", "No agent's signature is in the repository's 2 commits"),
        ("shallow", "git fetch --unshallow"),
        ("absent", "There is no git history"),
        ("off", "`git: false`"),
    ],
)
def test_zero_comes_with_what_could_not_be_seen(story, tmp_path, state, words):
    story.configure(rules=[], git=state != "off")
    folder = story.root
    if state != "absent":
        story.person(TERMS)
        (story.person if state == "read" else story.agent)(PARAGRAPH)
    if state == "shallow":
        folder = tmp_path / "shallow"
        git(tmp_path, "clone", "--depth", "1", story.root.as_uri(), folder)
    text = said(run_cli("report", cwd=folder))
    assert words in text
    assert "That does not show there is none." in text
    assert run_cli("report", "--format", "json", cwd=folder).json["history"]["state"] == state


def test_a_repository_with_no_commit_has_no_history(story):
    git(story.root, "init")
    assert data(story)["history"]["state"] == "absent"


def test_a_large_site_fits_one_screen_and_json_has_it_all(story):
    story.configure(rules=[{"match": "page*", "owner": "human"}])
    story.person()
    for kind, message in (("a", "Edit"), ("b", "Edit (#7)")):
        for number in range(30):
            limit = f"Queue {kind}{number} must hold at most {number} jobs, " + "and so on " * 20
            story.write(f"# Page\n\n{limit}for ever.\n", f"page-{kind}{number}")
        commit(story.root, f"{message}\n\n{TRAILER}")
    assert len(story.project.cli("report").stdout.splitlines()) <= 48
    first = first_report(load_site(story.root))
    assert len(first) <= 15
    assert "must hold at most" in " ".join(first)
    assert len(data(story)["statements"]) == 60
