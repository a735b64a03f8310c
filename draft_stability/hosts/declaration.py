"""How a host tells the command line which config files are its own, and how to read a site."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.model.site import Site
from draft_stability.util.files import FileError, read_text

_OUR_NAME = re.compile(r"^[^#\n]*?stability\b", re.MULTILINE)


class NotEnabled(FileError):
    """The config does not switch us on."""


def mentions_us(config_file: Path) -> bool:
    """Say whether a config file has our name in it, outside comments."""
    return bool(_OUR_NAME.search(read_text(config_file)))


@dataclass(frozen=True)
class Request:
    """How much of a site a command needs."""

    only: frozenset[Path] | None = None
    """The files and folders whose pages are needed. A host may give more than these."""
    even_if_off: bool = False
    """Whether to read the site with default options if its config does not switch us on."""
    make_do: bool = False
    """Whether to do without what is not installed, and without options that we no longer have."""

    @cached_property
    def _file_names(self) -> frozenset[str] | None:
        """The names of the files that are needed, or None if a file of any name may be."""
        if self.only is None or any(path.is_dir() for path in self.only):
            return None
        return frozenset(path.name for path in self.only)

    def may_need(self, file_name: str) -> bool:
        """Say from its name alone whether a file could be needed, which is far quicker."""
        return self._file_names is None or file_name in self._file_names

    def needs(self, page_file: Path) -> bool:
        """Say whether the page in a file has to be read."""
        if self.only is None or page_file in self.only:
            return True
        name = str(page_file)
        return any(name.startswith(f"{folder}{os.sep}") for folder in self.only)


WHOLE_SITE = Request()


class ConfigOutline(NamedTuple):
    """What a config file says, as far as that shows without running it."""

    page_folders: tuple[Path, ...]
    """The docs folder, then any others that may hold pages."""
    options: Mapping[str, Any] | None
    """Our options as they were typed, or None if we are switched off."""
    computed: tuple[str, ...] = ()
    """The code behind those of our options that only running it would give."""


@dataclass(frozen=True)
class Host:
    """A site generator. Each entry point in the group `draft_stability.hosts` names one.

    Every command imports the module that declares it, so that module imports its generator only
    inside `load`.
    """

    load: Callable[[Path, Request], Site]
    """Reads the pages that a build of this config file would see."""
    config_names: tuple[str, ...]
    """The names under which its config file is sought, in order."""
    reads: Callable[[Path], bool]
    """Says whether it takes a config file. Users may name any file with `-f`."""
    is_enabled: Callable[[Path], bool] = mentions_us
    """Says from its text alone whether a config file switches us on."""
    priority: int = 0
    """Where several hosts have a config file, or take the same one, the highest is tried first."""
    outline: Callable[[Path, str], ConfigOutline] | None = None
    """Reads what it can from a config file's text, which it never runs."""
    switch_on: Callable[[Path, Mapping[str, Any]], str] | None = None
    """Gives a config file's text with us switched on, and with these options. For `init`."""
