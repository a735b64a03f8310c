"""What a change decides that only a person may: approvals, answers, a looser config."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from draft_stability.config.codes import Code
from draft_stability.config.options import Options, looser_options, looser_settings
from draft_stability.config.rules import Settings, keys_for
from draft_stability.gate.comparison.changes import Act, Change
from draft_stability.gate.comparison.sides import Comparison, Side
from draft_stability.gate.ownership import SectionStatus
from draft_stability.model.findings import section_called
from draft_stability.model.paths import Paths
from draft_stability.records.changes import rests_on_answers
from draft_stability.records.model import Release
from draft_stability.records.store import Store
from draft_stability.text.terms import terms_of

_MAX_SECTIONS_NAMED = 10


def decisions_in(comparison: Comparison) -> Iterator[Change]:
    """Give a change's decisions."""
    old, new = comparison.old, comparison.new
    for now in new.statuses.values():
        yield from _entry_decisions(comparison, now)
    yield from _forgotten_orphans(old, new)
    yield from _baseline_growth(old.records.store, new.records.store)
    yield from option_changes(old.site.options, new.site.options, new.site.paths)


def option_changes(old: Options, new: Options, paths: Paths) -> list[Change]:
    """List the ways in which the new options are looser than the old, apart from their rules."""
    return [
        _loosening(how, paths, paths.config_line(name)) for name, how in looser_options(old, new)
    ]


def rule_changes(old: Options, new: Options, pages: Iterable[str], paths: Paths) -> list[Change]:
    """List what some pages would lose by the new rules, for when only their names are at hand."""
    affected = defaultdict(list)
    for page in pages if old.rules != new.rules else ():
        before, after = (Settings(**keys_for(it.rules, page)) for it in (old, new))
        for loss in looser_settings(before, after).values():
            affected[loss, before.contact].append(page)
    changes = []
    for (loss, contact), (first, *others) in affected.items():
        named = f"{first} and {len(others)} more" if others else first
        changes.append(_loosening(f"{named} would {loss}", paths, contact=contact))
    return changes


def _loosening(how: str, paths: Paths, line: int = 0, contact: str = "") -> Change:
    subject, stored = f"the gate: {how}", frozenset([how])
    change = Change(Act.LOOSEN, subject, paths.config_file, line, stored=stored, contact=contact)
    return change.telling(Code.OPTION_LOOSENED, f"The gate is looser: {how}.")


def _entry_decisions(comparison: Comparison, now: SectionStatus) -> Iterator[Change]:
    was = comparison.predecessors.get(now.section.key)
    before, after = comparison.earlier_entry(now), now.entry

    def decision(act: Act, stored: Hashable, rest: str = "") -> Change:
        return Change.of(act, was, now, rest, stored=frozenset([stored]))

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


def _forgotten_orphans(old: Side, new: Side) -> Iterator[Change]:
    """Give each `forget` of a record whose section is gone."""
    # By id alone, since a record may have moved with its page.
    entries = (*old.records.entries.values(), *old.records.orphans)
    earlier = {(stored.id, release) for stored in entries for release in stored.entry.releases}
    for stored in new.records.orphans:
        for release in (it for it in stored.entry.releases if (stored.id, it) not in earlier):
            subject = f"the {section_called(stored.entry.title)} of {stored.page}"
            yield Change(_act_of(release), subject, stored.path, 1, stored=frozenset([release]))


def _act_of(release: Release) -> Act:
    return Act.FORGET if release.action == "forget" else Act.RELEASE


def _baseline_growth(old: Store, new: Store) -> Iterator[Change]:
    before, after = (
        {(f"{it.page}#{it.section}", terms_of(text)) for it in store.baseline for text in it.text}
        for store in (old, new)
    )
    added = after - before
    if sections := sorted({address for address, _ in added}):
        named = ", ".join(sections[:_MAX_SECTIONS_NAMED])
        if len(sections) > _MAX_SECTIONS_NAMED:
            named += ", …"
        subject, stored = f"the baseline, for {named}", frozenset(added)
        message = (
            f"The baseline grew by {len(added)} distinct sentence(s) or check(s), in: {named}."
        )
        change = Change(Act.BASELINE, subject, new.baseline_path, 1, stored=stored)
        yield change.telling(Code.BASELINE_GREW, message)
