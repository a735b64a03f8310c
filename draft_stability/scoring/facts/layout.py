"""A draft's three parts: its sentences, its code, and its `OPEN:` lines."""

import re
from typing import NamedTuple

from draft_stability.text.inline import plain
from draft_stability.text.lists import list_item
from draft_stability.text.markup import scan
from draft_stability.text.sentences import split_sentences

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
