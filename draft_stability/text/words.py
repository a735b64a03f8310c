"""Text as words and stems, the same whatever its markup, wrapping or typography."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Literal, TypeVar

from Stemmer import Stemmer

GRAM_SIZE = 5
Gram = tuple[str, ...]
"""A run of consecutive words."""
_Word = TypeVar("_Word")

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KANA = "\u3041-\u30fa\u30fc-\u30ff"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# These scripts put no space between words, so each character is a token.
_UNSPACED = _HAN + _KANA + _SOUTHEAST_ASIAN
# Vowel signs and accents, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"


@cache
def _word_pattern(letter: str, *extra: str) -> re.Pattern[str]:
    """Compile the pattern of a word made of `letter`, an `extra` token, or `<` in `< 5`."""
    word = rf"{letter}+(?:(?:[_'.]|(?<=\d),(?=\d)){letter}+)*"
    return re.compile("|".join([word, *extra, r"[<>]=?(?=\s?\d)"]))


_ASCII_WORD = _word_pattern("[0-9A-Za-z]", "[%$]")
# Slow to compile, so left until some text needs it.
_ANY_SCRIPT = (rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])", f"[{_UNSPACED}%$€£¥≤≥]")
_TYPOGRAPHY = re.compile("[\u2010-\u2027\u2190-\u21ff\u2500-\u27bf]")
_MINUS = re.compile(r"[-−](?<![\w-][-−])(?=\d)")
_LONG_TEXT = 2000
_LONGEST_WORD = 39
_stemmer, _stemmer_lock = Stemmer("english", 0), Lock()
_WEIGHTS = [
    (f"[{_HAN}]", 0.6),
    (f"[{_KANA}]", 0.35),
    (f"[{_SOUTHEAST_ASIAN}]", 0.25),
    (r"[<>%$€£¥≤≥]", 0.0),
]


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Normalise Unicode, in parts: Python sorts a tall stack of accents in quadratic time."""
    if len(text) < _LONG_TEXT or text.isascii():
        return unicodedata.normalize(form, text)
    parts = re.split(r"([^\x00-\x7f\w]{100})", text)
    return "".join(unicodedata.normalize(form, part) for part in parts)


def cased_words(text: str) -> list[str]:
    """List a text's words, in their own letter case."""
    if not text.isascii():
        text = normalized("NFKC", text).replace("’", "'").replace("\u00ad", "")
        # Dashes, quotes and arrows are no words. Without them, most English takes the quick path.
        text = _TYPOGRAPHY.sub(" ", text)
    return word_pattern_for(text).findall(text)


def word_pattern_for(text: str) -> re.Pattern[str]:
    """Choose the quickest pattern that finds this text's words."""
    return _ASCII_WORD if text.isascii() else _word_pattern(*_ANY_SCRIPT)


def with_minus_spelt(text: str) -> str:
    """Spell out minus signs. Words leave punctuation out, but a sign is part of a value."""
    return _MINUS.sub(" minus ", text)


def words_of(text: str) -> list[str]:
    """List a text's words, in lower case."""
    return cased_words(text.lower())


@lru_cache(maxsize=8192)
def weight(word: str) -> float:
    """How much of an English word a token is worth, so that thresholds hold in any script."""
    return next((worth for script, worth in _WEIGHTS if re.match(script, word)), 1.0)


def grams(words: Sequence[_Word], size: int = GRAM_SIZE) -> Iterator[tuple[_Word, ...]]:
    """Give every run of `size` words."""
    return zip(*(words[start:] for start in range(size)), strict=False)


def clusters(positions: Iterable[int], reach: int) -> list[list[int]]:
    """Group rising positions. A gap wider than `reach` starts a new group."""
    found: list[list[int]] = []
    for position in positions:
        if found and position - found[-1][-1] <= reach:
            found[-1].append(position)
        else:
            found.append([position])
    return found


@lru_cache(maxsize=4096)
def slug(title: str) -> str:
    """A heading as an id, in any script."""
    folded = normalized("NFKC", title).lower()
    # `C++` and `C#` are different headings from `C`.
    kept = re.sub(r"(?<![\w+])[+#]|['’]", "", folded)
    marks = "" if kept.isascii() else _MARKS + _SOUTHEAST_ASIAN  # slow to compile
    hyphenated = re.sub(rf"[^\w{marks}+#]+", "-", kept)
    return hyphenated.replace("#", "-sharp").strip("-_") or "section"


def word_set(words: str) -> frozenset[str]:
    """Make a set of the words in a list that is written with spaces between them."""
    return frozenset(words.split())


@lru_cache(maxsize=65536)
def stem_of(word: str) -> str:
    """Give the English stem of a word in lower case."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def search_terms(text: str) -> Iterator[str]:
    """Give a text's stems, with identifiers split: `maxRetries` answers to "retry"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", text)
    return (stem_of(word) for word in words_of(spaced) if len(word) <= _LONGEST_WORD)
