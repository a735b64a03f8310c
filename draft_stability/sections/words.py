"""Text as words and sentences, the same whatever its markup, wrapping or typography."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal
from zlib import crc32

GRAM_SIZE = 5
Gram = tuple[str, ...]

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KANA = "\u3041-\u30fa\u30fc-\u30ff"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# These scripts put no space between words, so each character is a token.
_UNSPACED = _HAN + _KANA + _SOUTHEAST_ASIAN
# Vowel signs and accents, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"


@cache
def _word_pattern(letter: str, *extra: str) -> re.Pattern[str]:
    word = rf"{letter}+(?:(?:[_'.]|(?<=\d),(?=\d)){letter}+)*"
    return re.compile("|".join([word, *extra, r"[<>]=?(?=\s?\d)"]))


_ASCII_WORD = _word_pattern("[0-9A-Za-z]", "[%$]")
# Slow to compile, so left until some text needs it.
_ANY_SCRIPT = (rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])", f"[{_UNSPACED}%$€£¥≤≥]")
_MINUS = re.compile(r"[-−](?<![\w-][-−])(?=\d)")
_SENTENCE_END = re.compile(
    r"(?<!e\.g)(?<!i\.e)(?<!\betc)(?<!\bvs)[.!?][)\]\"'”’*_]{0,4}(?=\s)|[。！？।]"
)
# Comparing two sentences costs the product of their lengths, so an endless one is cut up.
_LONGEST_SENTENCE = 300
_SHORTEST_PIECE, _USUAL_PIECE = 10, 40
_LONG_TEXT = 2000
_WEIGHTS = [
    (f"[{_HAN}]", 0.6),
    (f"[{_KANA}]", 0.35),
    (f"[{_SOUTHEAST_ASIAN}]", 0.25),
    (r"[<>%$€£¥≤≥]", 0.0),
]


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Python sorts a stack of accents in quadratic time, so a tall one is taken in parts."""
    if len(text) < _LONG_TEXT or text.isascii():
        return unicodedata.normalize(form, text)
    parts = re.split(r"([^\x00-\x7f\w]{100})", text)
    return "".join(unicodedata.normalize(form, part) for part in parts)


def cased_words(text: str) -> list[str]:
    if not text.isascii():
        text = normalized("NFKC", text).replace("’", "'").replace("\u00ad", "")
    return _pattern_for(text).findall(text)


def _pattern_for(text: str) -> re.Pattern[str]:
    return _ASCII_WORD if text.isascii() else _word_pattern(*_ANY_SCRIPT)


def with_minus_spelt(text: str) -> str:
    """Words leave punctuation out, but a number's sign is part of its value."""
    return _MINUS.sub(" minus ", text)


def words_of(text: str) -> list[str]:
    return cased_words(text.lower())


@lru_cache(maxsize=8192)
def weight(word: str) -> float:
    """How much of an English word a token is worth, so that thresholds hold in any script."""
    return next((worth for script, worth in _WEIGHTS if re.match(script, word)), 1.0)


def grams(words: Sequence[str], size: int = GRAM_SIZE) -> Iterator[Gram]:
    return zip(*(words[start:] for start in range(size)), strict=False)


def clusters(positions: Iterable[int], reach: int) -> list[list[int]]:
    """Rising positions, parted wherever one is further than `reach` from the last."""
    found: list[list[int]] = []
    for position in positions:
        if found and position - found[-1][-1] <= reach:
            found[-1].append(position)
        else:
            found.append([position])
    return found


def split_sentences(text: str) -> list[str]:
    """Pieces that join up to the whole text again, so that callers can count lines."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts) if start < end]
    if len(text) > _LONGEST_SENTENCE and max(map(len, pieces)) > _LONGEST_SENTENCE:
        return [part for piece in pieces for part in _cut_if_endless(piece)]
    return pieces


def _cut_if_endless(sentence: str) -> list[str]:
    """The words decide where, so that neither wrapping nor an edit further up moves a cut."""
    pattern = _pattern_for(sentence)
    if len(pattern.findall(sentence)) <= _LONGEST_SENTENCE:
        return [sentence]
    cuts, length = [0], 0
    for before, word in pairwise(pattern.finditer(sentence)):
        length += 1
        chosen = crc32(f"{before[0]} {word[0]}".lower().encode()) % _USUAL_PIECE == 0
        due = length >= (_SHORTEST_PIECE if chosen else _LONGEST_SENTENCE // 2)
        # A bound is a word only while its number follows.
        if due and before[0][0] not in "<>":
            cuts.append(word.start())
            length = 0
    return [sentence[start:end] for start, end in pairwise([*cuts, len(sentence)])]


def slug(title: str) -> str:
    """A heading as an id, in any script."""
    folded = normalized("NFKC", title).lower()
    # `C++` and `C#` are different headings from `C`.
    kept = re.sub(r"(?<![\w+])[+#]|['’]", "", folded)
    return (
        re.sub(rf"[^\w{_MARKS}{_SOUTHEAST_ASIAN}+#]+", "-", kept).replace("#", "-sharp").strip("-_")
        or "section"
    )
