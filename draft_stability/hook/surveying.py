"""Making a site's survey, in a process of its own that may outlast the hook.

The host reads only the pages whose files have changed, unless a file that they share has.
"""

import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from draft_stability.gate.assessment import Assessment
from draft_stability.hook.plain_text import digest_of, word_hashes
from draft_stability.hook.surveys import (
    PAGE_SUFFIXES,
    Survey,
    SurveyedPage,
    is_stored,
    last_survey,
    pack,
    save,
    stamp_of,
    survey_file,
    unpack,
)
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import host_for, load_site
from draft_stability.model.page import Page
from draft_stability.model.paths import CACHE_FOLDER, RECORD_FOLDER
from draft_stability.model.site import Site
from draft_stability.util.cache import PACKAGES, Cache
from draft_stability.util.files import FileError, locked, read_text
from draft_stability.util.git import ignored_in
from draft_stability.util.process import collect_seldom

_NOT_THE_SITES = frozenset({".git", CACHE_FOLDER, "site-packages", *PACKAGES})
_QUOTED_FILE = re.compile(r"literalinclude(?:::|\}) +(?:\S*/)?(\S+)")
_WRITING = os.O_WRONLY | os.O_RDWR
_SETTINGS_SUFFIXES = (".yml", ".yaml", ".toml", "conf.py", ".record.md")


def main(config_file: Path) -> None:
    """Bring a site's stored survey up to date."""
    file = survey_file(config_file)
    root = file.parents[2]
    os.chdir(root)
    Cache(root / CACHE_FOLDER).create()
    file.parent.mkdir(exist_ok=True)
    with locked(file.parent):
        if not (old := last_survey(config_file)).is_current() or old.error:
            save(file, _survey(old, root)._replace(made_at=time.time()))


def _survey(old: Survey, root: Path) -> Survey:
    config_file, opened = old.config_file, _opened_files()
    try:
        if not (config_file.exists() and _is_switched_on(config_file)):
            raise NotEnabled(config_file, "draft-stability is off.")
        site = _site(old)
    except Exception as error:  # whatever the cause, the hook has to tell the user
        names = {str(config_file), *_in_project(opened, root)}
        if isinstance(error, NotEnabled):
            return Survey(config_file, stamps={name: stamp_of(name) for name in names})
        names |= {*old.stamps, *(() if old.pages else _files_in([config_file.parent]))}
        return old._replace(stamps={name: stamp_of(name) for name in names}, error=str(error))
    read: dict[str, list[Path]] = defaultdict(list)
    for path in filter(Path.is_file, map(Path, _in_project(opened, root))):
        read[path.name].append(path)
    pages = {name: _settled(page, read) for name, page in site.pages.items()}
    return _survey_of(Assessment.of(replace(site, pages=pages)), old, _in_project(opened, root))


def _is_switched_on(config_file: Path) -> bool:
    """Tell without running it, since a config that is not ours may do anything."""
    host = host_for(config_file)
    if host and host.outline:
        return host.outline(config_file, read_text(config_file)).options is not None
    return host is not None and host.is_enabled(config_file)


def _site(old: Survey) -> Site:
    """Read again what may have changed since an earlier survey, and take the rest from that."""
    if old.error or not old.packed_site:
        return load_site(old.config_file)
    site: Site = unpack(old.packed_site)
    changed = {name for name, stamp in old.stamps.items() if stamp != stamp_of(name)}
    changed |= _listing(site) - old.stamps.keys()
    stale = {name for name, page in old.pages.items() if not changed.isdisjoint(page.files)}
    # Any module of a package can change what is documented of the others.
    api_pages = {name for name, page in old.pages.items() if any(map(_is_module, page.files))}
    if api_pages and (modules := set(filter(_is_module, changed))):
        stale |= {name for name in api_pages if old.pages[name].is_guarded}
        changed -= modules
    if changed & old.shared_files or any(name.endswith(".po") for name in changed):
        return load_site(old.config_file)
    files = {Path(name) for name in changed if name.lower().endswith(PAGE_SUFFIXES)}
    files |= set(map(site.paths.file_of, stale))
    pages = {name: unpack(old.pages[name].packed)[0] for name in old.pages.keys() - stale}
    if wanted := frozenset(file for file in files if file.exists() and not is_stored(file)):
        pages |= load_site(old.config_file, Request(wanted)).pages
    # A page that a plugin makes has no file by which to ask for it.
    if any(not old.stamps[old.pages[name].files[0]] for name in stale - pages.keys()):
        return load_site(old.config_file)
    return replace(site, pages=dict(sorted(pages.items())))


def _survey_of(side: Assessment, old: Survey, read: set[str]) -> Survey:
    records, guarded = side.records, set()
    entries: dict[str, tuple[dict[Any, Any], ...]] = defaultdict(lambda: ({}, {}))
    for key, status in side.statuses.items():
        for own, stored in zip(
            entries[key[0]], (records.entries, records.comment_entries), strict=True
        ):
            if key in stored:
                own[key] = stored[key]
        if status.is_protected or status.section.pin or status.page.pin or any(entries[key[0]]):
            guarded.add(status.page.name)
    pages = {
        name: SurveyedPage(
            tuple(dict.fromkeys(map(str, (page.path, *page.files)))),
            name in guarded,
            frozenset(map(digest_of, page.sections)),
            pack((page, *entries[name])),
        )
        for name, page in side.site.pages.items()
    }
    listed = _listing(side.site)
    shown = {name for page in (*old.pages.values(), *pages.values()) for name in page.files}
    own_files = {name for name in listed if name.endswith(PAGE_SUFFIXES) or is_stored(Path(name))}
    shared = frozenset({*read, *old.shared_files} - shown - own_files | {str(old.config_file)})
    files = {*listed, *shared, *(name for page in pages.values() for name in page.files)}
    stamps = {name: stamp_of(name) for name in files}
    hashes = {}
    for name in files & shown | {name for name in files if name.endswith(_SETTINGS_SUFFIXES)}:
        is_known = name in old.word_hashes and old.stamps[name] == stamps[name] and not old.error
        with suppress(FileError):
            hashes[name] = old.word_hashes[name] if is_known else word_hashes(read_text(Path(name)))
    # Drafts are compared by their digests, so their text need not be kept.
    drafts_files = [file._replace(text="") for file in records.store.drafts_files]
    store = replace(records.store, errors=[], drafts_files=drafts_files)
    site = pack(replace(side.site, pages={}))
    stored_records = pack(replace(records, store=store, errors=[]))
    survey = Survey(old.config_file, stamps, site, stored_records, pages, shared, hashes)
    return survey._replace(unread=tuple(side.errors))


def _settled(page: Page, read: Mapping[str, list[Path]]) -> Page:
    """Work out a page's forms now, while its files are as the host found them."""
    # Sphinx does not say which page a file of code was read for.
    source = page.path.read_text("utf-8", "replace") if page.path.is_file() else ""
    quoted = [path for name in _QUOTED_FILE.findall(source) for path in read.get(name, ())]
    sections = (
        replace(
            at, form=partial(tuple, at.form()), rendered_form=partial(tuple, at.rendered_form())
        )
        for at in page.sections
    )
    return replace(
        page, sections=tuple(sections), includes=tuple(sorted({*page.includes, *quoted}))
    )


def _is_module(name: str) -> bool:
    return name.endswith(".py") and Path(name).with_name("__init__.py").exists()


def _listing(site: Site) -> set[str]:
    return set(_files_in([site.paths.docs_dir, *(folder for _, folder in site.paths.sub_sites)]))


def _files_in(folders: Iterable[Path]) -> Iterator[str]:
    """Name the files and folders in some folders, but for those in a build's output."""
    for top in folders:
        ignored = ignored_in(top)
        yield f"{top}/"
        for folder, subfolders, files in os.walk(top):
            subfolders[:] = [
                name
                for name in subfolders
                if name == RECORD_FOLDER or not (name[0] == "." or Path(folder, name) in ignored)
            ]
            yield from (f"{folder}{os.sep}{name}/" for name in subfolders)
            yield from (f"{folder}{os.sep}{name}" for name in files)


def _opened_files() -> set[str]:
    """Give a set that gains the name of each file that this process opens from now on."""
    names: set[str] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path) and not arguments[2] & _WRITING:
            names.add(os.path.abspath(arguments[0]))  # noqa: PTH100 (the link itself counts)

    sys.addaudithook(note)
    return names


def _in_project(opened: set[str], root: Path) -> set[str]:
    """Pick the project's own files from those that were opened."""
    found = set()
    for name in [name for name in opened if name.startswith(f"{root}{os.sep}")]:
        with suppress(ValueError):
            name = source_from_cache(name)
        path = Path(name)
        if _NOT_THE_SITES.isdisjoint(path.relative_to(root).parts) and not path.is_dir():
            found.add(name)
    return found


if __name__ == "__main__":
    collect_seldom()
    main(Path(sys.argv[1]))
