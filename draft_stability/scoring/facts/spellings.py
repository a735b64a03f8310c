"""Rewrites that give each claim one spelling before a sentence is cut into tokens."""

import re
import unicodedata

from draft_stability.scoring.facts.numerals import with_han_digits

_DIGIT = re.compile(r"\d")
_SWITCHED_ON = re.compile(r"\b(is|are|turned|switched|to) on(?= by default| unless|[.,;]|$)")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ _](?=000\b)|(?<=\d)_(?=\d{3}\b)")
_PER_CENT = re.compile(r" per cent\b")
_DURATION = re.compile(r"(?<![\w/.-])`?((?:\d{1,4}(?:ms|[dhms])){2,4})\b`?")
_DURATION_PART = re.compile(r"\d+[a-z]+")
_BITS = re.compile(r"(?<=[\d ])([kKMGT])b\b")
_SLASHED_RATE = re.compile(
    r"(?<![\w/.-])(\d[\d.,]{0,20} ?[A-Za-z$€£¥]{0,12}) ?/ ?"
    r"(s|sec|second|min|minute|h|hr|hour|day|week|month|year)\b(?![/-])"
)
_BIT_RATE = re.compile(r"(?<=[\d ])([kKmMgG]?)([bB])ps\b")
_PRICE = re.compile(r"([$€£¥]|\b(?:USD|EUR|GBP|JPY)) ?(\d+(?:[.,]\d+)*k?)")


def respell(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("−", "-")
        text = with_han_digits(text)
    if " on" in text:
        text = _SWITCHED_ON.sub(r"\1 enabled", text)
    if " per cent" in text:
        text = _PER_CENT.sub(" percent", text)
    if not _DIGIT.search(text):
        return text
    text = _SPACED_THOUSANDS.sub("", text)
    text = _DURATION.sub(lambda whole: " ".join(_DURATION_PART.findall(whole[1])), text)
    # Case is lost later, and it alone tells megabits from megabytes.
    text = _BITS.sub(r"\1bit", text)
    text = _BIT_RATE.sub(lambda rate: f"{rate[1]}{'bit' if rate[2] == 'b' else 'B'} per s", text)
    text = _PRICE.sub(r"\2 \1", text)
    return _SLASHED_RATE.sub(r"\1 per \2", text) if "/" in text else text
