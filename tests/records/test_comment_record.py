"""The older record, which is an HTML comment."""

import pytest

from tests.support.drafts import BY_A_PERSON, SETTLED
from tests.support.pages import SETUP, comment_record, guide, page_of

HUMAN = "retry: stability=0.61 verdict=HUMAN"
FREE = "retry: stability=0.95 verdict=MODEL-DRAFT / HUMAN-APPROVE"
RECORD = comment_record(HUMAN, "Install: stability=0.95 verdict=MODEL-DRAFT / HUMAN-APPROVE")


@pytest.fixture
def site(mkdocs_project):
    mkdocs_project.page("guide", guide())
    mkdocs_project.write("docs/guide.record.md", RECORD)
    return mkdocs_project


def test_it_is_read_in_all_three_places_and_never_published(project):
    text = guide(retry=f"{BY_A_PERSON}\n\n### Added\n\nMore.")
    project.page("inside", f"{text}\n{RECORD}")
    project.page("beside", text)
    project.write("docs/beside.record.md", RECORD)
    project.page("folder/only", text)
    project.write("docs/folder/record.md", RECORD)
    for page in ("inside", "beside", "folder/only"):
        assert project.verdicts(page) == {
            "guide": "UNMEASURED",
            "install": "MODEL-DRAFT",
            "retry": "HUMAN",
            "added": "UNMEASURED",
        }
    result = project.build()
    assert result.code == 0, result.output
    assert result.output.count("holds no drafts") == 3
    published = project.published()
    assert [name for name in published if "record" in name] == []
    # Sphinx copies each page's source as it is.
    leaks = [name for name, text in published.items() if "samples_per_section" in text]
    assert [name for name in leaks if not name.startswith("_sources/inside")] == []
    assert "0.61" in project.html("folder/only")


@pytest.mark.parametrize("name", ["gone.record.md", "record.md"])
def test_a_file_that_fits_no_page_is_reported(either_project, name):
    either_project.write(f"docs/{name}", RECORD + comment_record(FREE))
    [finding] = either_project.check()["findings"]
    assert (finding["code"], finding["path"]) == ("record-orphaned", f"docs/{name}")


def test_a_real_page_may_be_called_record(mkdocs_project):
    mkdocs_project.page("dns/record", "# Record\n\nA name and an address.\n")
    assert mkdocs_project.verdicts("dns/record") == {"record": "UNMEASURED"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (comment_record("retry: stability=0.61 verdict=HUMANE"), "is not of the form"),
        (comment_record("retry: HUMAN"), "is not of the form"),
        (comment_record(HUMAN).replace("-->", ""), "no closing"),
        (comment_record("<<<<<<< ours", HUMAN, "=======", FREE, ">>>>>>> x"), "merge conflict"),
        (f"<<<<<<< ours\n{RECORD}=======\n{comment_record(FREE)}>>>>>>> x\n", "merge conflict"),
    ],
    ids=["verdict", "row", "unclosed", "conflict inside", "conflict around"],
)
@pytest.mark.parametrize("path", ["docs/guide.record.md", "docs/folder/record.md"])
def test_a_damaged_one_is_a_finding(site, path, text, cause):
    site.page("folder/only", guide())
    site.write(path, text)
    [finding] = site.check()["findings"]
    assert (finding["code"], finding["path"]) == ("record-unreadable", path)
    assert cause in finding["message"]


@pytest.mark.parametrize(
    "text",
    [
        comment_record(HUMAN, FREE),
        comment_record(FREE, HUMAN),
        comment_record(HUMAN) + comment_record(FREE.capitalize()),
        f"<!-- draft-stability record {HUMAN} -->",
    ],
    ids=["first", "last", "two comments", "one line"],
)
def test_no_human_row_is_passed_over(site, text):
    site.write("docs/guide.record.md", text)
    assert site.verdicts("guide")["retry"] == "HUMAN"


def test_its_verdict_is_sticky_until_released(site):
    site.measured("guide", {"Retry": SETTLED})
    assert site.verdicts("guide")["retry"] == "HUMAN"
    site.measured("guide", {"Retry": SETTLED}, "--release")
    assert site.verdicts("guide")["retry"] == "MODEL-DRAFT"


@pytest.mark.parametrize("approved", [False, True])
def test_a_renamed_heading_is_a_finding_until_forgotten(site, approved):
    if approved:
        site.decide("approve", "guide", "retry")
    site.page("guide", page_of(("Install", SETUP), ("Again", BY_A_PERSON)))
    assert site.codes() == ["record-orphaned"]
    site.decide("forget", "guide", "retry")
    assert site.codes() == []
