"""What must hold for any input. The seeds are fixed, so that a failure comes back."""

import random
import re
import textwrap
from dataclasses import replace

import pytest

from draft_stability.scoring import load_scorer
from tests.support.history import Story
from tests.support.pages import page_of
from tests.support.samples import DATA, load, sentences
from tests.support.sites import HOSTS


@pytest.mark.parametrize("scorer", ["facts", "shingle"])
def test_scores_ignore_the_order_of_drafts(scorer):
    def scored(drafts):
        """With each draft's text in place of its number."""
        score = load_scorer(scorer)(drafts, {})
        disputes = [
            [(claim.says, sorted(drafts[n - 1] for n in claim.drafts)) for claim in dispute]
            for dispute in score.disputes
        ]
        return replace(score, disputes=disputes, central=drafts[score.central - 1])

    pick = random.Random(0)
    for drafts in pick.sample(list(load(DATA / "plain.json")["sections"].values()), 25):
        other = re.sub(r"\d+", lambda _: str(pick.randrange(9)), drafts[0])
        drafts = [*drafts, other, drafts[1], ""]
        assert scored(pick.sample(drafts, len(drafts))) == scored(drafts)


def told(root, host, seed):
    """A history of random sections, and a function that gives its page at any width."""
    pick, story = random.Random(seed), Story(root, host)
    supply = iter(f"{s[:-1]} in {pick.randrange(10, 99)} days." for s in sentences(200, seed))
    parts = {f"Part {n}": [next(supply) for _ in range(4)] for n in range(6)}

    def page(width=70):
        wrap = textwrap.TextWrapper(width, break_long_words=False).fill
        return page_of(*((name, wrap(" ".join(texts))) for name, texts in parts.items()))

    story.person(page())
    edited, extended, pasted = (pick.sample(list(parts), 2) for _ in range(3))
    for name in edited:
        parts[name][1] = parts[name][1].replace("days", "weeks")
    for name in extended:
        parts[name].insert(pick.randrange(5), next(supply))
    story.agent(page(pick.randrange(20, 200)))
    drafts = {name: [next(supply) for _ in range(3)] for name in pasted}
    story.project.measured("terms", drafts)
    for name in pasted:
        parts[name].insert(pick.randrange(5), drafts[name][0])
    story.person(page())
    return story, page


def gist(findings):
    """Without what may differ: lines, order within a line, file names and commit ids."""
    return sorted(
        (f["code"], f["section"], f["message"].split('"')[1], "draft of" in f["message"])
        for f in findings
    )


@pytest.mark.parametrize(("seed", "host"), list(enumerate(HOSTS)))
def test_rewrapping_changes_no_finding(tmp_path, seed, host):
    story, page = told(tmp_path, host, seed)
    expected = gist(story.findings())
    assert {from_draft for *_, from_draft in expected} == {True, False}
    for width, rewrap in ((10, story.agent), (9999, story.person), (33, story.write)):
        rewrap(page(width))
        assert gist(story.findings()) == expected


def test_both_hosts_and_check_agree(tmp_path):
    seen = []
    for host in HOSTS:
        story, _ = told(tmp_path / host, host, seed=7)
        findings, built = story.findings(), story.project.build()
        assert built.code == 1
        assert built.output.count("Model-written") == len(findings) > 3
        for finding in findings:
            lines = (line for line in built.output.split("\n") if finding["message"] in line)
            assert any(f"{finding['path']}:{finding['line']}:" in line for line in lines)
        seen.append((gist(findings), story.project.verdicts("terms")))
    assert seen[0] == seen[1] == seen[2]
