"""The rules by which two versions of a record, a drafts file or the baseline become one."""

import random
from dataclasses import replace

import pytest

from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import answered, forgotten, remeasured
from draft_stability.records.formats import RECORD
from draft_stability.records.merging.entries import merge_baselines, merge_drafts, merge_records
from draft_stability.records.model import (
    Accepted,
    Approval,
    CheckResult,
    Draft,
    Entry,
    Record,
    State,
    Statement,
)
from draft_stability.records.order import swapped

HUMAN, OUTLINE, FREE = Verdict.HUMAN, Verdict.MODEL_OUTLINE, Verdict.MODEL_DRAFT
FOUND = Statement("It tries twice.", State.CONTRADICTED, source_text="RETRIES = 3")


def measured(verdict, name, old=None, release=False):
    old = old or Entry()
    new = Entry(verdict=verdict, why=name, model=name, drafts=(name,))
    return remeasured(old, new, old.verdict or Verdict.UNMEASURED, (), release)


def approved(entry, by, text):
    return replace(entry, approval=Approval(by, f"Read by {by}", text, text, text))


def result(verdict, text):
    return CheckResult("Is polite", verdict, 3.0, True, 1.0, "direct", (), "judge", "id", text)


def merged(base, ours, theirs, **options):
    records = (entry and Record({"retry": entry}) for entry in (base, ours, theirs))
    return merge_records(*records, **options).sections.get("retry")


def test_the_stricter_verdict_stays_with_its_own_measurement():
    entry = merged(None, measured(FREE, "loose"), measured(HUMAN, "strict"))
    assert entry == replace(measured(HUMAN, "strict"), earlier_drafts=("loose",))


def test_forgetting_holds_against_a_side_that_only_approved():
    base = measured(HUMAN, "old")
    entry = merged(base, forgotten(base, "Settled"), approved(base, "docs", "a"))
    assert entry == approved(forgotten(base, "Settled"), "docs", "a")


@pytest.mark.parametrize("again", [False, True])
def test_a_release_does_not_undo_a_new_protection(again):
    base = measured(HUMAN, "old")
    # The second is the base's very measurement, taken afresh.
    new = measured(HUMAN, "old", forgotten(base, "Redo")) if again else measured(HUMAN, "new", base)
    entry = merged(base, forgotten(base, "Settled"), new)
    assert entry.verdict is HUMAN
    assert "Settled" in [release.reason for release in entry.releases]


def test_a_removed_entry_stays_only_if_the_other_side_changed_it():
    base = measured(HUMAN, "old")
    assert merged(base, None, base) is None
    assert merged(base, None, approved(base, "docs", "a")) == approved(base, "docs", "a")


def test_two_approvals_of_one_text_name_both():
    approval = merged(
        None, approved(Entry(), "docs", "a"), approved(Entry(), "legal", "a")
    ).approval
    assert approval == Approval("docs, legal", "Read by docs / Read by legal", "a", "a", "a")


@pytest.mark.parametrize(("edited", "same"), [("docs", "legal"), ("legal", "docs")])
def test_without_the_page_the_approval_of_the_edited_text_stays(edited, same):
    base, notes = approved(Entry(), "support", "old"), []
    sides = approved(base, edited, "new"), approved(base, same, "old")
    assert merged(base, *sides, note=lambda _, text: notes.append(text)).approval.by == edited
    assert f'Dropped the one by {same}: "Read by {same}"' in notes[0]


def test_a_failed_check_stays_in_force_and_so_does_a_dismissal():
    dismissed = replace(FOUND, dismissed="Another setting")
    ours = Entry(checks=(result("fail", "a"),), statements=(FOUND,))
    entry = merged(None, ours, Entry(checks=(result("pass", "b"),), statements=(dismissed,)))
    assert entry.checks == (result("pass", "b"), result("fail", "a"))
    assert entry.statements == (dismissed,)


def test_a_change_follows_an_entry_to_its_new_id():
    old = measured(HUMAN, "old")
    signed = approved(old, "docs", "a")
    base, renamed = Record({"retry": old}, ("retry",)), Record({"again": old}, ("again",))
    record = merge_records(base, renamed, Record({"retry": signed}, ("retry",)))
    assert record == Record({"again": signed}, ("again",))


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [("axbc", "abyc", "axbyc"), ("cab", "abxc", "cabx"), ("ac", "abcx", "acx"), ("", "ab", "ab")],
)
def test_an_outline_takes_the_changes_of_both_sides(ours, theirs, expected):
    records = (Record(outline=tuple(ids)) for ids in ("abc", ours, theirs))
    assert merge_records(*records).outline == tuple(expected)


def test_every_draft_stays_and_none_is_excused_afresh():
    one, two = Draft("a", "One two three"), Draft("b", "Four")
    excused = replace(one, held=("one two three",))
    assert set(merge_drafts(None, [excused, two], [one])) == {one, two}
    assert merge_drafts([one], None, [one, two]) == (one, two)


def test_the_baseline_keeps_what_was_accepted_and_drops_what_was_pruned():
    def baseline(*text):
        return (Accepted("guide.md", "retry", "declared", text),)

    sides = baseline("Kept."), baseline("Kept.", "Pruned.", "New.")
    assert merge_baselines(baseline("Kept.", "Pruned."), *sides) == baseline("Kept.", "New.")
    assert merge_baselines(baseline("Pruned."), None, baseline("Pruned.", "New.")) == baseline(
        "New."
    )


def changed(record, chance):
    """Take a few steps that commands take, each of which leaves a name of its own."""
    sections, outline = dict(record.sections), list(record.outline)
    for _ in range(chance.randint(1, 6)):
        key, name = chance.choice("abc"), f"n{chance.getrandbits(40)}"
        old, verdict = sections.get(key, Entry()), chance.choice([HUMAN, OUTLINE, FREE])
        steps = [
            measured(verdict, name, old),
            measured(verdict, name, old, release=True),
            forgotten(old, name),
            approved(old, name, chance.choice("xy")),
            answered(old, ["How many?"], name),
            replace(old, checks=(result(chance.choice(["pass", "fail"]), name),)),
            replace(old, statements=(replace(FOUND, text=name, dismissed=name),)),
        ]
        sections[key] = replace(chance.choice(steps), title=key)
        if key not in outline:
            outline.insert(chance.randint(0, len(outline)), key)
    return Record(sections, tuple(outline))


def histories():
    for seed in range(300):
        chance = random.Random(seed)
        base = changed(Record(), chance) if seed % 4 else Record()
        yield base, changed(base, chance), changed(base, chance)


def test_the_result_does_not_depend_on_which_side_is_ours():
    for base, ours, theirs in histories():
        assert repr(merge_records(base, ours, theirs)) == repr(merge_records(base, theirs, ours))
        drafts = [[Draft(k, e.why) for k, e in it.sections.items()] for it in (base, ours, theirs)]
        assert merge_drafts(*drafts) == merge_drafts(drafts[0], drafts[2], drafts[1])
        lists = [[Accepted("p", "s", "declared", (it.text,)) for it in side] for side in drafts]
        assert merge_baselines(*lists) == merge_baselines(lists[0], lists[2], lists[1])


def test_nothing_that_a_side_added_is_lost(tmp_path):
    for base, ours, theirs in histories():
        notes = []
        record = merge_records(base, ours, theirs, note=lambda _, it, to=notes: to.append(it))
        assert RECORD.decode(tmp_path, RECORD.encode(record)) == record
        assert set(record.outline) == {*ours.outline, *theirs.outline}
        for key, side in (*ours.sections.items(), *theirs.sections.items()):
            was, now = base.sections.get(key, Entry()), record.sections[key]
            for name in ("all_drafts", "releases", "checks", "statements", "answers"):
                assert set(getattr(side, name)) - set(getattr(was, name)) <= set(getattr(now, name))
            if side.verdict and side.drafts != was.drafts:
                assert not now.verdict.looser_than(side.verdict)
            if side.approval != was.approval:
                assert side.approval.by in " ".join([now.approval.by, *notes])
            assert now.drafts == ((now.model,) if now.verdict else ())


@pytest.mark.parametrize(
    ("ours", "theirs", "allowed", "refused"),
    [
        ("abcx", "abcy", ["abcxy", "abcyx"], ["abxcy", "bacxy"]),
        ("bac", "abcx", ["bacx"], ["abcx", "baxc"]),
        ("bac", "acb", [], ["abc", "bac", "acb"]),
        ("bac", "abc", ["bac"], ["abc"]),
    ],
)
def test_a_merge_keeps_each_approved_order_and_invents_none(ours, theirs, allowed, refused):
    records = [Record(orders=(tuple(ids),)) for ids in ("abc", ours, theirs)]
    orders = merge_records(*records).orders
    assert [ids for ids in (*allowed, *refused) if not swapped(orders, ids)] == allowed


def test_a_dismissal_from_format_2_outlives_a_trace_on_the_other_side():
    base = Entry(statements=(FOUND,))
    dismissed = Entry(statements=(replace(FOUND, dismissed="It is right."),))
    traced = Entry(statements=(replace(FOUND, context="0f3a"),))
    [kept] = merged(base, dismissed, traced).statements
    assert kept.dismissed == "It is right."


def test_different_answers_to_one_question_are_noted():
    base, notes = measured(HUMAN, "first"), []
    ours, theirs = (answered(base, ["How long?"], days) for days in ("30 days.", "60 days."))
    entry = merged(base, ours, theirs, note=lambda section, text: notes.append(text))
    assert len(entry.answers) == 2
    assert any('different answers to "How long?"' in note for note in notes)
