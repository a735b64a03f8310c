"""Findings for forges and editors: as GitHub Actions annotations, or as a SARIF 2.1.0 log."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from draft_stability.config.codes import Code, without_links
from draft_stability.model.findings import Finding, printable
from draft_stability.util.files import digest, text_if_readable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_CODES = list(Code)
# Of each level, in one step. Later ones reach only the log, without their file and line.
_MOST_ANNOTATIONS = 10
_IN_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def annotations(reports: Sequence[Finding], root: Path) -> Iterator[str]:
    """Give the workflow commands that show reports of one level at their lines.

    If there are too many, the last that GitHub shows says where the rest are.
    """
    shown = len(reports) if len(reports) <= _MOST_ANNOTATIONS else _MOST_ANNOTATIONS - 1
    # GitHub reads `file` from the top of the repository, wherever the step runs.
    files = [Path(os.path.relpath(report.path, root)).as_posix() for report in reports]
    places = [f"{file}:{report.line}" for file, report in zip(files, reports, strict=True)]
    for index, (file, report) in enumerate(zip(files, reports, strict=True)):
        level = "notice" if report.notice else "error"
        if index == shown:
            title = f"{len(reports) - shown} more in this step's log"
            yield _annotation(level, ", ".join(places[shown:]), title=title)
        text = report.message if index < shown else f"{places[index]}: {report.message}"
        yield _annotation(level, text, file=file, line=str(report.line), title=report.code.value)


def _annotation(level: str, text: str, **properties: str) -> str:
    listed = (f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {','.join(listed)}::{printable(text).replace('%', '%25')}"


def sarif_log(reports: Sequence[Finding], root: Path) -> dict[str, Any]:
    """Make the log of one run. Files are named from `root`, the top of the repository."""
    driver = {
        "name": "draft-stability",
        "version": version("draft-stability"),
        "rules": list(map(_rule, _CODES)),
    }
    results = list(_results(reports, root))
    run = {"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: Code) -> dict[str, Any]:
    cause, advice = without_links(code.cause), without_links(code.advice)
    return {
        "id": code.value,
        "shortDescription": _message(cause),
        "fullDescription": _message(f"{cause} {advice}"),
        "help": {**_message(advice), "markdown": advice},
        "defaultConfiguration": {"level": "note" if code.severity.is_notice else "error"},
    }


def _results(reports: Sequence[Finding], root: Path) -> Iterator[dict[str, Any]]:
    """Give each report its whole line, and a fingerprint that stays when the line moves."""
    lines_of = cache(lambda path: text_if_readable(path).split("\n"))
    seen: Counter[str] = Counter()
    for report in reports:
        file, line = _file(report.path, root), max(report.line, 1)
        text = "".join(lines_of(report.path)[line - 1 : line])
        width = len(text.encode("utf-16-le")) // 2
        region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": width + 1}
        # Not the message, which names commits that a rebase replaces.
        identity = digest(
            report.code.value, file["uri"], report.section or "", report.quote or text
        )
        seen[identity] += 1
        facts = {name: getattr(report, name) for name in ("section", "commit", "agent", "quote")}
        yield {
            "ruleId": report.code.value,
            "ruleIndex": _CODES.index(report.code),
            "level": "note" if report.notice else "error",
            "message": _message(report.message),
            "properties": {name: fact for name, fact in facts.items() if fact},
            "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
            # The only kind that GitHub reads.
            "partialFingerprints": {"primaryLocationLineHash": f"{identity[:16]}:{seen[identity]}"},
        }


def _file(path: Path, root: Path) -> dict[str, str]:
    path, root = path.resolve(), root.resolve()
    if not path.is_relative_to(root):
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(path.relative_to(root).as_posix())), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    """Escape what SARIF would read as a link or a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
