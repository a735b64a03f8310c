"""Three-way merges of plain values, in which a change on one side wins over no change."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from draft_stability.records.order import Orders, tidied

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)


def merge_value(base: object, first: T, second: T, settle: Callable[[T, T], T]) -> T:
    """Take the side that changed. If they changed in different ways, ask `settle`."""
    if second in (base, first):
        return first
    return second if first == base else settle(first, second)


def merge_items(base: Sequence[H], first: Sequence[H], second: Sequence[H]) -> tuple[H, ...]:
    """Keep what either side added, and drop what either removed. An item may occur twice."""
    if first == base:
        return tuple(second)
    before, in_first, in_second = Counter(base), Counter(first), Counter(second)
    taken: Counter[H] = Counter()
    merged = []
    for item in (*first, *second):
        if taken[item] < merge_value(before[item], in_first[item], in_second[item], max):
            taken[item] += 1
            merged.append(item)
    return tuple(merged)


def merge_outlines(base: Sequence[H], first: Sequence[H], second: Sequence[H]) -> tuple[H, ...]:
    """Merge lists whose order matters. A new item follows the one that it followed on its side."""
    # Start from the side that may have moved something.
    if [item for item in first if item in base] == [item for item in base if item in first]:
        first, second = second, first
    merged = list(first)
    position = 0
    for item in second:
        if item not in merged:
            merged.insert(position, item)
        position = merged.index(item) + 1
    kept = set(merge_items(base, first, second))
    return tuple(item for item in merged if item in kept)


def merge_orders(base: Orders, first: Orders, second: Orders) -> Orders:
    """Keep what each side approved, but not an old place of a section that the other moved."""
    if first in (base, second) or second == base:
        return second if first == base else first

    def less_moved(side: Orders, other: Orders) -> Orders:
        moved = _moved(base, other) - _moved(base, side)
        return tidied((key for key in order if key not in moved) for order in side)

    return merge_items(base, less_moved(first, second), less_moved(second, first))


def _moved(before: Orders, after: Orders) -> set[str]:
    """Give the sections that have changed places with another."""
    moved = set()
    for old in before:
        for new in after:
            shared = set(old) & set(new)
            pairs = zip(*([key for key in ids if key in shared] for ids in (old, new)), strict=True)
            moved |= {was for was, now in pairs if was != now}
    return moved
