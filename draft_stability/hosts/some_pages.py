"""Reading some pages of a site, and any others that their records depend on."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import load_site
from draft_stability.model.paths import Paths
from draft_stability.model.site import Site
from draft_stability.records.follow import new_sections, pages_that_may_lose_to
from draft_stability.records.model import Entry, Record
from draft_stability.records.site_records import read_own_records, store_of
from draft_stability.records.store import BASELINE_NAME, RECORD_SUFFIX


def load_some_pages(config_file: Path, request: Request) -> tuple[Site, Request]:
    """Read enough of a site to know who may write the pages asked for.

    Also give the request that this took, which is wider if a section may have moved between pages.
    """
    site = load_site(config_file, request)
    if request.only is None or not site.pages:
        return site, request
    origins = _possible_origins(site)
    if origins:
        request = replace(request, only=request.only | origins)
        site = load_site(config_file, request)
    if origins is None or _has_lost_entries(site):
        request = replace(request, only=None)
        site = load_site(config_file, request)
    return site, request


def has_deleted_pages(paths: Paths) -> bool:
    """Say whether a record that is still in force has outlived its page's file."""
    gone = [name for name in _recorded_pages(paths) if not paths.file_of(name).is_file()]
    return any(_any_in_force(it.sections.values()) for it in _records(paths, gone).values())


def _possible_origins(site: Site) -> set[Path] | None:
    """Give the unread pages from which a section may have moved here. None means any page."""
    paths, pages = site.paths, site.pages
    fresh = new_sections(pages, _records(paths, pages))
    if not fresh:
        return set()
    if has_deleted_pages(paths):
        return None
    names = pages_that_may_lose_to(fresh, _records(paths, _recorded_pages(paths)))
    return {paths.file_of(name) for name in names - pages.keys()}


def _has_lost_entries(site: Site) -> bool:
    """Say whether an entry in force has lost its heading, which may be on an unread page."""
    records = read_own_records(site.paths, site.pages)
    followed = (stored for key, stored in records.entries.items() if key != stored.key)
    return _any_in_force(stored.entry for stored in (*followed, *records.orphans))


def _any_in_force(entries: Iterable[Entry]) -> bool:
    """Say whether some entries hold more than `forget` leaves behind."""
    return any(
        entry.verdict or entry.approval or entry.checks or entry.statements for entry in entries
    )


def _recorded_pages(paths: Paths) -> list[str]:
    stored = (prefix + name for prefix, name, _ in store_of(paths, ()).files())
    records = (it for it in stored if it.endswith(RECORD_SUFFIX))
    return [it.removesuffix(RECORD_SUFFIX) for it in records if basename(it) != BASELINE_NAME]


def _records(paths: Paths, pages: Iterable[str]) -> dict[str, Record]:
    return store_of(paths, [name + RECORD_SUFFIX for name in pages]).records
