"""Verdicts and reports for the pages, and the change, that a command names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from draft_stability.cli.output import counted
from draft_stability.cli.targets import sections_at
from draft_stability.config.codes import Code
from draft_stability.gate.review import Review, review
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.hosts.some_pages import has_deleted_pages, load_some_pages
from draft_stability.model.findings import Finding
from draft_stability.model.page import Section
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.model.site import Site
from draft_stability.records.comment import is_record_file, record_files_in
from draft_stability.records.site_records import (
    SiteRecords,
    read_own_records,
    read_records,
    store_of,
)
from draft_stability.records.store import BASELINE_NAME, DRAFTS_SUFFIX

# The stored files that bear on every page.
_SITE_WIDE = (DRAFTS_SUFFIX, BASELINE_NAME)
_NO_HISTORY = (Code.HISTORY_ABSENT, Code.HISTORY_INCOMPLETE)


def site_and_records(given: Path | None, targets: Sequence[str]) -> tuple[Site, SiteRecords]:
    """Read the pages that are named, with all that is stored about them, or else the whole site."""
    site = _named_pages(given, targets) or load_site(given)
    if site.is_whole:
        return site, read_records(site.paths, site.pages)
    stored = (prefix + name for prefix, name, _ in store_of(site.paths, ()).files())
    site_wide = [name for name in stored if name.endswith(_SITE_WIDE)]
    return site, read_own_records(site.paths, site.pages, site_wide)


def reviewed(given: Path | None, targets: Sequence[str], ref: str | None) -> tuple[Site, Review]:
    """Run the gate on some pages or all, and with `ref`, add what has changed since then."""
    try:
        site, records = site_and_records(given, () if ref else targets)
    except NotEnabled:
        if ref and (switched_off := _switched_off_since(ref, given)):
            return switched_off
        raise
    sections = sections_at(site, targets)
    result = review(site, records)
    if not site.is_whole and result.baseline.may_cover_moved_text:
        site = load_site(given)
        result = review(site)
    if ref:
        result = _with_changes(site, result, ref)
    return site, _narrowed(result, site, sections) if targets else result


def review_of_change(site: Site, names: Sequence[str]) -> Review:
    """Run the gate, and keep what is about the pages that show some changed files.

    It takes the whole site, since only a page can say which files it includes.
    """
    files = {Path(name).resolve() for name in names}
    result = review(site)
    decides = (
        file == site.paths.config_file or RECORD_FOLDER in file.parts or is_record_file(file)
        for file in files
    )
    # A list of changed files leaves out those that were deleted.
    if any(decides) or has_deleted_pages(site.paths):
        return result
    shown = [section for section in site.sections() if files & {*site.pages[section.page].files}]
    return _narrowed(result, site, shown)


def _named_pages(given: Path | None, targets: Sequence[str]) -> Site | None:
    """Read the pages that are named, or give None unless each target is a whole page or folder."""
    files = [Path(target).resolve() for target in targets if target.strip()]
    if not (targets and len(files) == len(targets) and all(map(Path.exists, files))):
        return None
    site, _ = load_some_pages(find_config(given), Request(frozenset(files)))
    read = [page.files[0] for page in site.pages.values()]
    if set(files).difference(read, *(file.parents for file in read)):
        return None
    # Only the whole site shows which page a comment record's file is for.
    folders = {page.path.parent for page in site.pages.values()}
    return site if site.is_whole or not any(map(record_files_in, folders)) else None


def _narrowed(result: Review, site: Site, sections: Collection[Section]) -> Review:
    """Keep what is about some sections, and whatever says that they could not be checked."""
    keys = {section.key for section in sections}
    pages = [site.pages[name] for name in {section.page for section in sections}]
    files = {
        *(path for page in pages for path in (page.path, *page.files)),
        *(result.store.record_path(page.name) for page in pages),
        *(page.path.with_name(f"{page.path.stem}.record.md") for page in pages),
        *(page.path.with_name("record.md") for page in pages),
    }
    passed_over = {(it.path, it.id) for page in pages for it in page.sections if it.key not in keys}

    def is_kept(report: Finding) -> bool:
        if report.code is Code.RECORD_UNREADABLE and report.path not in files:
            return report.path.name.endswith(_SITE_WIDE)
        is_ours = report.path in files and (report.path, report.section) not in passed_over
        return is_ours or report.code in _NO_HISTORY

    return replace(
        result,
        statuses={key: status for key, status in result.statuses.items() if key in keys},
        reports=list(filter(is_kept, result.reports)),
    )


def _switched_off_since(ref: str, given: Path | None) -> tuple[Site, Review] | None:
    """Report that a change takes the gate away, unless the base had none either."""
    from draft_stability.hosts.earlier import branch_since

    site = load_site(given, Request(even_if_off=True))
    before = branch_since(ref, site).comparison.old.statuses
    if not before:
        return None
    lost = counted(sum(status.is_protected for status in before.values()), "protected section")
    message = (
        f"The change switches draft-stability off, for a site with {lost}. "
        "To leave on purpose, a person takes this check out of CI in the same change."
    )
    finding = Finding(Code.PROTECTION_WEAKENED, site.paths.config_file, 1, message)
    return site, replace(review(site), reports=[finding])


def _with_changes(site: Site, result: Review, ref: str) -> Review:
    # Only `--base` needs these, and they are slow to import.
    from draft_stability.gate.comparison.reports import change_reports
    from draft_stability.hosts.earlier import branch_since

    changes = change_reports(branch_since(ref, site), result)
    return replace(result, reports=[*result.reports, *changes])
