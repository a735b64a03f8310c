"""The marks of a changed sentence: those that it inherits, and those that the change adds."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from draft_stability.evidence.git.sentences import (
    AFTER,
    BEFORE,
    ON,
    THIS_COMMIT,
    Mark,
    Marks,
    Traced,
)
from draft_stability.text.corrections import GRAMMAR_WORDS, is_grammar_fix, without_fixes
from draft_stability.text.files import is_field_name
from draft_stability.text.inline import LINKED_TITLE, plain
from draft_stability.text.spelling import same_words
from draft_stability.text.terms import Terms, terms_of

# These come and go where sentences are split, joined or made into a list.
_JOINERS = frozenset(("and", "or", "then"))

Word = tuple[Traced, int]
"""An old sentence, and the position of one of its words."""


class Gap(NamedTuple):
    """A place where a sentence differs from its sources."""

    start: int
    end: int
    """The positions of its new words, of which there may be none."""
    dropped: list[Word]
    at_seam: bool
    """Whether a sentence starts or ends here, on either side of the change."""


def gaps_in(new: Traced) -> list[Gap]:
    """List where a sentence differs from its sources. Each dropped word is given out once."""
    if new.replaces:
        return [Gap(0, len(new.terms), _take_dropped(new.replaces, 0, 1), at_seam=False)]
    found = []
    for left, right in pairwise([-1, *sorted(new.sources), len(new.terms)]):
        before, after = new.sources.get(left), new.sources.get(right)
        dropped = _take_dropped(before[0], before[1] + 1, 1) if before else []
        dropped += reversed(_take_dropped(after[0], after[1] - 1, -1)) if after else []
        if dropped or right > left + 1:
            at_seam = not (before and after and before[0] is after[0])
            found.append(Gap(left + 1, right, dropped, at_seam))
    return found


def inherited_marks(new: Traced, gaps: list[Gap]) -> Marks:
    """Carry marks through a change that no agent made."""
    marks = list(_kept(new))
    for gap in gaps:
        if lost := [mark for word in gap.dropped for mark in _marks_on(word)]:
            words = new.terms[gap.start : gap.end]
            _, changed = without_fixes(_terms(gap.dropped), words, new.terms)
            if not words[changed]:  # a respelt word keeps its author
                marks += (lost[0]._replace(at=at) for at in range(gap.start, gap.end))
    # A rewrite may leave small words by chance, so a commit needs more than those.
    real = {m.commit for m in marks if m.was or new.terms[m.at] not in GRAMMAR_WORDS}
    return tuple(sorted(mark for mark in marks if mark.commit in real))


def agents_marks(new: Traced, gaps: list[Gap]) -> Marks:
    """Carry marks through an agent's change, and mark the words that it changed."""
    if new.is_new:
        count = 0 if is_field_name(new.text) else len(new.terms)
        return tuple(Mark(at, THIS_COMMIT) for at in range(count))
    marks, former = list(_kept(new)), _former_text(new)
    for gap in gaps:
        marks += (mark._replace(former=former) for mark in _marks_for(new, gap))
    return tuple(sorted(marks))


def _former_text(new: Traced) -> str:
    """Give the sentences that a changed one was made from, as they were before agents' edits."""
    olds = [new.replaces] if new.replaces else (new.sources[at][0] for at in sorted(new.sources))
    texts = (
        next((mark.former for mark in old.marks if mark.former), old.text)
        for old in dict.fromkeys(olds)
    )
    return " ".join(" ".join(texts).split())


def _marks_for(new: Traced, gap: Gap) -> Iterator[Mark]:
    """Mark what an agent brought or cut in one gap, unless it is only markup or a correction."""
    # Against what a person last had there, so that an agent can undo an agent's edit.
    was, words = _original_words(new, gap), new.terms[gap.start : gap.end]
    if _is_reformatted(new, gap, was, words):
        return
    old_rest, new_rest = without_fixes(was, words, new.terms)
    was, words, start = was[old_rest], words[new_rest], gap.start + (new_rest.start or 0)
    code = terms_of(" ".join(new.text.split("`")[1::2]))
    if is_grammar_fix(was, words, code) or _only_joins(gap, was, words):
        return
    if any(old.is_copy for old, _ in gap.dropped):
        was = ()
    for offset in range(len(words)):
        is_last = offset == len(words) - 1
        yield Mark(start + offset, THIS_COMMIT, was[offset : None if is_last else offset + 1])
    # A label that is all that is left of a sentence is no cut in it.
    if was and not words and (len(new.terms) > 2 or len(was) <= len(new.terms)):
        at_end = start == len(new.terms)
        at, side = (start - 1, AFTER) if at_end else (start, BEFORE)
        yield Mark(at, THIS_COMMIT, was, side)


def _only_joins(gap: Gap, was: Terms, words: Terms) -> bool:
    """Say whether a joining word was added, or dropped where a sentence was split."""
    return (not was or (gap.at_seam and not words)) and _JOINERS.issuperset(was + words)


def _is_reformatted(new: Traced, gap: Gap, was: Terms, words: Terms) -> bool:
    """Say whether words came or went only because the markup changed, or a word was doubled."""
    left, right = new.terms[max(0, gap.start - 1) : gap.start], new.terms[gap.end : gap.end + 1]
    if words == (LINKED_TITLE,) or same_words(left + was + right, left + words + right):
        return True
    if words or ("](" not in new.paragraph and "<" not in new.paragraph):
        return False
    # An address that has become a link's target.
    shown = terms_of(plain(new.paragraph))
    written = terms_of(new.paragraph)
    in_target = {word for word in was if written.count(word) > shown.count(word)}
    return any("." in word for word in in_target) and GRAMMAR_WORDS.issuperset({*was} - in_target)


def _original_words(new: Traced, gap: Gap) -> Terms:
    """Give the words that stood in a gap before any agent changed or cut them."""
    before, after = new.sources.get(gap.start - 1), new.sources.get(gap.end)
    filled = gap.end > gap.start
    words = _cut_beside(before, AFTER) if filled else ()
    for word in gap.dropped:
        marks = _marks_on(word)
        own = marks[0].was if marks else _terms([word])
        words += _cut_beside(word, BEFORE) + own + _cut_beside(word, AFTER)
    return words + (_cut_beside(after, BEFORE) if filled else ())


def _kept(new: Traced) -> Iterator[Mark]:
    """Give the marks of the words that were kept. A cut ends when other words fill its place."""
    for at, (old, position) in new.sources.items():
        for mark in old.marks:
            beside = at + mark.side
            if mark.at == position and (beside in new.sources or not 0 <= beside < len(new.terms)):
                yield mark._replace(at=at)


def _take_dropped(old: Traced, start: int, step: int) -> list[Word]:
    """Take old words from `start` in the direction of `step`, up to one that is taken already."""
    words = []
    while 0 <= start < len(old.terms) and start not in old.taken:
        old.taken.add(start)
        words.append((old, start))
        start += step
    return words


def _marks_on(word: Word, side: int = ON) -> list[Mark]:
    sentence, at = word
    return [mark for mark in sentence.marks if mark.at == at and mark.side == side]


def _cut_beside(word: Word | None, side: int) -> Terms:
    """Give the words that agents cut on one side of a word."""
    return sum((mark.was for mark in _marks_on(word, side)), ()) if word else ()


def _terms(words: list[Word]) -> Terms:
    return tuple(old.terms[at] for old, at in words)
