"""What `check` prints, for people and for programs."""

import re
import sys
from pathlib import Path

import pytest

from draft_stability.cli.listing import report_lines
from draft_stability.cli.output import write
from draft_stability.config.codes import Code
from draft_stability.model.findings import Finding
from draft_stability.util.files import working_in
from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import git
from tests.support.pages import page_of
from tests.support.sites import run_cli

LATE = "Late invoices carry a fee of two percent for every month that they stay unpaid."


def print_reports(reports):
    write(sys.stdout, report_lines(reports))


def test_reports_are_grouped_and_what_they_share_is_said_once(story):
    story.person(TERMS)
    story.write(LATE, "terms-of-sale")
    name = story.agent(f"{PARAGRAPH}\n\n{TERMS}\n\nParcels travel by road within the country.")[:12]
    result = story.project.cli("check")
    sale, terms, commits, advice, summary = result.stdout.split("\n\n")
    assert sale.split("\n") == [
        "docs/terms-of-sale.md",
        "  docs/terms-of-sale.md:3: FINDING [model-text] Model-written text in the HUMAN section "
        f"'Terms' (commit {name})",
        f'      "{LATE}"',
    ]
    assert terms.endswith('[model-text] Likewise: "Parcels travel by road within the country."')
    assert commits.startswith("1 commit signed 'Co-authored-by: Claude") and name in commits
    assert advice.startswith("model-text: 3 findings\n  Undo or rewrite it")
    assert result.stdout.count("rewrite it") == result.stdout.count("Co-authored-by") == 1
    assert summary.startswith("3 findings and 0 notices")
    assert result.code == 1 and "\x1b" not in result.stdout


def test_changes_since_a_base_are_in_line_order_among_the_rest(story):
    story.person(page_of(("Returns", TERMS), ("Fees", "See the table.")))
    git(story.root, "branch", "base")
    story.person(page_of(("Returns", TERMS.replace("30", "14")), ("Fees", "See the table.")))
    story.agent(page_of(("Returns", TERMS.replace("30", "14")), ("Fees", f"See the table. {LATE}")))
    text = story.project.cli("check", "--base", "base").stdout
    assert re.findall(r"md:\d+: (\w+ \S+)", text) == [
        "notice [protected-changed]",
        "FINDING [model-text]",
    ]


def test_json_has_the_facts_apart_and_the_whole_message(story):
    story.person(TERMS)
    name = story.agent(f"{TERMS}\n\n{LATE}")
    [finding] = story.findings()
    assert name.startswith(finding["commit"]) and "claude" in finding["agent"].lower()
    assert finding["quote"] == LATE
    assert finding["message"].endswith("approve 'docs/terms.md#terms' --by NAME --reason TEXT")


def test_the_files_with_findings_are_named_below_many_notices(tmp_path, capsys):
    notices = [Finding(Code.STALE, tmp_path / "b.md", n, "Old.", notice=True) for n in range(1, 30)]
    with working_in(tmp_path):
        print_reports([*notices, Finding(Code.PIN_INVALID, tmp_path / "a.md", 1, "Bad.")])
    text = capsys.readouterr().out
    assert text.index("stale: 29 notices") < text.index("pin-invalid: 1 finding")
    assert text.endswith("The findings are in a.md (1).\n\n")


@pytest.mark.parametrize(
    ("terminal", "env", "coloured"),
    [
        (True, {}, True),
        (True, {"NO_COLOR": ""}, True),
        (True, {"NO_COLOR": "1"}, False),
        (True, {"TERM": "dumb"}, False),
        (False, {}, False),
    ],
)
def test_colour_is_for_a_terminal_and_never_from_a_page(
    capsys, monkeypatch, terminal, env, coloured
):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"TERM": "xterm", **env}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    print_reports([Finding(Code.MODEL_TEXT, Path("a.md"), 1, "In \x1b[9m", excerpt="\x1b[9m")])
    text = capsys.readouterr().out
    assert ("\x1b[" in text) is coloured
    assert "\x1b[9m" not in text


def test_sarif_names_files_from_the_root_and_escapes_messages(story):
    story.person(TERMS)
    story.agent(r"Write `[terms](3)` or `{0}` or `C:\temp` in the form.", "terms é 100%")
    result = run_cli("check", "--format", "sarif", cwd=story.root / "docs")
    assert (result.code, result.json["version"]) == (1, "2.1.0")
    [run] = result.json["runs"]
    [found] = run["results"]
    rule = run["tool"]["driver"]["rules"][found["ruleIndex"]]
    assert (rule["id"], found["ruleId"], found["level"]) == ("model-text", "model-text", "error")
    assert rule["help"]["text"] == Code.MODEL_TEXT.advice
    assert "history.md" not in rule["fullDescription"]["text"]
    place = found["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "docs/terms%20%C3%A9%20100%25.md"
    assert place["region"] == {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 54}
    assert r"`\[terms\](3)` or `{{0}}` or `C:\\temp`" in found["message"]["text"]


def test_a_sarif_level_follows_fail_on(mkdocs_project):
    for fail_on, level in (([], "note"), (["rule-unmatched"], "error")):
        mkdocs_project.configure(rules=[{"match": "none.md", "brief": "How."}], fail_on=fail_on)
        [run] = mkdocs_project.cli("check", "--format", "sarif").json["runs"]
        assert [result["level"] for result in run["results"]] == [level]
