"""The example shows what its README says it shows, in both hosts."""

import json
import shutil
from pathlib import Path

import pytest

from draft_stability.model.verdicts import Verdict
from tests.support.history import commit
from tests.support.sites import run_cli, run_module

EXAMPLE = Path(__file__).parents[1] / "example-site"
HOSTS = ("mkdocs", "sphinx")


@pytest.fixture
def example(tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "example")
    commit(copy)
    return copy


@pytest.mark.parametrize("host", HOSTS)
def test_passes_the_gate(example, host):
    result = run_cli("check", "--format", "json", cwd=example / host)
    assert (result.code, result.json) == (0, {"findings": [], "notices": []})


@pytest.mark.parametrize("host", HOSTS)
def test_shows_every_verdict(example, host):
    rows = run_cli("status", "--format", "json", cwd=example / host).json["sections"]
    verdicts = {row["id"]: Verdict(row["verdict"]) for row in rows}
    assert set(verdicts.values()) == set(Verdict)
    assert verdicts["retries"] is verdicts["terms-of-use"] is Verdict.HUMAN
    assert verdicts["file-size"] is Verdict.MODEL_OUTLINE
    assert verdicts["ownership-overview"] is Verdict.EXEMPT
    assert [row["id"] for row in rows if row["approved"]] == ["configuration"]


def test_a_pasted_draft_fails_both_builds(example):
    result = run_module("demo_fail", cwd=example)
    assert result.code == 0, result.output
    assert "uploads.md:" in result.stdout
    assert "uploads.rst:" in result.stdout


def test_the_demo_verifies_reports_and_refuses(example, tmp_path):
    before = {path: path.read_bytes() for path in example.rglob("*.md")}
    report = tmp_path / "out/report.html"
    result = run_module("demo_agent", report, cwd=example)
    assert result.code == 0, result.output
    said = " ".join(result.stdout.split())
    assert all(verdict in said for verdict in ("MODEL-DRAFT", "MODEL-OUTLINE", "HUMAN"))
    assert 'supported: "Anything up to 512 MB is accepted." (../src/upload.py:8)' in said
    assert "+ A file of more than 512 MB is skipped. Fixed." in said
    assert "[model-binding-sentence]" in said
    assert "refused this edit" in said and "@example/legal" in said
    assert "Our support team" in report.read_text(encoding="utf-8")
    assert before == {path: path.read_bytes() for path in before}


def test_the_demo_fails_if_the_edit_is_let_through(example, tmp_path):
    config = example / "mkdocs/mkdocs.yml"
    config.write_text(config.read_text().replace("owner: human, ", ""))
    result = run_module("demo_agent", tmp_path / "report.html", cwd=example)
    assert result.code == 1 and "did not refuse" in result.stderr


@pytest.mark.parametrize("name", ["index", "uploads"])
def test_fixtures_hold_the_present_sources(name):
    fixture = json.loads((EXAMPLE / "drafts" / f"{name}.json").read_text(encoding="utf-8"))
    assert fixture["sources"].keys() == fixture["sections"].keys()
    for files in fixture["sources"].values():
        assert files == {file: (EXAMPLE / file).read_text(encoding="utf-8") for file in files}
