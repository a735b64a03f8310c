"""How one rendered section differs from another: step by step, and as whole lines for readers."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz import fuzz, process

from draft_stability.model.findings import Edit, shortened
from draft_stability.model.form import Form, Kind, Piece, tokens_of
from draft_stability.text.corrections import is_grammar_fix, without_fixes
from draft_stability.text.spelling import same_words
from draft_stability.text.terms import Terms, differences, terms_of

# Steps this close together read better as one.
_NEAR = 2
# How many tokens on each side of a step help to tell a correction from a change.
_CONTEXT = 10
# How alike two lines must be, out of 100, for one to be a version of the other.
_ALIKE = 60
# How far ahead a line's new version is sought.
_REACH = 50
WORDS = (Kind.TEXT, Kind.CODE)
_NOUNS = {
    Kind.LINK: "A link's target",
    Kind.IMAGE: "An image",
    Kind.ICON: "An icon",
    Kind.BOX: "A box's kind",
    Kind.SIGN: "A marking",
    Kind.CONDITION: "A condition that hides text",
}


class Step(NamedTuple):
    """Some tokens that a section had, and those that it has in their place."""

    old: Sequence[Piece]
    new: Sequence[Piece]

    @property
    def is_prose(self) -> bool:
        """Whether it changes words alone."""
        return all(own.kind is Kind.TEXT and terms_of(own.text) for own in (*self.old, *self.new))

    @property
    def is_grammar_fix(self) -> bool:
        """Whether it changes only endings and words that claim nothing."""
        return self.is_prose and is_grammar_fix(terms_in(self.old), terms_in(self.new))


def steps_between(before: Form, after: Form) -> list[Step]:
    """List every difference but those of punctuation, spelling and markup."""
    if before == after:
        return []
    sides = map(tokens_of, (before, after))
    return _steps(*([each for each in side if each.kind is not Kind.PUNCTUATION] for side in sides))


def share_in(step: Step, others: Sequence[Step]) -> float:
    """Give the share of what a step wrote, or of what it only cut, that other steps did too."""
    own = list(map(_key, step.new or step.old))
    theirs = [_key(token) for other in others for token in (other.new if step.new else other.old)]
    shared = sum(len(own[place]) for same, place, _ in differences(own, theirs) if same)
    return shared / len(own) if own else 1


def is_within(step: Step, others: Sequence[Step]) -> bool:
    """Say whether other steps cut and wrote all that a step did."""
    parts = Step(step.old, ()), Step((), step.new)
    return all(share_in(part, others) == 1 for part in parts)


def terms_in(tokens: Sequence[Piece]) -> Terms:
    """Give the terms of some tokens."""
    return terms_of(" ".join(token.text for token in tokens))


def edits_between(old: Sequence[str], new: Sequence[str], steps: Sequence[Step]) -> list[Edit]:
    """Give the lines in which some steps were taken, then what those did that no line shows.

    With no steps, only spelling or punctuation differs, and every changed line is given.
    """
    changed = list(_changed_lines(old, new))
    if not steps:
        return changed or [Edit(note="Its punctuation or markup changed.")]
    edits = _lines_of_steps(changed, steps)
    shown = set(word_counts(" ".join(f"{edit.before} {edit.after}" for edit in edits)))
    notes = (note for step in steps for note in _notes(step, shown, bool(edits)))
    edits += (Edit(note=note) for note in dict.fromkeys(notes))
    return edits or changed or [Edit(note="Its layout changed.")]


def word_counts(text: str) -> Counter[str]:
    """Count the words of a text, cut alike whether they are prose or code."""
    tokens = tokens_of((Piece(Kind.TEXT, text.replace("`", "").lower()),))
    return Counter(token.text for token in tokens if token.kind is Kind.TEXT)


def _steps(old: list[Piece], new: list[Piece]) -> list[Step]:
    """Give the stretches that really differ, with near ones of the same kind joined."""
    spans: list[tuple[slice, slice]] = []
    for same, was, now in differences(list(map(_key, old)), list(map(_key, new))):
        if same or _is_cosmetic(old[was], new, now):
            continue
        if spans and was.start - spans[-1][0].stop <= _NEAR:
            joined = slice(spans[-1][0].start, was.stop), slice(spans[-1][1].start, now.stop)
            if all(token.kind is Kind.TEXT for token in (*old[joined[0]], *new[joined[1]])):
                spans[-1] = joined
                continue
        spans.append((was, now))
    return [Step(old[was], new[now]) for was, now in spans]


def _key(token: Piece) -> Hashable:
    """Give what a token is compared by. A word is the same in code type and out of it."""
    return token.text if token.kind in WORDS else token


def _is_cosmetic(old: Sequence[Piece], section: Sequence[Piece], place: slice) -> bool:
    """Say whether `old` and what stands at `place` differ only in markup, spelling or a fix."""
    new = section[place]
    old_kinds, new_kinds = {token.kind for token in old}, {token.kind for token in new}
    one_side_is_text = {Kind.TEXT} in (old_kinds, new_kinds)
    if one_side_is_text and old_kinds | new_kinds == {Kind.TEXT, Kind.CODE}:
        return terms_in(old) == terms_in(new)  # the same words, now in code type or out of it
    if not Step(old, new).is_prose:
        return False
    left = terms_in(section[max(0, place.start - 1) : place.start])
    right = terms_in(section[place.stop : place.stop + 1])
    was, now = terms_in(old), terms_in(new)
    if same_words(left + was + right, left + now + right):
        return True
    around = terms_in(section[max(0, place.start - _CONTEXT) : place.stop + _CONTEXT])
    old_rest, new_rest = without_fixes(was, now, around)
    return not (was[old_rest] or now[new_rest])


def _changed_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    """Pair each changed line with its new version. One that only moved is its own."""
    hunks = [(old[was], new[now]) for same, was, now in differences(old, new) if not same]
    moved = {line for gone, _ in hunks for line in gone}
    moved &= {line for _, came in hunks for line in came}
    for gone, came in hunks:
        yield from _paired(*([line for line in side if line not in moved] for side in (gone, came)))
        yield from (Edit(line, line) for line in came if line in moved)


def _paired(gone: Sequence[str], came: Sequence[str]) -> Iterator[Edit]:
    if len(gone) == len(came) == 1:
        yield Edit(gone[0], came[0])
        return
    start = 0
    for line in gone:
        ahead = came[start : start + _REACH]
        if best := process.extractOne(line, ahead, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            version, _, offset = best
            yield from (Edit(after=other) for other in ahead[:offset])
            yield Edit(line, version)
            start += offset + 1
        else:
            yield Edit(line)
    yield from (Edit(after=line) for line in came[start:])


def _lines_of_steps(changed: Sequence[Edit], steps: Sequence[Step]) -> list[Edit]:
    """Pick the lines that lost or gained the steps' words. The others may be another author's."""
    cut = word_counts(_text(token for step in steps for token in step.old))
    written = word_counts(_text(token for step in steps for token in step.new))
    sides = {edit: (word_counts(edit.before), word_counts(edit.after)) for edit in changed}

    def share(edit: Edit) -> float:
        old, new = sides[edit]
        explained = ((old - new) & cut).total() + ((new - old) & written).total()
        return explained / ((old - new).total() + (new - old).total() or 1)

    picked = set()
    cut_left, written_left = cut.copy(), written.copy()
    # Each word goes to the line that the steps explain best, and not to all that share it.
    for edit in sorted(changed, key=share, reverse=True):
        old, new = sides[edit]
        lost, gained = (old - new) & cut_left, (new - old) & written_left
        cut_left.subtract(lost)
        written_left.subtract(gained)
        if old == new:  # moved, or indented
            is_indented = edit.before != edit.after and edit.before.split() == edit.after.split()
            if is_indented or new & cut or new & written or not (cut or written):
                picked.add(edit)
        elif lost or gained or share(edit) > 1 / 2:
            picked.add(edit)
    return [edit for edit in changed if edit in picked]


def _notes(step: Step, shown: set[str], has_lines: bool) -> Iterator[str]:
    """Say what a step did besides changing the words of lines."""
    old, new = (_text(side).replace(" / ", "/") for side in step)
    words = word_counts(_text((*step.old, *step.new)))
    if words and shown.isdisjoint(words):
        yield _note(
            "Text outside its sentences, such as a title, an address or included code,", old, new
        )
    for kind, noun in _NOUNS.items():
        olds, news = (_names(side, kind) for side in step)
        # A link comes and goes with its sentence, and a box with its text.
        if kind not in (Kind.LINK, Kind.BOX) or (olds and news) or not (words and has_lines):
            pairs = zip_longest(olds, news, fillvalue="")
            yield from (_note(noun, old, new) for old, new in pairs if old != new)
    if all(any(token.kind is Kind.FILE for token in side) for side in step):
        yield "An image's content changed."
    elif any(own.kind is Kind.CONDITION and not _names([own], own.kind) for own in step.old):
        yield "Which of its text is hidden changed."


def _text(tokens: Iterable[Piece]) -> str:
    return " ".join(token.text for token in tokens if token.kind in WORDS)


def _names(tokens: Iterable[Piece], kind: Kind) -> list[str]:
    """Name the things of one kind. A row shows its own empty cells, and an end is not a thing."""
    names = (token.text for token in tokens if token.kind is kind)
    return [name for name in names if name != "empty cell" and not name.startswith("end of ")]


def _note(noun: str, old: str, new: str) -> str:
    old, new = (shortened(" ".join(name.split())) for name in (old, new))
    if old and new:
        return f"{noun} changed from '{old}' to '{new}'."
    return f"{noun} was added: '{new}'." if new else f"{noun} was removed: '{old}'."
