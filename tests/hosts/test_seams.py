"""A new host needs no change to the core, and a new kind of evidence only one line."""

import pytest

from draft_stability.evidence.interface import Evidence, Match, Origin
from draft_stability.evidence.search import KINDS
from tests.hosts import plain_host
from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import TRAILER, commit, git
from tests.support.sites import run_cli

CONFIG = "[site]\nfolder = pages\nstability = {rules: [{match: terms.md, owner: human}]}\n"


@pytest.fixture
def plain_site(tmp_path, monkeypatch):
    """A project whose host is installed as any package would install it."""
    installed = tmp_path / "packages" / "plain_host-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: plain-host\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(
        "[draft_stability.hosts]\nplain = tests.hosts.plain_host:HOST\n"
    )
    monkeypatch.syspath_prepend(installed.parent)
    root = tmp_path / "project"
    (root / "pages").mkdir(parents=True)
    (root / "plain.ini").write_text(CONFIG)
    (root / "pages/terms.md").write_text(f"# Terms\n\n{TERMS}\n")
    commit(root)
    return root


def test_a_new_host_gets_the_gate_the_marks_and_the_commands(plain_site):
    assert run_cli("check", cwd=plain_site).code == 0
    (plain_site / "pages/terms.md").write_text(f"# Terms\n\n{TERMS}\n\n{PARAGRAPH}\n")
    commit(plain_site, f"Edit\n\n{TRAILER}")
    html, [finding] = plain_host.build(plain_site / "plain.ini")
    assert 'data-verdict="human"' in html["terms.md"]
    assert (finding.code.value, finding.line) == ("model-text", 5)
    assert run_cli("check", cwd=plain_site).code == 1
    run_cli("approve", "terms.md#terms", "--by", "@example/docs", "--reason", "Ok", cwd=plain_site)
    assert run_cli("check", cwd=plain_site).code == 0


def test_a_new_hosts_config_is_found_at_the_base_after_a_move(plain_site):
    git(plain_site, "mv", "plain.ini", "other.ini")
    (plain_site / "other.ini").write_text(CONFIG.replace("human", "measured"))
    commit(plain_site)
    result = run_cli("check", "-f", "other.ini", "--base", "HEAD~", cwd=plain_site)
    assert "[protection-weakened]" in result.stdout


def watermarks(inquiry):
    origin = Origin("watermark", "courier", "a watermark")
    return Evidence(
        {
            target.section.key: [
                Match(origin, (number,), (number,))
                for number, sentence in enumerate(target.sentences)
                if "courier" in sentence.words
            ]
            for target in inquiry.targets
        }
    )


def test_a_new_kind_of_evidence_is_reported_and_baselined(story, monkeypatch):
    story.person(f"{TERMS}\n\n{PARAGRAPH}")
    assert story.findings() == []
    monkeypatch.setitem(KINDS, "watermark", watermarks)
    [finding] = story.findings()
    assert "Evidence: a watermark." in finding["message"]
    assert story.project.cli("baseline").code == 0
