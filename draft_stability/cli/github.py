"""Findings as GitHub Actions annotations."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from draft_stability.model.findings import Finding, printable

# Of each level, in one step. Later ones reach only the log, without their file and line.
_MOST_SHOWN = 10


def annotations(reports: Sequence[Finding], root: Path) -> Iterator[str]:
    """Give the workflow commands that show reports of one level at their lines.

    If there are too many, the last that GitHub shows says where the rest are.
    """
    shown = len(reports) if len(reports) <= _MOST_SHOWN else _MOST_SHOWN - 1
    # GitHub reads `file` from the top of the repository, wherever the step runs.
    files = [Path(os.path.relpath(report.path, root)).as_posix() for report in reports]
    places = [f"{file}:{report.line}" for file, report in zip(files, reports, strict=True)]
    for index, report in enumerate(reports):
        level = "notice" if report.notice else "error"
        if index == shown:
            title = f"{len(reports) - shown} more in this step's log"
            yield _command(level, ", ".join(places[shown:]), title=title)
        message = report.message if index < shown else f"{places[index]}: {report.message}"
        yield _command(
            level, message, file=files[index], line=str(report.line), title=report.code.value
        )


def _command(level: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{name}={_escape_property(value)}" for name, value in properties.items())
    return f"::{level} {listed}::{_escape_message(printable(message))}"


def _escape_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_message(text).replace(":", "%3A").replace(",", "%2C")
