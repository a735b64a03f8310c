"""Contradictions and unsourced statements that a change drops, though nothing has ended them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.statements import Standing, standing_in
from draft_stability.model.shown import ShownText
from draft_stability.records.model import Entry, State, Statement
from draft_stability.sources.citations import CitedCode

Pair = tuple[SectionStatus | None, SectionStatus | None]


class Lost(NamedTuple):
    """A statement that the records no longer hold."""

    was: SectionStatus
    now: SectionStatus
    """The section that has its words today."""
    standing: Standing


def lost_statements(pairs: Sequence[Pair], code: CitedCode) -> Iterator[Lost]:
    """Compare each section before and after a change. `code` is today's."""
    statuses = {id(status): status for pair in pairs for status in pair if status}
    texts = cache(lambda key: ShownText(statuses[key].section))

    def holds(status: SectionStatus | None, statement: Statement) -> bool:
        return bool(status and statement.quote_in(texts(id(status))))

    def homes(statement: Statement, successor: SectionStatus | None) -> Iterator[SectionStatus]:
        if successor and holds(successor, statement):
            yield successor
        elif statement.context:
            edited = ((was, now) for was, now in pairs if now and _is_edited(was, now))
            yield from (
                now for was, now in edited if holds(now, statement) and not holds(was, statement)
            )

    for was, successor in pairs:
        for statement in was.entry.statements if was else ():
            if not (was and statement.lasts and not statement.dismissed and holds(was, statement)):
                continue
            now = next(homes(statement, successor), None)
            if (
                now
                and statement not in now.entry.statements
                and not _is_excused(statement, was, now)
            ):
                text = texts(id(now))
                alone = replace(now.entry, statements=(statement,))
                standing = next(standing_in(text, alone, code))
                if _is_lost(standing, text, now.entry, code):
                    yield Lost(was, now, standing)


def _is_edited(was: SectionStatus | None, now: SectionStatus) -> bool:
    return was is None or was.text_digest != now.text_digest


def _is_excused(statement: Statement, was: SectionStatus, now: SectionStatus) -> bool:
    """Say whether an exemption or a release ends it. Each of those needs a person already."""
    is_released = any(release not in was.entry.releases for release in now.entry.releases)
    return statement.state is State.UNSOURCED and (is_released or now.basis is Basis.EXEMPTION)


def _is_lost(old: Standing, text: ShownText, entry: Entry, code: CitedCode) -> bool:
    if not (old.statement.lasts and old.is_current):
        return False  # a person has vouched for it, or its code has changed
    return not any(
        (now.statement.state is old.statement.state and now.is_current and now.overlaps(old))
        or (entry.answers and now.answers(old))
        for now in standing_in(text, entry, code)
    )
