"""`check PATH` reads few pages, and answers for them as a cold check of the whole site does."""

import random
import shutil

import pytest

from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.history import TRAILER, commit
from tests.support.pages import SETUP, page_of
from tests.support.sites import Project

PAGES = ("alpha", "beta", "legal", "notes")
TEXTS = (
    TERMS,
    SETUP,
    "Every courier signs the register at the gate before a van may be loaded for the late round.",
    "Pallets wait under the awning until somebody from the warehouse has counted each box twice.",
)


class Edits:
    """Random changes to a site, many of which reach from one page to another."""

    def __init__(self, project, seed):
        self.project, self.chance = project, random.Random(seed)
        self.pages = {
            name: [[f"{name} one", text]] for name, text in zip(PAGES, TEXTS, strict=True)
        }
        self.save()
        for name in PAGES[:2]:
            project.measured(name, {f"{name} one": UNSETTLED})
        commit(project.root)

    def save(self):
        for name, sections in self.pages.items():
            self.project.page(name, page_of(*sections, title=name))

    def step(self):
        source = self.chance.choice([name for name in self.pages if self.pages[name]])
        target = self.chance.choice(list(self.pages))
        section = self.chance.choice(self.pages[source])
        kind = self.chance.choice(["paste", "agent", "baseline", "move", "rename", "move page"])
        if kind == "paste":
            section[1] += f" {self.chance.choice(UNSETTLED)}"
        elif kind in ("agent", "baseline"):
            section[1] += f" {PARAGRAPH}"
        elif kind == "move":
            self.pages[source].remove(section)
            self.pages[target].append(section)
        elif kind == "rename":
            section[0] += " more"
        elif source != "legal":
            self.pages[f"{source}2"] = self.pages.pop(source)
            (self.project.root / self.project.path(source)).unlink()
        self.save()
        commit(self.project.root, f"Edit\n\n{TRAILER}" if kind in ("agent", "baseline") else "Edit")
        if kind == "baseline":
            self.project.cli("baseline")


def about(path, result):
    own = (path, path.replace("docs/", "docs/.stability/") + ".yml")
    return [it for kind in ("findings", "notices") for it in result[kind] if it["path"] in own]


def status_of(project, *paths):
    return project.cli("status", *paths, "--format", "json").json["sections"]


@pytest.mark.parametrize(("host", "seed"), [*(("mkdocs", n) for n in range(8)), ("rst", 8)])
def test_some_pages_get_the_answer_of_the_whole(tmp_path, host, seed):
    project = Project(tmp_path / "project", host, git=True)
    project.configure(rules=[{"match": "legal*", "owner": "human"}])
    edits, seen = Edits(project, seed), []
    for _ in range(3):
        edits.step()
        edits.step()
        paths = list(map(project.path, edits.pages))
        alone = [project.check(path) for path in paths]
        statuses = [row for path in paths for row in status_of(project, path)]
        assert sorted(statuses, key=str) == sorted(
            (row for row in status_of(project) if row["path"] in paths), key=str
        )
        shutil.rmtree(project.root / ".stability-cache")
        whole = project.check()
        for path, result in zip(paths, alone, strict=True):
            assert [*result["findings"], *result["notices"]] == about(path, whole)
            seen += about(path, whole)
    assert seen


def test_other_pages_are_not_rendered(either_project):
    project, log = either_project, either_project.root / "read.log"
    note = f"open({str(log)!r}, 'a').write(NAME + ' ')"
    if project.host == "mkdocs":
        body = note.replace("NAME", "page.file.name")
        project.write("log.py", f"def on_page_markdown(text, page, **_):\n    {body}\n")
        project.configure("hooks: [log.py]\n")
    else:
        body = note.replace("NAME", "name")
        project.configure(f"def setup(app): app.connect('source-read', lambda _, name, t: {body})")
    project.page("guide", page_of(("Retry", TERMS)))
    project.page("other", page_of(("Notes", UNSETTLED[0])))
    project.measured("other", {"Notes": [f"{PARAGRAPH} {text}" for text in UNSETTLED]})
    project.measured("guide", {"Retry": UNSETTLED})
    project.page("guide", page_of(("Retry", PARAGRAPH)))
    log.unlink()
    [finding] = project.check(project.path("guide"))["findings"]
    assert "other" in finding["message"], "Another page's draft is still found."
    assert log.read_text().split() == ["guide"]
    assert status_of(project, project.path("guide"))[-1]["verdict"] == "HUMAN"
    assert log.read_text().split() == ["guide", "guide"]


@pytest.mark.parametrize("source", ["parts/a.txt", "docs/depot.py"])
def test_a_page_gets_one_answer_whatever_was_read_before(tmp_path, source):
    """An agent writes in a file that another page shows, and a person moves that to this one."""
    project = Project(tmp_path, "rst", git=True)
    setup = "import os, sys; sys.path.insert(0, os.getcwd()); extensions += ['sphinx.ext.autodoc']"
    project.configure(setup, rules=[{"match": "legal*", "owner": "human"}])
    for text, message, own in (("", "Edit", ""), (PARAGRAPH, TRAILER, ""), ("", "Edit", PARAGRAPH)):
        project.write("docs/depot.py", "")
        project.write("parts/a.txt", "")
        project.write(source, f'"""Ask us.\n\n{text}\n\n"""\n')
        project.write("docs/api.rst", ".. include:: ../parts/a.txt\n\n.. automodule:: depot\n")
        project.page("legal", page_of(("Terms", f"{TERMS}\n\n{own}")))
        commit(project.root, f"Edit\n\n{message}")
    page = project.path("legal")
    cold, whole, warm = (project.check(*paths)["findings"] for paths in ([page], [], [page]))
    assert cold == whole == warm
    assert len(cold) == 1


def test_a_changed_page_is_checked_where_another_includes_it(mkdocs_project):
    project = mkdocs_project
    project.configure("markdown_extensions: [pymdownx.snippets]\n")
    project.page("part", UNSETTLED[0])
    project.page("guide", page_of(("Retry", '--8<-- "docs/part.md"')))
    project.measured("guide", {"Retry": UNSETTLED})
    shutil.rmtree(project.root / ".stability-cache")
    assert project.codes("--changed", "docs/part.md") == ["model-text"]


def test_what_is_no_page_is_an_error(mkdocs_project):
    for name in ("mkdocs.yml", "docs/guid.md"):
        result = mkdocs_project.cli("check", name)
        assert (result.code, "is not a page" in result.stderr) == (2, True)


def test_changed_files_of_any_kind(mkdocs_project):
    project = mkdocs_project
    project.page("guide", page_of(("Retry", UNSETTLED[0])))
    project.measured("guide", {"Retry": UNSETTLED})
    project.write("app.py", "")
    assert project.codes() == ["model-text"]
    assert project.codes("--changed", "docs/index.md", "app.py") == []
    for name in ("docs/guide.md", "mkdocs.yml", "docs/.stability/guide.md.yml"):
        assert project.codes("--changed", name, "app.py") == ["model-text"]
    (project.docs / "guide.md").unlink()
    assert project.codes("--changed", "app.py") == ["record-orphaned"]
