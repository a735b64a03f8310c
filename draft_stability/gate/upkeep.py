"""Reports that need no evidence of a model: on records, rules, contradictions and unseen text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.config.rules import Rule, Settings
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses
from draft_stability.model.findings import (
    Finding,
    Remedy,
    command_for,
    run_this,
    section_called,
    shell_path,
    shortened,
    sign_off,
    title_called,
)
from draft_stability.model.locate import Locator
from draft_stability.model.page import Pages, sections_of
from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.site_records import SiteRecords
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.files import shown


def record_findings(paths: Paths, pages: Pages, records: SiteRecords) -> Iterator[Finding]:
    """Report records that are unreadable, orphaned, moved or short of their drafts."""
    yield from map(Finding.unreadable, records.errors)
    yield from _orphans(paths, pages, records)
    yield from _followed(pages, records)
    if not records.errors:
        yield from _missing_drafts(records)
    for path, protects in records.stray_files.items():
        statement = "This comment record fits no page."
        remedy = Remedy("Name it '<page stem>.record.md' beside its page, or delete it.")
        yield Finding(Code.RECORD_ORPHANED, path, 1, statement, notice=not protects, remedy=remedy)


def _orphans(paths: Paths, pages: Pages, records: SiteRecords) -> Iterator[Finding]:
    for stored in records.orphans:
        if verdict := stored.entry.verdict:
            gone = "heading" if stored.page in pages else "page"
            command = command_for("forget", paths.file_of(stored.page), stored.id)
            yield Finding(
                Code.RECORD_ORPHANED,
                stored.path,
                stored.line,
                f"The {section_called(stored.entry.title, verdict.short)} of {stored.page} "
                f"has a record, but its {gone} is gone and could not be followed.",
                stored.id,
                notice=not verdict.protected,
                remedy=run_this("Restore it, or", f"{command} --reason TEXT"),
            )


def _followed(pages: Pages, records: SiteRecords) -> Iterator[Finding]:
    for section in sections_of(pages):
        stored = records.entries.get(section.key)
        if stored and stored.entry.verdict and stored.key != section.key:
            now = title_called(section.title)
            statement = f"The record of {stored.page}#{stored.id} was followed to {now}."
            report = section.finding(Code.RECORD_FOLLOWED, statement, notice=True)
            yield replace(report, remedy=run_this("To store that, run", "draft-stability follow"))


def _missing_drafts(records: SiteRecords) -> Iterator[Finding]:
    store = records.store
    for page, record in store.records.items():
        named = {name for entry in record.sections.values() for name in entry.all_drafts}
        if missing := named - store.draft_digests:
            message = (
                f"{len(missing)} of the drafts that this record names are missing or altered, so "
                f"their text cannot be recognised. Restore {shown(store.drafts_path(page))}."
            )
            yield Finding(Code.DRAFTS_MISSING, store.record_path(page), 1, message)


def comment_record_notices(records: SiteRecords, statuses: Statuses) -> Iterator[Finding]:
    """Report each comment record that protects a section, since it holds no drafts."""
    guarded = Counter(
        (stored.path, stored.line, statuses[key].page.path)
        for key, stored in records.comment_entries.items()
        if statuses[key].basis is Basis.COMMENT and statuses[key].verdict.protected
    )
    for (path, line, page), count in guarded.items():
        statement = (
            f"A comment record holds no drafts, so only git history and declarations guard "
            f"{count} of its sections."
        )
        command = f"draft-stability import FIXTURE --page {shell_path(page)}"
        remedy = run_this("To keep drafts too, run", command)
        yield Finding(Code.COMMENT_RECORD, path, line, statement, notice=True, remedy=remedy)


def rule_findings(paths: Paths, pages: Pages, rules: Sequence[Rule]) -> Iterator[Finding]:
    """Report each rule that matches no page."""
    for rule in rules:
        if any(map(rule.covers, pages)):
            continue
        suffixes = {page.path.suffix for page in pages.values()}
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


def awaiting_approval(statuses: Statuses, options: Options) -> list[SectionStatus]:
    """List the sections that `require_approval` holds up."""
    candidates = statuses.values() if options.require_approval else ()
    return [s for s in candidates if s.verdict is Verdict.MODEL_DRAFT and not s.approval]


def approval_finding(status: SectionStatus) -> Finding:
    """Report that a MODEL-DRAFT section has no current approval."""
    section, lapsed = status.section, status.entry.approval
    state = f"has changed since {lapsed.by} approved it" if lapsed else "has no approval"
    statement = f"The {section_called(section.title, 'MODEL-DRAFT')} {state}."
    remedy = sign_off("Review it, then", status.command("approve"))
    return replace(section.finding(Code.APPROVAL_REQUIRED, statement), remedy=remedy)


def baseline_notices(records: SiteRecords, unused: int) -> Iterator[Finding]:
    """Report that entries of the baseline no longer apply, if any do not."""
    if unused:
        yield Finding(
            Code.BASELINE_UNUSED,
            records.store.baseline_path,
            1,
            f"{unused} of the baseline's entries no longer apply.",
            notice=True,
            remedy=run_this("To drop them, run", "draft-stability baseline --prune"),
        )


def staleness_findings(statuses: Statuses, fail_on_stale: bool) -> Iterator[Finding]:
    """Report each measurement that is stale or cannot be checked, or whose score has drifted."""
    for status in statuses.values():
        section, entry = status.section, status.entry
        if status.sources_unreadable:
            statement = (
                f"The sources of {title_called(section.title)} cannot be read here, so its "
                "measurement cannot be checked."
            )
            report = section.finding(Code.STALE, statement, notice=not fail_on_stale)
            advice = "Build where git tracks the files that `sources` names, or correct that key."
            yield replace(report, remedy=Remedy(advice))
        if changed := status.changed_inputs:
            statement = (
                f"The measurement of {title_called(section.title)} is stale: "
                f"its {' and '.join(changed)} changed."
            )
            report = section.finding(Code.STALE, statement, notice=not fail_on_stale)
            yield replace(report, remedy=run_this("Run", command_for("measure", status.page.path)))
        if entry.drifted_from is not None and status.basis is Basis.RECORD:
            statement = (
                f"Drift in the sources of {title_called(section.title)}: its score fell from "
                f"{entry.drifted_from:.2f} to {entry.stability or 0:.2f} when they changed."
            )
            report = section.finding(Code.DRIFT, statement, notice=True)
            yield replace(report, remedy=run_this("See", status.command("explain")))


def unseen_reports(statuses: Statuses) -> Iterator[Finding]:
    """Report protected text that the host could not get, or that readers get in translation."""
    translated = (it for it in statuses.values() if it.section.is_translated and it.is_protected)
    for status in {it.page.name: it for it in reversed(list(translated))}.values():
        message = (
            f"The {section_called(status.section.title)} is shown in translation, and only its "
            "original is traced. `check --base` sees changes to the translation."
        )
        yield status.section.finding(Code.UNTRACED, message, notice=True)
    pages = {status.page.name: status.page for status in statuses.values() if status.page.missing}
    for page in pages.values():
        for line, cause in page.missing:
            above = [it for it in page.sections if it.path == page.path and it.line <= line]
            suspects = (statuses[section.key] for section in above[-1:] or page.sections)
            if guarded := next((it for it in suspects if it.is_protected), None):
                message = f"Protected text is missing, so it cannot be checked: {cause}"
                yield Finding(Code.TEXT_MISSING, page.path, line or 1, message, guarded.section.id)


def base_notices(base: Site, site: Site) -> Iterator[Finding]:
    """Say what the base had to be read without."""
    if base.read_without:
        message = (
            f"The base was read without {', '.join(base.read_without)}, which is not installed. "
            "Changes to what that put on its pages were not seen."
        )
        yield Finding(Code.BASE_INCOMPLETE, site.paths.config_file, 1, message, notice=True)


_QUOTE_LENGTH = 200


def contradiction_notices(statuses: Statuses, paths: Paths) -> Iterator[Finding]:
    """Report each contradiction that stands, at the statement's own line."""
    locator = Locator()
    for status in statuses.values():
        for standing in status.contradicted:
            found = standing.statement
            source = f"{shown(paths.root / standing.source)}:{standing.source_line}"
            if standing.source == ANSWERS:
                against = "a person's answer says otherwise"
            elif found.source_text:
                against = f"{source} has `{shortened(found.source_text, _QUOTE_LENGTH)}`"
            else:
                against = f"see {source}"
            statement = (
                f"The {section_called(status.section.title)} says "
                f'"{shortened(found.text, _QUOTE_LENGTH)}" But {against}.'
            )
            if found.fix:
                statement += f' A model proposes: "{shortened(found.fix, _QUOTE_LENGTH)}"'
            command = f"{status.command('dismiss')} --reason TEXT"
            yield Finding(
                Code.CONTRADICTED,
                *locator.find_quote(status.page, status.section, standing.quote),
                statement,
                status.section.id,
                notice=True,
                quote=found.text,
                remedy=run_this("Correct one of them, or if this is a false alarm", command),
            )
