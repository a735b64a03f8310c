"""Whether a model's answer is a draft at all."""

import re

from draft_stability.text.inline import LIST_MARK

_OPENING_CHARACTERS = 300
_ENDING_CHARACTERS = 12
_LONGEST_REFUSAL = 600
_MAX_NOISE_SHARE = 0.02
_REFUSAL = re.compile(
    r"\W{0,5}(?:(?:i'm|i am|we're|we are) (?:\w+ )?(?:sorry|afraid)|sorry[,.!]|i apologi[sz]e"
    r"|my apologies|as an? (?:ai|(?:large )?language model)\b"
    r"|(?:unfortunately,? )?i(?: can ?not| can't| won't| will not| must decline| have to decline"
    r"|(?:'m| am) (?:unable|not able)| do(?:n't| not) have (?:access|the ability))"
    r"|es tut mir leid|(?:je suis )?désolée?\b|lo siento|mi dispiace|desculpe|извините"
    r"|[很非常]{0,2}抱歉|对不起|申し訳|죄송)"
)
_ERROR = re.compile(
    r"<!doctype html|<html\b|<head\b|<\?xml|\{\s*\"(?:error|errors|detail)\"\s*:"
    r"|traceback \(most recent call last\)|http/[\d.]+ [45]\d\d"
    r"|(?:error:? )?(?:[45]\d\d:? )?(?:bad gateway|internal server error|service unavailable"
    r"|gateway time-?out|too many requests|unauthorized|forbidden|not found)\W*$"
    r"|(?:null|none|undefined)$"
)
_NOISE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
_LETTER = re.compile(r"[^\W\d_]")
_FENCE = re.compile(rf"(?:{LIST_MARK} +)?(?P<marks>`{{3,}}(?!`)|~{{3,}}(?!~))(?P<info>.*)")
# No sentence ends on these. A missing full stop alone proves nothing: list items have none.
_DANGLING = re.compile(r"(?:[,(]|\s(?:the|an|and|or|but|of|because|whose|your|its|than))$")
_OPEN_QUESTION = re.compile(r"^[\W\d_]{0,12}OPEN[*_]{0,2}[:：]", re.MULTILINE)


def is_usable(draft: str) -> bool:
    """False for an empty draft, a refusal, garbage, or a draft that is visibly cut off."""
    text = draft.strip()
    opening = text[:_OPENING_CHARACTERS].lower().replace("’", "'")
    if not _LETTER.search(text) or _ERROR.match(opening):
        return False
    if len(_NOISE.findall(text)) > _MAX_NOISE_SHARE * len(text):
        return False
    if len(text) <= _LONGEST_REFUSAL and _REFUSAL.match(opening):
        # Declining to guess, and saying what is missing, is what the prompt asks for.
        return bool(_OPEN_QUESTION.search(text))
    return not (_ends_inside_code(text) or _DANGLING.search(text[-_ENDING_CHARACTERS:]))


def _ends_inside_code(text: str) -> bool:
    opener = previous = ""
    for line in text.split("\n"):
        line = line.strip(" \t\r>")
        fence = _FENCE.match(line)
        if fence and opener:
            if line.startswith(opener) and not fence["info"]:
                opener = ""
        elif fence and "`" not in fence["info"]:
            # A row of tildes may mark a reStructuredText heading.
            underlines = not line.strip("~") and 0 < len(previous) <= len(line)
            opener = "" if underlines else fence["marks"]
        previous = line
    return bool(opener)
