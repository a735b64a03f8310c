"""Finding a draft's words in a page, apart from those that it only quotes.

A stretch of a section matches a passage when five-word runs from that passage cover it, in any
order and with small gaps. That survives rewrapping, markup, reordering and light edits.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from draft_stability.evidence.interface import Match, Origin
from draft_stability.model.prose import Prose
from draft_stability.text.inline import plain
from draft_stability.text.markup import prose_of
from draft_stability.text.terms import STOCK_WORDS
from draft_stability.text.words import GRAM_SIZE, Gram, clusters, grams, weight, words_of

# On real sites, people share eight words in a row with a model now and then, and never ten.
MIN_UNBROKEN_WORDS = 11
MIN_WORDS_WITH_GAPS = 14
MAX_GAP = 3
# What must be left after quotations and inline code, and then after stock words too.
MIN_OWN_WORDS = 3
MIN_DISTINCTIVE_WORDS = 1
# The share of a sentence's words that makes all of it the model's.
WHOLE_SENTENCE = 0.6
# Boilerplate that every passage shares would otherwise pair every passage with every section.
MAX_PASSAGES_PER_GRAM = 16


class ModelPassage(NamedTuple):
    """Text that a model is known to have written."""

    markdown: str
    origin: Origin
    excused: Sequence[str] = ()
    """Runs of its words that are not the model's own."""


class Quotable:
    """Every run of words in some files."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._files = [_grams_in(text) for text in texts]

    def __contains__(self, gram: object) -> bool:
        return any(gram in file for file in self._files)


class _Candidate(NamedTuple):
    passage: ModelPassage
    prose: str
    shared: set[Gram]


def find_matches(targets: Sequence[Prose], passages: Iterable[ModelPassage]) -> list[list[Match]]:
    """List the matches in each target. The cost is linear in the size of both sides."""
    target_grams = [list(grams(target.words)) for target in targets]
    wanted = {gram for found in target_grams for gram in found}
    candidates: list[_Candidate] = []
    index: dict[Gram, list[int]] = defaultdict(list)
    for passage in passages if wanted else ():
        prose = prose_of(passage.markdown)
        shared = wanted.intersection(grams(words_of(prose)))
        if shared:
            for gram in shared:
                if len(index[gram]) < MAX_PASSAGES_PER_GRAM:
                    index[gram].append(len(candidates))
            candidates.append(_Candidate(passage, prose, shared))
    return [
        list(_matches_in(target, found, index, candidates))
        for target, found in zip(targets, target_grams, strict=True)
    ]


def shared_runs(draft: str, known: Container[Gram]) -> tuple[str, ...]:
    """Give the runs of a draft's words that also stand somewhere else."""
    words = words_of(prose_of(draft))
    starts = [start for start, gram in enumerate(grams(words)) if gram in known]
    runs = (words[run[0] : run[-1] + GRAM_SIZE] for run in clusters(starts, reach=1))
    return tuple(dict.fromkeys(map(" ".join, runs)))


def _matches_in(
    target: Prose,
    own: Sequence[Gram],
    index: dict[Gram, list[int]],
    candidates: Sequence[_Candidate],
) -> Iterator[Match]:
    seeds: dict[int, list[int]] = defaultdict(list)
    for start, gram in enumerate(own):
        for number in index.get(gram, ()):
            seeds[number].append(start)
    for number, starts in sorted(seeds.items()):
        candidate = candidates[number]
        nearby = clusters(_grown(starts, own, candidate.shared), reach=GRAM_SIZE + MAX_GAP)
        stretches = [stretch for stretch in nearby if _long_enough(target.words, stretch)]
        if not stretches:
            continue
        runs = (*candidate.passage.excused, *candidate.prose.split("`")[1::2])  # and inline code
        excused = {gram for run in runs for gram in grams(words_of(run))}
        for stretch in stretches:
            quoted = _covered(start for start in stretch if own[start] in excused)
            if match := _match(target, candidate.passage, _covered(stretch), quoted):
                yield match


def _grown(seeds: Sequence[int], own: Sequence[Gram], shared: set[Gram]) -> list[int]:
    """Add the neighbouring runs for which the index had no room."""
    starts = set(seeds)
    for seed in seeds:
        for step in (-1, 1):
            at = seed + step
            while 0 <= at < len(own) and at not in starts and own[at] in shared:
                starts.add(at)
                at += step
    return sorted(starts)


def _covered(starts: Iterable[int]) -> set[int]:
    """Give the positions of all words in the runs that start here."""
    return {at for start in starts for at in range(start, start + GRAM_SIZE)}


def _worth(words: Sequence[str], positions: Iterable[int]) -> float:
    """Count the words at some positions, each by its weight."""
    return sum(weight(words[at]) for at in positions)


def _long_enough(words: Sequence[str], starts: Sequence[int]) -> bool:
    if starts[-1] + GRAM_SIZE - starts[0] < MIN_UNBROKEN_WORDS:
        return False
    longest = max(clusters(starts, reach=1), key=len)
    has_enough = _worth(words, _covered(starts)) >= MIN_WORDS_WITH_GAPS
    return has_enough or _worth(words, _covered(longest)) >= MIN_UNBROKEN_WORDS


def _match(
    target: Prose, passage: ModelPassage, covered: set[int], quoted: set[int]
) -> Match | None:
    """Make a match of the covered words, unless too few of them are the model's own."""
    words = target.words
    own = covered - quoted - target.code_positions
    distinctive = (at for at in own if words[at] not in STOCK_WORDS)
    if _worth(words, own) < MIN_OWN_WORDS or _worth(words, distinctive) < MIN_DISTINCTIVE_WORDS:
        return None
    touched = target.sentences_at(own)
    shares = {
        number: len(covered.intersection(target.sentences[number].positions)) for number in touched
    }
    whole = [n for n in touched if shares[n] >= WHOLE_SENTENCE * len(target.sentences[n].words)]
    # A neighbouring sentence that shares a word or two by chance is not part of the passage.
    held = [number for number in touched if number in whole or shares[number] >= GRAM_SIZE]
    return Match(passage.origin, tuple(held or touched), tuple(whole), words=len(covered))


@lru_cache(maxsize=1024)
def _grams_in(text: str) -> frozenset[Gram]:
    """Give a source's runs of words, read both as code and as marked-up text."""
    return frozenset(gram for reading in {text, plain(text)} for gram in grams(words_of(reading)))
