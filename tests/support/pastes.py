"""Ways to paste a draft into a page, and how many such pastes the matcher finds."""

import random
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import markdown
from docutils.core import publish_doctree

from draft_stability.evidence.interface import Origin
from draft_stability.evidence.matcher import ModelPassage, Quotable, find_matches, shared_runs
from draft_stability.hosts.html.parts import read_parts
from draft_stability.model.page import Block, Section
from draft_stability.model.prose import Prose
from draft_stability.text.markup import scan
from draft_stability.text.sentences import split_sentences
from draft_stability.text.words import words_of
from sphinx_stability.doctrees import Walker
from tests.support.samples import DATA, load

AROUND = "Our team keeps this page by hand. {} Write to us when something here surprises you."
random_choices = random.Random(0)


def section_of(blocks: list[Block]) -> Prose:
    return Prose(Section("Title", 1, "", Path("page"), 1, tuple(blocks), page="page", id="id"))


def from_markdown(text: str) -> Prose:
    html = markdown.markdown(text, extensions=["fenced_code", "tables"])
    return section_of([block for part in read_parts(html, Path()) for block in part.blocks])


def from_rst(text: str) -> Prose:
    walker = Walker(Path())
    walker.walk(publish_doctree(text, settings_overrides={"report_level": 5}), walker.parts[0])
    return section_of([block for part in walker.parts for block in part.blocks])


def paragraphs(draft: str) -> list[str]:
    return [" ".join(block.text.split()) for block in scan(draft) if not block.heading]


def sentences(draft: str) -> list[str]:
    return [piece.strip() for text in paragraphs(draft) for piece in split_sentences(text)]


# Each way to paste a draft yields the sections that result.


def verbatim(draft: str) -> Iterator[Prose]:
    yield from_markdown(draft)


def rewrapped(draft: str) -> Iterator[Prose]:
    yield from_markdown("\n\n".join(textwrap.fill(text, 40) for text in paragraphs(draft)))


def reordered(draft: str) -> Iterator[Prose]:
    pieces = sentences(draft)
    yield from_markdown(" ".join(random_choices.sample(pieces, len(pieces))))


def as_rst(draft: str) -> Iterator[Prose]:
    text = "\n\n".join(paragraphs(draft)).replace("`", "``")
    yield from_rst(re.sub(r"\[(.+?)\]\((.+?)\)", r"`\1 <\2>`_", text))


def one_word_in_ten(draft: str) -> Iterator[Prose]:
    """Replace every tenth word, keeping backticks in pairs."""
    words = " ".join(paragraphs(draft)).split()
    start = random_choices.randrange(10)
    words[start::10] = ["zebra" + "`" * (word.count("`") % 2) for word in words[start::10]]
    yield from_markdown(" ".join(words))


def one_sentence(draft: str) -> Iterator[Prose]:
    """Paste each long sentence alone, between two that are no draft's."""
    for sentence in sentences(draft):
        if len(sentence.split()) >= 14 and not sentence.startswith("|"):
            yield from_markdown(AROUND.format(sentence))


def passage_of(draft: str, sources: dict[str, str]) -> ModelPassage:
    return ModelPassage(
        draft, Origin("draft", "", ""), shared_runs(draft, Quotable(sources.values()))
    )


def recall(paste: Callable[[str], Iterator[Prose]]) -> tuple[int, int]:
    """Count the pastes that are found, and all pastes. Only the pasted draft is evidence."""
    data = load(DATA / "plain.json")
    found = [
        bool(find_matches([target], [passage_of(draft, data["sources"][name])])[0])
        for name, drafts in data["sections"].items()
        for draft in drafts
        for target in paste(draft)
        if not (paste is one_sentence and only_quotes(target, data["sources"][name]))
    ]
    return sum(found), len(found)


def only_quotes(target: Prose, sources: dict[str, str]) -> bool:
    """Whether the pasted sentence stands word for word in a source, and so is no evidence."""
    pasted = " ".join(word for sentence in target.sentences[1:-1] for word in sentence.words)
    return any(pasted in " ".join(words_of(text)) for text in sources.values())


def sources_accused() -> tuple[int, int]:
    """How many source files, pasted as prose, are taken for a draft."""
    data = load(DATA / "plain.json")
    found = []
    for name, drafts in data["sections"].items():
        sources = data["sources"][name]
        passages = [passage_of(draft, sources) for draft in drafts]
        for text in sources.values():
            found.append(bool(find_matches([section_of([Block(text)])], passages)[0]))
    return sum(found), len(found)


PASTES = (verbatim, rewrapped, reordered, as_rst, one_word_in_ten, one_sentence)
