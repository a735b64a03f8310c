"""An editor that has only some pages keeps to their files, and guesses nothing."""

from dataclasses import replace

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.records.changes import answered
from draft_stability.records.editor import editing
from draft_stability.records.model import Draft
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import working_in
from tests.support.drafts import BY_A_PERSON
from tests.support.pages import SETUP, page_of, with_guide


def answer_on_guide_alone(project):
    with working_in(project.root):
        site = load_site(None)
    page = site.pages["guide.md"]
    with editing(replace(site, pages={page.name: page}, is_whole=False)) as editor:
        section = page.sections[-1]
        editor.put(section, answered(editor.entry(section), ["Why?"], "By law"))
        editor.keep_drafts(page.name, [Draft(section.id, "One more draft.")])


def test_other_files_are_neither_read_nor_written(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.write("docs/.stability/other.md.yml", "{")
    site.write("docs/.stability/other.md.drafts.json", "{")
    before = site.stored()
    answer_on_guide_alone(site)
    changed = [path.name for path, content in site.stored().items() if content != before[path]]
    assert sorted(changed) == ["guide.md.drafts.json", "guide.md.yml"]
    assert site.entries("guide")["retry"]["answers"] == [{"question": "Why?", "reason": "By law"}]
    assert site.codes() == ["record-unreadable"] * 2


def test_an_entry_whose_section_went_to_an_unread_page_is_not_given_to_another(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.page("guide", page_of(("Install", SETUP), ("Prices", "Ask sales.")))
    site.page("faq", page_of(("Retry", BY_A_PERSON), title="FAQ"))
    before = site.stored()
    with pytest.raises(StabilityError, match="No record was changed"):
        answer_on_guide_alone(site)
    assert site.stored() == before
