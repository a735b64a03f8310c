"""The three kinds of stored file: from text to checked values, and back.

The published schemas say what is valid. Applying one is slow, so that is left for a file that
we would not have written as it is. A test holds the two ways to the same result.
"""

import json
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Accepted, Draft, Entry, Record, as_data
from draft_stability.records.upgrade import upgraded
from draft_stability.util import documents
from draft_stability.util.errors import NO_REMEDY, Command, run_this, suggestion
from draft_stability.util.files import FileError
from draft_stability.util.git import GitError, git

T = TypeVar("T")

SCHEMA_DIR = Path(__file__).parent / "schemas"
_TO_MERGE = run_this("To merge it, run", Command("resolve"))
_IF_MERGED = run_this("If a merge left it so, run", Command("resolve"))
_CITED_TOKENS = re.compile(r"(?:[0-9a-f]{1,16}/[1-9][0-9]{0,8})?")


@dataclass(frozen=True)
class FileKind(Generic[T]):
    """A kind of stored file."""

    name: str
    shape: type[T]
    format: int
    """The format in which it is written. Every earlier one is still read."""
    key: str = ""
    """The key that holds its content, unless that is the whole file."""

    def encode(self, content: T) -> str:
        """Give a file's text."""
        data = self._data(content, self.format)
        if self is DRAFTS:
            return json.dumps(data, ensure_ascii=False, indent=1) + "\n"
        return documents.dump_yaml(data)

    def decode(self, path: Path, text: str) -> T:
        """Give a file's content, or raise a `FileError` that names its first fault."""
        documents.refuse_conflict(path, text, remedy=_TO_MERGE)
        try:
            data = documents.parse_json(text) if self is DRAFTS else documents.parse_yaml(text)
        except documents.DocumentError as error:
            # Keeping both sides of a conflict repeats a key, or breaks the syntax.
            suspect = isinstance(error, documents.RepeatedKey) or _was_in_conflict(path)
            remedy = _IF_MERGED if suspect else NO_REMEDY
            raise FileError(path, error.message, error.line, remedy) from None
        if not self._is_as_written(data):
            self._apply_schema(path, data)
        try:
            content = data[self.key] if self.key else upgraded(data)
            return msgspec.convert(content, self.shape, strict=False)
        except ValueError as error:
            raise FileError(path, f"the file holds a value that cannot be read: {error}.") from None

    def _data(self, content: T, version: int) -> dict[str, Any]:
        data = as_data(content)
        return {"format": version, **({self.key: data} if self.key else {"sections": {}, **data})}

    def _is_as_written(self, data: Any) -> bool:
        """Say whether data is just what we would write for some valid content."""
        try:
            version = msgspec.convert(data["format"], int)
            content = msgspec.convert(data[self.key] if self.key else data, self.shape)
        except (ValueError, LookupError, TypeError):
            return False
        entries = content.sections.values() if isinstance(content, Record) else ()
        is_valid = 1 <= version <= self.format and all(map(_is_within_bounds, entries))
        return is_valid and self._data(content, version) == data

    def _apply_schema(self, path: Path, data: Any) -> None:
        from jsonschema import Draft202012Validator  # slow to load

        if data is None:
            raise FileError(path, "the file is empty. Restore it from version control.")
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > self.format:
            cause = f"has format {version}, and this release reads up to format {self.format}"
            raise FileError(path, f"the file {cause}. Upgrade draft-stability.")
        schema = json.loads((SCHEMA_DIR / f"{self.name}.schema.json").read_bytes())
        error: Any
        for error in Draft202012Validator(schema).iter_errors(data):
            cause = f"{textwrap.shorten(error.message, 200, placeholder=' …')}."
            if error.validator == "additionalProperties":
                known = error.schema["properties"]
                key = next(key for key in error.instance if key not in known)
                cause = f"unknown key '{key}'. {suggestion(key, known)}"
            where = ".".join(map(str, error.absolute_path)) or "the top level"
            raise FileError(path, f"the file breaks the {self.name} schema at {where}: {cause}")


RECORD = FileKind("record", Record, 3)
DRAFTS = FileKind("drafts", tuple[Draft, ...], 1, "drafts")
BASELINE = FileKind("baseline", tuple[Accepted, ...], 1, "accepted")


def _is_within_bounds(entry: Entry) -> bool:
    """Say whether an entry keeps to what the schema asks beyond its types."""
    verdicts = [entry.verdict, entry.latest_verdict]
    if phrasing := entry.phrasing:
        verdicts += phrasing.across_verdict, *(wording.verdict for wording in phrasing.wordings)
    citations = (*entry.cited, *(cited for each in entry.statements for cited in each.citations))
    return (
        Verdict.EXEMPT not in verdicts
        and entry.latest_verdict is not Verdict.HUMAN
        and (bool(entry.verdict) or not (entry.why or entry.drafts or entry.stability is not None))
        and all(0 <= (score or 0) <= 1 for score in (entry.stability, entry.wording))
        and (entry.samples or 0) >= 0
        and (not entry.approval or entry.approval.format in (2, 3))
        and all(release.action in ("forget", "release", "answers") for release in entry.releases)
        and all(
            min(cited.start, cited.end, cited.copies, cited.copies_within) >= 1
            and _CITED_TOKENS.fullmatch(cited.digest)
            for cited in citations
        )
        and all(
            check.verdict in ("pass", "fail")
            and check.method in ("logprobs", "direct", "mixed")
            and check.margin >= 0
            and 1 <= check.score <= 5
            and all(each.score is None or 1 <= each.score <= 5 for each in check.variants)
            for check in entry.checks
        )
    )


def _was_in_conflict(path: Path) -> bool:
    """Say whether git has a file in conflict, or had until it was staged."""
    with suppress(GitError):
        options = ("--unmerged", "--resolve-undo", "--", f":(literal){path.name}")
        return bool(git(path.parent, "ls-files", *options))
    return False
