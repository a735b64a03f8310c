"""How a commit's sentences are divided into findings."""

from tests.support.drafts import PARAGRAPH, TERMS

EDITED = TERMS.replace("30", "14").replace("two members", "one member")


def test_edits_to_one_paragraph_are_one_finding_that_names_each(story):
    story.person(TERMS)
    story.agent(EDITED)
    [finding] = story.findings()
    assert finding["message"].count("Before: ") == 2
    assert 'After: "Customers must report a lost parcel within 14 days' in finding["message"]
    assert 'Before: "Each claim is read by two members of the support team."' in finding["message"]


def test_edits_to_different_paragraphs_each_have_their_line(story):
    story.person(TERMS.replace(". ", ".\n\n"))
    story.agent(EDITED.replace(". ", ".\n\n"))
    assert [finding["line"] for finding in story.findings()] == [3, 7]


def test_two_commits_to_one_paragraph_are_two_findings(story):
    story.person(TERMS)
    first = story.agent(TERMS.replace("30", "14"))
    second = story.agent(EDITED)
    assert {finding["commit"] for finding in story.findings()} == {first[:12], second[:12]}


def test_an_edited_sentence_is_not_quoted_with_the_agents_own(story):
    story.person(TERMS)
    story.agent(f"{TERMS.replace('30', '14')} {PARAGRAPH}")
    assert {finding["quote"] for finding in story.findings()} == {PARAGRAPH, "14"}


def test_text_that_a_section_shows_twice_is_reported_once(story):
    story.configure(extra="markdown_extensions: [pymdownx.snippets]")
    story.project.write("note.md", TERMS)
    story.person('--8<-- "note.md"\n\nOnce more:\n\n--8<-- "note.md"')
    story.project.write("note.md", TERMS.replace("30", "14"))
    story.agent()
    [finding] = story.findings()
    assert finding["message"].startswith("Model-written change")
    assert finding["message"].count("within 14 days") == 1
    assert finding["message"].count("within 30 days") == 1


def test_an_edited_heading_is_no_part_of_the_first_paragraph(story):
    story.person(f"# Terms for 30 days\n\n{TERMS}\n")
    story.agent(f"# Terms for 14 days\n\n{TERMS.replace('30', '14')}\n")
    assert [finding["line"] for finding in story.findings()] == [1, 3]


def test_a_change_keeps_the_bracket_that_it_closes(story):
    story.person(TERMS)
    story.agent(TERMS.replace("its dispatch", "its dispatch or loss (if earlier)"))
    [finding] = story.findings()
    assert finding["quote"] == "or loss (if earlier)"


def test_the_sentence_before_is_the_persons_after_two_edits(story):
    story.person("Parcels to the islands are N/A in Winter, whatever they weigh.")
    story.agent("Parcels to the islands are free in Winter, whatever they weigh.")
    story.agent("Parcels to the islands are slow in Winter, whatever they weigh.")
    [finding] = story.findings()
    assert 'Before: "Parcels to the islands are N/A in Winter, whatever' in finding["message"]
