"""Every sentence that a history has held, so that a copy or a restored text keeps its authors."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

from draft_stability.evidence.git import pairing
from draft_stability.evidence.git.marking import THIS_COMMIT, Marks, Traced
from draft_stability.evidence.git.pairing import BY_AGENT, Criteria, Hunk
from draft_stability.text.terms import Terms
from draft_stability.text.words import grams, weight

T = TypeVar("T")
Remembered = tuple[Terms, Marks]
_Spot = tuple[Sequence[Remembered], int]
"""Sentences that were written together, and the index of one."""

# Every second run of four words is kept, which finds any five in a row.
_RUN, _STEP = 4, 2
# How many earlier sentences a new one is compared with.
_LIKELIEST = 3
# How many sentences on each side of a copy are tried with it.
_NEIGHBOURS = 2
_MIN_WORDS_RESTORED = 3


class Memory:
    """An index of sentences by their words. The first to write some words is their author."""

    def __init__(self) -> None:
        self._by_words: dict[Terms, _Spot] = {}
        self._by_run: dict[int, _Spot] = {}
        self._by_place: dict[Hashable, Marks] = {}
        self._marked: set[Terms] = set()
        """Each sentence that has had marks, and its runs of words."""

    def remember(self, sentences: Sequence[Traced]) -> None:
        """Add sentences that stand together, with the marks that they have."""
        together = [(sentence.terms, sentence.marks) for sentence in sentences]
        for index, sentence in enumerate(sentences):
            terms, spot = sentence.terms, (together, index)
            if sentence.marks:
                self._marked.update(grams(terms, _RUN), [terms])
            self._by_place.setdefault(hash((sentence.place, terms)), sentence.marks)
            if len(terms) >= _RUN and self._by_words.setdefault(terms, spot) is spot:
                for start in range(0, len(terms) - _RUN + 1, _STEP):
                    self._by_run.setdefault(hash(terms[start : start + _RUN]), spot)

    def may_have_marks(self, terms: Terms) -> bool:
        """Say whether a sentence shares a run of words with one that an agent has touched."""
        marked = self._marked
        return bool(marked) and (terms in marked or not marked.isdisjoint(grams(terms, _RUN)))

    def marked(self) -> list[Remembered]:
        """List the sentences that had marks when they were first written."""
        first = (together[index] for together, index in self._by_words.values())
        return [(terms, marks) for terms, marks in first if marks]

    def pair_copies(self, news: Sequence[Traced], criteria: Criteria) -> None:
        """Pair sentences with those, from anywhere, that they copy in whole or in part."""
        for at, new in enumerate(news):
            if new.unchanged or new.free_words < criteria.words:
                continue
            if not new.text.isascii() and sum(map(weight, new.terms)) < criteria.words:
                continue
            if new.is_new and (spot := self._by_words.get(new.terms)):
                # Short sentences are known by the company that they came in.
                together, index = spot
                olds = [_copy(known, criteria) for known in _around(together, index)]
                pairing.pair_same(Hunk(olds, list(_around(news, at))))
            elif criteria is BY_AGENT:
                olds = list(self._like(new.terms, criteria))
                pairing.pair_alike(Hunk(olds, [new]), criteria, criteria.words)
            else:
                # People write sentences like an agent's by chance, but not long runs of its words.
                for old in self._like(new.terms, criteria):
                    pairing.pair_words(old, new, criteria.run)

    def pair_restored(self, news: Sequence[Traced], criteria: Criteria) -> None:
        """Pair short sentences with the same ones that their section holds, or once held."""
        for new in news:
            if new.is_new and (criteria is BY_AGENT or len(new.terms) >= _MIN_WORDS_RESTORED):
                marks = self._by_place.get(hash((new.place, new.terms)))
                if marks is not None:
                    pairing.pair_same(Hunk([_copy((new.terms, marks), criteria)], [new]))

    def _like(self, terms: Terms, criteria: Criteria) -> Iterator[Traced]:
        """Recall the sentences that share the most runs of words with this one."""
        spots = filter(None, map(self._by_run.get, map(hash, grams(terms, _RUN))))
        votes = Counter(together[index] for together, index in spots)
        for (words, marks), _ in votes.most_common(_LIKELIEST):
            if len(terms) < min(criteria.run, criteria.likeness * len(words)):
                continue  # a few words of a long sentence may be the same by chance
            # A person's sentence that is only like an edited one shares the edit by chance.
            if criteria is BY_AGENT or 2 * len(marks) > len(words):
                yield _copy((words, marks), criteria)


def _copy(sentence: Remembered, criteria: Criteria) -> Traced:
    """Recall a sentence. An agent that copies an agent's words answers for them itself."""
    terms, marks = sentence
    if criteria is BY_AGENT:
        marks = tuple(mark._replace(commit=THIS_COMMIT) for mark in marks)
    return Traced(terms, marks, is_copy=True)


def _around(items: Sequence[T], index: int) -> Sequence[T]:
    return items[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
