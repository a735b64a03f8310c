"""The changed code that a section with no trace names: a definition, or a file in `sources`."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from draft_stability.gate.comparison.code import CodeChange, FormerCode
from draft_stability.gate.ownership import SectionStatus
from draft_stability.model.page import SectionKey
from draft_stability.model.site import Site
from draft_stability.sources.definitions import (
    Definitions,
    Excerpt,
    Name,
    definitions_in,
    files_mentioning,
    names_in,
    parts_of,
)
from draft_stability.sources.languages import is_program, is_python
from draft_stability.sources.library import SourceLibrary
from draft_stability.sources.reader import AllowedFiles, SourceReader
from draft_stability.util.errors import StabilityError

Globs = tuple[str, ...]
# Such pages tell of the past, which no change to the code makes wrong.
CHANGELOG_PAGE = re.compile(
    r"(^|/)(change(log|s)|release[-_]?notes|releases|whats[-_]?new)[./]", re.I
)


class NamedChanges:
    """Works from the changed files, and reads the others only to see if a name is ambiguous."""

    def __init__(self, site: Site, library: SourceLibrary, former: FormerCode) -> None:
        self._site, self._library, self._former = site, library, former
        self._reader = SourceReader(library, site.pages, site.options.rules)
        self._allowed: dict[Globs, AllowedFiles] = {}

    def behind(
        self, statuses: Sequence[SectionStatus]
    ) -> dict[SectionKey, dict[str, list[CodeChange]]]:
        """Give the changes by what names them, for each of some sections that has any."""
        statuses = [status for status in statuses if not CHANGELOG_PAGE.search(status.page.name)]
        if not (statuses and self._changed_files):
            return {}
        words = {parts_of(unit)[-1] for unit in self._changed_units}
        names = {
            status.section.key: [
                name for name in names_in(status.section) if name.parts[-1] in words
            ]
            for status in statuses
        }
        known = self._definitions(statuses, names)
        found = {
            status.section.key: dict(self._named_files(status))
            | dict(self._named_units(status, names[status.section.key], known))
            for status in statuses
        }
        return {key: changes for key, changes in found.items() if changes}

    def _definitions(
        self, statuses: Sequence[SectionStatus], names: dict[SectionKey, list[Name]]
    ) -> dict[Globs, Definitions]:
        """Read the definitions that some names may have meant at the base, for each `sources`."""
        words = {name.parts[-1] for own in names.values() for name in own}
        wanting = {
            status.settings.sources: status for status in statuses if names[status.section.key]
        }
        known = {}
        for globs, status in wanting.items():
            files = self._files_for(status)
            paths = {*files_mentioning(words, files), *self._changed_sources(files)}
            known[globs] = Definitions(
                unit
                for path in sorted(paths)
                for unit in definitions_in(path, self._former.text_of(path) or "")
            )
        return known

    def _named_units(
        self, status: SectionStatus, names: Sequence[Name], known: dict[Globs, Definitions]
    ) -> Iterator[tuple[str, list[CodeChange]]]:
        for name in names:
            units = known[status.settings.sources].meant_by(name)
            changes = [change for unit in units for change in self._changed_units.get(unit, ())]
            if changes:
                yield ".".join(parts_of(units[0])), changes

    def _named_files(self, status: SectionStatus) -> Iterator[tuple[str, list[CodeChange]]]:
        """Give the changes to files that `sources` spells out. A wildcard names no file."""
        paths = self._site.paths
        for entry in status.settings.sources:
            name = paths.name_of(paths.config_file.parent / entry)
            if name not in self._changed_files:
                continue
            if name not in self._library.names or not (paths.root / name).exists():
                yield entry, [CodeChange(name)]
            elif name in self._files_for(status) and (changes := list(self._former.changes(name))):
                yield entry, changes

    def _files_for(self, status: SectionStatus) -> AllowedFiles:
        """Give the files whose lines may be shown. A glob whose files are all gone allows none."""
        globs = status.settings.sources
        if globs not in self._allowed:
            self._allowed[globs] = AllowedFiles((), str, self._library)
            with suppress(StabilityError):
                self._allowed[globs] = self._reader.files(status.page, globs)
        return self._allowed[globs]

    def _changed_sources(self, files: AllowedFiles) -> Iterator[str]:
        """Give the changed files among some. A deleted one counts if those beside it do."""
        folders = {name.rpartition("/")[0] for name in files}
        for name in self._changed_files:
            is_gone = not self._former.text_today(name)
            is_beside = is_program(name) and name.rpartition("/")[0] in folders
            if self._former.successors[name] in files or (is_gone and is_beside):
                yield name

    @cached_property
    def _changed_files(self) -> set[str]:
        own_files = (self._library.own_files(page) for page in self._site.pages.values())
        return set(self._former.successors).difference(*own_files)

    @cached_property
    def _changed_units(self) -> dict[Excerpt, list[CodeChange]]:
        """The definitions at the base that are altered or gone, with their own changed lines."""
        former = self._former
        programs = sorted(filter(is_program, self._changed_files))
        today = {name: definitions_in(name, former.text_today(name)) for name in programs}
        added = (
            unit
            for name in filter(is_program, former.added)
            for unit in definitions_in(name, former.text_today(name))
        )
        # Code that has only moved is no change.
        kept = {unit.digest for units in (added, *today.values()) for unit in units}
        changed = {}
        for name in programs:
            by_name = {unit.name: unit for unit in today[name]}
            for unit in definitions_in(name, former.text_of(name) or ""):
                now = by_name.get(unit.name)
                if unit.digest not in kept and not (now and _untyped(unit) == _untyped(now)):
                    changed[unit] = list(_changes_between(unit, now, former))
        return changed


def _untyped(unit: Excerpt) -> str:
    """Give what a definition says, less any Python type hints that hold no value."""
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if is_python(unit.path):
            tree = ast.parse(f"if True:\n{unit.text}" if unit.within else unit.text)
            for node in ast.walk(tree):
                for field in ("annotation", "returns"):
                    hint = getattr(node, field, None)
                    if hint and not re.search(r"Literal|Annotated", ast.dump(hint)):
                        setattr(node, field, None)
            return ast.dump(tree)
    return unit.digest


def _changes_between(old: Excerpt, new: Excerpt | None, former: FormerCode) -> Iterator[CodeChange]:
    """Narrow a file's changes to one definition's lines."""
    for change in former.changes(old.path):
        cut = tuple(line for line in change.old if old.start <= line.number <= old.end)
        put = tuple(line for line in change.new if new and new.start <= line.number <= new.end)
        if cut or put:
            yield CodeChange(change.path, cut, put)
