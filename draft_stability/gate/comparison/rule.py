"""The one rule: what differs between two states of a site, and which of that needs a person."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from draft_stability.gate.comparison.changes import Act, Change, guard_of
from draft_stability.gate.comparison.decisions import decisions_in
from draft_stability.gate.comparison.protection import losses_in
from draft_stability.gate.comparison.sides import Comparison, sentences_of
from draft_stability.gate.comparison.steps import Step, steps_between, terms_in
from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.provenance import binds
from draft_stability.model.form import Form, Kind, Piece, form_digests
from draft_stability.model.verdicts import Verdict
from draft_stability.text.sentences import is_flipped


def changes_in(comparison: Comparison) -> list[Change]:
    """List each changed section, each loss of protection and each decision."""
    # What an unreadable record guards would all look lost, and that is a finding already.
    losses = () if comparison.new.records.errors else losses_in(comparison)
    return [*_section_changes(comparison), *losses, *decisions_in(comparison)]


def text_change(was: SectionStatus | None, now: SectionStatus | None) -> Change | None:
    """Compare what readers get of one section, which may be new or gone."""
    guard = guard_of(was, now)
    before, after = (status.section.form() if status else () for status in (was, now))
    if was and now and before == after:
        return None
    steps = steps_between(before, after)
    if guard.settings.sealed:
        reserved, needs_person = steps, form_digests(before) != form_digests(after)
    else:
        reserved = [
            step for step in _guarded_steps(guard, was, now, steps) if not step.is_grammar_fix
        ]
        needs_person = bool(reserved)
    if was and now and not (steps or needs_person):
        return None
    is_approved = now is not None and now.is_approved_in_full
    steps = reserved if needs_person else steps
    act = Act.EDIT if was and now else Act.ADD if now else Act.DELETE
    needs_person = needs_person and not is_approved
    return Change.of(act, was, now, "", needs_person=needs_person, steps=tuple(steps))


def _section_changes(comparison: Comparison) -> Iterator[Change]:
    """Give the sections that are new, changed, moved or gone. A person's sign-off settles each."""
    for was, now in comparison.pairs:
        move = _move(comparison, was, now) if was and now else None
        for change in filter(None, (text_change(was, now), move)):
            if now:
                is_settled = now.section.key in comparison.newly_approved
            else:
                is_settled = bool(comparison.releases_of_gone(change.status))
                page = comparison.new.site.paths.file_of(change.status.page.name)
                change = replace(change, path=page, line=1)
            yield replace(change, needs_person=False) if is_settled else change


def _guarded_steps(
    guard: SectionStatus,
    was: SectionStatus | None,
    now: SectionStatus | None,
    steps: Sequence[Step],
) -> Sequence[Step]:
    """Give the steps in what is reserved for people: all, or the binding sentences."""
    if guard.verdict is Verdict.HUMAN:
        return steps
    if not (guard.has_binding_text or (now and now.has_binding_text)):
        return ()
    binding = steps_between(*_changed_binding_sentences(was, now))
    if guard.verdict is not Verdict.MODEL_OUTLINE:
        return binding
    flips = (step for step in steps if is_flipped(*map(" ".join, map(terms_in, step))))
    return [*binding, *(step for step in flips if step not in binding)]


def _changed_binding_sentences(
    was: SectionStatus | None, now: SectionStatus | None
) -> tuple[Form, Form]:
    """Give the sentences that differ and bind, before and after.

    One that is mostly made of their words comes too, as a limit does once its "at most" is cut.
    """
    old, new = sentences_of(was), sentences_of(now)
    shared = old.keys() & new.keys()
    words = {
        word
        for status, sentences in ((was, old), (now, new))
        for terms, text in sentences.items()
        if status and terms not in shared and binds(status, text)
        for word in terms
    }
    before, after = (
        tuple(
            Piece(Kind.TEXT, f"{text.replace('`', '')} ")
            for terms, text in sentences.items()
            if terms not in shared and 2 * sum(word in words for word in terms) > len(terms)
        )
        for sentences in (old, new)
    )
    return before, after


def _move(comparison: Comparison, was: SectionStatus, now: SectionStatus) -> Change | None:
    if comparison.has_left_its_page(now.section.key):
        detail = f"moved it here from {was.page.name}"
    elif now.section.key in comparison.reordered:
        detail = "moved it among the page's sections"
    else:
        return None
    guard = guard_of(was, now)
    needs_person = guard.settings.sealed or guard.verdict is Verdict.HUMAN
    return Change.of(Act.MOVE, was, now, "", needs_person=needs_person, detail=detail)
