"""Text whose code has changed since the base. No model is needed to tell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.changes import Act
from draft_stability.gate.comparison.code import FormerCode
from draft_stability.gate.comparison.untraced import NamedChanges
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.gate.statements import Standing
from draft_stability.model.findings import (
    CodeChange,
    Edit,
    Finding,
    shortened,
    title_called,
    where_they_differ,
)
from draft_stability.model.locate import Locator
from draft_stability.model.page import SectionKey
from draft_stability.sources.citations import Citation, CitedCode
from draft_stability.sources.library import SourceLibrary
from draft_stability.text.words import words_of
from draft_stability.util.files import shown

_MAX_CHANGES_SHOWN = 2
_CODE_LENGTH = 120


class Outdated(NamedTuple):
    """A statement, and what has changed of the lines that it cites."""

    standing: Standing
    changes: tuple[CodeChange, ...]


class SourceChanges:
    """The statements whose cited lines a branch has changed, and the untraced text that it may."""

    def __init__(self, branch: Branch, statuses: Statuses) -> None:
        """Take statuses whose statements have been looked for in today's code."""
        self._branch, self._statuses = branch, statuses
        self._site = branch.comparison.new.site
        self._library = SourceLibrary(self._site.paths)
        self._former = FormerCode(self._library, branch.base)
        self._former_code = CitedCode(self._former)

    @cached_property
    def edited(self) -> frozenset[SectionKey]:
        """The sections that are new, or that read differently."""
        edits = (change for change in self._branch.changes if change.act in (Act.ADD, Act.EDIT))
        return frozenset(change.status.section.key for change in edits)

    @cached_property
    def cited(self) -> Mapping[SectionKey, list[Outdated]]:
        """The statements whose cited lines have changed, for each section that has any."""
        written = [status for status in self._statuses.values() if status.is_written]
        standing = (each for status in written for each in status.statements)
        self._former_code.prepare(citation for each in standing for citation in each.changed)
        found = {status.section.key: list(self._outdated(status)) for status in written}
        return {key: outdated for key, outdated in found.items() if outdated}

    @cached_property
    def named(self) -> Mapping[SectionKey, Mapping[str, list[CodeChange]]]:
        """For sections that no trace covers, the changes to each definition or file they name."""
        untraced = [
            status
            for key, status in self._statuses.items()
            if status.settings.sources and status.is_written and key not in self.cited
            if not (status.entry.traced and (status.statements or status.is_traced))
        ]
        return NamedChanges(self._site, self._library, self._former).behind(untraced)

    def notices(self) -> Iterator[Finding]:
        """Report each change once in a section, and each untraced section that was left alone."""
        locator = Locator()
        for key, status in self._statuses.items():
            if key in self._branch.comparison.newly_approved:
                continue
            for group in _by_change(self.cited.get(key, ())):
                yield self._cited_notice(status, group, locator)
            if key in self.named and key not in self.edited:
                names = shortened(", ".join(f"`{name}`" for name in self.named[key]), _CODE_LENGTH)
                title = title_called(status.section.title)
                statement = f"The code behind {title} changed: {names}."
                yield self._notice(status, statement, self.named[key].values())

    def _cited_notice(
        self, status: SectionStatus, group: Sequence[Outdated], locator: Locator
    ) -> Finding:
        """Report the statements that share a change, at the one most likely to be wrong now."""
        group = sorted(group, key=_words_lost, reverse=True)
        first, *others = (each.standing.statement.text for each in group)
        more = f" and {len(others)} more in its section" if others else ""
        statement = f"The code behind this statement{more} changed"
        notice = self._notice(status, statement, (each.changes for each in group))
        path, line = locator.find_quote(status.page, status.section, group[0].standing.quote)
        return replace(
            notice,
            path=path,
            line=line,
            quote=first,
            excerpt=shortened(first),
            statements=(first, *others),
            edits=(*notice.edits, *(Edit(note=f'Also: "{shortened(text)}"') for text in others)),
        )

    def _notice(
        self, status: SectionStatus, statement: str, found: Iterable[Iterable[CodeChange]]
    ) -> Finding:
        changes = tuple(dict.fromkeys(change for own in found for change in own))
        told = [self._in_words(change) for change in changes[:_MAX_CHANGES_SHOWN]]
        if rest := len(changes) - len(told):
            told.append(f"and changed in {rest} more {'places' if rest > 1 else 'place'}")
        edits = (Edit(note=f"It {'; '.join(told)}."),)
        return status.finding(Code.SOURCE_CHANGED, statement, edits=edits, code_changes=changes)

    def _outdated(self, status: SectionStatus) -> Iterator[Outdated]:
        for standing in status.statements:
            found = (self._changes_to(citation, standing, status) for citation in standing.changed)
            if changes := tuple(dict.fromkeys(change for own in found for change in own)):
                yield Outdated(standing, changes)

    def _changes_to(
        self, citation: Citation, standing: Standing, status: SectionStatus
    ) -> list[CodeChange]:
        """List what this branch did to the lines of a citation that no longer holds."""
        if former := self._former_code.find(citation, standing.statement.source_text):
            lines = range(former.start, former.end + 1)
            changes = list(self._former.changes(former.path, lines))
            changes = changes or list(self._former.changes(former.path, lines, comments=True))
            return changes or [CodeChange(former.path)]
        # It may cite code that the branch wrote and then changed again.
        earlier = self._branch.comparison.earlier_entry(status).statements
        is_older = any(citation in statement.citations for statement in earlier)
        return [] if is_older else [CodeChange(citation.path)]

    def _in_words(self, change: CodeChange) -> str:
        path = shown(self._site.paths.root / change.path)
        old, new = (" ".join(line.text for line in side) for side in (change.old, change.new))
        if new:
            old, new = where_they_differ(old, new, _CODE_LENGTH)
            what = f"had `{old}` and now has `{new}`" if old else f"gained `{new}`"
            return f"{what} ({path}:{change.new[0].number})"
        return f"lost `{shortened(old, _CODE_LENGTH)}` ({path})" if old else f"changed in {path}"


def _by_change(statements: Sequence[Outdated]) -> list[list[Outdated]]:
    """Group the statements that share a changed line, in the page's order."""
    groups: list[list[Outdated]] = []
    by_line: dict[object, list[Outdated]] = {}
    for each in sorted(statements, key=lambda each: each.standing.quote.units[0].position):
        lines = [(own.path, line) for own in each.changes for line in own.old or own.new or [own]]
        group = next((by_line[line] for line in lines if line in by_line), [])
        if not group:
            groups.append(group)
        group.append(each)
        by_line.update(dict.fromkeys(lines, group))
    return groups


def _words_lost(outdated: Outdated) -> int:
    """Count a statement's words that its code had and no longer has, such as an old default."""
    lost: set[str] = set()
    for change in outdated.changes:
        old, new = (" ".join(line.text for line in side) for side in (change.old, change.new))
        lost |= set(words_of(old)) - set(words_of(new))
    return len(lost.intersection(words_of(outdated.standing.statement.text)))
