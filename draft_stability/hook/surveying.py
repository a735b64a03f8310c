"""Making a site's survey, in a process of its own that may outlast the hook.

The host reads only the pages whose files have changed, unless a file that they share has.
"""

import os
import pickle
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from draft_stability.gate.comparison.sides import Side
from draft_stability.hook.plain_text import digest_of, word_hashes
from draft_stability.hook.surveys import (
    PAGE_SUFFIXES,
    Survey,
    SurveyedPage,
    is_stored,
    last_survey,
    save,
    stamp_of,
    survey_file,
)
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import host_for, load_site
from draft_stability.model.page import Page
from draft_stability.model.paths import CACHE_FOLDER, RECORD_FOLDER
from draft_stability.model.site import Site
from draft_stability.util.cache import PACKAGES, Cache
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text
from draft_stability.util.garbage import no_collection
from draft_stability.util.git import GitError, git
from draft_stability.util.lock import locked

_NOT_THE_SITES = frozenset({".git", CACHE_FOLDER, "site-packages", *PACKAGES})


@no_collection()
def main(config_file: Path) -> None:
    """Bring a site's stored survey up to date."""
    file = survey_file(config_file)
    root = file.parents[2]
    os.chdir(root)
    Cache(root / CACHE_FOLDER).put("surveys/lock", "", None)  # makes the folder, and ignores it
    with locked(file.parent):
        if not (old := last_survey(config_file)).is_current():
            save(file, _survey(old, root)._replace(made_at=time.time()))


def _survey(old: Survey, root: Path) -> Survey:
    config_file, folders = old.config_file, [old.config_file.parent]
    opened = _opened_files()
    try:
        host = host_for(config_file)
        outline = (
            host.outline(config_file, read_text(config_file)) if host and host.outline else None
        )
        if not host or (outline.options is None if outline else not host.is_enabled(config_file)):
            raise NotEnabled(config_file, "off")
        folders = list(outline.page_folders) if outline else folders
        site = _site(old, set(_files_in(folders)))
    except (StabilityError, OSError) as error:
        names = {str(config_file), *_in_project(opened, root)}
        if isinstance(error, NotEnabled) or not config_file.exists():
            return Survey(config_file, stamps={name: stamp_of(name) for name in names})
        stamps = {name: stamp_of(name) for name in (*names, *old.stamps, *_files_in(folders))}
        return old._replace(stamps=stamps, error=str(error))
    read = _in_project(opened, root) - {name for page in old.pages.values() for name in page.files}
    listed = set(_files_in(folders))
    shared = {str(config_file), *read, *old.shared_files, *(n for n in listed if n.endswith(".po"))}
    return _survey_of(site, old, listed, shared)


def _site(old: Survey, listed: set[str]) -> Site:
    """Read again what may have changed since an earlier survey, and take the rest from that."""
    changed = {name for name, stamp in old.stamps.items() if stamp != stamp_of(name)}
    changed = {name for name in changed | (listed - old.stamps.keys()) if not name.endswith("/")}
    shared = {name for name in changed if name in old.shared_files or name.endswith(".po")}
    # A package's module that no page shows can still change what its neighbours document.
    modules = {name for page in old.pages.values() for name in page.files if name.endswith(".py")}
    if modules and (inner := set(filter(_is_in_a_package, shared))):
        changed, shared = changed | modules, shared - inner
    if shared or old.error or not old.packed_site:
        return load_site(old.config_file)
    site: Site = pickle.loads(old.packed_site)
    pages = {name: pickle.loads(page.packed)[0] for name, page in old.pages.items()}
    stale = {name for name, page in old.pages.items() if not changed.isdisjoint(page.files)}
    files = {Path(name) for name in changed if name.lower().endswith(PAGE_SUFFIXES)}
    files |= {site.paths.file_of(name) for name in stale}
    pages = {name: page for name, page in pages.items() if name not in stale}
    if wanted := frozenset(file for file in files if file.exists() and not is_stored(file)):
        pages |= load_site(old.config_file, Request(wanted)).pages
    # A page that a plugin makes has no file by which to ask for it.
    if any(not old.stamps[old.pages[name].files[0]] for name in stale - pages.keys()):
        return load_site(old.config_file)
    return replace(site, pages=pages)


def _survey_of(site: Site, old: Survey, listed: set[str], shared: set[str]) -> Survey:
    side = Side.of(replace(site, pages={name: _settled(page) for name, page in site.pages.items()}))
    records = side.records
    entries: dict[str, tuple[dict[Any, Any], ...]] = defaultdict(lambda: ({}, {}))
    for kind, found in enumerate((records.entries, records.comment_entries)):
        for key, stored in found.items():
            entries[key[0]][kind][key] = stored
    guarded = {*entries} | {
        status.page.name
        for status in side.statuses.values()
        if status.is_protected or status.section.pin or status.page.pin
    }
    pages = {
        name: SurveyedPage(
            tuple(dict.fromkeys(map(str, (page.path, *page.files)))),
            name in guarded,
            frozenset(map(digest_of, page.sections)),
            pickle.dumps((page, *entries[name])),
        )
        for name, page in side.site.pages.items()
    }
    shown = {name for page in pages.values() for name in page.files}
    stored_files = {name for name in listed if is_stored(Path(name)) and not name.endswith("/")}
    shared = {name for name in shared - shown - stored_files if not _is_page_in(listed, name)}
    stamps = {name: stamp_of(name) for name in (*listed, *shown, *shared)}
    hashes = {}
    configs = (name for name in shared if name.endswith((".yml", ".yaml", ".toml", "conf.py")))
    for name in (
        *stored_files,
        *configs,
        *(file for page in guarded for file in pages[page].files),
    ):
        if name in old.word_hashes and old.stamps[name] == stamps[name] and not old.error:
            hashes[name] = old.word_hashes[name]
        else:
            with suppress(FileError):
                hashes[name] = word_hashes(read_text(Path(name))).tobytes()
    store = replace(records.store, errors=[], drafts_files=[])
    # A draft's name is the digest of its text, which therefore need not be kept.
    drafts = records.store.drafts_by_digest.items()
    store.drafts_by_digest = {name: replace(draft, text="") for name, draft in drafts}
    return Survey(
        old.config_file,
        stamps=stamps,
        packed_site=pickle.dumps(replace(site, pages={})),
        packed_records=pickle.dumps(replace(records, store=store, errors=[])),
        pages=pages,
        shared_files=frozenset(shared),
        word_hashes=hashes,
    )


def _settled(page: Page) -> Page:
    """Work out a page's forms now, while its files are as the host found them."""
    sections = (replace(section, form=partial(tuple, section.form())) for section in page.sections)
    return replace(page, sections=tuple(sections))


def _is_in_a_package(name: str) -> bool:
    return name.endswith(".py") and Path(name).with_name("__init__.py").exists()


def _is_page_in(listed: set[str], name: str) -> bool:
    return name in listed and name.lower().endswith(PAGE_SUFFIXES)


def _files_in(folders: Iterable[Path]) -> Iterator[str]:
    """Name the files and folders in some folders, but for those in a build's output."""
    for top in folders:
        ignored = set()
        with suppress(GitError):
            rows = git(top, "ls-files", "-z", "-oi", "--exclude-standard", "--directory")
            ignored = {top / name for name in os.fsdecode(rows).split("\0")}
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
        if event == "open" and isinstance(arguments[0], str | Path) and not arguments[2] & 3:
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
    main(Path(sys.argv[1]))
