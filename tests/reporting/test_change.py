"""`report --base`, and what each format does with awkward text."""

import re
from html import unescape
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from draft_stability.config.codes import Code
from draft_stability.model.findings import Finding
from draft_stability.reporting.document import Document, Listing
from draft_stability.reporting.formats import Project, markdown
from draft_stability.util.errors import Command, run_this
from tests.support.drafts import BINDING, PARAGRAPH, TERMS
from tests.support.history import Story, git
from tests.support.reports import AWKWARD, AWKWARD_PAGE, awkward_change, traced_guide
from tests.support.sites import run_module


def change(story, base):
    result = story.project.cli("report", "--base", base, "--format", "json")
    assert result.code == 0, result.output
    return result.json


def test_a_summary_has_changes_code_approvals_and_findings(any_story):
    story, project = any_story, any_story.project
    rules = [{"match": "terms*", "owner": "human"}, {"match": "guide*", "sources": "auto"}]
    story.configure(rules=rules)
    project.write("src/upload.py", "def retry_upload():\n    return 3\n")
    story.agent("# Guide\n\nYou must call `retry_upload` to try again.\n", "guide")
    page = "# Terms\n\n## Claims\n\n{}\n\n## Damage\n\n{}\n\n## Storage\n\nWe keep it.{}\n"
    base = story.person(page.format(TERMS, PARAGRAPH, ""))
    project.write("src/upload.py", "def retry_upload():\n    return 5\n")
    story.person(page.format(TERMS.replace("30", "14"), PARAGRAPH, ""))
    project.decide("approve", "terms", "claims")
    story.person()
    story.agent(page.format(TERMS.replace("30", "14"), PARAGRAPH, f" {BINDING}"))
    found = change(story, base)
    assert [it["section"] for it in found["protected_changed"]] == ["claims", "storage"]
    assert re.search(
        "It is approved.*Before: .*30.*After: .*14", found["protected_changed"][0]["text"]
    )
    assert [it["section"] for it in found["source_changed"]] == ["guide"]
    assert [it["section"] for it in found["approvals"]] == ["claims"]
    assert [it["code"] for it in found["findings"]] == project.codes("--base", base) != []
    assert [it["quote"] for it in found["statements"]] == [BINDING]


def test_what_stood_before_is_only_counted(story):
    project = story.project
    story.person(TERMS)
    traced_guide(project)
    story.person()
    story.agent(f"{TERMS}\n\n{BINDING}")
    base = story.person("# News\n", "news")
    story.person(f"{TERMS.replace('30', '14')}\n\n{BINDING}")
    text = project.cli("report", "--base", base).stdout
    assert "This change brings no finding. `check --base` fails." in text
    assert "From before it: 1 finding and 1 contradiction" in text
    assert "Protected sections changed (1)" in text
    assert "What fails" not in text
    assert "8 MB" not in text
    assert [row["stood_before"] for row in change(story, base)["findings"]] == [True]


def test_old_text_is_listed_if_the_change_ends_its_approval(story):
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n{BINDING}")
    story.project.decide("approve", "terms", "terms")
    base = story.person()
    story.person(f"{TERMS.replace('30', '14')}\n\n{BINDING}")
    assert [row["stood_before"] for row in change(story, base)["findings"]] == [False]


def test_text_is_grouped_under_the_code_that_changed(story):
    project = story.project
    story.configure(rules=[{"match": "**", "sources": "auto"}])
    project.write("src/upload.py", "def retry_upload():\n    return 3\n")
    story.write("# Help\n\nUse `retry_upload` for 3 more tries.\n", "help")
    base = story.person("# Guide\n\nYou must call `retry_upload` to try again.\n", "guide")
    project.write("src/upload.py", "def retry_upload():\n    return 5\n")
    text = project.cli("report", "--base", base).stdout
    assert text.count("return 5") == 1
    assert re.search(
        r"upload.py:2.*Before: return 3.*After: return 5.*guide.md.*help.md", text, re.S
    )
    assert f"$ draft-stability verify --base {base}" in text


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("https://me:secret@github.com/org/app.git", "https://github.com/org/app/blob/{}/{}"),
        ("git@gitlab.com:org/team/app.git", "https://gitlab.com/org/team/app/blob/{}/{}"),
        ("https://me:secret@example.com/org/app", "docs/a%20b.md"),
    ],
)
def test_a_link_goes_to_the_forge_without_credentials(story, monkeypatch, remote, link):
    commit = story.person(TERMS)
    git(story.root, "remote", "add", "origin", remote)
    monkeypatch.chdir(story.root)
    found = Project.at(story.root).link(story.root / "docs/a b.md", 3)
    assert found == link.format(commit, "docs/a%20b.md?plain=1#L3")


def test_one_swap_in_several_sections_is_one_row(story):
    page = "# Terms\n\nUse 4.1 here.\n\n## Fees\n\nPin 4.1 too.\n\n## Claims\n\nWait 3 days.\n"
    base = story.person(page)
    story.person(page.replace("4.1", "4.2").replace("3 days", "5 days"))
    text = story.project.cli("report", "--base", base).stdout
    assert "And 1 more like it." in text
    assert ("Use 4.2" in text, "Pin 4.2" in text, "Wait 5" in text) == (True, False, True)


def test_a_removed_section_is_listed(story):
    base = story.person(f"# Terms\n\n{TERMS}\n\n## Damage\n\n{PARAGRAPH}\n")
    story.person(TERMS)
    [row] = change(story, base)["protected_changed"]
    assert row["text"].startswith("The HUMAN section 'Damage' was removed. Removed: ")


def test_a_base_without_the_gate_is_said_to_be_one(story):
    story.project.write("mkdocs.yml", "site_name: Test\n")
    base = story.person(TERMS)
    story.configure()
    story.person(PARAGRAPH)
    text = story.project.cli("report", "--base", base).stdout
    assert "The gate was off at the base" in text
    assert "0 protected sections changed" not in text


def test_a_change_that_switches_the_gate_off_fails(story):
    base = story.person(TERMS)
    story.project.write("mkdocs.yml", "site_name: Test\n")
    text = story.project.cli("report", "--base", base).stdout
    assert "`check --base` fails." in text
    assert "switches draft-stability off" in text


def test_an_unknown_base_is_an_error(story):
    story.person(TERMS)
    result = story.project.cli("report", "--base", "nowhere", "--format", "markdown")
    assert (result.code, result.stdout) == (2, "")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("awkward") / "project")
    return story.project, awkward_change(story)


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "json"])
def test_no_format_passes_on_a_terminal_escape(awkward, output_format):
    project, base = awkward
    result = project.cli("report", "--base", base, "--format", output_format)
    assert result.code == 0
    assert "[31m" in result.stdout
    assert "\x1b" not in result.stdout


def test_markdown_shows_awkward_text_as_it_was_typed(awkward):
    project, base = awkward
    source = project.cli("report", "--base", base, "--format", "markdown").stdout
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
    ours = {"h2", "h3", "p", "ul", "li", "br", "code"}
    assert set(re.findall(r"<(\w+)", html)) == ours
    text = unescape(re.sub("<.*?>", "", html)).replace("\u200b", "")
    assert AWKWARD.replace("\x1b", " ") in text
    assert f"docs/{AWKWARD_PAGE}.md:3" in text
    assert "Fees <b> *now* | @example" in text
    assert not re.search(r"@\w|#\d|:tada:", re.sub("<code>.*?</code>", "", html))


def test_markdown_stays_under_githubs_limit():
    long = "@" * 5000
    row = Finding(Code.STALE, Path("|" * 5000), 1, long, remedy=run_this(long, Command("|" * 5000)))
    parts = [Listing("List", [row] * 500, below={row: [row] * 500})] * 9
    assert len(markdown(Document(long, [], parts, [])).encode()) < 2**20


def test_a_saved_page_is_utf8_whatever_the_console(story):
    story.agent("Ein Paket darf höchstens 30 Tage unterwegs sein.")
    words = "draft_stability", "report", "--format", "html"
    assert (
        "höchstens" in run_module(*words, cwd=story.root, env={"PYTHONIOENCODING": "ascii"}).stdout
    )


def test_a_removed_section_is_in_one_list(story):
    base = story.person(f"# Terms\n\n{TERMS}\n\n## Damage\n\n{PARAGRAPH}\n")
    story.person(TERMS)
    lists = change(story, base)
    keys = "findings", "protected_changed", "loosened"
    assert [key for key in keys for row in lists[key] if "Damage" in row["text"]] == [keys[1]]


def test_a_decision_about_no_one_section_is_listed(story):
    story.person(TERMS)
    base = story.agent(f"{TERMS}\n\n{BINDING}")
    story.project.cli("baseline")
    story.configure(squashes="notice")
    story.person()
    listed = {row["code"] for row in change(story, base)["loosened"]}
    assert listed == {"baseline-grew", "option-loosened"}


def test_an_edit_that_fails_is_shown_once(story):
    base = story.person(TERMS)
    story.agent(TERMS.replace("30", "14"))
    text = story.project.cli("report", "--base", base).stdout
    assert (text.count("Before:"), text.count("After:")) == (1, 1)


def test_a_suggested_verify_names_an_agent_if_the_site_has_no_model(story):
    story.person(TERMS)
    assert re.search(r"verify \S+ --dry-run --agent \w+", story.project.cli("report").stdout)


def test_a_stricter_fail_on_does_not_make_older_findings_the_changes_own(story):
    story.person(TERMS)
    base = story.agent(f"{TERMS}\n\n{BINDING}")
    story.configure(fail_on=["stale"])
    story.person()
    assert [row["stood_before"] for row in change(story, base)["findings"]] == [True]
