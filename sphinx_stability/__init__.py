"""The Sphinx extension: `extensions = ["sphinx_stability"]`."""

from importlib.metadata import version
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx.application import Sphinx

__all__ = ["setup"]


def setup(app: "Sphinx") -> dict[str, Any]:
    """Register the extension with Sphinx."""
    # The command line imports this package too, where Sphinx may not be installed.
    from sphinx_stability import (
        collect,
        decorate,
        directives,
        gate,
        missing,
        options,
        overview,
        slots,
        source_copies,
        stylesheet,
    )

    reading = (options, directives, collect, missing, gate)
    showing = (decorate, overview, slots, stylesheet, source_copies)
    for module in (*reading, *showing):
        module.register(app)
    return {
        "version": version("draft-stability"),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
