"""Finding a project's config file, and asking its host for the pages that a build would see."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path

from draft_stability.hosts.declaration import WHOLE_SITE, Host, NotEnabled, Request
from draft_stability.hosts.imports import imports_from, own_imports
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, shown

_CONFIG_FOLDERS = (".", "docs", "docs/source")
Hosts = dict[str, Host]


def load_site(given: Path | None, request: Request = WHOLE_SITE) -> Site:
    """Read the site of a config file, or of the one that is nearest to the current folder."""
    site = _load(given, request)
    if not site.pages and request.only is None:
        cause = f"the site has no pages in {shown(site.paths.docs_dir)}, so nothing can be checked."
        raise FileError(site.paths.config_file, cause)
    return site


def _load(given: Path | None, request: Request) -> Site:
    hosts = _installed_hosts()
    config_file = find_config(given, hosts)
    name = _host_of(config_file, hosts)
    if name is None:
        raise FileError(config_file, f"expected {_config_names(hosts)}.")
    try:
        # Plugins print, and stdout is kept for results.
        with redirect_stdout(sys.stderr), own_imports():
            return replace(hosts[name](config_file, request), is_whole=request.only is None)
    except ImportError as error:
        cause = f"reading it needs the '{name}' extra of draft-stability ({error})."
        raise FileError(config_file, cause) from None


def load_copy(
    config_file: Path, copy: Path, repository: Path, request: Request = WHOLE_SITE
) -> Site | None:
    """Read a site in a copy of its repository, or give None if its config does not switch us on."""
    try:
        with imports_from(copy, instead_of=repository):
            # What only the copy's config names may have been uninstalled since.
            return _load(config_file, replace(request, make_do=True))
    except NotEnabled:
        return None


def host_for(config_file: Path) -> Host | None:
    """Give the host that takes a config file, if one does."""
    hosts = _installed_hosts()
    name = _host_of(config_file, hosts)
    return hosts[name] if name else None


def is_our_config(path: Path) -> bool:
    """Say whether a file, which may be anything, is a host's config that switches us on."""
    try:
        return _is_enabled(path, _installed_hosts())
    except FileError:
        return False


def find_config(given: Path | None, hosts: Hosts | None = None) -> Path:
    """Find the config file in or below a given folder, or else from the current one upwards."""
    hosts = hosts or _installed_hosts()
    start = (given or Path.cwd()).resolve()
    if given and start.is_file():
        # Hosts take a linked config for what its own name and folder say.
        return given.parent.resolve() / given.name
    if given and not start.is_dir():
        raise FileError(start, "there is no such file.")
    for folder in (start,) if given else (start, *start.parents):
        if found := _config_in(folder, hosts):
            return found
    raise StabilityError(
        f"found no {_config_names(hosts)} from {start}, in docs/ or in docs/source/. "
        "Name one with -f PATH."
    )


def configs_in(folder: Path, hosts: Hosts | None = None) -> list[Path]:
    """List the files in a folder, or in the usual ones below it, that have a config's name."""
    names = [name for host in (hosts or _installed_hosts()).values() for name in host.config_names]
    candidates = (folder / sub / name for sub in _CONFIG_FOLDERS for name in names)
    return [path for path in candidates if path.is_file()]


@cache
def _entry_points(search_path: tuple[str, ...]) -> EntryPoints:
    """Look through the installed packages, once for each value of `sys.path`."""
    return entry_points(group="draft_stability.hosts")


def _installed_hosts() -> Hosts:
    """Give the hosts by name, in the order in which they are tried."""
    hosts: Hosts = {item.name: item.load() for item in _entry_points(tuple(sys.path))}
    return dict(sorted(hosts.items(), key=lambda pair: (-pair[1].priority, pair[0])))


def _config_in(folder: Path, hosts: Hosts) -> Path | None:
    found = configs_in(folder, hosts)
    if len(found) > 1:  # a project on its way to another host has both configs
        return next((path for path in found if _is_enabled(path, hosts)), found[0])
    return found[0] if found else None


def _host_of(config_file: Path, hosts: Hosts) -> str | None:
    return next((name for name, host in hosts.items() if host.reads(config_file)), None)


def _is_enabled(config_file: Path, hosts: Hosts) -> bool:
    name = _host_of(config_file, hosts)
    return name is not None and hosts[name].is_enabled(config_file)


def _config_names(hosts: Hosts) -> str:
    *others, last = sorted(name for host in hosts.values() for name in host.config_names)
    return f"{', '.join(others)} or {last}"
