"""What stored results mean to `check`, `explain` and a build."""

import pytest

from tests.judging.judges import SILENT, STATED, WINDOW, judged, with_checks
from tests.support.drafts import SETTLED
from tests.support.pages import page_of
from tests.support.sites import run_module


def scoring(first, others):
    return lambda assertion, response: first if assertion == WINDOW else others


@pytest.mark.parametrize(
    ("first", "others", "state", "findings", "notices"),
    [
        (5, 4, "passed", [], []),
        (3, 3, "passed", [], ["check-uncertain"]),
        (1, 1, "failed", ["check-failed"], []),
        (1.5, 1.5, "failed", ["check-failed"], []),
        (1, 2, "failed", [], ["check-uncertain"]),
        (3, 1, "unstable", [], ["check-uncertain"]),
        (1, "Unsure.", "unstable", [], ["check-uncertain"]),
    ],
)
def test_only_a_clear_stable_failure_is_a_finding(
    mkdocs_project, server, first, others, state, findings, notices
):
    project = with_checks(mkdocs_project, server, {"Refunds": STATED}, scoring(first, others))
    result = judged(project)
    assert (result.code, [c["state"] for c in result.json["checks"]]) == (len(findings), [state])
    assert (project.codes(), project.notices()) == (findings, notices)


def test_each_state_shows_and_a_build_needs_no_judge(either_project, server):
    def rate(assertion, response):
        return 5 if "30 days" in response or ("Maybe" in response and assertion == WINDOW) else 1

    sections = {"Passed": STATED, "Failed": SILENT, "Unstable": "Maybe so.", "Outdated": SILENT}
    project = with_checks(either_project, server, sections, rate)
    assert project.cli("judge").code == 1
    sections |= {"Outdated": STATED, "Unjudged": STATED}
    project.page("guide", page_of(*sections.items()))
    server.requests.clear()
    assert project.codes() == ["check-failed"]
    assert project.notices() == ["check-uncertain", "check-outdated", "check-outdated"]
    words = (
        ["mkdocs", "build", "-s"] if project.host == "mkdocs" else ["sphinx", "-W", "docs", "site"]
    )
    built = run_module(*words, cwd=project.root, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert built.code == 1
    assert "failed in every wording" in built.output
    loaded = {line.rpartition("|")[2].strip() for line in built.stderr.split("\n")}
    assert "draft_stability.gate.checks" in loaded
    assert not {"draft_stability.judging", "litellm", "scipy", "matplotlib"} & loaded
    for state in map(str.lower, sections):
        explained = project.cli("explain", f"{project.path('guide')}#{state}").stdout
        assert f'Check "{WINDOW}": {state}.' in explained
        assert ("Confirm that it" in explained) == (state != "unjudged")
        label = state.replace("unjudged", "not yet judged")
        assert project.html("guide").count(f"Check {label}: {WINDOW}") == 1
    del sections["Failed"]
    project.page("guide", page_of(("Failed", STATED), *sections.items()))
    assert project.build().code == 0
    assert not server.requests


@pytest.mark.parametrize("way", ["approve", "baseline"])
def test_a_failure_can_be_accepted_until_the_text_changes(mkdocs_project, server, way):
    project = with_checks(mkdocs_project, server, {"Refunds": SILENT})
    assert judged(project).code == 1
    if way == "approve":
        project.decide("approve", "guide", "refunds")
    else:
        assert project.cli("baseline").code == 0
    assert (project.codes(), judged(project).code) == ([], 0)
    project.page("guide", page_of(("Refunds", f"{SILENT} Be patient.")))
    assert (judged(project).code, project.codes()) == (1, ["check-failed"])


def test_results_survive_imports_and_rewrapping(either_project, server):
    project = with_checks(either_project, server, {"Refunds": SILENT})
    judged(project)
    stored = project.entries("guide")["refunds"]["checks"]
    for drafts in (SETTLED, [f"{text} That is all." for text in SETTLED]):
        project.measured("guide", {"Refunds": drafts})
    project.page("guide", page_of(("Refunds", SILENT.replace(", ", ",\n"))))
    assert project.entries("guide")["refunds"]["checks"] == stored
    assert project.codes() == ["check-failed"]
