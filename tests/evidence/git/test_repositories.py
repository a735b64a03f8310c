"""The shape of a repository, its settings and the cache change no result."""

import shutil
import subprocess

import pytest

from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import TRAILER, Story, commit, git
from tests.support.sites import run_cli

EDITED = f"{TERMS.replace('30', '14')}\n\n{PARAGRAPH}"
EXPECTED = ["Customers", "Damaged"]


def accused_in(folder):
    findings = run_cli("check", "--format", "json", cwd=folder).json["findings"]
    return [finding["message"].split('"')[1].split()[0] for finding in findings]


def tell(story):
    story.person(TERMS)
    story.agent(EDITED)
    return story


@pytest.fixture
def git_calls(monkeypatch):
    calls, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **how: calls.append(words) or start(words, **how)
    )
    return calls


def test_a_shallow_clone_is_a_finding(any_story, tmp_path):
    tell(any_story)
    git(tmp_path, "clone", "--depth=1", any_story.root.as_uri(), "clone")
    clone = Story(tmp_path / "clone", any_story.project.host)
    [finding] = clone.findings()
    assert finding["code"] == "history-incomplete"
    assert "fetch-depth: 0" in finding["message"]
    assert "git: false" in finding["message"]
    assert clone.project.build().code != 0
    git(clone.root, "fetch", "--unshallow")
    assert accused_in(clone.root) == EXPECTED


def test_a_damaged_repository_is_a_finding(story):
    blob = git(tell(story).root, "rev-parse", "HEAD~:docs/terms.md")
    (story.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert story.project.codes() == ["history-incomplete"]


def test_outside_git_or_without_it_there_is_one_notice(story, monkeypatch):
    story.write(TERMS)
    assert (story.project.codes(), story.project.notices()) == ([], ["history-absent"])
    git(story.root, "init")
    assert story.project.check() == {"findings": [], "notices": []}
    tell(story)
    monkeypatch.setenv("PATH", "")
    assert (story.project.codes(), story.project.notices()) == ([], ["history-absent"])


@pytest.mark.parametrize("options", [{"git": False}, {"rules": []}])
def test_history_is_not_read_without_need(story, git_calls, options):
    tell(story).configure(**options)
    git_calls.clear()
    assert story.project.check() == {"findings": [], "notices": []}
    assert git_calls == []


def test_the_number_of_processes_does_not_grow(story, git_calls):
    counts = []
    for pages in (1, 2, 6):
        for number in range(pages):
            story.agent(f"Rule {number} of {pages} applies.", f"terms{number}")
        git_calls.clear()
        assert len(story.findings()) == pages
        counts.append(len(git_calls))
    git_calls.clear()
    story.findings()
    # The first run has no cache, and so need not ask whether git tracks one.
    assert (*counts, len(git_calls)) == (9, 10, 10, 2)


def test_a_dropped_include_costs_two_more_processes(story, git_calls):
    story.person('--8<-- "parts/a.txt"')
    story.agent(PARAGRAPH)
    git_calls.clear()
    assert len(story.findings()) == 1
    assert len(git_calls) == 11


def test_a_worktree(story, tmp_path):
    git(tell(story).root, "worktree", "add", tmp_path / "other")
    story.person(TERMS)
    assert accused_in(tmp_path / "other") == EXPECTED


def test_a_project_that_moved_to_a_subfolder(story):
    inner = tell(story).root / "web" / "手册 [1]"
    inner.mkdir(parents=True)
    git(story.root, "mv", "docs", "mkdocs.yml", inner)
    story.person()
    assert accused_in(inner) == EXPECTED


def test_docs_in_a_submodule(story, tmp_path):
    docs = shutil.move(story.root / "docs", tmp_path / "docs")
    for text, message in ((TERMS, "Edit"), (EDITED, f"Edit\n\n{TRAILER}")):
        (docs / "terms.md").write_text(f"# Terms\n\n{text}\n")
        commit(docs, message)
    story.person()
    git(story.root, "submodule", "add", docs, "docs")
    assert accused_in(story.root) == EXPECTED


def test_merges_keep_each_sides_author(story):
    story.person(TERMS)
    git(story.root, "switch", "-c", "topic")
    story.agent(EDITED)
    git(story.root, "switch", "main")
    story.person("Our office closes for the whole of the last week of every year.", "terms-office")
    git(story.root, "merge", "topic", "-m", f"Merge\n\n{TRAILER}")
    assert accused_in(story.root) == EXPECTED


def test_text_that_an_agent_slips_into_a_merge(story):
    story.person(TERMS)
    git(story.root, "switch", "-c", "topic")
    story.person(f"{TERMS}\n\nAsk us.")
    git(story.root, "switch", "main")
    git(story.root, "merge", "--no-ff", "--no-commit", "topic")
    story.agent(f"{TERMS}\n\nAsk us.\n\n{PARAGRAPH}")
    assert story.quotes() == [PARAGRAPH]


def test_line_endings_and_a_users_settings(story, tmp_path, monkeypatch):
    settings = story.project.write(
        "../gitconfig",
        "[color]\nui = always\n[diff]\nexternal = false\nnoprefix = true\nrenames = copies\n"
        "suppressBlankEmpty = true\n[core]\nquotePath = false\nabbrev = 5\n"
        "[i18n]\nlogOutputEncoding = UTF-16\n[log]\nshowSignature = true\n",
    )
    story.project.write(".gitattributes", "*.md -diff\n")
    story.person(TERMS)
    page = story.root / "docs/terms.md"
    page.write_bytes(f"\ufeff# Terms\n\n{EDITED}\n".replace("\n", "\r\n").encode())
    story.agent()
    git(story.root, "mv", page, "docs/terms-é.md")
    story.person()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    assert accused_in(story.root) == EXPECTED


def test_the_cache_is_untracked_and_never_stale(story):
    assert accused_in(tell(story).root) == EXPECTED
    assert git(story.root, "status", "--porcelain") == ""
    [kept] = (story.root / ".stability-cache").glob("history/*")
    kept.write_text(kept.read_text().replace("14", "30"))
    assert accused_in(story.root) == EXPECTED
    git(story.root, "commit", "--amend", "-m", "No agent after all")
    assert accused_in(story.root) == []


def test_included_files_and_docstrings(tmp_path):
    story = Story(tmp_path / "project", "rst")
    setup = "import os, sys; sys.path.insert(0, os.getcwd()); extensions += ['sphinx.ext.autodoc']"
    story.project.configure(setup, rules=[{"match": "terms*", "owner": "human"}])
    story.project.write("parts/claims.inc", TERMS)
    story.project.write("docs/damage.py", '"""Ask us."""\n')
    story.person(".. include:: ../parts/claims.inc\n\n.. automodule:: damage")
    story.project.write("parts/claims.inc", TERMS.replace("30", "14"))
    story.project.write("docs/damage.py", f'"""Ask us.\n\n{PARAGRAPH}\n"""\n')
    story.agent()
    assert sorted(finding["path"] for finding in story.findings()) == [
        "docs/damage.py",
        "parts/claims.inc",
    ]


def test_a_kept_cache_spares_the_replay_in_a_checkout_elsewhere(story, tmp_path_factory, git_calls):
    assert accused_in(tell(story).root) == EXPECTED
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "project"
    shutil.copytree(story.root, elsewhere, copy_function=shutil.copy)  # with new file times
    git_calls.clear()
    assert accused_in(elsewhere) == EXPECTED
    assert len(git_calls) == 2
