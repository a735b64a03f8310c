"""Tracing the words of a rendered page back to its files, and so to their authors.

The page is taken for one more change after HEAD, which covers uncommitted work too.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from draft_stability.evidence.git import pairing
from draft_stability.evidence.git.marking import (
    BEFORE,
    ON,
    Traced,
    WordMark,
    gaps_in,
    inherited_marks,
)
from draft_stability.evidence.git.pairing import BY_PERSON, Hunk, Memory
from draft_stability.evidence.git.tracing import Version
from draft_stability.evidence.interface import Match, Origin, Swaps
from draft_stability.model.page import BlockKind, Page
from draft_stability.model.prose import HEADING, Prose
from draft_stability.text.inline import plain
from draft_stability.text.terms import ICON, Terms, as_written, is_stock_phrase, terms_of
from draft_stability.text.words import clusters

# A commit that changed this share of a sentence has made it its own.
_REWRITTEN = 0.7
_MIN_WORDS_REWRITTEN = 3
# What `plain` leaves of a link's brackets. Pairs stay, as in `[[tool.plugins]]`.
_UNCLOSED = re.compile(r"\[(?!(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,300}\])")


def find_on_page(
    page: Page,
    files: Sequence[Version],
    memory: Callable[[], Memory],
    commits: Mapping[str, Origin],
) -> dict[str, list[Match]]:
    """Find the words on a page that agents' commits brought, by section."""
    olds = [s for file in files for n in range(len(file.paragraphs)) for s in file.sentences(n)]
    places: dict[Traced, tuple[Prose, int]] = {}
    for prose in map(Prose, page.sections):
        for number in range(HEADING, len(prose.sentences)):
            # A link that the host could not resolve is shown as it was written.
            text = _UNCLOSED.sub("", plain(prose.sentence(number).text))
            if terms := terms_of(text):
                places[Traced(terms, text=text)] = prose, number
    _pair(Hunk(olds, list(places)), memory)
    titles = {sentence.terms for sentence, (_, number) in places.items() if number == HEADING}
    found: dict[str, list[Match]] = {}
    for sentence, (prose, number) in places.items():
        icons = {} if sentence.unchanged else _inherit(sentence)
        if not (sentence.marks or icons):
            continue
        block = prose.block_of(number)
        is_label = sentence.terms in titles or block.kind is BlockKind.HEADER
        for commit in dict.fromkeys(mark.commit for mark in (*sentence.marks, *icons)):
            marks = [mark for mark in sentence.marks if mark.commit == commit]
            own_icons = {mark: icon for mark, icon in icons.items() if mark.commit == commit}
            if own_icons or _is_evidence(sentence, marks, block.kind, is_label):
                swaps, quote = _shown(sentence, marks, own_icons, block.kind)
                former = next((mark.former for mark in (*marks, *own_icons) if mark.former), "")
                former = _UNCLOSED.sub("", former)
                match = Match(commits[commit], (number,), (number,), swaps, 0, quote, former)
                found.setdefault(prose.section.id, []).append(match)
    return found


def _pair(everything: Hunk, memory: Callable[[], Memory]) -> None:
    between = pairing.pair_in_order(everything)
    pairing.pair_same(everything)
    for hunk in between:
        pairing.pair_alike(hunk, BY_PERSON)
    pairing.pair_alike(everything, BY_PERSON, pairing.MIN_WORDS_MOVED)
    if any(new.is_new and len(new.terms) >= BY_PERSON.words for new in everything.news):
        memory().pair_copies(everything.news, BY_PERSON)


def _inherit(sentence: Traced) -> dict[WordMark, str]:
    """Give a sentence its marks, and list those on icons, which are not rendered as words."""
    if not any(old.marks for old, _ in sentence.sources.values()):
        return {}
    gaps = gaps_in(sentence)
    sentence.marks = inherited_marks(sentence, gaps)
    return {
        mark: old.terms[at]
        for gap in gaps
        for old, at in gap.dropped
        for mark in old.marks
        if mark.at == at and old.terms[at].startswith(ICON) and gap.start == gap.end
    }


def _is_evidence(
    sentence: Traced, marks: Sequence[WordMark], kind: BlockKind, is_label: bool
) -> bool:
    """Say whether one commit's marks amount to a statement, or to a change of one."""
    prose = _prose_positions(sentence)
    if kind is BlockKind.GENERATED:
        return False
    if any(mark.was for mark in marks):
        # In a table, code stands beside its name, so a changed default is a changed statement.
        return bool(prose) or kind is BlockKind.ROW
    # Nobody can put a name, a new heading such as "Install" or a stock phrase in other words.
    brought = [sentence.terms[mark.at] for mark in marks if mark.at in prose]
    is_stock = len(brought) == len(prose) and is_stock_phrase(brought)
    return bool(brought) and not (is_label or is_stock)


def _prose_positions(sentence: Traced) -> set[int]:
    """Give the positions of the words that are neither inline code nor names such as `a_b.py`."""
    pieces = enumerate(sentence.text.split("`"))
    is_code = [bool(number % 2) for number, piece in pieces for _ in terms_of(piece)]
    return {
        at
        for at, (word, code) in enumerate(zip(sentence.terms, is_code, strict=False))
        if not (code or "_" in word or ("." in word and word.islower()))
    }


def _shown(
    sentence: Traced, marks: Sequence[WordMark], icons: Mapping[WordMark, str], kind: BlockKind
) -> tuple[Swaps, str]:
    """Give what a commit changed in another's sentence, or else its words in its own."""
    terms = sentence.terms
    brought = {mark.at: mark.was for mark in marks if mark.side == ON}
    runs = {
        tuple(run): as_written(sentence.text, terms, run[0], run[-1] + 1)
        for run in clusters(brought, reach=1)
    }
    if icons or any(mark.was for mark in marks):
        is_its_own = len(brought) >= max(_MIN_WORDS_REWRITTEN, _REWRITTEN * len(terms))
    else:
        is_its_own = 2 * len(brought) >= len(terms) or kind is BlockKind.ROW
    if is_its_own:
        start = "" if 0 in brought else "… "
        end = "" if len(terms) - 1 in brought else " …"
        return (), start + " … ".join(runs.values()) + end
    # Each change is its position, the old words and the new: for swaps, cuts and then icons.
    changes = [(run[0], sum((brought[at] for at in run), ()), new) for run, new in runs.items()]
    changes += [
        (mark.at - (mark.side == BEFORE), mark.was, "") for mark in marks if mark.side != ON
    ]
    changes += [(len(terms), mark.was, _spelt((icon,))) for mark, icon in icons.items()]
    return tuple((_spelt(was), _bare(new)) for _, was, new in sorted(changes)), ""


def _bare(words: str) -> str:
    """Take the punctuation off the ends of some words, unless that breaks a pair of brackets."""
    bracketed = words.replace("`", "").strip(".,;:!? ")
    bare = bracketed.strip(".,;:!?() ")
    return bare if bare.count("(") == bare.count(")") else bracketed


def _spelt(terms: Terms) -> str:
    """Write terms for a message, with icons by name."""
    return " ".join(
        f"{word.removeprefix(ICON).replace('_', '-')} icon" if word.startswith(ICON) else word
        for word in terms
    )
