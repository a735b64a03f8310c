"""From sections to the contradictions that two askings agree on, stored in the records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from draft_stability.gate.contradictions import text_of
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses, heading_path
from draft_stability.judging.judge import Judge
from draft_stability.judging.verifying.prompts import ASKINGS, verifying_prompt
from draft_stability.judging.verifying.replies import (
    contradictions_in,
    is_readable,
    is_same_statement,
)
from draft_stability.llm.client import Call
from draft_stability.llm.replies import BackendError, Reply
from draft_stability.model.page import Section
from draft_stability.model.site import Site
from draft_stability.records.editor import editing
from draft_stability.records.model import Contradiction
from draft_stability.sources.finder import Found, SourceFinder
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

_TYPICAL_REPLY_TOKENS = 40


@dataclass(frozen=True, eq=False)
class Case:
    """One section, and the sources to hold it against."""

    section: Section
    heading: str
    sources: Found


@dataclass
class Verification:
    """What a run is to verify, and how that went."""

    cases: list[Case] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many sections were passed over, by reason."""
    results: dict[Case, list[Contradiction]] = field(default_factory=dict)
    failures: dict[str, list[Section]] = field(default_factory=lambda: defaultdict(list))
    """The sections that got no result, by cause."""


def plan_verification(site: Site, statuses: Statuses, sections: Iterable[Section]) -> Verification:
    """Find each section's sources. Bad ones raise here, before any call is paid for."""
    run = Verification()
    finder = SourceFinder(
        SourceLibrary(site.paths), site.pages, site.options.source_budget, site.options.rules
    )
    for section in sections:
        status, heading = statuses[section.key], heading_path(statuses, section)
        if reason := _skip_reason(status):
            run.skipped[reason] += 1
            continue
        try:
            sources = finder.for_section(status.page, section, status.settings, heading)
        except StabilityError as error:
            raise StabilityError(f"{shown(section.path)}:{section.line}: {error}") from None
        if sources.excerpts:
            run.cases.append(Case(section, heading, sources))
        else:
            run.skipped["with no code found"] += 1
    return run


def verify(run: Verification, judge: Judge) -> None:
    """Ask about each case, and ask again in other words wherever that finds something."""
    first = _ask(run, judge, run.cases, ASKINGS[0])
    run.results.update({case: [] for case, found in first.items() if not found})
    second = _ask(run, judge, [case for case, found in first.items() if found], ASKINGS[1])
    for case, again in second.items():
        run.results[case] = [
            found for found in first[case] if any(is_same_statement(found, it) for it in again)
        ]


def store_verification(site: Site, results: Mapping[Case, Sequence[Contradiction]]) -> None:
    """Replace the sections' contradictions. One that is found again stays dismissed."""
    with editing(site.paths, site.pages) as editor:
        for case, found in results.items():
            stored = editor.records.entries.get(case.section.key)
            earlier = stored.entry.contradictions if stored else ()
            dismissed = [it for it in earlier if it.dismissed]
            fresh = (it for it in found if not any(_is_same(it, old) for old in dismissed))
            now = (*dismissed, *fresh)
            if now != earlier:
                editor.put(case.section, replace(editor.entry(case.section), contradictions=now))


def _is_same(new: Contradiction, old: Contradiction) -> bool:
    return new.source_text == old.source_text and is_same_statement(new, old)


def _skip_reason(status: SectionStatus) -> str | None:
    if status.basis is Basis.EXEMPTION:
        return "exempt"
    if not status.settings.sources:
        return "with no sources"
    if status.section.is_reference:
        return "generated from docstrings"
    return None if status.section.has_text else "with only a heading"


def _ask(
    run: Verification, judge: Judge, cases: Sequence[Case], asking: str
) -> dict[Case, list[Contradiction]]:
    """Ask about each case, and give what was found. Failures are noted in `run` and left out."""
    calls = [
        Call(
            verifying_prompt(asking, it.heading, text_of(it.section), it.sources.as_files()),
            accepts=_is_usable,
        )
        for it in cases
    ]
    answers = judge.client.ask(calls, _TYPICAL_REPLY_TOKENS)
    found = {}
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, BackendError):
            run.failures[str(answer)].append(case.section)
        elif _is_usable(answer):
            text = f"{case.section.title}\n{text_of(case.section)}"
            found[case] = contradictions_in(answer.text, text, case.sources.excerpts)
        elif not judge.client.dry_run:
            if answer.cut_off:
                cause = "the reply was cut off: raise `max_tokens`."
            else:
                cause = "the reply was neither NONE nor quotes."
            run.failures[cause].append(case.section)
    return found


def _is_usable(reply: Reply) -> bool:
    return not reply.cut_off and is_readable(reply.text)
