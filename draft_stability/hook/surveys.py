"""What the hook knows of a site: its pages as the host last read them, and when that holds."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.util.cache import code_stamp
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, digest, read_text, shown
from draft_stability.util.folders import work_tree_of

PAGE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".rst", ".rest", ".txt", ".ipynb")
# Asking the hosts for these would take longer than the rest of an answer.
CONFIG_NAMES = (
    *(f"{host}.{end}" for host in ("mkdocs", "properdocs", "zensical") for end in ("yml", "yaml")),
    *("zensical.toml", "conf.py"),
)
PATIENCE_SECONDS = 22
"""Copilot lets an edit pass, and says nothing, once a hook has taken 30 s."""
# A site may become readable with no change to its files, as when a theme is installed.
_RETRY_SECONDS = 60

Stamp = tuple[int, ...]
"""A file's inode, size and times. A missing file's is empty."""


class TooSlow(StabilityError):
    """The host is still reading the site."""


class SurveyedPage(NamedTuple):
    """One page of a survey."""

    files: tuple[str, ...]
    is_guarded: bool
    """Whether it has a protected section, a pin or a record."""
    digests: frozenset[str]
    """One for each section's form."""
    packed: bytes
    """The `Page`, with its stored entries. Few are ever unpacked."""


class Survey(NamedTuple):
    """A site as its host read it."""

    config_file: Path
    made_at: float = 0
    stamps: Mapping[str, Stamp] = {}
    """Of each file that the site depends on, and each folder, whose name ends in a slash."""
    error: str = ""
    """Why the last reading failed. The pages are then those of the reading before."""
    packed_site: bytes = b""
    """The `Site` without its pages, or nothing if its config does not switch us on."""
    packed_records: bytes = b""
    pages: Mapping[str, SurveyedPage] = {}
    shared_files: frozenset[str] = frozenset()
    """Those that the host read for no one page, such as a config or a macro's data."""
    word_hashes: Mapping[str, bytes] = {}
    """For each guarded file, enough to tell whether an edit takes it back to this state."""

    def is_current(self) -> bool:
        """Say whether the host would read the same now."""
        if not self.stamps or (self.error and time.time() > self.made_at + _RETRY_SECONDS):
            return False
        return all(stamp_of(name) == stamp for name, stamp in self.stamps.items())

    def files_changed_since(self, earlier: Mapping[str, Stamp]) -> set[str]:
        """Name the files that were added, changed or deleted since they had these stamps."""
        differing = self.stamps.items() ^ earlier.items()
        return {name for name, _ in differing if not name.endswith("/")}

    def names_of(self, path: Path) -> list[Path]:
        """Give the site's own names for a file, by whatever link or letter case it was reached."""
        inode = stamp_of(str(path))[:1]
        fits = (Path(name) for name, stamp in self.stamps.items() if inode and stamp[:1] == inode)
        return [fit for fit in fits if fit.exists() and fit.samefile(path)]


def stamp_of(name: str) -> Stamp:
    """Give what changes whenever a file does."""
    try:
        status = os.stat(name)  # noqa: PTH116 (there may be thousands)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_stored(path: Path) -> bool:
    """Say whether a file is a record, a drafts file, a baseline or a comment record."""
    return ".stability" in map(str.lower, path.parts) or path.name.lower().endswith(".record.md")


def configs_above(folders: Iterable[Path]) -> set[Path]:
    """Find the configs that may switch us on, in or above some folders, or in their `docs`."""
    places = {place for folder in folders for place in (folder, *folder.parents)}
    found: list[Path] = []
    for folder in (place / below for place in places for below in (".", "docs", "docs/source")):
        if folder.is_dir():
            found += (folder / name for name in CONFIG_NAMES)
    return set(filter(may_switch_us_on, found))


def may_switch_us_on(config_file: Path) -> bool:
    """Say from its words whether a file is worth a host's reading."""
    with suppress(FileError):
        return any(word in read_text(config_file) for word in ("stability", "INHERIT"))
    return False


def survey_file(config_file: Path) -> Path:
    """Give the place of a site's survey."""
    root = work_tree_of(config_file.parent) or config_file.parent
    return root / ".stability-cache" / "surveys" / digest(str(config_file))


def last_survey(config_file: Path) -> Survey:
    """Give a site's latest survey, which may be out of date, or an empty one."""
    return load(survey_file(config_file)) or Survey(config_file)


def current_survey(survey: Survey, deadline: float) -> Survey:
    """Bring a survey up to date. Past the deadline, leave the host reading and raise `TooSlow`."""
    if survey.is_current():
        return survey
    config_file = survey.config_file
    reader = subprocess.Popen(
        [sys.executable, "-m", "draft_stability.hook.surveying", config_file],
        cwd=Path(__file__).parents[2],  # where no module of the project can hide one of ours
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        status = reader.wait(deadline - time.time())
    except subprocess.TimeoutExpired:
        raise TooSlow(f"{shown(config_file)}: the site is still being read.") from None
    if status:
        return survey._replace(error=f"{shown(config_file)}: no survey of the site could be saved.")
    return last_survey(config_file)


def load(path: Path) -> Any:
    """Give what this same code saved at this place, or None."""
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        # A file that came from elsewhere, as with a clone, lacks the right first line.
        if file.readline() == _first_line(path):
            return pickle.load(file)
    return None


def save(path: Path, value: object) -> None:
    """Store a value in one step. The caller holds a lock."""
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(_first_line(path) + pickle.dumps(value))
    partial.replace(path)


def _first_line(path: Path) -> bytes:
    return f"{digest(code_stamp(), str(path))}\n".encode()
