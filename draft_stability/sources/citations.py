"""The lines of code that a statement rests on, and finding them again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from draft_stability.sources.library import SourceLibrary
from draft_stability.text.inline import line_key
from draft_stability.text.secrets import could_be
from draft_stability.util.cache import fill_each
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

if TYPE_CHECKING:
    from draft_stability.sources.tokens import Run

ANSWERS = "answers"
"""Stands for a path where a statement rests on people's answers. Its lines count those."""


@dataclass(frozen=True)
class Citation:
    """Some lines of a file, as they were when a model cited them."""

    path: str
    """From the project's root."""
    start: int
    end: int
    digest: str = ""
    """Of their tokens. Format 2 had none, and knew its line by a quote."""
    within: str = ""
    """The definition that they start in, or a label in brackets."""
    as_text: bool = False
    """Whether they hold only comments or prose, so that those count."""
    copies: int = 1
    """How often the file held the same tokens. If it holds fewer, these may be the ones gone."""
    copies_within: int = 1
    """How often the definition did."""

    @property
    def is_in_definition(self) -> bool:
        """Whether `within` is a name, which lasts through edits as a label does not."""
        return self.within[:1] not in ("", "(")


_Sighting = tuple[Citation | None, bool]
"""A citation as it was found in a file, and whether its definition is there."""


class CitedText:
    """One text of a file, in which to make and find citations."""

    def __init__(self, path: str, text: str) -> None:
        # Lexers are slow to load, and a build with warm caches needs none.
        from draft_stability.sources.tokens import TokenizedFile

        self._path = path
        self._file = TokenizedFile(path, text)

    def cite(self, start: int, end: int) -> Citation:
        """Note what some lines say."""
        as_text = not self._file.code.on_lines(start, end)
        run = self._run(as_text)
        if not (stretch := run.on_lines(start, end)):
            return Citation(self._path, start, end)
        name, within = run.digest(stretch), self._file.name_at(run.lines[stretch.start])
        names = [self._file.name_at(run.lines[copy.start]) for copy in run.copies(name)]
        return Citation(
            self._path, start, end, name, within, as_text, len(names), names.count(within)
        )

    def find(self, citation: Citation) -> Citation | None:
        """Give a citation with the place that its code has here, or None if that has changed."""
        if not citation.digest:
            return None
        run, needed = self._run(citation.as_text), citation.copies
        copies = run.copies(citation.digest)
        if self.defines(citation):
            needed = citation.copies_within
            copies = [
                copy
                for copy in copies
                if self._file.name_at(run.lines[copy.start]) == citation.within
            ]
        if len(copies) < needed:
            return None
        if run.on_lines(citation.start, citation.end) in copies:
            return replace(citation, path=self._path)
        nearest = min(copies, key=lambda copy: abs(run.lines[copy.start] - citation.start))
        start, end = run.lines[nearest[0]], run.lines[nearest[-1]]
        within = self._file.name_at(start)
        return replace(citation, path=self._path, start=start, end=end, within=within)

    def defines(self, citation: Citation) -> bool:
        """Say whether a citation's definition is here. Its code then stands there or nowhere."""
        return citation.is_in_definition and any(
            span.name == citation.within for span in self._file.spans
        )

    def lines_of_definition(self, name: str) -> list[range]:
        """Give the lines of a definition, or of the whole file if it has none of that name."""
        spans = [span for span in self._file.spans if span.name == name] or self._file.spans
        return [range(span.start, span.end + 1) for span in spans]

    def _run(self, as_text: bool) -> "Run":
        return self._file.text if as_text else self._file.code


class CitedCode:
    """Makes citations of a project's files, and finds their code again."""

    def __init__(self, library: SourceLibrary) -> None:
        self._library = library
        self._cited_text = cache(lambda path: CitedText(path, self._text_of(path)))
        self._found: dict[Citation, Citation | None] = {}

    def cite(self, path: str, start: int, end: int) -> Citation:
        """Note what some lines say today."""
        return self._cited_text(path).cite(start, end)

    def find(self, citation: Citation, line: str = "") -> Citation | None:
        """Give a citation with the place that its code has today, or None if that has changed.

        `line` is a quote from the cited code, by which one without a digest is found.
        """
        if citation.digest:
            self.prepare([citation])
            return self._found[citation]
        if citation.path == ANSWERS or not line:
            return citation
        spans = self._cited_text(citation.path).lines_of_definition(citation.within)
        number = self._first_like(citation.path, line, spans)
        return self.cite(citation.path, number, number) if number else None

    def prepare(self, citations: Iterable[Citation]) -> None:
        """Look for many citations at once, so that each file's cache is opened only once."""
        by_path = defaultdict(list)
        for citation in dict.fromkeys(citations):
            if citation.digest and citation not in self._found:
                by_path[citation.path].append(citation)
        for path, wanted in by_path.items():
            for citation, (found, is_defined) in zip(wanted, self._in(path, wanted), strict=True):
                self._found[citation] = found or (None if is_defined else self._moved(citation))

    def is_out_of_sight(self, citation: Citation) -> bool:
        """Say whether a sparse checkout lacks a cited file, so that no change to it can be seen."""
        return citation.path in self._library.names and self._library.is_left_out(citation.path)

    def line_of(self, citation: Citation, line: str) -> int:
        """Give the number of a quoted line among the cited ones, or else of their first."""
        cited = range(citation.start, citation.end + 1)
        return (line and self._first_like(citation.path, line, [cited])) or citation.start

    def _first_like(self, path: str, quote: str, among: Sequence[range]) -> int | None:
        lines, key = self._text_of(path).split("\n"), line_key(quote)
        numbered = (
            pair
            for span in among
            for pair in enumerate(lines[span.start - 1 : span.stop - 1], span.start)
        )
        return next((number for number, line in numbered if could_be(line_key(line), key)), None)

    def _in(self, path: str, citations: Sequence[Citation]) -> list[_Sighting]:
        """Look in one file."""
        by_key = {digest(repr(citation)): citation for citation in citations}

        def look(keys: Sequence[str]) -> list[_Sighting]:
            text = self._cited_text(path)
            return [(text.find(by_key[key]), text.defines(by_key[key])) for key in keys]

        paths = self._library.paths
        kind = f"citations/{type(self._library).__name__}"  # the base's text has its own entry
        slot = paths.cache.slot(kind, paths.root / path, self._text_of(path), dict[str, _Sighting])
        return fill_each(slot, list(by_key), look)

    def _moved(self, citation: Citation) -> Citation | None:
        """Look in other files, if a citation's file or definition is gone."""
        if self._text_of(citation.path) and not citation.is_in_definition:
            return None
        alone = replace(citation, copies=citation.copies_within)
        for other in self._likely_homes(citation):
            ((found, _),) = self._in(other, [alone])
            if found and _own_name(found) == _own_name(citation):
                return found
        return None

    def _likely_homes(self, citation: Citation) -> Iterator[str]:
        """List the files of the same kind that mention a citation's unit, namesakes first."""
        old, words = PurePosixPath(citation.path), re.findall(r"\w+", _own_name(citation))
        others = (name for name in self._library.names if name.endswith(old.suffix or old.name))
        for name in sorted(others, key=lambda name: (not name.endswith(old.name), name)):
            if name != citation.path and all(word in self._text_of(name) for word in words):
                yield name

    def _text_of(self, path: str) -> str:
        with suppress(StabilityError):  # too large, or unreadable
            return self._library.text_of(path) or ""
        return ""


def _own_name(citation: Citation) -> str:
    """Give a unit's name without its class."""
    return citation.within.rpartition(".")[2] if citation.is_in_definition else citation.within
