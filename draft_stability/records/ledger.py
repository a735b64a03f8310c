"""Every stored entry, matched to the section that it is about today."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from draft_stability.cache import Cache
from draft_stability.files import FileError
from draft_stability.records import comment
from draft_stability.records.follow import follow
from draft_stability.records.model import Entry, Record
from draft_stability.records.store import Store, read_store
from draft_stability.sections.model import Comment, Page, SectionKey
from draft_stability.sections.names import Names
from draft_stability.site import Site


@dataclass(frozen=True)
class Filed:
    """An entry, and where it is stored."""

    entry: Entry
    page: str
    id: str
    path: Path
    line: int = 1

    @property
    def key(self) -> SectionKey:
        """Its name in the record, which is not its section's once it has been followed."""
        return self.page, self.id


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
    store = read_store(site.record_dir, Cache(site.cache_dir))
    return _ledger_of(site, store, comment.record_files(site.docs_dir), site.pages)


def read_page_ledger(site: Site, page: Page) -> Ledger:
    """For a host that gives one page at a time. No record is followed from another page."""
    store = read_store(site.record_dir, Cache(site.cache_dir), page.name)
    beside = sorted(page.path.parent.glob("*.md"))
    record_files = list(filter(comment.is_record_file, beside))
    neighbours = (path.relative_to(site.docs_dir) for path in beside if path not in record_files)
    return _ledger_of(
        site, store, record_files, map(Path.as_posix, neighbours) if record_files else ()
    )


def _ledger_of(
    site: Site, store: Store, record_files: Sequence[Path], names: Iterable[str]
) -> Ledger:
    ledger = Ledger(store, errors=list(store.errors))
    for (page, key), section in follow(site, store.records).items():
        filed = Filed(store.records[page].sections[key], page, key, store.record_path(page))
        if section:
            ledger.entries[section.key] = filed
        else:
            ledger.orphans.append(filed)
    for page_name, found in _comment_records(site, ledger, record_files, names):
        try:
            _file_comment(site, ledger, page_name, found)
        except FileError as error:
            ledger.errors.append(error)
    return ledger


def _comment_records(
    site: Site, ledger: Ledger, record_files: Sequence[Path], names: Iterable[str]
) -> Iterator[tuple[str | None, Comment]]:
    by_folder = defaultdict(list)
    for name in names:
        by_folder[PurePosixPath(name).parent].append(name)
    for page in site.pages.values():
        yield from ((page.name, found) for found in page.comment_records)
    for path in record_files:
        fits = comment.pages_beside(path.relative_to(site.docs_dir).as_posix(), by_folder)
        try:
            for found in comment.comments_in_file(path):
                yield (fits[0] if len(fits) == 1 and fits[0] in site.pages else None), found
        except FileError as error:
            ledger.errors.append(error)


def _file_comment(site: Site, ledger: Ledger, page: str | None, found: Comment) -> None:
    entries = list(comment.parse_comment(found))
    if page is None:
        protects = any(entry.protected for entry in entries)
        ledger.stray_files[found.path] = protects or ledger.stray_files.get(found.path, False)
        return
    stored = ledger.store.records.get(page, Record()).sections
    # An approval alone does not carry the comment's protection to a renamed heading.
    superseded = Names({key: e.title for key, e in stored.items() if e.verdict or e.releases})
    for entry in entries:
        filed = Filed(entry, page, entry.title, found.path, found.line)
        fits = site.pages[page].names.ids_for(entry.title)
        for key in fits:
            # Where rows disagree, their order must not free a section.
            other = ledger.comment_entries.setdefault((page, key), filed).entry
            if other.verdict and entry.verdict and other.verdict.looser_than(entry.verdict):
                ledger.comment_entries[page, key] = filed
        if not fits and not superseded.ids_for(entry.title):
            ledger.orphans.append(filed)
