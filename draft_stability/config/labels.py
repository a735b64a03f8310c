"""Every word that readers see. Names in braces are filled in."""

from collections.abc import Mapping
from string import Formatter
from typing import Any

from draft_stability.config import values
from draft_stability.config.scoring import CAUTIONS
from draft_stability.util.errors import StabilityError

LABELS = {
    "badge_human": "Person must write",
    "badge_model_outline": "Model may outline",
    "badge_model_draft": "Model may draft",
    "badge_unmeasured": "Who writes: not set",
    "badge_record_unreadable": "Record not read",
    "badge_exempt": "Exempt",
    "badge_sealed": "sealed",
    "badge_stale": "stale",
    "badge_unreadable": "sources not read",
    "badge_contradicted": "contradicted",
    "badge_text_model": "holds model text",
    "badge_text_possibly_model": "may hold model text",
    "text_unstated": "Authorship not stated.",
    "text_unknown": "Authorship not known.",
    "text_model": "Holds text that a model wrote or changed.",
    "text_possibly_model": "May hold text that a model wrote or changed.",
    "declared": "The maintainers declare that a model wrote this text.",
    "contradicted": "Its sources appear to contradict this text.",
    "owner_human": "A person must write this section.",
    "owner_model_outline": "A person must write its limits, guarantees and defaults.",
    "owner_model_draft": "A model may draft this section for a person to review.",
    "owner_unmeasured": "No rule says who may write this section.",
    "owner_record_unreadable": "Who may write this section is not known.",
    "owner_exempt": "A person or a model may write this section.",
    "why_pinned": "The maintainers have reserved it for people, whatever a model's drafts say.",
    "why_exempt": "The maintainers have declared it exempt, as they would a changelog.",
    "why_unmeasured": "Nobody has measured whether a model's drafts of it agree.",
    "why_record_unreadable": "This build could not read the record that would give its verdict.",
    "why_too_few": "Too few of a model's drafts were usable to measure it.",
    "why_inherited": "It was added under “{parent}”, and shares that section's verdict.",
    "why_kept": "An earlier measurement set this verdict, and nobody has released it.",
    "why_unsourced": "It states things that the code cannot decide.",
    "why_open": "A model's trial drafts found questions that its sources leave open.",
    "why_divergent": "A model's trial drafts made different claims.",
    "why_human": "A model's trial drafts differed too much.",
    "why_model_outline": "A model's trial drafts agreed in outline, but not in full.",
    "why_model_draft": "A model's trial drafts agreed. Agreement is not proof of truth.",
    "why_contradicted": "A model found the contradiction, and nobody has dismissed it.",
    "score": "Stability score (how alike the drafts are): {score} out of 1.",
    "samples": "Drafts compared: {samples}.",
    "stale": "What it was measured from has changed since, so the verdict may be out of date.",
    "unreadable": "This build could not read its sources, so the verdict may be out of date.",
    "narrowed": "The model saw only the most relevant parts of its sources.",
    "no_drafts": "Its record holds no drafts: only git history and declarations guard it.",
    "traced": "Checked against the code: {count} of {total} statements borne out.",
    "traced_in_part": "Statements that the code still bears out: {count}. A new check is due.",
    "why_traced": "A model looked up the code behind each statement. Models can err.",
    "why_traced_in_part": "The text or its code has changed, or part of it was never checked.",
    "traced_in": "Checked against: {sources}",
    "unsourced_quote": "The code cannot decide: “{text}”",
    "sealed": "It is sealed: every change needs a person's approval.",
    "checks": "Checks: {tally}.",
    "check": "Check {state}: {assertion}",
    "check_passed": "passed",
    "check_failed": "failed",
    "check_unstable": "unstable",
    "check_outdated": "outdated",
    "check_unjudged": "not yet judged",
    "check_doubtful": "{state} (doubtful)",
    "contact": "Contact: {contact}",
    "approved": "Approved by {by}.",
    "approval_reason": "Reason for approval: {reason}",
    "approval_lapsed": "Changed since it was last approved.",
    "approval_awaited": "Awaiting approval.",
    "open_question": "Open question: {question}",
    "divergent": "The drafts differ on: {claim}",
    "contradiction": "It says “{text}”, but {source} has “{source_text}”.",
    **{f"caution_{name}": text for name, text in CAUTIONS.items()},
    "overview_coverage": "{covered} of {total} sections are measured, pinned or exempt.",
    "overview_contradicted": "Contradicted by their sources: {count}",
    "overview_stale": "Stale: {count}",
    "overview_unreadable": "Sources not read in this build: {count}",
    "overview_record_unreadable": "Record not read in this build: {count}",
    "overview_waiting": "Awaiting approval: {count}",
    "overview_top": "Top of the page",
}


def read_labels(value: Any) -> Mapping[str, str]:
    """Check the `labels` option, and fill in the built-in labels that it leaves out."""
    return LABELS | values.read_keys(value, {name: _reader(text) for name, text in LABELS.items()})


def _reader(default: str) -> values.Reader[str]:
    """Make the reader of one label, which may use only the fields that its default has."""
    allowed = _fields(default)
    if not allowed:
        return values.text

    def read(value: Any) -> str:
        try:
            fits = _fields(values.text(value)) <= allowed
        except ValueError:
            fits = False
        if not fits:
            names = ", ".join(sorted(f"{{{name}}}" for name, _, _ in allowed))
            raise StabilityError(f"its only braces may be those of {names}.")
        return values.text(value)

    return read


def _fields(label: str) -> set[tuple[str, str | None, str | None]]:
    """List a label's `{fields}`, each as its name, format and conversion."""
    parts = Formatter().parse(label)
    return {(name, spec, conversion) for _, name, spec, conversion in parts if name is not None}
