"""What `check --base` reports of a branch, as it is and as it will land."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.changes import Change, guard_of
from draft_stability.gate.comparison.sides import sentences_of
from draft_stability.gate.comparison.sources import SourceChanges
from draft_stability.gate.comparison.steps import WORDS, Step, is_within, word_counts
from draft_stability.gate.provenance import ModelText, as_reported, text_findings
from draft_stability.gate.review import Review, review, with_fail_on
from draft_stability.history.agents import AgentCommit, coming_squash
from draft_stability.model.findings import (
    Finding,
    command_for,
    in_a_line,
    reported_once,
    with_reason,
)
from draft_stability.model.form import Kind
from draft_stability.model.page import SectionKey
from draft_stability.model.verdicts import Verdict
from draft_stability.util.errors import Remedy

_ADVICE = "Move the change to a pull request that no agent signs, or have a person sign it off: {}"
# A rewrite may drop this many words more than twice what it writes. More is a deletion.
_SLACK = 3


def change_reports(branch: Branch, gate: Review) -> list[Finding]:
    """Report what has changed since the base, beyond what the gate has found."""
    old, new = branch.comparison.old.site, branch.comparison.new.site
    reports = [
        *(_text_reports(branch, gate.model_texts) if old.pages else ()),
        *(change.report for change in branch.changes if change.report),
        *SourceChanges(branch, gate.statuses).notices(),
        *_overrides(branch),
        *_landing_reports(branch, gate),
        *_blind_spots(branch),  # last, once the others have read what they need
    ]
    # The base's `fail_on` counts too, or one change could drop the option and edit the page.
    return with_fail_on(dict.fromkeys(reports), old.options, new.options)


def _blind_spots(branch: Branch) -> Iterator[Finding]:
    """Say what could not be read of the site's earlier states."""
    config_file = branch.comparison.new.site.paths.config_file
    if absent := ", ".join(branch.comparison.old.site.read_without):
        message = (
            f"The base was read without {absent}, which is not installed or is no longer an "
            "option. Changes to what that did were not seen."
        )
        yield Finding.of(Code.BASE_INCOMPLETE, config_file, 1, message)
    for cause in branch.unreadable.values():
        message = f"An agent's part in this branch may be missed: {cause}"
        yield Finding.of(Code.UNTRACED, config_file, 1, message)


def _landing_reports(branch: Branch, gate: Review) -> Iterator[Finding]:
    """Run the gate on the branch as one commit, and report the text that only then fails."""
    site, base = branch.comparison.new.site, branch.base
    squash = coming_squash(base.repository, base.commit, site.options)
    if squash is None:
        return
    reported = {
        (text.status.section.key, number)
        for text in gate.baseline.remaining(gate.model_texts)
        for number in text.sentences
        if not text.origin.notice
    }
    landed = review(site, squash=squash)
    fresh = []
    for text in landed.baseline.remaining(landed.model_texts):
        key = text.status.section.key
        if numbers := tuple(n for n in text.sentences if (key, n) not in reported):
            fresh.append(replace(text, sentences=numbers))
    for finding in with_fail_on(text_findings(fresh), site.options):
        if not finding.notice:
            yield replace(
                finding,
                code=Code.SQUASHED_MODEL_TEXT,
                statement="This project squashes, and a squash does not show who wrote what. An "
                "agent signed part of this branch, so once it lands this protected text will fail "
                "a strict build, whoever wrote it" + ("" if finding.excerpt else "."),
                commit=squash.signed.name,
                evidence=squash.signed.description,
                signature=squash.signed.credit,
                remedy=Remedy(_ADVICE, finding.remedy.commands),
            )


def _overrides(branch: Branch) -> Iterator[Finding]:
    """Report each decision that an agent's commit made in a person's place."""
    remedy = Remedy("Only a person may do that: take it out of the agent's commit.")
    for change in branch.changes:
        fails_anyway = change.report and not change.report.notice
        if change.needs_person and not (change.act.is_of_text or fails_anyway):
            for agent, _ in branch.agents_behind(change)[-1:]:
                yield _accusation(Code.AGENT_OVERRIDE, change, agent, remedy)


def _text_reports(branch: Branch, model_texts: Iterable[ModelText]) -> Iterator[Finding]:
    """Report each change to protected text. One in a file that several pages show is told once."""
    texts: dict[SectionKey, list[ModelText]] = defaultdict(list)
    for found in model_texts:
        if not found.origin.notice:
            texts[found.status.section.key].append(found)
    by_cause: dict[Hashable, list[Finding]] = defaultdict(list)
    for change in branch.changes:
        if change.act.is_of_text and _is_worth_telling(change):
            status = change.status
            reported = as_reported(texts[status.section.key])
            # A report of an older commit's words does not tell the reviewer of this change.
            told = [
                own for own in reported if not own.origin.agent or branch.holds(own.origin.name)
            ]
            for report in _edit_reports(change, branch, told):
                cause = report.code, report.quote, status.page.includes or status.section.key
                by_cause[cause].append(report)
    return map(reported_once, by_cause.values())


def _is_worth_telling(change: Change) -> bool:
    """Say whether a change needs a person and breaks no seal, or corrects a HUMAN section."""
    now, is_human = change.now, guard_of(change.was, change.now).verdict is Verdict.HUMAN
    is_unapproved = now is not None and not now.approval
    if is_human:
        return change.needs_person or is_unapproved
    return change.needs_person and not (is_unapproved and change.status.settings.sealed)


def _edit_reports(change: Change, branch: Branch, texts: Sequence[ModelText]) -> Iterator[Finding]:
    """Give a finding for each agent's part in a change, and a notice for the rest."""
    shares = branch.agents_behind(change) if change.needs_person else []
    for agent, steps in shares:
        if part := _unreported(change, steps, texts):
            yield _accusation(Code.MODEL_EDIT, part, agent, _remedy(change, branch))
    by_agents = [step for _, steps in shares for step in steps]
    rest = [step for step in change.steps if not is_within(step, by_agents)]
    sides = branch.comparison.old, branch.comparison.new
    fails = any(Code.PROTECTED_CHANGED.value in side.site.options.fail_on for side in sides)
    # As a notice, `protection-released` says that a section was removed.
    is_told = (change.now or fails) and (rest or not shares)
    if is_told and (part := _unreported(change, rest, texts)):
        remedy = _remedy(change, branch) if fails else Remedy()
        yield part.finding(Code.PROTECTED_CHANGED, change.outcome, remedy, quote=_quote(part))


def _quote(change: Change) -> str:
    return change.detail or in_a_line(change.edits)


def _accusation(code: Code, change: Change, agent: AgentCommit, remedy: Remedy) -> Finding:
    deed = f"{change.act.did} {change.subject}" + (change.detail and f": {change.detail}")
    statement = f"An agent {'' if agent.certain else 'may have '}{deed}."
    report = change.finding(code, statement, remedy, quote=_quote(change), commit=agent.name)
    return replace(report, agent=agent.agent, evidence=agent.description, signature=agent.credit)


def _remedy(change: Change, branch: Branch) -> Remedy:
    if change.now:
        return with_reason("Undo that, or have a person sign it off", change.now.command("approve"))
    assert change.path
    command = command_for("forget", change.path, change.status.section.id)
    if not change.status.entry.in_force:  # so only the base still knows the section
        command = command.plus("--base", branch.base.commit[:12])
    return with_reason("Restore it, or have a person run", command)


def _unreported(change: Change, steps: Sequence[Step], texts: Sequence[ModelText]) -> Change | None:
    """Narrow a change to some of its steps, less what is reported as model text already."""
    if not change.steps:
        return change
    at_base = set(sentences_of(change.was).values())
    written: set[str] = set()
    cut: set[str] = set()
    for found in texts:
        for number in found.sentences:
            if (sentence := found.prose.sentence(number).text) not in at_base:
                written.update(word_counts(sentence))
                cut.update(*(word_counts(old) for old, _ in found.matches[number].swaps))
    left = [part for step in steps if (part := _beyond(step, written, cut))]
    return replace(change, steps=tuple(left)) if left else None


def _beyond(step: Step, written: set[str], cut: set[str]) -> Step | None:
    """Give the part of a step that the words reported as written and as cut do not show."""
    swaps_more = all(any(token.kind not in WORDS for token in side) for side in step)
    if swaps_more or not written:  # no quote shows that one link or image took another's place
        return step
    is_cut = all(
        token.kind in WORDS and cut.issuperset(word_counts(token.text)) for token in step.old
    )
    if not any(token.kind in WORDS for token in step.new):
        return None if is_cut and not step.new else step
    unshown = [
        index
        for index, token in enumerate(step.new)
        if token.kind not in (Kind.LINK, Kind.BOX)
        and not written.issuperset(word_counts(token.text))
    ]
    if unshown:
        return Step(step.old, step.new[unshown[0] : unshown[-1] + 1])
    is_rewrite = len(step.old) <= 2 * len(step.new) + _SLACK or is_cut
    return None if is_rewrite else Step(step.old, ())
