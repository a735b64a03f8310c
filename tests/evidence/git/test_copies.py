"""Text that came from elsewhere in the repository, or only looks as if it did."""

import pytest

from draft_stability.text.files import paragraphs_of
from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import Story

HELP = "Seconds to wait for the courier before the van leaves"
SOURCES = {
    "depot/cli.py": 'option("--wait", help="{}")\n',
    "depot/wait.py": 'def wait():\n    """\n    {}.\n    """\n',
    "src/main.rs": "/// {}\nwait: u32,\n",
    "schema.json": '{{"wait": {{"description": "{}"}}}}\n',
}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("by", ["person", "agent"])
def test_a_string_keeps_its_author_when_an_agent_copies_it(story, name, by):
    story.person(TERMS)
    story.project.write(name, SOURCES[name].format(HELP))
    getattr(story, by)()
    (story.root / name).unlink()
    story.agent(f"{TERMS}\n\n{HELP}.")
    assert story.quotes() == ([] if by == "person" else [f"{HELP}."])


@pytest.mark.parametrize("shape", ["{}", "`wait`\n: {}", "| | |\n|-|-|\n| `wait` | {} |"])
@pytest.mark.parametrize("text", ["Longest wait", HELP])
def test_an_agent_may_generate_a_page_from_a_persons_strings(story, shape, text):
    story.project.write("cli.py", f"option(help='{text}')\n")
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n{shape.format(text)}")
    assert story.quotes() == []


@pytest.mark.parametrize(
    "after", [HELP.replace("Seconds", "Minutes"), HELP.partition(" before")[0]]
)
@pytest.mark.parametrize("by", ["person", "agent"])
def test_a_regenerated_edit_is_its_authors(story, after, by):
    story.project.write("cli.py", f'option(help="{HELP}")\n')
    story.person(HELP)
    story.project.write("cli.py", f'option(help="{after}")\n')
    getattr(story, by)()
    story.agent(after)
    assert len(story.quotes()) == (by == "agent")


def test_only_what_an_agent_adds_to_a_copy_is_quoted(story):
    story.project.write("cli.py", f'option(help="{HELP}")\n')
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n{HELP}, at most ninety.")
    assert [finding["quote"] for finding in story.findings()] == ["at most ninety"]


def test_a_persons_later_copy_does_not_excuse_the_agent(story):
    story.person(TERMS)
    story.agent(PARAGRAPH, "guide")
    story.project.write("depot.py", f'"""{PARAGRAPH}"""\n')
    story.person()
    story.agent(f"{TERMS}\n\n{PARAGRAPH}")
    assert story.quotes() == [PARAGRAPH]


def test_a_phrase_in_the_code_does_not_excuse_an_edit(story):
    story.project.write("depot.py", "# Vans come back within 14 days of its dispatch, we hope.\n")
    story.person(TERMS)
    story.agent(TERMS.replace("30", "14"))
    assert len(story.quotes()) == 1


def test_an_agent_may_copy_a_persons_page_to_a_docstring(tmp_path):
    story = Story(tmp_path / "project", "rst")
    setup = "import os, sys; sys.path.insert(0, os.getcwd()); extensions += ['sphinx.ext.autodoc']"
    story.project.configure(setup, rules=[{"match": "terms*", "owner": "human"}])
    story.project.write("docs/depot.py", '"""Ask us."""\n')
    story.write(PARAGRAPH, "guide")
    story.person(".. automodule:: depot")
    story.project.write("docs/depot.py", f'"""Ask us.\n\n{PARAGRAPH}\n\n{HELP}.\n"""\n')
    story.agent()
    assert story.quotes() == [f"{HELP}."]


def test_a_docstring_keeps_its_author_in_any_quotes(tmp_path):
    story = Story(tmp_path / "project", "rst")
    setup = "import os, sys; sys.path.insert(0, os.getcwd()); extensions += ['sphinx.ext.autodoc']"
    story.project.configure(setup, rules=[{"match": "terms*", "owner": "human"}])
    code = "def stop():\n    {}\n\n\ndef send():\n    {}\n".format
    stop, send = "Set the van to ``'idle'`` for the night.", "'Parcels take {} days.'".format
    story.project.write("docs/depot.py", code(f'"{stop}"', send(30)))
    story.person(".. automodule:: depot\n   :members:")
    story.project.write("docs/depot.py", code(f'"""{stop}"""', send(14)))
    story.agent()
    assert story.quotes() == ["Parcels take 14 days."]


def test_only_doc_comments_are_a_programs_prose():
    source = "#: Days to wait.\nDAYS = 3  # an odd number\n"
    assert [text for _, text in paragraphs_of("depot.py", source)] == ["Days to wait."]


@pytest.mark.parametrize("committed", [True, False])
def test_a_persons_sentence_may_be_like_an_agents_elsewhere(story, committed):
    pattern = "See the section on {} for more details of how to {} this in your project.".format
    story.agent(pattern("parcels", "weigh"), "guide")
    story.person(TERMS)
    (story.person if committed else story.write)(f"{TERMS}\n\n{pattern('vans', 'book')}")
    assert story.quotes() == []


def test_a_persons_edit_takes_no_words_from_a_sentence_that_they_delete_elsewhere(story):
    story.person("Depot names considered for this van")
    story.agent("List of depot names that were considered for this route", "guide")
    story.write("Gone.", "guide")
    story.person("List of depot names considered for loading vans on this route")
    assert story.quotes() == []


def test_a_long_run_of_an_agents_words_is_found_inside_a_persons_sentence(story):
    run = "the depot opens a trace and calls the driver on the same day"
    story.agent(f"If a van is late, {run}.", "guide")
    story.person(f"{TERMS}\n\nWhen we lose sight of your parcel {run}, free of charge.")
    assert [finding["quote"].strip("… ,") for finding in story.findings()] == [run]


@pytest.mark.parametrize("name", ["docs/.stability/notes.txt", "notes/old.record.md"])
def test_words_in_our_own_records_are_not_a_persons(story, name):
    story.project.write(name, f"{HELP}.\n")
    story.person(TERMS)
    story.agent(f"{TERMS}\n\n{HELP}.")
    assert story.quotes() == [f"{HELP}."]
