"""Reading a draft: its parts, one spelling for each claim, and what each sentence says."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from draft_stability.scoring.facts import values
from draft_stability.scoring.facts.values import NAME, UNITS, Value
from draft_stability.scoring.facts.vocabulary import word_for
from draft_stability.text import numbers
from draft_stability.text.inline import list_item, plain
from draft_stability.text.markup import scan
from draft_stability.text.sentences import split_sentences
from draft_stability.text.words import normalized

_OPEN_LINE = re.compile(
    # In lower case it needs a question mark, or `open: true` in a settings file would count.
    r"^[ \t>*_`#+\d.)•-]{0,12}(?:OPEN|(?i:open questions?)|[Oo]pen(?=.*[?？]))[*_]{0,2}[:：](.*)"
    r"|(?<=[.!?] )OPEN:(.*)"
)
_LINK = re.compile(r"\]\((https?://[^\s()]{1,500})\)|<(https?://[^\s<>]{1,500})>")
# Every value is compared in the context of its sentence, so an endless one would cost its square.
_LONGEST_SENTENCE = 1000
_SENTENCE_PIECE = re.compile(rf".{{1,{_LONGEST_SENTENCE}}}(?: |$)|.{{{_LONGEST_SENTENCE}}}")

# "Caching is on by default" becomes "is enabled".
_SWITCHED_ON = re.compile(
    r" on(?= by default| unless|[.,;]|$)"
    r"(?:(?<=\bis on)|(?<=\bare on)|(?<=\bto on)|(?<=turned on)|(?<=switched on))"
)
# A word with an adjective's ending is no name, as in "the default size is sufficient".
_NAMED_DEFAULT = re.compile(
    r"\b(defaults to|default \w+(?: \w+)? is) ([A-Za-z]+)(?<!ed|ly)(?<!ing|ble|ent)(?=[.,;]|$)"
)
# Patterns, and what replaces them, to give figures, units and rates one spelling each.
_FIGURES = (
    (r"`([\w.-]{1,60}) ?([<>]=?) ?(v?\d[\d.]{0,20})`", r"`\1` \2 \3"),
    (r"(?<=\d)[ _](?=000\b)|(?<=\d)_(?=\d{3}\b)", ""),
    # Case is lost later, and it alone tells megabits from megabytes.
    (r"(?<=[\d ])([kKMGT])b\b", r"\1bit"),
    (r"(?<=[\d ])([kKmMgG]?)bps\b", r"\1bit per s"),
    (r"(?<=[\d ])([kKmMgG]?)Bps\b", r"\1B per s"),
    (r"([$€£¥]|\b(?:USD|EUR|GBP|JPY)) ?(\d+(?:[.,]\d+)*k?)", r"\2 \1"),
    (
        r"(?<![\w/.-])(\d[\d.,]{0,20} ?[A-Za-z$€£¥]{0,12}) ?/ ?"
        r"(s|sec|second|min|minute|h|hr|hour|day|week|month|year)\b(?![/-])",
        r"\1 per \2",
    ),
)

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
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(
    rf"{_URL}|{_VALUES}|{_LETTER}+(?:['.]{_LETTER}+)*|{'|'.join(_UNSPACED_WORDS)}"
    rf"|[{_UNSPACED}—–、≤≥×€£¥]"
)


@dataclass
class Clause:
    """A part of a sentence, with its topic words, its values and whether it is negated."""

    stems: list[str] = field(default_factory=list)
    negative: bool = False
    values: list[Value] = field(default_factory=list)


class ParsedSentence(NamedTuple):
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
    values: list[Value]


@dataclass(frozen=True)
class ParsedDraft:
    """A parsed draft: its sentences, content words and `OPEN:` lines."""

    text: str
    number: int
    """Its place among the drafts that the scorer was given, counted from 1."""
    sentences: list[ParsedSentence]
    content: frozenset[str]
    open_lines: list[str]
    comments: list[ParsedSentence]
    """What it says in HTML comments. Readers never see that, so it makes no claim."""


def read(draft: str, number: int) -> ParsedDraft:
    """Parse a draft into sentences, content words and `OPEN:` lines."""
    rest, open_lines = without_open_lines(draft)
    prose, code = _prose_and_code(rest)
    language = numbers.language_of(frozenset(draft.lower().split()))
    sentences = [_parse(text, language) for text in prose]
    content = {word_for(word).stem for word in re.findall(r"\w+", code)}
    content.update(*(sentence.content for sentence in sentences))
    comments = [
        _parse(text[:_LONGEST_SENTENCE], language)
        for opened in draft.split("<!--")[1:]
        for text in split_sentences(" ".join(opened.partition("-->")[0].split()))
    ]
    return ParsedDraft(draft, number, sentences, frozenset(content - {""}), open_lines, comments)


def topic_of(text: str) -> frozenset[str]:
    """Return the stems of the words that say what a text is about."""
    tokens = _TOKEN.findall(text.replace("`", " "))
    return frozenset(word_for(token).stem for token in tokens) - {""}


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


def _prose_and_code(draft: str) -> tuple[list[str], str]:
    """Split a draft into sentences and code. Headings arrange it, and claim nothing."""
    lines = draft.split("\n")
    sentences: list[str] = []
    for line, text, heading in scan(draft):
        # Prose is blanked out of `lines`, so that only code is left there.
        height = text.count("\n") + 1
        lines[line - 1 : line - 1 + height] = [""] * height
        for sentence in () if heading else split_sentences(_visible(text)):
            too_long = len(sentence) > _LONGEST_SENTENCE
            sentences += _SENTENCE_PIECE.findall(sentence) if too_long else [sentence]
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("```", "#")))
    return [text for piece in sentences if (text := piece.strip())], code


def _visible(text: str) -> str:
    """Reduce a block of Markdown to one line of its text, its inline code and its links' URLs."""
    # A link's target is a claim, though readers do not see it.
    text = _LINK.sub(lambda link: f" {link[1] or link[2]} ", text)
    if any(mark in text for mark in ("<", "]", "&", "``", ":`")):
        text = plain(text)
    return text.replace("**", "").replace("\n", " ")


def _respelt(text: str) -> str:
    """Rewrite a sentence so that each claim has one spelling."""
    text = numbers.with_han_digits(normalized("NFKC", text).replace("’", "'").replace("−", "-"))
    text = _SWITCHED_ON.sub(" enabled", _NAMED_DEFAULT.sub(_as_code, text))
    text = text.replace(" once every ", " every ")
    if re.search(r"\d", text):
        for pattern, spelling in _FIGURES:
            text = re.sub(pattern, spelling, text)
    return text


def _as_code(default: re.Match[str]) -> str:
    """Mark a default that is named by a plain word: "the default codec is gzip"."""
    opening, name = default.groups()
    word = word_for(name)
    is_name = word.stem and not word.reverses and name not in numbers.ENGLISH_NUMBERS
    return f"{opening} `{name}`" if is_name or name == "false" else default[0]


# Drafts of one section often share whole sentences.
@lru_cache(maxsize=512)
def _parse(text: str, language: str) -> ParsedSentence:
    normal = _respelt(text)
    tokens = _TOKEN.findall(normal)
    as_written = frozenset(map(str.lower, tokens))
    language = numbers.language_of(as_written, language)
    if numbers.may_spell_numbers(as_written, language):
        tokens = _TOKEN.findall(numbers.with_digits(normal, language))
    clauses, has_example = _clauses(tokens, as_written)
    topic = frozenset(stem for clause in clauses for stem in clause.stems)
    stated = [value for clause in clauses for value in clause.values]
    content = topic.union(*(value.content for value in stated))
    names = tuple(value.normal for value in stated if value.kind == NAME)
    return ParsedSentence(text, as_written, topic, content, names, has_example, clauses, stated)


def _clauses(tokens: list[str], as_written: frozenset[str]) -> tuple[list[Clause], bool]:
    """Split a sentence into clauses, and say whether it has an example, whose values are left out.

    `as_written` holds its words as they were before numbers in words became digits.
    """
    words = list(map(str.lower, tokens))
    examples_from = values.example_start(words)
    clauses = [Clause()]
    value_end, period = 0, range(0)
    for at, token in enumerate(tokens):
        if at < value_end or at in period:
            continue
        word, clause = word_for(token), clauses[-1]
        if word.may_be_value and (found := values.value_at(tokens, words, at, as_written)):
            value, value_end = found
            value, period = values.with_period(value, words, value_end)
            if at < examples_from:
                clause.values.append(value)
        elif word.ends_clause and (clause.stems or clause.values):
            clauses.append(Clause())
        else:
            clause.negative ^= word.reverses
            if word.stem:
                clause.stems.append(word.stem)
    return [one for one in clauses if one.stems or one.values], examples_from < len(words)
