"""Which number words make a sentence bind."""

import pytest

from draft_stability.text.numbers import ENGLISH_NUMBERS
from draft_stability.text.sentences import is_binding

VAGUE = {"one", "once", "half"}


@pytest.mark.parametrize("word", sorted((ENGLISH_NUMBERS | {"fourteen", "fifteen"}) - VAGUE))
def test_a_number_word_binds(word):
    assert is_binding(f"Logs are kept for {word} days.")


@pytest.mark.parametrize("word", sorted(VAGUE))
def test_a_vague_word_alone_does_not_bind(word):
    assert not is_binding(f"Read {word} of the guide.")
