"""Which sentences bind: those that state a limit, a guarantee or a default."""

import re

from draft_stability.text.numbers import ENGLISH_NUMBERS
from draft_stability.text.words import normalized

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
