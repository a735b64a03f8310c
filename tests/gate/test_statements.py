"""What a stored trace asks of people, and for how long."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from draft_stability.gate.assessment import assess
from draft_stability.hosts.discovery import load_site
from draft_stability.model.shown import ShownText
from draft_stability.records.editor import editing
from draft_stability.records.model import Answer, State, Statement
from draft_stability.sources.citations import ANSWERS, Citation, CitedCode
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.files import working_in
from draft_stability.verify.storing import Trace, store_traces
from tests.support.drafts import SETTLED
from tests.support.guarded import Agent
from tests.support.history import TRAILER, commit, git
from tests.support.sites import HOSTS, Project

WRONG = "A failed chunk is tried 3 times."
RIGHT = "Chunks hold 8 MB each."
PROMISE = "Support replies to reports about lost uploads on the same day."
PAGE = f"# Guide\n\n## Retries\n\n{WRONG} {RIGHT}\n\n{PROMISE}\n"
CODE = "RETRY_LIMIT = 5\nCHUNK_MB = 8\n"
SUPPORTED, CONTRADICTED, UNSOURCED = State
FACTS = {WRONG: (CONTRADICTED, 1), RIGHT: (SUPPORTED, 2), PROMISE: (UNSOURCED, None)}


def trace(project, facts=FACTS, only=(), release=False, name="retries"):
    """Store a trace. Each fact has a state, and a line of `upload.py` or `ANSWERS`."""
    with working_in(project.root):
        site = load_site(None)
        section = next(each for each in site.sections() if each.id == name)
        code, statements = CitedCode(SourceLibrary(site.paths)), []
        for text, (state, line) in facts.items():
            cited = [Citation(ANSWERS, 1, 1)] if line == ANSWERS else []
            cited += [code.cite("upload.py", line, line)] if isinstance(line, int) else []
            found = Statement(text, state, ShownText(section).find(text).context, tuple(cited))
            if state is CONTRADICTED:
                found = replace(found, source_text="RETRY_LIMIT = 5", fix=text.replace("3", "5"))
            statements.append(found)
        store_traces(site, [Trace(section, tuple(statements), only)], release)


def status_of(project, name="retries"):
    with working_in(project.root):
        return assess(load_site(None)).statuses["guide.md", name]


def states(project, name="retries"):
    return {
        each.statement.text: each.statement.state for each in status_of(project, name).statements
    }


def change_entry(project, **fields):
    with working_in(project.root):
        site = load_site(None)
        section = site.pages["guide.md"].sections[1]
        with editing(site) as editor:
            editor.put(section, replace(editor.entry(section), **fields))


@pytest.fixture
def site(tmp_path):
    project = Project(tmp_path / "project", "mkdocs", git=True)
    project.page("guide", PAGE)
    project.write("upload.py", CODE)
    commit(project.root)
    trace(project)
    commit(project.root)
    git(project.root, "tag", "start")
    return project


def contradictions(project):
    return [each for each in project.check()["notices"] if each["code"] == "contradicted"]


def test_a_contradiction_is_reported_at_its_line_with_its_fix(site):
    (notice,) = contradictions(site)
    assert notice["line"] == site.line_of("guide", WRONG)
    assert "upload.py:1 has `RETRY_LIMIT = 5`" in notice["message"]
    assert "tried 5 times" in notice["message"]
    assert status_of(site).is_traced
    assert "- {path: upload.py, start: 1, end: 1," in site.record("guide").read_text()


UNDER_A_SUBHEADING = PAGE.replace("## Retries\n", "## Retries\n\nUploads fail.\n\n### Count\n")
NO_MENDING = {
    "renamed file": lambda site: git(site.root, "mv", "upload.py", "sending.py"),
    "comment": lambda site: site.write("upload.py", "\n" + CODE.replace("5", "5  # tuned")),
    "subheading": lambda site: site.page("guide", UNDER_A_SUBHEADING),
    "heading removed": lambda site: site.page("guide", PAGE.replace("## Retries", "A b c d e.")),
    "overlooked": lambda site: trace(site, {}),
    "called supported": lambda site: trace(site, {"tried 3 times": (SUPPORTED, 1)}),
    "found again": lambda site: trace(site, {"tried 3 times": (CONTRADICTED, 1)}),
}


@pytest.mark.parametrize("change", NO_MENDING)
def test_a_contradiction_lasts(site, change):
    NO_MENDING[change](site)
    assert len(contradictions(site)) == 1
    commit(site.root)
    assert site.codes("--base", "start") == []


@pytest.mark.parametrize("mended", ["page", "code"])
def test_mending_ends_it_and_needs_no_person(site, mended):
    if mended == "page":
        site.page("guide", PAGE.replace("3 times", "5 times"))
    else:
        site.write("upload.py", CODE.replace("5", "3"))
    assert contradictions(site) == []
    assert not status_of(site).is_traced
    trace(site, {RIGHT: FACTS[RIGHT]})
    assert states(site) == {RIGHT: SUPPORTED, PROMISE: UNSOURCED}
    commit(site.root, f"Edit\n\n{TRAILER}")
    assert site.codes("--base", "start") == []


def test_a_dismissal_follows_its_sentence_and_outlasts_a_trace(site):
    site.page("guide", UNDER_A_SUBHEADING)
    assert site.cli("dismiss", "docs/guide.md#count", "--reason", "Another limit").code == 0
    assert [each["text"] for each in site.entries("guide")["retries"]["statements"]] == [RIGHT]
    trace(site, name="count")
    assert contradictions(site) == []


def replace_in_record(site, old, new):
    text = site.record("guide").read_text()
    assert old in text
    site.record("guide").write_text(text.replace(old, new))


def move_to_another_page(site):
    site.page("guide", PAGE.replace(WRONG, ""))
    site.page("index", f"# Home\n\n{WRONG}\n")


LOSSES = {
    "deleted": lambda site: site.record("guide").unlink(),
    "not contradicted": lambda site: replace_in_record(site, "e: contradicted", "e: supported"),
    "not unsourced": lambda site: replace_in_record(site, "e: unsourced", "e: supported"),
    "other code": lambda site: replace_in_record(site, "/3,", "/2,"),
    "other page": move_to_another_page,
}


@pytest.mark.parametrize("loss", LOSSES)
def test_losing_one_otherwise_needs_a_person(site, loss):
    LOSSES[loss](site)
    commit(site.root, f"Edit\n\n{TRAILER}")
    assert "protection-weakened" in site.codes("--base", "start")


def test_a_partial_trace_replaces_only_what_it_asked_about(site):
    site.write("upload.py", CODE + "CHUNK_KB = 8192\n")
    site.page("guide", PAGE + "\nA chunk is 8192 KB.\n")
    trace(site, {"A chunk is 8192 KB.": (SUPPORTED, 3)}, only=("A chunk is 8192 KB.",))
    assert list(states(site)) == [*FACTS, "A chunk is 8192 KB."]
    assert not status_of(site).is_traced
    trace(site, {}, only=(RIGHT,))
    assert RIGHT not in states(site)


def test_an_unsourced_statement_lasts_until_a_person_ends_it(site):
    supported = {PROMISE: (SUPPORTED, 2)}
    trace(site, supported)
    assert states(site)[PROMISE] is UNSOURCED
    trace(site, supported, release=True)
    assert states(site) == {WRONG: CONTRADICTED, PROMISE: SUPPORTED}
    assert PROMISE in status_of(site).entry.releases[0].reason


@pytest.mark.parametrize("question", [PROMISE.lower(), "How soon does support reply?"])
def test_an_answer_is_a_source(site, question):
    change_entry(site, answers=(Answer(question, "The same day, by the support policy."),))
    assert bool(status_of(site).unsourced) == question.endswith("?")
    if question.endswith("?"):
        trace(site, {PROMISE: (SUPPORTED, ANSWERS)})
    assert states(site)[PROMISE] is SUPPORTED
    commit(site.root)
    assert site.codes("--base", "start") == []


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({RIGHT: FACTS[RIGHT]}, "MODEL-DRAFT"),
        (FACTS, "MODEL-OUTLINE"),
        ({PROMISE: FACTS[PROMISE]}, "HUMAN"),
    ],
)
def test_a_trace_tightens_a_measured_verdict_and_gives_no_other(site, facts, verdict):
    assert site.verdicts("guide")["retries"] == "UNMEASURED"
    site.record("guide").unlink()
    site.measured("guide", {"Retries": SETTLED})
    trace(site, facts)
    assert site.verdicts("guide")["retries"] == verdict


@pytest.mark.parametrize("host", HOSTS[:2])
def test_an_agents_promise_that_nothing_supports_fails_a_strict_build(tmp_path, host):
    project = Project(tmp_path / "project", host, git=True)
    project.write("upload.py", CODE)
    commit(project.root)
    project.page("guide", PAGE)
    commit(project.root, f"Edit\n\n{TRAILER}")
    assert project.codes() == []
    trace(project, {RIGHT: FACTS[RIGHT], PROMISE: FACTS[PROMISE]})
    (finding,) = project.check()["findings"]
    assert finding["line"] == project.line_of("guide", PROMISE)
    assert "no code supports" in finding["message"]
    built = project.build()
    assert built.code != 0
    assert PROMISE in built.output
    project.decide("approve", "guide", "retries")
    assert project.codes() == []


def test_an_agent_may_edit_all_but_a_persons_unsourced_statement(site):
    site.page("guide", PAGE.replace("8 MB each", "at most 8 MB"))
    commit(site.root, f"Edit\n\n{TRAILER}")
    assert site.codes("--base", "start") == []
    site.page("guide", PAGE.replace("the same day", "the next day"))
    commit(site.root, f"Edit\n\n{TRAILER}")
    assert site.codes("--base", "start") != []


def test_the_hook_guards_an_unsourced_statement_alone(site):
    agent, page = Agent(site), site.path("guide")
    agent.start()
    assert re.search(
        "Before: .*same day.*After: .*next day", agent.edit(page, "same day", "next day")
    )
    rearranged = PAGE.replace(f"{WRONG} {RIGHT}", "Chunks hold 8 MB at most.")
    assert agent.rewrite("guide", f"{rearranged}\n### Count\n\n{WRONG}\n") is None
    assert agent.stop() is None
    site.page("guide", PAGE)
    agent.prompt()
    site.page("guide", PAGE.replace("the same day", "the next day"))
    assert re.search("Before: .*same day.*After: .*next day", agent.stop())


def test_a_fix_is_a_models_text(site):
    change_entry(site, fixes=(RIGHT,))
    assert site.codes() == []
    site.configure(rules=[{"match": "guide*", "owner": "human"}])
    (finding,) = site.check()["findings"]
    assert f'"{RIGHT}"' in finding["message"]
    assert "verify --fix" in finding["message"]


def test_contradictions_of_format_2_open_whole(tmp_path):
    project = Project(tmp_path / "project", "mkdocs")
    stored = Path(__file__).parents[1] / "data" / "release-2" / "verified"
    shutil.copytree(stored, project.root, dirs_exist_ok=True)
    for _before_and_after_a_trace in range(2):
        (notice,) = contradictions(project)
        assert "upload.py:3 has `RETRY_LIMIT = 5`" in notice["message"]
        dismissed = [each.statement.dismissed for each in status_of(project).statements]
        assert dismissed == ["", "Another size"]
        trace(project, {})
    git(project.root, "init")
    (project.root / "upload.py").rename(project.root / "sending.py")
    git(project.root, "add", "-A")
    assert "sending.py:3" in contradictions(project)[0]["message"]
