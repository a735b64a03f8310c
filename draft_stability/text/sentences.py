"""Text as sentences, and which of them bind: those that state a limit, guarantee or default."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from draft_stability.text.numbers import ENGLISH_NUMBERS
from draft_stability.text.words import normalized, word_pattern_for, words_of

# It starts with the signs, so that the search can skip to them.
_SENTENCE_END = re.compile(
    r"[.!?。！？।](?:(?<=[。！？।])"
    r"|(?<!e\.g.)(?<!i\.e.)(?<!\betc.)(?<!\bvs.)[)\]\"'”’*_]{0,4}(?=\s))"
)
# Comparing two sentences costs the product of their lengths, so an endless one is cut up.
# These lengths are in words.
_LONGEST_SENTENCE = 300
_SHORTEST_PIECE, _USUAL_PIECE = 10, 40

# Alone, these are seldom a quantity: "the one that", "once it is done", "the other half".
_QUANTITIES = sorted(ENGLISH_NUMBERS - {"one", "once", "half"})
_CUES = (
    # A quantity, in any language. Digits inside a name, such as `utf8`, are none.
    r"(?<![A-Za-z_\d])(?<![A-Za-z]-)\d",
    # Limits.
    r"\b(?:limit(?:s|ed)?|max(?:imum)?|min(?:imum)?|at (?:most|least)|up to|exceed\w*"
    r"|cap(?:ped|s)?|quota|expir\w+|times? out|timeout|unlimited|indefinitely|forever|only|exactly"
    r"|(?:more|less|fewer|longer|larger|later) than)\b",
    rf"\b(?:{'|'.join(_QUANTITIES)})\b",
    r"\b(?:an?|one|per|every|each|once) (?:second|minute|hour|day|week|month|year)\b",
    # Guarantees and obligations.
    r"\b(?:must|shall|always|never|guarantee\w*|ensures?|cannot|can['’]t|won['’]t|(?:will|may) not"
    r"|requir(?:es?|ed)|mandatory|forbidden|prohibited|not (?:allowed|permitted|supported)"
    r"|permanent(?:ly)?|irreversibl[ey]|atomic(?:ally)?|idempotent)\b",
    # Defaults.
    r"\b(?:default(?:s|ed)?|unless|if (?:omitted|unset|not set)|out of the box)\b",
    # The same in Chinese and Japanese.
    r"必须|必須|不得|最多|最少|至少|最大|最小|上限|下限|默认|預設|保证|保證|始终|永不|限制"
    r"|既定|デフォルト|保証|制限|常に|必ず|なければな|[二三四五六七八九十百千][次回秒天日]",
)
# Left uncompiled, so that a run that never asks does not pay for it.
_BINDING = "(?i)" + "|".join(_CUES)
# A flipped setting binds, though the word "default" may stand only in its table's header.
_SWITCHES = ({"true", "false"}, {"yes", "no"}, {"on", "off"}, {"enabled", "disabled"})


class Sentence(NamedTuple):
    """One sentence of a text that is made of paragraphs."""

    text: str
    words: tuple[str, ...]
    start: int = 0
    """The position of its first word among all the text's words."""
    paragraph: int = 0
    """The index of the paragraph that holds it."""

    @property
    def positions(self) -> range:
        """The positions of its words among all the text's words."""
        return range(self.start, self.start + len(self.words))


def sentences_in(paragraphs: Iterable[str]) -> list[Sentence]:
    """List the sentences of some paragraphs, leaving out any that has no word."""
    found = []
    start = 0
    for number, paragraph in enumerate(paragraphs):
        for text in split_sentences(paragraph):
            if words := tuple(words_of(text)):
                found.append(Sentence(text.strip(), words, start, number))
                start += len(words)
    return found


def split_sentences(text: str) -> list[str]:
    """Cut text into sentences. They join up to the whole again, so callers can count lines."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts) if start < end]
    # In ASCII, a word and its space take two characters at least.
    longest = _LONGEST_SENTENCE * (2 if text.isascii() else 1)
    if len(text) > longest and max(map(len, pieces)) > longest:
        return [part for piece in pieces for part in _cut_if_endless(piece)]
    return pieces


def _cut_if_endless(sentence: str) -> list[str]:
    """Cut an overlong sentence into pieces.

    A hash of each pair of words decides where, so neither wrapping nor an earlier edit moves a cut.
    """
    pattern = word_pattern_for(sentence)
    if len(sentence) <= _LONGEST_SENTENCE or len(pattern.findall(sentence)) <= _LONGEST_SENTENCE:
        return [sentence]
    cuts, length = [0], 0
    for before, word in pairwise(pattern.finditer(sentence)):
        length += 1
        chosen = crc32(f"{before[0]} {word[0]}".lower().encode()) % _USUAL_PIECE == 0
        due = length >= (_SHORTEST_PIECE if chosen else _LONGEST_SENTENCE // 2)
        # `<` and `>` are words only before a number, so a cut must not part the two.
        if due and before[0][0] not in "<>":
            cuts.append(word.start())
            length = 0
    return [sentence[start:end] for start, end in pairwise([*cuts, len(sentence)])]


def is_binding(sentence: str) -> bool:
    """Tell whether a sentence states a limit, a guarantee or a default."""
    return re.search(_BINDING, normalized("NFC", sentence)) is not None


def swap_binds(old: str, new: str) -> bool:
    """Tell whether replacing one word by another changes something binding.

    Turning "must" into "may" leaves a sentence that no longer looks binding.
    """
    return is_binding(old) or is_flipped(old, new)


def is_flipped(old: str, new: str) -> bool:
    """Tell whether one word is the other's opposite, as a setting's value."""
    return {old, new} in _SWITCHES
