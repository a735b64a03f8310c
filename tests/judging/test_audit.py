"""`audit` with a model. The items and their labels are generated."""

import json

import pytest

from tests.judging.judges import SILENT, STATED, WINDOW, attentive, with_checks

ITEMS = [
    {"response": f"Case {n}: {text}", "unit_test": WINDOW, "label": label, "id": f'={n}, "é"'}
    for n, (text, label) in enumerate([(STATED, 5), (SILENT, 0)] * 5)
]


def audit(project, *flags):
    result = project.cli("audit", "--format", "json", *flags)
    assert result.code == 0, result.output
    return result.json


def test_items_are_audited_and_the_scores_give_the_same_again(mkdocs_project, server):
    project = with_checks(mkdocs_project, server, {})
    items = ("--items", project.write("items.json", json.dumps(ITEMS)))
    out = project.root / "stability-audit"
    planned = audit(project, *items, "--dry-run")["calls"]
    assert (server.requests, out.exists()) == ([], False)
    report = audit(project, *items)
    assert len(server.requests) == planned
    assert sum(request["temperature"] == 1 for request in server.requests) == 5 * len(ITEMS)
    found = report["judges"]["openai/m"]
    expected = {
        **dict.fromkeys(["resample_flip_rate", "order_flip_rate", "paraphrase_flip_rate"], 0),
        **{"control_change_rate": 0.75, "sensitive": True, "padded_drift": 0, "condensed_drift": 0},
        **{"spearman_direct": 1, "spearman_direct_rubric": 1, "spearman_weighted": None},
    }
    assert {name: found[name] for name in expected} == expected
    assert (out / "audit.png").read_bytes().startswith(b"\x89PNG")
    assert '"=' not in (out / "scores.csv").read_text("utf-8")
    for again in (("--scores", out / "scores.csv"), items):
        assert audit(project, *again)["judges"] == report["judges"]
    assert len(server.requests) == planned


def test_a_sites_few_checks_give_no_rate_and_judges_share_a_file(mkdocs_project, server):
    for model, rate in (("openai/a", attentive), ("openai/b", lambda *asked: "Unsure.")):
        project = with_checks(mkdocs_project, server, {"Refunds": STATED}, rate, model=model)
        result = project.cli("audit")
    assert (result.code, result.stdout.count("No conclusion: not enough data")) == (0, 2)
    assert "%" not in result.stdout.replace("95% INTERVAL", "")
    assert project.stored() == {}


def test_a_dead_judge_leaves_no_scores(mkdocs_project, server):
    project = with_checks(mkdocs_project, server, {"Refunds": STATED})
    server.respond = lambda request: (500, {})
    assert project.cli("audit").code == 2
    assert not (project.root / "stability-audit").exists()


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ([], "nothing to audit"),
        ([{"response": "Text."}], "'unit_test' is missing"),
        ([{**ITEMS[0], "lable": 1}], "Did you mean"),
        ([{**ITEMS[0], "label": "good"}], "label: expected a number"),
        ([{**ITEMS[0], "id": ""}], "id: expected text"),
        ([{**ITEMS[0], "query": ["Why?"]}], "query: expected text"),
        ([{**ITEMS[0], "id": name} for name in (7, " 7")], "same id"),
    ],
)
def test_bad_items_are_named_before_any_call(mkdocs_project, server, items, cause):
    project = with_checks(mkdocs_project, server, {})
    result = project.cli("audit", "--items", project.write("items.json", json.dumps(items)))
    assert (result.code, cause in result.stderr, server.requests) == (2, True, [])
