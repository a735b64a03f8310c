"""Findings that a site has accepted, sentence by sentence, so that only new text fails."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from draft_stability.evidence.shortlist import Shortlist
from draft_stability.evidence.terms import EDITED_LIKENESS, Terms, terms_of
from draft_stability.gate.ownership import Standing
from draft_stability.gate.provenance import Accusation
from draft_stability.records.model import Accepted
from draft_stability.sections.model import SectionKey

_Spot = tuple[SectionKey, Terms]


class Charge(NamedTuple):
    """One sentence and one piece of evidence against it, a missing approval or a failed check."""

    key: SectionKey
    evidence: str
    text: str

    @property
    def from_history(self) -> bool:
        return self.evidence.startswith("commit ")


def charges_in(accusation: Accusation) -> list[Charge]:
    key, evidence = accusation.standing.section.key, accusation.origin.id
    return [Charge(key, evidence, accusation.prose.sentence(n).text) for n in accusation.sentences]


def approval_charge(standing: Standing) -> Charge:
    return Charge(standing.section.key, "unapproved", standing.text_digest)


def check_charge(standing: Standing, assertion: str) -> Charge:
    return Charge(standing.section.key, "check", f"{standing.text_digest} {assertion}")


def listed(baseline: Iterable[Accepted]) -> list[Charge]:
    return [Charge((a.page, a.section), a.evidence, text) for a in baseline for text in a.text]


def as_baseline(charges: Iterable[Charge]) -> list[Accepted]:
    in_order = sorted(dict.fromkeys(charges), key=lambda charge: charge[:2])
    return [
        Accepted(page, section, evidence, tuple(charge.text for charge in group))
        for ((page, section), evidence), group in groupby(in_order, lambda c: (c.key, c.evidence))
    ]


@dataclass(frozen=True)
class Settlement:
    charges: Sequence[Charge] = ()
    accepted: frozenset[Charge] = frozenset()
    unused: Sequence[Charge] = ()
    """Entries of the baseline that no longer apply."""
    hidden: Sequence[Charge] = ()
    """Entries whose page or evidence this run cannot see, so that they may still apply."""

    def remaining(self, accusations: Iterable[Accusation]) -> Iterator[Accusation]:
        for accusation in accusations:
            pairs = zip(accusation.sentences, charges_in(accusation), strict=True)
            if left := tuple(number for number, charge in pairs if charge not in self.accepted):
                yield replace(accusation, sentences=left)


def settle(
    charges: Sequence[Charge], baseline: Sequence[Accepted], is_visible: Callable[[Charge], bool]
) -> Settlement:
    """An entry covers its own words in its own section, whatever a rebase did to the evidence.

    Once they have left, it covers one other place: where they moved to, or what a person's light
    edit made of them. An agent's edit is new evidence, which no entry names.
    """
    if not baseline:
        return Settlement(charges)
    spots, entries = _by_spot(charges), _by_spot(listed(baseline))
    accepted = {charge for spot in spots.keys() & entries.keys() for charge in spots[spot]}
    absent = {spot: group for spot, group in entries.items() if spot not in spots}
    visible = {spot: group for spot, group in absent.items() if all(map(is_visible, group))}
    hidden = [entry for spot, group in absent.items() if spot not in visible for entry in group]
    spare = _SpareEntries(visible)
    unlisted = [(spot[1], group) for spot, group in spots.items() if spot not in entries]
    # Moves first, so that an edited neighbour does not take their entries.
    moved = [spare.take_same(terms) for terms, _ in unlisted]
    for (terms, group), has_moved in zip(unlisted, moved, strict=True):
        accepted.update(group if has_moved else spare.take_like(terms, group))
    return Settlement(charges, frozenset(accepted), list(chain(*spare.left.values())), hidden)


def _by_spot(charges: Iterable[Charge]) -> dict[_Spot, list[Charge]]:
    grouped = defaultdict(list)
    for charge in charges:
        grouped[charge.key, terms_of(charge.text)].append(charge)
    return grouped


class _SpareEntries:
    """Entries whose words have left their section. Each can be taken once."""

    def __init__(self, entries: dict[_Spot, list[Charge]]) -> None:
        self.left = dict(entries)
        self._by_terms: dict[Terms, list[_Spot]] = defaultdict(list)
        self._by_evidence: dict[str, list[_Spot]] = defaultdict(list)
        for spot, group in entries.items():
            self._by_terms[spot[1]].append(spot)
            for entry in group:
                if entry.evidence.startswith(("commit ", "draft ")):
                    self._by_evidence[entry.evidence].append(spot)
        self._shortlist = cache(lambda name: Shortlist(s[1] for s in self._by_evidence[name]))

    def take_same(self, terms: Terms) -> bool:
        twins = self._by_terms.get(terms)
        return bool(twins and self.left.pop(twins.pop()))

    def take_like(self, terms: Terms, charges: Iterable[Charge]) -> list[Charge]:
        """Those of a sentence's charges that an entry with the same evidence accounts for."""
        found = {charge: spot for charge in charges if (spot := self._like(terms, charge.evidence))}
        for spot in set(found.values()):
            del self.left[spot]
        return list(found)

    def _like(self, terms: Terms, evidence: str) -> _Spot | None:
        kin = (self._by_evidence[evidence][n] for n in self._shortlist(evidence).likeliest(terms))
        return next((spot for spot in kin if spot in self.left and _is_like(spot[1], terms)), None)


def _is_like(old: Terms, new: Terms) -> bool:
    """Measured on the shorter, since a person may split a sentence or add to it."""
    from rapidfuzz.distance import Indel  # most builds never get here

    return Indel.similarity(old, new) / 2 >= EDITED_LIKENESS * min(len(old), len(new))
