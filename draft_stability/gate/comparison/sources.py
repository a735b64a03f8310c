"""Text whose code has changed since the base. No model is needed to tell."""

from collections.abc import Container, Iterator, Mapping, Sequence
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
    CodeLine,
    Edit,
    Finding,
    shortened,
    title_called,
)
from draft_stability.model.locate import Locator
from draft_stability.model.page import SectionKey
from draft_stability.sources.citations import Citation, CitedCode
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.files import shown

_MAX_CHANGES_SHOWN = 2
_CODE_LENGTH = 120
_QUOTE_LENGTH = 200


SourceNotice = Finding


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

    def notices(self, signed_off: Container[SectionKey]) -> Iterator[SourceNotice]:
        """Report each change once in a section, and each untraced section that was left alone."""
        locator = Locator()
        for key, status in self._statuses.items():
            if key in signed_off:
                continue
            section = status.section
            for group in _by_change(self.cited.get(key, ())):
                standing, text = group[0].standing, group[0].standing.statement.text
                changes = tuple(dict.fromkeys(one for each in group for one in each.changes))
                more = f" and {len(group) - 1} more in its section" if group[1:] else ""
                yield SourceNotice(
                    Code.SOURCE_CHANGED,
                    *locator.find_quote(status.page, section, standing.quote),
                    f"The code behind this statement{more} changed",
                    section.id,
                    notice=True,
                    quote=text,
                    excerpt=shortened(text, _QUOTE_LENGTH),
                    edits=(Edit(note=f"It {self._told(changes)}."),),
                    code_changes=changes,
                    statements=tuple(each.standing.statement.text for each in group),
                )
            if key in self.named and key not in self.edited:
                named = self.named[key]
                changes = tuple(dict.fromkeys(one for own in named.values() for one in own))
                names = shortened(", ".join(f"`{name}`" for name in named), _CODE_LENGTH)
                yield SourceNotice(
                    Code.SOURCE_CHANGED,
                    section.path,
                    section.line,
                    f"The code behind {title_called(section.title)} changed: {names}.",
                    section.id,
                    notice=True,
                    edits=(Edit(note=f"It {self._told(changes)}."),),
                    code_changes=changes,
                )

    def _outdated(self, status: SectionStatus) -> Iterator[Outdated]:
        for standing in status.statements:
            changes = [
                change
                for citation in standing.changed
                for change in self._changes_to(citation, standing, status)
            ]
            if changes:
                yield Outdated(standing, tuple(dict.fromkeys(changes)))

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

    def _told(self, changes: Sequence[CodeChange]) -> str:
        """Say what the code did, to follow "It"."""
        told = [self._in_words(change) for change in changes[:_MAX_CHANGES_SHOWN]]
        if rest := len(changes) - len(told):
            told.append(f"and changed in {rest} more {'places' if rest > 1 else 'place'}")
        return "; ".join(told)

    def _in_words(self, change: CodeChange) -> str:
        path = shown(self._site.paths.root / change.path)
        old, new = _joined(change.old), _joined(change.new)
        if new:
            # Long lines are cut around their first difference.
            pairs = enumerate(zip(old, new, strict=False))
            first = next((at for at, (was, now) in pairs if was != now), min(len(old), len(new)))
            old, new = (shortened(code, _CODE_LENGTH, first) for code in (old, new))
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


def _joined(lines: Sequence[CodeLine]) -> str:
    return " ".join(line.text for line in lines)
