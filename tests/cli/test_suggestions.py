"""A suggested command works when it is pasted in the same folder."""

import json
import re
import shlex

import pytest

from tests.support.drafts import UNSETTLED
from tests.support.pages import comment_record, guide, with_guide
from tests.support.sites import Project, run_cli, run_module

BELOW = ("-f", "web/mkdocs.yml")


@pytest.fixture
def site(tmp_path):
    """A site in `web/`, which a command in the folder above does not find by itself."""
    return Project(tmp_path / "web", "mkdocs")


def suggested(text, verb):
    return re.search(rf"draft-stability {verb} [^\n\[]*", text)[0]


def paste(folder, text, verb):
    result = run_cli(*shlex.split(suggested(text, verb))[1:], cwd=folder)
    assert result.code == 0, result.output
    return result


def checked(site):
    return run_cli("check", *BELOW, cwd=site.root.parent).stdout


def test_approve_reaches_the_right_one_of_two_sites(site, tmp_path):
    Project(tmp_path, "mkdocs")
    with_guide(site, retry=UNSETTLED[0])
    assert " -f " not in site.cli("check", "-f", "mkdocs.yml").stdout
    approved = paste(tmp_path, checked(site), "approve").stdout
    assert re.match(r'Approved guide.md#retry \(HUMAN, \d+ words\)\.\n  "The client', approved)
    assert site.codes() == []


def test_follow(site, tmp_path):
    with_guide(site).page("guide", guide().replace("## Retry", "## Retries"))
    paste(tmp_path, checked(site), "follow")
    assert site.notices() == []


def test_prune(site, tmp_path):
    with_guide(site, retry=UNSETTLED[0]).cli("baseline")
    site.page("guide", guide())
    paste(tmp_path, checked(site), "baseline")
    assert site.notices() == []


def test_forget_as_baseline_suggests_it(site, tmp_path):
    with_guide(site).page("guide", "# Guide\n")
    left = run_cli("baseline", *BELOW, cwd=tmp_path).stdout
    paste(tmp_path, left, r"forget(?=.*#retry)")
    assert site.codes() == []


def test_import(site, tmp_path):
    site.page("guide", guide())
    site.write("docs/guide.record.md", comment_record("Retry: stability=0.3 verdict=HUMAN"))
    (tmp_path / "FIXTURE").write_text(json.dumps({"sections": {"Retry": UNSETTLED}}))
    paste(tmp_path, checked(site), "import")
    assert site.notices() == []


def test_measure(site, tmp_path):
    site.write("client.py", "RETRIES = 3\n")
    keys = {"match": "guide.md", "sources": ["client.py"]}
    site.configure(rules=[keys], backend={"command": ["unused"]})
    with_guide(site).configure(rules=[{**keys, "brief": "New."}], backend={"command": ["unused"]})
    paste(tmp_path, suggested(checked(site), "measure") + " --dry-run", "measure")
    text = run_cli("explain", *BELOW, "web/docs/index.md:1", cwd=tmp_path).stdout
    assert "`draft-stability measure -f web/mkdocs.yml`" in text


def test_a_conflict_names_resolve_with_the_config(site, tmp_path):
    with_guide(site).record("guide").write_text("<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    error = run_cli("follow", *BELOW, cwd=tmp_path).stderr
    assert suggested(checked(site), "resolve") == "draft-stability resolve -f web/mkdocs.yml"
    assert "draft-stability resolve" in error
    assert "guide.md.yml" in run_cli("resolve", *BELOW, cwd=tmp_path).output


@pytest.mark.parametrize(
    ("host", "build"),
    [("mkdocs", ("mkdocs", "build", *BELOW)), ("rst", ("sphinx", "web/docs", "web/site"))],
)
def test_a_build_suggests_its_own_config(tmp_path, host, build):
    site = with_guide(Project(tmp_path / "web", host), retry=UNSETTLED[0])
    paste(tmp_path, run_module(*build, cwd=tmp_path).output, "approve")
    assert site.codes() == []
