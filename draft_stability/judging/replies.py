"""A judge's reply as a score from 1 to 5. One that cannot be read is missing, never a guess."""

import math
import re
import unicodedata
from typing import NamedTuple

from draft_stability.sampling.backends import Reply

_DIGITS = ("1", "2", "3", "4", "5")
_LONGEST_REPLY = 20_000
_MARKUP = re.compile(r"[*_`#\"'\[\]{}]|</?\w{1,20}>")
_SCALE = re.compile(r"\(?\b1(?: \([^()]{1,20}\))? ?(?:-|–|to) ?5\b\)?")
# Not part of a longer number, a range, a choice, or a share of anything but five.
_SCORE = (
    r"(?<![\d./-])([1-5](?:\.\d{1,2})?)"
    r"(?![.,]?\d|%| ?(?:-|–|to|or) ?\d| ?(?:/|out of) ?(?! |(?:5|five)\b))"
)
_FORMS = [
    re.compile(form, re.IGNORECASE | re.MULTILINE)
    for form in (
        rf"\b(?:score|rating|grade|answer|verdict|result)(?: is| of| would be)?\s*[:=-]?\s*"
        rf"(?:an? )?{_SCORE}(?! (?!out\b|because\b|as\b|since\b|for\b)[a-z])",
        rf"{_SCORE} ?(?:/|out of) ?(?:5|five)\b",
        rf"^ ?{_SCORE}\.? ?$",
        rf"\b(?:rate|give|score)(?: (?:it|this|the response))?(?: as)?(?: an?)? {_SCORE}(?! \w)",
        # Followed by its reason, unless it starts a numbered list.
        rf"\A\s?{_SCORE}(?: ?[-–—:(,]|\. (?![\s\S]*\b2\. ))",
    )
]


class Rating(NamedTuple):
    direct: float | None
    weighted: float | None = None
    """The expectation over the digits, where the provider gave their odds."""

    @property
    def score(self) -> float | None:
        return self.direct if self.weighted is None else self.weighted


def rating_of(reply: Reply) -> Rating:
    if "<think>" in reply.text and "</think>" not in reply.text:
        return Rating(None)
    answer = reply.text.rpartition("</think>")[2][:_LONGEST_REPLY]
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", answer))
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
    # Blanked, not removed, so that the score's place among the reply's digits still holds.
    unscaled = _SCALE.sub(lambda scale: "\0" * len(scale[0]), text)
    for form in _FORMS:
        found = list(form.finditer(unscaled))
        values = {float(match[1]) for match in found}
        if len(values) == 1 and max(values) <= 5:
            digit, later = found[0][1], text[found[0].end(1) :]
            return Rating(values.pop(), _expectation(reply, digit, later.count(digit)))
        if found:
            break
    return Rating(None)


def _expectation(reply: Reply, digit: str, repeats_after: int) -> float | None:
    """Counted from the end, since a model's reasoning may come first."""
    places = [(token, odds) for token, odds in reply.odds for _ in range(token.count(digit))]
    if digit not in _DIGITS or len(places) <= repeats_after:
        return None
    token, odds = places[-1 - repeats_after]
    # The same digit may be several tokens, with and without a space.
    weights = [
        (int(other.strip()), math.exp(min(0, logprob)))
        for other, logprob in odds.items()
        if other.strip() in _DIGITS
    ]
    total = sum(weight for _, weight in weights)
    if token.strip() != digit or not total > 0:
        return None
    return sum(value * weight for value, weight in weights) / total
