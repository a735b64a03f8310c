"""From what a host rendered to a section's `Form`: less what the build made, plus images' bytes.

Whatever is rendered counts unless it is known to be the build's. The reverse would let a value
from a data file or a program change a sealed section unseen.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import date, datetime, timezone
from enum import Enum
from functools import cached_property
from itertools import groupby
from pathlib import Path

from draft_stability.model.form import Form, Kind, Piece
from draft_stability.util.files import text_if_readable
from draft_stability.util.project_files import ProjectFiles

_MADE = "\N{GEAR}"
"""Stands for a value that the build made, so that taking it off the page is still a change."""
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?"
_TIME = r"(?:(?:,? (?:at )?|T)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z| ?[+-]\d\d:?\d\d)?)?"
_DEFINITION = re.compile(r"""(?:replace::|\w["']?:|=) ?["']?$""")
_WORD = re.compile(r"\w+")
# A value is never part of a longer word or number, though a version may follow a "v".
_WHOLE = r"(?:(?<![A-Za-z\d])|(?<=\bv))(?<!\d\.)(?:{})(?![A-Za-z]|\.?\d)"
# A value with no digit, such as a tag named "stable", cannot be told from an author's word.
_DISTINCT = re.compile(r"\d|^[a-f]{7,}$")
_CONTEXT_LENGTH = 60


class PieceOrigin(Enum):
    """How a piece stands to the rendered page and to its author."""

    PAGE = "page"
    """It is rendered, and an author decides it."""
    BUILD = "build"
    """It is rendered, but the build or an extension decides it, as with a heading's number."""
    SOURCE = "source"
    """An author decides it, but it is not rendered as such: an icon's name, or a condition."""


@dataclass
class Reading:
    """What a host found in a section, in flat lists, which are quick to make and to pickle."""

    kinds: list[Kind] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    origins: list[PieceOrigin] = field(default_factory=list)

    def add(self, kind: Kind, text: str, origin: PieceOrigin = PieceOrigin.PAGE) -> None:
        """Add a piece. The text of a `FILE` is its path."""
        self.kinds.append(kind)
        self.texts.append(text)
        self.origins.append(origin)

    def without(self, left_out: PieceOrigin) -> Form:
        """Give the pieces of the other origins."""
        rows = zip(self.kinds, self.texts, self.origins, strict=True)
        return tuple(Piece(kind, text) for kind, text, origin in rows if origin is not left_out)


def build_days() -> tuple[date, ...]:
    """Give each day that a build which runs now may take for today."""
    moments = [datetime.now(), datetime.now(timezone.utc)]
    with suppress(KeyError, ValueError, OverflowError, OSError):
        moments.append(datetime.fromtimestamp(int(os.environ["SOURCE_DATE_EPOCH"]), timezone.utc))
    return tuple(dict.fromkeys(moment.date() for moment in moments))


@dataclass(frozen=True)
class Surroundings:
    """The files and the build that a page was rendered from. Files are read only on demand."""

    files: ProjectFiles
    sources: tuple[Path, ...]
    """Where an author could have written a value: the page's files and the config."""
    days: tuple[date, ...]
    """The days that the build knows of itself, such as today."""
    values: tuple[str, ...] = ()
    """Other text that it knows of itself, such as a computed version."""

    def __getstate__(self) -> dict[str, object]:
        """Leave what was read from files out of a host's cache."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def form_of(self, reading: Reading) -> Form:
        """Give all that an author decides of what readers get."""
        form: list[Piece] = []
        for kind, group in groupby(reading.without(PieceOrigin.BUILD), lambda piece: piece.kind):
            texts = [piece.text for piece in group]
            if kind is Kind.FILE:
                form += (Piece(kind, found) for found in map(self.files.digest_of, texts) if found)
            elif kind in (Kind.TEXT, Kind.CODE, Kind.LINK):
                texts = ["".join(texts)] if kind is Kind.TEXT else texts
                form += (Piece(kind, self._less_made(text)) for text in texts)
            else:
                form += (Piece(kind, text) for text in texts)
        return tuple(form)

    def _less_made(self, text: str) -> str:
        # Most text holds no such year or value, and the pattern is slow.
        if any(clue in text for clue in self._clues):
            return self._made.sub(self._unless_written, text)
        return text

    @cached_property
    def _clues(self) -> set[str]:
        return {*(str(day.year) for day in self.days), *filter(_DISTINCT.search, self.values)}

    @cached_property
    def _made(self) -> re.Pattern[str]:
        values = sorted(filter(_DISTINCT.search, self.values), key=len, reverse=True)
        choices = "|".join([*map(_spellings_of, self.days), *map(re.escape, values)])
        return re.compile(_WHOLE.format(choices))

    def _unless_written(self, found: re.Match[str]) -> str:
        """Keep a value only if a source defines it, or has it beside the same word."""
        value = " ".join(found[0].split())
        if value not in self._written:
            places = list(re.finditer(_WHOLE.format(re.escape(value)), self._source_text))
            is_defined = any(_DEFINITION.search(_before(place)) for place in places)
            neighbours = {word for place in places for word in _neighbours(place)}
            self._written[value] = is_defined, neighbours
        is_defined, neighbours = self._written[value]
        beside = set(_neighbours(found))
        # A value that stands alone, as in inline code, has no word beside it to go by.
        is_written = neighbours & beside if beside else neighbours
        return found[0] if is_defined or is_written else _MADE

    @cached_property
    def _written(self) -> dict[str, tuple[bool, set[tuple[str, str]]]]:
        """For each value met so far, whether a source defines it, and the words beside it there."""
        return {}

    @cached_property
    def _source_text(self) -> str:
        return " ".join(word for path in self.sources for word in text_if_readable(path).split())


def _spellings_of(day: date) -> str:
    """Give a pattern for a day as it is usually written, and for its year in a copyright line."""
    name, year, gap = _MONTHS[day.month - 1], day.year, r"[\s,./年月-]{1,3}"
    named = f"(?:{name}|{name[:3]})"
    month, number = f"(?:{named}|0?{day.month})", f"0?{day.day}(?:st|nd|rd|th)?"
    orders = ((year, month, number), (number, month, year), (month, number, year))
    whole = "|".join(gap.join(map(str, order)) for order in orders)
    copyright_year = rf"(?:(?<=© )|(?<=©)|(?<=opyright )|(?<=\d{{4}}[-–])){year}"
    return rf"{_WEEKDAY}(?:{whole}){_TIME}|(?<!\d ){named} {year}|{copyright_year}"


def _before(place: re.Match[str]) -> str:
    return place.string[max(0, place.start() - _CONTEXT_LENGTH) : place.start()]


def _neighbours(place: re.Match[str]) -> Iterator[tuple[str, str]]:
    """Give the word before a match and the word after it."""
    after = place.string[place.end() : place.end() + _CONTEXT_LENGTH]
    yield from (("before", word) for word in _WORD.findall(_before(place))[-1:])
    yield from (("after", word) for word in _WORD.findall(after)[:1])
