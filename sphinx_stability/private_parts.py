"""All that we read or replace of Sphinx that it does not offer to extensions.

Each use has a test, which fails when the part goes.
"""

from contextlib import suppress
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError, SphinxError


class AlwaysOn(Sphinx):
    """Sphinx with our extension, whether or not conf.py names it."""

    def preload_builder(self, name: str) -> None:
        """Load us at the one step between loading extensions and announcing the config."""
        self.setup_extension("sphinx_stability")
        super().preload_builder(name)

    def connect(self, *arguments: Any, **keywords: Any) -> int:
        """Ignore an unknown event, which an extension that is not installed may declare."""
        with suppress(ExtensionError):
            return super().connect(*arguments, **keywords)
        return -1


def values_in_conf_py(app: Sphinx) -> dict[str, Any]:
    """Give every name that conf.py sets, even those that no extension has declared."""
    return app.config._raw_config


def do_without_the_root(app: Sphinx) -> None:
    """Keep Sphinx from stopping because it has not read the root document."""
    app.env.all_docs.setdefault(app.config.root_doc, 0)


def end_as_failed(app: Sphinx) -> None:
    """Let extensions clean up after a stopped build, and write or publish nothing."""
    for listener in app.events.listeners["build-finished"]:
        with suppress(Exception):
            listener.handler(app, SphinxError("The build was stopped once its pages were read."))
