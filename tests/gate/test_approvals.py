"""A sign-off on a section's present text."""

import textwrap

import pytest

from tests.support.drafts import UNSETTLED
from tests.support.pages import SETUP, guide, with_guide

PASTED = UNSETTLED[0]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (PASTED, True),
        (textwrap.fill(PASTED, 40), True),
        (PASTED.replace("3", "4"), False),
        (PASTED.replace("retries", "never retries"), False),
        (f"{PASTED}\n\nThat is all.", False),
    ],
    ids=["same", "rewrapped", "number", "negation", "added"],
)
def test_an_approval_clears_findings_until_the_words_change(mkdocs_project, text, holds):
    site = with_guide(mkdocs_project, retry=PASTED)
    site.decide("approve", "guide", "Retry")
    site.page("guide", guide(retry=text))
    assert site.codes() == ([] if holds else ["model-text"])
    assert site.verdicts("guide")["retry"] == "HUMAN"


def test_an_approval_covers_no_other_section(mkdocs_project):
    site = with_guide(mkdocs_project, retry=PASTED)
    site.decide("approve", "guide", "retry")
    site.page("guide", guide(retry=f"{PASTED}\n\n### More\n\n{PASTED}"))
    assert [finding["section"] for finding in site.check()["findings"]] == ["more"]


def test_an_approval_survives_a_renamed_page(mkdocs_project):
    site = with_guide(mkdocs_project, retry=PASTED)
    site.decide("approve", "guide", "retry")
    (site.docs / "guide.md").rename(site.docs / "how.md")
    assert site.codes() == []


def test_require_approval_asks_for_a_current_one_on_model_drafts(either_project):
    site = with_guide(either_project)
    site.configure(require_approval=True)
    [finding] = site.check()["findings"]
    assert (finding["code"], finding["section"]) == ("approval-required", "install")
    site.decide("approve", "guide", "install")
    assert site.codes() == []
    site.page("guide", guide(install=f"{SETUP} Then restart."))
    [finding] = site.check()["findings"]
    assert "changed since @example/docs approved" in finding["message"]
