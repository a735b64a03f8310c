"""Merging two versions of a record, a drafts file or the baseline.

Each merge first sorts the two sides, so that its result does not depend on which is "ours".
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import DECISIONS
from draft_stability.records.merging.three_way import (
    merge_items,
    merge_orders,
    merge_outlines,
    merge_value,
)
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
from draft_stability.records.order import renamed

Checks = tuple[CheckResult, ...]
Statements = tuple[Statement, ...]
Drafts = Sequence[Draft] | None
Baseline = Sequence[Accepted] | None

# The other fields are the measurement. They explain each other, and so come from one side.
_MERGED_SINGLY = ("title", "fingerprint", *DECISIONS)


def merge_records(
    base: Record | None,
    ours: Record | None,
    theirs: Record | None,
    present: Callable[[str], Approval | None] = lambda section: None,
    note: Callable[[str, str], None] = lambda section, text: None,
) -> Record:
    """Merge two records by section. `_merge_entries` explains the two callbacks."""
    base = base or Record()
    first, second = sorted((ours or Record(), theirs or Record()), key=repr)
    # A side without an outline says nothing about the page.
    outline = merge_outlines(*(side.outline or base.outline for side in (base, first, second)))
    new_ids = _new_ids(base, first, second) | _new_ids(base, second, first)
    before, in_first, in_second = (
        {new_ids.get(key, key): entry for key, entry in record.sections.items()}
        for record in (base, first, second)
    )

    def settle(key: str, one: Entry | None, other: Entry | None) -> Entry | None:
        if one and other:
            was = before.get(key, Entry())
            return _merge_entries(was, one, other, partial(present, key), partial(note, key))
        note(key, "One side removed this entry and the other changed it, so it stays.")
        return one or other

    merged = {
        key: merge_value(
            before.get(key), in_first.get(key), in_second.get(key), partial(settle, key)
        )
        for key in dict.fromkeys((*outline, *in_first, *in_second))
    }
    orders = merge_orders(*(renamed(record.orders, new_ids) for record in (base, first, second)))
    return Record({key: entry for key, entry in merged.items() if entry}, outline, orders)


def merge_drafts(base: Drafts, ours: Drafts, theirs: Drafts) -> tuple[Draft, ...]:
    """Keep every draft of either side, once. Of two copies, keep the one that excuses less."""
    before = {draft.text: draft for draft in base or ()}
    first, second = sorted((ours or (), theirs or ()), key=repr)
    merged = {draft.text: draft for draft in first}
    for draft in second:
        other_copy = merged.get(draft.text, draft)
        merged[draft.text] = merge_value(before.get(draft.text), other_copy, draft, _excusing_less)
    return tuple(merged.values())


def merge_baselines(base: Baseline, ours: Baseline, theirs: Baseline) -> tuple[Accepted, ...]:
    """Merge sentence by sentence: what either side accepted stays, and what either pruned goes."""
    first, second = sorted((_sentences(ours), _sentences(theirs)), key=repr)
    place_of = attrgetter("page", "section", "evidence")
    merged = sorted(merge_items(_sentences(base), first, second), key=place_of)
    return tuple(
        Accepted(*place, tuple(item.text[0] for item in group))
        for place, group in groupby(merged, place_of)
    )


def _merge_entries(
    base: Entry,
    first: Entry,
    second: Entry,
    present: Callable[[], Approval | None],
    note: Callable[[str], None],
) -> Entry:
    """Merge two entries, and `note` each choice between them.

    `present` gives the approval that the section would get today, if that can be known.
    """

    def settle(one: Approval | None, other: Approval | None) -> Approval | None:
        if not (one and other):
            return one or other
        if _digests(one) == _digests(other):
            note(f"{one.by} and {other.by} approved the same text. The approval names both.")
            by = ", ".join(dict.fromkeys((one.by, other.by)))
            reason = " / ".join(dict.fromkeys((one.reason, other.reason)))
            return replace(one, by=by, reason=reason, sealed=one.sealed or other.sealed)
        return _likelier_approval(base, first, second, present(), note)

    rules: dict[str, Callable[..., Any]] = {
        **dict.fromkeys(_MERGED_SINGLY, _merge_field),
        "checks": _merge_checks,
        "statements": _merge_statements,
        "approval": partial(merge_value, settle=settle),
    }
    ours, theirs = (set(side.answers) - set(base.answers) for side in (first, second))
    twice = {one.question for one in ours - theirs} & {one.question for one in theirs - ours}
    for question in sorted(twice):
        note(f'The sides gave different answers to "{question}" Both stay: delete a wrong one.')
    sides = base, first, second
    merged = {name: rule(*map(attrgetter(name), sides)) for name, rule in rules.items()}
    return replace(_merge_measurements(base, first, second, note), **merged)


def _merge_field(base: Any, first: Any, second: Any) -> Any:
    """Merge a tuple item by item. Of two other values, take one that is not empty."""
    if isinstance(base, tuple):
        return merge_items(base, first, second)
    return merge_value(base, first, second, lambda one, other: one or other)


def _merge_checks(base: Checks, first: Checks, second: Checks) -> Checks:
    """Keep every result. The last for an assertion is the one in force, so a failure goes last."""
    merged = merge_items(base, first, second)
    assertions = [result.assertion for result in merged]
    return tuple(
        sorted(merged, key=lambda each: (assertions.index(each.assertion), each.verdict == "fail"))
    )


def _merge_statements(base: Statements, first: Statements, second: Statements) -> Statements:
    """Keep each statement once, in the state that asks most of a person. A dismissal stays."""
    # One from format 2 has no context until a trace gives it one, which only one side may have.
    contexts = {one.text: one.context for one in (*first, *second) if one.context}
    merged = [
        replace(one, context=one.context or contexts.get(one.text, ""))
        for one in merge_items(base, first, second)
    ]
    kept = {
        (statement.text, statement.context, statement.state): statement
        for statement in sorted(merged, key=lambda statement: bool(statement.dismissed))
    }
    lasting = {(statement.text, statement.context) for statement in merged if statement.lasts}
    return tuple(
        kept[text, context, state]
        for text, context, state in dict.fromkeys((s.text, s.context, s.state) for s in merged)
        if state is not State.SUPPORTED or (text, context) not in lasting
    )


def _measured(entry: Entry) -> Entry:
    # With the releases, since measuring again after `forget` is a new protection.
    blank = {name: getattr(Entry, name) for name in _MERGED_SINGLY if name != "releases"}
    return replace(entry, **blank)


def _merge_measurements(
    base: Entry, first: Entry, second: Entry, note: Callable[[str], None]
) -> Entry:
    """Give the side whose measurement stays, with the other's drafts if both measured."""
    if _measured(second) in (_measured(base), _measured(first)):
        return first
    if _measured(first) == _measured(base):
        return second
    kept, other = sorted((first, second), key=_strictness, reverse=True)
    if kept.verdict and other.verdict and kept.verdict is not other.verdict:
        note(f"Kept {kept.verdict.short}, which is stricter than {other.verdict.short}.")
    elif kept.verdict and other.verdict and kept.drafts != other.drafts:
        note(f"Both sides measured {kept.verdict.short}. Kept the lower score, and all drafts.")
    elif kept.verdict and not other.verdict and other.releases:
        note(f"Kept {kept.verdict.short} from one side, although the other forgot the section.")
    earlier = dict.fromkeys((*kept.earlier_drafts, *other.all_drafts))
    return replace(kept, earlier_drafts=tuple(name for name in earlier if name not in kept.drafts))


def _strictness(entry: Entry) -> tuple[int, float]:
    """Rank by verdict, and then by the lower score."""
    if entry.verdict is None:
        return -1, 0
    looser = sum(verdict.looser_than(entry.verdict) for verdict in Verdict)
    score = 1 if entry.stability is None else entry.stability
    return looser, -score


def _digests(approval: Approval) -> tuple[str, str, str]:
    """Give an approval's digests, the strictest first."""
    return approval.exact, approval.content, approval.text


def _likelier_approval(
    base: Entry, first: Entry, second: Entry, present: Approval | None, note: Callable[[str], None]
) -> Approval:
    """Choose between approvals of different texts, since an entry holds only one."""

    def matches(approval: Approval) -> list[bool]:
        today = _digests(present) if present else (None, None, None)
        return [old == new for old, new in zip(_digests(approval), today, strict=True)]

    def rank(entry: Entry) -> tuple[list[bool], bool, bool]:
        assert entry.approval
        # The merged page will have the edit, so an approval of the unedited text will lapse.
        is_new = not base.approval or _digests(entry.approval) != _digests(base.approval)
        return matches(entry.approval), is_new, entry.fingerprint != base.fingerprint

    kept, other = (side.approval for side in sorted((first, second), key=rank, reverse=True))
    assert kept and other
    same_exactly, same_content, _ = matches(kept)
    outlook = "fits the page" if same_exactly or same_content else "may have lapsed too"
    note(
        f"The sides approved different texts. Kept the approval by {kept.by}, which {outlook}. "
        f'Dropped the one by {other.by}: "{other.reason}"'
    )
    # Deleting a section that either side sealed must still be reported.
    return replace(kept, sealed=kept.sealed or other.sealed)


def _new_ids(base: Record, side: Record, other: Record) -> dict[str, str]:
    """Find the entries that one side filed under a new id, while the other kept the old."""
    known = base.sections.keys() | other.sections.keys()
    fresh = {key: entry for key, entry in side.sections.items() if key not in known}
    new_ids = {}
    for key, old in base.sections.items():
        if key in other.sections and key not in side.sections:
            fits = [
                new_id
                for new_id, new in fresh.items()
                if (old.drafts and set(old.drafts) <= set(new.all_drafts))
                or (old.fingerprint and old.fingerprint == new.fingerprint)
            ]
            if len(fits) == 1:
                new_ids[key] = fits[0]
                del fresh[fits[0]]
    return new_ids


def _excusing_less(*copies: Draft) -> Draft:
    """Choose the copy that excuses the fewest words as not the model's."""
    return min(copies, key=lambda draft: sum(map(len, (*draft.quoted, *draft.held))))


def _sentences(baseline: Baseline) -> list[Accepted]:
    """Split a baseline into items of one sentence each."""
    single = (replace(item, text=(text,)) for item in baseline or () for text in item.text)
    return list(dict.fromkeys(single))
