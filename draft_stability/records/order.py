"""The order in which a page's sections were approved.

It is a set of lists, each of which the page must keep. There is one list until two branches
approve different sections: nobody has then approved an order between those.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

Orders = tuple[tuple[str, ...], ...]


def tidied(orders: Iterable[Iterable[str]]) -> Orders:
    """Drop the lists that are empty or repeated."""
    return tuple(dict.fromkeys(filter(None, map(tuple, orders))))


def renamed(orders: Orders, new_ids: Mapping[str, str]) -> Orders:
    """Give the same order under the sections' new ids."""
    return tidied(dict.fromkeys(new_ids.get(key, key) for key in order) for order in orders)


def with_places(orders: Orders, approved: set[str], outline: Sequence[str]) -> Orders:
    """Put some sections where the page has them. The others keep their order."""
    placed = []
    for order in orders or ((),):
        kept = [key for key in order if key not in approved]
        below: dict[str | None, list[str]] = {key: [] for key in (None, *kept)}
        above = None
        for key in outline:
            if key in approved:
                below[above].append(key)
            elif key in below:
                above = key
        placed.append([*below[None], *(key for old in kept for key in (old, *below[old]))])
    return tidied(placed)


def swapped(orders: Orders, ids: Sequence[str]) -> dict[str, str]:
    """Map each of some ids that stands below one that it should be above to that one."""
    found: dict[str, str] = {}
    for order in orders:
        ranks = {key: rank for rank, key in enumerate(order)}
        pairs = pairwise(key for key in ids if key in ranks)
        found |= {second: first for first, second in pairs if ranks[first] > ranks[second]}
    return found
