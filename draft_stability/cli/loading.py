"""Reading some pages of a site, and as many more as it takes to get the whole site's answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from draft_stability.cli.targets import file_named
from draft_stability.gate.assessment import Assessment, assess
from draft_stability.gate.ownership import Statuses
from draft_stability.gate.review import Review, review
from draft_stability.hosts.declaration import WHOLE_SITE, Request
from draft_stability.hosts.discovery import load_site
from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.records.comment import record_files
from draft_stability.records.follow import new_sections, pages_that_may_lose_to
from draft_stability.records.model import Record
from draft_stability.records.site_records import (
    SiteRecords,
    read_own_records,
    read_records,
    store_of,
)
from draft_stability.records.store import BASELINE_NAME, DRAFTS_SUFFIX, RECORD_SUFFIX
from draft_stability.util.errors import StabilityError

SITE_WIDE = (DRAFTS_SUFFIX, BASELINE_NAME)
"""The endings of the stored files that bear on every page."""
_TEXT_SUFFIXES = (".md", ".markdown", ".rst", ".txt")
_SOURCES_KEY = re.compile(rb"""\bsources\\?["']?\s*:""")


def load_named(given: Path | None, targets: Sequence[str], request: Request = WHOLE_SITE) -> Site:
    """Read the pages that some targets name, or the whole site if others bear on their records."""
    files = [file for target in targets if (file := file_named(target))]
    if not targets or len(files) < len(targets):
        return load_site(given, request)
    named = replace(request, only=frozenset(files))
    site = load_site(given, named)
    origins = _possible_origins(site, named) if _are_all_read(files, site) else None
    if origins:
        site = load_site(given, replace(request, only=origins.union(files)))
    if origins is None or _has_unsettled_records(site):
        return load_site(given, request)
    return site


def review_named(given: Path | None, targets: Sequence[str]) -> tuple[Site, SiteRecords, Review]:
    """Run the gate on enough of a site to answer for some targets."""
    site = load_named(given, targets)
    records = _records_with_all_drafts(site)
    result = review(site, records)
    if not site.is_whole and result.baseline.may_cover_moved_text:
        return review_named(given, ())
    return site, records, result


def assess_named(site: Site) -> Assessment:
    """Work out the statuses on the pages that were read, from their own files if those suffice."""
    if site.is_whole:
        return assess(site)
    own = read_own_records(site.paths, site.pages, [name + DRAFTS_SUFFIX for name in site.pages])
    named = {name for stored in own.entries.values() for name in stored.entry.all_drafts}
    return assess(
        site, own if named <= own.store.draft_digests.keys() else _records_with_all_drafts(site)
    )


def trusted_statuses(site: Site) -> Statuses:
    """Give the statuses for a command that stores something, unless a record or pin is broken."""
    state = assess_named(site)
    if state.errors:
        raise StabilityError("\n".join([*state.errors, "No model was called."]))
    return state.statuses


def has_deleted_pages(paths: Paths) -> bool:
    """Say whether a record that holds more than `forget` leaves has outlived its page's file."""
    records = _records(paths, _deleted_pages(paths)).values()
    return any(entry.in_force for record in records for entry in record.sections.values())


def may_pin_sources(site: Site) -> bool:
    """Say whether any text in the docs folders looks as if it set `sources`, without rendering."""
    suffixes = (*_TEXT_SUFFIXES, *{page.path.suffix for page in site.pages.values()})
    folders = [site.paths.docs_dir, *(folder for _, folder in site.paths.sub_sites)]
    files = (path for folder in folders for path in folder.rglob("*") if path.suffix in suffixes)
    return any(path.is_file() and _SOURCES_KEY.search(path.read_bytes()) for path in files)


def _records_with_all_drafts(site: Site) -> SiteRecords:
    """Read the pages' records, and the stored files that bear on every page."""
    if site.is_whole:
        return read_records(site.paths, site.pages)
    site_wide = [name for name in _stored_names(site.paths) if name.endswith(SITE_WIDE)]
    return read_own_records(site.paths, site.pages, site_wide)


def _are_all_read(names: Iterable[Path], site: Site) -> bool:
    """Say whether each name was a page, or a folder of pages."""
    read = [page.files[0] for page in site.pages.values()]
    return not set(names).difference(read, *(file.parents for file in read))


def _possible_origins(site: Site, request: Request) -> frozenset[Path] | None:
    """Give the unread pages from which a section may have moved here. None means any page."""
    paths, pages = site.paths, site.pages
    fresh = new_sections(pages, _records(paths, pages))
    # Only the whole site shows where a deleted page's sections went.
    if (fresh or any(map(Path.is_dir, request.only or ()))) and _deleted_pages(paths):
        return None
    names = pages_that_may_lose_to(fresh, _records(paths, _recorded_pages(paths))) if fresh else ()
    return frozenset(paths.file_of(name) for name in names if name not in pages)


def _has_unsettled_records(site: Site) -> bool:
    """Say whether an entry has lost its heading, or a comment record may be for an unread page."""
    folders = {page.path.parent for page in site.pages.values()}
    has_comments = any(record_files(folder, below=False) for folder in folders)
    return has_comments or bool(read_own_records(site.paths, site.pages).displaced)


def _stored_names(paths: Paths) -> list[str]:
    return [prefix + name for prefix, name, _ in store_of(paths, ()).files()]


def _recorded_pages(paths: Paths) -> list[str]:
    names = (name for name in _stored_names(paths) if basename(name) != BASELINE_NAME)
    return [name.removesuffix(RECORD_SUFFIX) for name in names if name.endswith(RECORD_SUFFIX)]


def _deleted_pages(paths: Paths) -> list[str]:
    return [name for name in _recorded_pages(paths) if not paths.file_of(name).is_file()]


def _records(paths: Paths, pages: Iterable[str]) -> dict[str, Record]:
    return store_of(paths, [name + RECORD_SUFFIX for name in pages]).records
