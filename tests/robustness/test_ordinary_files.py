"""Files as Windows, macOS and people write them behave as clean ones."""

import json
import unicodedata
from contextlib import redirect_stdout

import pytest

from draft_stability.cli import main
from draft_stability.util.files import working_in
from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.history import Story
from tests.support.pages import comment_record, guide, page_of, with_guide
from tests.support.sites import Project, run_module

DRAFTS = [
    f"Der Dienst prüft größere Pakete höchstens fünfmal und wartet dafür {n} Sekunden, "
    "während der Empfänger über die Verzögerung benachrichtigt wird."
    for n in (3, 5, 7)
]
PAGE = "руководство/café menü"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def resave(root, change):
    for path in root.rglob("*"):
        hidden = {".git", ".gitignore", ".stability-cache"}.intersection(path.parts)
        if path.is_file() and not hidden:
            path.write_bytes(change(path.read_text(encoding="utf-8-sig")).encode())


def test_every_file_may_have_a_bom_crlf_and_decomposed_accents(project):
    site = Project(project.root.parent / "my docs (новые)", project.host)
    site.configure(rules=[{"Match": f"{PAGE}*", "Owner": "Human"}])
    site.page(PAGE, page_of(("Größe", "Offen."), title="文档"))
    site.measured(PAGE, {"größe": DRAFTS})
    site.page("guide", f"# Guide\n\n<!-- stability: {{Owner: Human}} -->\n\n{DRAFTS[1]}\n")
    site.write("docs/index.record.md", comment_record("home: stability=0.61 verdict=HUMAN"))
    assert site.cli("baseline").code == 0
    site.page(PAGE, page_of(("Größe", DRAFTS[0]), title="文档"))

    def results():
        status = site.cli("status", "--format", "json").stdout
        return unicodedata.normalize(
            "NFC", json.dumps([site.check(), json.loads(status)], ensure_ascii=False)
        )

    clean = results()
    assert site.codes() == ["model-text"]
    resave(site.root, as_on_windows)
    assert results() == clean
    for page in (PAGE, "guide"):
        path = site.root / site.path(page)
        path.write_bytes(decomposed(path.read_bytes().decode()).encode())
    assert results() == clean
    console = {"PYTHONIOENCODING": "ascii"}
    words = ("mkdocs", "build", "-s") if site.host == "mkdocs" else ("sphinx", "-W", "docs", "site")
    built = run_module(*words, cwd=site.root, env=console)
    assert built.code == 1
    assert built.output.count("Model-written text") == 1
    assert "Traceback" not in built.output


def test_a_rule_covers_a_file_name_with_decomposed_accents(mkdocs_project):
    mkdocs_project.configure(rules=[{"match": "café.md", "owner": "human"}])
    mkdocs_project.page(decomposed("café"), "# Menu\n")
    assert mkdocs_project.verdicts(decomposed("café")) == {"menu": "HUMAN"}


@pytest.mark.parametrize("scorer", ["facts", "shingle"])
def test_a_fixture_scores_the_same_however_it_was_saved(mkdocs_project, scorer):
    def scores(drafts, save=str):
        fixture = json.dumps({"sections": {"a": drafts}}, indent=1, ensure_ascii=False)
        path = mkdocs_project.write("my drafts.json", save(fixture))
        result = mkdocs_project.cli("--fixture", path, "--scorer", scorer, "--format", "json")
        return result.json

    first, second, third = (f"{draft}\n\nEnde." for draft in DRAFTS)
    mixed = [decomposed(first), as_on_windows(second), third]
    assert scores(mixed, as_on_windows) == scores([first, second, third])


def test_an_agent_that_saves_a_page_another_way_has_written_nothing(tmp_path):
    story, page = Story(tmp_path / "my docs"), "terms für alle"
    text = f"# Größe\n\n{TERMS}\n\n{DRAFTS[0]}\n"
    story.person(text, page)
    path = story.root / story.project.path(page)
    path.write_bytes(as_on_windows(decomposed(text)).encode())
    story.agent()
    assert story.findings() == []
    path.write_bytes(as_on_windows(f"{text}\n{PARAGRAPH}\n").encode())
    story.agent()
    assert story.quotes() == [PARAGRAPH]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_lacks_a_character_gets_the_report(mkdocs_project, encoding):
    site = with_guide(mkdocs_project)
    site.page("guide", guide(retry=UNSETTLED[0].replace("client", "客户端")))
    with (site.root / "report").open("w+", encoding=encoding) as console:
        with working_in(site.root), redirect_stdout(console):
            assert main(["check"]) == 1
        console.seek(0)
        assert r"The \u5ba2\u6237\u7aef retries" in console.read()


def test_litter_in_the_record_folder_is_ignored(mkdocs_project):
    site = with_guide(mkdocs_project)
    for name in ("._guide.md.yml", ".#guide.md.yml", ".DS_Store", ".0123.partial"):
        site.write(f"docs/.stability/{name}", "\0{")
    assert site.check() == {"findings": [], "notices": []}
