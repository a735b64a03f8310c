"""The `stability_*` values and the source folder of a conf.py."""

import re
from collections.abc import Iterable, Iterator
from glob import escape
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from draft_stability.hosts import (
    CACHE_FOLDER,
    OPTION_READERS,
    RECORD_FOLDER,
    FileError,
    Options,
    StabilityError,
    read_options,
    read_text,
    record_files,
)
from sphinx_stability.state import build_of

SOURCE_DIR_OPTION = "stability_source_dir"
_SUFFIXES = (".rst", ".md", ".txt", ".ipynb")
# Leaves out hidden folders, and those such as `_build`.
_SUBFOLDERS = "[!._]*/"


def source_dir_of(config_file: Path) -> Path:
    """Find the folder with the root document: that of conf.py, or the one near it that has one."""
    folder, config = config_file.parent, read_text(config_file)
    if named := _literal(SOURCE_DIR_OPTION, config):
        return (folder / named).resolve()
    root = _literal("(?:root|master)_doc", config) or "index"

    def has_root(path: Path) -> bool:
        return any((path / f"{root}{suffix}").is_file() for suffix in _SUFFIXES)

    if has_root(folder):
        return folder
    for candidates in _folders_near(folder):
        found = sorted(filter(has_root, candidates))
        if len(found) > 1:
            raise FileError(
                config_file, f'name the folder of its pages: {SOURCE_DIR_OPTION} = "FOLDER".'
            )
        if found:
            return found[0]
    return folder


def _folders_near(folder: Path) -> Iterator[Iterable[Path]]:
    """Give the groups of folders to try, in order: those in it, its parent, and those beside it."""
    yield folder.glob(_SUBFOLDERS)
    # A config at the top of a repository has no folder above it to look in.
    if not (folder / ".git").exists():
        yield [folder.parent]
        yield folder.parent.glob(_SUBFOLDERS)


def _literal(name: str, config: str) -> str:
    """Read a setting without running conf.py, since Sphinx needs the folder before it does that."""
    found = re.search(rf"""^{name} *= *(["'])(.+?)\1""", config, re.MULTILINE)
    return found[2] if found else ""


PREFIX = "stability_"

logger = logging.getLogger(__name__)


def register(app: Sphinx) -> None:
    """Declare the options, and connect the hooks that check them."""
    for name in OPTION_READERS:
        app.add_config_value(PREFIX + name, None, "")
    app.connect("config-inited", _configure)
    app.connect("build-finished", _fail_if_misconfigured)


def config_file(app: Sphinx) -> Path:
    """Give the project's conf.py."""
    return Path(app.confdir).resolve() / "conf.py"


def options_of(app: Sphinx) -> Options:
    """Read and check the `stability_*` values."""
    # Sphinx ignores names that no extension declared, so misspelt ones show only in the raw file.
    config = app.config
    typed = {
        **config._raw_config,
        **{PREFIX + name: config[PREFIX + name] for name in OPTION_READERS},
    }
    ours = {
        name[len(PREFIX) :]: value
        for name, value in typed.items()
        if name.lower().startswith(PREFIX) and value is not None and name != SOURCE_DIR_OPTION
    }
    return read_options(ours, config_file(app), PREFIX)


def _configure(app: Sphinx, config: Config) -> None:
    docs_dir = Path(app.srcdir)
    hidden = [escape(path.relative_to(docs_dir).as_posix()) for path in record_files(docs_dir)]
    config.exclude_patterns = [*config.exclude_patterns, RECORD_FOLDER, CACHE_FOLDER, *hidden]
    try:
        build_of(app).options = options_of(app)
    except StabilityError as error:
        # Raising would bury the message under a traceback.
        logger.error("%s", error)


def _fail_if_misconfigured(app: Sphinx, error: Exception | None) -> None:
    if build_of(app).options is None:
        app.statuscode = 1
