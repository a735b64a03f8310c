"""`verify`, `dismiss`, and `contradicted` in later checks."""

import pytest

from tests.support.history import TRAILER, commit
from tests.support.server import completion
from tests.support.tracing import trace_reply

CODE = """RETRY_LIMIT = 5


def paint(wall):
    return "blue"
"""
WRONG, RIGHT = "A failed chunk is tried 3 times.", "A failed chunk is tried 5 times."
PAGE = """# Guide

## Retries

Uploads are free for ever.
A failed chunk is tried **3 times**.

## Walls

Walls are painted blue.
"""
FACTS = {
    "Uploads are free for ever.": None,
    WRONG: ("RETRY_LIMIT = 5", RIGHT),
    "Walls are painted blue.": 'return "blue"',
}


@pytest.fixture
def site(either_project, server):
    server.respond = lambda request: trace_reply(request["messages"][-1]["content"], FACTS)
    either_project.write("src/upload.py", CODE)
    either_project.page("guide", PAGE)
    either_project.configure(backend=server.backend(retries=0), git=True)
    commit(either_project.root)
    return either_project


def verified(site, *flags):
    return site.cli("verify", "--format", "json", *flags).json


def test_the_report_gives_each_contradiction_with_its_code_and_fix(site):
    result, path, line = site.cli("verify"), site.path("guide"), site.line_of("guide", "failed")
    assert result.code == 1
    assert result.stdout.split("\n")[1:-2] == [
        "",
        f"{path}:{line}: {WRONG}",
        "  but src/upload.py:1: RETRY_LIMIT = 5",
        f"  - {WRONG}",
        f"  + {RIGHT}",
        "",
        "Unsourced, so a person's to write:",
        f"{path}:{line - 1}: Uploads are free for ever.",
        "",
        "2 sections verified: 1 supported, 1 contradicted, 1 unsourced.",
        "Commit docs/.stability to keep the result.",
    ]
    data = verified(site)
    assert (data["calls"], data["contradictions"][0]["fix"]) == (0, RIGHT)
    assert [row["state"] for row in data["statements"]] == [
        "unsourced",
        "contradicted",
        "supported",
    ]
    assert data["statements"][1] == {
        "page": f"guide{site.suffix}",
        "id": "retries",
        "path": site.path("guide"),
        "line": line,
        "text": WRONG,
        "state": "contradicted",
        "source": "src/upload.py",
        "source_line": 1,
    }


def test_a_false_statement_is_a_notice_until_its_words_or_its_code_change(site, server):
    verified(site)
    server.requests.clear()
    site.write("src/upload.py", f"# Uploads.\n{CODE}")
    [notice] = site.check()["notices"]
    assert notice["code"] == "contradicted"
    assert "src/upload.py:2" in notice["message"]
    site.write("src/upload.py", CODE.replace("= 5", "= 50"))
    assert "contradicted" not in site.notices()
    site.write("src/upload.py", CODE)
    site.page("guide", PAGE.replace("3 times", "13 times"))
    assert (site.notices(), server.requests) == ([], [])


def test_statements_that_do_not_count_are_owned_up_to(site, server):
    server.respond = lambda request: "UNSOURCED: Walls are painted blue.\nUNSOURCED: Made up."
    result = site.cli("verify", f"{site.path('guide')}#walls")
    assert (result.code, "Left out 1 statement " in result.stdout) == (0, True)


@pytest.mark.parametrize("reply", ["Looks good to me!", completion("NONE", "length"), (500, {})])
def test_a_useless_reply_clears_nothing(site, server, reply):
    verified(site)
    site.page("guide", PAGE.replace("for ever", "for now"))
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
    planned = verified(site, "--dry-run", "--fix")
    assert (planned["sections"], server.requests, site.stored()) == (2, [], {})


def test_a_base_limits_the_work_to_what_changed(site):
    def sections():
        return verified(site, "--base", "HEAD", "--dry-run")["sections"]

    verified(site)
    commit(site.root)
    site.write("src/upload.py", f"# Uploads.\n\n{CODE}")
    assert sections() == 0
    site.write("src/upload.py", CODE.replace("blue", "red"))
    assert sections() == 1
    site.page("guide", PAGE.replace("for ever", "for now"))
    assert sections() == 2
