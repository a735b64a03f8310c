"""Verdicts from the trace and the drafts together, and the way from a question to a draft."""

import itertools

import pytest

from tests.support.history import commit
from tests.support.measuring import is_drafting, measuring

CODE = """RETRY_LIMIT = 5


def retry_upload(chunk):
    return [chunk] * RETRY_LIMIT


def paint(wall):
    return "blue"
"""
DRAFT = "The `retry_upload` function sends a chunk again, up to the retry limit of 5 times."
TRIED = "A chunk is tried five times."
PROMISE = "We promise that no upload is ever lost in transit."
CHEAP = "It is cheaper than any rival."
FACTS = {TRIED: "* RETRY_LIMIT", PROMISE: None, CHEAP: None}
PAUSE = "How many seconds is the pause?"
TARGET = "docs/guide.md#retries"


@pytest.fixture
def site(mkdocs_project, server):
    server.respond = measuring(DRAFT, FACTS)
    mkdocs_project.write("src/upload.py", CODE)
    mkdocs_project.write("src/clock.py", "PAUSE_SECONDS = 9\n")
    mkdocs_project.configure(backend=server.backend())
    write(mkdocs_project, TRIED)
    commit(mkdocs_project.root)
    return mkdocs_project


def write(site, *sentences):
    site.page("guide", f"# Guide\n\n## Retries\n\n{' '.join(sentences)}\n")


def verdict(site, *flags):
    result = site.cli("measure", *flags)
    assert result.code == 0, result.output
    return site.verdicts("guide")["retries"]


def explained(site):
    return site.cli("explain", TARGET, "--format", "json").json


def drafting(server):
    return list(filter(is_drafting, server.prompts))


def asking(*questions):
    return DRAFT + "\n\n" + "\n".join(f"OPEN: {question}" for question in questions)


@pytest.mark.parametrize(
    ("sentences", "expected", "drafts"),
    [
        ([TRIED], "MODEL-DRAFT", 3),
        ([TRIED, PROMISE], "MODEL-OUTLINE", 3),
        ([TRIED, PROMISE, CHEAP], "HUMAN", 0),
    ],
)
def test_the_share_of_unsourced_statements_bounds_it(site, server, sentences, expected, drafts):
    write(site, *sentences)
    assert (verdict(site), len(drafting(server))) == (expected, drafts)
    assert site.cli("measure", "--format", "json").json["sections"] == []


def test_a_section_that_gains_its_first_facts_is_measured_again(site, server):
    server.respond = measuring(lambda prompt: DRAFT if is_drafting(prompt) else "NONE", FACTS)
    write(site, "Read on.")
    assert verdict(site) == "UNMEASURED"
    write(site, PROMISE)
    assert verdict(site) == "HUMAN"


def test_the_drafter_sees_the_cited_definition_alone(site, server):
    verdict(site)
    [prompt] = set(drafting(server))
    assert "def retry_upload(chunk):" in prompt
    assert "paint" not in prompt and TRIED not in prompt


def test_a_long_definition_is_cut_to_its_header_and_the_cited_lines(site, server):
    filler = "".join(f"    step_{n} = prepare_the_chunk(chunk, {n})\n" for n in range(130))
    site.write("src/upload.py", CODE.replace("    return [", f"{filler}    return ["))
    verdict(site)
    [prompt] = set(drafting(server))
    assert all(part in prompt for part in ("def retry_upload", "step_129", "* RETRY_LIMIT"))
    assert "step_60" not in prompt


@pytest.mark.parametrize("commands", [("verify", "measure"), ("measure", "verify")])
def test_a_trace_is_paid_for_once(site, server, commands):
    for command in commands:
        assert site.cli(command).code == 0
    assert len(server.prompts) == 2 + 3


def test_a_dry_run_and_the_tally_cover_tracing_and_drafting(site, server):
    expected = site.cli("measure", "--dry-run", "--format", "json").json
    assert expected["calls"] >= 5 and not server.requests and not site.record("guide").exists()
    assert site.cli("measure", "--format", "json").json["calls"] == len(server.requests) == 5
    assert site.cli("measure", "--dry-run", "--force", "--format", "json").json["calls"] == 0


@pytest.mark.parametrize(
    ("found", "expected"),
    [("PAUSE_SECONDS", "MODEL-DRAFT"), ("UNNEEDED", "MODEL-DRAFT"), ("UNSOURCED", "HUMAN")],
)
def test_a_question_counts_only_if_it_is_needed_and_a_look_up_fails(site, server, found, expected):
    server.respond = measuring(asking(PAUSE), FACTS, {"pause": found})
    assert (verdict(site), len(drafting(server))) == (expected, 3)
    result = site.cli("draft", TARGET)
    assert (result.code, result.stdout) == ((2, "") if expected == "HUMAN" else (0, f"{DRAFT}\n"))


def test_one_bad_reply_is_asked_for_again(site, server):
    replies = iter([""])
    server.respond = measuring(lambda prompt: next(replies, DRAFT), FACTS)
    assert (verdict(site), len(drafting(server))) == ("MODEL-DRAFT", 4)


def test_drafts_that_only_ask_what_is_not_needed_protect_nothing(site, server):
    replies = iter([DRAFT])
    server.respond = measuring(
        lambda prompt: next(replies, f"OPEN: {PAUSE}"), FACTS, {"pause": "UNNEEDED"}
    )
    assert verdict(site) == "UNMEASURED"


def test_an_answered_question_that_is_asked_again_stays_closed(site, server):
    server.respond = measuring(asking(PAUSE), FACTS)
    verdict(site)
    site.cli("answer", TARGET, "--reason", "Nine.")
    assert verdict(site) == "MODEL-DRAFT"


def test_one_question_in_three_wordings_is_listed_once(site, server):
    wordings = itertools.cycle(
        [
            "How many seconds is the pause between two attempts?",
            "How long is the pause between retries, in seconds?",
            "What pause, in seconds, follows a failure?",
        ]
    )
    server.respond = measuring(lambda prompt: asking(next(wordings), "Who is on call?"), FACTS)
    verdict(site)
    assert len(explained(site)["record"]["open_questions"]) == 2


def test_answering_every_question_lets_the_next_run_free_the_section(site, server):
    def draft(prompt):
        return DRAFT if "Nine." in prompt else asking(PAUSE, "Who is on call?")

    server.respond = measuring(draft, FACTS)
    assert verdict(site) == "HUMAN"
    commit(site.root)
    assert "draft-stability answer" in explained(site)["next"][0]
    site.cli("answer", TARGET, "--text", "pause", "--reason", "Nine.")
    assert verdict(site) == "HUMAN"
    assert f"{PAUSE} Answer: Nine." in drafting(server)[-1]
    assert "measure" in site.cli("answer", TARGET, "--reason", "Whoever deploys it.").stdout
    assert "draft-stability measure" in explained(site)["next"][0]
    assert verdict(site) == "MODEL-DRAFT"
    assert [it["action"] for it in explained(site)["record"]["releases"]] == ["answers"]
    assert site.cli("check", "--base", "HEAD").code == 0
    assert site.cli("draft", TARGET).stdout == f"{DRAFT}\n"


def test_a_vouched_statement_is_sourced_and_stays_from_the_drafter(site, server):
    write(site, TRIED, PROMISE)
    assert verdict(site) == "MODEL-OUTLINE"
    rows = [(it["line"], it["state"], it["sources"]) for it in explained(site)["statements"]]
    assert rows == [(5, "supported", ["src/upload.py:5"]), (5, "unsourced", [])]
    assert f'unsourced: "{PROMISE}"' in site.cli("explain", TARGET).stdout
    site.cli("answer", TARGET, "--text", "ever lost", "--reason", "The contract says so.")
    assert verdict(site) == "MODEL-DRAFT"
    assert "The contract says so." in drafting(server)[-1]
    assert not any("ever lost" in prompt for prompt in drafting(server))


def test_only_release_frees_a_statement_that_a_later_trace_supports(site, server):
    write(site, TRIED, PROMISE)
    verdict(site)
    server.respond = measuring(DRAFT, {**FACTS, PROMISE: "def retry_upload"})
    site.configure(backend=server.backend(model="openai/other"))
    assert verdict(site) == "MODEL-OUTLINE"
    assert verdict(site, "--force", "--release") == "MODEL-DRAFT"
    assert {it["state"] for it in explained(site)["statements"]} == {"supported"}


def test_a_section_still_to_be_written_is_drafted_from_a_look_up(site, server):
    replies = iter(["DEF: paint", "SUPPORTED: walls are blue\nSOURCE: src/upload.py:9"])
    server.respond = lambda request: next(replies, "The `paint` function makes a wall blue.")
    write(site, "<!-- stability: {brief: Say what painting does.} -->")
    assert verdict(site) == "MODEL-DRAFT"
    assert "def paint" in server.prompts[-1] and "RETRY_LIMIT" not in server.prompts[-1]


def test_a_section_that_nothing_bears_out_is_not_left_to_a_model(site, server):
    write(site, "Read on.")
    server.respond = lambda request: "NONE"
    result = site.cli("measure", "--format", "json")
    assert result.code == 0 and result.json["sections"] == []
    assert result.json["skipped"]["with no code found"] == 1


@pytest.mark.parametrize(
    ("label", "expected"),
    [("UNNEEDED", "MODEL-DRAFT"), ("RETRY_LIMIT", "HUMAN"), ("UNSOURCED", "HUMAN")],
)
def test_a_dispute_protects_unless_the_section_does_not_need_it(site, server, label, expected):
    write(site, TRIED)
    waits = itertools.cycle(("2", "2", "30"))

    def draft(prompt):
        return f"{DRAFT} The pause between tries is {next(waits)} seconds."

    server.respond = measuring(draft, FACTS, {"Which holds": label})
    assert verdict(site) == expected
