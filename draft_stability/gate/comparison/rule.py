"""The one rule: what differs between two states of a site, and which of that needs a person."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.config.options import Options, looser_options, looser_settings
from draft_stability.config.rules import Settings, keys_for
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.comparison.changes import Act, Change, guard_of
from draft_stability.gate.comparison.protection import losses_in
from draft_stability.gate.comparison.sides import Comparison, sentences_of
from draft_stability.gate.comparison.steps import Step, steps_between, terms_in
from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.provenance import binds
from draft_stability.model.findings import section_called
from draft_stability.model.form import Kind, Piece, form_digests
from draft_stability.model.paths import Paths
from draft_stability.model.verdicts import Verdict
from draft_stability.records.changes import rests_on_answers
from draft_stability.records.model import Release
from draft_stability.text.sentences import is_flipped
from draft_stability.text.terms import terms_of

_MAX_SECTIONS_NAMED = 10


def changes_in(comparison: Comparison) -> list[Change]:
    """List each changed section, each loss of protection and each decision."""
    old, new = comparison.old, comparison.new
    return [
        *(change for pair in comparison.pairs for change in _section_changes(comparison, *pair)),
        # What an unreadable record guards would all look lost, and that is a finding already.
        *(() if new.records.errors else losses_in(comparison)),
        *(change for now in new.statuses.values() for change in _decisions(comparison, now)),
        *_forgotten_orphans(old, new),
        *_baseline_growth(old, new),
        *option_changes(old.site.options, new.site.options, new.site.paths),
    ]


def option_changes(old: Options, new: Options, paths: Paths) -> list[Change]:
    """List the ways in which the new options are looser than the old, apart from their rules."""
    looser = looser_options(old, new)
    return [_loosening(how, paths, paths.config_line(name)) for name, how in looser]


def rule_changes(
    old: Options, new: Options, pages: Iterable[str], paths: Paths
) -> Iterator[Change]:
    """Give what some pages would lose by the new rules, for when only their names are at hand."""
    affected = defaultdict(list)
    for page in pages if old.rules != new.rules else ():
        before, after = (Settings(**keys_for(options.rules, page)) for options in (old, new))
        for loss in looser_settings(before, after).values():
            affected[loss, before.contact].append(page)
    for (loss, contact), (first, *others) in affected.items():
        named = f"{first} and {len(others)} more" if others else first
        yield replace(_loosening(f"{named} would {loss}", paths), contact=contact)


def _section_changes(
    comparison: Comparison, was: SectionStatus | None, now: SectionStatus | None
) -> Iterator[Change]:
    """Compare what readers get of a section, which may be new or gone. A sign-off settles it."""
    guard = guard_of(was, now)
    sealed = guard.settings.sealed

    def change(act: Act, is_reserved: bool, steps: Iterable[Step] = (), detail: str = "") -> Change:
        if now:
            is_settled = now.section.key in comparison.newly_approved
        else:
            is_settled = bool(comparison.releases_of_gone(guard))
        made = comparison.change(act, was, now, "", steps=tuple(steps), detail=detail)
        return replace(made, needs_person=is_reserved and not is_settled)

    before, after = (status.section.form() if status else () for status in (was, now))
    if not (was and now and before == after):
        steps = steps_between(before, after)
        reserved = steps if sealed else _reserved_steps(was, now, steps)
        is_reserved = form_digests(before) != form_digests(after) if sealed else bool(reserved)
        act = Act.EDIT if was and now else Act.ADD if now else Act.DELETE
        if steps or is_reserved or act is not Act.EDIT:
            is_approved = now is not None and now.is_approved_in_full
            yield change(act, is_reserved and not is_approved, reserved if is_reserved else steps)
    if was and now and (move := _move(comparison, was, now)):
        yield change(Act.MOVE, sealed or guard.verdict is Verdict.HUMAN, detail=move)


def _reserved_steps(
    was: SectionStatus | None, now: SectionStatus | None, steps: list[Step]
) -> list[Step]:
    """Give the steps in what is reserved for people: all, or the binding sentences."""
    guard = guard_of(was, now)
    if guard.verdict is not Verdict.HUMAN:
        if not (guard.has_binding_text or (now and now.has_binding_text)):
            return []
        outlined = steps if guard.verdict is Verdict.MODEL_OUTLINE else ()
        flips = [step for step in outlined if is_flipped(*map(" ".join, map(terms_in, step)))]
        binding = _binding_steps(was, now)
        steps = binding + [step for step in flips if step not in binding]
    return [step for step in steps if not step.is_grammar_fix]


def _binding_steps(was: SectionStatus | None, now: SectionStatus | None) -> list[Step]:
    """Compare the sentences that differ and bind.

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
    return steps_between(before, after)


def _move(comparison: Comparison, was: SectionStatus, now: SectionStatus) -> str:
    """Say how a section has moved. A renamed page is no move."""
    if was.page.name != now.page.name and was.page.name in comparison.new.site.pages:
        return f"moved it here from {was.page.name}"
    return "moved it among the page's sections" if now.section.key in comparison.reordered else ""


def _decisions(comparison: Comparison, now: SectionStatus) -> Iterator[Change]:
    """Give what a change decides about a section that only a person may."""
    was = comparison.predecessors.get(now.section.key)
    before, after = comparison.earlier_entry(now), now.entry

    def decision(act: Act, stored: Hashable, rest: str = "") -> Change:
        return comparison.change(act, was, now, rest, stored=frozenset([stored]))

    for release in comparison.releases(now):
        # Where answers have freed a section, those are the decision.
        if not (release.action == "answers" and rests_on_answers(before, after)):
            yield decision(_act_of(release), release)
    earlier = {(found.text, found.dismissed) for found in before.statements}
    for found in after.statements:
        if found.dismissed and (found.text, found.dismissed) not in earlier:
            change = decision(Act.DISMISS, (found.text, found.dismissed))
            message = f"The change {change.proposal}. Reason: {found.dismissed}"
            yield change.telling(Code.PROTECTION_RELEASED, message)
    for answer in after.answers:
        if answer not in before.answers:
            yield decision(Act.ANSWER, answer, f': "{answer.question}"')
    if (approval := after.approval) and comparison.approves(now):
        change = decision(Act.APPROVE, approval, f", in the name of {approval.by}")
        subject = section_called(now.section.title, now.verdict.short)
        message = f"{approval.by} approved the {subject}: {approval.reason}"
        yield change.telling(Code.APPROVAL_ADDED, message) if now.approval else change


def _forgotten_orphans(old: Assessment, new: Assessment) -> Iterator[Change]:
    """Give each `forget` of a record whose section is gone."""
    # By id alone, since a record may have moved with its page.
    entries = (*old.records.entries.values(), *old.records.orphans)
    earlier = {(stored.id, release) for stored in entries for release in stored.entry.releases}
    for stored in new.records.orphans:
        for release in (own for own in stored.entry.releases if (stored.id, own) not in earlier):
            subject = f"the {section_called(stored.entry.title)} of {stored.page}"
            yield Change(_act_of(release), subject, stored.path, 1, stored=frozenset([release]))


def _act_of(release: Release) -> Act:
    return Act.FORGET if release.action == "forget" else Act.RELEASE


def _baseline_growth(old: Assessment, new: Assessment) -> Iterator[Change]:
    before, after = (
        {(f"{own.page}#{own.section}", terms_of(text)) for own in baseline for text in own.text}
        for baseline in (old.records.store.baseline, new.records.store.baseline)
    )
    if added := frozenset(after - before):
        sections = sorted({address for address, _ in added})
        more = ", …" if sections[_MAX_SECTIONS_NAMED:] else ""
        named = ", ".join(sections[:_MAX_SECTIONS_NAMED]) + more
        what = f"{len(added)} distinct sentence(s) or check(s)"
        path = new.records.store.baseline_path
        change = Change(Act.BASELINE, f"the baseline, for {named}", path, 1, stored=added)
        yield change.telling(Code.BASELINE_GREW, f"The baseline grew by {what}, in: {named}.")


def _loosening(how: str, paths: Paths, line: int = 0) -> Change:
    change = Change(
        Act.LOOSEN, f"the gate: {how}", paths.config_file, line, stored=frozenset([how])
    )
    return change.telling(Code.OPTION_LOOSENED, f"The gate is looser: {how}.")
