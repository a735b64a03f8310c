"""What `PATH`, `PATH#SECTION` and `PATH:LINE` on the command line refer to."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from draft_stability.model.locate import LineOwners
from draft_stability.model.page import Page, Section, find_section
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError, suggestion
from draft_stability.util.files import read_text, shown

# PATH:LINE. An editor may add `:COLUMN`, and a location copied from a report may end in a colon.
_LOCATION = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?")


def file_named(target: str) -> Path | None:
    """Give the file or folder of `PATH` or `PATH#SECTION`, if that shows without the site.

    `PATH:LINE` gives None, since any page may include that line.
    """
    names = (target[:cut] for cut in _cuts(target))
    return next((Path(name).resolve() for name in names if name and _is_on_disk(Path(name))), None)


def _cuts(target: str) -> list[int]:
    """List the places at which a target's PATH could end."""
    return [*(at for at, character in enumerate(target) if character == "#"), len(target)]


def split_target(site: Site, target: str) -> tuple[Path, str | None]:
    """Split `PATH#SECTION`. Either part may hold `#`, so prefer a split whose PATH exists."""
    cuts = _cuts(target)
    cut = next((at for at in cuts if _exists(site, target[:at])), cuts[0])
    if target[cut:] == "#":
        # An empty shell variable must not widen `forget` to the whole page.
        raise StabilityError(f"'{target}' names no section. Write PATH#SECTION.")
    return _located(site, Path(target[:cut])), target[cut + 1 :] or None


def _located(site: Site, path: Path) -> Path:
    """Resolve a path from the current folder, or else as a page's name that `status` prints."""
    given = path.resolve()
    page = site.pages.get(path.as_posix())
    # Inside the docs folder, a missing file may be a deleted page, and not its namesake above.
    if page and not given.is_relative_to(site.paths.docs_dir) and not _is_on_disk(given):
        return page.path.resolve()
    return given


def _exists(site: Site, name: str) -> bool:
    return bool(name) and _is_on_disk(_located(site, Path(name)))


def _is_on_disk(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a long heading is too long for a file name
        return False


def page_at(site: Site, path: Path) -> Page:
    """Find the page that a path names, or suggest the nearest."""
    path = _located(site, path)
    for page in site.pages.values():
        if page.path == path or page.path.resolve() == path:
            return page
    hint = suggestion(shown(path), (shown(page.path) for page in site.pages.values()))
    raise StabilityError(f"{shown(path)} is not a page of this site. {hint}")


def location_in(site: Site, target: str) -> tuple[Path, int] | None:
    """Read a target as `PATH:LINE`. Give None if it is a file's name, a heading or neither."""
    found = _LOCATION.fullmatch(target)
    if not found or _exists(site, target):
        return None
    if "#" in target and not _exists(site, found[1]):  # a heading that ends in a number
        return None
    return _located(site, Path(found[1])), int(found[2])


def sections_on_line(site: Site, file: Path, line: int) -> list[Section]:
    """List the sections that hold a line of a page, or of a file that pages include."""
    last = read_text(file).rstrip("\n").count("\n") + 1
    if not 1 <= line <= last:
        raise StabilityError(f"{shown(file)} has no line {line}. Its last is {last}.")
    found = [owner for page in site.pages.values() for owner in LineOwners(page, file).at(line)]
    if not found:
        raise StabilityError(f"no section of this site shows {shown(file)}:{line}.")
    return found


def target_of(site: Site, section: Section) -> str:
    """Name a section as a command takes it."""
    return f"{shown(site.pages[section.page].path)}#{section.id}"


def key_data(section: Section) -> dict[str, Any]:
    """Give the JSON that names a section."""
    return {"page": section.page, "id": section.id}


def names_one_section(site: Site, target: str) -> bool:
    """Say whether a target is a heading or a line, as opposed to a page or a folder."""
    return bool(location_in(site, target) or split_target(site, target)[1])


def section_at(site: Site, target: str) -> Section:
    """Find the one section that `PATH#SECTION` or `PATH:LINE` names."""
    if location := location_in(site, target):
        first, *others = sections_on_line(site, *location)
        if others:
            names = ", ".join(target_of(site, section) for section in (first, *others))
            raise StabilityError(f"several sections show {target}. Name one: {names}.")
        return first
    path, name = split_target(site, target)
    page = page_at(site, path)
    if name is None:
        ids = suggestion("", (section.id for section in page.sections))
        raise StabilityError(f"name a section, as {shown(path)}#SECTION. {ids}")
    return find_section(page, name)


def sections_at(site: Site, targets: Sequence[str]) -> list[Section]:
    """List the sections that some targets name, or all if there are no targets."""
    if not targets:
        return list(site.sections())
    found: list[Section] = []
    for target in targets:
        if not target.strip():
            raise StabilityError("a target is blank. Name a page or a folder.")
        path, _ = split_target(site, target)
        if names_one_section(site, target):
            found.append(section_at(site, target))
        elif pages := [page for page in site.pages.values() if path in page.path.parents]:
            found += (section for page in pages for section in page.sections)
        else:
            found += page_at(site, path).sections
    return list({section.key: section for section in found}.values())
