"""The Sphinx extension: `extensions = ["sphinx_stability"]`."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx.application import Sphinx

__all__ = ["setup"]

_READING = ("options", "directives", "collect", "missing", "gate")
_SHOWING = ("marks", "overview", "source_copies")


def setup(app: "Sphinx") -> dict[str, Any]:
    """Register the extension with Sphinx."""
    # The command line imports this package too, where Sphinx may not be installed.
    for name in (*_READING, *_SHOWING):
        import_module(f"{__name__}.{name}").register(app)
    return {
        "version": version("draft-stability"),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
