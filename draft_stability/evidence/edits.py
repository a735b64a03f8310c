"""Sentences that an agent wrote or changed, and whether its words still stand.

The matcher needs a dozen words. An edit may be one, so it is sought where it was made: in the
same section of the same file. Only a whole sentence that has left that place is sought elsewhere.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from itertools import accumulate, chain
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from draft_stability.evidence.model import Edit, Match
from draft_stability.evidence.terms import EDITED_LIKENESS, Terms, terms_of
from draft_stability.sections.model import Page, Section, SectionKey
from draft_stability.sections.prose import HEADING, Prose
from draft_stability.sections.words import slug, weight

# How much of a new sentence must be left for it not to be a rewrite.
NEW_LIKENESS = 0.8
MIN_WORDS_TO_VARY = 8
SHORT_SENTENCE = 4
MIN_WORDS_ON_SAME_PAGE = 3
MIN_WORDS_ON_OTHER_PAGE = 7


class _Text:
    """A section as one run of terms, since a source and its page may cut sentences differently."""

    def __init__(self, prose: Prose) -> None:
        self.key = prose.section.key
        texts = (prose.section.title, *(sentence.text for sentence in prose.sentences))
        self.sentences = list(map(terms_of, texts))
        self.starts = [0, *accumulate(map(len, self.sentences))]
        self.terms = tuple(chain(*self.sentences))

    def seek(self, edit: Edit) -> tuple[int, int] | None:
        """The span of terms that the edited sentence has become."""
        size = len(edit.terms)
        if edit.rival < 1 and edit.terms in self.sentences:
            start = self.starts[self.sentences.index(edit.terms)]
            return start, start + size
        if edit.rival < 1 and size > SHORT_SENTENCE:
            varies = NEW_LIKENESS if size >= MIN_WORDS_TO_VARY else 1.0
            least = max(EDITED_LIKENESS if edit.undo else varies, edit.rival + 0.001)
            span = window_like(edit.terms, self.terms, least)
            return span if span and not self._has_old_sentence(edit) else None
        before, after = edit.context
        span = window_like(before + edit.terms + after, self.terms, 1.0) if before + after else None
        return span and (span[0] + len(before), span[1] - len(after))

    def _has_old_sentence(self, edit: Edit) -> bool:
        """If so, what looks like the edit is another sentence, which a person has added."""
        old = reduce(lambda terms, step: step.applied_to(terms), reversed(edit.undo), edit.terms)
        likeness = likeness_within(old, self.terms) if edit.undo else 0
        return likeness >= likeness_within(edit.terms, self.terms)

    def held_by(self, start: int, end: int) -> list[int]:
        """The sentences that make up a span, leaving out neighbours that it only grazes."""
        edges = self.starts
        return [
            n
            for n in range(bisect_right(edges, start) - 1, bisect_right(edges, end - 1))
            if 2 * (min(end, edges[n + 1]) - max(start, edges[n]))
            >= min(end - start, edges[n + 1] - edges[n])
        ]

    def match(self, edit: Edit, held: Sequence[int]) -> Match | None:
        now = tuple(chain(*(self.sentences[n] for n in held)))
        distance = Levenshtein.distance(edit.terms, now)
        # A changed word stands while the text is nearer to it than to the word that it replaced.
        standing = [
            step
            for step in edit.undo
            if distance < Levenshtein.distance(step.applied_to(edit.terms), now)
        ]
        numbers = tuple(n - 1 for n in held if edit.undo or n - 1 != HEADING)
        if not numbers or (edit.undo and not standing):
            return None
        swaps = [(" ".join(s.words), " ".join(edit.terms[s.start : s.end])) for s in standing]
        return Match(edit.origin, numbers, numbers, tuple(swaps))


def window_like(terms: Terms, text: Terms, least: float) -> tuple[int, int] | None:
    """The span of the text that is most like the terms, if it is like enough."""
    found = partial_ratio_alignment(terms, _padded(text, terms), score_cutoff=100 * least - 1e-6)
    if not found or found.dest_start >= len(text):
        return None
    return found.dest_start, min(found.dest_end, len(text))


def likeness_within(terms: Terms, text: Terms) -> float:
    found = partial_ratio_alignment(terms, _padded(text, terms))
    return found.score / 100 if found else 0.0


def _padded(text: Terms, terms: Terms) -> Terms:
    # RapidFuzz seeks the shorter in the longer, whichever comes first.
    return text + ("",) * (len(terms) + 1 - len(text))


def find_edits(
    pages: Iterable[Page], targets: Sequence[Prose], edits: Sequence[Edit]
) -> list[list[Match]]:
    """The edits that stand in each target."""
    found = _Finder(pages, targets).find(edits) if edits else {}
    return [found.get(target.section.key, []) for target in targets]


class _Finder:
    def __init__(self, pages: Iterable[Page], targets: Sequence[Prose]) -> None:
        self._guarded = {target.section.key: target for target in targets}
        self._sections: dict[SectionKey, Section] = {}
        self._by_file: dict[Path, list[Section]] = defaultdict(list)
        self._by_heading: dict[tuple[Path, str], list[Section]] = defaultdict(list)
        for page in pages:
            self._sections.update((section.key, section) for section in page.sections)
            for path in (page.path.resolve(), *page.includes):
                self._by_file[path] += page.sections
                for section in page.sections:
                    self._by_heading[path, slug(section.title)].append(section)
        self._text = cache(lambda key: _Text(self._guarded.get(key) or Prose(self._sections[key])))

    def find(self, edits: Iterable[Edit]) -> dict[SectionKey, list[Match]]:
        found = defaultdict(list)
        for edit in edits:
            for text, held in self._places(edit):
                if text.key in self._guarded and (match := text.match(edit, held)):
                    found[text.key].append(match)
        return found

    def _places(self, edit: Edit) -> Iterator[tuple[_Text, list[int]]]:
        homes = [s for path in edit.paths for s in self._by_heading.get((path, edit.heading), ())]
        elsewhere = self._exact.get(edit.terms, ())
        if not elsewhere and not any(section.key in self._guarded for section in homes):
            return
        texts = (self._text(section.key) for section in homes)
        at_home = [(text, text.held_by(*span)) for text in texts if (span := text.seek(edit))]
        yield from at_home
        if at_home or not elsewhere or not edit.novel:
            return
        own_pages = {s.page for path in edit.paths for s in self._by_file.get(path, ())}
        words = sum(map(weight, edit.terms))
        for text, number in elsewhere:
            near = text.key[0] in own_pages
            if words >= (MIN_WORDS_ON_SAME_PAGE if near else MIN_WORDS_ON_OTHER_PAGE):
                yield text, [number]

    @cached_property
    def _exact(self) -> dict[Terms, list[tuple[_Text, int]]]:
        index = defaultdict(list)
        for text in map(self._text, self._guarded):
            for number, terms in enumerate(text.sentences):
                index[terms].append((text, number))
        return index
