"""Sentences, and the marks that agents' commits leave on their words.

A changed sentence inherits the marks of the words that it keeps. An agent's change adds more.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from draft_stability.text.corrections import GRAMMAR_WORDS, is_grammar_fix, without_fixes
from draft_stability.text.files import is_field_name
from draft_stability.text.inline import LINKED_TITLE, plain
from draft_stability.text.spelling import same_words
from draft_stability.text.terms import Terms, terms_of

# Where a mark is, as an offset from its word.
ON, BEFORE, AFTER = 0, -1, 1
THIS_COMMIT = ""
"""Stands in a mark for the commit that is being traced."""
# These come and go where sentences are split, joined or made into a list.
_JOINERS = frozenset(("and", "or", "then"))


class Written(NamedTuple):
    """A marked word as an agent first wrote it, whatever has become of its sentence since."""

    commit: str
    sentence: Terms
    at: int
    is_edit: bool
    """Whether most of the sentence was there before."""


class WordMark(NamedTuple):
    """A word that an agent's commit brought, or words that it cut beside one."""

    at: int
    """The position of the word in its sentence."""
    commit: str
    was: Terms = ()
    """The words that stood there before any agent changed them."""
    side: int = ON
    """`BEFORE` or `AFTER` for a cut."""
    former: str = ""
    """The whole sentence before any agent changed it, if it is not new."""
    written: Written | None = None
    """Known only during a replay."""


Marks = tuple[WordMark, ...]


@dataclass(eq=False, slots=True)
class Traced:
    """A sentence while one change is being traced."""

    terms: Terms
    marks: Marks = ()
    text: str = ""
    paragraph: str = ""
    """The paragraph that holds it, as written."""
    place: tuple[str, str] = ("", "")
    """Its file, and the heading above it."""
    is_copy: bool = False
    """Whether it is recalled from elsewhere, so that leaving out its words cuts nothing."""

    # On the old side of a change:
    taken: set[int] = field(default_factory=set)
    """The positions of the words that a new sentence has kept."""

    # On the new side:
    sources: "dict[int, tuple[Traced, int]]" = field(default_factory=dict)
    """For each position, the old word that it keeps."""
    replaces: "Traced | None" = None
    """The old sentence whose place it took, if they have no words in common."""
    unchanged: bool = False

    def keep_whole(self, old: "Traced") -> None:
        """Take this for the same sentence as an old one."""
        self.unchanged, self.marks = True, old.marks
        old.taken = set(range(len(old.terms)))

    def marks_at(self, at: int, side: int = ON) -> list[WordMark]:
        """List the marks on one word, or on one side of it."""
        return [mark for mark in self.marks if mark.at == at and mark.side == side]

    @property
    def free_words(self) -> int:
        """How many of its words have not been paired with one on the other side."""
        return len(self.terms) - len(self.taken) - len(self.sources)

    @property
    def is_row(self) -> bool:
        """Whether it is a row of a table."""
        return self.text.startswith("|")

    @property
    def is_new(self) -> bool:
        """Whether nothing on the old side has been paired with it."""
        return not (self.unchanged or self.sources or self.replaces)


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
        if lost := [mark for old, at in gap.dropped for mark in old.marks_at(at)]:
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
        return tuple(WordMark(at, THIS_COMMIT) for at in range(count))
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


def _marks_for(new: Traced, gap: Gap) -> Iterator[WordMark]:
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
        yield WordMark(start + offset, THIS_COMMIT, was[offset : None if is_last else offset + 1])
    # A label that is all that is left of a sentence is no cut in it.
    if was and not words and (len(new.terms) > 2 or len(was) <= len(new.terms)):
        at_end = start == len(new.terms)
        at, side = (start - 1, AFTER) if at_end else (start, BEFORE)
        yield WordMark(at, THIS_COMMIT, was, side)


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
        marks = word[0].marks_at(word[1])
        own = marks[0].was if marks else _terms([word])
        words += _cut_beside(word, BEFORE) + own + _cut_beside(word, AFTER)
    return words + (_cut_beside(after, BEFORE) if filled else ())


def _kept(new: Traced) -> Iterator[WordMark]:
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


def _cut_beside(word: Word | None, side: int) -> Terms:
    """Give the words that agents cut on one side of a word."""
    return sum((mark.was for mark in word[0].marks_at(word[1], side)), ()) if word else ()


def _terms(words: list[Word]) -> Terms:
    return tuple(old.terms[at] for old, at in words)
