"""The questions that drafts leave open, each once."""

import re
from collections.abc import Sequence

from draft_stability.scoring.facts.agreement import quote
from draft_stability.scoring.facts.reading import ParsedDraft, ParsedSentence, topic_of
from draft_stability.scoring.facts.values import NAME
from draft_stability.text.words import word_set

# Pieces of the patterns below.
_SOURCE = (
    r"\b(?:sources?|materials?|documentation|docs|docstrings?|references?|readme|changelog"
    r"|specification|spec|help|description|notes|comments?|manual|guide|runbook|handbook|wiki"
    r"|faq|excerpts?)\b"
)
_NOT = r"(?:\bnot|n't|\bnever|\bnowhere)(?: (?:\w+ly|yet|been|be))*"
# A fact is "not stated" only by a document. It can be "not shown" or "not defined" by a program.
_TOLD = r"(?:documented|specified|stated|explained|mentioned|described)\b"
_SHOWN = r"(?:listed|given|defined|shown|covered|published|known|confirmed|included|available)\b"
_HERE = rf"(?:here\b|(?:in|by|from) (?:\w+ ){{1,3}}(?:{_SOURCE}|this page))"
_SAYS = (
    r"\b(?:says?|states?|gives?|lists?|specif(?:y|ies)|claims?|describes?|documents?|mentions?)\b"
)
_ASKS = r"(?:whether|which|what|how|when)\b"
_TELL = rf"(?:{_SAYS}|(?:define|explain|show|cover|indicate) (?:the\b|{_ASKS}))"
# Files are sources too, but drafts mostly name them to describe the product.
_FILE = r"(?:`[^`]{1,80}\.\w{1,5}`|\b(?:code|files?|config|configuration|settings|values)\b)"

# "The sources do not say how long a lease lasts."
_GAP = re.compile(
    rf"{_NOT} (?:{_TOLD}|{_SHOWN} {_HERE})"
    rf"|\bno (?:\w+ ){{1,4}}(?:is|are) (?:documented|stated|(?:{_TOLD}|{_SHOWN}) {_HERE})"
    rf"|(?:{_SOURCE}|\bthis page)(?: \w+){{0,3}} do(?:es)? ?{_NOT} {_TELL}"
    rf"|{_FILE}(?: \w+){{0,3}} do(?:es)? ?{_NOT} (?:say|specify|state|define) {_ASKS}"
    r"|\b(?:i|we) (?:could|can) ?(?:not|n?'t) (?:find|determine)|\btbd\b"
    r"|\b(?:yet|still|remains) to be (?:confirmed|determined)"
    r"|\bno documented|\b(?:is|are|remains?)(?: \w+ly)? (?:undocumented|unclear|unconfirmed)"
)
# With a word of contrast, this reports a conflict: "The README says 30 days, but ...".
_CITATION = re.compile(
    rf"{_SOURCE} (?:\w+ )?{_SAYS}|\baccording to .{{0,80}}?{_SOURCE}"
    rf"|\b(?:documented|described|stated) as\b|{_SAYS}.{{1,160}}?\b(?:says|states)\b"
)
# A program also "lists" and "gives", so these need two figures to be reports of a conflict.
_REPORT = re.compile(
    rf"{_FILE}\)? (?:\w+ )?{_SAYS}|{_SAYS}.{{1,160}}?{_SAYS}|\b(?:listed|given) as\b"
)
_CONTRASTS = word_set("but while whereas although though however yet opposite otherwise")
# This counts only in a sentence that is about the sources: "The docs contradict the code."
_DISAGREEMENT = re.compile(
    r"\b(?:disagrees?|contradict\w*|conflict(?:s|ing)?|inconsistent(?:ly)?|discrepancy)\b"
    r"|\bdiffer (?:on|about)|\bdifferent (?:defaults|values|figures)"
)
_ABOUT_SOURCES = re.compile(rf"{_SOURCE}|{_SAYS}|\b(?:documented|information)\b")

# "If the limit is not specified" describes the product, not its sources.
_CONDITION = re.compile(r"(?:[,;:(] ?(?:when|where)|.\b(?:if|unless)) [^,;:]*$")
_LEFT_UNSET = re.compile(r"\bwhen (?:(?!is |are )\S+ ){0,3}(?:is |are )?(?:not|n't) specified$")
# These qualify a main clause that is still to come. With none to come, they are the main clause.
_QUALIFIER = re.compile(
    r"^\W*(?:if|when|unless|where)\b[^,;:]*$|(?:\bthat|(?<!,) which) (?:is|are) ?$"
)
_MAIN_CLAUSE = re.compile(r",|\b(?:is|are|will|may|can|gets?|fails?|keeps?|uses?|falls?)\b")
# "Keys not listed here" names some keys. "Keys are not listed here" admits a gap.
_VERB_BEFORE = re.compile(r"\b(?:is|are|was|were|has|have|it's|but|and)(?: \w+ly| also| still)? $")
_LONGEST_SENTENCE = 600

MOST_QUESTIONS = 20
_LONGEST_QUESTION = 400
# Two questions are one if they share this much of the shorter one's topic, and this many words.
_SAME_QUESTION_SHARE = 0.6
_SAME_QUESTION_WORDS = 4
# What a model writes after `OPEN:` when it has nothing to ask, or when it copies the prompt.
_NO_QUESTION = re.compile(
    r"\W*(?:(?:none|n/?a|nil|no|keine|aucune?|ninguna|无|なし)\W*$|(?:none|n/a)\s*[.,;:(—–-]"
    r"|(?:none|nothing)(?: (?:is|are))?(?: (?:open|identified|found|remaining|remains?|needed"
    r"|missing|outstanding|to report|at this time))?\W*$"
    r"|(?:there are )?no (?:open |further |outstanding )?(?:questions|points|issues|items|gaps)\b"
    r"|question>$|$)",
    re.IGNORECASE,
)


def open_questions_in(readings: Sequence[ParsedDraft]) -> tuple[str, ...]:
    """List the drafts' `OPEN:` questions and admissions of doubt, without repeats."""
    asked = [
        question
        for reading in readings
        for line in reading.open_lines
        if not _NO_QUESTION.match(question := quote(line, longest=_LONGEST_QUESTION))
    ]
    # Prose around an OPEN: line only repeats it, and a question is the better to-do item.
    admitted = [
        quote(sentence.text, longest=_LONGEST_QUESTION)
        for reading in readings
        if all(_NO_QUESTION.match(line[:_LONGEST_QUESTION]) for line in reading.open_lines)
        for sentence in (*reading.sentences, *reading.comments)
        if _admits_doubt(sentence)
    ]
    return _distinct([*asked, *admitted])


def _distinct(questions: Sequence[str]) -> tuple[str, ...]:
    kept: dict[str, frozenset[str]] = {}
    for question in dict.fromkeys(questions):
        topic = topic_of(question)
        if not any(_is_same_topic(topic, other) for other in kept.values()):
            kept[question] = topic
            if len(kept) == MOST_QUESTIONS:
                break
    return tuple(kept)


def _is_same_topic(a: frozenset[str], b: frozenset[str]) -> bool:
    shared, shorter = len(a & b), min(len(a), len(b))
    # Short questions can differ in the one word that matters: "default port", "default host".
    return shared == shorter or shared >= max(_SAME_QUESTION_WORDS, _SAME_QUESTION_SHARE * shorter)


def _admits_doubt(sentence: ParsedSentence) -> bool:
    """Tell whether a sentence admits a gap or a contradiction in the sources."""
    text = sentence.text[:_LONGEST_SENTENCE].lower().replace("’", "'")
    if not _CONTRASTS.isdisjoint(sentence.words) and (
        _CITATION.search(text) or (_has_competing_figures(sentence) and _REPORT.search(text))
    ):
        return True
    found = list(_GAP.finditer(text))
    if _ABOUT_SOURCES.search(text):
        found += _DISAGREEMENT.finditer(text)
    return not all(map(_describes_product, found))


def _has_competing_figures(sentence: ParsedSentence) -> bool:
    """Tell whether a sentence holds two different figures of one kind."""
    figures = {(v.kind, v.normal) for v in sentence.values if v.kind != NAME and not v.casual}
    return len(figures) > len({kind for kind, _ in figures})


def _describes_product(found: re.Match[str]) -> bool:
    """Tell whether words that look like an admission only say how the product behaves."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if _CONDITION.search(before) or _LEFT_UNSET.search(before + found[0]):
        return True
    qualifies = _QUALIFIER.search(before) or (
        found[0].startswith("not ") and not _VERB_BEFORE.search(before)
    )
    return bool(qualifies and _MAIN_CLAUSE.search(after))
