"""What a command returns, and the one printer that shows it."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from draft_stability.model.findings import printable

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "1;31", "32", "33"
# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class Result(NamedTuple):
    """What a command has to say, for programs and for people."""

    data: Any = None
    """For `--format json` and `sarif`."""
    lines: Iterable[str] = ()
    """For the other formats. The printer takes control characters out of each."""
    status: int = 0
    errors: Sequence[str] = ()
    """What could not be done. With any, the exit status is 2."""


class Styled(str):
    """A line whose only control characters are our own styles."""


def print_result(result: Result, output_format: str) -> None:
    """Print a result in the format that was asked for, and its errors on stderr."""
    if output_format in ("markdown", "html") and isinstance(sys.stdout, io.TextIOWrapper):
        # These are saved as files, which are read as UTF-8 whatever the console uses.
        sys.stdout.reconfigure(encoding="utf-8")
    if output_format in ("json", "sarif"):
        write(sys.stdout, [Styled(json.dumps(result.data, indent=2))])
    else:
        write(sys.stdout, result.lines)
    write(sys.stderr, (f"draft-stability: error: {error}" for error in result.errors))


def write(stream: TextIO, lines: Iterable[str]) -> None:
    """Print lines. A reader that has stopped, as `head` does, is no error."""
    text = "".join(f"{line if isinstance(line, Styled) else printable(line)}\n" for line in lines)
    try:
        if isinstance(stream, io.TextIOWrapper):
            # So that a console that lacks a character still gets the report.
            stream.reconfigure(errors="backslashreplace")
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        # Python flushes the stream once more as it exits.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if error.errno not in _CLOSED_PIPE:
            raise


def painted(text: str, style: str) -> Styled:
    """Give a text in a style, if stdout is a terminal that is meant to show styles."""
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    # The old Windows console prints the codes as text. Newer terminals set one of these variables.
    is_old = os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys()
    if is_unwanted or is_old or not (sys.stdout and sys.stdout.isatty()):
        return Styled(printable(text))
    return Styled(f"\x1b[{style}m{printable(text)}\x1b[0m")


def joined(*parts: str) -> Styled:
    """Make one line of parts, of which some are painted."""
    return Styled("".join(part if isinstance(part, Styled) else printable(part) for part in parts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Lay rows out in aligned columns."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def bullets(title: str, items: Iterable[str]) -> list[str]:
    """Give a blank line, a title and a bullet for each item, or nothing if there are no items."""
    lines = [f"  - {item}" for item in items]
    return ["", f"{title}:", *lines] if lines else []


def verbatim(text: str) -> list[str]:
    """Give a draft or a source with its line breaks and indents."""
    return text.expandtabs().split("\n")


def figure(score: float | None) -> str:
    """Format a score, or a dash if there is none."""
    return "-" if score is None else f"{score:.2f}"


def span(path: str, start: int, end: int) -> str:
    """Name some lines of a file."""
    return f"{path}:{start}-{end}" if end > start else f"{path}:{start}"
