"""How one rendered section differs from another, step by step."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from draft_stability.model.form import Form, Kind, Piece, tokens_of
from draft_stability.text.corrections import is_grammar_fix, without_fixes
from draft_stability.text.spelling import same_words
from draft_stability.text.terms import Terms, differences, terms_of

# Steps this close together read better as one.
_NEAR = 2
# How many tokens on each side of a step help to tell a correction from a change.
_CONTEXT = 10


class Step(NamedTuple):
    """Some tokens that a section had, and those that it has in their place."""

    old: Sequence[Piece]
    new: Sequence[Piece]

    @property
    def is_prose(self) -> bool:
        """Whether it changes words alone."""
        return all(it.kind is Kind.TEXT and terms_of(it.text) for it in (*self.old, *self.new))

    @property
    def is_grammar_fix(self) -> bool:
        """Whether it changes only endings and words that claim nothing."""
        return self.is_prose and is_grammar_fix(terms_in(self.old), terms_in(self.new))


def steps_between(before: Form, after: Form) -> list[Step]:
    """List every difference but those of punctuation, spelling and markup."""
    if before == after:
        return []
    old, new = (
        [it for it in tokens_of(f) if it.kind is not Kind.PUNCTUATION] for f in (before, after)
    )
    return [Step(old[was], new[now]) for was, now in _spans(old, new)]


def share_in(step: Step, others: Sequence[Step]) -> float:
    """Give the share of what a step wrote, or of what it only cut, that other steps did too."""
    if step.new:
        return _share(step.new, [other.new for other in others])
    return _share(step.old, [other.old for other in others])


def is_within(step: Step, others: Sequence[Step]) -> bool:
    """Say whether other steps cut and wrote all that a step did."""
    parts = Step(step.old, ()), Step((), step.new)
    return all(share_in(part, others) == 1 for part in parts)


def _share(tokens: Sequence[Piece], runs: Sequence[Sequence[Piece]]) -> float:
    found = differences(list(map(_key, tokens)), [_key(token) for run in runs for token in run])
    return sum(len(tokens[own]) for same, own, _ in found if same) / len(tokens) if tokens else 1


def terms_in(tokens: Sequence[Piece]) -> Terms:
    """Give the terms of some tokens."""
    return terms_of(" ".join(token.text for token in tokens))


def _spans(old: list[Piece], new: list[Piece]) -> Iterator[tuple[slice, slice]]:
    """Give the stretches that really differ, with near ones of the same kind joined."""
    last: tuple[slice, slice] | None = None
    for same, was, now in differences(list(map(_key, old)), list(map(_key, new))):
        if same or _is_cosmetic(old[was], new, now):
            continue
        if (
            last
            and was.start - last[0].stop <= _NEAR
            and _are_words(old[last[0].start : was.stop], new[last[1].start : now.stop])
        ):
            was, now = slice(last[0].start, was.stop), slice(last[1].start, now.stop)
        elif last:
            yield last
        last = was, now
    if last:
        yield last


def _are_words(*sides: Sequence[Piece]) -> bool:
    return all(token.kind is Kind.TEXT for side in sides for token in side)


def _key(token: Piece) -> Hashable:
    """Give what a token is compared by. A word is the same in code type and out of it."""
    return token.text if token.kind in (Kind.TEXT, Kind.CODE) else token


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
