"""What a change takes from a site's protection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from draft_stability.config.codes import Code
from draft_stability.config.options import looser_settings
from draft_stability.gate.checks import checks_of
from draft_stability.gate.comparison.changes import Act, Change, with_protection
from draft_stability.gate.comparison.sides import Comparison, sentences_of
from draft_stability.gate.ownership import Basis, SectionStatus
from draft_stability.gate.statements import Standing, standing_in
from draft_stability.model.findings import command_for, section_called, shortened, with_reason
from draft_stability.model.page import SectionKey
from draft_stability.model.shown import ShownText
from draft_stability.records.model import Release, State, Statement
from draft_stability.sources.citations import CitedCode
from draft_stability.sources.library import SourceLibrary

# Fewer words could turn up in another section by chance.
_MIN_WORDS_MOVED = 5
_QUOTE_LENGTH = 100
_UNDO = "Undo that, or say that it is meant (for the whole page, without the #section)"
_RESTORE = "Restore the record, or `verify` the section. Only a person may then end it"


def losses_in(comparison: Comparison) -> Iterator[Change]:
    """Give each loss of protection. One that a `forget` or `--release` explains is settled."""
    escapes = _moved_text(comparison)
    for was, now in comparison.pairs:
        if was and now:
            if lowered := _lowered(comparison, was, now):
                yield _loss(comparison, was, now, *lowered)
            else:
                for name in _lost_keys(was, now):
                    yield _weakening(comparison, was, now, f"loses `{name}`")
            for assertion in _lost_checks(was, now):
                what = f'loses the check "{assertion}", or its result'
                yield _loss(comparison, was, now, what, is_allowed=True)
        elif was and was.is_protected:
            yield _gone(comparison, was)
        carved_out = _carved_out(comparison, now) if now and not was else ""
        if now and (what := carved_out or escapes.get(now.section.key, "")):
            yield _loss(comparison, was, now, what, comparison.releases(now))
    if comparison.new.site.is_whole:  # or a statement may have gone to a page that is not read
        yield from _lost_statements(comparison)


def _weakening(
    comparison: Comparison, was: SectionStatus | None, now: SectionStatus | None, what: str
) -> Change:
    return comparison.change(Act.WEAKEN, was, now, f", which {what}", stored=frozenset([what]))


def _loss(
    comparison: Comparison,
    was: SectionStatus | None,
    now: SectionStatus | None,
    what: str,
    releases: Sequence[Release] = (),
    is_allowed: bool = False,
) -> Change:
    """Report a loss. It fails until a release explains it, unless a person needs none for it."""
    change = _weakening(comparison, was, now, what)
    status = change.status
    name = section_called(status.section.title, "" if now else status.verdict.short)
    message = f"The {name} {what}." + (f" Reason: {releases[-1].reason}" if releases else "")
    if releases or is_allowed:
        change = replace(change, needs_person=bool(now and not releases))
        return change.telling(Code.PROTECTION_RELEASED, message)
    page = now.page.path if now else comparison.new.site.paths.file_of(status.page.name)
    forget = command_for("forget", page, status.section.id)
    remedy = with_reason(_UNDO if now else "Restore the record, then", forget)
    return change.telling(Code.PROTECTION_WEAKENED, message, remedy)


def _lowered(
    comparison: Comparison, was: SectionStatus, now: SectionStatus
) -> tuple[str, Sequence[Release]] | None:
    """Say how a section is guarded less, with the releases that would explain that."""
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
        releases = _releases_above(comparison, now) if was.measured_by is Basis.PARENT else own
        return f"{change if loosened else 'is guarded less'}: {loss}", releases
    else:
        return ("was released", own) if own else None
    # A parent's pin covers it, and only `forget` gives up a pin.
    return what, [made for made in _releases_above(comparison, now) if made.action == "forget"]


def _releases_above(comparison: Comparison, now: SectionStatus) -> tuple[Release, ...]:
    """List the new releases of a section, and then of each heading above it."""
    parent = comparison.new.statuses.get((now.section.page, now.section.parent or ""))
    return comparison.releases(now) + (_releases_above(comparison, parent) if parent else ())


def _lost_evidence(comparison: Comparison, was: SectionStatus, now: SectionStatus) -> str:
    """Say what a section has lost of its record or drafts. A draft may go to another section."""
    if was.measured_verdict.protected and now.measured_verdict.looser_than(was.measured_verdict):
        return "its record was deleted or loosened"
    old, new = (side.records.store.named_drafts for side in (comparison.old, comparison.new))
    names = was.entry.all_drafts if was.verdict.protected else ()
    is_altered = any(name in old and old[name] != new.get(name) for name in names)
    return "its drafts were deleted or altered" if is_altered else ""


def _lost_keys(was: SectionStatus, now: SectionStatus) -> list[str]:
    """List the keys that a section has lost, though its verdict stands."""
    pinned = {name for name in (*was.page.pin, *was.section.pin) if getattr(was.settings, name)}
    lost = {name for name in pinned if not getattr(now.settings, name)}
    lost.update(looser_settings(was.settings, now.settings))
    return sorted(lost - {"exempt", "checks"})  # without `exempt`, it is guarded more


def _lost_checks(was: SectionStatus, now: SectionStatus) -> Iterator[str]:
    results = {check.assertion: check.result for check in checks_of(now)}
    for old in checks_of(was):
        if old.assertion not in results or (old.result and not results[old.assertion]):
            yield old.assertion


def _gone(comparison: Comparison, was: SectionStatus) -> Change:
    """Report a deleted section: as a finding if its record vanished too, else as a notice."""
    kept, releases = comparison.entry_of_gone(was), comparison.releases_of_gone(was)
    # A record that outlives its heading is reported as an orphan already.
    orphans = (stored for stored in comparison.new.records.orphans if stored.page == was.page.name)
    is_orphaned = kept.protected or kept.approval or any(own.entry.protected for own in orphans)
    measured = was.measured_by in (Basis.RECORD, Basis.COMMENT) and was.measured_verdict.protected
    recorded = measured or (was.settings.sealed and was.entry.approval)
    if recorded and not (releases or is_orphaned):
        return _loss(comparison, was, None, "is gone, and its record with it")
    return _loss(comparison, was, None, "was removed", releases, is_allowed=True)


def _carved_out(comparison: Comparison, now: SectionStatus) -> str:
    """Say so if a new heading carves unprotected text out of a protected section."""
    parent = comparison.new.statuses.get((now.section.page, now.section.parent or ""))
    if not parent or parent.section.key not in comparison.predecessors or now.verdict.protected:
        return ""
    if parent.verdict.protected and (parent.basis is Basis.PIN or now.basis is Basis.EXEMPTION):
        return f"is new under a {parent.verdict.short} section, yet {now.verdict.short}"
    return ""


def _moved_text(comparison: Comparison) -> dict[SectionKey, str]:
    """Describe each section that has taken text from a more protected one."""
    edited = [(was, now) for was, now in comparison.pairs if _texts(was) != _texts(now)]
    lost = {
        terms: was
        for was, now in edited
        if was and was.is_protected
        for terms in sentences_of(was).keys() - sentences_of(now).keys()
    }
    found: dict[SectionKey, str] = {}
    for was, now in edited if lost else ():
        held = sentences_of(was)
        for terms, text in sentences_of(now).items():
            source = lost.get(terms)
            if not (now and source) or terms in held or now.settings.sealed:
                continue
            is_split_off = not was and source.page.name == now.page.name
            is_looser = source.settings.sealed or now.verdict.looser_than(source.verdict)
            if is_looser and (len(terms) >= _MIN_WORDS_MOVED or is_split_off):
                origin = with_protection(source, source.section.title)
                what = f'holds text from the {origin}: "{shortened(text, _QUOTE_LENGTH)}"'
                found.setdefault(now.section.key, f"is {now.verdict.short}, but {what}")
    return found


def _texts(status: SectionStatus | None) -> list[str] | None:
    return [block.text for block in status.section.blocks] if status else None


def _lost_statements(comparison: Comparison) -> Iterator[Change]:
    """Give each contradiction or unsourced statement that was dropped, though nothing ended it."""
    code = CitedCode(SourceLibrary(comparison.new.site.paths))
    text_of = cache(lambda side, key: ShownText(side.statuses[key].section))

    def holds(status: SectionStatus | None, statement: Statement, side: object) -> bool:
        return bool(status and statement.quote_in(text_of(side, status.section.key)))

    def homes(statement: Statement, successor: SectionStatus | None) -> Iterator[SectionStatus]:
        """Give the sections that have its words today: its own, or one that they moved to."""
        if successor and holds(successor, statement, comparison.new):
            yield successor
        for was, now in comparison.pairs if statement.context else ():
            is_edited = not (was and now and was.text_digest == now.text_digest)
            is_there = is_edited and holds(now, statement, comparison.new)
            if now and is_there and not holds(was, statement, comparison.old):
                yield now

    for was, successor in comparison.pairs:
        for statement in was.entry.statements if was else ():
            stood = statement.lasts and holds(was, statement, comparison.old)
            now = next(homes(statement, successor), None) if stood else None
            if was and now and (lost := _dropped(statement, was, now, code)):
                kind = "contradiction" if lost.is_contradicted else "unsourced statement"
                what = f'no longer records the {kind} "{shortened(statement.text, _QUOTE_LENGTH)}"'
                message = (
                    f"The {section_called(now.section.title)} {what}, whose words still stand."
                )
                command = now.command("dismiss" if lost.is_contradicted else "answer")
                change, remedy = (
                    _weakening(comparison, was, now, what),
                    with_reason(_RESTORE, command),
                )
                yield change.telling(Code.PROTECTION_WEAKENED, message, remedy, statement.text)


def _dropped(
    statement: Statement, was: SectionStatus, now: SectionStatus, code: CitedCode
) -> Standing | None:
    """Give a statement as it would stand today, unless it is kept, or something has ended it."""
    # An exemption or a release ends the want of a source. Each of those needs a person already.
    is_released = any(release not in was.entry.releases for release in now.entry.releases)
    is_excused = statement.state is State.UNSOURCED and (
        is_released or now.basis is Basis.EXEMPTION
    )
    if statement.dismissed or is_excused or statement in now.entry.statements:
        return None
    text = ShownText(now.section)
    old = next(standing_in(text, replace(now.entry, statements=(statement,)), code))
    if not (old.statement.lasts and old.is_current):
        return None  # a person has vouched for it, or its code has changed
    is_replaced = any(
        (new.statement.state is old.statement.state and new.is_current and new.overlaps(old))
        or (now.entry.answers and new.answers(old))
        for new in standing_in(text, now.entry, code)
    )
    return None if is_replaced else old
