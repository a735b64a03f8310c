"""What a mark says of who wrote the text."""

import pytest

from draft_stability.config.labels import LABELS
from draft_stability.hosts import verdicts_only
from tests.support.drafts import BINDING, INSTALL, NEARLY_SETTLED, PARAGRAPH, TERMS, UNSETTLED
from tests.support.history import TRAILER, git
from tests.support.marks import marks_of
from tests.support.pages import guide, page_of, with_guide

MODEL, MAYBE = LABELS["text_model"], LABELS["text_possibly_model"]
UNSTATED, UNKNOWN = LABELS["text_unstated"], LABELS["text_unknown"]
DECLARED = "<!-- stability: {written_by: model} -->\n\nSome words."


def line_of(project, page, section, **more):
    mark = marks_of(project, page, **more)[section]
    return f"{mark.warning} {mark.summary}".strip()


def without_and_with_disclose(story, page="terms", section="terms"):
    lines = []
    for disclose in (False, True):
        story.configure(disclose=disclose)
        lines.append(line_of(story.project, page, section))
    return lines


def squash(story):
    story.person(TERMS)
    story.person(f"{TERMS}\n\n{PARAGRAPH}", message=f"Add (#12)\n\n* Draft\n\n  {TRAILER}\n\n* Fix")


def test_text_with_no_evidence_is_never_called_a_persons(story):
    story.person(TERMS)
    assert without_and_with_disclose(story) == [UNSTATED, UNKNOWN]


def test_a_finding_always_shows(any_story):
    any_story.agent(TERMS)
    assert without_and_with_disclose(any_story) == [MODEL, MODEL]


def test_baselined_text_gets_the_very_mark_of_unknown_text_unless_disclosed(story):
    story.person(PARAGRAPH, page="terms-2")
    story.agent(TERMS)
    assert story.project.cli("baseline").code == 0
    assert marks_of(story.project, "terms") == marks_of(story.project, "terms-2")
    assert without_and_with_disclose(story) == [UNSTATED, MODEL]


def test_approved_text_names_who_approved_it(story):
    story.agent(TERMS)
    story.project.decide("approve", "terms", "terms")
    approved = "Approved by @example/docs."
    assert without_and_with_disclose(story) == [approved, f"{MODEL} {approved}"]


def test_text_in_a_free_section_shows_only_if_disclosed(story):
    story.agent(TERMS, page="notes")
    assert without_and_with_disclose(story, "notes") == [UNSTATED, MODEL]


def test_a_squash_only_may_hold_model_text(story):
    squash(story)
    assert without_and_with_disclose(story) == [MAYBE, MAYBE]
    for options, line in (({}, UNSTATED), ({"fail_on": ["squashed-model-text"]}, MAYBE)):
        story.configure(squashes="notice", **options)
        assert line_of(story.project, "terms", "terms") == line


def test_pasted_drafts_are_disclosed_whatever_the_verdict(mkdocs_project):
    site = with_guide(mkdocs_project, install=INSTALL, retry=UNSETTLED[0])
    assert [line_of(site, "guide", name) for name in ("install", "retry")] == [UNSTATED, MODEL]
    site.configure(disclose=True)
    assert line_of(site, "guide", "install") == MODEL


@pytest.mark.parametrize(("disclose", "shown"), [(False, ""), (True, MODEL)])
def test_what_an_outline_allows_shows_only_if_disclosed(mkdocs_project, disclose, shown):
    mkdocs_project.page("guide", page_of(("Limits", "Keep files small.")))
    mkdocs_project.measured("guide", {"Limits": NEARLY_SETTLED}, "--scorer", "shingle")
    mkdocs_project.page("guide", page_of(("Limits", NEARLY_SETTLED[0].removeprefix(BINDING))))
    mkdocs_project.configure(disclose=disclose)
    assert marks_of(mkdocs_project, "guide")["limits"].warning == shown


def test_a_build_that_cannot_look_does_not_say_that_nothing_is_known(story, tmp_path):
    story.configure(disclose=True)
    story.agent(TERMS)
    story.person()
    assert line_of(story.project, "terms", "terms", gate=verdicts_only) == UNSTATED
    git(tmp_path, "clone", "--depth", "1", story.root.as_uri(), "shallow")
    story.project.root = tmp_path / "shallow"
    assert line_of(story.project, "terms", "terms") == UNSTATED


def test_disclosing_changes_no_report_and_a_second_build_finds_all_in_the_cache(story):
    def cached():
        files = (story.root / ".stability-cache").glob("[mah]*/*")
        return {path: path.stat().st_mtime_ns for path in files}

    def logged():
        lines = story.project.build(strict=False).output.split("\n")
        return [line for line in lines if line.endswith("]")]

    with_guide(story.project)
    story.agent(TERMS)
    without = logged()
    story.configure(disclose=True)
    assert logged() == without != []
    before = cached()
    logged()
    assert cached() == before != {}


@pytest.mark.parametrize("badges", ["all", "measured", "none"])
@pytest.mark.parametrize("banners", ["all", "measured", "none"])
def test_declared_text_shows_while_any_mark_does(mkdocs_project, badges, banners):
    mkdocs_project.page("guide", page_of(("Notes", DECLARED)))
    mkdocs_project.configure(badges=badges, banners=banners)
    mark = marks_of(mkdocs_project, "guide", gate=verdicts_only)["notes"]
    assert mark.is_empty == (badges == banners == "none")
    assert (LABELS["declared"] in mark.as_text()) == (banners != "none")
    assert ("holds model text" in mark.as_text()) == (banners == "none" != badges)


def test_declared_text_above_the_title_shows(mkdocs_project):
    mkdocs_project.page("guide", f"{DECLARED}\n\n# Guide\n")
    assert marks_of(mkdocs_project, "guide")["_top"].warning == LABELS["declared"]


def test_sphinx_rewrites_a_page_when_only_the_evidence_changes(sphinx_project):
    def shows_model_text():
        site.build(strict=False)
        return MODEL in site.html("guide")

    site = with_guide(sphinx_project)
    site.page("guide", guide(retry=UNSETTLED[0]))
    assert shows_model_text()
    assert site.cli("baseline").code == 0
    assert not shows_model_text()
