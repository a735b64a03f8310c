"""How much content drafts share, what they differ on, and which should not count."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from math import sqrt

from draft_stability.config.scoring import DRAFT_CUT, OUTLINE_CUT
from draft_stability.scoring.facts.reading import ParsedDraft
from draft_stability.scoring.facts.vocabulary import word_for
from draft_stability.scoring.score import compare
from draft_stability.text.words import search_terms, word_set, words_of

_LONGEST_QUOTE = 160

# Overlap of content words, and the score it earns. Drafts on different topics fall below the
# second point. Drafts that retell the same facts in their own words rise above the third.
_SCALE = ((0.0, 0.0), (0.42, OUTLINE_CUT), (0.70, DRAFT_CUT), (1.0, 1.0))

_MOST_POINTS = 3
_LONGEST_POINT = 120

# Fewer words than this show nothing about a text.
_FEWEST_WORDS = 6
# Nonsense: the share of distinct words, and of words that have too many consonants in a row.
_LEAST_VARIETY = 0.25
# Variety falls as any text grows, so only its opening is measured.
_OPENING_WORDS = 30
_MOST_UNPRONOUNCEABLE = 0.4
_UNPRONOUNCEABLE = re.compile(r"[b-df-hj-np-tv-xz]{4}|^[b-df-hj-np-tv-xz]{3}$")
_INLINE_CODE = re.compile(r"`[^`]*`")
# A draft is unrelated if less than this share of its content words is in the sources.
_LEAST_SHARED = 0.1
# A text shows a language if more than this share of it is that language's commonest words.
_LEAST_FUNCTION_WORDS = 0.08
_ENGLISH = word_set("the is are and of to with you your it its for that when if be by from not")
_OTHER_LANGUAGES = word_set(
    """der die das und ist wird nach nicht eine den le les est et une des du pas el los las es una
    del por que se os uma em il gli di che della per het een en van wordt niet de la och att og
    yang dan untuk nie jest na je ja ve bir"""
)


def quote(text: str, around: str = "", longest: int = _LONGEST_QUOTE) -> str:
    """Put text on one line and, if it is too long, cut it to the part near `around`."""
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    start = max(0, min(text.find(around) - longest // 2, len(text) - longest))
    end = start + longest
    before = "…" if start > 0 else ""
    after = "…" if end < len(text) else ""
    return before + text[start:end].strip() + after


def agreement_of(readings: Sequence[ParsedDraft]) -> tuple[float, int]:
    """Return a score for the drafts' shared content, and the most typical draft's number."""
    overlap, central = compare(
        [reading.content for reading in readings], _cosine, [reading.text for reading in readings]
    )
    return round(_rescale(overlap), 3), readings[central or 0].number


def differences_among(readings: Sequence[ParsedDraft]) -> str:
    """Say what the drafts differ on, by quoting the sentences that they share least."""
    uses = Counter(word for reading in readings for word in reading.content)
    unshared = {word for word, count in uses.items() if 2 * count <= len(readings)}
    sentences = [sentence for reading in readings for sentence in reading.sentences]
    points = []
    for _ in range(_MOST_POINTS):
        rarest = max(sentences, key=lambda sentence: len(sentence.content & unshared), default=None)
        if rarest is None or rarest.content.isdisjoint(unshared):
            break
        points.append(f'"{quote(rarest.text, longest=_LONGEST_POINT)}"')
        unshared -= rarest.content
    if not points:
        return "They differ in their code, or in what each leaves out."
    return f"They differ on what to say. Only some have: {'; '.join(points)}"


def is_nonsense(reading: ParsedDraft) -> bool:
    """Tell whether a draft is filler text, a few words over and over, or random letters."""
    words = list(islice(filter(str.isalpha, _prose_words(reading)), _OPENING_WORDS))
    if words[:2] == ["lorem", "ipsum"]:
        return True
    if len(words) < _FEWEST_WORDS:
        return False
    if len(set(words)) <= _LEAST_VARIETY * len(words) and len(set(words)) < _FEWEST_WORDS:
        return True
    if _language(words):
        return False
    unpronounceable = sum(bool(_UNPRONOUNCEABLE.search(word)) for word in words)
    return unpronounceable > _MOST_UNPRONOUNCEABLE * len(words)


def is_unrelated(reading: ParsedDraft, sources: Mapping[str, str]) -> bool:
    """Tell whether a draft shares next to no words with sources that it could share them with."""
    if not sources:
        return False
    known = [_terms(text) for text in (*sources.values(), " ".join(sources))]
    shared = len(frozenset().union(*(reading.content & held for held in known)))
    # A long draft of a one-line source cannot share more words than the source has.
    possible = min(len(reading.content), sum(map(len, known)))
    if shared >= _LEAST_SHARED * possible:
        return False
    words = list(_prose_words(reading))
    language = _language(words)
    # A faithful draft in another language than its sources may share no word with them.
    # Unless it is known to be English, one name or figure from the sources is enough.
    if len(words) < _FEWEST_WORDS or language == "other" or (shared and language is None):
        return False
    return all(_language(words_of(text)) != "other" for text in sources.values())


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / sqrt(len(a) * len(b)) if a and b else float(a == b)


def _rescale(overlap: float) -> float:
    for (start, low), (end, high) in pairwise(_SCALE):
        if overlap <= end:
            return low + (high - low) * (overlap - start) / (end - start)
    return 1.0


def _prose_words(reading: ParsedDraft) -> Iterator[str]:
    for sentence in reading.sentences:
        yield from words_of(_INLINE_CODE.sub(" ", sentence.text))


def _language(words: list[str]) -> str | None:
    """Give "english", "other", or None for words that show no language."""
    english = len([word for word in words if word in _ENGLISH])
    other = len([word for word in words if word in _OTHER_LANGUAGES or not word.isascii()])
    if max(english, other) <= _LEAST_FUNCTION_WORDS * len(words):
        return None
    return "english" if english > other else "other"


@lru_cache(maxsize=256)
def _terms(text: str) -> frozenset[str]:
    return frozenset(term for term in set(search_terms(text)) if word_for(term).stem) - _ENGLISH
