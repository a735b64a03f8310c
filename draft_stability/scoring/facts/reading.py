"""Reading a draft: its parts, one spelling for each claim, and what each sentence says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from draft_stability.scoring.facts.values import (
    COUNT,
    LITERALS,
    NAME,
    UNITS,
    URL,
    VERSION,
    Value,
    example_start,
    value_at,
)
from draft_stability.scoring.facts.vocabulary import word_for
from draft_stability.text.inline import list_item, plain
from draft_stability.text.markup import scan
from draft_stability.text.numbers import (
    ENGLISH_NUMBERS,
    canonical,
    language_of,
    may_spell_numbers,
    with_digits,
    with_han_digits,
)
from draft_stability.text.sentences import split_sentences
from draft_stability.text.words import normalized, word_set

_PER = word_set("per a an each every pro par por")
_MOST_WORDS_BETWEEN = 2


def with_period(value: Value, words: Sequence[str], end: int) -> tuple[Value, range]:
    """Attach a following period ("per minute") to a value, and give that period's positions."""
    if value.kind in (NAME, URL, VERSION, *LITERALS):
        return value, range(0)
    for at in range(end, min(end + _MOST_WORDS_BETWEEN + 1, len(words) - 1)):
        unit = UNITS.get(words[at + 1])
        if words[at] in _PER and unit and unit.kind == "time":
            return _rate(value, unit.size, counts_events=at == end), range(at, at + 2)
        if not (words[at].isalpha() and word_for(words[at]).stem):
            break
    return value, range(0)


def _rate(value: Value, seconds: float, counts_events: bool) -> Value:
    """Make a value a rate. `counts_events` means that no word says what the number counts."""
    if counts_events and (value.kind, value.normal) == (COUNT.kind, "1"):
        # "Once a day" is "daily" is "every 24 hours".
        return Value("time", canonical(seconds), (canonical(seconds),), value.bound)
    rated = value._replace(per=seconds, casual=False)
    return rated._replace(content=(*value.content, rated.rate))


_DIGIT = re.compile(r"\d")
# "Caching is on by default" becomes "is enabled".
_SWITCHED_ON = re.compile(
    r" on(?= by default| unless|[.,;]|$)"
    r"(?:(?<=\bis on)|(?<=\bare on)|(?<=\bto on)|(?<=turned on)|(?<=switched on))"
)
# A word with an adjective's ending is no name, as in "the default size is sufficient".
_NAMED_DEFAULT = re.compile(
    r"\b(defaults to|default \w+(?: \w+)? is) ([A-Za-z]+)(?<!ed|ly)(?<!ing|ble|ent)(?=[.,;]|$)"
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ _](?=000\b)|(?<=\d)_(?=\d{3}\b)")
_BITS = re.compile(r"(?<=[\d ])([kKMGT])b\b")
_SLASHED_RATE = re.compile(
    r"(?<![\w/.-])(\d[\d.,]{0,20} ?[A-Za-z$€£¥]{0,12}) ?/ ?"
    r"(s|sec|second|min|minute|h|hr|hour|day|week|month|year)\b(?![/-])"
)
_BIT_RATE = re.compile(r"(?<=[\d ])([kKmMgG]?)([bB])ps\b")
_PRICE = re.compile(r"([$€£¥]|\b(?:USD|EUR|GBP|JPY)) ?(\d+(?:[.,]\d+)*k?)")
_REQUIREMENT = re.compile(r"`([\w.-]{1,60}) ?([<>]=?) ?(v?\d[\d.]{0,20})`")
_BIT_OR_BYTE = {"b": "bit", "B": "B"}
_CURRENCY = re.compile("[$€£¥]|USD|EUR|GBP|JPY")


def respell(text: str) -> str:
    """Rewrite a sentence so that figures, units and rates each have one spelling.

    Each pattern waits behind a cheap test, because most sentences need none.
    """
    if not text.isascii():
        text = normalized("NFKC", text).replace("’", "'").replace("−", "-")
        text = with_han_digits(text)
    if "default" in text:
        text = _NAMED_DEFAULT.sub(_as_code, text)
    if " on" in text:
        text = _SWITCHED_ON.sub(" enabled", text)
    text = text.replace(" once every ", " every ")
    return _respell_figures(text) if _DIGIT.search(text) else text


def _as_code(default: re.Match[str]) -> str:
    """Mark a default that is named by a plain word: "the default codec is gzip"."""
    opening, name = default.groups()
    word = word_for(name)
    is_name = name == "false" or (word.stem and not word.reverses and name not in ENGLISH_NUMBERS)
    return f"{opening} `{name}`" if is_name else default[0]


def _respell_figures(text: str) -> str:
    if "<" in text or ">" in text:
        text = _REQUIREMENT.sub(r"`\1` \2 \3", text)
    if "00" in text or "_" in text:
        text = _SPACED_THOUSANDS.sub("", text)
    # Case is lost later, and it alone tells megabits from megabytes.
    if any(prefix + "b" in text for prefix in "kKMGT"):
        text = _BITS.sub(r"\1bit", text)
    if "bps" in text or "Bps" in text:
        text = _BIT_RATE.sub(lambda rate: f"{rate[1]}{_BIT_OR_BYTE[rate[2]]} per s", text)
    if _CURRENCY.search(text):
        text = _PRICE.sub(r"\2 \1", text)
    return _SLASHED_RATE.sub(r"\1 per \2", text) if "/" in text else text


_OPEN_LINE = re.compile(
    # In lower case it needs a question mark, or `open: true` in a settings file would count.
    r"^[ \t>*_`#+\d.)•-]{0,12}(?:OPEN|(?i:open questions?)|[Oo]pen(?=.*[?？]))[*_]{0,2}[:：](.*)"
    r"|(?<=[.!?] )OPEN:(.*)"
)
# A quick test for the spellings of that line which do not hold "OPEN".
_LOWER_CASE_MARK = re.compile(r"pen(?: [Qq]uestions?)?[*_]{0,2}[:：]")
_LINK = re.compile(r"\]\((https?://[^\s()]{1,500})\)|<(https?://[^\s<>]{1,500})>")
# Every value is compared in the context of its sentence, so an endless one would cost its square.
_LONGEST_SENTENCE = 1000
_SENTENCE_PIECE = re.compile(rf".{{1,{_LONGEST_SENTENCE}}}(?: |$)|.{{{_LONGEST_SENTENCE}}}")


class Parts(NamedTuple):
    """A draft's sentences, its code and its `OPEN:` lines."""

    sentences: list[str]
    code: str
    open_lines: list[str]


def take_apart(draft: str) -> Parts:
    """Split a draft into sentences, code and `OPEN:` lines, leaving out headings."""
    open_lines: list[str] = []
    if "OPEN" in draft or _LOWER_CASE_MARK.search(draft):
        draft, open_lines = without_open_lines(draft)
    lines = draft.split("\n")
    sentences: list[str] = []
    for line, text, heading in scan(draft):
        # Prose is blanked out of `lines`, so that only code is left there.
        height = text.count("\n") + 1
        lines[line - 1 : line - 1 + height] = [""] * height
        # Headings arrange a draft and claim nothing.
        if not heading:
            for sentence in split_sentences(_visible(text)):
                too_long = len(sentence) > _LONGEST_SENTENCE
                sentences += _SENTENCE_PIECE.findall(sentence) if too_long else [sentence]
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("```", "#")))
    return Parts([text for piece in sentences if (text := piece.strip())], code, open_lines)


def comments_in(draft: str) -> list[str]:
    """List the sentences in a draft's HTML comments, where models leave notes for an editor."""
    comments = (piece.partition("-->")[0] for piece in draft.split("<!--")[1:])
    return [
        sentence[:_LONGEST_SENTENCE]
        for comment in comments
        for sentence in split_sentences(" ".join(comment.split()))
    ]


def _visible(text: str) -> str:
    """Reduce a block of Markdown to one line of its text, its inline code and its links' URLs."""
    if "://" in text:
        # A link's target is a claim, though readers do not see it.
        text = _LINK.sub(lambda link: f" {link[1] or link[2]} ", text)
    if "<" in text or "]" in text or "&" in text or "``" in text or ":`" in text:
        text = plain(text)
    return text.replace("**", "").replace("\n", " ")


def without_open_lines(draft: str) -> tuple[str, list[str]]:
    """Split a draft into its other text and its questions, which may be listed under `OPEN:`."""
    kept, questions = [], []
    list_follows = False
    for line in draft.split("\n"):
        if marked := _OPEN_LINE.search(line):
            question = (marked[1] or marked[2] or "").strip(" \t\r*_")
            list_follows = not question
            questions.append(question)
            kept.append(line[: marked.start()])
        elif list_follows and (item := list_item(line)):
            questions.append(item)
        elif list_follows and line.rstrip().endswith("?"):
            questions.append(line)
        else:
            list_follows = list_follows and not line.strip()
            kept.append(line)
    return "\n".join(kept), questions


# Kana, Han, Hangul, Thai and Lao are read a character at a time, apart from the words below.
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\u0e00-\u0eff"
_UNSPACED_WORDS = [
    *sorted((name for name in UNITS if name[0] >= "\u3041"), key=len, reverse=True),
    *("ません", "ない", "启用", "禁用", "有効", "無効"),
    *("最多", "最少", "至少", "最大", "最小", "以上", "以下", "未満", "例如", "例えば"),
]
# Inline code, numbers and versions, punctuation and signs, and flags.
_VALUES = (
    r"`[^`]{1,200}`|(?:[vV]|(?<![^\s(=])(?<!\d )-)?\d+(?:[.,]\d+)*"
    r"|[,;:()|%+$]|[<>]=?|(?<![\w-])--?[A-Za-z][\w-]*"
)
_URL = r"https?://[!#-&*-;=?-Z^_a-z~]+"
# A faster form of `_TOKEN`, for text that is all ASCII.
_ASCII_TOKEN = re.compile(rf"{_URL}|(?![vV]\d)[A-Za-z_]\w*(?:['.]\w+)*|{_VALUES}", re.ASCII)
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(
    rf"{_URL}|{_VALUES}|{_LETTER}+(?:['.]{_LETTER}+)*|{'|'.join(_UNSPACED_WORDS)}"
    rf"|[{_UNSPACED}—–、≤≥×€£¥]"
)
_WORD = re.compile(r"\w+")


class Clause(NamedTuple):
    """A part of a sentence, with its topic words, its values and whether it is negated."""

    stems: list[str]
    negative: bool
    values: list[Value]


class Sentence(NamedTuple):
    """A sentence split into words and clauses."""

    text: str
    words: frozenset[str]
    topic: frozenset[str]
    """The stems of the words that say what it is about."""
    content: frozenset[str]
    """The topic words, and those of the values."""
    names: tuple[str, ...]
    has_example: bool
    clauses: list[Clause]


@dataclass(frozen=True)
class Reading:
    """A parsed draft: its sentences, content words and `OPEN:` lines."""

    text: str
    number: int
    """Its place among the drafts that the scorer was given, counted from 1."""
    sentences: list[Sentence]
    content: frozenset[str]
    open_lines: list[str]
    comments: list[Sentence]
    """What it says in HTML comments. Readers never see that, so it makes no claim."""


def read(draft: str, number: int) -> Reading:
    """Parse a draft into sentences, content words and `OPEN:` lines."""
    prose, code, open_lines = take_apart(draft)
    language = language_of(frozenset(draft.lower().split()))
    sentences = [_parse_sentence(text, language) for text in prose]
    content = {word_for(word).stem for word in set(_WORD.findall(code))}
    content.update(*(sentence.content for sentence in sentences))
    comments = [_parse_sentence(text, language) for text in comments_in(draft)]
    return Reading(draft, number, sentences, frozenset(content - {""}), open_lines, comments)


def topic_of(text: str) -> frozenset[str]:
    """Return the stems of the words that say what a text is about."""
    return frozenset(word_for(token).stem for token in _tokens(text.replace("`", " "))) - {""}


def _tokens(text: str) -> list[str]:
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


# Drafts of one section often share whole sentences.
@lru_cache(maxsize=512)
def _parse_sentence(text: str, language: str) -> Sentence:
    normal = respell(text)
    tokens = _tokens(normal)
    words = list(map(str.lower, tokens))
    as_written = frozenset(words)
    language = language_of(as_written, language)
    if may_spell_numbers(as_written, language):
        tokens = _tokens(with_digits(normal, language))
        words = list(map(str.lower, tokens))
    examples_from = example_start(words, as_written)
    clauses = _clauses(tokens, words, as_written, examples_from)
    topic = frozenset([stem for clause in clauses for stem in clause.stems])
    values = [value for clause in clauses for value in clause.values]
    content = topic.union(*(value.content for value in values))
    names = tuple(value.normal for value in values if value.kind == NAME)
    return Sentence(text, as_written, topic, content, names, examples_from < len(words), clauses)


def _clauses(
    tokens: list[str], words: list[str], as_written: frozenset[str], examples_from: int
) -> list[Clause]:
    """Split a sentence's tokens into clauses, leaving out the values in its example.

    `words` are the tokens in lower case. `as_written` holds them as they were before numbers in
    words became digits.
    """
    clauses = []
    stems: list[str] = []
    values: list[Value] = []
    negative = False
    value_end = 0
    period = range(0)
    for at, token in enumerate(tokens):
        if at < value_end or (period and at in period):
            continue
        stem, reverses, ends_clause, may_be_value = word_for(token)
        if may_be_value and (found := value_at(tokens, words, at, as_written)):
            value, value_end = found
            value, period = with_period(value, words, value_end)
            if at < examples_from:
                values.append(value)
        elif ends_clause:
            if stems or values:
                clauses.append(Clause(stems, negative, values))
                stems, values, negative = [], [], False
        else:
            negative ^= reverses
            if stem:
                stems.append(stem)
    if stems or values:
        clauses.append(Clause(stems, negative, values))
    return clauses
