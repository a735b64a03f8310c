"""The record folders of a site and its sub-sites: where each file is, and reading and writing."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from draft_stability.records.formats import BASELINE, DRAFTS, RECORD, FileKind
from draft_stability.records.model import Accepted, Draft, Record
from draft_stability.util.cache import Cache
from draft_stability.util.files import FileError, digest, read_text, write_text

T = TypeVar("T")

RECORD_SUFFIX = ".yml"
DRAFTS_SUFFIX = ".drafts.json"
BASELINE_NAME = "baseline.yml"
LITTER_PREFIXES = ("._", ".#")
"""What macOS and Emacs put before a file's name, for the files that they leave beside it."""


class DraftsFile(NamedTuple):
    """A valid file of one page's drafts. Most runs need only their digests, which are cached."""

    page: str
    text: str
    content_digest: str
    draft_digests: dict[str, str]
    """For the digest of each draft's text, that of the words in it which are not the model's."""


@dataclass
class Store:
    """The contents of the record folder."""

    folder: Path
    records: dict[str, Record] = field(default_factory=dict)
    drafts_files: list[DraftsFile] = field(default_factory=list)
    baseline: tuple[Accepted, ...] = ()
    errors: list[FileError] = field(default_factory=list)
    sub_folders: dict[str, Path] = field(default_factory=dict)
    """The record folder of each sub-site, by the start of its pages' names."""

    @property
    def baseline_path(self) -> Path:
        """The baseline's file."""
        return self.folder / BASELINE_NAME

    def record_path(self, page: str) -> Path:
        """Give the file of a page's record."""
        return self._path(f"{page}{RECORD_SUFFIX}")

    def drafts_path(self, page: str) -> Path:
        """Give the file of a page's drafts."""
        return self._path(f"{page}{DRAFTS_SUFFIX}")

    def _path(self, name: str) -> Path:
        """Give a file's place: in its page's own site, unless only the main site has it."""
        if prefix := self._prefix_of(name):
            own, central = self.sub_folders[prefix] / name.removeprefix(prefix), self.folder / name
            return central if central.exists() and not own.exists() else own
        return _joined(self.folder, name)

    def files(self, names: Collection[str] | None = None) -> Iterator[tuple[str, str, Path]]:
        """List the stored files, each as its site's prefix, its name in that site and its path.

        `names` picks some, by prefix and name together.
        """
        for prefix, folder in {"": self.folder, **self.sub_folders}.items():
            if names is None:
                found = _names_under(folder)
            else:
                own = (name.removeprefix(prefix) for name in set(names) if name.startswith(prefix))
                found = [name for name in own if (folder / name).exists()]
            for name in sorted(found, key=lambda name: name.split("/")):
                yield prefix, name, folder / name

    def _prefix_of(self, name: str) -> str:
        """Give the prefix of the innermost sub-site that holds a name. The main site's is empty."""
        return max(filter(name.startswith, self.sub_folders), default="")

    @cached_property
    def drafts(self) -> dict[str, tuple[Draft, ...]]:
        """Each page's drafts."""
        found: dict[str, tuple[Draft, ...]] = {}
        for file in self.drafts_files:
            drafts = DRAFTS.decode(self.drafts_path(file.page), file.text)
            found[file.page] = (*found.get(file.page, ()), *drafts)
        return found

    @cached_property
    def draft_digests(self) -> dict[str, str]:
        """Those of every file, so that a record moved by hand still finds its drafts."""
        return dict(item for file in self.drafts_files for item in file.draft_digests.items())

    @cached_property
    def named_drafts(self) -> dict[str, str]:
        """Those of `draft_digests` that a record names. Any other could be deleted unseen."""
        named = {name for record in self.records.values() for name in record.all_drafts}
        return {name: excused for name, excused in self.draft_digests.items() if name in named}

    def draft_named(self, name: str) -> Draft | None:
        """Find one draft by its digest, and parse only the file that holds it."""
        for file in self.drafts_files:
            if name in file.draft_digests:
                drafts = DRAFTS.decode(self.drafts_path(file.page), file.text)
                return next(draft for draft in drafts if digest(draft.text) == name)
        return None

    def write_record(self, page: str, record: Record) -> None:
        """Replace a page's record."""
        write_text(self.record_path(page), RECORD.encode(record))
        # The main site's copy was read into this record, and would bring removed entries back.
        central = self.folder / f"{page}{RECORD_SUFFIX}"
        if central != self.record_path(page):
            central.unlink(missing_ok=True)

    def remove_record(self, page: str) -> None:
        """Delete a page's record, from its own site and from the main one."""
        self.record_path(page).unlink(missing_ok=True)
        (self.folder / f"{page}{RECORD_SUFFIX}").unlink(missing_ok=True)

    def write_drafts(self, page: str, drafts: Iterable[Draft]) -> None:
        """Replace a page's drafts."""
        write_text(self.drafts_path(page), DRAFTS.encode(tuple(drafts)))

    def write_baseline(self, accepted: Sequence[Accepted]) -> None:
        """Replace the baseline of the site and of each sub-site. An empty one gets no new file."""
        for prefix, folder in {"": self.folder, **self.sub_folders}.items():
            own = [
                replace(item, page=item.page.removeprefix(prefix))
                for item in accepted
                if self._prefix_of(item.page) == prefix
            ]
            if own or (folder / BASELINE_NAME).exists():
                write_text(folder / BASELINE_NAME, BASELINE.encode(tuple(own)))


def read_store(
    folder: Path,
    cache: Cache,
    names: Collection[str] | None = None,
    sub_folders: Mapping[str, Path] = {},
) -> Store:
    """Read every file, or those named. An unreadable file is an error that hides no other."""
    store = Store(folder, sub_folders=dict(sub_folders))
    for prefix, name, path in store.files(names):
        try:
            if name.endswith(DRAFTS_SUFFIX):
                page = prefix + name.removesuffix(DRAFTS_SUFFIX)
                store.drafts_files.append(_read_drafts(page, path, cache))
            elif name == BASELINE_NAME:
                accepted = _read_yaml(path, BASELINE, cache)
                store.baseline += tuple(replace(item, page=prefix + item.page) for item in accepted)
            elif name.endswith(RECORD_SUFFIX):
                record = _read_yaml(path, RECORD, cache)
                key = prefix + name.removesuffix(RECORD_SUFFIX)
                if central := store.records.get(key):
                    record = replace(record, sections={**central.sections, **record.sections})
                store.records[key] = record
            elif name.lower().endswith((".yaml", RECORD_SUFFIX)):
                raise FileError(path, f"a record's name must end in {RECORD_SUFFIX}.")
        except FileError as error:
            store.errors.append(error)
    return store


@lru_cache
def _joined(folder: Path, name: str) -> Path:
    """Join a path once, since a build asks for a page's record at each of its sections."""
    return folder / name


def _names_under(folder: Path) -> list[str]:
    names = []
    for parent, folders, files in os.walk(folder):
        start = Path(parent).relative_to(folder).as_posix() + "/"
        listed = (name for name in (*folders, *files) if not name.startswith(LITTER_PREFIXES))
        names += [start.removeprefix("./") + name for name in listed]
    return names


def _read_drafts(page: str, path: Path, cache: Cache) -> DraftsFile:
    key = digest(text := read_text(path))

    def digests() -> dict[str, str]:
        drafts = DRAFTS.decode(path, text)
        return {digest(one.text): digest(*one.quoted, "", *one.held) for one in drafts}

    return DraftsFile(
        page, text, key, cache.slot("drafts", path, key, dict[str, str]).fill(digests)
    )


def _read_yaml(path: Path, kind: FileKind[T], cache: Cache) -> T:
    """Read a record or a baseline through the cache, since YAML is slow to parse."""
    text = read_text(path)
    return cache.slot("records", path, text, kind.shape).fill(lambda: kind.decode(path, text))
