"""Sections whose code has changed since the base. This needs no record and no model."""

import os
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from draft_stability.config.codes import Code
from draft_stability.gate.ownership import SectionStatus, Statuses, heading_path
from draft_stability.history.checkout import SUBMODULE_MODE, Base
from draft_stability.history.commits import read_blobs
from draft_stability.model.findings import Finding, title_called
from draft_stability.model.page import SectionKey
from draft_stability.model.site import Site
from draft_stability.sources.definitions import Excerpt, definitions_in, lines_of
from draft_stability.sources.finder import SourceFinder
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown
from draft_stability.util.git import git

_MAX_NAMED = 3


class SourceChanges:
    """The definitions that a change has altered or removed, and the sections that rest on them."""

    def __init__(self, site: Site, statuses: Statuses, base: Base) -> None:
        self._site, self._statuses, self._base = site, statuses, base
        self._library = SourceLibrary(site.paths)

    @cached_property
    def by_section(self) -> Mapping[SectionKey, list[Excerpt]]:
        """The changed definitions behind each section that has any. A removed one is as it was."""
        wanted = [it for it in self._statuses.values() if it.settings.sources and it.is_written]
        if not (wanted and any(self._changed)):
            return {}
        options = self._site.options
        finder = SourceFinder(self._library, self._site.pages, options.source_budget, options.rules)
        found = {status.section.key: self._behind(status, finder) for status in wanted}
        return {key: excerpts for key, excerpts in found.items() if excerpts}

    def notices(self, signed_off: Container[SectionKey]) -> Iterator[Finding]:
        """Report each such section, with the definitions, unless the change signs it off."""
        for key, excerpts in self.by_section.items():
            if key in signed_off:
                continue
            section = self._statuses[key].section
            named = list(map(self._named, excerpts[:_MAX_NAMED]))
            more = f", and {len(excerpts) - _MAX_NAMED} more" if excerpts[_MAX_NAMED:] else ""
            title = title_called(section.title)
            message = f"The code behind {title} changed: {', '.join(named)}{more}."
            yield section.finding(Code.SOURCE_CHANGED, message, notice=True)

    def _named(self, excerpt: Excerpt) -> str:
        _, removed = self._changed
        is_gone = (excerpt.path, excerpt.name) in removed
        place = ", removed" if is_gone else f":{self._first_new_line(excerpt)}"
        return f"`{excerpt.name}` ({shown(self._site.paths.root / excerpt.path)}{place})"

    def _first_new_line(self, excerpt: Excerpt) -> int:
        before, _ = self._sides
        same = (it for it in before if (it.path, it.name) == (excerpt.path, excerpt.name))
        old_lines = {line for it in same for line in lines_of(it.text)}
        lines = enumerate(lines_of(excerpt.text), excerpt.start)
        return next((number for number, line in lines if line not in old_lines), excerpt.start)

    def _behind(self, status: SectionStatus, finder: SourceFinder) -> list[Excerpt]:
        """List the changed definitions that a section rests on, or was measured from."""
        altered, removed = self._changed
        places = [(it.path, it.name) for it in status.entry.excerpts]
        with suppress(StabilityError):  # a glob whose files are all gone
            heading = heading_path(self._statuses, status.section)
            found = finder.for_section(status.page, status.section, status.settings, heading)
            places = [*((it.path, it.name) for it in found.deciding), *places]
            places += (
                (path, name)
                for path, name in removed
                if name.rpartition(".")[2] in found.unresolved
            )
        both = {**removed, **altered}
        return [both[place] for place in dict.fromkeys(places) if place in both]

    @cached_property
    def _changed(self) -> tuple[dict[tuple[str, str], Excerpt], dict[tuple[str, str], Excerpt]]:
        """The definitions that are new or altered, and those that are gone, by file and name."""
        before, after = self._sides
        # By digest, so that code which has only moved is no change.
        old, new = {it.digest for it in before}, {it.digest for it in after}
        altered = {(it.path, it.name): it for it in after if it.digest not in old}
        gone = (it for it in before if it.digest not in new and (it.path, it.name) not in altered)
        return altered, {(it.path, it.name): it for it in gone}

    @cached_property
    def _sides(self) -> tuple[list[Excerpt], list[Excerpt]]:
        """The definitions in the changed files, at the base and now."""
        repository, commit = self._base
        asked = ("-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", commit, "--")
        fields = os.fsdecode(git(repository, "diff", *asked)).split("\0")
        pages = {page.files[0] for page in self._site.pages.values()}
        # Each file has ":old-mode new-mode old-blob new-blob status", and then its name.
        blobs = {
            name: modes.split()[2]
            for modes, name in zip(fields[::2], fields[1::2], strict=False)
            if repository / name not in pages
            and SUBMODULE_MODE not in modes.replace(":", "").split()
        }
        known = {name: blob for name, blob in blobs.items() if blob.strip("0")}
        texts = zip(known, read_blobs(repository, list(known.values())), strict=True)
        before = [
            it for name, text in texts if "\0" not in text for it in definitions_in(name, text)
        ]
        after = [it for name in blobs for it in definitions_in(name, self._text_now(name))]
        return before, after

    def _text_now(self, name: str) -> str:
        with suppress(StabilityError):  # too large for a source
            return self._library.text_of(name) or ""
        return ""
