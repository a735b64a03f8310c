"""Findings about records, rules and approvals, as opposed to a section's text."""

from collections import Counter
from collections.abc import Iterator

from draft_stability.files import shown
from draft_stability.findings import Code, Finding, command_for
from draft_stability.gate.ownership import Basis, Standing, Standings
from draft_stability.records.ledger import Ledger
from draft_stability.site import Site
from draft_stability.verdicts import Verdict


def record_findings(site: Site, ledger: Ledger) -> Iterator[Finding]:
    yield from map(Finding.unreadable, ledger.errors)
    yield from _orphans(site, ledger)
    yield from _followed(site, ledger)
    if not ledger.errors:
        yield from _missing_drafts(ledger)
    for path, protects in ledger.stray_files.items():
        message = (
            "This comment record fits no page. Name it '<page stem>.record.md' beside its page, "
            "or delete it."
        )
        yield Finding(Code.RECORD_ORPHANED, path, 1, message, notice=not protects)


def _orphans(site: Site, ledger: Ledger) -> Iterator[Finding]:
    for filed in ledger.orphans:
        if verdict := filed.entry.verdict:
            gone = "heading" if filed.page in site.pages else "page"
            message = (
                f"The {verdict.short} section '{filed.entry.title or filed.id}' of {filed.page} "
                f"has a record, but its {gone} is gone and could not be followed. Restore it, or: "
                f"{command_for('forget', site.docs_dir / filed.page, filed.id)} --reason TEXT"
            )
            notice = not verdict.protected
            yield Finding(Code.RECORD_ORPHANED, filed.path, filed.line, message, filed.id, notice)


def _followed(site: Site, ledger: Ledger) -> Iterator[Finding]:
    for section in site.sections():
        filed = ledger.entries.get(section.key)
        if filed and filed.entry.verdict and filed.key != section.key:
            message = (
                f"The record of {filed.page}#{filed.id} was followed to '{section.name}'. "
                "To store that, run: draft-stability follow"
            )
            yield section.finding(Code.RECORD_FOLLOWED, message, notice=True)


def _missing_drafts(ledger: Ledger) -> Iterator[Finding]:
    store = ledger.store
    for page, record in store.records.items():
        named = {name for entry in record.sections.values() for name in entry.all_drafts}
        if missing := named - store.drafts_by_digest.keys():
            message = (
                f"{len(missing)} of the drafts that this record names are missing or altered, so "
                f"their text cannot be recognised. Restore {shown(store.drafts_path(page))}."
            )
            yield Finding(Code.DRAFTS_MISSING, store.record_path(page), 1, message)


def comment_record_notices(ledger: Ledger, standings: Standings) -> Iterator[Finding]:
    guarded = Counter(
        (filed.path, filed.line)
        for key, filed in ledger.comment_entries.items()
        if standings[key].basis is Basis.COMMENT and standings[key].verdict.protected
    )
    for (path, line), count in guarded.items():
        message = (
            f"A comment record holds no drafts, so only git history and declarations guard "
            f"{count} of its sections. Use `draft-stability import` to keep drafts too."
        )
        yield Finding(Code.COMMENT_RECORD, path, line, message, notice=True)


def rule_findings(site: Site) -> Iterator[Finding]:
    for rule in site.options.rules:
        if any(map(rule.covers, site.pages)):
            continue
        suffixes = {page.path.suffix for page in site.pages.values()}
        on_disk = (path for path in site.docs_dir.rglob("*") if path.suffix in suffixes)
        if any(rule.covers(path.relative_to(site.docs_dir).as_posix()) for path in on_disk):
            continue  # a draft, or another language's page
        message = (
            f"The rule '{rule.match}' matches no page. Globs start at the docs folder, "
            f"{shown(site.docs_dir)}, and are case-sensitive."
        )
        # A misspelt pin leaves its pages unguarded, which must not pass.
        pins = rule.keys.get("owner") == "human"
        line = site.config_line(rule.match)
        yield Finding(Code.RULE_UNMATCHED, site.config_file, line, message, notice=not pins)


def awaiting_approval(site: Site, standings: Standings) -> list[Standing]:
    candidates = standings.values() if site.options.require_approval else ()
    return [s for s in candidates if s.verdict is Verdict.MODEL_DRAFT and not s.approval]


def approval_finding(site: Site, standing: Standing) -> Finding:
    section, lapsed = standing.section, standing.entry.approval
    state = f"has changed since {lapsed.by} approved it" if lapsed else "has no approval"
    command = command_for("approve", site.pages[section.page].path, section.id)
    message = (
        f"The MODEL-DRAFT section '{section.name}' {state}. "
        f"Review it, then: {command} --by NAME --reason TEXT"
    )
    return section.finding(Code.APPROVAL_REQUIRED, message)


def baseline_notices(ledger: Ledger, unused: int) -> Iterator[Finding]:
    if unused:
        message = (
            f"{unused} of the baseline's entries no longer apply. "
            "To drop them, run: draft-stability baseline --prune"
        )
        yield Finding(Code.BASELINE_UNUSED, ledger.store.baseline_path, 1, message, notice=True)


def staleness_findings(site: Site, standings: Standings) -> Iterator[Finding]:
    for standing in standings.values():
        section, entry = standing.section, standing.entry
        page = site.pages[section.page].path
        if standing.stale:
            message = (
                f"The measurement of '{section.name}' is stale: its {' and '.join(standing.stale)} "
                f"changed. Run: {command_for('measure', page)}"
            )
            yield section.finding(Code.STALE, message, notice=not site.options.fail_on_stale)
        if entry.drifted_from is not None and standing.basis is Basis.RECORD:
            message = (
                f"Drift in the sources of '{section.name}': its score fell from "
                f"{entry.drifted_from:.2f} to {entry.stability or 0:.2f} when they changed. "
                f"See: {command_for('explain', page, section.id)}"
            )
            yield section.finding(Code.DRIFT, message, notice=True)
