"""Running the gate for the pages, or the changed files, that a command names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from draft_stability.cli.loading import SITE_WIDE, has_deleted_pages, load_named, records_of
from draft_stability.config.codes import Code
from draft_stability.gate.review import Review, review
from draft_stability.model.findings import Finding
from draft_stability.model.page import Section
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.model.site import Site
from draft_stability.records.comment import is_record_file
from draft_stability.records.site_records import (
    SiteRecords,
)

_NO_HISTORY = (Code.HISTORY_ABSENT, Code.HISTORY_INCOMPLETE)


def review_named(given: Path | None, targets: Sequence[str]) -> tuple[Site, SiteRecords, Review]:
    """Run the gate on enough of a site to answer for some targets."""
    site = load_named(given, targets)
    records = records_of(site)
    result = review(site, records)
    if not site.is_whole and result.baseline.may_cover_moved_text:
        return review_named(given, ())
    return site, records, result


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
    if not files or any(decides) or has_deleted_pages(site.paths):
        return result
    shown = [section for section in site.sections() if files & {*site.pages[section.page].files}]
    return narrowed(result, site, shown)


def narrowed(result: Review, site: Site, sections: Collection[Section]) -> Review:
    """Keep what is about some sections, and whatever says that they could not be checked."""
    keys = {section.key for section in sections}
    pages = [site.pages[name] for name in {section.page for section in sections}]
    files = {
        *(path for page in pages for path in (page.path, *page.files)),
        *(result.store.record_path(page.name) for page in pages),
        *(page.path.with_name(f"{page.path.stem}.record.md") for page in pages),
        *(page.path.with_name("record.md") for page in pages),
    }
    others = (section for page in pages for section in page.sections if section.key not in keys)
    passed_over = {(section.path, section.id) for section in others}

    def is_kept(report: Finding) -> bool:
        if report.code is Code.RECORD_UNREADABLE and report.path not in files:
            return report.path.name.endswith(SITE_WIDE)
        is_ours = report.path in files and (report.path, report.section) not in passed_over
        return is_ours or report.code in _NO_HISTORY

    return replace(
        result,
        statuses={key: status for key, status in result.statuses.items() if key in keys},
        reports=list(filter(is_kept, result.reports)),
    )
