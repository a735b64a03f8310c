"""Protection follows its section, or is a finding until someone ends it."""

import pytest

from tests.support.drafts import BY_A_PERSON, UNSETTLED
from tests.support.pages import SETUP, guide, page_of, with_guide

INSTALL, PASTED = ("Install", SETUP), UNSETTLED[0]
# The pages after the change (None is deleted), and where the HUMAN section is then.
CHANGES = {
    "renamed": ({"guide": page_of(INSTALL, ("Again", BY_A_PERSON))}, "guide#again"),
    "renamed and rewritten": ({"guide": page_of(INSTALL, ("Again", "New."))}, "guide#again"),
    "renamed and reordered": ({"guide": page_of(("Again", BY_A_PERSON), INSTALL)}, "guide#again"),
    "moved": (
        {"guide": page_of(INSTALL), "faq": page_of(("Retry", BY_A_PERSON), title="FAQ")},
        "faq#retry",
    ),
    "moved and renamed": (
        {"guide": page_of(INSTALL), "faq": page_of(("Again", BY_A_PERSON), title="FAQ")},
        "faq#again",
    ),
    "page renamed": ({"guide": None, "how/to": guide()}, "how/to#retry"),
    "page renamed and rewritten": ({"guide": None, "how": guide("New.", "New.")}, "how#retry"),
    "heading repeated": (
        {"guide": guide(install=f"{SETUP}\n\n### Retry\n\nRun the wizard again.")},
        "guide#guide/retry",
    ),
}


@pytest.fixture
def site(mkdocs_project):
    return with_guide(mkdocs_project)


def change(site, pages):
    for name, text in pages.items():
        if text is None:
            (site.root / site.path(name)).unlink()
        else:
            site.page(name, text)


def human_sections(site):
    rows = site.cli("status", "--format", "json").json["sections"]
    return [f"{row['page'][:-3]}#{row['id']}" for row in rows if row["verdict"] == "HUMAN"]


@pytest.mark.parametrize(("pages", "place"), CHANGES.values(), ids=CHANGES)
def test_protection_follows_and_follow_stores_it(site, pages, place):
    before = site.stored()
    change(site, pages)
    assert human_sections(site) == [place]
    report = site.check()
    assert report["findings"] == []
    assert {notice["code"] for notice in report["notices"]} == {"record-followed"}
    assert site.stored() == before
    assert site.cli("follow").code == 0
    page, key = place.split("#")
    assert site.entries(page)[key]["verdict"] == "HUMAN"
    assert site.check() == {"findings": [], "notices": []}


def test_a_renamed_heading_keeps_its_verdict_when_its_text_goes_under_a_subheading(site):
    change(site, {"guide": page_of(INSTALL, ("Again", f"{PASTED}\n\n### Limits\n\n{BY_A_PERSON}"))})
    assert human_sections(site) == ["guide#again", "guide#limits"]
    assert site.codes() == ["model-text"]


@pytest.mark.parametrize(
    "text",
    [
        f"# Guide\n\n## Setup\n\n{SETUP}\n\n### Limits\n\n{BY_A_PERSON}\n",
        f"# Guide\n\n## Install\n\n{SETUP}\n\n### Limits\n\n{BY_A_PERSON}\n",
        f"# Guide\n\n## Use\n\n### Install\n\n{SETUP}\n\n### Limits\n\n{BY_A_PERSON}\n",
        f"# Manual\n\n## Install\n\n{SETUP}\n\n## Limits\n\n{BY_A_PERSON}\n",
    ],
)
def test_another_heading_above_the_text_does_not_take_its_verdict(site, text):
    change(site, {"guide": text})
    assert human_sections(site) == ["guide#limits"]


def test_a_renamed_page_takes_its_drafts_along(site):
    change(site, {"guide": None, "how": guide(retry=PASTED)})
    assert site.codes() == ["model-text"]
    site.cli("follow")
    assert sorted(path.name for path in site.stored()) == ["how.md.drafts.json", "how.md.yml"]
    assert site.codes() == ["model-text"]


def test_importing_under_a_new_name_does_not_loosen(site):
    site.page("guide", page_of(INSTALL, ("Again", BY_A_PERSON)))
    site.measured("guide", {"Again": [PASTED] * 3})
    assert human_sections(site) == ["guide#again"]


@pytest.mark.parametrize(
    ("text", "section"), [(page_of(INSTALL), "Retry"), (None, "retry"), (None, None)]
)
def test_a_lost_section_is_a_finding_until_forgotten(site, text, section):
    change(site, {"guide": text})
    [finding] = site.check()["findings"]
    assert (finding["code"], finding["section"]) == ("record-orphaned", "retry")
    assert "draft-stability forget" in finding["message"]
    site.decide("forget", "guide", section, reason="The feature is gone")
    assert site.codes() == []
    assert "The feature is gone" in site.record("guide").read_text()


def test_importing_another_section_keeps_the_orphan(site):
    site.page("guide", page_of(INSTALL))
    site.measured("guide", {"Install": UNSETTLED})
    assert site.codes() == ["record-orphaned"]


def test_a_lost_unprotected_section_fails_nothing(site):
    site.page("guide", page_of(("Retry", BY_A_PERSON)))
    assert site.codes() == []


def test_forgetting_frees_one_section_and_keeps_its_drafts_as_evidence(site):
    site.page("guide", guide(retry=PASTED))
    site.decide("forget", "guide", "Retry")
    assert site.verdicts("guide")["retry"] == "UNMEASURED"
    assert site.verdicts("guide")["install"] == "MODEL-DRAFT"
    assert site.codes() == []
    site.configure(rules=[{"match": "guide.md", "owner": "human"}])
    assert site.codes() == ["model-text"]


def test_forgetting_never_overrides_a_pin(site):
    site.page("guide", guide(retry=f"<!-- stability: {{owner: human}} -->\n\n{PASTED}"))
    assert "stays HUMAN" in site.decide("forget", "guide", "retry").stdout
    assert site.codes() == ["model-text"]
