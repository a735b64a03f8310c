"""Precedence and inheritance."""

import pytest

from tests.support.drafts import BY_A_PERSON, NEARLY_SETTLED, SETTLED, UNSETTLED
from tests.support.pages import guide, with_guide

HUMAN, EXEMPT = {"owner": "human"}, {"exempt": True}


def pin(keys):
    return f"<!-- stability: {{{keys}}} -->\n\n" if keys else ""


@pytest.mark.parametrize(
    ("rules", "above", "own", "verdict"),
    [
        ([], "", "", "MODEL-DRAFT"),
        ([], "", "owner: human", "HUMAN"),
        ([], "", "exempt: true", "EXEMPT"),
        ([], "", "exempt: true, owner: human", "HUMAN"),
        ([], "owner: human", "", "HUMAN"),
        ([], "owner: human", "exempt: true", "HUMAN"),
        ([], "owner: human", "owner: measured", "HUMAN"),
        ([], "exempt: true", "", "EXEMPT"),
        ([], "exempt: true", "owner: human", "HUMAN"),
        ([HUMAN], "", "exempt: true", "HUMAN"),
        ([HUMAN, EXEMPT], "", "", "HUMAN"),
        ([HUMAN, {"contact": "@example/docs"}], "", "", "HUMAN"),
        ([EXEMPT], "", "", "EXEMPT"),
        ([EXEMPT], "", "owner: human", "HUMAN"),
        ([EXEMPT], "", "exempt: false", "MODEL-DRAFT"),
        ([EXEMPT, {"exempt": False}], "", "", "MODEL-DRAFT"),
    ],
)
def test_a_pin_beats_an_exemption_beats_a_measurement(mkdocs_project, rules, above, own, verdict):
    site = mkdocs_project
    site.configure(rules=[{"match": "guide.md", **keys} for keys in rules])
    site.page("guide", f"# Guide\n\n{pin(above)}## Install\n\n{pin(own)}Text.\n")
    site.measured("guide", {"Install": SETTLED})
    assert site.verdicts("guide")["install"] == verdict


def test_a_pin_does_not_reach_its_neighbours(mkdocs_project):
    mkdocs_project.page("guide", guide(install=pin("owner: human")))
    verdicts = mkdocs_project.verdicts("guide")
    assert verdicts == {"guide": "UNMEASURED", "install": "HUMAN", "retry": "UNMEASURED"}


def test_an_exempt_section_may_hold_model_text(mkdocs_project):
    assert with_guide(mkdocs_project, retry=pin("exempt: true") + UNSETTLED[0]).codes() == []


@pytest.mark.parametrize(
    ("drafts", "verdict"),
    [(UNSETTLED, "HUMAN"), (NEARLY_SETTLED, "MODEL-OUTLINE"), (SETTLED, "UNMEASURED")],
)
def test_only_later_subheadings_inherit_and_only_protection(mkdocs_project, drafts, verdict):
    site = mkdocs_project
    site.page("guide", "# Guide\n## Retry\n### Old\n")
    site.measured("guide", {"Retry": drafts}, "--scorer", "shingle")
    site.page("guide", "# Guide\n## Retry\n### Old\n### New\n#### Deep\n## Next\n")
    for _ in ("as edited", "after another import"):
        found = site.verdicts("guide")
        assert [found[key] for key in ("new", "deep")] == [verdict] * 2
        assert [found[key] for key in ("old", "next")] == ["UNMEASURED"] * 2
        site.measured("guide", {"Retry": drafts}, "--scorer", "shingle")


def test_a_new_subheading_is_no_way_around_the_gate(project):
    with_guide(project).page("guide", guide(retry=f"{BY_A_PERSON}\n\n### More\n\n{UNSETTLED[0]}"))
    project.measured("guide", {"More": SETTLED})
    [finding] = project.check()["findings"]
    assert (finding["code"], finding["section"]) == ("model-text", "more")


def test_a_pin_below_empty_front_matter_covers_the_page(mkdocs_project):
    mkdocs_project.page("legal", "---\n---\n<!-- stability: {owner: human} -->\n\n# Legal\n")
    assert mkdocs_project.verdicts("legal")["legal"] == "HUMAN"
