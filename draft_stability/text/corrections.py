"""Telling a correction from a change of what is said."""

from collections.abc import Container
from itertools import product

from draft_stability.text.spelling import is_spelling_fix, same_words
from draft_stability.text.terms import Terms
from draft_stability.text.words import stem_of, word_set

GRAMMAR_WORDS = word_set("a an the is are am be been being do does that which of to in on at for")
"""English words that hold a sentence together, and claim nothing."""

_BASE_FORMS = {"your": "you", "its": "it", "has": "have", "were": "was", "these": "this"}
_CONTRACTIONS = {
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "'re": " are",
    "'ll": " will",
    "'ve": " have",
    "'d": " would",
    "'s": " is",
    "'m": " am",
}
# How many old and new words one fix covers. It may join two words or split one.
_FIX_SIZES = list(product((1, 2), repeat=2))


def without_fixes(old: Terms, new: Terms, sentence: Terms) -> tuple[slice, slice]:
    """Trim the spelling fixes off both ends of a change, and give the slices that are left."""
    if same_words(old, new):
        return slice(0, 0), slice(0, 0)
    old_start, new_start, old_end, new_end = 0, 0, len(old), len(new)
    while old_start < old_end and new_start < new_end:
        was, now = old[old_start:old_end], new[new_start:new_end]
        sizes = [(a, b) for a, b in _FIX_SIZES if a <= len(was) and b <= len(now)]
        at_start = ((a, b) for a, b in sizes if _respells(was[:a], now[:b], sentence))
        at_end = ((a, b) for a, b in sizes if _respells(was[-a:], now[-b:], sentence))
        if fix := next(at_start, None):
            old_start, new_start = old_start + fix[0], new_start + fix[1]
        elif fix := next(at_end, None):
            old_end, new_end = old_end - fix[0], new_end - fix[1]
        else:
            break
    return slice(old_start, old_end), slice(new_start, new_end)


def is_grammar_fix(old: Terms, new: Terms, code: Container[str] = ()) -> bool:
    """Say whether two runs differ only in endings and `GRAMMAR_WORDS`, neither of them in code."""

    def claims(words: Terms) -> list[str]:
        return [
            word if word in code or not word.isalpha() else stem_of(_BASE_FORMS.get(word, word))
            for word in _uncontracted(words)
            if word in code or word not in GRAMMAR_WORDS
        ]

    return claims(old) == claims(new)


def _respells(old: Terms, new: Terms, sentence: Terms) -> bool:
    if same_words(old, new) or same_words(_uncontracted(old), _uncontracted(new)):
        return True
    return len(old) == len(new) == 1 and is_spelling_fix(old[0], new[0], sentence)


def _uncontracted(words: Terms) -> list[str]:
    text = " ".join(words) + " "
    for short, full in _CONTRACTIONS.items():
        text = text.replace(f"{short} ", f"{full} ")
    return text.split()
