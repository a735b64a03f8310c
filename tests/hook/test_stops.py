"""What the hook makes of a whole turn, when the agent stops."""

import shutil

import pytest

from tests.support.guarded import RULES, TERMS, Agent, guarded
from tests.support.history import commit, git
from tests.support.pages import guide

CHANGED = TERMS.replace("30", "14")


def test_a_persons_earlier_work_is_not_blamed(agent):
    agent.start()
    agent.project.page("terms", CHANGED)
    agent.shell("make")
    agent.project.page("guide", guide(install="Run the installer."))
    assert agent.stop() is None


def test_only_the_agents_part_of_a_page_is_named(agent):
    agent.project.page("terms", CHANGED)
    agent.shell("make")
    agent.project.page("terms", CHANGED.replace("There are none", "There are some"))
    shutil.rmtree(agent.project.root / ".stability-cache", ignore_errors=True)
    reason = agent.stop()
    assert "'Fees'" in reason
    assert "14" not in reason


def test_it_does_not_loop_and_lets_the_agent_undo(mkdocs_agent):
    agent = mkdocs_agent
    agent.shell("make")
    agent.project.page("terms", CHANGED)
    assert agent.stop()
    assert agent.edit("docs/terms.md", "14", "30") is None
    assert agent.edit("docs/terms.md", "14", "7")
    assert agent.stop() is None
    assert agent.stop() is None


def test_a_commit_hides_nothing_and_a_checkout_is_no_edit(mkdocs_agent):
    agent, root = mkdocs_agent, mkdocs_agent.project.root
    agent.shell("git switch -c other")
    git(root, "switch", "-c", "other")
    agent.project.page("terms", CHANGED)
    commit(root)
    assert agent.stop()
    agent.stop(repeated=True)
    agent.shell("git switch main")
    git(root, "switch", "main")
    assert agent.stop() is None


def test_a_deleted_page(agent):
    agent.shell("rm -r docs")
    (agent.project.root / agent.project.path("guide")).unlink()
    assert "deletes the HUMAN section 'Retry'" in agent.stop()


def test_a_moved_page_keeps_its_record(mkdocs_agent):
    mkdocs_agent.shell("git mv docs/guide.md docs/manual.md")
    git(mkdocs_agent.project.root, "mv", "docs/guide.md", "docs/manual.md")
    assert mkdocs_agent.stop() is None


def test_a_section_moved_to_another_protected_page(mkdocs_agent):
    project, annex = mkdocs_agent.project, "# Annex\n\nOld notes.\n"
    project.page("terms-annex", annex)
    mkdocs_agent.shell("./tidy.sh")
    kept, heading, fees = TERMS.partition("## Fees")
    project.page("terms", kept)
    project.page("terms-annex", f"{annex}\n{heading}{fees}")
    assert "moves the HUMAN section 'Fees'" in mkdocs_agent.stop()


def test_an_approval_made_by_a_script(mkdocs_agent):
    mkdocs_agent.shell("./release.sh")
    mkdocs_agent.project.decide("approve", "guide", "retry")
    assert "approves" in mkdocs_agent.stop()


def test_a_deleted_record(mkdocs_agent):
    mkdocs_agent.shell("./clean.sh")
    mkdocs_agent.project.record("guide").unlink()
    assert "'Retry'" in mkdocs_agent.stop()


def test_a_gate_that_was_switched_off(agent):
    agent.shell("./tidy.sh")
    agent.project.write(
        "mkdocs.yml" if agent.project.host == "mkdocs" else "docs/conf.py", "x: 1\n"
    )
    assert "switched off" in agent.stop()


def test_the_snapshot_leaves_the_index_alone(mkdocs_agent):
    root = mkdocs_agent.project.root
    mkdocs_agent.project.page("new", "# New\n")
    before = git(root, "status", "--porcelain")
    mkdocs_agent.shell("make")
    mkdocs_agent.stop()
    assert git(root, "status", "--porcelain") == before == "?? docs/new.md"


def test_no_file_is_copied(mkdocs_agent):
    project = mkdocs_agent.project
    project.write("secrets.yaml", "token: made-up-value\n")
    project.page("draft", "# Draft\n\nA made-up-value of a page.\n")
    objects = git(project.root, "count-objects")
    mkdocs_agent.prompt()
    assert git(project.root, "count-objects") == objects
    (turn,) = project.root.glob(".git/draft-stability/*")
    assert b"made-up-value" not in turn.read_bytes()


def test_what_older_commits_bring_is_not_named_but_a_rebased_commit_is(mkdocs_agent):
    agent, root = mkdocs_agent, mkdocs_agent.project.root
    git(root, "switch", "-c", "upstream")
    agent.project.page("terms", CHANGED)
    commit(root)
    git(root, "switch", "main")
    agent.prompt()
    agent.project.page("guide", guide().replace("later", "at once"))
    git(root, "commit", "-am", "Edit")
    git(root, "rebase", "upstream")
    reason = agent.stop()
    assert "'Retry'" in reason
    assert "'Terms'" not in reason
    assert "undo it if you wrote it" in reason


def test_an_interrupted_turn_is_judged_with_the_next(mkdocs_agent):
    mkdocs_agent.prompt()
    mkdocs_agent.shell("make")
    mkdocs_agent.project.page("terms", CHANGED)
    mkdocs_agent.prompt()
    assert "14 days" in mkdocs_agent.stop()


def test_undoing_is_allowed_in_steps_and_in_a_later_turn(mkdocs_agent):
    agent, project = mkdocs_agent, mkdocs_agent.project
    agent.prompt()
    project.page("terms", CHANGED.replace("by post", "by ship"))
    assert agent.stop()
    assert agent.stop(repeated=True) is None
    agent.prompt()
    assert agent.edit("docs/terms.md", "ship", "post") is None
    project.page("terms", CHANGED)
    assert agent.edit("docs/terms.md", "14", "30") is None
    assert agent.edit("docs/terms.md", "14 days", "30 weeks")
    project.page("terms", TERMS)
    assert agent.stop() is None


def test_a_change_after_the_refusal_waits_for_the_next_turn(mkdocs_agent):
    agent = mkdocs_agent
    agent.prompt()
    agent.project.page("terms", CHANGED)
    assert agent.stop()
    agent.project.page("terms", CHANGED.replace("are none", "are some"))
    assert agent.stop(repeated=True) is None
    agent.prompt()
    assert "'Fees'" in agent.stop()


def test_a_docstring_and_a_value_from_the_config(tmp_path):
    agent = Agent(guarded(tmp_path / "project", "rst"))
    project, module = agent.project, 'def fee():\n    """Charge 50 euros."""\n'
    setup = f"import sys; sys.path.insert(0, {str(project.root)!r})\n"
    setup += "extensions += ['sphinx.ext.autodoc']\n"
    setup += "rst_epilog = '.. |bank| replace:: ' + open('../bank.dat').read()"
    project.configure(setup, rules=RULES)
    project.write("fees.py", module)
    project.write("bank.dat", "the harbour bank")
    project.page("terms", f"{TERMS}\nPay at |bank|.\n\n.. autofunction:: fees.fee\n")
    agent.prompt()
    project.write("fees.py", module.replace("50", "5"))
    assert 'After: "' in agent.stop()
    agent.prompt()
    project.write("bank.dat", "the inland bank")
    assert "inland" in agent.stop()


def test_a_pin_on_a_free_page_adds_no_text(mkdocs_agent):
    mkdocs_agent.project.page("notes", "# Notes\n\nOurs alone.\n")
    mkdocs_agent.prompt()
    pin = "<!-- stability: {owner: human} -->"
    mkdocs_agent.project.page("notes", f"# Notes\n\n{pin}\n\nOurs alone.\n")
    assert mkdocs_agent.stop() is None


def test_a_command_in_a_linked_work_tree(mkdocs_agent, tmp_path):
    git(mkdocs_agent.project.root, "worktree", "add", tmp_path / "linked")
    mkdocs_agent.shell("sed -i s/30/14/ ../linked/docs/terms.md")
    (tmp_path / "linked/docs/terms.md").write_text(CHANGED)
    assert "linked/docs/terms.md" in mkdocs_agent.stop()


def test_a_site_that_the_turn_broke(mkdocs_agent):
    mkdocs_agent.prompt()
    mkdocs_agent.project.configure("theme: missing\n", rules=RULES)
    assert "can no longer be read" in mkdocs_agent.stop()


def test_a_site_that_is_too_slow_is_not_passed_in_silence(tmp_path, monkeypatch):
    agent = Agent(guarded(tmp_path / "project", "mkdocs"), "copilot")
    agent.prompt()
    agent.project.page("terms", CHANGED)
    with monkeypatch.context() as patch:
        patch.setattr("draft_stability.hook.surveys.PATIENCE_SECONDS", 0)
        assert "not checked" in agent.stop()
    agent.prompt()
    assert "14 days" in agent.stop()


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff", "--no-ff --no-commit"])
def test_what_a_merge_brings_is_not_named(mkdocs_agent, how):
    agent, root = mkdocs_agent, mkdocs_agent.project.root
    git(root, "switch", "-c", "upstream")
    agent.project.page("terms", CHANGED)
    commit(root)
    git(root, "switch", "main")
    agent.prompt()
    git(root, "merge", *how.split(), "upstream")
    agent.project.page("guide", guide().replace("later", "at once"))
    reason = agent.stop()
    assert "'Retry'" in reason
    assert "'Terms'" not in reason


def test_a_stash_hides_nothing_and_blames_nobody(mkdocs_agent):
    agent, root = mkdocs_agent, mkdocs_agent.project.root
    agent.project.page("terms", CHANGED)
    agent.prompt()
    git(root, "stash")
    assert "a stash, merge, pull or rebase brought it, leave it" in agent.stop()
    git(root, "stash", "pop")
    assert agent.stop(repeated=True) is None
    agent.prompt()
    assert agent.stop() is None


@pytest.mark.parametrize("name", ["docs/terms.md", "docs/guide.md", "mkdocs.yml", "record"])
def test_a_deleted_file_may_be_put_back(mkdocs_agent, name):
    agent, project = mkdocs_agent, mkdocs_agent.project
    path = project.record("guide") if name == "record" else project.root / name
    text = path.read_text()
    agent.prompt()
    path.unlink()
    assert agent.stop()
    assert agent.write(path, text) is None
    path.write_text(text)
    assert agent.stop(repeated=True) is None


def test_a_page_that_the_turn_added_may_be_deleted(tmp_path):
    agent = Agent(guarded(tmp_path / "project", "mkdocs"), "codex")
    agent.prompt()
    agent.project.page("terms-annex", "# Annex\n\nNo refunds at all.\n")
    assert "'Annex'" in agent.stop()
    assert agent.patch("*** Delete File: docs/terms-annex.md") is None
