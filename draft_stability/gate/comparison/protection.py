"""What a change takes from a site's protection."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.options import looser_settings
from draft_stability.gate.checks import checks_of
from draft_stability.gate.comparison.changes import Act, Change, protection_of
from draft_stability.gate.comparison.sides import Comparison, sentences_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.statements import Standing, standing_in
from draft_stability.model.findings import command_for, section_called, shortened
from draft_stability.model.shown import ShownText
from draft_stability.records.model import Entry, Release, State, Statement
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.errors import Remedy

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


# Fewer words could turn up in another section by chance.
_MIN_WORDS_MOVED = 5
_QUOTE_LENGTH = 100
_ADVICE = "Undo that, or say that it is meant (for the whole page, without the #section): {}"


def losses_in(comparison: Comparison) -> Iterator[Change]:
    """Give each loss of protection. One that a `forget` or `--release` explains is settled."""
    escapes = _moved_text(comparison)
    for was, now in comparison.pairs:
        if was and now:
            lowered = _lowered(comparison, was, now)
            yield from [_loss(comparison, was, now, *lowered)] if lowered else _lost_keys(was, now)
            yield from _lost_checks(was, now)
        elif was and was.is_protected:
            yield _gone(comparison, was)
        carved_out = _carved_out(comparison, now) if now and not was else None
        if now and (what := carved_out or escapes.get(now.section.key)):
            yield _loss(comparison, was, now, what, comparison.releases(now))
    if comparison.new.site.is_whole:  # or a statement may have gone to a page that is not read
        yield from _lost_statements(comparison)


def _lost_statements(comparison: Comparison) -> Iterator[Change]:
    """Give each contradiction or unsourced statement that was dropped, though nothing ended it."""
    code = CitedCode(SourceLibrary(comparison.new.site.paths))
    for was, now, standing in lost_statements(comparison.pairs, code):
        kind = "contradiction" if standing.is_contradicted else "unsourced statement"
        verb = "dismiss" if standing.is_contradicted else "answer"
        text = standing.statement.text
        what = f'no longer records the {kind} "{shortened(text, _QUOTE_LENGTH)}"'
        change = Change.of(Act.WEAKEN, was, now, f", which {what}", stored=frozenset([text]))
        advice = "Restore the record, or `verify` the section. Only a person may then end it: {}"
        remedy = Remedy(advice, (now.command(verb).plus("--reason", "TEXT"),))
        statement = f"The {section_called(now.section.title)} {what}, whose words still stand."
        report = change.finding(Code.PROTECTION_WEAKENED, statement, quote=text, remedy=remedy)
        yield replace(change, report=report)


def _lowered(
    comparison: Comparison, was: SectionStatus, now: SectionStatus
) -> tuple[str, Sequence[Release]] | None:
    """Say how a section is guarded less, with the releases that would explain that."""

    def releases_above() -> list[Release]:
        return [made for it in comparison.new.lineage(now) for made in comparison.releases(it)]

    change = f"was {was.verdict.short} and is now {now.verdict.short}"
    loosened = was.verdict.protected and now.verdict.looser_than(was.verdict)
    lost, own = looser_settings(was.settings, now.settings), comparison.releases(now)
    if loosened and "owner" in lost:
        what = f"{change}: its pin or rule was dropped"
    elif "sealed" in lost:
        what = "is no longer sealed"
    elif now.basis is Basis.EXEMPTION and was.basis is not Basis.EXEMPTION:
        what = f"{change}: it has a new exemption"
    elif was.basis is not Basis.EXEMPTION and (loss := _lost_evidence(comparison, was, now)):
        releases = releases_above() if was.measured_by is Basis.PARENT else own
        return f"{change if loosened else 'is weaker'}: {loss}", releases
    else:
        return ("was released", own) if own else None
    # A parent's pin covers it, and only `forget` gives up a pin.
    return what, [release for release in releases_above() if release.action == "forget"]


def _lost_evidence(comparison: Comparison, was: SectionStatus, now: SectionStatus) -> str | None:
    """Say what a section has lost of its record or drafts. A draft may go to another section."""
    if was.measured_verdict.protected and now.measured_verdict.looser_than(was.measured_verdict):
        return "its record was deleted or loosened"
    if not was.verdict.protected:
        return None
    old, new = (side.records.store.drafts_by_digest for side in (comparison.old, comparison.new))
    for name in old.keys() & was.entry.all_drafts:
        if name not in new or replace(new[name], section=old[name].section) != old[name]:
            return "its drafts were deleted or altered"
    return None


def _carved_out(comparison: Comparison, now: SectionStatus) -> str | None:
    """Say so if a new heading carves unprotected text out of a protected section."""
    parent = comparison.new.statuses.get((now.section.page, now.section.parent or ""))
    if not parent or parent.section.key not in comparison.predecessors or now.verdict.protected:
        return None
    if parent.verdict.protected and (parent.basis is Basis.PIN or now.basis is Basis.EXEMPTION):
        return f"is new under a {parent.verdict.short} section, yet {now.verdict.short}"
    return None


def _moved_text(comparison: Comparison) -> dict[tuple[str, str], str]:
    """Describe each section that has taken text from a more protected one, by its key."""
    edited = [
        (was, now)
        for was, now in comparison.pairs
        if not (was and now and _texts(was) == _texts(now))
    ]
    lost = {
        terms: was
        for was, now in edited
        if was and was.is_protected
        for terms in sentences_of(was).keys() - sentences_of(now).keys()
    }
    found: dict[tuple[str, str], str] = {}
    for was, now in edited if lost else ():
        held = sentences_of(was)
        for terms, text in sentences_of(now).items():
            source = lost.get(terms)
            if not (now and source) or terms in held or now.settings.sealed:
                continue
            is_split_off = not was and source.page.name == now.page.name
            is_looser = source.settings.sealed or now.verdict.looser_than(source.verdict)
            if is_looser and (len(terms) >= _MIN_WORDS_MOVED or is_split_off):
                origin = section_called(source.section.title, protection_of(source))
                what = f'holds text from the {origin}: "{shortened(text, _QUOTE_LENGTH)}"'
                found.setdefault(now.section.key, f"is {now.verdict.short}, but {what}")
    return found


def _texts(status: SectionStatus) -> list[str]:
    return [block.text for block in status.section.blocks]


def _gone(comparison: Comparison, was: SectionStatus) -> Change:
    """Report a deleted section: as a finding if its record vanished too, else as a notice."""
    kept, releases = comparison.entry_of_gone(was), comparison.releases_of_gone(was)
    # A record that outlives its heading is reported as an orphan already.
    is_orphaned = (kept and (kept.protected or kept.approval)) or any(
        stored.page == was.page.name and stored.entry.protected
        for stored in comparison.new.records.orphans
    )
    measured = was.measured_by in (Basis.RECORD, Basis.COMMENT) and was.measured_verdict.protected
    recorded = measured or (was.settings.sealed and was.entry.approval)
    if recorded and not (releases or is_orphaned):
        return _loss(comparison, was, None, "is gone, and its record with it", ())
    return _loss(comparison, was, None, "was removed", releases, is_settled=True)


def _loss(
    comparison: Comparison,
    was: SectionStatus | None,
    now: SectionStatus | None,
    what: str,
    releases: Sequence[Release],
    is_settled: bool = False,
) -> Change:
    """Make a loss of protection, which fails until a release explains it."""
    change = Change.of(Act.WEAKEN, was, now, f", which {what}", stored=frozenset([what]))
    section, is_settled = change.status.section, is_settled or bool(releases)
    page = comparison.new.site.paths.file_of(section.page)
    statement = f"The {section_called(section.title, '' if now else change.status.verdict.short)}"
    statement += f" {what}. Reason: {releases[-1].reason}" if releases else f" {what}."
    if now is None:
        change = replace(change, path=page, line=1)
    if is_settled:
        return replace(change.telling(Code.PROTECTION_RELEASED, statement), needs_person=False)
    command = now.command("forget") if now else command_for("forget", page, section.id)
    advice = _ADVICE if now else "Restore the record, then: {}"
    remedy = Remedy(advice, (command.plus("--reason", "TEXT"),))
    return replace(
        change, report=change.finding(Code.PROTECTION_WEAKENED, statement, remedy=remedy)
    )


def _lost_keys(was: SectionStatus, now: SectionStatus) -> Iterable[Change]:
    """Give the keys that a section has lost, though its verdict stands."""
    pinned = {name for name in (*was.page.pin, *was.section.pin) if getattr(was.settings, name)}
    lost = {name for name in pinned if not getattr(now.settings, name)}
    lost.update(looser_settings(was.settings, now.settings))
    for name in sorted(lost - {"exempt", "checks"}):  # without `exempt`, it is guarded more
        yield Change.of(Act.WEAKEN, was, now, f", which loses `{name}`", stored=frozenset([name]))


def _lost_checks(was: SectionStatus, now: SectionStatus) -> Iterator[Change]:
    kept = {check.assertion: check for check in checks_of(now)}
    for old in checks_of(was):
        if old.assertion not in kept or (old.result and not kept[old.assertion].result):
            what = f'loses the check "{old.assertion}", or its result'
            change = Change.of(Act.WEAKEN, was, now, f", which {what}", stored=frozenset([what]))
            statement = f"The {section_called(now.section.title)} {what}."
            yield change.telling(Code.PROTECTION_RELEASED, statement)
