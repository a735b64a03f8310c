"""What drafts assert, and the points on which they make competing claims."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice

from draft_stability.scoring.facts.agreement import quote
from draft_stability.scoring.facts.reading import ParsedDraft, ParsedSentence
from draft_stability.scoring.facts.values import (
    BOUND_STEMS,
    COUNT,
    LITERALS,
    NAME,
    TALLIES,
    URL,
    VERSION,
    Value,
)
from draft_stability.scoring.score import Claim

POLARITY, DIRECTION = "polarity", "direction"
"""Two more kinds of value: whether a sentence is negated, and which way a bound points."""
_NO_FIGURE = (POLARITY, DIRECTION, NAME, URL, *LITERALS)
AFFIRMED, DENIED = Value(POLARITY, "is so", ()), Value(POLARITY, "is not so", ())

# How alike the words around two figures must be for them to be about the same point.
_SAME_POINT = 0.6
# These bound the work on huge drafts: a figure is compared with a few candidates under each of its
# rarest words, and with fewer of them as the figures grow in number.
_MOST_CANDIDATES = 30
_FEWEST_CANDIDATES = 4
_MOST_COMPARISONS = 100_000
_RAREST_WORDS = 3

MOST_DISPUTES = 20
# Far more than real drafts reach. Past it the verdict is certain, and more only costs time.
_MOST_PAIRS = 5000
_MOST_CLAIMS_IN_SUMMARY = 3

Dispute = tuple[Claim, ...]
"""The competing claims on one point. Records call its summary a divergent claim."""


@dataclass(eq=False, slots=True)
class Proposition:
    """One assertion about a topic, with the drafts that make it."""

    value: Value
    topic: frozenset[str]
    """The topic words of the value's clause."""
    frame: tuple[object, ...]
    """The rest of the sentence. Propositions with one frame differ in nothing but their value."""
    sentence: ParsedSentence
    drafts: set[int]


_Pair = tuple[Proposition, Proposition]


def disputes_among(readings: Sequence[ParsedDraft]) -> tuple[Dispute, ...]:
    """Find the points on which drafts conflict."""
    distinct: dict[object, Proposition] = {}
    for reading in readings:
        for new in chain.from_iterable(map(_propositions, reading.sentences)):
            distinct.setdefault((new.value, new.frame), new).drafts.add(reading.number)
    points = _group_by_point(islice(_conflicts(list(distinct.values()), readings), _MOST_PAIRS))
    return tuple(dict.fromkeys(map(_claims, points)))[:MOST_DISPUTES]


def summary_of(dispute: Dispute) -> str:
    """Describe a disputed point in one line."""
    quotes = list(dict.fromkeys(claim.says for claim in dispute))
    return " vs. ".join(quotes[:_MOST_CLAIMS_IN_SUMMARY])


def _propositions(sentence: ParsedSentence) -> Iterator[Proposition]:
    """Yield a proposition for each value and bound in a sentence, and one for its polarity."""
    clauses, values, names = sentence.clauses, sentence.values, sentence.names
    wording = " ".join(stem for clause in clauses for stem in clause.stems)
    negations = sum(clause.negative for clause in clauses)
    negative = negations > 0
    for clause in clauses:
        topic = frozenset(clause.stems)
        for place, value in enumerate(clause.values):
            # Most names are only subjects, or made-up examples.
            is_acronym = value.normal.isalpha() and value.normal.isupper()
            if value.kind != NAME or "default" in topic or is_acronym:
                others = tuple(name for name in names if name != value.normal)
                frame = (sentence.topic, others, negative, topic, place)
                yield Proposition(value, topic, frame, sentence, set())
            if value.bound:
                direction = Value(DIRECTION, value.bound[0], ())  # ">=" points as ">" does
                rest = (sentence.topic - BOUND_STEMS, names, negative, value.normal, value.kind)
                yield Proposition(direction, topic, rest, sentence, set())
    # Two negations can restate a claim: "if set, it is on" and "if not set, it is off".
    if negations < 2 and len(sentence.topic) + len(values) > 1 and not sentence.has_example:
        stated = " ".join(value.bound + value.normal for value in values)
        polarity = DENIED if negative else AFFIRMED
        yield Proposition(polarity, sentence.topic, (wording, stated), sentence, set())


def _conflicts(
    propositions: Sequence[Proposition], readings: Sequence[ParsedDraft]
) -> Iterator[_Pair]:
    """Yield pairs of propositions from different drafts that contradict each other."""
    content = {reading.number: reading.content for reading in readings}

    def omits(own: Proposition, other: Proposition) -> bool:
        """Tell whether some draft that makes one proposition never mentions the other's value."""
        return any(not content[number].issuperset(other.value.content) for number in own.drafts)

    # Drafts that mention both values are seldom choosing between them.
    for a, b in _in_the_same_words(propositions):
        if a.value.kind != NAME or (omits(a, b) and omits(b, a)):
            yield a, b
    for a, b in _figures_in_like_words(propositions):
        if omits(a, b) and omits(b, a):
            yield a, b


def _in_the_same_words(propositions: Sequence[Proposition]) -> Iterator[_Pair]:
    """Find sentences that are the same but for a value or a negation.

    Any other difference could restate the claim: "only after" is "not until".
    """
    frames: dict[object, list[Proposition]] = defaultdict(list)
    for proposition in propositions:
        # With no words around it, a value is an item of a list, whose order claims nothing.
        if proposition.topic:
            frames[proposition.frame].append(proposition)
    for group in frames.values():
        for a, b in combinations(group[:_MOST_CANDIDATES], 2):
            are_apart = a.drafts - b.drafts and b.drafts - a.drafts
            if are_apart and _exclude_each_other(a.value, b.value):
                yield a, b


def _figures_in_like_words(propositions: Sequence[Proposition]) -> Iterator[_Pair]:
    """Find different figures among words that are alike enough to be about one point."""
    figures = [
        one for one in propositions if not (one.value.casual or one.value.kind in _NO_FIGURE)
    ]
    for a, b in _candidates(figures):
        kinds = {a.value.kind, b.value.kind}
        comparable = len(kinds) == 1 or (COUNT.kind in kinds and kinds <= TALLIES)
        if comparable and _exclude_each_other(a.value, b.value) and _likeness(a, b) >= _SAME_POINT:
            yield a, b


def _candidates(figures: Sequence[Proposition]) -> Iterator[_Pair]:
    """Pair figures that share a rare word, so that work grows with the text and not its square."""
    by_word: dict[str, list[Proposition]] = defaultdict(list)
    for figure in figures:
        for word in _words_around(figure):
            by_word[word].append(figure)
    for a in figures:
        depth = max(_FEWEST_CANDIDATES, min(_MOST_CANDIDATES, _MOST_COMPARISONS // len(figures)))
        groups = sorted([by_word[word] for word in sorted(_words_around(a))], key=len)
        others = [b for group in groups[:_RAREST_WORDS] for b in group[:depth]]
        yield from ((a, b) for b in dict.fromkeys(others) if a.drafts != b.drafts)


def _words_around(figure: Proposition) -> Iterable[str]:
    """Give the topic words of a figure's clause or sentence. Figures with none share a blank."""
    return figure.topic or figure.sentence.topic or ("",)


def _exclude_each_other(a: Value, b: Value) -> bool:
    """Tell whether two values for one point exclude each other."""
    if a.kind != b.kind:
        if not {a.kind, b.kind}.isdisjoint((NAME, URL, *LITERALS)):
            return False
        # A bare number may leave its unit unsaid.
        return a.normal != b.normal or {a.kind, b.kind}.isdisjoint((COUNT.kind, VERSION))
    if a.per and b.per and a.per != b.per:
        return a.rate != b.rate
    return a.normal != b.normal


def _likeness(a: Proposition, b: Proposition) -> float:
    """Measure how alike the words around two propositions are: 0 if they name different things."""
    names, others = a.sentence.names, b.sentence.names
    if names and others and set(names).isdisjoint(others):
        return 0
    return (_dice(a.topic, b.topic) + _dice(a.sentence.topic, b.sentence.topic)) / 2


def _dice(a: frozenset[str], b: frozenset[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 1.0


def _group_by_point(pairs: Iterable[_Pair]) -> list[list[Proposition]]:
    """Group the propositions that conflict with each other, directly or through others."""
    neighbours: dict[Proposition, list[Proposition]] = defaultdict(list)
    for a, b in pairs:
        neighbours[a].append(b)
        neighbours[b].append(a)
    points = []
    while neighbours:
        point = [next(iter(neighbours))]
        for proposition in point:  # breadth first: the list grows as it is read
            point += neighbours.pop(proposition, ())
        points.append(list(dict.fromkeys(point)))
    return points


def _claims(point: Sequence[Proposition]) -> Dispute:
    """Make one claim for each side of a disputed point, with the most widely held first."""
    values = [proposition.value for proposition in point]
    # Where all give one number, the sides differ in the period of a rate, or in the kind of unit.
    contested = "normal"
    if len({value.normal for value in values}) == 1:
        if len({value.per for value in values if value.per}) > 1:
            contested = "per"
        elif len({value.kind for value in values} - {COUNT.kind}) > 1:
            contested = "kind"
    sides: dict[tuple[str, object], list[Proposition]] = defaultdict(list)
    for proposition in point:
        sides[proposition.value.normal, getattr(proposition.value, contested)].append(proposition)
    claims = [
        Claim(
            quote(side[0].sentence.text, around=normal),
            tuple(sorted({number for proposition in side for number in proposition.drafts})),
        )
        for (normal, _), side in sides.items()
    ]
    return tuple(sorted(claims, key=lambda claim: (-len(claim.drafts), claim.says)))
