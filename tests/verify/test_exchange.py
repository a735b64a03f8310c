"""The rounds of a trace, and which replies count."""

import pytest
import yaml

from draft_stability.verify.exchange import MAX_ROUNDS
from draft_stability.verify.prompts import parse_reply
from tests.support.sites import Project
from tests.support.tracing import trace_reply

SAYS = "A failed chunk is tried 5 times."
LOOK = "READ: src/upload.py:1-1"
SUPPORTED = f"SUPPORTED: {SAYS}\nSOURCE: src/upload.py:1"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, "mkdocs")


@pytest.fixture
def verify(project, server):
    """Run `verify` with these replies, of which the last is repeated."""

    def run(*replies, page=SAYS):
        def respond(request):
            reply = replies[min(len(server.requests), len(replies)) - 1]
            return reply(request["messages"][-1]["content"]) if callable(reply) else reply

        server.respond = respond
        project.write("src/upload.py", "RETRY_LIMIT = 5\nCHUNK = 8\n")
        project.page("guide", f"# Guide\n\n{page}\n")
        rules = [{"match": "guide.md", "sources": "auto"}]
        project.configure(backend=server.backend(retries=0), rules=rules)
        return project.cli("verify")

    return run


def stored(project):
    record = project.record("guide")
    entry = yaml.safe_load(record.read_text())["sections"]["guide"] if record.exists() else {}
    return [(found["text"], found["state"]) for found in entry.get("statements", ())]


def test_each_prompt_holds_the_exchange_so_far_and_a_second_run_is_free(verify, project, server):
    assert verify(LOOK, "DEF: CHUNK", SUPPORTED).code == 0
    first, _, last = server.prompts
    assert "RETRY_LIMIT" not in first
    assert "1|RETRY_LIMIT = 5" in last and "2|CHUNK = 8" in last
    assert stored(project) == [(SAYS, "supported")]
    assert project.cli("verify").code == 0 and len(server.requests) == 3


@pytest.mark.parametrize(
    "replies",
    [
        [SUPPORTED],
        [LOOK, SUPPORTED.replace(":1", ":2")],
        [LOOK, SUPPORTED.replace("5 times", "six times")],
        [LOOK],
        ["None of this matches the code: the limit is 3."],
        [""],
    ],
)
def test_a_model_that_cannot_keep_to_the_form_gets_no_result(verify, project, server, replies):
    result = verify(*replies)
    assert result.code == 2 and "stronger model" in result.stderr
    assert stored(project) == []
    assert len(server.requests) <= MAX_ROUNDS + 2


def test_a_faulty_result_is_sent_back_once(verify, project, server):
    assert verify(SUPPORTED, LOOK, SUPPORTED).code == 0
    assert "No SOURCE among the lines" in server.prompts[1]
    assert stored(project) == [(SAYS, "supported")]


def test_an_invented_statement_does_not_cost_the_others(verify, project):
    assert verify(LOOK, f"{SUPPORTED}\nUNSOURCED: Uploads are free.").code == 0
    assert stored(project) == [(SAYS, "supported")]


def test_a_sentence_that_stands_twice_is_contradicted_only_where_it_is_meant(verify, server):
    found = "CONTRADICTED: {}\nSOURCE: src/upload.py:1"
    page = "Downloads are retried. The limit is 3.\n\nSo are uploads. The limit is 3."
    replies = map(found.format, ("The limit is 3.", "So are uploads. The limit is 3."))
    result = verify(LOOK, *replies, page=page)
    assert "Stands twice" in server.prompts[2]
    assert "guide.md:5" in result.stdout and "guide.md:3" not in result.stdout


def test_a_long_table_is_covered_whole(verify, project, server):
    cells = [f"Option number {n} has a long and rather dull description" for n in range(150)]
    table = "| Option | Default |\n|---|---|\n" + "".join(f"| {cell} | 8 |\n" for cell in cells)
    facts = dict.fromkeys(cells, "CHUNK = 8")
    assert verify(lambda prompt: trace_reply(prompt, facts), page=table).code == 0
    assert [text for text, _ in stored(project)] == cells
    assert len(server.prompts) > 2 and all("Default" in prompt for prompt in server.prompts)


@pytest.mark.parametrize(
    "reply",
    [
        "SUPPORTED: It is **so**.\nSOURCE: a.py:1-3, 9, b c.py:4",
        "SUPPORTED: It is **so**.\nSOURCE: see `a.py#L1-3,9`; b c.py:4 (and nothing else)",
        "Here it is.\n```\n1. **Supported:** It is **so**.\r\n   **Source**: `a.py:1-3`, 9\n"
        "- SOURCE: b c.py:L4\n```",
    ],
)
def test_a_result_may_be_dressed_up(reply):
    [found] = parse_reply(reply, ["SUPPORTED"]).statements
    assert (found.text, found.places) == ("It is **so**.", ["a.py:1-3", "a.py:9", "b c.py:4"])
