"""A change is shown as whole lines before and after, and in plain words where it has none."""

from pathlib import Path

import pytest

from draft_stability.gate.comparison.steps import Step, edits_between, steps_between
from draft_stability.hook.plain_text import plain_page
from draft_stability.model.findings import Edit, edit_lines
from draft_stability.model.form import Kind, Piece
from draft_stability.model.shown import lines_of


def lines_shown(before, after):
    old, new = (
        plain_page("a.md", Path("a.md"), f"# Terms\n\n{text}\n").sections[-1]
        for text in (before, after)
    )
    steps = steps_between(old.form(), new.form())
    return edit_lines(edits_between(lines_of(old), lines_of(new), steps))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "Ask us. Refunds take\n30 days.",
            "Ask us. Refunds take 14 days.",
            [("Before", "Refunds take 30 days."), ("After", "Refunds take 14 days.")],
        ),
        ("Ask us.", "Ask us. Refunds are free.", [("New", "Refunds are free.")]),
        ("Ask us. Refunds are free.", "Ask us.", [("Removed", "Refunds are free.")]),
        (
            "Refunds take 30 days.",
            "Call the desk first. Refunds take 14 days.",
            [
                ("New", "Call the desk first."),
                ("Before", "Refunds take 30 days."),
                ("After", "Refunds take 14 days."),
            ],
        ),
        (
            "```\nif a:\n    b()\n    c()\n```",
            "```\nif a:\n    b()\nc()\n```",
            [("Before", "    c()"), ("After", "c()")],
        ),
        (
            "Stop it. Copy the data to a disk. Then wipe the old disk.",
            "Copy the data to a disk. Then wipe the old disk. Stop it.",
            [("Moved", "Stop it.")],
        ),
    ],
)
def test_whole_lines_are_shown(before, after, expected):
    assert lines_shown(before, after) == expected


@pytest.mark.parametrize(
    ("kind", "old", "new", "note"),
    [
        (Kind.LINK, "/a", "/b", "A link's target changed from '/a' to '/b'."),
        (Kind.IMAGE, "/a.png", "", "An image was removed: '/a.png'."),
        (Kind.FILE, "12ab", "34cd", "An image's content changed."),
        (Kind.CONDITION, "", "hidden", "A condition that hides text was added: 'hidden'."),
    ],
)
def test_a_change_without_words_is_said_plainly(kind, old, new, note):
    step = Step(*([Piece(kind, text)] if text else [] for text in (old, new)))
    assert edits_between(["See this."], ["See this."], [step]) == [Edit(note=note)]


def test_an_emptied_cell_is_shown_as_its_row():
    step = Step([Piece(Kind.TEXT, "yes")], [Piece(Kind.SIGN, "empty cell")])
    old, new = "| Linux | yes |", "| Linux | |"
    assert edits_between([old], [new], [step]) == [Edit(old, new)]


def test_a_long_line_is_shown_where_it_differs():
    start = "word " * 200
    (_, before), (_, after) = edit_lines([Edit(f"{start}30 days", f"{start}14 days")])
    assert before.endswith("30 days")
    assert after.endswith("14 days")
