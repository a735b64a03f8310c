"""Merging whole records, drafts files and baselines. `None` is a side without the file.

Each merge first sorts the two sides, so that its result does not depend on which is "ours".
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from draft_stability.records.merging.entries import merge_entries
from draft_stability.records.merging.three_way import merge_items, merge_order, merge_value
from draft_stability.records.model import Accepted, Approval, Draft, Entry, Record
from draft_stability.records.order import merge_orders, renamed


def merge_records(
    base: Record | None,
    ours: Record | None,
    theirs: Record | None,
    present: Callable[[str], Approval | None] = lambda section: None,
    note: Callable[[str, str], None] = lambda section, text: None,
) -> Record:
    """Merge two records by section. `merge_entries` explains the two callbacks."""
    base = base or Record()
    first, second = sorted((ours or Record(), theirs or Record()), key=repr)
    # A side without an outline says nothing about the page.
    outline = merge_order(base.outline, *(it.outline or base.outline for it in (first, second)))
    new_ids = _new_ids(base, first, second) | _new_ids(base, second, first)
    before, in_first, in_second = (
        {new_ids.get(key, key): entry for key, entry in record.sections.items()}
        for record in (base, first, second)
    )

    def settle(key: str, one: Entry | None, other: Entry | None) -> Entry | None:
        if one and other:
            was = before.get(key, Entry())
            return merge_entries(was, one, other, partial(present, key), partial(note, key))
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


def _new_ids(base: Record, side: Record, other: Record) -> dict[str, str]:
    """Find the entries that one side filed under a new id, while the other kept the old."""
    known = base.sections.keys() | other.sections.keys()
    fresh = {key: entry for key, entry in side.sections.items() if key not in known}
    new_ids = {}
    for key, entry in base.sections.items():
        if key in other.sections and key not in side.sections and (fit := _sole_fit(entry, fresh)):
            new_ids[key] = fit
            del fresh[fit]
    return new_ids


def _sole_fit(old: Entry, candidates: Mapping[str, Entry]) -> str | None:
    """Give the id of the only candidate that has the old entry's drafts or fingerprint."""
    fits = [
        key
        for key, new in candidates.items()
        if (old.drafts and set(old.drafts) <= set(new.all_drafts))
        or (old.fingerprint and old.fingerprint == new.fingerprint)
    ]
    return fits[0] if len(fits) == 1 else None


def merge_drafts(
    base: Sequence[Draft] | None, ours: Sequence[Draft] | None, theirs: Sequence[Draft] | None
) -> tuple[Draft, ...]:
    """Keep every draft of either side, once. Of two copies, keep the one that excuses less."""
    before = {draft.text: draft for draft in base or ()}
    first, second = sorted((ours or (), theirs or ()), key=repr)
    merged = {draft.text: draft for draft in first}
    for draft in second:
        other_copy = merged.get(draft.text, draft)
        merged[draft.text] = merge_value(before.get(draft.text), other_copy, draft, _excusing_less)
    return tuple(merged.values())


def _excusing_less(*copies: Draft) -> Draft:
    """Choose the copy that excuses the fewest words as not the model's."""
    return min(copies, key=lambda draft: sum(map(len, (*draft.quoted, *draft.held))))


def merge_baselines(
    base: Sequence[Accepted] | None,
    ours: Sequence[Accepted] | None,
    theirs: Sequence[Accepted] | None,
) -> tuple[Accepted, ...]:
    """Merge sentence by sentence: what either side accepted stays, and what either pruned goes."""
    first, second = sorted((_sentences(ours), _sentences(theirs)), key=repr)
    merged = sorted(merge_items(_sentences(base), first, second), key=_place)
    return tuple(
        Accepted(*place, tuple(item.text[0] for item in group))
        for place, group in groupby(merged, _place)
    )


def _sentences(baseline: Sequence[Accepted] | None) -> list[Accepted]:
    """Split a baseline into items of one sentence each."""
    single = (replace(item, text=(text,)) for item in baseline or () for text in item.text)
    return list(dict.fromkeys(single))


def _place(item: Accepted) -> tuple[str, str, str]:
    return item.page, item.section, item.evidence
