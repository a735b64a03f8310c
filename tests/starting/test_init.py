"""`init` on tiny real projects."""

import io
import json
import re
import shlex
import sys
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from draft_stability.hook.installing import AGENTS
from tests.support.history import TRAILER, commit

TERMS = "# Terms\n\nBy using the service, you agree to pay each invoice within 30 days.\n"
PROTECTED = {
    "terms": TERMS,
    "about/LICENSE": "# About\n\nCopyright the authors.\n",
    "legal/dpa": "# Processing\n\nText.\n",
    "p[1]": "# Privacy policy\n\nText.\n",
    "security/index": "# Security\n\nReport a vulnerability by mail.\n",
    "02-code_of_conduct": "# Be kind\n\nText.\n",
    "governance": "# Governance\n\nThe maintainers vote.\n",
    "support": "# Support\n\nEach release gets security fixes for a year.\n",
}
FALSE_FRIENDS = {
    "security/oauth": "# OAuth\n\nThis keeps an attacker from reading the token.\n",
    "tutorial/security/index": "# Security\n\nAdd a login form, step by step.\n",
    "glossary/terms": "# Terms\n\nA shard is a part of an index.\n",
    "help/support": "# Support\n\nAsk in the chat.\n",
    "iam/security-policy": "# Security policy\n\nAttach one to each bucket.\n",
    "privacy": "# Differential privacy\n\nNoise is added to each sum.\n",
    "history": "# Message history\n\nPass earlier messages.\n",
    "license-keys": "# Entering a license key\n\nCopyright the authors.\n",
}


def switched_off(project):
    if project.host == "mkdocs":
        return project.write("mkdocs.yml", "# Ours\nsite_name: Test\n")
    return project.write(
        "docs/conf.py", f"extensions = {['myst_parser'] * (project.host == 'myst')}\n"
    )


def files_of(project):
    files = (it for it in project.root.rglob("*") if it.is_file())
    return {it: it.read_bytes() for it in files if ".stability-cache" not in it.parts}


def init(project, *flags):
    result = project.cli("init", *flags)
    assert result.code == 0, result.output
    return result


def test_rules_fit_the_pages_that_exist(either_project):
    project = either_project
    switched_off(project)
    for name, text in {
        **PROTECTED,
        **FALSE_FRIENDS,
        "news": "# News\n\n## 1.2.0\n\nNew.\n",
    }.items():
        project.page(name, text)
    rules = init(project, "--format", "json").json["rules"]
    assert len(rules) == len(PROTECTED) + 1 and all(rule["reason"] for rule in rules)
    rows = project.cli("status", "--format", "json").json["sections"]
    verdicts = {row["page"].removesuffix(project.suffix): row["verdict"].split()[0] for row in rows}
    assert {page for page in verdicts if verdicts[page] == "HUMAN"} == set(PROTECTED)
    assert {page for page in verdicts if verdicts[page] == "EXEMPT"} == {"news"}


def test_from_agents_text_to_a_passing_build(project):
    switched_off(project)
    commit(project.root)
    project.page("terms", TERMS)
    commit(project.root, f"Add terms\n\n{TRAILER}")
    output = init(project).stdout
    assert "Switched draft-stability on" in output and "requirements" in output
    assert "would fail today" in output and "`draft-stability baseline`" in output
    assert project.codes() == ["model-text"]
    before = files_of(project)
    assert "Nothing was changed" in init(project).stdout
    assert files_of(project) == before
    assert project.cli("baseline").code == 0
    assert "would fail" not in init(project).stdout
    assert project.build().code == 0


def test_the_pin_that_is_shown_protects_a_page(project):
    switched_off(project)
    pin = init(project).stdout.partition("under its title:\n")[2].partition("\n\n")[0]
    pin = re.sub(r"(?m)^  ", "", pin) + "\n"
    page = project.root / project.path("guide")
    page.write_text(f"{page.read_text()}\n{pin}\nText.\n")
    assert project.verdicts("guide") == {"guide": "HUMAN"}


def test_the_file_stays_as_it_was_saved(either_project):
    config = switched_off(either_project)
    either_project.page("terms", TERMS)
    saved = BOM_UTF8 + b"# a\r\n# b\n# c\r\n" + config.read_bytes().replace(b"\n", b"\r\n")
    target = config.with_name("shared.txt")
    target.write_bytes(saved)
    target.chmod(0o750)
    config.unlink()
    config.symlink_to(target.name)
    init(either_project)
    assert config.is_symlink() and target.stat().st_mode & 0o777 == 0o750
    now = target.read_bytes()
    assert now.startswith(saved[:17]) and now.count(b"\n") == now.count(b"\r\n") + 1
    assert either_project.verdicts("terms") == {"terms": "HUMAN"}


@pytest.mark.parametrize(
    ("name", "text", "code", "said"),
    [
        ("mkdocs.yml", "site_name: A\ntheme: absent\n", 2, "absent(.|\n)*Nothing was changed"),
        ("mkdocs.yml", "site_name: A\nplugins: [absent]\n", 2, "absent(.|\n)*Nothing was changed"),
        ("mkdocs.yml", "site_name: A\ntheme: {variant: modern}\n", 2, "for Zensical"),
        ("mkdocs.yml", "", 2, "site_name(.|\n)*Nothing was changed"),
        ("mkdocs.yml", "# None\n", 2, "site_name(.|\n)*Nothing was changed"),
        ("mkdocs.yml", "site_name: [\n", 2, "parsing(.|\n)*Nothing was changed"),
        ("mkdocs.yml", "{site_name: A}\n", 2, "by hand(.|\n)*match: terms.md"),
        ("mkdocs.yml", "site_name: A\nplugins: [stability]\n", 0, "on already"),
        ("mkdocs.yml", "site_name: A\nplugins: {stability: {enabled: false}}\n", 0, "off here"),
        ("zensical.toml", '[project]\nsite_name = "A"\n', 2, 'extensions(.|\n)*match = "terms.md"'),
    ],
)
def test_nothing_changes(mkdocs_project, name, text, code, said):
    if name == "zensical.toml":
        pytest.importorskip("zensical")
    mkdocs_project.page("terms", TERMS)
    mkdocs_project.write(name, text)
    before = files_of(mkdocs_project)
    result = mkdocs_project.cli("init", "-f", name, *["--agents"] * bool(code))
    assert result.code == code and re.search(said, result.output), result.output
    assert files_of(mkdocs_project) == before


def test_rules_that_are_there_already_stay(sphinx_project):
    sphinx_project.page("terms", TERMS)
    sphinx_project.write("docs/conf.py", "stability_rules = [{'match': 'g*', 'owner': 'human'}]\n")
    init(sphinx_project)
    assert sphinx_project.verdicts("guide") == {"guide": "HUMAN"}


@pytest.mark.parametrize(
    ("is_terminal", "typed", "verdict"),
    [(True, "\n", "HUMAN"), (True, "n\n", "UNMEASURED"), (False, "n\n", "HUMAN")],
)
def test_only_a_terminal_is_asked(mkdocs_project, monkeypatch, is_terminal, typed, verdict):
    switched_off(mkdocs_project)
    mkdocs_project.page("terms", TERMS)
    stdin = io.TextIOWrapper(io.BytesIO(typed.encode()))
    stdin.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stdin", stdin)
    assert init(mkdocs_project).stdout.count("[Y/n]") == is_terminal
    assert mkdocs_project.verdicts("terms") == {"terms": verdict}


def test_agents_can_be_added_later_and_only_once(either_project):
    project = either_project
    switched_off(project)
    init(project)
    settings = project.write(".claude/settings.json", '{"model": "ours"}')
    changes = init(project, "--agents", "--format", "json").json["changes"]
    assert len(changes) == len(AGENTS) + 1
    assert set(json.loads(settings.read_text())) == {"model", "hooks"}
    assert not (project.root / "CLAUDE.md").exists()
    before = files_of(project)
    init(project, "--agents")
    assert files_of(project) == before


@pytest.mark.parametrize(
    ("claude", "paragraphs"), [(None, 1), ("@AGENTS.md\n", 0), ("AGENTS.md", 0), ("Be brief.\n", 1)]
)
def test_claude_code_reads_the_paragraph_once(mkdocs_project, claude, paragraphs):
    shared = mkdocs_project.write("AGENTS.md", "# Ours")
    own = mkdocs_project.root / "CLAUDE.md"
    own.write_text(claude) if claude else own.symlink_to("AGENTS.md")
    init(mkdocs_project, "--agents")
    assert shared.read_text().startswith("# Ours\n\n## Protected")
    assert shared.read_text().count("## Protected") == 1
    assert own.read_text().count("## Protected") == paragraphs
    assert own.is_symlink() == (claude is None)


def test_a_broken_agents_file_stops_everything(mkdocs_project):
    switched_off(mkdocs_project)
    mkdocs_project.write(".cursor/hooks.json", "{")
    before = files_of(mkdocs_project)
    result = mkdocs_project.cli("init", "--agents")
    assert result.code == 2 and ".cursor/hooks.json" in result.stderr
    assert files_of(mkdocs_project) == before


def test_a_config_elsewhere_is_named_in_hooks_and_commands(mkdocs_project):
    project = mkdocs_project
    (project.root / "mkdocs.yml").unlink()
    project.write("web/mkdocs.yml", "site_name: A\ndocs_dir: ../docs\n")
    project.page("terms", TERMS)
    commit(project.root)
    step = init(project, "--agents", "-f", "web", "--format", "json").json["next"]
    assert project.cli(*shlex.split(step.split("`")[1])[1:]).code == 0
    for name in ("AGENTS.md", ".claude/settings.json"):
        assert "-f web/mkdocs.yml" in (project.root / name).read_text()


def test_a_hook_that_git_would_not_share_is_pointed_out(mkdocs_project):
    mkdocs_project.write(".gitignore", ".cursor/\n")
    commit(mkdocs_project.root)
    output = init(mkdocs_project, "--agents").stdout
    assert re.findall(r"Git ignores (\S+),", output) == [".cursor/hooks.json"]


def test_without_a_sign_of_agents_a_persons_edit_needs_no_approval(mkdocs_project):
    config = switched_off(mkdocs_project)
    commit(mkdocs_project.root)
    assert "approves" not in init(mkdocs_project).stdout
    assert "fail_on" not in config.read_text()
    assert "badges: measured\n      banners: measured" in config.read_text()


@pytest.mark.parametrize("sign", ["file", "commit"])
def test_an_unsigned_edit_fails_until_a_person_approves_it(either_project, sign):
    project = either_project
    switched_off(project)
    project.page("terms", TERMS)
    commit(project.root)
    project.write("CLAUDE.md" if sign == "file" else "notes.txt", "Be brief.\n")
    commit(project.root, "Add notes" + f"\n\n{TRAILER}" * (sign == "commit"))
    assert "until a person approves it" in init(project).stdout
    assert project.cli("check", "--base", "HEAD").code == 0
    assert not list(project.root.rglob(".stability"))
    commit(project.root)
    project.page("terms", TERMS.replace("30", "14"))
    commit(project.root)
    result = project.cli("check", "--base", "HEAD~")
    assert result.code == 1 and "draft-stability approve" in result.stdout
    project.cli("approve", str(project.path("terms")), "--by", "@example/docs", "--reason", "Read.")
    assert project.cli("check", "--base", "HEAD~").code == 0


@pytest.mark.parametrize("way", ["delete the section", "drop the option"])
def test_an_unsigned_change_has_no_way_round(mkdocs_project, way):
    project, refunds = mkdocs_project, "\n## Refunds\n\nRefunds take 30 days.\n"
    config = switched_off(project)
    project.page("terms", TERMS + refunds)
    project.write("AGENTS.md", "Be brief.\n")
    init(project)
    commit(project.root)
    project.page("terms", TERMS + refunds.replace("30", "14") * (way == "drop the option"))
    if way == "drop the option":
        config.write_text(config.read_text().replace("[protected-changed]", "[]"))
    commit(project.root)
    assert project.cli("check", "--base", "HEAD~").code == 1


def test_taking_the_plugin_out_is_a_loss_of_protection(either_project):
    project = either_project
    switched_off(project)
    project.page("terms", TERMS)
    commit(project.root)
    init(project)
    commit(project.root)
    switched_off(project)
    result = project.cli("check", "--base", "HEAD")
    assert result.code == 1 and "[protection-weakened]" in result.stdout
    assert "1 protected section" in result.stdout and "out of CI" in result.stdout
    assert project.cli("check", "--base", "HEAD~").code == 2


def test_the_next_step_is_a_verify_that_costs_what_was_said(either_project, monkeypatch):
    project = either_project
    switched_off(project)
    project.page("about", "# About\n\nWe like uploads.\n")
    project.page("limits", "# Limits\n\nThe default of `retries` is 3.\n")
    project.write("src/app.py", "def upload(retries=3):\n    pass\n")
    commit(project.root)
    monkeypatch.setattr("draft_stability.cli.init.installed_agents", lambda: ["codex"])
    step = init(project, "--format", "json").json["next"]
    words = shlex.split(step.split("`")[1])[1:]
    assert words == ["verify", str(project.path("limits")), "--agent", "codex"]
    dry_run = project.cli(*words, "--dry-run", "--format", "json").json
    assert dry_run["calls"] and f" {dry_run['tokens']:,} tokens" in step


@pytest.mark.parametrize("is_installed", [True, False])
def test_the_hook_is_tried(mkdocs_project, is_installed):
    commit(mkdocs_project.root)
    ours = Path(sys.executable).with_name("draft-stability")
    script = f'exec {ours} "$@"' if is_installed else "echo broken >&2"
    mkdocs_project.write(".venv/bin/draft-stability", f"#!/bin/sh\n{script}\n").chmod(0o755)
    said = "refused a trial edit" if is_installed else "let a trial edit through: broken"
    assert said in init(mkdocs_project, "--agents").stdout


def test_each_setting_that_switches_hooks_off_is_named(mkdocs_project):
    files = {
        ".claude/settings.json": '{"disableAllHooks": true}',
        ".claude/settings.local.json": '{"disableAllHooks":true}',
        ".codex/config.toml": "[features]\nhooks = false\n",
        ".github/copilot/settings.json": '{"disableAllHooks": true}',
        ".gemini/settings.json": '{"hooksConfig": {"enabled": false}}',
    }
    for name, text in files.items():
        mkdocs_project.write(name, text)
    output = init(mkdocs_project, "--agents").stdout
    assert re.findall(r"NOT guarded .* out of (\S+)\.", output) == list(files)
