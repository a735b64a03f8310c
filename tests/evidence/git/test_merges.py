"""A merge that an agent signs is credited only with what neither side had."""

import re

import pytest

from tests.support.drafts import PARAGRAPH
from tests.support.history import git

BASE = (
    "You may cancel within 30 days\nof purchase, in signed dated writing,\nand we refund your card."
)
SOONER = ("30", "14")
ACCOUNT = ("card", "account")


def edited(*swaps):
    text = BASE
    for old, new in swaps:
        text = text.replace(old, new)
    return f"{text}\n\n{PARAGRAPH}"


def merged(story, theirs, ours, result, by="person", page="terms"):
    story.person(edited())
    git(story.root, "switch", "-c", "topic")
    if page != "terms":
        git(story.root, "mv", "docs/terms.md", f"docs/{page}.md")
    getattr(story, by)(edited(theirs), page)
    git(story.root, "switch", "main")
    story.person(edited(ours))
    git(story.root, "merge", "--no-commit", "-X", "ours", "topic")
    story.agent(edited(*result), page)
    return [finding["message"] for finding in story.findings()]


@pytest.mark.parametrize("page", ["terms", "terms-of-sale"])
@pytest.mark.parametrize("sides", [(SOONER, ACCOUNT), (("signed ", ""), ("dated ", ""))])
def test_joining_two_edits_of_one_sentence_is_clean(story, sides, page):
    assert merged(story, *sides, sides, page=page) == []


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (("may", "must"), "must"),
        (("14", "7"), "7"),
        (("signed ", ""), "signed"),
    ],
)
def test_a_word_that_neither_side_had_counts(story, own, said):
    [message] = merged(story, SOONER, ACCOUNT, (SOONER, ACCOUNT, own))
    before, after = (
        set(line.split()) for line in re.findall(r'(?:Before|After): "(.*?)"', message)
    )
    assert said in before ^ after


def test_an_agents_edit_on_one_side_still_stands(story):
    [message] = merged(story, SOONER, ACCOUNT, (SOONER, ACCOUNT), by="agent")
    assert git(story.root, "rev-parse", "topic")[:12] in message
    assert re.search("Before: .*30.* After: .*14", message)
