"""Storing traces in the records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from draft_stability.gate.ownership import subheading_slugs
from draft_stability.gate.statements import Standing, standing_in
from draft_stability.model.page import Section
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.records.changes import tightened
from draft_stability.records.editor import editing
from draft_stability.records.model import Entry, Release, State, Statement
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.library import SourceLibrary


@dataclass(frozen=True)
class Trace:
    """A section's newly traced statements, not yet stored."""

    section: Section
    statements: tuple[Statement, ...]
    only: tuple[str, ...] = ()
    """The units that were asked about, if not the whole section."""
    dropped: int = 0
    """How many more statements the model gave whose words or lines were not real."""


def store_traces(site: Site, traces: Iterable[Trace], release: bool = False) -> None:
    """Merge traces into the records, and tighten the verdicts that were measured.

    Only with `release` does an unsourced statement end because a trace no longer finds it so.
    """
    code = CitedCode(SourceLibrary(site.paths))
    with editing(site) as editor:
        for trace in traces:
            section, text = trace.section, ShownText(trace.section)
            entry = _merged(editor.entry(section), trace, text, code, release)
            states = [standing.statement.state for standing in standing_in(text, entry)]
            subheadings = subheading_slugs(site.pages[section.page], section)
            total = len(states) if entry.traced else 0
            editor.put(section, tightened(entry, states.count(State.UNSOURCED), total, subheadings))


def _merged(entry: Entry, trace: Trace, text: ShownText, code: CitedCode, release: bool) -> Entry:
    """Give an entry with the statements that are new, that last, or that were not asked about."""
    # Without the answers, so that a statement is unsourced again if its answer is withdrawn.
    earlier = list(standing_in(text, Entry(statements=entry.statements), code))
    new = list(standing_in(text, Entry(statements=trace.statements)))
    lasting = [old for old in earlier if _lasts(old, new)]
    if release and (ended := [old for old in lasting if _is_released(old, new)]):
        lasting = [old for old in lasting if old not in ended]
        named = " ".join(f'"{old.statement.text}"' for old in ended)
        note = Release("release", f"No longer unsourced: {named}")
        entry = replace(entry, releases=(*entry.releases, note))
    fresh = [now for now in new if not any(_outweighs(old, now) for old in lasting)]
    asked = {unit.key for words in trace.only for at in text.quotes(words) for unit in at.units}
    untouched = [
        old
        for old in (earlier if trace.only else ())
        if not old.statement.lasts
        and not any(unit.key in asked for unit in old.quote.units)
        and not any(old.overlaps(now) for now in new)
    ]
    statements = [*(_renewed(old, new) for old in (*lasting, *untouched)), *fresh]
    statements.sort(key=lambda standing: (standing.quote.units[0].position, standing.quote.text))
    is_whole = not trace.only or entry.traced == text.digest
    return replace(
        entry,
        statements=tuple(dict.fromkeys(standing.statement for standing in statements)),
        traced=text.digest if is_whole else "",
    )


def _lasts(old: Standing, new: Sequence[Standing]) -> bool:
    return old.statement.lasts and old.is_current and not any(now.answers(old) for now in new)


def _is_released(old: Standing, new: Sequence[Standing]) -> bool:
    return old.statement.state is State.UNSOURCED and not _repeats(old, new)


def _repeats(old: Standing, new: Sequence[Standing]) -> list[Standing]:
    return [now for now in new if now.statement.state is old.statement.state and now.overlaps(old)]


def _outweighs(old: Standing, now: Standing) -> bool:
    """Say whether a new statement only repeats a lasting one, or calls its words supported."""
    return now.statement.state in (State.SUPPORTED, old.statement.state) and old.overlaps(now)


def _renewed(old: Standing, new: Sequence[Standing]) -> Standing:
    """Give a kept statement with today's lines, and with a fix if only a new trace has one."""
    fixes = (now.statement.fix for now in _repeats(old, new) if now.quote.text == old.quote.text)
    fix = old.statement.fix or next(fixes, "")
    statement = replace(old.statement, context=old.quote.context, citations=old.citations, fix=fix)
    return replace(old, statement=statement)
