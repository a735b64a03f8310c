"""All that a reader gets from a section: its words, and also its code, links, images and boxes."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from draft_stability.text.words import normalized, with_minus_spelt, word_pattern_for
from draft_stability.util.files import digest

# Undoes typography: curly quotes, long dashes and invisible characters.
_TYPESET = str.maketrans("‘’‚“”„«»–—", '\'\'\'"""""--', "\u00ad\u200b\ufe0f")
_DASHES = re.compile("-+")
_PUNCTUATION = frozenset(".,;:!?'\"()[]-、。「」")


class Kind(Enum):
    """What a piece of a section is. Messages use the values."""

    TEXT = "text"
    PUNCTUATION = "punctuation"
    CODE = "code"
    LINK = "link"
    IMAGE = "image"
    ICON = "icon"
    BOX = "box"
    """An admonition, by its kind."""
    SIGN = "sign"
    """A checkbox, a strikethrough or an empty cell."""
    CONDITION = "condition"
    """Where text starts or ends that is hidden, or shown only in some builds."""
    FILE = "image's content"
    """The digest of an image's bytes."""


class Piece(NamedTuple):
    """Some text or code, or one thing that is neither."""

    kind: Kind
    text: str


Form = tuple[Piece, ...]


def tokens_of(form: Form) -> list[Piece]:
    """Cut a form into single words and signs, which are the same however it was wrapped."""
    tokens: list[Piece] = []
    for kind, pieces in groupby(form, lambda piece: piece.kind):
        if kind is Kind.TEXT:
            tokens += _words_and_signs("".join(piece.text for piece in pieces))
        elif kind is Kind.CODE:
            tokens += (token for piece in pieces for token in _code_tokens(piece.text))
        else:
            tokens += pieces
    return tokens


def form_digests(form: Form) -> tuple[str, str]:
    """Give a digest of all but a form's punctuation, and one of all of it."""
    tokens = tokens_of(form)
    content = (token.text for token in tokens if token.kind is not Kind.PUNCTUATION)
    return digest(*content), digest(*(token.text for token in tokens))


def _words_and_signs(text: str) -> Iterator[Piece]:
    text = _DASHES.sub("-", with_minus_spelt(normalized("NFKC", text)).translate(_TYPESET))
    for word, sign in re.findall(rf"({word_pattern_for(text).pattern})|(\S)", text):
        yield Piece(Kind.PUNCTUATION if sign in _PUNCTUATION else Kind.TEXT, word or sign)


def _code_tokens(code: str) -> Iterator[Piece]:
    """Cut code into tokens, keeping line breaks and indentation, which mean something there."""
    for token in re.findall(r"\n[ \t]*(?=\S)|\S+", normalized("NFC", code).strip()):
        yield Piece(Kind.CODE, token)
