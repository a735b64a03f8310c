"""The command line's way into MkDocs: a real build, stopped as soon as every page is read."""

import logging
import sys
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from draft_stability.hosts import FileError, Host, NotEnabled, Page, Request, Site, working_in
from mkdocs_stability.config_file import is_yaml, lists, outline_of, with_plugin
from mkdocs_stability.private_parts import end_as_failed


class _PagesRead(BaseException):
    """Stops the build. It is not an `Exception`, so that plugins do not take it for a failure."""


def _load(config_file: Path, request: Request) -> Site:
    # Configs name the project's own modules, which `python -m mkdocs` finds there.
    sys.path.append(str(config_file.parent))
    host = _choose_host(config_file)
    from mkdocs_stability.uninstalled import read_config  # imports the host that was chosen

    absent: tuple[str, ...] = ()
    # MkDocs gives the causes of a failure only to its log.
    errors = BufferingHandler(capacity=1000)
    errors.setLevel(logging.ERROR)
    logger = logging.getLogger(host.lower())
    logger.addHandler(errors)
    try:
        with working_in(config_file.parent), TemporaryDirectory() as site_dir:
            config, absent = read_config(config_file, site_dir, request.make_do)
            errors.flush()  # those about what it now does without
            sites = _build(config, config_file, request)
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, Exception) else f"a plugin exited ({error})."
        causes = " ".join(record.getMessage() for record in errors.buffer) or cause
        without = f" without {', '.join(absent)}" if absent else ""
        raise FileError(config_file, f"{host} cannot read the site{without}: {causes}") from None
    finally:
        logger.removeHandler(errors)
    if not sites:
        raise NotEnabled(config_file, "the plugin is off. Add `- stability` under `plugins:`.")
    pages: dict[str, Page] = {}
    for site in sites:  # a page with no translation comes again in each language
        pages |= {name: page for name, page in site.pages.items() if name not in pages}
    return replace(sites[0], pages=pages, read_without=absent)


def _choose_host(config_file: Path) -> str:
    """Make `import mkdocs` give MkDocs or ProperDocs, and return the name of the one chosen.

    ProperDocs can take over the name `mkdocs` only before that is first imported.
    """
    if "mkdocs" not in sys.modules:
        has_mkdocs = find_spec("mkdocs")
        if (config_file.stem == "properdocs" or not has_mkdocs) and find_spec("properdocs"):
            import_module("properdocs.replacement")
        elif not has_mkdocs:
            extra = "properdocs" if config_file.stem == "properdocs" else "mkdocs"
            raise FileError(
                config_file, f"reading it needs the '{extra}' extra of draft-stability."
            )
    return "ProperDocs" if import_module("mkdocs").__name__ == "properdocs" else "MkDocs"


def _build(config: Any, config_file: Path, request: Request) -> list[Site]:
    """Build until the pages are read. Give a site for each language, or none if we are off."""
    from mkdocs.commands.build import build

    from mkdocs_stability.plugin import StabilityPlugin
    from mkdocs_stability.rendering import seek_snippets_from_the_root

    plugin = next((p for p in config.plugins.values() if isinstance(p, StabilityPlugin)), None)
    sites: list[Site] = []
    if plugin is None and request.even_if_off:
        plugin = config.plugins["stability"] = StabilityPlugin()
    if plugin is None:
        return sites

    def collect(site: Site) -> None:
        sites.append(site)
        read = {page.files[0] for each in sites for page in each.pages.values()}
        # mkdocs-static-i18n reads its other languages only after the first is written.
        if "i18n" not in config.plugins or (request.only is not None and request.only <= read):
            raise _PagesRead

    plugin.on_site, plugin.request = collect, request
    seek_snippets_from_the_root(config.mdx_configs, config_file)
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config, dirty=plugin.request.only is not None)
    except _PagesRead as stop:
        end_as_failed(config, stop)
    finally:
        config.plugins.on_shutdown()
    return sites


HOST = Host(
    _load,
    config_names=("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml"),
    reads=is_yaml,
    is_enabled=lists,
    priority=1,
    outline=outline_of,
    switch_on=with_plugin,
)
