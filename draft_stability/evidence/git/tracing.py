"""Carrying marks through one commit, from the files before it to the files after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from draft_stability.evidence.git import pairing
from draft_stability.evidence.git.marking import (
    THIS_COMMIT,
    Marks,
    Traced,
    Written,
    agents_marks,
    gaps_in,
    inherited_marks,
)
from draft_stability.evidence.git.pairing import BY_AGENT, BY_PERSON, Criteria, Hunk, Memory
from draft_stability.history.agents import AgentCommit
from draft_stability.text.files import Paragraph, sentences_of
from draft_stability.text.inline import plain
from draft_stability.text.terms import differences, terms_of


@dataclass
class Version:
    """A file as one commit left it."""

    path: str = ""
    blob: str = ""
    paragraphs: Sequence[Paragraph] = ()
    marks: list[tuple[Marks, ...]] = field(default_factory=list)
    """For each paragraph, the marks of each sentence. Empty for a paragraph that has none."""

    def sentences(self, index: int) -> list[Traced]:
        """List the sentences of one paragraph."""
        heading, paragraph = self.paragraphs[index]
        marks, place = self.marks[index], (self.path, heading)
        return [
            Traced(terms, marks[number] if marks else (), text, paragraph, place)
            for number, (terms, text) in enumerate(sentences_of(paragraph))
        ]


class _Replacement(NamedTuple):
    """Paragraphs that a change replaced, and the sentences of those that took their place."""

    old: Version
    old_indexes: range
    new: Version
    paragraphs: dict[int, list[Traced]]
    source: str

    @property
    def news(self) -> list[Traced]:
        return list(chain(*self.paragraphs.values()))

    def as_hunk(self) -> Hunk:
        return Hunk(list(chain(*map(self.old.sentences, self.old_indexes))), self.news)

    def may_have_marks(self, memory: Memory) -> bool:
        had_marks = any(self.old.marks[index] for index in self.old_indexes)
        return had_marks or any(memory.may_have_marks(new.terms) for new in self.news)


class Transition:
    """All of a commit's files at once, since text may move between them."""

    def __init__(self, agent: AgentCommit | None) -> None:
        self._agent = agent
        self._replacements: list[_Replacement] = []

    def add(self, old: Version, new: Version, source: str = "") -> None:
        """Add a file. Its paragraphs that stayed get their marks now, and others in `trace`."""
        new.marks = [()] * len(new.paragraphs)
        for same, before, after in differences(old.paragraphs, new.paragraphs):
            if same:
                new.marks[after] = old.marks[before]
            else:
                fresh = {index: new.sentences(index) for index in range(after.start, after.stop)}
                self._replacements.append(
                    _Replacement(old, range(before.start, before.stop), new, fresh, source)
                )

    def trace(self, memory: Memory) -> None:
        """Mark the changed paragraphs."""
        # Most of what people change is far from any agent's words.
        places = [at for at in self._replacements if self._agent or at.may_have_marks(memory)]
        if places:
            _pair([at.as_hunk() for at in places], memory, BY_AGENT if self._agent else BY_PERSON)
        for place in places:
            for index, sentences in place.paragraphs.items():
                self._mark(sentences, place.source)
                if any(sentence.marks for sentence in sentences):
                    place.new.marks[index] = tuple(sentence.marks for sentence in sentences)

    def remember_in(self, memory: Memory) -> None:
        """Add the new sentences to the memory."""
        for place in self._replacements:
            memory.remember(place.news)

    def new_paragraphs(self) -> list[str]:
        """List the paragraphs that were changed or added, as they are written."""
        return [at.new.paragraphs[index][1] for at in self._replacements for index in at.paragraphs]

    def _mark(self, paragraph: Sequence[Traced], source: str) -> None:
        for number, sentence in enumerate(paragraph):
            if self._agent:
                if not sentence.unchanged:
                    sentence.marks = agents_marks(sentence, gaps_in(sentence))
                sentence.marks = _signed(self._agent, paragraph, number, source)
            elif any(old.marks for old, _ in sentence.sources.values()):
                sentence.marks = inherited_marks(sentence, gaps_in(sentence))


def _pair(hunks: Sequence[Hunk], memory: Memory, criteria: Criteria) -> None:
    """Seek each sentence's sources, from the nearest place to the furthest."""
    between = [pairing.pair_in_order(hunk) for hunk in hunks]
    everything = _joined(list(chain(*between)))
    pairing.pair_same(everything, key=lambda sentence: (sentence.place, sentence.terms))
    for hunk in map(_joined, between):
        if hunk.olds and hunk.news:
            pairing.pair_same(hunk)
            pairing.pair_columns(hunk)
            pairing.pair_alike(hunk, criteria)
    if len(hunks) > 1:
        pairing.pair_same(everything)
        if criteria is BY_AGENT:
            pairing.pair_alike(everything, criteria, pairing.MIN_WORDS_MOVED)
        else:
            # Only marks matter here, and a sentence that was edited in place has moved nowhere.
            marked = [old for old in everything.olds if old.marks]
            arrived = [new for new in everything.news if new.is_new]
            pairing.pair_alike(Hunk(marked, arrived), criteria, criteria.words)
    memory.pair_copies(everything.news, criteria)
    for hunk in chain(*between):
        pairing.pair_by_place(hunk)
    memory.pair_restored(everything.news, criteria)
    if criteria is BY_AGENT:
        pairing.pair_cells(everything)
        for hunk in chain(*between):
            pairing.pair_by_first_word(hunk)


def _joined(hunks: Sequence[Hunk]) -> Hunk:
    return Hunk([old for at in hunks for old in at.olds], [new for at in hunks for new in at.news])


def _signed(agent: AgentCommit, paragraph: Sequence[Traced], number: int, source: str) -> Marks:
    """Put the commit's name on its own marks, less those on lines that its note gives a person."""
    sentence = paragraph[number]
    lines = list(_lines(paragraph, number, source)) if agent.note else []
    path, _ = sentence.place
    own = [mark for mark in sentence.marks if mark.commit == THIS_COMMIT and not mark.side]
    is_edit = 2 * len(own) <= len(sentence.terms)
    marks = []
    for mark in sentence.marks:
        if mark.commit != THIS_COMMIT:
            marks.append(mark)
        elif agent.wrote(path, lines[min(mark.at, len(lines) - 1)] if lines else 0):
            here = Written(agent.name, sentence.terms, mark.at, is_edit)
            marks.append(mark._replace(commit=agent.name, written=mark.written or here))
    return tuple(marks)


def _lines(paragraph: Sequence[Traced], number: int, source: str) -> Iterator[int]:
    """Give the line of each of a sentence's terms."""
    written = paragraph[number].paragraph
    first = source.count("\n", 0, max(0, source.find(written))) + 1
    rows = enumerate(plain(written).split("\n"), first)
    lines = [line for line, row in rows for _ in terms_of(row)]
    start = sum(len(sentence.terms) for sentence in paragraph[:number])
    yield from lines[start:] or [first]
