"""The units of some files, ranked for a query by BM25."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from draft_stability.sources.definitions import Excerpt, excerpts_at, spans_in
from draft_stability.sources.languages import bare_code, lexer_for
from draft_stability.sources.query import Query, strings_in, terms_in
from draft_stability.sources.spans import Span
from draft_stability.util.cache import Cache
from draft_stability.util.files import digest

# BM25's usual saturation and length weighting.
_K1, _B = 1.2, 0.75
_QUERY_TERMS = 80
"""For speed, only this many of a query's terms count: those with the most weight and rarity."""
_MENTION_WEIGHT = 6.0
"""The weight of a name or a value in the query, for the units that define it."""
_PROSE_PENALTY = 0.25
"""A unit's score is multiplied by the share of it that is code, to this power."""
_FREE_PROSE = 400
"""Characters that are added to both sides of that share, so that a short comment costs little."""


class Features(NamedTuple):
    """What a search knows of one unit."""

    terms: dict[str, int]
    strings: list[str]
    weight: float
    """1 for plain code, and less the more of it is comments and docstrings."""


class Parsed(NamedTuple):
    """A file's units, and the features of each."""

    units: list[Excerpt]
    features: list[Features]


def parse(path: str, text: str, shown: str, cache: Cache) -> Parsed:
    """Cut a file into units and find their features, unless the cache has that already.

    `shown` is the text with its secrets masked. That moves no cut and changes no digest.
    """

    def work() -> Any:
        spans = spans_in(path, text)
        return spans, [_features_of(unit) for unit in excerpts_at(path, shown, spans)]

    rows, features = cache.derived("sources", cache.folder / path, digest(text), work)
    spans = [Span(*row) for row in rows]
    units = excerpts_at(path, shown, spans)
    if shown != text:
        units = [
            unit._replace(unmasked_digest=original.digest)
            for unit, original in zip(units, excerpts_at(path, text, spans), strict=True)
        ]
    return Parsed(units, [Features(*stored) for stored in features])


def _features_of(unit: Excerpt) -> Features:
    code = bare_code(unit.path, unit.text) if lexer_for(unit.path) else unit.text
    # Long docstrings share many words with any page, and crowd out the code that decides.
    code_share = (len(code) + _FREE_PROSE) / (len(unit.text) + _FREE_PROSE)
    # A page is often named like the module that it describes.
    module = unit.path.rpartition("/")[2].partition(".")[0]
    terms = terms_in(" ".join([unit.text, module, *name_parts(unit)]))
    return Features(terms, strings_in(code), code_share**_PROSE_PENALTY)


def name_parts(unit: Excerpt) -> list[str]:
    """Give the parts of a unit's qualified name, or none if it has only a label."""
    # A repeated name ends in a count, as `run (2)` does. A label is in brackets.
    name = re.sub(r" \(\d+\)$", "", unit.name)
    return [] if "(" in name else name.split(".")


class _Bm25:
    """BM25 scores for documents, each given as the counts of its terms."""

    def __init__(self, documents: Sequence[Mapping[str, int]]) -> None:
        self._count = len(documents)
        lengths = [sum(terms.values()) for terms in documents]
        usual = sum(lengths) / len(lengths) if any(lengths) else 1
        self.postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for at, terms in enumerate(documents):
            damping = _K1 * (1 - _B + _B * lengths[at] / usual)
            for term, count in terms.items():
                self.postings[term].append((at, count * (_K1 + 1) / (count + damping)))

    def rarity(self, holders: int) -> float:
        """Give the inverse document frequency of a term that this many documents hold."""
        return math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))

    def scores(self, terms: Mapping[str, float]) -> dict[int, float]:
        weighted = (
            (weight * self.rarity(len(self.postings[term])), term)
            for term, weight in terms.items()
            if term in self.postings
        )
        scores: dict[int, float] = defaultdict(float)
        for weight, term in heapq.nlargest(_QUERY_TERMS, weighted):
            for at, strength in self.postings[term]:
                scores[at] += weight * strength
        return scores


class Index:
    """Some files' units. A unit is known by its place in `units`."""

    def __init__(self, files: Iterable[tuple[Parsed, float]]) -> None:
        self.units: list[Excerpt] = []
        self.weights: list[float] = []
        """How much each unit is preferred, whatever the query."""
        self.defining: dict[str, list[int]] = defaultdict(list)
        """The units that define each name, without its owners."""
        self.members: dict[tuple[str, str], list[str]] = defaultdict(list)
        """The names inside each class, by its file and qualified name."""
        self._qualified: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._quoting: dict[str, list[int]] = defaultdict(list)
        terms: list[dict[str, int]] = []
        for parsed, file_weight in files:
            for unit, features in zip(parsed.units, parsed.features, strict=True):
                for string in features.strings:
                    self._quoting[string].append(len(self.units))
                self.units.append(unit)
                self.weights.append(file_weight * features.weight)
                terms.append(features.terms)
        for at, unit in enumerate(self.units):
            if parts := name_parts(unit):
                self.defining[parts[-1]].append(at)
                self.members[unit.path, ".".join(parts[:-1])].append(parts[-1])
                self._qualified[unit.path, ".".join(parts)].append(at)
        self._bm25 = _Bm25(terms)

    def scores(self, query: Query) -> dict[int, float]:
        """Score each unit that shares a term, a name or a value with the query."""
        scores = self._bm25.scores(query.terms)
        mentions = (
            *map(self._named, query.names),
            *map(self._definitions, query.example_names),
            *(self._quoting.get(value, []) for value in query.values),
        )
        for mentioned in mentions:
            bonus = _MENTION_WEIGHT * self._bm25.rarity(len(mentioned))
            for at in mentioned:
                scores[at] += bonus
        return {at: score * self.weights[at] for at, score in scores.items()}

    def defined_as(self, path: str, parts: Sequence[str]) -> list[int]:
        """Find the units of a file that have this qualified name."""
        return self._qualified.get((path, ".".join(parts)), [])

    def knows(self, name: str) -> bool:
        """Say whether a name is in any file. Any use counts, as a string may define an option."""
        return bool(self._holding(name.rpartition(".")[2]))

    def _named(self, name: str) -> list[int]:
        """Find the units that a name in inline code stands for."""
        # An option or a variable of the environment is defined by the code that reads it.
        # A plain word in inline code is more likely a value, such as `true`.
        word = name.rpartition(".")[2]
        is_plain_word = word.isalpha() and word[1:] == word[1:].lower()
        return self._definitions(name) or ([] if is_plain_word else self._holding(word))

    def _definitions(self, name: str) -> list[int]:
        """Find a name's definitions: those in the class that it names, if there are any."""
        parts = name.split(".")
        found = self.defining.get(parts[-1], [])
        return [at for at in found if name_parts(self.units[at])[-2:] == parts[-2:]] or found

    def _holding(self, word: str) -> list[int]:
        """Find the units that have a word, as a whole."""
        whole = max(terms_in(word), key=len, default="")
        return [at for at, _ in self._bm25.postings.get(whole, ())]
