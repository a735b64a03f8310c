"""`verify`, `dismiss`, and `contradicted` in later checks."""

import pytest

from tests.support.history import TRAILER, commit
from tests.support.server import completion

CODE = """RETRY_LIMIT = 5


def retry_upload(chunk):
    return [chunk] * RETRY_LIMIT


def paint(wall):
    return "blue"
"""
WRONG = "A failed chunk is tried **3 times**."
PAGE = (
    f"# Guide\n\n## Retries\n\nCall `retry_upload` for it.\n\n{WRONG}\n\n## Walls\n\nUse `paint`.\n"
)
PAIR = "PAGE: A failed chunk is tried 3 times.\nSOURCE: `RETRY_LIMIT  = 5`"


@pytest.fixture
def site(either_project, server):
    server.respond = lambda request: PAIR if "failed chunk" in str(request) else "NONE"
    either_project.write("src/upload.py", CODE)
    either_project.page("guide", PAGE)
    rule = {"match": "guide.*", "sources": "auto", "owner": "human"}
    either_project.configure(backend=server.backend(retries=0), rules=[rule], git=True)
    commit(either_project.root)
    return either_project


def contradictions(site, *flags):
    return site.cli("verify", "--format", "json", *flags).json["contradictions"]


def test_a_false_statement_is_named_with_its_line_until_either_quote_changes(site, server):
    [found] = contradictions(site)
    assert (found["id"], found["line"]) == ("retries", site.line_of("guide", "failed chunk"))
    source = found["source"], found["source_line"], found["source_text"]
    assert source == ("src/upload.py", 1, "RETRY_LIMIT = 5")
    assert len(server.requests) == len(set(server.prompts)) == 3
    site.write("src/upload.py", f"# Uploads.\n{CODE}")
    [notice] = site.check()["notices"]
    assert notice["code"] == "contradicted"
    assert "src/upload.py:2" in notice["message"]
    site.write("src/upload.py", CODE.replace("= 5", "= 50"))
    assert site.notices() == []
    site.write("src/upload.py", CODE)
    site.page("guide", PAGE.replace("3 times", "13 times"))
    assert site.notices() == []
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "replies",
    [
        [PAIR, "NONE"],
        [PAIR, PAIR.replace("A failed chunk is tried 3 times.", "Call `retry_upload` for it.")],
        [PAIR.replace("3 times", "4 times")] * 2,
        [PAIR.replace("= 5", "= 6")] * 2,
    ],
    ids=["found once", "another statement", "invented statement", "invented line"],
)
def test_only_real_quotes_that_both_askings_give_count(site, server, replies):
    server.respond = lambda request: replies[len(server.requests) - 1]
    assert contradictions(site, f"{site.path('guide')}#retries") == []


@pytest.mark.parametrize("reply", ["Looks good to me!", completion(PAIR, "length"), (500, {})])
def test_a_useless_reply_clears_nothing(site, server, reply):
    contradictions(site)
    site.page("guide", PAGE.replace("for it", "for that"))
    server.respond = lambda request: reply
    assert site.cli("verify").code == 2
    assert site.notices() == ["contradicted"]


def test_a_false_alarm_stays_dismissed_and_only_a_person_may_dismiss_it(site):
    assert site.cli("verify").code == 1
    commit(site.root)
    site.decide("dismiss", "guide", "retries", reason="The caller stops at 3.")
    assert (site.cli("verify").code, site.notices()) == (0, [])
    commit(site.root, f"Edit\n\n{TRAILER}")
    assert site.codes("--base", "HEAD~") == ["agent-override"]


def test_a_dry_run_calls_nothing(site, server):
    planned = site.cli("verify", "--dry-run", "--format", "json").json
    assert (planned["calls"], server.requests, site.stored()) == (2, [], {})


@pytest.mark.parametrize(
    ("code", "page", "changed", "verified"),
    [
        (f"# Uploads.\n\n{CODE}", PAGE, [], 0),
        (CODE.replace("= 5", "= 7"), PAGE, ["retries"], 1),
        (CODE.replace("def paint", "def coat"), PAGE, ["walls"], None),
        (CODE, PAGE.replace("Use `paint`", "Never use `paint`"), [], 1),
    ],
    ids=["comment", "constant", "renamed", "text"],
)
def test_a_base_limits_the_work_to_what_changed(site, code, page, changed, verified):
    site.write("src/upload.py", code)
    site.page("guide", page)
    notices = site.check("--base", "HEAD")["notices"]
    assert [it["section"] for it in notices if it["code"] == "source-changed"] == changed
    planned = site.cli("verify", "--base", "HEAD", "--dry-run", "--format", "json").json
    assert verified in (None, planned["sections"])


def test_changed_code_is_named_by_its_line_until_the_section_is_approved(site):
    def messages():
        notices = site.check("--base", "HEAD")["notices"]
        return [it["message"] for it in notices if it["code"] == "source-changed"]

    site.write("src/upload.py", CODE.replace("= 5", "= 7"))
    line = CODE[: CODE.index("= 5")].count("\n") + 1
    [message] = messages()
    assert f"src/upload.py:{line})" in message
    site.decide("approve", "guide", "retries")
    assert messages() == []
