"""Finding, for each word after a change, the word before it that it keeps.

Sentences are paired where they stand before any is sought further off, so an edit is judged alike
whatever else its commit holds. The furthest place is the `Memory` of all that a history has held.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from math import inf
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from draft_stability.evidence.git.marking import THIS_COMMIT, Marks, Traced
from draft_stability.text.corrections import GRAMMAR_WORDS
from draft_stability.text.terms import (
    SHORTLIST_LENGTH,
    STOCK_WORDS,
    Shortlist,
    Terms,
    differences,
    terms_of,
)
from draft_stability.text.words import grams, weight


class Criteria(NamedTuple):
    """How much a sentence must share with an earlier one to keep its authors.

    In doubt a word is not the agent's, so an agent's sentence needs less than a person's.
    """

    likeness: float
    """The share of both sentences' words."""
    run: int
    """Or else this many words in a row."""
    words: int
    """A shorter sentence may have been written twice by chance."""


BY_AGENT = Criteria(likeness=0.5, run=5, words=5)
# On real sites, people share eight words in a row with a model now and then, and never ten.
BY_PERSON = Criteria(likeness=0.7, run=11, words=7)

MIN_WORDS_MOVED = 4
# The share of a sentence that makes it a piece of a longer one, after a split or a join.
_PIECE = 0.8
# A longer cell is a statement, and not a name that a table gathered from other text.
_MAX_WORDS_IN_NAME = 4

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


class Hunk(NamedTuple):
    """The sentences that stood in one place before a change, and those that stand there after."""

    olds: list[Traced]
    news: list[Traced]

    def unpaired(self) -> "Hunk":
        """Give those of which no word has been paired yet."""
        olds = [old for old in self.olds if not old.taken]
        return Hunk(olds, [new for new in self.news if new.is_new])


def pair_in_order(hunk: Hunk) -> list[Hunk]:
    """Pair the sentences that stayed as and where they were, and give what lies between them."""
    between = []
    sides = ([sentence.terms for sentence in side] for side in hunk)
    for same, old, new in differences(*sides):
        if same:
            for before, after in zip(hunk.olds[old], hunk.news[new], strict=True):
                after.keep_whole(before)
        else:
            between.append(Hunk(hunk.olds[old], hunk.news[new]))
    return between


def pair_same(hunk: Hunk, key: Callable[[Traced], Hashable] = attrgetter("terms")) -> None:
    """Pair sentences that have only moved. Of several, one with no marks is taken first."""
    waiting: dict[Hashable, deque[Traced]] = defaultdict(deque)
    for old in sorted(hunk.olds, key=lambda old: bool(old.marks)):
        if old.free_words:
            waiting[key(old)].append(old)
    for new in hunk.news if waiting else ():
        if new.is_new and (equals := waiting.get(key(new))):
            new.keep_whole(equals.popleft())


def pair_alike(hunk: Hunk, criteria: Criteria, min_words: int = 1) -> None:
    """Pair sentences that were edited, split or joined: the most alike first."""
    olds = [old for old in hunk.olds if old.free_words >= min_words]
    news = [new for new in hunk.news if not new.unchanged and new.free_words >= min_words]
    ranked = []
    for i, j in _candidates(olds, news):
        old, new = olds[i].terms, news[j].terms
        shared = LCSseq.similarity(old, new)
        if shared >= min(criteria.run, _enough(len(old), len(new), criteria, min_words)):
            # Of equally alike pairs, the nearest comes first.
            ranked.append((-shared / (len(old) + len(new)), abs(i - j), i, j))
    for *_, i, j in sorted(ranked):
        enough = _enough(len(olds[i].terms), len(news[j].terms), criteria, min_words)
        pair_words(olds[i], news[j], criteria.run, enough)


def pair_columns(hunk: Hunk) -> None:
    """Pair the rows of a table whose columns, header and all, have changed places."""

    def cells(row: Traced) -> Hashable:
        return tuple(sorted(row.terms))

    def headers(side: list[Traced]) -> set[Hashable]:
        return {cells(row) for row in side if row.is_row and row.paragraph.startswith(row.text)}

    olds, news = hunk.unpaired()
    rows = {cells(old): old for old in olds} if headers(olds) & headers(news) else {}
    for new in news if rows else ():
        if old := rows.pop(cells(new), None):
            places = range(len(new.terms))
            orders = (sorted(places, key=row.terms.__getitem__) for row in (old, new))
            _keep(old, new, list(zip(*orders, strict=True)))


def pair_cells(hunk: Hunk) -> None:
    """Pair the words of new table rows with any that were taken out: a table gathers its cells."""
    olds, news = hunk.unpaired()
    rows = [new for new in news if new.is_row]
    loose = {
        word: (old, at)
        for old in (olds if rows else ())
        for at, word in enumerate(old.terms)
        if word not in STOCK_WORDS
    }
    for row in rows:
        at = 0
        for cell in map(terms_of, row.text.split("|")):
            if len(cell) <= _MAX_WORDS_IN_NAME and all(word in loose for word in cell):
                for offset, word in enumerate(cell):
                    old, position = loose[word]
                    marks = tuple(mark._replace(at=0) for mark in old.marks_at(position))
                    row.sources[at + offset] = Traced((word,), marks, taken={0}), 0
            at += len(cell)


def pair_by_place(hunk: Hunk) -> None:
    """Pair sentences that share nothing but their place, such as a heading of one word."""
    if len(hunk.olds) == len(hunk.news) and hunk == hunk.unpaired():
        for old, new in zip(*hunk, strict=True):
            new.replaces = old


def pair_by_first_word(hunk: Hunk) -> None:
    """Pair sentences that kept only their subject, such as the entries in a list of names."""
    olds, news = hunk.unpaired()
    by_subject = {old.terms[0]: old for old in olds if old.terms[0] not in STOCK_WORDS}
    for new in news:
        if old := by_subject.pop(new.terms[0], None):
            _keep(old, new, [(0, 0)])


def pair_words(old: Traced, new: Traced, run: int, enough: float = inf) -> None:
    """Link the free words that two sentences share: all if they are `enough`, else long runs."""
    if min(old.free_words, new.free_words) < min(enough, run):
        return
    # Words that are spoken for get values that match nothing.
    was = ["\0" if at in old.taken else word for at, word in enumerate(old.terms)]
    now = ["\1" if at in new.sources else word for at, word in enumerate(new.terms)]
    runs = _shared_runs(was, now)
    if sum(size for *_, size in runs) < enough:
        runs = [(i, j, size) for i, j, size in runs if size >= run]
    # Amid other words, "of the" is the same only by chance.
    runs[1:-1] = [
        (i, j, size) for i, j, size in runs[1:-1] if not GRAMMAR_WORDS.issuperset(was[i : i + size])
    ]
    _keep(old, new, [(i + n, j + n) for i, j, size in runs for n in range(size)])


class Memory:
    """Every sentence of a history, so that a copy or a restored text keeps its first authors."""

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
                olds = [_copy(known, criteria) for known in together[_around(index)]]
                pair_same(Hunk(olds, list(news[_around(at)])))
            elif criteria is BY_AGENT:
                olds = list(self._like(new.terms, criteria))
                pair_alike(Hunk(olds, [new]), criteria, criteria.words)
            else:
                # People write sentences like an agent's by chance, but not long runs of its words.
                for old in self._like(new.terms, criteria):
                    pair_words(old, new, criteria.run)

    def pair_restored(self, news: Sequence[Traced], criteria: Criteria) -> None:
        """Pair short sentences with the same ones that their section holds, or once held."""
        for new in news:
            if new.is_new and (criteria is BY_AGENT or len(new.terms) >= _MIN_WORDS_RESTORED):
                marks = self._by_place.get(hash((new.place, new.terms)))
                if marks is not None:
                    pair_same(Hunk([_copy((new.terms, marks), criteria)], [new]))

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


def _candidates(olds: Sequence[Traced], news: Sequence[Traced]) -> Iterator[tuple[int, int]]:
    """Give the indexes of the pairs worth comparing: all of them, unless there are many."""
    if min(len(olds), len(news)) <= SHORTLIST_LENGTH:
        return product(range(len(olds)), range(len(news)))
    shortlist = Shortlist(old.terms for old in olds)
    return ((i, j) for j, new in enumerate(news) for i in shortlist.likeliest(new.terms))


def _enough(old: int, new: int, criteria: Criteria, min_words: int) -> float:
    """Give how many words two sentences of these lengths must share to be one sentence."""
    return max(min_words, min(criteria.likeness * (old + new) / 2, _PIECE * min(old, new)))


def _shared_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Give the start in each list, and the length, of the runs that they share in order."""
    # A whole piece is kept together, where a common subsequence might scatter its small words.
    was, now = f" {' '.join(old)} ", f" {' '.join(new)} "
    if (at := now.find(was)) >= 0:
        return [(0, now.count(" ", 0, at), len(old))]
    if (at := was.find(now)) >= 0:
        return [(was.count(" ", 0, at), 0, len(new))]
    *runs, _end = LCSseq.editops(old, new).as_matching_blocks()
    return [(run.a, run.b, run.size) for run in runs]


def _keep(old: Traced, new: Traced, positions: Sequence[tuple[int, int]]) -> None:
    for before, after in positions:
        old.taken.add(before)
        new.sources[after] = old, before


def _copy(sentence: Remembered, criteria: Criteria) -> Traced:
    """Recall a sentence. An agent that copies an agent's words answers for them itself."""
    terms, marks = sentence
    if criteria is BY_AGENT:
        marks = tuple(mark._replace(commit=THIS_COMMIT) for mark in marks)
    return Traced(terms, marks, is_copy=True)


def _around(index: int) -> slice:
    return slice(max(0, index - _NEIGHBOURS), index + _NEIGHBOURS + 1)
