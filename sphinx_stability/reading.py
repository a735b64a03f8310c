"""The command line's way into Sphinx: a real build, stopped as soon as every page is read.

Plain docutils would misread the directives of Sphinx and its extensions.
"""

import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError, ThemeError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from draft_stability.hosts import (
    FileError,
    NotEnabled,
    Request,
    Site,
    StabilityError,
    read_options,
    read_text,
    take_out_unknown,
)
from sphinx_stability.config_file import PREFIX, outline_of
from sphinx_stability.options import typed_options
from sphinx_stability.private_parts import AlwaysOn, do_without_the_root, end_as_failed
from sphinx_stability.state import build_of

_PLAIN_THEME: dict[str, object] = {"html_theme": "basic", "html_theme_path": []}


class _PagesRead(BaseException):
    """Stops the build. It is not an `Exception`, so that Sphinx does not take it for a failure."""

    def __init__(self, site: Site) -> None:
        self.site = site


def read_site(config_file: Path, request: Request) -> Site:
    """Read the pages of the project that a conf.py configures."""
    try:
        # Extensions' deprecation warnings are for a build to show. Here they would bury the result.
        with warnings.catch_warnings(record=True):
            return _read_with_stand_ins(config_file, request)
    except StabilityError:
        raise
    except Exception as error:
        raise FileError(config_file, f"Sphinx cannot read the site: {_last_line(error)}") from None


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2] or type(error).__name__


def _read_with_stand_ins(config_file: Path, request: Request) -> Site:
    """Read a site without a missing theme and, if that is asked for, without missing modules."""
    overrides: dict[str, object] = {}
    absent: list[str] = []
    while True:
        try:
            with _stand_ins(absent) if absent else nullcontext():
                site = _read(config_file, request, overrides)
            return replace(site, read_without=(*absent, *site.read_without))
        except ThemeError:  # no section depends on the theme, so it need not be installed
            if overrides:
                raise
            overrides = _PLAIN_THEME
        except SphinxError as error:
            cause = error.__cause__
            name = cause.name if isinstance(cause, ModuleNotFoundError) else None
            if not (request.make_do and name) or name in absent:
                if absent:
                    advice = f"Sphinx cannot read the site without {', '.join(absent)}:"
                    raise FileError(config_file, f"{advice} {_last_line(error)}") from None
                raise
            absent.append(name)
            overrides = _PLAIN_THEME  # the module may have given the theme's path


def _stand_ins(modules: list[str]) -> Any:
    """Let some modules be imported, as autodoc's mocks. Autodoc is slow to load."""
    return import_module("sphinx.ext.autodoc.mock").mock(modules)


def _read(config_file: Path, request: Request, overrides: Mapping[str, object]) -> Site:
    folder = config_file.parent
    [source_dir] = outline_of(config_file, read_text(config_file)).page_folders
    application = AlwaysOn if request.even_if_off else Sphinx
    with TemporaryDirectory() as scratch, patch_docutils(folder), docutils_namespace():
        app = application(
            srcdir=source_dir,
            confdir=folder,
            outdir=Path(scratch, "out"),
            doctreedir=Path(scratch, "doctrees"),
            # Configs ask for the builder's format and templates as they read a page.
            buildername="html",
            # Inventories come from the network, and no section depends on them.
            confoverrides={"intersphinx_mapping": {}, **overrides},
            status=None,
            warning=StringIO(),
        )
        try:
            if "sphinx_stability" in app.extensions:
                typed = typed_options(app)
                unknown = take_out_unknown(typed) if request.make_do else []
                # This raises for a bad option, which a build only logs.
                build_of(app).options = read_options(typed, config_file, PREFIX)
                build_of(app).on_site = _stop
                app.connect("env-before-read-docs", partial(_narrow, request), priority=900)
                app.build()
        except _PagesRead as done:
            return replace(done.site, read_without=tuple(PREFIX + name for name in unknown))
        finally:
            end_as_failed(app)
    raise NotEnabled(config_file, 'the extension is off. Add "sphinx_stability" to `extensions`.')


def _narrow(request: Request, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Leave only the documents that are needed to be read."""
    if request.only is not None:
        docnames[:] = [name for name in docnames if request.needs(Path(env.doc2path(name)))]
        do_without_the_root(app)


def _stop(site: Site) -> None:
    raise _PagesRead(site)
