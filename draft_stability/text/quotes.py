"""Whether a model's quote is really in a text, apart from white space and markup."""

import re
from collections.abc import Sequence

from draft_stability.text.inline import plain
from draft_stability.text.words import normalized

_MARKUP = str.maketrans("", "", "`*|\"'‘’“”[]")
_DASHES = str.maketrans("–—", "--")
_TOKEN = re.compile(r"[0-9A-Za-z]+|[^\s_]")
_EDGES = " .,;:-"


def statement_key(text: str) -> str:
    """Give a statement's words and signs, without markup, for comparing it with others.

    Spaces surround each word, so that one key is found in another only as whole words.
    """
    bare = normalized("NFKC", text).translate(_MARKUP).translate(_DASHES)
    return f" {' '.join(_TOKEN.findall(bare)).strip(_EDGES)} "


def is_quoted_from(quote: str, text: str) -> bool:
    """Say whether a statement stands in a text. The quote may have the source's markup or none."""
    whole = statement_key(text).lower()
    keys = (statement_key(form).lower() for form in (quote, plain(quote)))
    return any(key.strip() and key in whole for key in keys)


def questions_holding(words: str, questions: Sequence[str]) -> list[str]:
    """Pick the questions that match some words: exactly if any does, or else by holding them."""
    key = statement_key(words).lower()
    same = [question for question in questions if statement_key(question).lower() == key]
    return same or [question for question in questions if is_quoted_from(words, question)]


def line_key(line: str) -> str:
    """Give a line of code without its white space."""
    return "".join(line.split())
