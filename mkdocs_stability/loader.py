"""The command line's way into MkDocs: a real build, stopped as soon as every page is read."""

import logging
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.commands.build import build
from mkdocs.config import load_config

from draft_stability.files import FileError
from draft_stability.hosts import NotEnabled, working_in
from draft_stability.site import Site
from mkdocs_stability.plugin import StabilityPlugin


class _PagesRead(BaseException):
    """Not an `Exception`, so that MkDocs and its plugins do not take it for a failure."""


def load_site(config_file: Path) -> Site:
    # MkDocs gives the causes of a failure only to its log.
    errors = BufferingHandler(capacity=1000)
    errors.setLevel(logging.ERROR)
    logger = logging.getLogger("mkdocs")
    logger.addHandler(errors)
    try:
        with working_in(config_file.parent), TemporaryDirectory() as site_dir:
            sites = _build(config_file, site_dir)
    except (Exception, SystemExit) as error:
        causes = " ".join(record.getMessage() for record in errors.buffer) or str(error)
        raise FileError(config_file, f"MkDocs cannot read the site: {causes}") from None
    finally:
        logger.removeHandler(errors)
    if not sites:
        raise NotEnabled(config_file, "the plugin is off. Add `- stability` under `plugins:`.")
    return replace(sites[0], pages={n: page for site in sites for n, page in site.pages.items()})


def _build(config_file: Path, site_dir: str) -> list[Site]:
    config = load_config(str(config_file), site_dir=site_dir, strict=False)
    plugin = next((p for p in config.plugins.values() if isinstance(p, StabilityPlugin)), None)
    sites: list[Site] = []
    if plugin is None:
        return sites

    def collect(site: Site) -> None:
        sites.append(site)
        # mkdocs-static-i18n reads its other languages only after the first is written.
        if "i18n" not in config.plugins:
            raise _PagesRead

    plugin.on_site = collect
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    except _PagesRead:
        pass
    finally:
        config.plugins.on_shutdown()
    return sites
