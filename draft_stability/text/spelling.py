"""Telling a spelling fix from a change of word: "recieve" to "receive", not "now" to "not"."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from itertools import groupby

_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "ru")
# A sentence is in the first language whose dictionary knows this share of its words.
_KNOWN_SHARE = 0.6
# Slips that happen to be words, and regional forms that follow no rule.
_CONFUSED = [
    set(group.split("/"))
    for group in (  # noqa: SIM905
        "a/an their/there/theyre then/than your/youre to/too affect/effect affects/effects "
        "lose/loose form/from whose/whos were/where weather/whether principal/principle "
        "dependant/dependent complement/compliment trough/through manger/manager now/know "
        "grey/gray greyed/grayed whilst/while amongst/among learnt/learned spelt/spelled "
        "programme/program programmes/programs artefact/artifact artefacts/artifacts ageing/aging "
        "judgement/judgment acknowledgement/acknowledgment fulfil/fulfill enrol/enroll "
        "cheque/check practise/practice towards/toward backwards/backward afterwards/afterward"
    ).split()
]
_BRITISH = re.compile(
    r"(?<=\w{3})our|(?<=\w{2}[iy])s(?=[eia])|(?<=\w{2}[tb])re(?=s?$)|(?<=\w{3})ll(?=ed|ing)"
    r"|(?<=\w{3}en)c(?=es?$)|(?<=log)ue"
)
_AMERICAN = {"our": "or", "s": "z", "re": "er", "ll": "l", "c": "s", "ue": ""}
_OPPOSING_PREFIX = re.compile(r"^(?:un|in|im|ir|il|non|dis|de|re|en|a|k|n)")


def same_words(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether two runs differ only by spaces, hyphens and apostrophes, or a doubled word."""

    def joined(words: Sequence[str]) -> str:
        return re.sub(r"['_]|(?<!\d)\.|\.(?!\d)", "", "".join(word for word, _ in groupby(words)))

    return joined(old) == joined(new)


def is_spelling_fix(old: str, new: str, sentence: Sequence[str]) -> bool:
    """Tell whether `new` only corrects the spelling of `old`, in the sentence's language."""
    old, new = old.replace("'", ""), new.replace("'", "")
    if not (old.isalpha() and new.isalpha()):
        return old == new
    is_confused = any({old, new} <= group for group in _CONFUSED)
    if _standard_form(old) == _standard_form(new) or is_confused:
        return True
    from rapidfuzz.distance import OSA  # most builds never get here

    slips = OSA.distance(old, new)
    shortest = min(len(old), len(new))
    allowed_slips = 2 if shortest > 4 else 1
    if slips > allowed_slips or max(len(old), len(new)) < 3 or _opposed(old, new):
        return False
    dictionary = _dictionary_for(sentence)
    if old in dictionary:
        return False
    if new in dictionary:
        return True
    # Names and jargon: with nothing to look them up in, only a small slip in a long word counts.
    return slips == 1 and shortest >= 6 and old[0] == new[0]


def _standard_form(word: str) -> str:
    """Give a word without accents, and as Americans spell it."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return _BRITISH.sub(lambda british: _AMERICAN[british[0]], bare)


def _opposed(old: str, new: str) -> bool:
    """Say whether a prefix alone tells two words apart, as with "valid" and "invalid"."""
    short, long = sorted((old, new), key=len)
    return long.endswith(short) and bool(_OPPOSING_PREFIX.fullmatch(long.removesuffix(short)))


def _dictionary_for(sentence: Sequence[str]) -> Container[str]:
    """Give the words of a sentence's language, or none if that is unknown."""
    words = [word for word in sentence if word.isalpha()]
    for language in _LANGUAGES:
        dictionary = _dictionary(language)
        if sum(word in dictionary for word in words) >= _KNOWN_SHARE * len(words):
            return dictionary
    return ()


@cache
def _dictionary(language: str) -> Container[str]:
    from spellchecker import SpellChecker  # slow to load, and most runs look up no word

    return frozenset(SpellChecker(language=language))
