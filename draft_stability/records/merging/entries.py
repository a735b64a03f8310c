"""Merging what two sides store about one section."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from draft_stability.model.verdicts import Verdict
from draft_stability.records.merging.three_way import merge_items, merge_value
from draft_stability.records.model import Approval, CheckResult, Entry, State, Statement

Checks = tuple[CheckResult, ...]
Statements = tuple[Statement, ...]

MEASUREMENT = (
    "verdict",
    "latest_verdict",
    "why",
    "stability",
    "drifted_from",
    "wording",
    "divergent",
    "disputes",
    "open_questions",
    "cautions",
    "phrasing",
    "scorer",
    "samples",
    "model",
    "settings",
    "sources",
    "excerpts",
    "cited",
    "narrowed",
    "inputs",
    "drafts",
    "central",
    "earlier_drafts",
    "subheadings",
)
"""The fields that explain each other, and so come from one side together."""


def _merge_field(base: Any, first: Any, second: Any) -> Any:
    """Merge a tuple item by item. Of two other values, take one that is not empty."""
    if isinstance(base, tuple):
        return merge_items(base, first, second)
    return merge_value(base, first, second, lambda one, other: one or other)


def _merge_checks(base: Checks, first: Checks, second: Checks) -> Checks:
    """Keep every result. The last for an assertion is the one in force, so a failure goes last."""
    merged = merge_items(base, first, second)
    assertions = [result.assertion for result in merged]
    return tuple(
        sorted(merged, key=lambda it: (assertions.index(it.assertion), it.verdict == "fail"))
    )


def _merge_statements(base: Statements, first: Statements, second: Statements) -> Statements:
    """Keep each statement once, in the state that asks most of a person. A dismissal stays."""
    merged = merge_items(base, first, second)
    kept = {
        (statement.text, statement.context, statement.state): statement
        for statement in sorted(merged, key=lambda statement: bool(statement.dismissed))
    }
    lasting = {(statement.text, statement.context) for statement in merged if statement.lasts}
    return tuple(
        kept[text, context, state]
        for text, context, state in dict.fromkeys((s.text, s.context, s.state) for s in merged)
        if state is not State.SUPPORTED or (text, context) not in lasting
    )


RULES: Mapping[str, Callable[[Any, Any, Any], Any]] = {
    "title": _merge_field,
    "fingerprint": _merge_field,
    "checks": _merge_checks,
    "statements": _merge_statements,
    "traced": _merge_field,
    "fixes": _merge_field,
    "answers": _merge_field,
    "moved_from": _merge_field,
    "sealed_under": _merge_field,
    "releases": _merge_field,
}
"""How each field merges, apart from the measurement and the approval."""


def merge_entries(
    base: Entry,
    first: Entry,
    second: Entry,
    present: Callable[[], Approval | None],
    note: Callable[[str], None],
) -> Entry:
    """Merge two entries, and `note` each choice between them.

    `present` gives the approval that the section would get today, if that can be known.
    """
    merged = {
        item.name: RULES.get(item.name, _merge_field)(
            *(getattr(entry, item.name) for entry in (base, first, second))
        )
        for item in fields(Entry)
        if item.name not in (*MEASUREMENT, "approval")
    }

    def settle(one: Approval | None, other: Approval | None) -> Approval | None:
        if not (one and other):
            return one or other
        if _digests(one) == _digests(other):
            note(f"{one.by} and {other.by} approved the same text. The approval names both.")
            return _joined(one, other)
        return _likelier_approval(base, first, second, present(), note)

    approval = merge_value(base.approval, first.approval, second.approval, settle)
    return replace(_merge_measurements(base, first, second, note), approval=approval, **merged)


def _measured(entry: Entry) -> list[Any]:
    # With the releases, since measuring again after `forget` is a new protection.
    return [getattr(entry, name) for name in (*MEASUREMENT, "releases")]


def _merge_measurements(
    base: Entry, first: Entry, second: Entry, note: Callable[[str], None]
) -> Entry:
    """Give the side whose measurement stays, with the other's drafts if both measured."""
    if _measured(second) in (_measured(base), _measured(first)):
        return first
    if _measured(first) == _measured(base):
        return second
    kept, other = sorted((first, second), key=_strictness, reverse=True)
    if kept.verdict and other.verdict and kept.verdict is not other.verdict:
        note(f"Kept {kept.verdict.short}, which is stricter than {other.verdict.short}.")
    elif kept.verdict and other.verdict and kept.drafts != other.drafts:
        note(f"Both sides measured {kept.verdict.short}. Kept the lower score, and all drafts.")
    elif kept.verdict and not other.verdict and other.releases:
        note(f"Kept {kept.verdict.short} from one side, although the other forgot the section.")
    earlier = dict.fromkeys((*kept.earlier_drafts, *other.all_drafts))
    return replace(kept, earlier_drafts=tuple(it for it in earlier if it not in kept.drafts))


def _strictness(entry: Entry) -> tuple[int, float]:
    """Rank by verdict, and then by the lower score."""
    if entry.verdict is None:
        return -1, 0
    looser = sum(verdict.looser_than(entry.verdict) for verdict in Verdict)
    score = 1 if entry.stability is None else entry.stability
    return looser, -score


def _digests(approval: Approval) -> tuple[str, str, str]:
    """Give an approval's digests, the strictest first."""
    return approval.exact, approval.content, approval.text


def _joined(one: Approval, other: Approval) -> Approval:
    return replace(
        one,
        by=", ".join(dict.fromkeys((one.by, other.by))),
        reason=" / ".join(dict.fromkeys((one.reason, other.reason))),
        sealed=one.sealed or other.sealed,
    )


def _likelier_approval(
    base: Entry, first: Entry, second: Entry, present: Approval | None, note: Callable[[str], None]
) -> Approval:
    """Choose between approvals of different texts, since an entry holds only one."""

    def matches(approval: Approval) -> list[bool]:
        today = _digests(present) if present else (None, None, None)
        return [old == new for old, new in zip(_digests(approval), today, strict=True)]

    def rank(entry: Entry) -> tuple[list[bool], bool, bool]:
        assert entry.approval
        # The merged page will have the edit, so an approval of the unedited text will lapse.
        is_new = not base.approval or _digests(entry.approval) != _digests(base.approval)
        return matches(entry.approval), is_new, entry.fingerprint != base.fingerprint

    kept, other = (it.approval for it in sorted((first, second), key=rank, reverse=True))
    assert kept
    assert other
    same_exactly, same_content, _ = matches(kept)
    outlook = "fits the page" if same_exactly or same_content else "may have lapsed too"
    note(
        f"The sides approved different texts. Kept the approval by {kept.by}, which {outlook}. "
        f'Dropped the one by {other.by}: "{other.reason}"'
    )
    # Deleting a section that either side sealed must still be reported.
    return replace(kept, sealed=kept.sealed or other.sealed)
