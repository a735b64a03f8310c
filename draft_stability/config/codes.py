"""Every code that the gate reports. The manual's table is made from these."""

import re
from enum import Enum
from typing import NamedTuple


class Severity(NamedTuple):
    """Whether a code's reports are notices as a rule, and how the manual says so."""

    is_notice: bool
    text: str


_FINDING = Severity(False, "finding")
_NOTICE = Severity(True, "notice")
_BASE_FINDING = Severity(False, "finding, with `--base`")
_BASE_NOTICE = Severity(True, "notice, with `--base`")


class Code(Enum):
    """A code, its severity, its cause, and what to do about it.

    The texts are Markdown, with links from `docs/reference/`.
    """

    _value_: str
    severity: Severity
    cause: str
    advice: str

    def __new__(cls, value: str, severity: Severity, cause: str, advice: str) -> "Code":
        """Make a member whose value is its code alone."""
        member = object.__new__(cls)
        member._value_ = value
        member.severity, member.cause, member.advice = severity, cause, advice
        return member

    MODEL_TEXT = (
        "model-text",
        _FINDING,
        "A HUMAN section holds text from a recorded draft or [an agent's commit](../history.md).",
        "Undo or rewrite it, or `approve` the section.",
    )
    MODEL_BINDING_SENTENCE = (
        "model-binding-sentence",
        _FINDING,
        "A model wrote a limit, guarantee or default in a MODEL-OUTLINE section, or a statement "
        "for which [`verify`](../verifying.md) found no source.",
        "Rewrite or delete that sentence, or `approve` the section.",
    )
    DECLARED_MODEL_TEXT = (
        "declared-model-text",
        _FINDING,
        "`written_by: model` covers text that a person must write.",
        "Rewrite it and remove the declaration, or `approve` the section.",
    )
    SQUASHED_MODEL_TEXT = (
        "squashed-model-text",
        Severity(False, "finding; notice with `squashes: notice`"),
        "Text that a person must write comes from a person's squash with an agent's signature. "
        "With `--base`, it will once the branch is squashed.",
        "`approve` the section, or change it in a pull request that no agent signs.",
    )
    SEAL_BROKEN = (
        "seal-broken",
        _FINDING,
        "A [sealed](../ownership.md#seals) section has no approval, or differs from it.",
        "`explain` shows what changed. Undo that, or have a person `approve` the section.",
    )
    UNTRACED = (
        "untraced",
        _NOTICE,
        "A protected section holds [text with no history in git](../history.md#untraced-text).",
        "Set `sealed: true` for the page, and `approve` it.",
    )
    TEXT_MISSING = (
        "text-missing",
        _FINDING,
        "The host [could not get the text](../hosts.md#text-that-is-missing) that a protected "
        "section takes from a module or a file.",
        "Install the module or restore the file.",
    )
    APPROVAL_REQUIRED = (
        "approval-required",
        _FINDING,
        "`require_approval` is on, and a MODEL-DRAFT section has no current approval.",
        "Review it, then `approve` it.",
    )
    CHECK_FAILED = (
        "check-failed",
        _FINDING,
        "A [check](../checks.md#states) failed in every wording, with a margin of 1 or more.",
        "Mend the text and run `judge`, or `approve` the section.",
    )
    CHECK_UNCERTAIN = (
        "check-uncertain",
        _NOTICE,
        "A check is unstable or borderline, its judge is insensitive, or it failed on an approved "
        "section.",
        "Run `explain`. Make the check or the text plainer.",
    )
    CHECK_OUTDATED = (
        "check-outdated",
        _NOTICE,
        "A check has no result for the section's present text.",
        "Run `judge`.",
    )
    STALE = (
        "stale",
        _NOTICE,
        "The sources, brief, prompt, model or its settings changed after the measurement. Or the "
        "sources cannot be read here, so the measurement cannot be checked.",
        "Run `measure`, or build where the sources are.",
    )
    CONTRADICTED = (
        "contradicted",
        _NOTICE,
        "[`verify`](../verifying.md) found a statement false. It and its code still stand.",
        "Correct the page or the code. If it is a false alarm, `dismiss` it.",
    )
    SOURCE_CHANGED = (
        "source-changed",
        _BASE_NOTICE,
        "[Code](../verifying.md#when-code-changes) that a statement cites or a section names "
        "changed.",
        "Correct the text, or run `verify --base` to check it against the new code.",
    )
    DRIFT = (
        "drift",
        _NOTICE,
        "The score fell when the sources changed.",
        "Run `explain`, and settle what the sources now leave open.",
    )
    GENERATED = (
        "generated",
        _NOTICE,
        "`generate` measured sections in this build.",
        "Commit the records.",
    )
    GENERATION_FAILED = (
        "generation-failed",
        Severity(True, "notice if the backend failed, else finding"),
        "`generate` could not measure.",
        "Mend the backend, or the `sources` glob that the message names.",
    )
    PIN_INVALID = (
        "pin-invalid",
        Severity(False, "finding; notice if only its place is unclear"),
        "A pin is malformed, has an unknown key or value, or stands just above a heading.",
        "Correct the pin, and put it just under its heading.",
    )
    RULE_UNMATCHED = (
        "rule-unmatched",
        Severity(False, "finding if the rule has `owner: human` or `sealed`, else notice"),
        "A rule matches no page.",
        "Correct the glob or remove the rule.",
    )
    RECORD_UNREADABLE = (
        "record-unreadable",
        _FINDING,
        "A record, a drafts file or the baseline is corrupt, has a merge conflict, breaks the "
        "schema or has a newer format.",
        "After a merge, run `resolve`. Otherwise repair or restore it, or upgrade. No other "
        "command changes records until then.",
    )
    RECORD_ORPHANED = (
        "record-orphaned",
        Severity(False, "finding if the record protects anything, else notice"),
        "A record's heading or page is gone, or a comment record fits no page.",
        "Restore the heading or `forget` it. Name a stray comment record after its page, as in "
        "`guide.record.md`, or delete it.",
    )
    RECORD_FOLLOWED = (
        "record-followed",
        _NOTICE,
        "A record was followed after a rename or move.",
        "Run `follow`.",
    )
    DRAFTS_MISSING = (
        "drafts-missing",
        _FINDING,
        "Drafts that a record names are missing or altered.",
        "Restore the drafts file.",
    )
    COMMENT_RECORD = (
        "comment-record",
        _NOTICE,
        "A section is protected by a comment record, which holds no drafts.",
        "`import` its drafts.",
    )
    HISTORY_INCOMPLETE = (
        "history-incomplete",
        _FINDING,
        "The clone is shallow, or its history cannot be read.",
        "[Fetch all of it](../history.md#missing-history), or set `git: false`.",
    )
    HISTORY_ABSENT = (
        "history-absent",
        _NOTICE,
        "There is no repository, or no git.",
        "Build from a clone, or set `git: false`.",
    )
    BASE_INCOMPLETE = (
        "base-incomplete",
        _BASE_NOTICE,
        "The base was read without a plugin, extension or theme that "
        "[is not installed](../hosts.md#text-that-is-missing), or an option that is gone.",
        "Review what that did for protected pages, and what has taken its place.",
    )
    BASELINE_UNUSED = (
        "baseline-unused",
        _NOTICE,
        "Entries of the baseline no longer apply.",
        "Run `baseline --prune`.",
    )
    MODEL_EDIT = (
        "model-edit",
        _BASE_FINDING,
        "An agent's commit changed a HUMAN section or a binding sentence, in a way that no other "
        "finding covers, such as a deletion.",
        "Undo the change, or have a person `approve` the section.",
    )
    PROTECTED_CHANGED = (
        "protected-changed",
        _BASE_NOTICE,
        "A HUMAN section or a binding sentence changed or went, and no agent can be shown to have "
        "done it.",
        "Check that a person wrote the change.",
    )
    AGENT_OVERRIDE = (
        "agent-override",
        _BASE_FINDING,
        "An agent's commit approves, answers, dismisses, forgets, releases, grows the baseline, or "
        "loosens the config or a pin.",
        "Take it out of the agent's commit. A person may make the same change in their own.",
    )
    PROTECTION_WEAKENED = (
        "protection-weakened",
        _BASE_FINDING,
        "The change [weakens a section's protection](../ci.md#changes-to-protection).",
        "Undo that. If it is meant, a person does what the finding says.",
    )
    PROTECTION_RELEASED = (
        "protection-released",
        _BASE_NOTICE,
        "The change gives up protection on purpose, or removes a protected section, a check or "
        "its result.",
        "Review the reason.",
    )
    APPROVAL_ADDED = (
        "approval-added",
        _BASE_NOTICE,
        "The change adds an approval.",
        "Confirm that the person named gave it.",
    )
    BASELINE_GREW = (
        "baseline-grew",
        _BASE_NOTICE,
        "The change adds to the baseline.",
        "Review the new entries.",
    )
    OPTION_LOOSENED = (
        "option-loosened",
        _BASE_NOTICE,
        "The change loosens an option of the gate.",
        "Review the config.",
    )
    FOR_REVIEW = (
        "for-review",
        Severity(True, "only in `report`"),
        "[A row of the report](../report.md) that is no concern of the gate, such as an open "
        "question. `fail_on` cannot name it.",
        "Do what the row says.",
    )


def without_links(markdown: str) -> str:
    """Give a code's cause or advice for use outside the manual, where its links lead nowhere."""
    return re.sub(r"\[([^\[\]]+)\]\([^()]+\)", r"\1", markdown)
