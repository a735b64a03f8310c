"""When a measurement is stale."""

from dataclasses import replace
from pathlib import Path

import pytest

from draft_stability.config.options import read_options
from draft_stability.config.rules import Settings
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.inputs import UNREADABLE, Freshness, site_inputs
from draft_stability.sources.library import SourceLibrary
from tests.support.drafts import SETTLED

CODE = "def send(chunk):\n    tries = 5\n    return [chunk] * tries\n"
OPTIONS = read_options({"backend": {"command": ["model"]}}, Path("mkdocs.yml"))


def library(root):
    return SourceLibrary(Paths(root / "mkdocs.yml", root / "docs"))


def changed(root, recorded, options=OPTIONS, sources=("auto",), cited=()):
    page = Page("guide.md", root / "docs/guide.md", ())
    freshness = Freshness(library(root), options)
    return freshness.changed_inputs(recorded, (), page, Settings(sources=sources), cited)


@pytest.mark.parametrize(
    ("code", "sources", "expected"),
    [
        (CODE.replace("= 5", "= 7"), ("auto",), ("sources",)),
        (f"# Sending.\n{CODE}".replace("[chunk]", "(chunk,)"), ("auto",), ()),
        (CODE, (), ()),
        (CODE, ("other.py",), ("sources",)),
        (None, ("auto",), (UNREADABLE,)),
    ],
    ids=["cited line", "other lines", "no sources set", "no longer a source", "docs alone"],
)
def test_only_cited_lines_count(tmp_path, code, sources, expected):
    file = tmp_path / "src/send.py"
    file.parent.mkdir()
    file.write_text(CODE)
    (tmp_path / "other.py").write_text("OTHER = 1\n")
    cited = [CitedCode(library(tmp_path)).cite("src/send.py", 2, 2)]
    if code:
        file.write_text(code)
    else:
        file.unlink()
        file.parent.rmdir()
    assert changed(tmp_path, {"sources": "any"}, sources=sources, cited=cited) == expected


@pytest.mark.parametrize(
    ("then", "now", "expected"),
    [(5, 3, ()), (3, 3, ()), (3, 5, ("settings",)), (5, 7, ("settings",))],
)
def test_five_drafts_do_where_three_are_asked_for(tmp_path, then, now, expected):
    recorded = site_inputs(replace(OPTIONS, samples=then))
    assert changed(tmp_path, recorded, replace(OPTIONS, samples=now)) == expected


def test_whole_files_go_stale_by_their_code_and_not_their_comments(mkdocs_project):
    project = mkdocs_project
    project.write("send.py", CODE)
    project.page("guide", "# Sending\n\nChunks are sent.\n")
    project.configure(rules=[{"match": "**", "sources": ["send.py"]}])
    project.measured("guide", {"Sending": SETTLED})
    project.write("send.py", f"# Sending.\n\n{CODE}")
    assert "stale" not in project.notices()
    project.write("send.py", CODE.replace("= 5", "= 7"))
    assert "stale" in project.notices()
