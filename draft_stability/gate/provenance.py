"""Which sentences a person must write, and the findings for model text in them."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from draft_stability.config.codes import Code
from draft_stability.evidence.interface import Evidence, Match, Origin
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.model.findings import (
    Edit,
    Finding,
    reported_once,
    section_called,
    shortened,
    with_reason,
)
from draft_stability.model.locate import Locator
from draft_stability.model.page import SectionKey
from draft_stability.model.prose import Prose
from draft_stability.model.shown import line_at
from draft_stability.model.verdicts import Verdict
from draft_stability.text.inline import plain
from draft_stability.text.markup import scan
from draft_stability.text.sentences import is_binding, split_sentences, swap_binds
from draft_stability.text.words import clusters

GAP = "[A person writes this: a limit, guarantee or default.]"


@dataclass(frozen=True)
class ModelText:
    """The sentences of a section that one piece of evidence shows a model wrote."""

    status: SectionStatus
    prose: Prose
    origin: Origin
    sentences: tuple[int, ...]
    matches: Mapping[int, Match]
    """The match that covers each sentence."""

    @property
    def code(self) -> Code:
        """The code under which it is reported."""
        is_human = self.status.verdict is Verdict.HUMAN
        return self.origin.code or (Code.MODEL_TEXT if is_human else Code.MODEL_BINDING_SENTENCE)


def binds(status: SectionStatus, sentence: str) -> bool:
    """Say whether a sentence is a person's to write, in a section that `has_binding_text`."""
    is_outlined = status.verdict.protected and is_binding(sentence)
    return is_outlined or is_unsourced(status, sentence)


def is_unsourced(status: SectionStatus, sentence: str) -> bool:
    """Say whether a sentence states what nothing in the code or in people's answers supports."""
    return any(standing.holds(sentence) for standing in status.unsourced)


def outline_of(draft: str) -> str:
    """Replace each binding sentence of a draft with a gap. Headings, lists and code stay."""
    lines: list[str | None] = list(draft.split("\n"))
    for block in scan(draft):
        sentences = split_sentences(block.text)
        if block.heading or not any(is_binding(plain(sentence)) for sentence in sentences):
            continue
        kept = [GAP if is_binding(plain(s)) else " ".join(s.split()) for s in sentences]
        first, *rest = block.text.split("\n")
        start = block.line - 1
        marker = str(lines[start]).partition(first)[0]
        text = f"| {GAP} |" if first.startswith("|") else " ".join(kept)
        # None holds the place of a joined line, so that later blocks keep their line numbers.
        lines[start : start + 1 + len(rest)] = [marker + text, *[None] * len(rest)]
    return "\n".join(line for line in lines if line is not None)


def is_guarded(status: SectionStatus) -> bool:
    """Say whether a section is unapproved, and has text that a person must write."""
    return (status.verdict.protected or status.has_binding_text) and status.approval is None


def model_texts_in(
    statuses: Statuses, targets: Iterable[Prose], evidence: Collection[Evidence]
) -> Iterator[ModelText]:
    """Pick out the matched sentences that a person had to write, for each piece of evidence."""
    for prose in targets:
        key = prose.section.key
        matches = (match for found in evidence for match in found.matches.get(key, ()))
        by_origin: dict[Origin, dict[int, Match]] = defaultdict(dict)
        # The closest first, which is then named where several cover the same sentences.
        for match in sorted(matches, key=lambda match: -match.words):
            for number in _offending(statuses[key], prose, match):
                by_origin[match.origin][number] = match
        for origin, found in by_origin.items():
            yield ModelText(statuses[key], prose, origin, tuple(sorted(found)), found)


def text_findings(model_texts: Iterable[ModelText]) -> Iterator[Finding]:
    """Report each passage once, however often the site shows it."""
    locator = Locator()
    by_place: dict[Hashable, dict[SectionKey, Finding]] = defaultdict(dict)
    for section, found in groupby(model_texts, key=lambda item: item.status.section.key):
        for model_text, passage in _passages(found):
            finding = _finding(model_text, passage, locator)
            place = finding.code, finding.path, finding.line, finding.quote, finding.edits
            # Only text from another file is merged across sections.
            is_shared = finding.path != model_text.status.page.path
            by_place[place, None if is_shared else section].setdefault(section, finding)
    return (reported_once(list(by_section.values())) for by_section in by_place.values())


def as_reported(model_texts: Iterable[ModelText]) -> Iterator[ModelText]:
    """Leave each sentence of a section with one piece of evidence: the one that covers most."""
    taken: set[int] = set()
    for found in sorted(model_texts, key=lambda own: (not own.origin.certain, -len(own.sentences))):
        yield replace(found, sentences=tuple(n for n in found.sentences if n not in taken))
        taken.update(found.sentences)


def edit_by(match: Match, prose: Prose, number: int) -> Edit:
    """Give a sentence that a model changed, as it was and as it is."""
    # Only that sentence's former words are known, so a row of several is not shown whole.
    sentence = prose.sentence(number).text
    is_alone = sentence == prose.block_of(number).text.strip()
    after = line_at(prose, number, None if is_alone else sentence)
    return Edit(line_at(prose, number, match.former), after)


def marked_lines(prose: Prose, matches: Mapping[int, Match]) -> str:
    """Give whole sentences or rows, with brackets around a model's words unless all are."""
    runs: dict[str, list[str]] = defaultdict(list)  # a row may hold several sentences
    for number, match in matches.items():
        own = _own_words(match, prose, number).split("…")
        runs[line_at(prose, number)] += (line_at(prose, number, run) for run in own)
    marked = " ".join(_bracketed(line, own) for line, own in runs.items())
    has_others = re.search(r"\w", re.sub("⟦[^⟦⟧]*⟧", "", marked))
    return re.sub(r"⟧([^\w⟦⟧]*)⟦", r"\1", marked) if has_others else " ".join(runs)


def _offending(status: SectionStatus, prose: Prose, match: Match) -> Iterable[int]:
    """Give the matched sentences that a person had to write: all, or the binding ones."""
    if status.verdict is Verdict.HUMAN:
        return match.sentences
    was_binding = status.verdict.protected and any(
        swap_binds(old, new.lower()) for old, new in match.swaps
    )
    return (n for n in match.whole if was_binding or binds(status, prose.sentence(n).text))


def _passages(model_texts: Iterable[ModelText]) -> Iterator[tuple[ModelText, list[int]]]:
    """Divide a section's model text into passages, each of which is one finding.

    A paragraph's edited sentences stand apart, lest they be quoted as part of a model's text.
    """
    for found in as_reported(model_texts):
        written: list[int] = []
        edited: dict[int, list[int]] = defaultdict(list)  # by paragraph
        for number in found.sentences:
            if found.matches[number].is_edit:
                edited[found.prose.sentence(number).paragraph].append(number)
            else:
                written.append(number)
        yield from ((found, passage) for passage in (*clusters(written, reach=1), *edited.values()))


def _finding(model_text: ModelText, passage: list[int], locator: Locator) -> Finding:
    status, origin, prose = model_text.status, model_text.origin, model_text.prose
    is_human = status.verdict is Verdict.HUMAN
    sentences = (prose.sentence(number).text for number in passage)
    has_no_source = not is_human and any(is_unsourced(status, text) for text in sentences)
    kind = "statement that no code supports," if has_no_source else "limit, guarantee or default"
    matches = model_text.matches
    edits = dict.fromkeys(edit_by(matches[n], prose, n) for n in passage if matches[n].is_edit)
    if edits:
        swaps = [swap for number in passage for swap in matches[number].swaps]
        shown = ""
        what = "change to text" if is_human else f"change to a {kind}"
        remedy = "Put that back" if any(old for old, _ in swaps) else "Undo that"
        words = " … ".join(new for _, new in swaps if new)
    else:
        what = "text" if is_human else kind
        words = " ".join(_own_words(matches[n], prose, n) for n in passage)
        marked = marked_lines(prose, {number: matches[number] for number in passage})
        shown, remedy = shortened(marked, keep=marked.find("⟦")), origin.remedy
        if has_no_source and not origin.code:
            remedy = "Delete it, have a person who knows it to be true write it"
    verdict = status.verdict.short if status.verdict.protected else ""
    statement = (
        f"{'Model' if origin.certain else 'Possibly model'}-written {what} "
        f"in the {section_called(status.section.title, verdict)}"
    )
    return Finding(
        model_text.code,
        *locator.find(status.page, prose, passage[0]),
        f"{statement}." if edits else statement,
        status.section.id,
        origin.notice,
        commit=origin.name if origin.agent else "",
        agent=origin.agent,
        quote=words,
        excerpt=shown,
        evidence=origin.description,
        signature=origin.credit,
        edits=tuple(edits),
        remedy=with_reason(f"{remedy}, or have a person sign it off", status.command("approve")),
    )


def _bracketed(line: str, runs: Iterable[str]) -> str:
    """Find runs of words in a line, in order and whatever their punctuation, and mark them."""
    done = ""
    for run in runs:
        words = r"\W*".join(re.findall(r"\w+", run))
        if words and (found := re.search(rf"(?i)`?(?<![a-z0-9]){words}(?![a-z0-9])`?", line)):
            done += f"{line[: found.start()]}⟦{found[0]}⟧"
            line = line[found.end() :]
    return done + line


def _own_words(match: Match, prose: Prose, number: int) -> str:
    if match.swaps:
        return " … ".join(new for _, new in match.swaps if new)
    return match.quote or prose.sentence(number).text
