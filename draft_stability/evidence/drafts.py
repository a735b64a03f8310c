"""Recorded drafts as evidence."""

from collections.abc import Container, Iterable, Iterator

from draft_stability.evidence.model import Origin, Passage
from draft_stability.files import digest, shown
from draft_stability.records.store import Store
from draft_stability.sections.markup import plain, prose_of
from draft_stability.sections.words import GRAM_SIZE, Gram, grams, words_of


def draft_passages(store: Store) -> Iterator[Passage]:
    for page, drafts in store.drafts.items():
        file = shown(store.drafts_path(page))
        for draft in drafts:
            description = f"a model's draft of '{draft.section}', kept in {file}"
            yield Passage(draft.text, Origin(digest(draft.text), description), draft.quoted)


def grams_in(texts: Iterable[str]) -> set[Gram]:
    """Every run of words in some files, read both as they are and as marked-up text."""
    found: set[Gram] = set()
    for text in texts:
        for reading in {text, plain(text)}:
            found.update(grams(words_of(reading)))
    return found


def shared_runs(draft: str, known: Container[Gram]) -> tuple[str, ...]:
    """The runs of a draft's words that also stand somewhere else."""
    words = words_of(prose_of(draft))
    spans: list[list[int]] = []
    for start, gram in enumerate(grams(words)):
        if gram not in known:
            continue
        if spans and spans[-1][1] == start + GRAM_SIZE - 1:
            spans[-1][1] += 1
        else:
            spans.append([start, start + GRAM_SIZE])
    return tuple(dict.fromkeys(" ".join(words[start:end]) for start, end in spans))
