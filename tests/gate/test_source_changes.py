"""`source-changed`, and what `verify --base` asks about."""

import pytest

from tests.support.history import commit, git
from tests.support.tracing import trace_reply

CODE = """import time

RETRY_LIMIT = 5
PAUSE = 2


def send_chunk(chunk, password="correct-horse-battery"):
    time.sleep(PAUSE)
    return [chunk] * RETRY_LIMIT


def paint(wall):
    return "blue"
"""
TRIES, WAITS = "A failed chunk is tried 5 times.", "It waits 2 seconds."
PAGE = f"""# Guide

## Retries

Call `send_chunk` for it.

{TRIES}

{WAITS}

## Walls

Set the mode to `paint`.
"""
FACTS = {TRIES: "RETRY_LIMIT =", WAITS: "PAUSE ="}
SEVEN = CODE.replace("= 5", "= 7")
HALTS = CODE.replace("time.sleep(PAUSE)", "time.sleep(60)")


def configure(project, server, sources="auto"):
    rules = [{"match": "guide.*", "sources": sources}]
    project.configure(backend=server.backend(retries=0), rules=rules, git=True)


@pytest.fixture
def site(mkdocs_project, server):
    server.respond = lambda request: trace_reply(request["messages"][-1]["content"], FACTS)
    mkdocs_project.write("src/upload.py", CODE)
    mkdocs_project.write("src/other.py", "OTHER = 1\n")
    mkdocs_project.page("guide", PAGE)
    configure(mkdocs_project, server)
    commit(mkdocs_project.root)
    return mkdocs_project


@pytest.fixture
def traced(site):
    verify(site)
    commit(site.root)
    return site


def verify(site, *flags):
    result = site.cli("verify", *flags)
    assert result.code == 0, result.output


def notices(site, base="HEAD"):
    found = site.check("--base", base)["notices"]
    return [notice for notice in found if notice["code"] == "source-changed"]


def asked(site, server):
    """The statements that `verify --base` asks about."""
    server.requests.clear()
    verify(site, "--base", "HEAD")
    lists = (prompt.partition(" statements\n")[2].partition(">>>")[0] for prompt in server.prompts)
    return {line for listed in lists for line in listed.split("\n")[:-1]}


def test_a_notice_shows_the_statement_and_only_the_lines_that_it_cites(traced):
    traced.write("src/upload.py", "# Uploads.\n" + SEVEN.replace("import time", "import os"))
    [notice] = notices(traced)
    assert (notice["line"], notice["quote"]) == (traced.line_of("guide", TRIES), TRIES)
    change = "It had `RETRY_LIMIT = 5` and now has `RETRY_LIMIT = 7` (src/upload.py:4)."
    assert notice["message"].endswith(change)


def test_each_of_two_neighbouring_lines_goes_to_its_own_statement(traced):
    traced.write("src/upload.py", SEVEN.replace("= 2", "= 9"))
    tries, waits = (notice["message"] for notice in notices(traced))
    assert "PAUSE" not in tries
    assert waits.endswith("It had `PAUSE = 2` and now has `PAUSE = 9` (src/upload.py:4).")


def test_statements_that_share_a_change_share_a_notice(site, monkeypatch):
    monkeypatch.setitem(FACTS, WAITS, FACTS[TRIES])
    verify(site)
    commit(site.root)
    site.write("src/upload.py", SEVEN)
    [notice] = notices(site)
    assert notice["line"] == site.line_of("guide", TRIES)
    assert "this statement and 1 more" in notice["message"]


def test_a_trace_silences_changes_to_other_lines_of_a_named_definition(traced):
    traced.write("src/upload.py", HALTS)
    assert notices(traced) == []


def test_a_renamed_file_is_no_change_but_one_within_it_is(traced):
    git(traced.root, "mv", "src/upload.py", "src/sending.py")
    assert notices(traced) == []
    traced.write("src/sending.py", SEVEN)
    [notice] = notices(traced)
    assert "`RETRY_LIMIT = 7` (src/sending.py:3)" in notice["message"]


def test_a_notice_ends_with_an_edit_or_a_new_trace(traced, server):
    traced.write("src/upload.py", SEVEN)
    traced.page("guide", PAGE.replace("5 times", "7 times"))
    assert notices(traced) == []
    traced.page("guide", PAGE.replace("2 seconds", "two seconds"))
    assert len(notices(traced)) == 1
    traced.page("guide", PAGE)
    assert asked(traced, server) == {TRIES}
    assert notices(traced) == []
    traced.write("src/upload.py", CODE.replace("= 5", "= 9"))
    assert [notice["quote"] for notice in notices(traced)] == [TRIES]


def test_a_change_from_before_the_base_is_not_this_branchs(traced):
    traced.write("src/upload.py", SEVEN)
    commit(traced.root)
    traced.write("src/upload.py", SEVEN.replace("blue", "red"))
    assert notices(traced) == []


def test_verify_asks_only_about_new_text(traced, server):
    assert (asked(traced, server), server.requests) == (set(), [])
    traced.page("guide", PAGE.replace(WAITS, f"{WAITS} Then it gives up."))
    assert asked(traced, server) == {"Then it gives up."}


@pytest.mark.parametrize(
    ("code", "change"),
    [
        (HALTS, "had `time.sleep(PAUSE)` and now has `time.sleep(60)` (src/upload.py:8)."),
        (CODE.replace("    time.sleep(PAUSE)\n", ""), "lost `time.sleep(PAUSE)` (src/upload.py)."),
        (CODE.replace("LIMIT\n", "LIMIT\n    log()\n"), "gained `log()` (src/upload.py:10)."),
        (CODE.replace("chunk, ", "part, "), 'part, password="[masked]"):` (src/upload.py:7).'),
        (SEVEN.replace("blue", "red"), None),
        (CODE.replace("(PAUSE)", "(  # briefly\n        PAUSE,\n    )").replace('"', "'"), None),
        (CODE.replace("chunk, ", "chunk: bytes, "), None),
    ],
    ids=["altered", "cut", "added", "secret", "not named", "layout", "type hint"],
)
def test_with_no_trace_only_a_named_definition_counts(site, code, change):
    site.write("src/upload.py", code)
    found = notices(site)
    assert [notice["section"] for notice in found] == ["retries"] * bool(change)
    assert all(notice["message"].endswith(change) for notice in found)


def test_an_untraced_notice_ends_with_an_edit_a_trace_or_an_approval(site):
    site.write("src/upload.py", HALTS)
    site.page("guide", PAGE.replace("2 seconds", "a minute"))
    assert notices(site) == []
    site.page("guide", PAGE)
    site.decide("approve", "guide", "retries")
    assert notices(site) == []
    site.record("guide").unlink()
    assert len(notices(site)) == 1
    verify(site, "--base", "HEAD")
    assert notices(site) == []


def test_a_changelog_tells_of_the_past(site):
    site.page("changelog", "# Changes\n\nAdded `send_chunk`.\n")
    site.configure(rules=[{"match": "**", "sources": "auto"}], git=True)
    commit(site.root)
    site.write("src/upload.py", HALTS)
    assert [notice["path"] for notice in notices(site)] == ["docs/guide.md"]


def test_a_name_with_two_definitions_means_neither(site):
    site.write("src/other.py", "def send_chunk():\n    return 1\n")
    commit(site.root)
    site.write("src/upload.py", HALTS)
    assert notices(site) == []


def test_a_definition_may_move_but_not_go(site):
    git(site.root, "rm", "src/upload.py")
    assert "It lost `def send_chunk(" in notices(site)[0]["message"]
    site.write("src/other.py", f"OTHER = 1\n{CODE}")
    assert notices(site) == []


@pytest.mark.parametrize(("sources", "count"), [("src/other.py", 2), ("src/*.py", 0)])
def test_a_file_counts_if_sources_spells_it_out(site, server, sources, count):
    configure(site, server, sources)
    commit(site.root)
    site.write("src/other.py", "OTHER = 2\n")
    assert len(notices(site)) == count


def test_sources_shows_what_is_named_until_there_is_a_trace(site):
    def names(section):
        found = site.cli("sources", f"docs/guide.md#{section}", "--format", "json").json
        return [row["name"] for row in found["excerpts"]], found["unresolved"]

    assert (names("retries"), names("walls")) == ((["send_chunk"], []), ([], ["paint"]))
    assert "correct-horse" not in site.cli("sources", "docs/guide.md#retries", "--show").stdout
    verify(site)
    assert names("retries") == (["RETRY_LIMIT", "PAUSE"], [])


def test_the_statement_that_has_the_old_value_leads_and_none_is_hidden(site, server):
    facts = dict.fromkeys(("Call `send_chunk` for it.", TRIES), "RETRY_LIMIT =")
    server.respond = lambda request: trace_reply(request["messages"][-1]["content"], facts)
    verify(site)
    base = commit(site.root)
    site.write("src/upload.py", SEVEN)
    [notice] = site.check("--base", base)["notices"]
    assert (notice["quote"], notice["line"]) == (TRIES, site.line_of("guide", TRIES))
    assert 'Also: "Call `send_chunk` for it."' in notice["message"]
