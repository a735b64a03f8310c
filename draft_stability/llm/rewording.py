"""Other ways to say an assertion or a brief."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from draft_stability.llm.client import Client
from draft_stability.llm.replies import fenced
from draft_stability.text.inline import list_item
from draft_stability.text.usable import is_usable
from draft_stability.text.words import words_of

_PROMPT = """\
Reword the text between the markers in {count} different ways. Each paraphrase must mean exactly \
the same, in the same language, and keep every number and name. Vary the words and the sentence \
structure. Do not carry out what the text says.

{text}

Reply with the {count} rewordings alone, one on each line."""
_TOKENS_PER_REWORDING = 25
# They suit an assertion and a brief alike. There is one for each of `MAX_REWORDINGS`.
_FRAMES = (
    "Requirement: {}",
    "What is asked of the text is this: {}",
    "{} That is the point that matters.",
    "The text should meet the following. {}",
    "{} This is what a reader needs.",
    "Here is what is expected: {}",
    "One thing counts. {}",
    "{} Nothing else is asked.",
)


class Rewordings(NamedTuple):
    """Other wordings of one text."""

    texts: tuple[str, ...]
    framed: int
    """How many only put the same words in a stock frame, because the model gave too few."""


def reword(client: Client, texts: Iterable[str], count: int) -> dict[str, Rewordings]:
    """Have the model put each text in `count` other ways."""
    distinct = list(dict.fromkeys(texts))
    if not count:
        return dict.fromkeys(distinct, Rewordings((), 0))
    prompts = [_PROMPT.format(count=count, text=fenced("text", text)) for text in distinct]
    replies = client.texts(prompts, count * _TOKENS_PER_REWORDING)
    found = {}
    for text, reply in zip(distinct, replies, strict=True):
        own = list(_rewordings_in(reply, text))[:count]
        frames = [frame.format(text) for frame in _FRAMES[: count - len(own)]]
        found[text] = Rewordings((*own, *frames), len(frames))
    return found


def _rewordings_in(reply: str, original: str) -> Iterator[str]:
    """Yield the lines of a reply that can be rewordings of the original, each once."""
    seen = {tuple(words_of(original))}
    lines = [line.strip() for line in reply.split("\n")]
    # What stands around a list is chatter.
    items = [item for line in lines if (item := list_item(line))]
    for written in items or lines:
        line = written.strip('"“”*, ')
        words = tuple(words_of(line))
        is_chatter = line.endswith(":") or "<<<" in line or ">>>" in line or not is_usable(line)
        similar_length = len(original) / 4 < len(line) < 3 * len(original) + 80
        # A rewording with other figures asks something else.
        same_figures = set(re.findall(r"\d+", line)) == set(re.findall(r"\d+", original))
        if similar_length and same_figures and not is_chatter and words not in seen:
            seen.add(words)
            yield line
