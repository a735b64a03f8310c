"""A section's steps as readers meet them: whole lines before and after."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rapidfuzz import fuzz, process

from draft_stability.gate.comparison.steps import Step
from draft_stability.model.findings import Edit, shortened
from draft_stability.model.form import Kind, Piece, tokens_of
from draft_stability.text.terms import differences

# How alike two lines must be, out of 100, for one to be a version of the other.
_ALIKE = 60
# How far ahead a line's new version is sought.
_REACH = 50
_NAME_LENGTH = 200
_WORDS = (Kind.TEXT, Kind.CODE)
_NOUNS = {
    Kind.LINK: "A link's target",
    Kind.IMAGE: "An image",
    Kind.ICON: "An icon",
    Kind.BOX: "A box's kind",
    Kind.SIGN: "A marking",
    Kind.CONDITION: "A condition that hides text",
}


def edits_between(old: Sequence[str], new: Sequence[str], steps: Sequence[Step]) -> list[Edit]:
    """Give the lines in which some steps were taken, then what those did that no line shows.

    With no steps, only spelling or punctuation differs, and every changed line is given.
    """
    changed = list(_changed_lines(old, new))
    if not steps:
        return changed or [Edit(note="Its punctuation or markup changed.")]
    edits = _lines_of_steps(changed, steps)
    shown = set(_words(" ".join(f"{edit.before} {edit.after}" for edit in edits)))
    notes = (note for step in steps for note in _notes(step, shown, bool(edits)))
    edits += (Edit(note=note) for note in dict.fromkeys(notes))
    return edits or changed or [Edit(note="Its layout changed.")]


def words_in(tokens: Iterable[Piece]) -> Counter[str]:
    """Count the words among some tokens, cut alike whether they are prose or code."""
    return _words(" ".join(token.text for token in tokens if token.kind in _WORDS))


def _words(text: str) -> Counter[str]:
    tokens = tokens_of((Piece(Kind.TEXT, text.replace("`", "").lower()),))
    return Counter(token.text for token in tokens if token.kind is Kind.TEXT)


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
    cut = words_in(token for step in steps for token in step.old)
    written = words_in(token for step in steps for token in step.new)
    sides = {edit: (_words(edit.before), _words(edit.after)) for edit in changed}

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
    has_words = bool(words_in((*step.old, *step.new)))
    if has_words and shown.isdisjoint(words_in((*step.old, *step.new))):
        old, new = (" ".join(it.text for it in side if it.kind in _WORDS) for side in step)
        old, new = old.replace(" / ", "/"), new.replace(" / ", "/")
        yield _note("Text outside its sentences, such as a title or an address,", old, new)
    for kind, noun in _NOUNS.items():
        olds, news = (_names(side, kind) for side in step)
        # A link comes and goes with its sentence, and a box with its text.
        if kind not in (Kind.LINK, Kind.BOX) or (olds and news) or not (has_words and has_lines):
            pairs = zip_longest(olds, news, fillvalue="")
            yield from (_note(noun, old, new) for old, new in pairs if old != new)
    if all(any(token.kind is Kind.FILE for token in side) for side in step):
        yield "An image's content changed."
    elif any(it.kind is Kind.CONDITION and not _names([it], it.kind) for it in step.old):
        yield "Which of its text is hidden changed."


def _names(tokens: Iterable[Piece], kind: Kind) -> list[str]:
    """Name the things of one kind. A row shows its own empty cells, and an end is not a thing."""
    names = (token.text for token in tokens if token.kind is kind)
    return [name for name in names if name != "empty cell" and not name.startswith("end of ")]


def _note(noun: str, old: str, new: str) -> str:
    old, new = (shortened(" ".join(name.split()), _NAME_LENGTH) for name in (old, new))
    if old and new:
        return f"{noun} changed from '{old}' to '{new}'."
    return f"{noun} was added: '{new}'." if new else f"{noun} was removed: '{old}'."
