"""Every stored entry, matched to the section that it is about today."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from draft_stability.model.page import Comment, Names, Page, Pages, SectionKey
from draft_stability.model.paths import RECORD_FOLDER, Paths
from draft_stability.model.shown import ShownText
from draft_stability.records import comment
from draft_stability.records.follow import follow
from draft_stability.records.model import Entry, Record, Statement
from draft_stability.records.store import RECORD_SUFFIX, Store, read_store
from draft_stability.util.files import FileError


class StoredEntry(NamedTuple):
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
class SiteRecords:
    """A site's stored entries by section, and those that fit none."""

    store: Store
    entries: dict[SectionKey, StoredEntry] = field(default_factory=dict)
    comment_entries: dict[SectionKey, StoredEntry] = field(default_factory=dict)
    orphans: list[StoredEntry] = field(default_factory=list)
    stray_files: dict[Path, bool] = field(default_factory=dict)
    """Comment record files that fit no page, and whether each protects anything."""
    errors: list[FileError] = field(default_factory=list)

    @property
    def displaced(self) -> list[StoredEntry]:
        """The entries whose heading is no longer where they are filed."""
        return [*(item for key, item in self.entries.items() if key != item.key), *self.orphans]


def read_records(paths: Paths, pages: Pages) -> SiteRecords:
    """Read everything that a site has stored, and match each entry to its section."""
    store = store_of(paths)
    record_files = {
        path: prefix + path.relative_to(folder).as_posix()
        for prefix, folder in (("", paths.docs_dir), *paths.sub_sites)
        for path in comment.record_files(folder)
    }
    return _match_to_sections(paths, pages, store, record_files, pages)


def read_own_records(paths: Paths, pages: Pages, also: Iterable[str] = ()) -> SiteRecords:
    """Read the records of some pages alone, and the other stored files that `also` names."""
    store = store_of(paths, [*(name + RECORD_SUFFIX for name in pages), *also])
    folders = {page.path.parent: PurePosixPath(name).parent for name, page in pages.items()}
    record_files = {
        path: str(named / path.name)
        for folder, named in folders.items()
        for path in comment.record_files(folder, below=False)
    }
    neighbours = (
        str(folders[folder] / path.name)
        for folder in {file.parent for file in record_files}
        for path in folder.iterdir()
        if path.suffix in {page.path.suffix for page in pages.values()} and path not in record_files
    )
    return _match_to_sections(paths, pages, store, record_files, neighbours)


def store_of(paths: Paths, names: Collection[str] | None = None) -> Store:
    """Read the stored files of a site and its sub-sites: all, or those named."""
    sub_folders = {prefix: folder / RECORD_FOLDER for prefix, folder in paths.sub_sites}
    return read_store(paths.record_dir, paths.cache, names, sub_folders)


def _match_to_sections(
    paths: Paths,
    pages: Pages,
    store: Store,
    record_files: Mapping[Path, str],
    page_names: Iterable[str],
) -> SiteRecords:
    """Match stored entries and comment records to sections.

    `record_files` gives the name in the site of each comment record file, and `page_names` are
    the pages that such a file could be for.
    """
    records = SiteRecords(store, errors=list(store.errors))
    for (page, key), section in follow(paths, pages, store.records).items():
        item = StoredEntry(store.records[page].sections[key], page, key, store.record_path(page))
        if section:
            records.entries[section.key] = item
        else:
            records.orphans.append(item)
    _follow_statements(pages, records)
    by_folder = defaultdict(list)
    for name in page_names if record_files else ():
        by_folder[PurePosixPath(name).parent].append(name)
    comments: list[tuple[str | None, Comment]] = [
        (name, found) for name, page in pages.items() for found in page.comment_records
    ]
    for path, file_name in record_files.items():
        owner = comment.page_beside(file_name, by_folder)
        with _kept_in(records.errors):
            for found in comment.comments_in_file(path):
                comments.append((owner if owner in pages else None, found))
    for owner, found in comments:
        with _kept_in(records.errors):
            _add_comment_record(pages, records, owner, found)
    return records


@contextmanager
def _kept_in(errors: list[FileError]) -> Iterator[None]:
    """Keep a file's error and go on, so that it hides no other."""
    try:
        yield
    except FileError as error:
        errors.append(error)


def _follow_statements(pages: Pages, records: SiteRecords) -> None:
    """Hand lasting statements to the sections of their page that hold their words today."""
    by_page: dict[str, dict[str, StoredEntry]] = defaultdict(dict)
    for (page, key), stored in records.entries.items():
        by_page[page][key] = stored
    for stored in records.orphans:
        by_page[stored.page][f"{stored.id} (gone)"] = stored
    for page, own in by_page.items():
        before = {key: stored.entry.statements for key, stored in own.items()}
        if page not in pages or not any(each.lasts for held in before.values() for each in held):
            continue
        for key, statements in _refiled(pages[page], before).items():
            old = own.get(key) or StoredEntry(Entry(), page, key, records.store.record_path(page))
            new = old._replace(entry=replace(old.entry, statements=tuple(statements)))
            if key in pages[page].positions:
                records.entries[page, key] = new
            else:
                records.orphans[records.orphans.index(old)] = new


def _refiled(page: Page, stored: Mapping[str, Sequence[Statement]]) -> dict[str, list[Statement]]:
    """File statements afresh. `stored` is by section id, and may have keys that no section has."""
    sections = {section.id: section for section in page.sections}
    text_of = cache(lambda key: ShownText(sections[key]))
    filed: dict[str, list[Statement]] = {key: [] for key in stored}
    for own, statements in stored.items():
        for statement in statements:
            # Without a context, a few words could turn up elsewhere by chance.
            places = (own, *sections) if statement.lasts and statement.context else ()
            homes = (key for key in places if key in sections and statement.quote_in(text_of(key)))
            if (home := next(homes, own)) == own or statement not in stored.get(home, ()):
                filed.setdefault(home, []).append(statement)
    return filed


def _add_comment_record(
    pages: Pages, records: SiteRecords, page: str | None, found: Comment
) -> None:
    """Add each row of a comment record to the sections that it names, or to the orphans."""
    entries = list(comment.parse_comment(found))
    if page is None:
        protects = any(entry.protected for entry in entries)
        records.stray_files[found.path] = protects or records.stray_files.get(found.path, False)
        return
    stored = records.store.records.get(page, Record()).sections
    # An approval alone does not carry the comment's protection to a renamed heading.
    superseded = Names({key: e.title for key, e in stored.items() if e.verdict or e.releases})
    for entry in entries:
        item = StoredEntry(entry, page, entry.title, found.path, found.line)
        fits = pages[page].names.ids_for(entry.title)
        for key in fits:
            # Where rows disagree, their order must not free a section.
            other = records.comment_entries.setdefault((page, key), item).entry
            if other.verdict and entry.verdict and other.verdict.looser_than(entry.verdict):
                records.comment_entries[page, key] = item
        if not fits and not superseded.ids_for(entry.title):
            records.orphans.append(item)
