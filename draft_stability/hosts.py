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
    "properdocs.yml",
    "properdocs.yaml",
    "mkdocs.yml",
    "mkdocs.yaml",
    "conf.py",
)
_CONFIG_FOLDERS = (".", "docs", "docs/source")
_HOST_BY_SUFFIX = {".yml": "mkdocs", ".yaml": "mkdocs", ".py": "sphinx", ".toml": "zensical"}
_OUR_NAME = re.compile(r"^[^#\n]*?stability\b", re.MULTILINE)
_ZENSICAL_EXTENSION = re.compile(r"^[^#\n]*?\bdraft_stability\b(?![./])", re.MULTILINE)


class NotEnabled(FileError):
    """The config does not switch us on."""


def _config_in(folder: Path) -> Path | None:
    candidates = (folder / sub / name for sub in _CONFIG_FOLDERS for name in _CONFIG_NAMES)
    found = [path for path in candidates if path.is_file()]
    # A project on its way to another host has both configs.
    in_use = (path for path in found if len(found) > 1 and _names_us(path))
    return next(in_use, found[0] if found else None)


def _names_us(config_file: Path) -> bool:
    if config_file.suffix == ".toml":
        return _is_for_zensical(config_file)
    return bool(_OUR_NAME.search(read_text(config_file)))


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
    """Zensical reads mkdocs.yml too. There, our Markdown extension tells it from MkDocs."""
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
    with redirect_stdout(sys.stderr), _own_imports():
        if host != "sphinx":
            # Configs name the project's own modules, which `python -m mkdocs` finds there.
            sys.path.append(str(config_file.parent))
        site: Site = load(config_file)
    return site


@contextmanager
def _own_imports() -> Iterator[None]:
    """Forget what a config put on `sys.path`, or autodoc would read it again for the next site."""
    path, modules = list(sys.path), set(sys.modules)
    try:
        yield
    finally:
        added = {Path(entry).resolve() for entry in sys.path if entry not in path}
        sys.path[:] = path
        for name in set(sys.modules) - modules if added else ():
            package = name.partition(".")[0]
            file = getattr(sys.modules[name], "__file__", None)
            if file and package not in modules and _is_found_in(added, package, Path(file)):
                del sys.modules[name]


def _is_found_in(folders: set[Path], package: str, file: Path) -> bool:
    file = file.resolve()
    return any(
        file.is_relative_to(folder / package) or file == folder / f"{package}.py"
        for folder in folders
    )


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """`contextlib.chdir`, which Python 3.10 lacks."""
    previous = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(previous)
