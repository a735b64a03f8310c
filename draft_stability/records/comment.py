"""The comment record: `name: stability=0.61 verdict=HUMAN` lines in an HTML comment."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from draft_stability.model.outline import RECORD_START
from draft_stability.model.page import Comment
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry
from draft_stability.scoring.score import Score
from draft_stability.text.markup import prose_of
from draft_stability.util.documents import refuse_conflict
from draft_stability.util.files import FileError, read_text

_SUFFIX = ".record.md"
_COMMENT = re.compile(rf"<!--(\s*{RECORD_START}.*?)(-->|\Z)", re.DOTALL | re.IGNORECASE)
_ROW = re.compile(
    r"(?P<name>.+?):\s*stability\s*=\s*(?P<score>[01](?:\.\d+)?|n/a)\s+verdict\s*=\s*"
    r"(?P<verdict>HUMAN|MODEL-OUTLINE|MODEL-DRAFT|UNMEASURED)(?:[\s/].*)?",
    re.IGNORECASE,
)
_START = re.compile(rf"\A\s*{RECORD_START}", re.IGNORECASE)
_HEADER = re.compile(r"\w+\s*:[^=]*")
# A line that speaks of a verdict but is no valid row is an error, not a remark to skip.
_MEANT_AS_ROW = re.compile(r"(?i:verdict)|\b(?:HUMAN|MODEL-OUTLINE|MODEL-DRAFT)\b")
_CONFLICT_LINE = re.compile(r"^[<=>|]{7}.*", re.MULTILINE)
_VERDICTS = {verdict.short: verdict for verdict in Verdict}


def format_comment(scores: Mapping[str, Score]) -> str:
    """Write scores as a comment record."""
    samples = min(score.samples for score in scores.values())
    lines = ["<!-- draft-stability record", f"samples_per_section: {samples}"]
    for name, score in scores.items():
        # A name must not end its line or the comment.
        safe_name = " ".join(name.replace(">", " ").split())
        stability = "n/a" if score.stability is None else f"{score.stability:.2f}"
        lines.append(f"{safe_name}: stability={stability} verdict={score.verdict.value}")
    return "\n".join([*lines, "-->", ""])


def parse_comment(comment: Comment) -> Iterator[Entry]:
    """Read the rows of a comment record."""
    text = _START.sub("", str(comment.content), count=1)
    refuse_conflict(comment.path, text, comment.line)
    for offset, written in enumerate(text.split("\n")):
        line = " ".join(written.split())
        if row := _ROW.fullmatch(line):
            yield Entry(
                title=row["name"],
                verdict=_VERDICTS[row["verdict"].upper()],
                stability=float(row["score"]) if row["score"][0].isdigit() else None,
                why="Read from a comment record.",
            )
        elif _MEANT_AS_ROW.search(line) or (offset and line and not _HEADER.fullmatch(line)):
            raise FileError(
                comment.path,
                f"'{line[:80]}' is not of the form 'name: stability=0.61 verdict=HUMAN'.",
                comment.line + offset,
            )


def holds_only_records(text: str) -> bool:
    """Whether a text has nothing in it but comment records, all of them closed."""
    all_closed = all(closer for _, closer in _COMMENT.findall(text))
    return all_closed and not _COMMENT.sub("", text).strip()


def is_record_file(path: Path) -> bool:
    """Tell a comment record's file from a real page that happens to have such a name."""
    is_named_for_page = path.name.lower().endswith(_SUFFIX)
    if not is_named_for_page and path.name.lower() != "record.md":
        return False
    try:
        rest, comments = _COMMENT.subn("", read_text(path))
    except FileError:
        return is_named_for_page
    # A real page may be called `record.md`. It then has text of its own.
    return comments > 0 and (
        is_named_for_page or not prose_of(_CONFLICT_LINE.sub("", rest)).strip()
    )


def record_files(docs_dir: Path, below: bool = True) -> list[Path]:
    """List the files in a folder, and perhaps `below` it, that are comment records."""
    found = []
    for folder, folders, names in os.walk(docs_dir):
        folders[:] = [name for name in folders if below and name[0] != "."]
        likely = (name for name in names if name.lower().endswith("record.md") and name[0] != ".")
        found += [Path(folder, name) for name in likely]
    return sorted(filter(is_record_file, found))


def comments_in_file(path: Path) -> Iterator[Comment]:
    """Find the comment records in a file."""
    text = read_text(path)
    refuse_conflict(path, text)
    line, at = 1, 0
    for found in _COMMENT.finditer(text):
        line += text.count("\n", at, found.start())
        at = found.start()
        content, closer = found.groups()
        if not closer:
            raise FileError(path, "the comment record has no closing '-->'.", line)
        yield Comment(content, path, line)


def page_beside(file_name: str, pages_by_folder: Mapping[PurePosixPath, list[str]]) -> str | None:
    """Name the page that a record file is for, if it could be for exactly one."""
    file = PurePosixPath(file_name)
    fits = pages_by_folder.get(file.parent, [])
    if file.name.lower() != "record.md":
        fits = [name for name in fits if PurePosixPath(name).stem == file.name[: -len(_SUFFIX)]]
    return fits[0] if len(fits) == 1 else None
