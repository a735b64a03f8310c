"""Fixtures: drafts made elsewhere, as `{"sections": {name: [drafts]}, "sources": {…}}`."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from draft_stability.text.words import normalized
from draft_stability.util.documents import parse_file, parse_json
from draft_stability.util.errors import MAX_DRAFT_CHARACTERS, MAX_DRAFTS_PER_MEASUREMENT, suggestion
from draft_stability.util.files import FileError, read_text

_KEYS = ("sections", "sources")
_MISSPELLING_LIKENESS = 0.8
_SHAPE = 'a fixture looks like {"sections": {"name": ["draft", …]}}.'


@dataclass(frozen=True)
class FixtureSection:
    """One section of a fixture file: its name, its drafts and the text of its sources."""

    name: str
    drafts: tuple[str, ...]
    sources: Mapping[str, str]


def read_fixture(path: Path, first: int | None = None) -> list[FixtureSection]:
    """Read a fixture file's sections, keeping the `first` few drafts of each, or all of them."""
    data = parse_file(path, read_text(path), parse_json)
    if not isinstance(data, dict):
        raise FileError(path, _SHAPE)
    data = {key.strip().lower(): value for key, value in data.items()}
    for key, value in data.items():
        # Other keys are the user's own notes, but a misspelt "sources" would change results.
        near = get_close_matches(key, _KEYS, cutoff=_MISSPELLING_LIKENESS)
        if near and key not in _KEYS and isinstance(value, dict):
            raise FileError(path, f"unknown key '{key}'. {suggestion(key, near)}")
    sections, sources = data.get("sections"), data.get("sources") or {}
    if not isinstance(sections, dict) or not sections:
        raise FileError(path, f"it has no sections: {_SHAPE}")
    if not isinstance(sources, dict) or not all(map(_is_file_map, sources.values())):
        raise FileError(path, '"sources" looks like {"name": {"file": "text"}}.')
    sources = {_clean(name): files for name, files in sources.items()}
    return [
        FixtureSection(
            name.encode(errors="replace").decode(),
            _drafts(path, name, drafts, first),
            {file: _clean(text) for file, text in sources.get(_clean(name), {}).items()},
        )
        for name, drafts in sections.items()
    ]


def _is_file_map(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())


def _drafts(path: Path, name: str, drafts: Any, first: int | None) -> tuple[str, ...]:
    """Validate one section's drafts, and keep the `first` few."""
    if not isinstance(drafts, list) or not all(isinstance(draft, str) for draft in drafts):
        raise FileError(path, f"section '{name}' must be a list of drafts, each one text.")
    if first is not None and len(drafts) < first:
        raise FileError(path, f"section '{name}' has {len(drafts)} drafts, fewer than --k {first}.")
    drafts = drafts[:first]
    if len(drafts) > MAX_DRAFTS_PER_MEASUREMENT:
        raise FileError(
            path, f"section '{name}' is over the limit of {MAX_DRAFTS_PER_MEASUREMENT} drafts."
        )
    if any(len(draft) > MAX_DRAFT_CHARACTERS for draft in drafts):
        raise FileError(
            path, f"a draft of '{name}' is over the limit of {MAX_DRAFT_CHARACTERS} characters."
        )
    return tuple(map(_clean, drafts))


def _clean(text: str) -> str:
    """Normalise line ends and Unicode, and drop a byte order mark.

    JSON can spell half a surrogate pair, which no file can hold, so that is replaced too.
    """
    text = text.encode(errors="replace").decode().replace("\r\n", "\n")
    return normalized("NFC", text.removeprefix("\ufeff"))
