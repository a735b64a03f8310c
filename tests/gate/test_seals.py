"""Sealed sections must equal their last approval, with no history to go by."""

import pytest
import yaml

from tests.support.drafts import PARAGRAPH, TERMS

SEALED = [{"match": "terms*", "sealed": True}]
FEES = "## Fees\n\nYou recieve no bill for `storage`.\n\n"
PARTS = f"## Parts\n\n{PARAGRAPH}\n\n"
PAGE = f"# Terms\n\n{TERMS}\n\n{FEES}{PARTS}"
SIGN_OFF = ("--by", "Legal", "--reason", "Read")


def sealed(project, page=PAGE):
    project.configure(rules=SEALED)
    project.page("terms", page)
    project.decide("approve", "terms")
    return project


def broken(project):
    findings = project.check()["findings"]
    assert {finding["code"] for finding in findings} <= {"seal-broken"}
    return [finding["section"] for finding in findings]


def test_a_seal_needs_an_approval(project):
    project.page("terms", PAGE.replace("## Fees", "## Fees\n<!-- stability: {sealed: true} -->"))
    assert broken(project) == ["fees"]
    project.decide("approve", "terms", "fees")
    assert broken(project) == []


CHANGES = {
    "number": ("30", "14", ["terms"]),
    "spelling": ("recieve", "receive", ["fees"]),
    "punctuation": ("returns.", "returns!", ["terms"]),
    "case": ("Customers", "CUSTOMERS", ["terms"]),
    "code": ("`storage`", "`Storage`", ["fees"]),
    "heading": ("## Fees", "## Fees!", ["fees"]),
    "deleted section": (FEES, "", ["fees"]),
    "new subheading": (PARTS, f"{PARTS}### Bolts\n", ["bolts"]),
    "order": (FEES + PARTS, PARTS + FEES, ["fees"]),
    "wrapping": ("lost parcel", "lost\nparcel", []),
    "emphasis": ("lost parcel", "*lost* parcel", []),
}


@pytest.mark.parametrize("name", CHANGES)
def test_what_breaks_a_seal_and_what_mends_it(either_project, name):
    old, new, sections = CHANGES[name]
    sealed(either_project).page("terms", PAGE.replace(old, new))
    assert broken(either_project) == sections
    if name == "deleted section":
        either_project.decide("forget", "terms", "fees")
    else:
        either_project.decide("approve", "terms")
    assert broken(either_project) == []


def test_a_strict_build_agrees_with_approve(project):
    link = ":doc:`guide`" if project.host == "rst" else "[the guide](guide.md)"
    page = f'{PAGE}See "it" -- in {link}...\n'
    project.configure(rules=SEALED)
    path = project.page("terms", page)
    path.write_text(path.read_text().replace("``guide``", "`guide`"))
    project.decide("approve", "terms")
    flags = ["--no-directory-urls"] * (project.host == "mkdocs")
    result = project.build(*flags)
    assert result.code == 0, result.output
    path.write_text(path.read_text().replace("recieve", "receive"))
    result = project.build()
    assert result.code != 0
    assert "seal-broken" in result.output


def test_an_approval_in_the_first_format_still_holds(either_project):
    path = sealed(either_project).record("terms")
    record = yaml.safe_load(path.read_text())
    for entry in record["sections"].values():
        entry["approval"] = {key: entry["approval"][key] for key in ("by", "reason", "text")}
    path.write_text(yaml.safe_dump({**record, "format": 1}, sort_keys=False))
    assert broken(either_project) == []
    either_project.page("terms", PAGE.replace("30", "14"))
    assert broken(either_project) == ["terms"]


def test_approve_takes_sections_pages_and_folders(either_project):
    project = either_project
    project.configure(rules=[*SEALED, {"match": "legal/*", "sealed": True}])
    project.page("terms", PAGE)
    for name in ("terms-old", "legal/privacy", "legal/cookies"):
        project.page(name, f"# Notice\n\nThis is {name}.\n")
    terms = project.path("terms")
    targets = f"{terms}#fees", f"{terms}#parts", project.path("terms-old"), "docs/legal"
    assert project.cli("approve", *targets, *SIGN_OFF).code == 0
    assert broken(project) == ["terms"]


def test_one_wrong_target_approves_nothing(mkdocs_project):
    mkdocs_project.page("terms", PAGE)
    assert mkdocs_project.cli("approve", "docs/terms.md", "docs/no.md", *SIGN_OFF).code == 2
    assert mkdocs_project.stored() == {}


def rewrite_records(project, *pages):
    """Run the commands that an agent may run, and that write records."""
    assert project.cli("follow").code == 0
    for page in pages:
        title = "Terms" if page.startswith("terms") else "Guide"
        project.measured(page, {title: [PARAGRAPH] * 3})


def test_only_an_approval_of_a_swapped_section_records_its_place(either_project):
    project = sealed(either_project)
    project.page("terms", PAGE.replace(FEES + PARTS, PARTS + FEES))
    rewrite_records(project, "terms")
    project.decide("approve", "terms", "terms")
    assert broken(project) == ["fees"]
    project.decide("approve", "terms", "fees")
    assert broken(project) == []


@pytest.mark.parametrize("verb", ["approve", "forget"])
@pytest.mark.parametrize("target", ["guide", "terms-annex"])
def test_a_seal_holds_through_a_move_to_another_page(either_project, target, verb):
    project = sealed(either_project)
    project.page("terms", PAGE.replace(PARTS, ""))
    project.page(target, f"# {target.split('-')[0].title()}\n\n{PARTS}")
    assert "parts" in broken(project)
    rewrite_records(project, target)
    assert "parts" in broken(project)
    project.decide(verb, target, "parts")
    assert "parts" not in broken(project)


def test_a_section_that_is_moved_back_is_whole_again(mkdocs_project):
    project = sealed(mkdocs_project)
    project.page("terms", PAGE.replace(PARTS, ""))
    project.page("guide", f"# Guide\n\n{PARTS}")
    rewrite_records(project)
    project.page("terms", PAGE)
    project.page("guide", "# Guide\n")
    assert broken(project) == []
    rewrite_records(project)
    assert broken(project) == []


@pytest.mark.parametrize(
    ("name", "page", "sections"),
    [
        ("terms-of-sale", PAGE, []),
        ("terms-of-sale", PAGE.replace(FEES + PARTS, PARTS + FEES), ["fees"]),
        ("sale", PAGE, ["terms", "fees", "parts"]),
    ],
    ids=["still sealed", "reordered too", "out of its rule"],
)
def test_a_renamed_page(mkdocs_project, name, page, sections):
    project = sealed(mkdocs_project)
    (project.root / project.path("terms")).unlink()
    project.page(name, page)
    project.page("terms-annex", "")
    assert broken(project) == sections
    rewrite_records(project)
    assert broken(project) == sections


def test_a_subheading_cannot_leave_a_sealed_heading(either_project):
    project, bolts = either_project, f"### Bolts\n\n{PARAGRAPH}\n\n"
    page = "# Terms\n\n## Fees\n<!-- stability: {{sealed: true}} -->\n\nNone.\n\n{}## Parts\n\n{}"
    project.page("terms", page.format(bolts, ""))
    project.decide("approve", "terms")
    project.page("terms", page.format("", bolts))
    assert broken(project) == ["bolts"]
