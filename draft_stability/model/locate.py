"""From rendered text to the file and line that hold it, and back."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from draft_stability.model.page import Block, Page, Section, SectionKey
from draft_stability.model.prose import Prose
from draft_stability.model.shown import Quote, ShownText, is_row
from draft_stability.text.inline import line_key, plain
from draft_stability.text.sentences import split_sentences
from draft_stability.text.words import normalized
from draft_stability.util.files import text_if_readable

# Enough letters of a sentence to tell it from its neighbours, then fewer if markup got between.
_OPENINGS = (60, 30, 15)
_SIGNS = re.compile(r"[^\w\n]+|_")


def _letters(text: str) -> str:
    """Keep only letters, digits and line ends, which markup and wrapping leave alone."""
    # A notebook spells out its line ends.
    shown = normalized("NFKC", plain(text.replace("![", "["))).replace("\\n", "").lower()
    return _SIGNS.sub("", shown)


class _Source:
    """A file's letters in one string, and where each line starts in it."""

    def __init__(self, path: Path) -> None:
        self._text = text_if_readable(path)
        # A fence's backticks would pair up with those of the next inline code.
        lines = _letters(self._text.replace("```", "")).split("\n")
        self.line_count = len(lines)
        self.letters = "".join(lines)
        self._starts = [0, *accumulate(map(len, lines))]

    def start_of(self, line: int) -> int:
        return self._starts[min(max(line, 1), len(self._starts)) - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line_of_code(self, code: str, first_line: int) -> int | None:
        lines = self._code_lines.get(_code_key(code), [])
        index = bisect_left(lines, first_line)
        return lines[index] if index < len(lines) else None

    @cached_property
    def _code_lines(self) -> dict[str, list[int]]:
        lines = defaultdict(list)
        for number, line in enumerate(self._text.split("\n"), 1):
            lines[_code_key(line)].append(number)
        return lines


class _Place(NamedTuple):
    """Where some text starts, or where to start looking for it."""

    path: Path
    line: int
    offset: int = 0
    """Its position among the file's letters, if that is past the start of the line."""


class Locator:
    """Finds the file and line of rendered text. It reads each file once, when first needed."""

    def __init__(self) -> None:
        self._source = cache(_Source)
        self._units: dict[SectionKey, list[_Place]] = {}

    def find(self, page: Page, prose: Prose, number: int) -> tuple[Path, int]:
        """Find the file and line that hold one of a section's sentences."""
        text, block = prose.sentence(number).text, prose.block_of(number)
        return self.find_text(page, prose.section, text, block)

    def find_text(self, page: Page, section: Section, text: str, block: Block) -> tuple[Path, int]:
        """Find the file and line at which some of a section's text starts."""
        starts = _starts(page, section, block)
        letters = _letters(text).replace("\n", "")
        found = self._search(page, section, [letters[:length] for length in _OPENINGS], starts)
        path, line, _ = found or self._nearest(section, starts[0])
        return path, line

    def find_quote(self, page: Page, section: Section, quote: Quote) -> tuple[Path, int]:
        """Find a quote's own file and line, also among equal rows, lines or sentences."""
        if section.key not in self._units:
            self._units[section.key] = list(self._place_units(page, section))
        unit = quote.units[0]
        place = self._units[section.key][unit.position]
        # It may start on a later line of its sentence or row.
        source, opening = self._source(place.path), _letters(quote.text)[: _OPENINGS[1]]
        reach = place.offset + 2 * len(unit.key)
        at = source.letters.find(opening, place.offset, reach) if place.offset else -1
        return place.path, source.line_at(at) if opening and at >= 0 else place.line

    def _place_units(self, page: Page, section: Section) -> Iterator[_Place]:
        """Find each unit in turn, looking first after the last one in the same file."""
        reached: dict[Path, _Place] = {}
        last = _Place(section.path, section.line)
        for unit in ShownText(section).units:
            starts = _starts(page, section, unit.block)
            first = starts[0]
            if is_row(unit.block) and unit.block.path:  # docutils may count a cell one line late
                first = starts[0] = first._replace(line=first.line - 1)
            onward = (reached.get(start.path, start) for start in starts)
            starts[:0] = (at for at in onward if at.path != first.path or at.line >= first.line)
            letters = _letters(unit.key)
            openings = [letters, *(letters[:length] for length in _OPENINGS)]
            if is_row(unit.block):  # its cells may be wrapped side by side
                openings += (_letters(cell)[: _OPENINGS[2]] for cell in unit.key.split("|")[:1])
            found = self._code(page, section, unit.text, starts) if unit.block.code else None
            # Examples share their openings, and a program's output is in no file.
            found = found or self._search(
                page, section, openings[: 1 if unit.block.code else None], starts
            )
            if found and not _is_elsewhere(page, section, found.path, found.line):
                last = found
                is_whole_line = unit.block.code or is_row(unit.block)
                after = (found.line + 1, 0) if is_whole_line else (found.line, found.offset + 1)
                reached[found.path] = _Place(found.path, *after)
            yield found or self._nearest(section, first if unit.block.path else last)

    def _code(self, page: Page, section: Section, code: str, starts: list[_Place]) -> _Place | None:
        for path, first_line, _ in starts:
            line = self._source(path).line_of_code(code, first_line)
            if line and not _is_elsewhere(page, section, path, line):
                return _Place(path, line)
        return None

    def _search(
        self, page: Page, section: Section, openings: list[str], starts: list[_Place]
    ) -> _Place | None:
        for opening in filter(None, dict.fromkeys(openings)):
            for path, first_line, offset in starts:
                source = self._source(path)
                at = source.letters.find(opening, offset or source.start_of(first_line))
                line = source.line_at(at)
                # A short opening may turn up under another heading by chance. A long one
                # there is the text itself, as with a footnote.
                is_telling = len(opening) > _OPENINGS[1]
                if at >= 0 and (is_telling or not _is_elsewhere(page, section, path, line)):
                    return _Place(path, line, at)
        return None

    def _nearest(self, section: Section, guess: _Place) -> _Place:
        """Give a place for text that no file holds."""
        # A directive may number the lines that it makes as if the file held them.
        if guess.line > self._source(guess.path).line_count:
            return _Place(section.path, section.line or 1)
        return _Place(guess.path, guess.line or 1)


def _starts(page: Page, section: Section, block: Block) -> list[_Place]:
    """List where to look for a block's text, the likeliest first."""
    own = (block.path, block.line) if block.path else (section.path, section.line)
    return [_Place(*own), *(_Place(path, 1) for path in (*page.includes, page.path))]


def _code_key(line: str) -> str:
    """Give a line of code without its white space, or the marks of a quotation around it."""
    return line_key(line).lstrip(">")


def _is_elsewhere(page: Page, section: Section, path: Path, line: int) -> bool:
    """Say whether a line of the section's own file stands under another heading."""
    if path != section.path or section.up_to_next_heading is not None:
        return False
    headings = (other.line for other in page.sections if other.path == path)
    return line < section.line or any(section.line < heading <= line for heading in headings)


class LineOwners:
    """Knows which of a page's sections each line of one file belongs to."""

    def __init__(self, page: Page, file: Path) -> None:
        self._page, self._file = page, file.resolve()
        self._is_file = cache(lambda path: path.resolve() == self._file)
        own = (section for section in page.sections if self._is_file(section.path))
        self._headings = [(section.line, section) for section in own]
        self._starts = [*self._headings, *self._text_under_other_headings()]

    def at(self, line: int) -> list[Section]:
        """List the sections that hold a line. A file may be included more than once, or never."""
        numbers = [number for number, _ in self._starts]
        nearest = max((at for at in numbers if at <= line), default=min(numbers, default=0))
        return list({section.id: section for at, section in self._starts if at == nearest}.values())

    def _text_under_other_headings(self) -> Iterator[tuple[int, Section]]:
        """Find the sentences in this file whose heading is in another, as findings locate them."""
        page, locator = self._page, Locator()
        for section in page.sections:
            paths = {block.path for block in section.blocks if block.path}
            may_show = self._file in page.files or any(map(self._is_file, paths))
            if self._is_file(section.path) or not may_show:
                continue
            for block in section.blocks:
                for text in (block.text, *split_sentences(block.text)[1:]):
                    path, line = locator.find_text(page, section, text, block)
                    if self._is_file(path) and self._is_in_order(section, line):
                        yield line, section

    def _is_in_order(self, section: Section, line: int) -> bool:
        """Say whether a section can have text at a line, as the same words may stand elsewhere."""
        positions = self._page.positions
        return all(
            (positions[other.id] < positions[section.id]) == (number <= line)
            for number, other in self._headings
        )
