"""The project's code as it was at the base, and the lines of it that have changed since."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from draft_stability.history.checkout import SUBMODULE_MODE, Base
from draft_stability.history.commits import read_blobs
from draft_stability.model.findings import CodeChange as CodeChange
from draft_stability.model.findings import CodeLine
from draft_stability.sources.definitions import lines_of
from draft_stability.sources.languages import needs_no_quotes, without_comments
from draft_stability.sources.library import SourceLibrary
from draft_stability.text.secrets import masked
from draft_stability.text.terms import differences
from draft_stability.util.errors import StabilityError
from draft_stability.util.git import git_fields

_ALIKE = 65  # percent
_LAYOUT = re.compile(r"\s+")
_TRAILING_COMMA = re.compile(r",(?=[)\]}]|$)")


class _Hunk(NamedTuple):
    """The numbers of some old lines, of those in their place, and of the old line above them."""

    old: list[int]
    new: list[int]
    below: int


class FormerCode(SourceLibrary):
    """The files at the base. Only those that have changed are read from git."""

    def __init__(self, today: SourceLibrary, base: Base) -> None:
        super().__init__(today.paths)
        self._today, self._repository = today, base.repository
        self._blobs: dict[str, str] = {}
        self.added: set[str] = set()
        """The names that no file had at the base."""
        self.successors: dict[str, str] = {}
        """Today's name for each file that has changed, moved or gone."""
        asked = ("--raw", "--no-abbrev", "--find-renames", "--no-ext-diff", base.commit, "--")
        fields = iter(git_fields(base.repository, "diff", *asked))
        for row in fields:
            old_mode, new_mode, blob, _, kind = row.lstrip(":").split()
            name = next(fields)
            successor = next(fields) if kind.startswith("R") else name
            if kind.startswith(("A", "R")):
                self.added.add(successor)
            if kind != "A" and SUBMODULE_MODE not in (old_mode, new_mode):
                self._blobs[name], self.successors[name] = blob, successor
        self._hunks = cache(self._differences)
        self._lines = cache(self._masked_lines)

    @cached_property
    def names(self) -> frozenset[str]:
        """The paths of the files at the base."""
        return self._today.names.difference(self.added).union(self._blobs)

    def text_of(self, name: str) -> str | None:
        """Read a file as it was, or give None if it was no source."""
        if name in self._blobs:
            return self._texts.get(name)
        return None if name in self.added else self._today.text_of(name)

    def text_today(self, name: str) -> str:
        """Read what has become of a file."""
        with suppress(StabilityError):  # too large for a source
            return self._today.text_of(self.successors.get(name, name)) or ""
        return ""

    def changes(
        self, name: str, within: range | None = None, comments: bool = False
    ) -> Iterator[CodeChange]:
        """Give the changes to a file, or to some lines that it had. A new layout is none."""
        for old, new, below in self._hunks(name, comments):
            wanted = [number for number in old if not within or number in within]
            # Lines that are only put next to the wanted ones are no change to them.
            is_inserted = not old and (not within or below in within[:-1])
            if wanted or is_inserted:
                before, after = self._lines(name)
                cut = [CodeLine(number, before[number - 1]) for number in wanted]
                put = [CodeLine(number, after[number - 1]) for number in new]
                put = put if wanted == old else _counterparts(cut, put)
                yield CodeChange(self.successors.get(name, name), tuple(cut), tuple(put))

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = read_blobs(self._repository, list(self._blobs.values()))
        named = zip(self._blobs, texts, strict=True)
        return {name: text for name, text in named if "\0" not in text}

    def _sides(self, name: str) -> tuple[str, str]:
        return self.text_of(name) or "", self.text_today(name)

    def _masked_lines(self, name: str) -> list[list[str]]:
        texts = (masked(text, needs_no_quotes(name)) for text in self._sides(name))
        return [[line.strip() for line in lines_of(text)] for text in texts]

    def _differences(self, name: str, comments: bool) -> list[_Hunk]:
        """Give the numbers of the lines that differ, stretch by stretch."""
        old, new = (_code_lines(name, text, comments) for text in self._sides(name))
        was, now = list(old.values()), list(new.values())
        old_numbers, new_numbers = list(old), list(new)
        return [
            _Hunk(old_numbers[cut], new_numbers[put], cut.start and old_numbers[cut.start - 1])
            for same, cut, put in differences(list(map(_bare, was)), list(map(_bare, now)))
            if not same and _bare("".join(was[cut])) != _bare("".join(now[put]))
        ]


def _code_lines(name: str, text: str, comments: bool) -> dict[int, str]:
    """Give what each line says, by its number, whatever its spacing and kind of quotes."""
    text = "\n".join(lines_of(text))
    code = None if comments else without_comments(name, text)
    lines = enumerate((text if code is None else code).replace("'", '"').split("\n"), 1)
    return {number: said for number, line in lines if (said := _LAYOUT.sub("", line))}


def _bare(code: str) -> str:
    return _TRAILING_COMMA.sub("", code)


def _counterparts(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> list[CodeLine]:
    """Pick, from a larger change, the new line that is most like each old one, if any is."""
    texts = [line.text for line in new]
    found = (extractOne(own.text, texts, scorer=ratio, score_cutoff=_ALIKE) for own in old)
    return sorted({new[match[2]] for match in found if match})
