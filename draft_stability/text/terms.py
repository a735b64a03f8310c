"""Comparing two versions of a text: their terms, how they line up, and what is stock.

Letter case and punctuation count only where they carry a value, as in `Mb`, `-1` and `<=`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from draft_stability.text.words import Gram, cased_words, grams, with_minus_spelt, word_set

Terms = tuple[str, ...]

# How much of an edited sentence must be left for it not to be a rewrite.
EDITED_LIKENESS = 0.7

# `Mb` is not `MB`, so it becomes `Mbit` before case is dropped.
_BITS = re.compile(r"b(?<=[KMGT]b)(?=\b|ps\b)")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_TICKS = {**dict.fromkeys(map(ord, "✅✓✔☑"), " yes "), **dict.fromkeys(map(ord, "❌✗✘✖"), " no ")}
_BOUNDS = {"<=": "≤", ">=": "≥"}
# Signs as they are typed, whose typeset forms are no words, and the stops between initials.
_TYPED = re.compile(
    r"(?=[<>(.™])(?:[<>]=(?!=)|(?<=\w)\((?:tm|r)\)|\(c\)(?= ?\d{4})|™"
    r"|(?<=\b[^\W\d_])\.(?=[^\W\d_]\.))",
    re.IGNORECASE,
)
# A quick test that spares most texts the slower pattern above.
_MAY_BE_TYPED = re.compile(r"[=™(.](?:(?<=[<>]=)|(?<=™)|.{1,2}\)|.\.)")
_SHORTCODE = re.compile(r":(?<![\w:]:)([a-z][a-z0-9_-]{0,60}):(?![\w`])")

ICON = "icon_"
"""Starts the one term that stands for a shortcode such as `:material-check:`."""

# Above this many pairs of items, only Levenshtein's table fits in little memory.
_MAX_INDEL_PAIRS = 10**8

SHORTLIST_LENGTH = 20
"""The most texts that a search gives. A clue that more texts hold is not rare."""
# A clue is a run of this many words.
_CLUE_SIZES = (1, 2, 4)

_GRAMMAR = """
a about above after all also an and any are as at be been before below both but by can could do
does don't each for from get has have here how if in into is it it's its may more must no not of
on once one only or other our out shall should so some such than that the their them then there
these they this those through to up us use used using want was we were what when where which while
will with would you you'll you're your
"""
_DOCUMENTATION = """
additional assistance available begin chapter check command commands complete contact describes
described detail detailed details document documentation encounter ensure example examples
explains feel file find first follow following found free further guide help hesitate important
information install installed installation issue issues key latest learn list look make need next
note official open optional page please problems provides questions reach read recommended refer
reference required run section sections see shown shows start started steps support sure system
table take team terminal version visit walk words interpreted rfc 2119
attention caution danger error hint info tip warning
"""

STOCK_WORDS = word_set(_GRAMMAR) | word_set(_DOCUMENTATION)
# Stock words that still make a claim, as in "This is not required".
_ASSERTING = word_set(
    "all any available don't free may must no not once only optional required shall should"
)


def terms_of(text: str) -> Terms:
    """Give a text's terms."""
    if not text.isascii():
        text = text.translate(_TICKS)
    if ":" in text:
        text = _SHORTCODE.sub(lambda code: ICON + code[1].replace("-", "_"), text)
    if _MAY_BE_TYPED.search(text):
        text = _TYPED.sub(lambda typed: _BOUNDS.get(typed[0], " "), text)
    spelt_out = _BITS.sub("bit", _THOUSANDS.sub("", with_minus_spelt(text)))
    return tuple(cased_words(spelt_out.lower()))


def as_written(text: str, terms: Terms, start: int, end: int) -> str:
    """Give `terms[start:end]` as the text wrote them, with their case and punctuation."""
    if (start, end) == (0, len(terms)):
        return " ".join(text.split())
    written: list[str] = []
    at = 0
    for chunk in text.split():
        after = at + len(terms_of(chunk))
        if start <= at < end and after <= end and (after > at or written):
            written.append(chunk)
        else:
            written += terms[max(at, start) : min(after, end)]
        at = after
    # Read chunk by chunk, the text may give other terms than it does whole.
    return " ".join(written if at == len(terms) else terms[start:end])


def differences(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> Iterator[tuple[bool, slice, slice]]:
    """Line up two sequences as stretches: whether each is the same, and its slice of each."""
    from rapidfuzz.distance import Indel, Levenshtein  # most builds never get here

    metric = Indel if len(old) * len(new) <= _MAX_INDEL_PAIRS else Levenshtein
    for same, group in groupby(metric.opcodes(old, new), lambda step: step.tag == "equal"):
        steps = list(group)
        first, last = steps[0], steps[-1]
        yield same, slice(first.src_start, last.src_end), slice(first.dest_start, last.dest_end)


class Shortlist:
    """An index of texts by their rare words."""

    def __init__(self, texts: Iterable[Terms]) -> None:
        self._holders: dict[Gram, list[int]] = defaultdict(list)
        for number, terms in enumerate(texts):
            for clue in _clues(terms):
                self._holders[clue].append(number)

    def likeliest(self, terms: Terms) -> list[int]:
        """Give the positions, in order, of the texts that share most rare clues with `terms`."""
        found = [holders for clue in _clues(terms) if (holders := self._holders.get(clue))]
        votes = Counter(chain.from_iterable(h for h in found if len(h) <= SHORTLIST_LENGTH))
        if not votes:
            # No clue is rare, so the least common one has to do.
            return min(found, key=len, default=[])[:SHORTLIST_LENGTH]
        [(_, most)] = votes.most_common(1)
        leaders = votes.most_common(SHORTLIST_LENGTH)
        # A text needs at least a third of the best one's votes.
        return sorted(number for number, count in leaders if 3 * count >= most)


def is_stock_phrase(words: Sequence[str]) -> bool:
    """Say whether words are a stock phrase that claims nothing, such as "For example"."""
    return STOCK_WORDS.issuperset(words) and _ASSERTING.isdisjoint(words)


def _clues(terms: Terms) -> Iterable[Gram]:
    return dict.fromkeys(chain.from_iterable(grams(terms, size) for size in _CLUE_SIZES))
