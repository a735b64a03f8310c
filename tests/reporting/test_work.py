"""The order of work, and `answer`."""

import re
import shlex
from dataclasses import replace

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.records.editor import editing
from draft_stability.records.model import State, Statement
from draft_stability.sources.citations import CitedText
from tests.support.drafts import INSTALL, TERMS
from tests.support.reports import QUESTIONS, asking, traced_guide
from tests.support.sites import run_cli
from tests.support.tracing import is_tracing, trace_reply

PAGE = "# Guide\n\n## Retries\n\nAn upload is tried 3 times.\n"


@pytest.fixture
def asked(either_project):
    either_project.page("guide", PAGE)
    either_project.configure(publish_questions=True)
    either_project.measured("guide", {"retries": asking(*QUESTIONS)})
    return either_project


def model(prompt):
    if is_tracing(prompt):
        return trace_reply(prompt, {"An upload is tried 3 times.": "TRIES = 5"})
    return asking(QUESTIONS[0])[0] if "OPEN:" in prompt else "NONE"


def questions(project):
    return [row["text"] for row in project.cli("report", "--format", "json").json["questions"]]


def answer(project, *flags):
    return project.cli("answer", f"{project.path('guide')}#retries", "--reason", "Five.", *flags)


def test_work_comes_in_order_each_with_its_command(story):
    project = story.project
    story.person(PAGE, "guide")
    story.agent(TERMS)
    project.write("limits.py", "TRIES = 5\n")
    story.configure(
        rules=[
            {"match": "terms*", "owner": "human"},
            {"match": "guide*", "sources": ["limits.py"]},
        ],
        backend={"callable": f"{__name__}:model"},
    )
    story.person()
    assert project.cli("measure", "docs/guide.md#retries").code == 0
    site = load_site(story.root)
    with editing(site) as editor:
        section = site.pages["guide.md"].sections[1]
        cited = (CitedText("limits.py", "TRIES = 7").cite(1, 1),)
        found = Statement("An upload is tried 3 times.", State.CONTRADICTED, "", cited, "TRIES = 7")
        editor.put(section, replace(editor.entry(section), statements=(found,)))
    project.write("limits.py", "TRIES = 7\n")
    result = project.cli("report")
    verbs = [line.split()[2] for line in result.stdout.splitlines() if line.startswith("    $ ")]
    assert (result.code, verbs) == (0, ["dismiss", "approve", "answer", "measure"])


def test_the_site_says_what_the_code_bears_out_and_how_much_is_not_traced(mkdocs_project):
    project = mkdocs_project
    project.configure(rules=[{"match": "**", "sources": ["limits.py"]}])
    assert "None of the" in project.cli("report").stdout
    traced_guide(project)
    counts = {"sections": 2, "traced": 1, "supported": 1, "contradicted": 1, "people": 1}
    found = project.cli("report", "--format", "json").json
    [page] = [page for page in found["pages"] if page["name"] == "guide.md"]
    assert page["trace"] == {**counts, "outdated": 0}
    text = project.cli("report").stdout
    assert "1 borne out by the code, 1 contradicted, 1 known only to people" in text
    assert re.search(r"\$ draft-stability verify docs/guide.md --fix --agent \w+\n$", text)

    command = shlex.split(found["unsourced"][0]["command"])[1:]
    assert project.cli(*command).code == 0
    project.write("limits.py", "TRIES = 4\n\n\nSIZE = 9\n")
    found = project.cli("report", "--format", "json").json
    trace = found["totals"]["trace"]
    assert (trace["traced"], trace["supported"], trace["outdated"], trace["people"]) == (0, 0, 1, 1)
    assert found["unsourced"] == []


def test_a_suggested_command_closes_just_its_question_from_any_folder(asked, tmp_path):
    rows = run_cli("report", "--format", "json", "-f", asked.root, cwd=tmp_path).json["questions"]
    result = run_cli(*shlex.split(rows[0]["command"])[1:], cwd=tmp_path)
    assert result.stdout == f"Closed: {QUESTIONS[0]}\n", result.output
    assert questions(asked) == [f"In 'Retries': {QUESTIONS[1]}"]


def test_an_answer_outlasts_measuring_and_leaves_the_verdict(asked):
    assert answer(asked).code == 0
    new = "Who gets the alarm?"
    asked.measured("guide", {"retries": asking(QUESTIONS[0].lower(), new)})
    assert questions(asked) == [f"In 'Retries': {new}"]
    assert answer(asked).code == 0
    assert (questions(asked), asked.verdicts("guide")["retries"]) == ([], "HUMAN")
    asked.measured("guide", {"retries": [INSTALL] * 3})
    assert asked.verdicts("guide")["retries"] == "HUMAN"
    assert asked.entries("guide")["retries"]["answers"][0] == {
        "question": QUESTIONS[0],
        "reason": "Five.",
    }


def test_the_banner_drops_a_closed_question(asked):
    assert answer(asked, "--text", "how many").code == 0
    assert asked.build().code == 0
    assert [question in asked.html("guide") for question in QUESTIONS] == [False, True]


def test_words_that_no_question_holds_change_nothing(asked):
    before = asked.stored()
    result = answer(asked, "--text", "timeout")
    assert (result.code, asked.stored()) == (2, before)
    assert "has no open question or statement that holds 'timeout'" in result.stderr
