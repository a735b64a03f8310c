"""`verify --fix`."""

import pytest

from draft_stability.verify.rewording import NotApplied, Rewording, edited
from tests.support.drafts import NEARLY_SETTLED
from tests.support.tracing import trace_reply

WRONG, RIGHT = "A failed chunk is tried 3 times.", "A failed chunk is tried 5 times."
PAGE = "# Guide\n\n## Retries\n\nA failed chunk\nis tried **3 times**.\n"


@pytest.fixture
def fix(server):
    """Run `verify --fix` with a model that proposes these fixes, and give the JSON."""

    def run(project, fixes, extra=""):
        facts = {old: ("LIMIT = 5", new) for old, new in fixes.items()}
        server.respond = lambda request: trace_reply(request["messages"][-1]["content"], facts)
        project.write("src/upload.py", "LIMIT = 5\n")
        project.configure(extra, backend=server.backend(retries=0))
        result = project.cli("verify", "--fix", "--format", "json")
        assert result.code == bool(result.json["contradictions"]), result.output
        return result.json

    return run


def refusals(data):
    return [row["not_fixed"] for row in data["contradictions"]]


@pytest.mark.parametrize(
    ("source", "old", "new", "fixed"),
    [
        (
            "Use [gzip](z.md), or\ntar.",
            "Use gzip, or tar.",
            "Use xz, or tar.",
            "Use [xz](z.md), or\ntar.",
        ),
        ("It is *not* kept.", "It is not kept.", "It is never kept.", "It is *never* kept."),
        ("It is not kept.", "It is not kept.", "It is kept.", "It is kept."),
        ("Only logs stay.", "Only logs stay.", "logs stay.", "logs stay."),
        ("logs stay.", "logs stay.", "Only logs stay.", "Only logs stay."),
        ("Set ``a``.", "Set `a`.", "Set `a` or `<b>`.", "Set ``a`` or ``<b>``."),
        ("It's one\n  day.", "It’s one day.", "It’s two weeks.", "It's two\n  weeks."),
        ("a, b", "a, b", "a and b", "a and b"),
    ],
)
def test_words_change_and_markup_stays(source, old, new, fixed):
    assert edited(source, Rewording(source, old, new, "``").edits()) == fixed


@pytest.mark.parametrize(
    "new", ["Wait <b>5</b> s.", "Wait [5](x) s.", "Wait {{ n }} s.", "Wait n_ s."]
)
def test_a_models_markup_is_refused(new):
    with pytest.raises(NotApplied, match="holds markup"):
        Rewording("Wait 3 s.", "Wait 3 s.", new, "`").edits()


def test_a_fix_keeps_the_files_form_and_counts_as_a_models_text(project, fix):
    path = project.page("guide", PAGE)
    before = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
    path.write_bytes(before)
    assert [row["fix"] for row in fix(project, {WRONG: RIGHT})["fixed"]] == [RIGHT]
    assert path.read_bytes() == before.replace(b"3 times", b"5 times")
    assert (project.codes(), project.notices()) == ([], [])
    project.configure(rules=[{"match": "guide.*", "owner": "human"}])
    [finding] = project.check()["findings"]
    assert "5 times" in finding["message"]


def test_an_example_with_a_masked_secret_is_traced_and_left_to_a_person(either_project, fix):
    line = 'upload(tries=3, password="{}")'
    example = "```\n{}\n```" if either_project.host == "mkdocs" else "::\n\n   {}"
    path = either_project.page("guide", f"# Guide\n\n{example.format(line.format('tr0ub4dor'))}\n")
    before, seen = path.read_text(), line.format("[masked]")
    [row] = fix(either_project, {seen: seen.replace("3", "5")})["contradictions"]
    assert (row["text"], row["line"]) == (seen, either_project.line_of("guide", "upload("))
    assert ("secret" in row["not_fixed"], path.read_text()) == (True, before)
    assert either_project.notices() == ["contradicted"]
    assert b"tr0ub4dor" not in b"".join(either_project.stored().values())


@pytest.mark.parametrize(("pin", "why"), [("owner: human", "HUMAN"), ("sealed: true", "sealed")])
def test_a_persons_section_is_left_alone(mkdocs_project, fix, pin, why):
    page = PAGE.replace("Retries\n", f"Retries\n<!-- stability: {{{pin}}} -->\n")
    path = mkdocs_project.page("guide", page)
    [refusal] = refusals(fix(mkdocs_project, {WRONG: RIGHT}))
    assert (why in refusal, path.read_text()) == (True, page)


def test_an_outline_keeps_its_binding_sentences_for_a_person(mkdocs_project, fix):
    path = mkdocs_project.page("guide", f"{PAGE}\nLogs go to the hub.\n")
    before = path.read_text()
    mkdocs_project.measured("guide", {"retries": NEARLY_SETTLED}, "--scorer", "shingle")
    fixes = {WRONG: RIGHT, "Logs go to the hub.": "Logs go to the spool."}
    [refusal] = refusals(fix(mkdocs_project, fixes))
    assert ("binding" in refusal, path.read_text()) == (True, before.replace("hub", "spool"))


def test_rows_and_examples_are_fixed_in_place(either_project, fix):
    tables = {
        "mkdocs": "| Name | Tries | Kept |\n|---|---|---|\n"
        "| get  | 3     | no   |\n| put  | 3     | no   |",
        "rst": "==== ===== ====\nName Tries Kept\n==== ===== ====\n"
        "get  3     no\nput  3     no\n==== ===== ====",
    }
    example = "::\n\n" * (either_project.host == "rst") + "    send(tries=3)\n"
    path = either_project.page("guide", f"# Guide\n\n{tables[either_project.host]}\n\n{example}")
    before = path.read_text()
    fixes = {"| put | 3 | no |": "| put | 50 | no |", "send(tries=3)": "send(limit=3)"}
    assert refusals(fix(either_project, fixes)) == []
    head, _, tail = before.rpartition("3    ")
    assert path.read_text() == f"{head}50   {tail}".replace("tries=", "limit=")


def test_a_fix_that_comes_out_otherwise_is_undone_and_the_others_stay(either_project, fix):
    path = either_project.page("guide", f"{PAGE}\nLogs are kept.\n\nSee `name` here.\n")
    before = path.read_text()
    fixes = {
        WRONG: RIGHT,
        "Logs are kept.": "Logs are kept. Go\u202e on.",
        "See `name` here.": "See `{{ secret }}` here.",
    }
    if either_project.host == "rst":
        fixes["Logs are kept."] = "Logs are kept at https://example.org now."
    first, second = refusals(fix(either_project, fixes))
    assert ("undone" if either_project.host == "rst" else "markup") in first
    assert "template" in second
    assert path.read_text() == before.replace("3 times", "5 times")


@pytest.mark.parametrize(("name", "why"), [("part.txt", "outside"), ("docs/part.txt", "undone")])
def test_included_text_is_left_if_outside_the_docs_or_in_a_persons_section_too(
    mkdocs_project, fix, name, why
):
    part, include = mkdocs_project.write(name, f"{WRONG}\n"), f'--8<-- "{name}"\n'
    pinned = f"## Terms\n<!-- stability: {{owner: human}} -->\n\n{include}"
    mkdocs_project.page("guide", f"# Guide\n\n{include}\n{pinned}")
    data = fix(mkdocs_project, {WRONG: RIGHT}, "markdown_extensions: [pymdownx.snippets]\n")
    assert why in refusals(data)[0]
    assert part.read_text() == f"{WRONG}\n"
