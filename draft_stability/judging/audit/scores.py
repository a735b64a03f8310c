"""Scores as CSV, also as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from draft_stability.config import values
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, read_text, write_text

EXPERIMENTS = ("validity", "noise", "wording", "length")
_REQUIRED = ("experiment", "judge", "item", "condition", "score")
# A spreadsheet would run a cell that starts with one of these.
_FORMULA = re.compile(r"^(?='*[=+@-])")
# The apostrophe that is written before such a cell.
_GUARDED = re.compile(r"^'(?='*[=+@-])")


def _number(least: float, most: float) -> values.Reader[float | None]:
    """Make a reader of a cell that is empty, or a number with a decimal point or comma."""
    return lambda cell: values.number(least, most)(cell.replace(",", ".")) if cell else None


_READERS: Mapping[str, values.Reader[object]] = {
    "experiment": values.one_of(*EXPERIMENTS),
    "judge": lambda cell: _GUARDED.sub("", values.text(cell)),
    "item": lambda cell: _GUARDED.sub("", values.text(cell)),
    "condition": lambda cell: values.text(cell).lower(),
    "repeat": lambda cell: int(_number(0, 1_000_000)(cell) or 0),
    "score": _number(1, 5),
    "weighted_score": _number(1, 5),
    "label": _number(-1000, 1000),
}


class Row(NamedTuple):
    """One line of a scores file: a judge's score for one item under one condition."""

    experiment: str
    judge: str
    item: str
    condition: str
    repeat: int
    score: float | None
    weighted_score: float | None
    label: float | None


def write_scores(path: Path, rows: Iterable[Row]) -> None:
    """Write scores as CSV, escaping names that a spreadsheet would run as formulas."""
    text = io.StringIO()
    guarded = (
        r._replace(judge=_FORMULA.sub("'", r.judge), item=_FORMULA.sub("'", r.item)) for r in rows
    )
    csv.writer(text, lineterminator="\n").writerows([Row._fields, *guarded])
    write_text(path, text.getvalue())


def read_scores(path: Path) -> list[Row]:
    """Read and validate a CSV file of scores, dropping rows that are exact repeats."""
    rows: dict[tuple[object, ...], Row] = {}
    for line, cells in _cells_by_line(path):
        try:
            row = Row(**values.read_keys({key: cells.get(key, "") for key in _READERS}, _READERS))
        except StabilityError as error:
            raise FileError(path, str(error), line) from None
        call = (row.experiment, row.judge, row.item, row.condition, row.repeat)
        if rows.setdefault(call, row) != row:
            raise FileError(path, "an earlier row has other values for the same call.", line)
    if not rows:
        raise FileError(path, "the file has no rows: not enough data.")
    return list(rows.values())


def _cells_by_line(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by column, whichever delimiter the file uses."""
    # Excel may name the delimiter in a first line.
    text = re.sub(r"\Asep=.", "", read_text(path))
    first_line = text.lstrip().partition("\n")[0]
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=first_line.count), strict=True)
    try:
        filled = ([cell.strip() for cell in cells] for cells in reader if "".join(cells).strip())
        header = [name.lower().replace(" ", "_") for name in next(filled, [])]
        used = (name for name in Row._fields if name in _REQUIRED or name in header)
        if wrong := [name for name in used if header.count(name) != 1]:
            raise FileError(
                path, f"the first row must name each of these once: {', '.join(wrong)}."
            )
        for cells in filled:
            if any(cells[len(header) :]):
                cause = "the row has more cells than the header. Is a decimal comma unquoted?"
                raise FileError(path, cause, reader.line_num)
            yield reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise FileError(path, f"not valid CSV: {error}.", reader.line_num) from None
