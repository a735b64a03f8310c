"""Every stored entry, matched to the section that it is about today."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from draft_stability.files import FileError
from draft_stability.records import comment
from draft_stability.records.follow import follow
from draft_stability.records.model import Entry
from draft_stability.records.store import Store, read_store
from draft_stability.sections.lookup import ids_named, titles_of
from draft_stability.sections.model import Comment, SectionKey
from draft_stability.site import Site


@dataclass(frozen=True)
class Filed:
    """An entry, and where it is stored."""

    entry: Entry
    page: str
    id: str
    path: Path
    line: int = 1


@dataclass
class Ledger:
    store: Store
    entries: dict[SectionKey, Filed] = field(default_factory=dict)
    comment_entries: dict[SectionKey, Filed] = field(default_factory=dict)
    orphans: list[Filed] = field(default_factory=list)
    stray_files: dict[Path, bool] = field(default_factory=dict)
    """Comment record files that fit no page, and whether each protects anything."""
    errors: list[FileError] = field(default_factory=list)


def read_ledger(site: Site) -> Ledger:
    store = read_store(site.record_dir)
    ledger = Ledger(store, errors=list(store.errors))
    for (page, key), section in follow(site, store.records).items():
        filed = Filed(store.records[page].sections[key], page, key, store.record_path(page))
        if section:
            ledger.entries[section.key] = filed
        else:
            ledger.orphans.append(filed)
    for page_name, found in _comment_records(site, ledger):
        try:
            _file_comment(site, ledger, page_name, found)
        except FileError as error:
            ledger.errors.append(error)
    return ledger


def _comment_records(site: Site, ledger: Ledger) -> Iterator[tuple[str | None, Comment]]:
    by_folder = defaultdict(list)
    for page in site.pages.values():
        by_folder[PurePosixPath(page.name).parent].append(page.name)
        yield from ((page.name, found) for found in page.comment_records)
    for path in comment.record_files(site.docs_dir):
        fits = comment.pages_beside(path.relative_to(site.docs_dir).as_posix(), by_folder)
        try:
            for found in comment.comments_in_file(path):
                yield (fits[0] if len(fits) == 1 else None), found
        except FileError as error:
            ledger.errors.append(error)


def _file_comment(site: Site, ledger: Ledger, page: str | None, found: Comment) -> None:
    entries = comment.parse_comment(found)
    if page is None:
        ledger.stray_files[found.path] = any(entry.protected for entry in entries.values())
        return
    titles = titles_of(site.pages[page])
    record = ledger.store.records.get(page)
    for name, entry in entries.items():
        filed = Filed(entry, page, name, found.path, found.line)
        if fits := ids_named(name, titles):
            ledger.comment_entries.update({(page, key): filed for key in fits})
        elif not (record and ids_named(name, {k: e.title for k, e in record.sections.items()})):
            ledger.orphans.append(filed)
