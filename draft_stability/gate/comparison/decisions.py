"""What a change decides that only a person may: approvals, answers, a looser config."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from draft_stability.config.codes import Code
from draft_stability.config.loosening import looser_options, looser_settings
from draft_stability.config.options import Options
from draft_stability.config.rules import Settings, keys_for
from draft_stability.gate.comparison.changes import Act, Change, change_to
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.gate.ownership import SectionStatus
from draft_stability.model.findings import Finding, section_called, title_called
from draft_stability.model.paths import Paths
from draft_stability.records.model import Entry
from draft_stability.records.store import Store
from draft_stability.text.terms import terms_of

_MAX_SECTIONS_NAMED = 10


def decisions_in(comparison: Comparison) -> Iterator[Change]:
    """Give a change's decisions, but for releases, which come with the loss that they explain."""
    old, new = comparison.old, comparison.new
    for now in new.statuses.values():
        yield from _entry_decisions(comparison, now)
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
    message = f"The gate is looser: {how}."
    return Change(
        Act.LOOSEN,
        f"the gate: {how}",
        paths.config_file,
        line,
        stored=frozenset([how]),
        contact=contact,
        report=Finding(Code.OPTION_LOOSENED, paths.config_file, line, message, notice=True),
    )


def _entry_decisions(comparison: Comparison, now: SectionStatus) -> Iterator[Change]:
    was = comparison.predecessors.get(now.section.key)
    before, after, section = was.entry if was else Entry(), now.entry, now.section
    title = title_called(section.title)
    earlier = {(found.text, found.dismissed) for found in before.contradictions}
    for found in after.contradictions:
        if found.dismissed and (found.text, found.dismissed) not in earlier:
            subject = f"a contradiction in {title}"
            message = f"The change dismisses {subject}. Reason: {found.dismissed}"
            report = section.finding(Code.PROTECTION_RELEASED, message, notice=True)
            yield change_to(Act.DISMISS, subject, was, now, (found.text, found.dismissed), report)
    for answer in after.answers:
        if answer not in before.answers:
            subject = f"an open question in {title}: {answer.question} Answer: {answer.reason}"
            yield change_to(Act.ANSWER, subject.rstrip("."), was, now, answer, None)
    if (approval := after.approval) and comparison.approves(now):
        subject = f"the {section_called(section.title, now.verdict.short)}"
        message = f"{approval.by} approved {subject}: {approval.reason}"
        notice = section.finding(Code.APPROVAL_ADDED, message, notice=True)
        subject += f", in the name of {approval.by}"
        yield change_to(Act.APPROVE, subject, was, now, approval, notice if now.approval else None)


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
        message = (
            f"The baseline grew by {len(added)} distinct sentence(s) or check(s), in: {named}."
        )
        report = Finding(Code.BASELINE_GREW, new.baseline_path, 1, message, notice=True)
        subject = f"the baseline, for {named}"
        yield Change(Act.BASELINE, subject, report.path, 1, stored=frozenset(added), report=report)
