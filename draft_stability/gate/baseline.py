"""Findings that a site has accepted, sentence by sentence, so that only new text fails."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from draft_stability.evidence.terms import EDITED_LIKENESS, Terms, terms_of
from draft_stability.gate.ownership import Standing
from draft_stability.gate.provenance import Accusation
from draft_stability.records.model import Accepted
from draft_stability.sections.model import SectionKey
from draft_stability.sections.prose import text_digest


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
    return Charge(standing.section.key, "unapproved", text_digest(standing.section))


def check_charge(standing: Standing, assertion: str) -> Charge:
    return Charge(standing.section.key, "check", f"{text_digest(standing.section)} {assertion}")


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
    spots: dict[tuple[SectionKey, Terms], list[Charge]] = defaultdict(list)
    for charge in charges:
        spots[charge.key, terms_of(charge.text)].append(charge)
    entries: dict[tuple[SectionKey, Terms], list[Charge]] = defaultdict(list)
    for entry in listed(baseline):
        entries[entry.key, terms_of(entry.text)].append(entry)
    accepted = {charge for spot in spots.keys() & entries.keys() for charge in spots[spot]}
    absent = {spot: group for spot, group in entries.items() if spot not in spots}
    spare = {spot: group for spot, group in absent.items() if all(map(is_visible, group))}
    hidden = [entry for spot, group in absent.items() if spot not in spare for entry in group]
    by_clue: dict[Terms | str, list[tuple[SectionKey, Terms]]] = defaultdict(list)
    for spot, group in spare.items():
        by_clue[spot[1]].append(spot)
        for entry in group:
            by_clue[entry.evidence].append(spot)
    unlisted = [
        (terms, group) for (key, terms), group in spots.items() if (key, terms) not in entries
    ]
    # Moves first, so that an edited neighbour does not take their entries.
    for terms, group in sorted(unlisted, key=lambda item: item[0] not in by_clue):
        if moved := next((spot for spot in by_clue.get(terms, ()) if spot in spare), None):
            del spare[moved]
            accepted.update(group)
            continue
        used = set()
        for charge in group:
            vouches = charge.evidence.startswith(("commit ", "draft "))
            kin = (spot for spot in by_clue.get(charge.evidence, ()) if vouches and spot in spare)
            if like := next((spot for spot in kin if _is_like(spot[1], terms)), None):
                used.add(like)
                accepted.add(charge)
        for spot in used:
            del spare[spot]
    unused = [entry for group in spare.values() for entry in group]
    return Settlement(charges, frozenset(accepted), unused, hidden)


def _is_like(old: Terms, new: Terms) -> bool:
    """Measured on the shorter, since a person may split a sentence or add to it."""
    from rapidfuzz.distance import Indel  # most builds never get here

    return Indel.similarity(old, new) / 2 >= EDITED_LIKENESS * min(len(old), len(new))
