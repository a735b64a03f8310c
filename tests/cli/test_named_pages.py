"""A command on named pages reads few pages, and stores what it would with the whole site."""

import shutil

import pytest

from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.pages import page_of
from tests.support.sites import run_cli

REASON = ("--reason", "Meant.")
DRY_RUN = ("--agent", "claude", "--dry-run", "--format", "json")


@pytest.fixture
def project(mkdocs_project):
    mkdocs_project.page("part/old", page_of(("Terms", TERMS), ("Notes", PARAGRAPH)))
    mkdocs_project.page("part/other", page_of(("Other", "Nothing more.")))
    mkdocs_project.page("new", page_of(("Start", "Begin here.")))
    mkdocs_project.measured("part/old", {"Terms": UNSETTLED})
    return mkdocs_project


def stored(root):
    folder = root / "docs/.stability"
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("move", ["none", "section", "page"])
@pytest.mark.parametrize(
    "words",
    [
        ("approve", "docs/new.md", "--by", "@example/docs"),
        ("approve", "docs/part", "--by", "@example/docs"),
        ("forget", "docs/part"),
    ],
)
def test_the_records_are_those_of_a_whole_reading(project, monkeypatch, move, words):
    if move != "none":
        project.page("new", page_of(("Terms", TERMS), ("Notes", PARAGRAPH)))
        project.page("part/old", page_of(("Notes", PARAGRAPH)))
    if move == "page":
        (project.docs / "part/old.md").unlink()
    copy = shutil.copytree(project.root, project.root.with_name("copy"))
    named = project.cli(*words, *REASON)
    monkeypatch.setattr("draft_stability.cli.loading.file_named", lambda target: None)
    whole = run_cli(*words, *REASON, cwd=copy)
    assert (named.code, named.stdout) == (0, whole.stdout)
    assert stored(project.root) == stored(copy)


def test_other_pages_are_not_rendered(project):
    log = project.root / "read.log"
    note = f"open({str(log)!r}, 'a').write(page.file.name + ' ')"
    project.write("log.py", f"def on_page_markdown(text, page, **_):\n    {note}\n")
    project.configure("hooks: [log.py]\n")
    section = "docs/part/old.md#terms"
    for words in [
        *((verb, section) for verb in ("explain", "sources", "draft")),
        *((verb, section, *REASON) for verb in ("answer", "dismiss", "forget")),
        *((verb, section, *DRY_RUN) for verb in ("verify", "measure")),
        ("approve", section, "--by", "@example/docs", *REASON),
    ]:
        project.cli(*words)
        assert log.read_text().split() == ["old"], words
        log.unlink()


def test_a_pin_on_another_page_ends_the_default_of_all_code(project):
    project.write("upload.py", "def retry_upload():\n    return 3\n")
    project.page("new", page_of(("Start", "Call `retry_upload` to try three times.")))
    assert project.cli("verify", "docs/new.md", *DRY_RUN).json["sections"] == 1
    project.page("part/other", "# Other\n<!-- stability: {sources: [upload.py]} -->\n\nText.\n")
    assert project.cli("verify", "docs/new.md", *DRY_RUN).json["sections"] == 0
