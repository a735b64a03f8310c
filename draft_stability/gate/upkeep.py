"""The rules that need no evidence of a model. `review.py` lists them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.config.rules import Settings, keys_for
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses
from draft_stability.model.findings import (
    Finding,
    command_for,
    section_called,
    shortened,
    target,
    title_called,
    with_reason,
)
from draft_stability.model.locate import Locator
from draft_stability.model.verdicts import Verdict
from draft_stability.records.order import swapped
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.errors import Command, Remedy, run_this
from draft_stability.util.files import shown


def unreadable_files(state: Assessment) -> Iterator[Finding]:
    """Report pins and records that cannot be read, or whose drafts are missing."""
    yield from (problem for page in state.site.pages.values() for problem in page.problems)
    yield from map(Finding.unreadable, state.records.errors)
    store = state.records.store
    for page, record in () if state.records.errors else store.records.items():
        if missing := record.all_drafts.difference(store.draft_digests):
            message = (
                f"{len(missing)} of the drafts that this record names are missing or altered, so "
                f"their text cannot be recognised. Restore {shown(store.drafts_path(page))}."
            )
            yield Finding.of(Code.DRAFTS_MISSING, store.record_path(page), 1, message)


def lost_sections(state: Assessment) -> Iterator[Finding]:
    """Report each verdict and each seal whose section is gone."""
    site = state.site
    for stored in state.records.orphans:
        entry, place = stored.entry, (stored.path, stored.line)
        forget = command_for("forget", site.paths.file_of(stored.page), stored.id)
        remedy = with_reason("Restore it, or say that this is meant", forget)
        if entry.verdict:
            message = (
                f"The {section_called(entry.title, entry.verdict.short)} of {stored.page} has a "
                f"record, but its {'heading' if stored.page in site.pages else 'page'} is gone "
                "and could not be followed."
            )
            notice = not entry.verdict.protected
            yield Finding.of(
                Code.RECORD_ORPHANED, *place, message, remedy, section=stored.id, notice=notice
            )
        by_rule = keys_for(site.options.rules, stored.page).get("sealed")
        if entry.approval and (entry.approval.sealed or by_rule):
            message = f"The {section_called(entry.title, 'sealed')} of {stored.page} is gone."
            yield Finding.of(Code.SEAL_BROKEN, *place, message, remedy, section=stored.id)


def followed_records(state: Assessment) -> Iterator[Finding]:
    """Report each verdict that is stored under a former name."""
    remedy = run_this("To store that, run", Command("follow"))
    for key, stored in state.records.entries.items():
        if stored.entry.verdict and stored.key != key and (status := state.statuses.get(key)):
            now = title_called(status.section.title)
            message = f"The record of {stored.page}#{stored.id} was followed to {now}."
            yield status.finding(Code.RECORD_FOLLOWED, message, remedy)


def comment_records(state: Assessment) -> Iterator[Finding]:
    """Report each comment record that fits no page, or that protects without drafts."""
    records, statuses = state.records, state.statuses
    for path, protects in records.stray_files.items():
        message = "This comment record fits no page."
        remedy = Remedy("Name it '<page stem>.record.md' beside its page, or delete it.")
        yield Finding.of(Code.RECORD_ORPHANED, path, 1, message, remedy, notice=not protects)
    guarded = Counter(
        (stored.path, stored.line, statuses[key].page.path)
        for key, stored in records.comment_entries.items()
        if statuses[key].basis is Basis.COMMENT and statuses[key].verdict.protected
    )
    for (path, line, page), count in guarded.items():
        message = (
            "A comment record holds no drafts, so only git history and declarations guard "
            f"{count} of its sections."
        )
        command = Command("import", ("FIXTURE", "--page", target(page)))
        remedy = run_this("To keep drafts too, run", command)
        yield Finding.of(Code.COMMENT_RECORD, path, line, message, remedy)


def broken_seals(state: Assessment) -> Iterator[Finding]:
    """Report each sealed section that is unapproved, changed or moved. No history is needed."""
    # The sections that one record orders on one page, by their ids in that record.
    ordered: dict[tuple[str, str], dict[str, SectionStatus]] = defaultdict(dict)
    for key, status in state.statuses.items():
        approval, sealed = status.entry.approval, status.settings.sealed
        if sealed and not approval:
            yield _broken(status, "has no approval", "Read it, then")
        elif move := _move(status, state):
            yield _broken(status, move)
        elif sealed and approval and not status.approval:
            yield _broken(status, f"has changed since {approval.by} approved it", explain=True)
        elif sealed:
            stored = state.records.entries[key]
            ordered[stored.page, status.page.name][stored.id] = status
    for (page, _), by_id in ordered.items():
        for below, above in swapped(state.records.store.records[page].orders, list(by_id)).items():
            title = title_called(by_id[above].section.title)
            yield _broken(by_id[below], f"has moved below {title}")


def unmatched_rules(state: Assessment) -> Iterator[Finding]:
    """Report each of the config's rules that matches no page."""
    paths, pages = state.site.paths, state.site.pages
    suffixes = {page.path.suffix for page in pages.values()}
    for rule in state.site.options.rules:
        if any(map(rule.covers, pages)):
            continue
        on_disk = (path for path in paths.docs_dir.rglob("*") if path.suffix in suffixes)
        if any(rule.covers(path.relative_to(paths.docs_dir).as_posix()) for path in on_disk):
            continue  # a page that this build leaves out, such as another language's
        message = (
            f"The rule '{rule.match}' matches no page. Globs start at the docs folder, "
            f"{shown(paths.docs_dir)}, and are case-sensitive."
        )
        # A misspelt glob leaves its pages unprotected, which must not pass.
        protects = Settings(**rule.keys).protects
        line = paths.config_line(rule.match)
        yield Finding(Code.RULE_UNMATCHED, paths.config_file, line, message, notice=not protects)


def stale_measurements(state: Assessment) -> Iterator[Finding]:
    """Report each measurement that is stale or cannot be checked, or whose score has drifted."""
    for status in state.statuses.values():
        title, entry = title_called(status.section.title), status.entry
        if status.sources_unreadable:
            what = "cannot be read here, so its measurement cannot be checked"
            advice = "Build where git tracks the files that `sources` names, or correct that key."
            yield status.finding(Code.STALE, f"The sources of {title} {what}.", Remedy(advice))
        if changed := " and ".join(status.changed_inputs):
            message = f"The measurement of {title} is stale: its {changed} changed."
            remedy = run_this("Run", command_for("measure", status.page.path))
            yield status.finding(Code.STALE, message, remedy)
        if entry.drifted_from is not None and status.basis is Basis.RECORD:
            message = (
                f"Drift in the sources of {title}: its score fell from "
                f"{entry.drifted_from:.2f} to {entry.stability or 0:.2f} when they changed."
            )
            yield status.finding(Code.DRIFT, message, run_this("See", status.command("explain")))


def unseen_text(state: Assessment) -> Iterator[Finding]:
    """Report protected text that the host could not get, or that readers get in translation."""
    for page in state.site.pages.values():
        protected = {s.id: s for s in page.sections if state.statuses[s.key].is_protected}
        if translated := next((s for s in protected.values() if s.is_translated), None):
            message = (
                f"The {section_called(translated.title)} is shown in translation, and only its "
                "original is traced. `check --base` sees changes to the translation."
            )
            yield state.statuses[translated.key].finding(Code.UNTRACED, message)
        for line, cause in page.missing:
            above = [s for s in page.sections if s.path == page.path and s.line <= line]
            if guarded := [s for s in above[-1:] or page.sections if s.id in protected]:
                message = f"Protected text is missing, so it cannot be checked: {cause}"
                yield Finding(Code.TEXT_MISSING, page.path, line or 1, message, guarded[0].id)


def contradictions(state: Assessment) -> Iterator[Finding]:
    """Report each contradiction that stands, at the statement's own line."""
    locator = Locator()
    for status in state.statuses.values():
        for standing in status.contradicted:
            found, section = standing.statement, status.section
            source = f"{shown(state.site.paths.root / standing.source)}:{standing.source_line}"
            if standing.source == ANSWERS:
                against = "a person's answer says otherwise"
            elif found.source_text:
                against = f"{source} has `{shortened(found.source_text)}`"
            else:
                against = f"see {source}"
            fix = f' A model proposes: "{shortened(found.fix)}"' if found.fix else ""
            said = f'The {section_called(section.title)} says "{shortened(found.text)}"'
            lead = "Correct one of them, or if this is a false alarm"
            yield Finding.of(
                Code.CONTRADICTED,
                *locator.find_quote(status.page, section, standing.quote),
                f"{said} But {against}.{fix}",
                with_reason(lead, status.command("dismiss")),
                section=section.id,
                quote=found.text,
            )


def missing_approvals(state: Assessment) -> Iterator[Finding]:
    """Report each MODEL-DRAFT section that has no current approval, if the site requires one."""
    for status in awaiting_approval(state.statuses, state.site.options):
        lapsed = status.entry.approval
        what = f"has changed since {lapsed.by} approved it" if lapsed else "has no approval"
        message = f"The {section_called(status.section.title, 'MODEL-DRAFT')} {what}."
        remedy = with_reason("Review it, then", status.command("approve"))
        item = status.section.key, "unapproved", status.text_digest
        yield status.finding(Code.APPROVAL_REQUIRED, message, remedy, baseline_item=item)


def awaiting_approval(statuses: Statuses, options: Options) -> list[SectionStatus]:
    """List the sections that `require_approval` holds up."""
    candidates = statuses.values() if options.require_approval else ()
    return [s for s in candidates if s.verdict is Verdict.MODEL_DRAFT and not s.approval]


def _move(status: SectionStatus, state: Assessment) -> str | None:
    """Say how a sealed section has left its place. Its page may be renamed, if it stays sealed."""
    entry, here, sealed = status.entry, status.page.name, status.settings.sealed
    if not entry.approval:
        return None
    stored_on = state.records.entries[status.section.key].page
    for origin in () if entry.moved_from == here else (entry.moved_from, stored_on):
        if origin and origin != here:
            by_rule = keys_for(state.site.options.rules, origin).get("sealed")
            remains = state.site.paths.file_of(origin).is_file()
            if (by_rule or entry.approval.sealed) if remains else (by_rule and not sealed):
                return f"has moved here from {origin}"
    above = state.statuses.get((here, entry.sealed_under))
    if above and above.settings.sealed and not sealed and status.section.parent != above.section.id:
        return f"has moved out from under {title_called(above.section.title)}"
    return None


def _broken(
    status: SectionStatus, what: str, lead: str = "Undo that, or", explain: bool = False
) -> Finding:
    remedy = with_reason(f"{lead} have a person sign it off", status.command("approve"))
    if explain:
        advice = "To see what changed, run `{}`. " + remedy.advice
        remedy = Remedy(advice, (status.command("explain"), *remedy.commands))
    message = f"The {section_called(status.section.title, 'sealed')} {what}."
    return status.finding(Code.SEAL_BROKEN, message, remedy)
