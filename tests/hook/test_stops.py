"""What the hook makes of a whole turn, when the agent stops."""

import shutil

from tests.support.guarded import TERMS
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
