from draft_stability.gate.provenance import GAP, outline_of
from tests.support.drafts import INSTALL, SETTLED, UNSETTLED


def explained(project, drafts):
    project.import_drafts("guide", {"Guide": drafts})
    result = project.cli("explain", f"{project.path('guide')}#Guide")
    assert result.code == 0, result.output
    return result.stdout


def test_a_human_section_shows_claims_and_questions_but_no_draft(mkdocs_project):
    drafts = [f"{draft}\n\nOPEN: Which errors are retried?" for draft in UNSETTLED]
    text = explained(mkdocs_project, drafts)
    rows = [line.split(maxsplit=1) for line in text.split("\n") if " times" in line]
    assert sorted(number for number, _ in rows) == ["#1", "#2", "#3"]
    assert all(("3", "5", "7")[int(number[1]) - 1] in says for number, says in rows)
    assert text.count("Which errors are retried?") == 1
    assert "Answer each question: draft-stability answer" in text
    assert "spool folder" not in text


def test_a_settled_section_offers_a_draft(mkdocs_project):
    text = explained(mkdocs_project, SETTLED)
    assert INSTALL in text
    assert "identical" in text


def test_an_outline_section_says_what_the_drafts_differ_on(mkdocs_project):
    extras = [
        "Proxies need a trusted certificate, a fixed address and generous socket buffers.",
        "Upgrades replace binaries overnight while keeping cached artifacts untouched.",
        "Operators watch progress through dashboards, pager alerts and weekly summaries.",
    ]
    text = explained(mkdocs_project, [f"{INSTALL} {extra}" for extra in extras])
    assert "MODEL-OUTLINE" in text
    differences = text.split("Only some have:")[1].split("\n")[0]
    assert all(extra in differences for extra in extras)
    assert "Unpack the archive" not in differences


def test_an_outline_leaves_binding_sentences_to_a_person():
    draft = (
        "## Sizes\n\nUploads are queued. Each may be\n5 MB.\n\n1. Pick a file.\n2. It must be text."
    )
    assert (
        outline_of(draft) == f"## Sizes\n\nUploads are queued. {GAP}\n\n1. Pick a file.\n2. {GAP}"
    )
