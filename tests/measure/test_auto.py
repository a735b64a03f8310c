"""Measuring from cited code: what is skipped, and what makes a record stale."""

import shutil

import pytest

from tests.support.history import commit, git
from tests.support.measuring import measuring

CODE = """RETRY_LIMIT = 5


def retry_upload(chunk):
    return [chunk] * RETRY_LIMIT


def paint(wall):
    return "blue"
"""
DRAFT = "The `retry_upload` function sends a chunk again, up to the retry limit of 5 times."
PAGE = "# Guide\n\n## Retries\n\nCall `retry_upload` in our secret way.\n"


@pytest.fixture
def site(mkdocs_project, server):
    server.respond = measuring(DRAFT, {"Call `retry_upload` in our secret way.": "RETRY_LIMIT = 5"})
    mkdocs_project.write("src/upload.py", CODE)
    mkdocs_project.page("guide", PAGE)
    commit(mkdocs_project.root)
    return mkdocs_project


def measured(site, server, sources="auto"):
    rule = {"match": "guide.md", "sources": sources}
    site.configure(backend=server.backend(), rules=[rule])
    return site.cli("measure", "--format", "json").json


def test_bare_headings_are_skipped(site, server):
    result = measured(site, server)
    assert [row["id"] for row in result["sections"]] == ["retries"]
    assert result["skipped"]["with only a heading"] == 1


@pytest.mark.parametrize("sources", ["auto", "src/**"])
def test_only_a_change_to_the_code_that_it_rests_on_makes_it_stale(site, server, sources):
    measured(site, server, sources)
    site.write("src/upload.py", f"# Uploads.\n\n\n{CODE.replace('blue', 'red')}")
    (site.root / "src/net").mkdir()
    git(site.root, "mv", "src/upload.py", "src/net/upload.py")
    assert site.notices() == []
    site.write("src/net/upload.py", CODE.replace("= 5", "= 7"))
    assert site.notices() == ["stale"]


@pytest.mark.parametrize("is_tracked", [True, False])
def test_a_checkout_without_the_code_is_not_called_stale(site, server, is_tracked):
    measured(site, server)
    shutil.rmtree(site.root / "src")
    if not is_tracked:
        commit(site.root)
    status = site.cli("status").output
    assert "sources unreadable" in status and "stale" not in status
    assert "cannot be read here" in site.cli("explain", "docs/guide.md#retries").output


def test_a_deleted_file_is_a_change(site, server):
    measured(site, server)
    site.write("src/other.py", "COLOUR = 1\n")
    (site.root / "src/upload.py").unlink()
    commit(site.root)
    assert "stale (sources)" in site.cli("status").output


def test_generated_reference_is_skipped(site, server):
    site.page("guide", "# Guide\n\n::: upload\n")
    site.write("src/upload.py", 'def retry_upload():\n    """Send it again."""\n')
    measured(site, server)
    config = site.root / "mkdocs.yml"
    handler = "- mkdocstrings: {handlers: {python: {paths: [src]}}}"
    config.write_text(config.read_text().replace("- search", handler))
    site.record("guide").unlink(missing_ok=True)
    result = site.cli("measure", "--dry-run", "--format", "json").json
    assert (result["calls"], result["skipped"]["generated from docstrings"]) == (0, 2)
