"""`resolve`, in real repositories that git has left in conflict."""

import json
import re
import shutil
from contextlib import suppress
from subprocess import CalledProcessError
from types import SimpleNamespace

import pytest
import yaml

from tests.support.drafts import RETRY, UNSETTLED
from tests.support.history import commit, git
from tests.support.sites import Project, run_cli

GUIDE = "# Guide\n\n## Retry\n\nAsk operations.\n\n## Limits\n\nAsk sales.\n"
OTHER = [RETRY.format(n=n) for n in (11, 13, 17)]
RECORD, DRAFTS = "docs/.stability/guide.md.yml", "docs/.stability/guide.md.drafts.json"


@pytest.fixture
def site(mkdocs_project):
    mkdocs_project.page("guide", GUIDE)
    mkdocs_project.write(".gitignore", "fixture.json\n")
    return mkdocs_project


def branch(site, ours, theirs):
    """Make one change on `main` and another on `other`."""
    commit(site.root)
    git(site.root, "checkout", "-b", "other")
    theirs()
    commit(site.root)
    git(site.root, "checkout", "main")
    ours()
    commit(site.root)


def conflict(site, *command):
    with suppress(CalledProcessError):
        git(site.root, *(command or ("merge", "other")))
    assert git(site.root, "ls-files", "--unmerged")


def record_two_sections(site):
    branch(
        site,
        lambda: site.measured("guide", {"Retry": UNSETTLED}),
        lambda: site.measured("guide", {"Limits": OTHER}),
    )


def resolved(site):
    result = site.cli("resolve")
    assert result.code == 0, result.output
    return result.stdout


def assert_both_are_protected(site):
    assert [entry["verdict"] for entry in site.entries("guide").values()] == ["HUMAN", "HUMAN"]
    assert site.codes() == []


def accept_both(site):
    for path, content in site.stored().items():
        path.write_bytes(re.sub(rb"(?m)^[<=>]{7}.*\n", b"", content))


def forget_history(site):
    shutil.rmtree(site.root / ".git")
    commit(site.root)


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_it_merges_stages_and_names_the_next_step(site, command):
    record_two_sections(site)
    conflict(site, command, "other")
    assert f"`git {command} --continue`" in resolved(site)
    assert_both_are_protected(site)
    assert git(site.root, "diff", "--name-only") == ""
    assert "Nothing to resolve" in resolved(site)


def test_a_stash_pop(site):
    commit(site.root)
    site.measured("guide", {"Retry": UNSETTLED})
    git(site.root, "add", "-A")
    git(site.root, "stash")
    site.measured("guide", {"Limits": OTHER})
    commit(site.root)
    conflict(site, "stash", "pop")
    resolved(site)
    assert_both_are_protected(site)


@pytest.mark.parametrize("then", ["nothing", "stage", "clone"])
def test_after_accept_both(site, then, tmp_path):
    record_two_sections(site)
    conflict(site)
    accept_both(site)
    if then == "clone":
        commit(site.root)
        git(tmp_path, "clone", site.root, "clone")
        shutil.rmtree(site.root)
        (tmp_path / "clone").rename(site.root)
    else:
        git(site.root, "add", "-A" if then == "stage" else "mkdocs.yml")
        assert all("draft-stability resolve" in it["message"] for it in site.check()["findings"])
    resolved(site)
    assert_both_are_protected(site)


def test_after_taking_one_side_and_approving(site):
    record_two_sections(site)
    conflict(site)
    git(site.root, "checkout", "--ours", "docs/.stability")
    site.decide("approve", "guide", "retry")
    resolved(site)
    assert_both_are_protected(site)
    assert site.entries("guide")["retry"]["approval"]["by"] == "@example/docs"


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_markers_alone_even_as_windows_saves_them(site, style):
    record_two_sections(site)
    conflict(site, "-c", f"merge.conflictStyle={style}", "merge", "other")
    for path, content in site.stored().items():
        path.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    forget_history(site)
    resolved(site)
    assert_both_are_protected(site)


@pytest.mark.parametrize(("style", "left"), [("diff3", ["New."]), ("merge", ["Old.", "New."])])
def test_a_pruning_holds_if_the_markers_show_the_base(site, style, left):
    def accept(*text):
        item = {"page": "guide.md", "section": "retry", "evidence": "declared"}
        data = {"format": 1, "accepted": [{**item, "text": ["Kept.", *text]}]}
        return site.write("docs/.stability/baseline.yml", yaml.safe_dump(data))

    path = accept("Old.")
    branch(site, accept, lambda: accept("Old.", "New."))
    conflict(site, "-c", f"merge.conflictStyle={style}", "merge", "other")
    shutil.rmtree(site.root / ".git")
    assert ("may be back" in resolved(site)) == (style == "merge")
    assert yaml.safe_load(path.read_text())["accepted"][0]["text"] == ["Kept.", *left]


def test_a_sub_site_with_no_host_and_its_page_in_conflict(tmp_path):
    site = Project(tmp_path / "parts" / "ü [1]", "mkdocs")
    git(tmp_path, "init", "-b", "main")
    whole = SimpleNamespace(root=tmp_path)

    def change(title, drafts):
        site.page("guide", f"# Guide\n\n## {title}\n\nAsk.\n")
        site.measured("guide", {title: drafts})
        site.write("mkdocs.yml", f"site_name: {title}\n")
        site.write("fixture.json", "")

    branch(whole, lambda: change("Retry", UNSETTLED), lambda: change("Limits", OTHER))
    conflict(whole)
    data = run_cli("resolve", "--format", "json", cwd=tmp_path).json
    assert [it["path"] for it in data["resolved"]] == [f"parts/ü [1]/{n}" for n in (DRAFTS, RECORD)]
    assert data["unmerged"] == ["parts/ü [1]/docs/guide.md", "parts/ü [1]/mkdocs.yml"]
    assert set(site.entries("guide")) == {"retry", "limits"}


@pytest.mark.parametrize("editor", [0, 1])
def test_of_two_approvals_the_one_that_fits_the_page_stays(either_project, editor):
    site = either_project
    site.page("guide", GUIDE)

    def approve(side):
        if side == editor:
            site.page("guide", GUIDE.replace("operations", "support"))
        site.decide("approve", "guide", "retry", reason=f"Side {side}")

    branch(site, lambda: approve(0), lambda: approve(1))
    conflict(site)
    assert f'fits the page. Dropped the one by @example/docs: "Side {1 - editor}"' in resolved(site)
    assert site.entries("guide")["retry"]["approval"]["reason"] == f"Side {editor}"


@pytest.mark.parametrize("order", [1, -1])
def test_a_changed_entry_outlives_a_deletion_with_its_drafts(site, order):
    site.measured("guide", {"Retry": UNSETTLED, "Limits": OTHER})
    changes = [
        lambda: shutil.rmtree(site.docs / ".stability"),
        lambda: site.decide("approve", "guide", "retry"),
    ]
    branch(site, *changes[::order])
    conflict(site)
    resolved(site)
    assert list(site.entries("guide")) == ["retry"]
    assert site.codes() == []
    assert git(site.root, "ls-files", "docs/.stability").split() == [DRAFTS, RECORD]


def test_a_record_that_each_side_renamed_and_changed(site):
    site.measured("guide", {"Retry": UNSETTLED})

    def rename(name):
        site.decide("approve", "guide", "retry", reason=name)
        for path in (*site.stored(), site.docs / "guide.md"):
            path.rename(path.with_name(path.name.replace("guide", name)))

    branch(site, lambda: rename("one"), lambda: rename("two"))
    conflict(site)
    assert f"Removed {RECORD}" in resolved(site)
    assert ".stability" not in git(site.root, "ls-files", "--unmerged")
    assert site.entries("one")["retry"]["approval"]["reason"] == "one / two"
    assert site.entries("one") == site.entries("two")


def test_format_1_on_one_side(site):
    old = "format: 1\nsections:\n  limits: {title: Limits, verdict: HUMAN}\n"
    branch(
        site, lambda: site.measured("guide", {"Retry": UNSETTLED}), lambda: site.write(RECORD, old)
    )
    conflict(site)
    resolved(site)
    assert_both_are_protected(site)
    assert site.record("guide").read_text().startswith("format: 3\n")


@pytest.mark.parametrize(("text", "cause"), [("format: 99\n", "Upgrade"), ("[", "not valid YAML")])
def test_an_unreadable_side_leaves_its_file_untouched(site, text, cause):
    def damage():
        site.measured("guide", {"Limits": OTHER})
        site.write(RECORD, text)

    branch(site, lambda: site.measured("guide", {"Retry": UNSETTLED}), damage)
    conflict(site)
    before = site.record("guide").read_bytes()
    result = site.cli("resolve", "--format", "json")
    assert result.code == 2
    assert f"{RECORD}: their side cannot be read" in result.stderr
    assert cause in result.json["errors"][0]["message"]
    assert result.json["unmerged"] == [RECORD]
    assert site.record("guide").read_bytes() == before
    assert len(json.loads((site.root / DRAFTS).read_text())["drafts"]) == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< a\nformat: 2\n=======\n", "closing marker"),
        ("format: 2\n>>>>>>> b\n", "out of its place"),
        ("format: 2\nformat: 2\n", "no two sides"),
    ],
)
def test_damage_that_is_no_whole_conflict_is_an_error(site, text, cause):
    path = site.write(RECORD, text)
    commit(site.root)
    result = site.cli("resolve")
    assert (result.code, path.read_text()) == (2, text)
    assert cause in result.stderr


def test_check_with_a_base_reports_a_side_that_was_thrown_away(site):
    record_two_sections(site)
    conflict(site)
    git(site.root, "checkout", "--ours", "docs/.stability")
    commit(site.root)
    assert site.codes("--base", "other") == ["protection-weakened"]
