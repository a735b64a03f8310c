"""The `stability_*` values of a running Sphinx."""

from glob import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from draft_stability.hosts import (
    CACHE_FOLDER,
    OPTION_READERS,
    RECORD_FOLDER,
    StabilityError,
    read_options,
    record_files,
)
from sphinx_stability.config_file import PREFIX, options_among
from sphinx_stability.private_parts import values_in_conf_py
from sphinx_stability.state import build_of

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


def typed_options(app: Sphinx) -> dict[str, Any]:
    """Give the `stability_*` values as they were typed."""
    declared = {PREFIX + name: app.config[PREFIX + name] for name in OPTION_READERS}
    # Sphinx ignores names that no extension declared, so misspelt ones show only in the raw file.
    return options_among({**values_in_conf_py(app), **declared})


def _configure(app: Sphinx, config: Config) -> None:
    docs_dir = Path(app.srcdir)
    hidden = [escape(path.relative_to(docs_dir).as_posix()) for path in record_files(docs_dir)]
    config.exclude_patterns = [*config.exclude_patterns, RECORD_FOLDER, CACHE_FOLDER, *hidden]
    try:
        build_of(app).options = read_options(typed_options(app), config_file(app), PREFIX)
    except StabilityError as error:
        # Raising would bury the message under a traceback.
        logger.error("%s", error)


def _fail_if_misconfigured(app: Sphinx, error: Exception | None) -> None:
    if build_of(app).options is None:
        app.statuscode = 1
