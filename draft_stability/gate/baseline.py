"""Findings that a site has accepted, sentence by sentence, so that only new text fails."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from draft_stability.gate.provenance import ModelText
from draft_stability.model.page import SectionKey
from draft_stability.records.model import Accepted
from draft_stability.text.terms import EDITED_LIKENESS, Shortlist, Terms, terms_of

_Spot = tuple[SectionKey, Terms]
"""A section, and the words of a sentence in it."""


class BaselineItem(NamedTuple):
    """One sentence and one piece of evidence against it, a missing approval or a failed check."""

    key: SectionKey
    evidence: str
    """The kind of evidence and then, if it has one, its name, as in "commit caad0fbd5eee"."""
    text: str

    @property
    def kind(self) -> str:
        """The kind of its evidence."""
        return self.evidence.partition(" ")[0]


def items_for(model_text: ModelText) -> list[BaselineItem]:
    """Give one item for each sentence of some model text."""
    key, evidence = model_text.status.section.key, model_text.origin.id
    return [
        BaselineItem(key, evidence, model_text.prose.sentence(n).text) for n in model_text.sentences
    ]


def as_baseline(items: Iterable[BaselineItem]) -> list[Accepted]:
    """Group items as they are stored: by section and evidence."""
    section_and_evidence = attrgetter("key", "evidence")
    in_order = sorted(dict.fromkeys(items), key=section_and_evidence)
    return [
        Accepted(page, section, evidence, tuple(item.text for item in group))
        for ((page, section), evidence), group in groupby(in_order, section_and_evidence)
    ]


@dataclass(frozen=True)
class BaselineResult:
    """Today's items, and which of them the baseline accepts."""

    items: Sequence[BaselineItem] = ()
    accepted: frozenset[BaselineItem] = frozenset()
    unused: Sequence[BaselineItem] = ()
    """Entries of the baseline that no longer apply."""
    hidden: Sequence[BaselineItem] = ()
    """Entries whose page or evidence this run cannot see, so that they may still apply."""
    may_cover_moved_text: bool = False
    """Whether an item has no entry in its own section, so that other pages bear on it."""

    def remaining(self, model_texts: Iterable[ModelText]) -> Iterator[ModelText]:
        """Cut the accepted sentences out of some model text, and give what is left."""
        for model_text in model_texts:
            pairs = zip(model_text.sentences, items_for(model_text), strict=True)
            if left := tuple(number for number, item in pairs if item not in self.accepted):
                yield replace(model_text, sentences=left)


def apply_baseline(
    items: Sequence[BaselineItem],
    baseline: Sequence[Accepted],
    is_visible: Callable[[BaselineItem], bool],
) -> BaselineResult:
    """Work out which of today's items the baseline accepts.

    An entry covers its own words in its own section, whatever a rebase did to the evidence.
    Once they have left, it covers one other place: where they moved to, or what a person's light
    edit made of them. An agent's edit is new evidence, which no entry names.
    """
    if not baseline:
        return BaselineResult(items)
    spots = _by_spot(items)
    entries = _by_spot(
        BaselineItem((stored.page, stored.section), stored.evidence, text)
        for stored in baseline
        for text in stored.text
    )
    accepted = {item for spot in spots.keys() & entries.keys() for item in spots[spot]}
    absent = {spot: group for spot, group in entries.items() if spot not in spots}
    visible = {spot: group for spot, group in absent.items() if all(map(is_visible, group))}
    hidden = [entry for spot, group in absent.items() if spot not in visible for entry in group]
    spare = _SpareEntries(visible)
    unlisted = [(spot[1], group) for spot, group in spots.items() if spot not in entries]
    # Moves first, so that an edited neighbour does not take their entries.
    moved = [spare.take_same(terms) for terms, _ in unlisted]
    for (terms, group), has_moved in zip(unlisted, moved, strict=True):
        accepted.update(group if has_moved else spare.take_like(terms, group))
    unused = list(chain(*spare.left.values()))
    return BaselineResult(items, frozenset(accepted), unused, hidden, bool(unlisted))


def _by_spot(items: Iterable[BaselineItem]) -> dict[_Spot, list[BaselineItem]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item.key, terms_of(item.text)].append(item)
    return grouped


class _SpareEntries:
    """Entries whose words have left their section. Each can be taken once."""

    def __init__(self, entries: dict[_Spot, list[BaselineItem]]) -> None:
        self.left = dict(entries)
        self._by_terms: dict[Terms, list[_Spot]] = defaultdict(list)
        self._by_evidence: dict[str, list[_Spot]] = defaultdict(list)
        for spot, group in entries.items():
            self._by_terms[spot[1]].append(spot)
            for entry in group:
                if entry.evidence != entry.kind:  # it names one draft or commit
                    self._by_evidence[entry.evidence].append(spot)
        self._shortlist = cache(lambda name: Shortlist(s[1] for s in self._by_evidence[name]))

    def take_same(self, terms: Terms) -> bool:
        """Take an entry with these very words, and say whether there was one."""
        spots = self._by_terms.get(terms)
        return bool(spots and self.left.pop(spots.pop()))

    def take_like(self, terms: Terms, items: Iterable[BaselineItem]) -> list[BaselineItem]:
        """Take entries with like words and the same evidence, and list the items they cover."""
        found = {item: spot for item in items if (spot := self._like(terms, item.evidence))}
        for spot in set(found.values()):
            del self.left[spot]
        return list(found)

    def _like(self, terms: Terms, evidence: str) -> _Spot | None:
        near = (self._by_evidence[evidence][n] for n in self._shortlist(evidence).likeliest(terms))
        return next((spot for spot in near if spot in self.left and _is_like(spot[1], terms)), None)


def _is_like(old: Terms, new: Terms) -> bool:
    """Say whether a sentence is a light edit of another.

    Likeness is measured on the shorter, since a person may split a sentence or add to it.
    """
    from rapidfuzz.distance import Indel  # most builds never get here

    return Indel.similarity(old, new) / 2 >= EDITED_LIKENESS * min(len(old), len(new))
