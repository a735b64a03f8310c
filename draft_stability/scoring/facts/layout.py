"""A draft's three parts: its sentences, its code, and its `OPEN:` lines."""

import re
from typing import NamedTuple

from draft_stability.sections.markup import plain, scan
from draft_stability.sections.words import split_sentences

_OPEN_LINE = re.compile(
    r"^[ \t>*_`#+\d.)•-]{0,12}(?:OPEN|Open question)[*_]{0,2}[:：](.*)|(?<=[.!?] )OPEN:(.*)",
    re.MULTILINE,
)
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,3}[.)])\s+(.+)")
_LINK = re.compile(r"\]\((https?://[^\s()]{1,500})\)|<(https?://[^\s<>]{1,500})>")


class Parts(NamedTuple):
    sentences: list[str]
    code: str
    open_lines: list[str]


def take_apart(draft: str) -> Parts:
    open_lines: list[str] = []
    if "OPEN" in draft or "Open question" in draft:
        draft, open_lines = _without_open_lines(draft)
    lines = draft.split("\n")
    sentences = []
    for line, text, heading in scan(draft):
        height = text.count("\n") + 1
        lines[line - 1 : line - 1 + height] = [""] * height
        # Headings arrange a draft and claim nothing.
        if not heading:
            sentences += split_sentences(_visible(text))
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("```", "#")))
    return Parts([text for piece in sentences if (text := piece.strip())], code, open_lines)


def _visible(text: str) -> str:
    if "://" in text:
        # A link's target is a claim, though readers do not see it.
        text = _LINK.sub(lambda link: f" {link[1] or link[2]} ", text)
    if "<" in text or "]" in text or "&" in text or "``" in text or ":`" in text:
        text = plain(text)
    return text.replace("**", "").replace("\n", " ")


def _without_open_lines(draft: str) -> tuple[str, list[str]]:
    kept, questions = [], []
    list_follows = False
    for line in draft.split("\n"):
        if marked := _OPEN_LINE.search(line):
            question = (marked[1] or marked[2] or "").strip(" \t\r*_")
            list_follows = not question
            questions.append(question)
            kept.append(line[: marked.start()])
        elif list_follows and (item := _LIST_ITEM.match(line)):
            questions.append(item[1])
        elif list_follows and line.rstrip().endswith("?"):
            questions.append(line)
        else:
            list_follows = list_follows and not line.strip()
            kept.append(line)
    return "\n".join(kept), questions
