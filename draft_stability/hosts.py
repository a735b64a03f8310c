"""Finding a project's config file, and asking its host for the pages that a build would see."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from draft_stability.errors import StabilityError
from draft_stability.files import FileError, read_text
from draft_stability.site import Site

_CONFIG_NAMES = (
    "zensical.toml",
    "mkdocs.yml",
    "mkdocs.yaml",
    "properdocs.yml",
    "properdocs.yaml",
    "conf.py",
)
_CONFIG_FOLDERS = (".", "docs", "docs/source")
_HOST_BY_SUFFIX = {".yml": "mkdocs", ".yaml": "mkdocs", ".py": "sphinx", ".toml": "zensical"}
_ZENSICAL_EXTENSION = re.compile(r"^[^#\n]*?\bdraft_stability\b(?![./])", re.MULTILINE)


class NotEnabled(FileError):
    """The config does not switch us on."""


def _config_in(folder: Path) -> Path | None:
    candidates = (folder / sub / name for sub in _CONFIG_FOLDERS for name in _CONFIG_NAMES)
    found = [path for path in candidates if path.is_file()]
    in_use = (path for path in found if path.suffix != ".toml" or _is_for_zensical(path))
    return next(in_use, found[0] if found else None)


def find_config(given: Path | None) -> Path:
    start = (given or Path.cwd()).resolve()
    if start.is_file():
        return start
    if given and not start.is_dir():
        raise FileError(start, "there is no such file.")
    for folder in (start,) if given else (start, *start.parents):
        if found := _config_in(folder):
            return found
    raise StabilityError(
        f"found no mkdocs.yml or conf.py from {start}, in docs/ or in docs/source/. "
        "Name one with -f PATH."
    )


def _host_of(config_file: Path) -> str:
    host = _HOST_BY_SUFFIX.get(config_file.suffix.lower())
    # Sphinx reads no other file name, and would quietly take the conf.py beside it.
    if host is None or (host == "sphinx" and config_file.name != "conf.py"):
        raise FileError(config_file, "expected a mkdocs.yml, a conf.py or a zensical.toml.")
    return "zensical" if host == "mkdocs" and _is_for_zensical(config_file) else host


def _is_for_zensical(config_file: Path) -> bool:
    """Zensical reads mkdocs.yml too, and a project on its way there may have both configs."""
    return bool(find_spec("zensical") and _ZENSICAL_EXTENSION.search(read_text(config_file)))


def load_site(given: Path | None) -> Site:
    config_file = find_config(given)
    host = _host_of(config_file)
    [entry_point, *_] = entry_points(group="draft_stability.hosts", name=host)
    try:
        load = entry_point.load()
    except ImportError as error:
        cause = f"reading it needs the '{host}' extra of draft-stability ({error})."
        raise FileError(config_file, cause) from None
    # Plugins print, and stdout is kept for results.
    with redirect_stdout(sys.stderr):
        site: Site = load(config_file)
    return site


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """`contextlib.chdir`, which Python 3.10 lacks."""
    previous = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(previous)
