"""Checking stored files against the published schemas."""

import json
import os
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from draft_stability.records.model import (
    FORMATS,
    Accepted,
    Draft,
    Record,
    accepted_from,
    as_data,
    draft_from,
    record_from,
)
from draft_stability.util.cache import Cache, code_stamp
from draft_stability.util.documents import dump_yaml, parse_file, parse_json, parse_yaml
from draft_stability.util.errors import suggestion
from draft_stability.util.files import (
    DiskFull,
    FileError,
    decoded,
    digest,
    read_bytes,
    read_text,
    write_text,
)

if TYPE_CHECKING:
    from jsonschema import ValidationError


SCHEMA_DIR = Path(__file__).parent / "schemas"


@cache
def _schema(kind: str) -> Any:
    return json.loads((SCHEMA_DIR / f"{kind}.schema.json").read_text(encoding="utf-8"))


@cache
def _compiled(kind: str) -> Callable[[Any], object]:
    """Compile a schema as draft 7, in which `dependentRequired` has an older name."""
    from fastjsonschema import compile as compile_schema

    schema = {**_schema(kind), "$schema": "http://json-schema.org/draft-07/schema#"}
    text = json.dumps(schema).replace('"dependentRequired"', '"dependencies"')
    check: Callable[[Any], object] = compile_schema(json.loads(text))
    return check


def validate(path: Path, data: Any, kind: str) -> None:
    """Raise a `FileError` that names the first place where the data breaks its schema."""
    if data is None:
        raise FileError(path, "the file is empty. Restore it from version control.")
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMATS[kind]:
        raise FileError(
            path,
            f"the file has format {version}, and this release reads up to format "
            f"{FORMATS[kind]}. Upgrade draft-stability.",
        )
    # jsonschema would take a tenth of a cold build, so it only words the errors.
    with suppress(ValueError):
        _compiled(kind)(data)
        return
    from jsonschema import Draft202012Validator

    if error := next(Draft202012Validator(_schema(kind)).iter_errors(data), None):
        where = ".".join(map(str, error.absolute_path)) or "the top level"
        raise FileError(path, f"the file breaks the {kind} schema at {where}: {_cause(error)}")


def _cause(error: "ValidationError") -> str:
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        key = next(key for key in found if key not in schema["properties"])
        return f"unknown key '{key}'. {suggestion(key, schema['properties'])}"
    return f"{textwrap.shorten(error.message, 200, placeholder=' …')}."


# One cache entry for the whole site: reading one for each file costs more than it saves.
_CACHE_ENTRY = "valid-drafts"


class DraftsFile(NamedTuple):
    """A valid file of one page's drafts."""

    page: str
    content: bytes
    content_digest: str
    draft_digests: list[str]

    def drafts(self) -> list[Draft]:
        """Parse the file."""
        return [draft_from(data) for data in json.loads(self.content)["drafts"]]


class DraftsReader:
    """Reads files of drafts, and validates only those that it has not seen before."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        # Both map the digest of a valid file to those of its drafts: from the cache, and this run.
        self._known: dict[str, list[str]] | None = None
        self._read: dict[str, list[str]] = {}

    def read(self, page: str, path: Path) -> DraftsFile:
        """Read one file, or raise a `FileError`."""
        if self._known is None:
            self._known = self._cache.get(_CACHE_ENTRY, code_stamp()) or {}
        content = read_bytes(path)
        key = sha256(content).hexdigest()
        draft_digests = self._known.get(key)
        if draft_digests is None:
            data = parse_file(path, decoded(path, content), parse_json)
            validate(path, data, "drafts")
            draft_digests = [digest(draft["text"]) for draft in data["drafts"]]
        self._read[key] = draft_digests
        return DraftsFile(page, content, key, draft_digests)

    def remember(self) -> None:
        """Note the files that were read as the site's valid ones."""
        if self._read.keys() - (self._known or {}):
            with suppress(DiskFull):
                self._cache.put(_CACHE_ENTRY, code_stamp(), self._read)


RECORD_SUFFIX = ".yml"
DRAFTS_SUFFIX = ".drafts.json"
BASELINE_NAME = "baseline.yml"
LITTER_PREFIXES = ("._", ".#")
"""What macOS and Emacs put before a file's name, for the files that they leave beside it."""


@dataclass
class Store:
    """The contents of the record folder."""

    folder: Path
    records: dict[str, Record] = field(default_factory=dict)
    drafts_files: list[DraftsFile] = field(default_factory=list)
    baseline: tuple[Accepted, ...] = ()
    errors: list[FileError] = field(default_factory=list)
    sub_folders: dict[str, Path] = field(default_factory=dict)
    """The record folder of each sub-site, by the start of its pages' names."""

    @property
    def baseline_path(self) -> Path:
        """The baseline's file."""
        return self.folder / BASELINE_NAME

    def record_path(self, page: str) -> Path:
        """Give the file of a page's record."""
        return self._path(f"{page}{RECORD_SUFFIX}")

    def drafts_path(self, page: str) -> Path:
        """Give the file of a page's drafts."""
        return self._path(f"{page}{DRAFTS_SUFFIX}")

    def _path(self, name: str) -> Path:
        """Give a file's place: in its page's own site, unless only the main site has it."""
        prefix, central = self._prefix_of(name), self.folder / name
        if not prefix:
            return central
        own = self.sub_folders[prefix] / name.removeprefix(prefix)
        return central if central.exists() and not own.exists() else own

    def files(self, names: Collection[str] | None = None) -> Iterator[tuple[str, str, Path]]:
        """List the stored files, each as its site's prefix, its name in that site and its path.

        `names` picks some, by prefix and name together.
        """
        for prefix, folder in {"": self.folder, **self.sub_folders}.items():
            if names is None:
                found = _names_under(folder)
            else:
                own = (name.removeprefix(prefix) for name in set(names) if name.startswith(prefix))
                found = [name for name in own if (folder / name).exists()]
            for name in sorted(found, key=lambda name: name.split("/")):
                yield prefix, name, folder / name

    def _prefix_of(self, name: str) -> str:
        """Give the prefix of the innermost sub-site that holds a name. The main site's is empty."""
        return max(filter(name.startswith, self.sub_folders), default="")

    @cached_property
    def drafts(self) -> dict[str, tuple[Draft, ...]]:
        """Each page's drafts."""
        found: dict[str, tuple[Draft, ...]] = {}
        for file in self.drafts_files:
            found[file.page] = (*found.get(file.page, ()), *file.drafts())
        return found

    @cached_property
    def draft_digests(self) -> set[str]:
        """The digests of all drafts, which are known without parsing any."""
        return {name for file in self.drafts_files for name in file.draft_digests}

    @cached_property
    def drafts_by_digest(self) -> dict[str, Draft]:
        """Every draft of the site, so that a record moved by hand still finds its own."""
        return {digest(draft.text): draft for kept in self.drafts.values() for draft in kept}

    def write_record(self, page: str, record: Record) -> None:
        """Replace a page's record."""
        write_text(
            self.record_path(page), dump_yaml({"format": FORMATS["record"], **as_data(record)})
        )
        # The main site's copy was read into this record, and would bring removed entries back.
        central = self.folder / f"{page}{RECORD_SUFFIX}"
        if central != self.record_path(page):
            central.unlink(missing_ok=True)

    def remove_record(self, page: str) -> None:
        """Delete a page's record, from its own site and from the main one."""
        self.record_path(page).unlink(missing_ok=True)
        (self.folder / f"{page}{RECORD_SUFFIX}").unlink(missing_ok=True)

    def write_drafts(self, page: str, drafts: Iterable[Draft]) -> None:
        """Replace a page's drafts."""
        data = {"format": FORMATS["drafts"], "drafts": as_data(tuple(drafts))}
        write_text(self.drafts_path(page), json.dumps(data, ensure_ascii=False, indent=1) + "\n")

    def write_baseline(self, accepted: Sequence[Accepted]) -> None:
        """Replace the baseline of the site and of each sub-site. An empty one gets no new file."""
        for prefix, folder in {"": self.folder, **self.sub_folders}.items():
            own = [
                replace(item, page=item.page.removeprefix(prefix))
                for item in accepted
                if self._prefix_of(item.page) == prefix
            ]
            if own or (folder / BASELINE_NAME).exists():
                write_text(
                    folder / BASELINE_NAME,
                    dump_yaml({"format": FORMATS["baseline"], "accepted": as_data(own)}),
                )


def read_store(
    folder: Path,
    cache: Cache,
    names: Collection[str] | None = None,
    sub_folders: Mapping[str, Path] = {},
) -> Store:
    """Read every file, or those named. An unreadable file is an error that hides no other."""
    store = Store(folder, sub_folders=dict(sub_folders))
    drafts_reader = DraftsReader(cache)
    for prefix, name, path in store.files(names):
        try:
            if name.endswith(DRAFTS_SUFFIX):
                page = prefix + name.removesuffix(DRAFTS_SUFFIX)
                store.drafts_files.append(drafts_reader.read(page, path))
            elif name == BASELINE_NAME:
                accepted = map(accepted_from, _read_valid_yaml(path, "baseline", cache)["accepted"])
                store.baseline += tuple(replace(it, page=prefix + it.page) for it in accepted)
            elif name.endswith(RECORD_SUFFIX):
                record = record_from(_read_valid_yaml(path, "record", cache))
                key = prefix + name.removesuffix(RECORD_SUFFIX)
                if central := store.records.get(key):
                    record = replace(record, sections={**central.sections, **record.sections})
                store.records[key] = record
            elif name.lower().endswith((".yaml", RECORD_SUFFIX)):
                raise FileError(path, f"a record's name must end in {RECORD_SUFFIX}.")
        except FileError as error:
            store.errors.append(error)
    if names is None:
        drafts_reader.remember()
    return store


def _names_under(folder: Path) -> list[str]:
    names = []
    for parent, folders, files in os.walk(folder):
        start = Path(parent).relative_to(folder).as_posix() + "/"
        listed = (name for name in (*folders, *files) if not name.startswith(LITTER_PREFIXES))
        names += [start.removeprefix("./") + name for name in listed]
    return names


def _read_valid_yaml(path: Path, kind: str, cache: Cache) -> Any:
    """Give the valid data of a record or baseline."""
    text = read_text(path)

    def checked() -> Any:
        data = parse_file(path, text, parse_yaml)
        validate(path, data, kind)
        return data

    return cache.derived("records", path, text, checked)
