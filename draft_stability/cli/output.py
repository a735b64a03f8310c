"""Printing for people and for programs."""

import errno
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast

from draft_stability.gate.checks import Check
from draft_stability.model.findings import Finding, printable
from draft_stability.model.page import Section
from draft_stability.records.model import as_data
from draft_stability.util.files import shown

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "1;31", "32", "33"


def painted(text: str, style: str) -> str:
    """Give a text in a style, if stdout is a terminal that is meant to show styles."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    # The old Windows console prints the codes as text. Newer terminals set one of these variables.
    if os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys():
        return text
    return f"\x1b[{style}m{text}\x1b[0m" if sys.stdout and sys.stdout.isatty() else text


# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class _Forgiving:
    """A stream that drops what is written to it once its pipe is closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._discard_if_closed(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard_if_closed(error)

    def _discard_if_closed(self, error: OSError) -> None:
        if error.errno not in _CLOSED_PIPE:
            raise error
        # Python flushes the real stream once more as it exits.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())


def _forgiving(stream: TextIO) -> TextIO:
    return cast(TextIO, _Forgiving(stream)) if isinstance(stream, io.TextIOWrapper) else stream


@contextmanager
def forgiving_output() -> Iterator[None]:
    """Let a command finish, and give its own exit status, even if its output pipe is closed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As stderr does, so that a console that lacks a character still gets the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(_forgiving(sys.stdout)), redirect_stderr(_forgiving(sys.stderr)):
        try:
            yield
        finally:
            with suppress(OSError):  # the command has reported it
                print(end="", flush=True)


def print_json(data: Any) -> None:
    """Print data as indented JSON."""
    print(json.dumps(data, indent=2))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print rows in aligned columns."""
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def print_list(title: str, items: Iterable[str]) -> None:
    """Print a blank line, a title and a bullet for each item, or nothing if there are no items."""
    if lines := [f"  - {printable(item)}" for item in items]:
        print(f"\n{title}:", *lines, sep="\n")


def print_text(text: str) -> None:
    """Print a draft or a source with its line breaks and indents, but no control characters."""
    for line in text.split("\n"):
        print(printable(line.expandtabs()))


def print_result(output_format: str, data: Any, *lines: str) -> None:
    """Print the data if the format is JSON, and otherwise the lines."""
    if output_format == "json":
        print_json(data)
    else:
        print(*map(printable, lines), sep="\n")


def print_error(message: str) -> None:
    """Print one line on stderr, for a job that could not be done."""
    print(printable(f"draft-stability: error: {message}"), file=sys.stderr)


def figure(score: float | None) -> str:
    """Format a score, or a dash if there is none."""
    return "-" if score is None else f"{score:.2f}"


def counted(count: int, noun: str) -> str:
    """Put a number before a noun, which is plural unless the number is 1."""
    plural = re.sub("y$", "ie", noun) + "s"
    return f"{count} {noun if count == 1 else plural}"


def finding_data(report: Finding) -> dict[str, Any]:
    """Give the JSON for a finding or notice."""
    return {
        "code": report.code.value,
        "path": shown(report.path),
        "line": report.line,
        "section": report.section,
        "message": report.message,
        "commit": report.commit or None,
        "agent": report.agent or None,
        "quote": report.quote or None,
    }


def failures_data(failures: Mapping[str, Sequence[Section]]) -> list[dict[str, str]]:
    """Give the JSON for the sections that got no result, which come grouped by cause."""
    return [
        {"page": section.page, "id": section.id, "cause": cause}
        for cause, sections in failures.items()
        for section in sections
    ]


def check_data(check: Check) -> dict[str, Any]:
    """Give the JSON for a plain-language check."""
    return {
        "assertion": check.assertion,
        "state": check.state.value,
        "result": as_data(check.result),
    }


def check_state(check: Check) -> str:
    """Name a check's state, and say if it is doubtful."""
    return f"{check.state.value} (doubtful)" if check.doubt else check.state.value


def check_notes(check: Check) -> str:
    """List the reasons to trust a check's result less."""
    if check.result is None:
        return ""
    unread = sum(variant.score is None for variant in check.result.variants)
    counts = {"unreadable": unread, "wordings are stock frames": check.result.framed}
    notes = [check.doubt] if check.doubt else []
    notes += [f"{count} {what}" for what, count in counts.items() if count]
    return "; ".join(notes)


def scope_line(count: int, verb: str, skipped: Counter[str]) -> str:
    """Say how many sections a run takes, and why it passes over the others."""
    reasons = ", ".join(f"{number} {reason}" for reason, number in skipped.items())
    passed_over = f" Skipped {skipped.total()}: {reasons}." if reasons else ""
    return f"{counted(count, 'section')} to {verb}.{passed_over}"
