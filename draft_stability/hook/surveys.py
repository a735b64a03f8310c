"""What the hook knows of a site: its pages as the host last read them, and when that holds."""

import os
import pickle
import subprocess
import sys
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.config import CONFIG_FOLDERS
from draft_stability.util.files import digest, shown, text_if_readable, work_tree_of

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
    stamps: Mapping[str, Stamp] = {}
    """Of each file that the site depends on, and each folder, whose name ends in a slash."""
    packed_site: bytes = b""
    """The `Site` without its pages, or nothing if its config does not switch us on."""
    packed_records: bytes = b""
    pages: Mapping[str, SurveyedPage] = {}
    shared_files: frozenset[str] = frozenset()
    """Those that the host read for no one page, such as a config or a macro's data."""
    word_hashes: Mapping[str, bytes] = {}
    """For each page, config and record, enough to tell whether an edit takes it back to here."""
    error: str = ""
    """Why the last reading failed. The pages are then those of the reading before."""
    unread: tuple[str, ...] = ()
    """Why some records or pins cannot be read, so that what they protect is not guarded."""
    made_at: float = 0
    """0 if the host has not answered."""

    def is_current(self) -> bool:
        """Say whether the host would read the same now."""
        stamps = self.stamps.items()
        return bool(self.made_at) and all(stamp_of(name) == stamp for name, stamp in stamps)

    def files_changed_since(self, earlier: Mapping[str, Stamp]) -> set[str]:
        """Name the files that were added, changed or deleted since they had these stamps."""
        differing = self.stamps.items() ^ earlier.items()
        return {name for name, _ in differing if not name.endswith("/")}

    def may_show(self, path: Path) -> bool:
        """Say whether a file is, or may have become, part of the site."""
        is_text = path.name.lower().endswith(PAGE_SUFFIXES) or is_stored(path)
        is_near = bool(self.packed_site) or path.is_relative_to(self.config_file.parent)
        return not self.made_at or (is_text and is_near) or bool(self.names_of(path))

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
    places = set()
    for folder in folders:
        root = work_tree_of(folder) or folder.anchor
        places |= {place for place in (folder, *folder.parents) if place.is_relative_to(root)}
    near = (place / below for place in places for below in CONFIG_FOLDERS)
    return set(filter(may_switch_us_on, (at / name for at in near for name in CONFIG_NAMES)))


def may_switch_us_on(config_file: Path) -> bool:
    """Say from its words whether a file is worth a host's reading."""
    text = text_if_readable(config_file) if config_file.is_file() else ""
    return "stability" in text or "INHERIT" in text


def survey_file(config_file: Path) -> Path:
    """Give the place of a site's survey."""
    root = work_tree_of(config_file.parent) or config_file.parent
    return root / ".stability-cache" / "surveys" / digest(str(config_file))


def last_survey(config_file: Path) -> Survey:
    """Give a site's latest survey, which may be out of date, or an empty one."""
    return load(survey_file(config_file)) or Survey(config_file)


class Surveyor:
    """Brings surveys up to date within the time that one answer may take."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        """Why some sites cannot be judged."""
        self.is_late = False
        self._deadline = time.time() + PATIENCE_SECONDS

    def current(self, survey: Survey, is_needed: bool = True) -> Survey:
        """Give a site as it stands. Past the deadline, its host is left to finish for next time."""
        may_be_mended = survey.error and time.time() > survey.made_at + _RETRY_SECONDS
        if may_be_mended or not survey.is_current():
            survey = self._renewed(survey)
        if is_needed:
            self.errors += [survey.error] if survey.error else survey.unread
        return survey

    def _renewed(self, survey: Survey) -> Survey:
        reader = subprocess.Popen(
            [sys.executable, "-m", "draft_stability.hook.surveying", survey.config_file],
            cwd=Path(__file__).parents[2],  # where no module of the project can hide one of ours
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            has_failed = reader.wait(self._deadline - time.time())
            if not has_failed and (renewed := last_survey(survey.config_file)).made_at:
                return renewed
            cause = "the site could not be read, or the cache not written."
        except subprocess.TimeoutExpired:
            self.is_late, cause = True, f"the site takes over {PATIENCE_SECONDS} s to read."
        return survey._replace(error=f"{shown(survey.config_file)}: {cause}", made_at=0)


def pack(value: object) -> bytes:
    """Set a value aside, so that it costs little in an answer that does not need it."""
    return zlib.compress(pickle.dumps(value), level=1)


def unpack(packed: bytes) -> Any:
    """Give back what was packed."""
    return pickle.loads(zlib.decompress(packed))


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
    return f"{digest(_install_stamp(), str(path))}\n".encode()


@cache
def _install_stamp() -> str:
    """Name this copy of our code in a way that nobody elsewhere can guess."""
    stamps = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        # Without the time of change, which moves when an installer links the file elsewhere.
        stamps += [stamp_of(f"{folder}/{name}")[:-1] for name in names]
    return repr(sorted(stamps))
