"""Finding a project's config file, and asking its host for the pages that a build would see."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path

from draft_stability.errors import StabilityError
from draft_stability.files import FileError
from draft_stability.site import Site

_CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "conf.py")
_CONFIG_FOLDERS = (".", "docs", "docs/source")
_HOST_BY_SUFFIX = {".yml": "mkdocs", ".yaml": "mkdocs", ".py": "sphinx"}


class NotEnabled(FileError):
    """The config does not switch us on."""


def _config_in(folder: Path) -> Path | None:
    candidates = (folder / sub / name for sub in _CONFIG_FOLDERS for name in _CONFIG_NAMES)
    return next((path for path in candidates if path.is_file()), None)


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


def load_site(given: Path | None) -> Site:
    config_file = find_config(given)
    host = _HOST_BY_SUFFIX.get(config_file.suffix.lower())
    # Sphinx reads no other file name, and would quietly take the conf.py beside it.
    if host is None or (host == "sphinx" and config_file.name != "conf.py"):
        raise FileError(config_file, "expected a mkdocs.yml or a conf.py.")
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
