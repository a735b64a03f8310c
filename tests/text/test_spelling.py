"""A spelling fix is told from a change of word, in the sentence's language."""

import pytest

from draft_stability.text.spelling import is_spelling_fix


@pytest.mark.parametrize(
    ("old", "new", "sentence", "is_fix"),
    [
        ("recieve", "receive", "you receive a reply", True),
        ("colour", "color", "pick a color", True),
        ("now", "not", "it is not ready", False),
        ("valid", "invalid", "the key is invalid", False),
        ("nciht", "nicht", "dieser schlüssel wird nicht gespeichert", True),
        ("nacht", "nicht", "dieser schlüssel wird nicht gespeichert", False),
    ],
)
def test_a_spelling_fix_is_no_change_of_word(old, new, sentence, is_fix):
    assert is_spelling_fix(old, new, sentence.split()) == is_fix
