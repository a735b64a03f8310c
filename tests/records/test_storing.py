"""What an import writes, and what a second one may change."""

import errno
import json
import os

import jsonschema
import pytest
import yaml

from draft_stability.records.formats import SCHEMA_DIR
from tests.support.drafts import NEARLY_SETTLED, SETTLED, UNSETTLED
from tests.support.pages import guide, page_of, with_guide

DRAFTS = {"HUMAN": UNSETTLED, "MODEL-OUTLINE": NEARLY_SETTLED, "MODEL-DRAFT": SETTLED}
SHINGLE = ("--scorer", "shingle")


@pytest.fixture
def site(mkdocs_project):
    return with_guide(mkdocs_project)


def test_a_record_fits_the_published_schema(site):
    site.decide("approve", "guide", "retry")
    site.decide("forget", "guide", "install")
    record = yaml.safe_load(site.record("guide").read_text())
    jsonschema.validate(record, json.loads((SCHEMA_DIR / "record.schema.json").read_text()))
    assert record["format"] == 3
    assert record["sections"]["retry"]["verdict"] == "HUMAN"
    assert len(record["sections"]["retry"]["divergent"]) > 0


@pytest.mark.parametrize("flags", [(), ("--release",)])
@pytest.mark.parametrize("drafts", [UNSETTLED, SETTLED], ids=["same", "looser"])
def test_importing_the_same_again_changes_no_byte(site, drafts, flags):
    site.measured("guide", {"Install": SETTLED, "Retry": drafts}, *flags)
    before = site.stored()
    site.measured("guide", {"retry": drafts, "install": SETTLED}, *flags)
    assert site.stored() == before


@pytest.mark.parametrize("title", ["404", "No", "null", "1.5", "设置", "Установка", "a: b", "C#x"])
def test_any_heading_survives_the_record(mkdocs_project, title):
    mkdocs_project.page("guide", page_of((title, UNSETTLED[0])))
    mkdocs_project.measured("guide", {title: UNSETTLED})
    assert mkdocs_project.codes() == ["model-text"]


def test_a_full_disk_leaves_the_old_files_whole(site, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = site.stored()
    monkeypatch.setattr(os, "fsync", full)
    result = site.import_drafts("guide", {"Install": UNSETTLED})
    assert (result.code, site.stored()) == (2, before)
    assert "guide.md" in result.stderr and "No space left" in result.stderr


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("HUMAN", "MODEL-DRAFT", "HUMAN"),
        ("HUMAN", "MODEL-OUTLINE", "HUMAN"),
        ("MODEL-OUTLINE", "MODEL-DRAFT", "MODEL-OUTLINE"),
        ("MODEL-DRAFT", "MODEL-OUTLINE", "MODEL-OUTLINE"),
        ("MODEL-OUTLINE", "HUMAN", "HUMAN"),
    ],
)
def test_a_verdict_tightens_freely_and_loosens_on_release(mkdocs_project, first, second, kept):
    site = mkdocs_project
    site.page("guide", guide())
    site.measured("guide", {"Retry": DRAFTS[first]}, *SHINGLE)
    result = site.measured("guide", {"Retry": DRAFTS[second]}, *SHINGLE)
    assert site.verdicts("guide")["retry"] == kept
    assert ("--release" in result.stdout) == (kept != second)
    site.measured("guide", {"Retry": DRAFTS[second]}, *SHINGLE, "--release")
    assert site.verdicts("guide")["retry"] == second
    assert ("releases" in site.entries("guide")["retry"]) == (kept != second)


def test_earlier_drafts_stay_evidence(site):
    site.measured("guide", {"Retry": SETTLED})
    site.page("guide", guide(retry=UNSETTLED[0]))
    assert site.codes() == ["model-text"]


def test_importing_excuses_no_text_that_the_page_already_holds(mkdocs_project):
    assert with_guide(mkdocs_project, retry=UNSETTLED[0]).codes() == ["model-text"]


def test_importing_again_with_the_draft_as_its_source_excuses_nothing(site):
    site.page("guide", guide(retry=UNSETTLED[0]))
    site.measured("guide", {"Retry": UNSETTLED}, sources={"Retry": {"a.txt": UNSETTLED[0]}})
    assert site.codes() == ["model-text"]


def test_importing_one_section_leaves_the_others_and_their_approval(site):
    site.decide("approve", "guide", "install")
    before = site.entries("guide")
    site.measured("guide", {"Install": SETTLED})
    assert site.entries("guide") == before


@pytest.mark.parametrize("harm", ["delete", "alter"])
def test_lost_drafts_are_a_finding_until_they_are_back(site, harm):
    [path] = (site.docs / ".stability").glob("*.json")
    if harm == "delete":
        path.unlink()
    else:
        path.write_text(path.read_text().replace("failed upload", "lost upload"))
    assert site.codes() == ["drafts-missing"]
    assert with_guide(site).codes() == []
