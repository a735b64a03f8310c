"""Finding a project's config file, and asking its host for the pages that a build would see."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from draft_stability.config import CONFIG_FOLDERS
from draft_stability.hosts.declaration import WHOLE_SITE, Host, Request
from draft_stability.model.findings import Finding, target
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, shown


def load_site(given: Path | None, request: Request = WHOLE_SITE) -> Site:
    """Read the site of a config file, or of the one that is nearest to the current folder."""
    site = read_site(find_config(given), request)
    if not site.pages and request.only is None:
        cause = f"the site has no pages in {shown(site.paths.docs_dir)}, so nothing can be checked."
        raise FileError(site.paths.config_file, cause)
    return site


def read_site(config_file: Path, request: Request) -> Site:
    """Have its host read the site of a config file, which may have no pages."""
    host = host_for(config_file)
    if host is None:
        raise FileError(config_file, f"expected {_config_names()}.")
    search_path, bytecode_setting = list(sys.path), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # a check leaves no files in the project
    try:
        with redirect_stdout(sys.stderr):  # plugins print, and stdout is kept for results
            return replace(host.load(config_file, request), is_whole=request.only is None)
    except ImportError as error:
        name = next(name for name, other in _hosts().items() if other is host)
        cause = f"reading it needs the '{name}' extra of draft-stability ({error})."
        raise FileError(config_file, cause) from None
    finally:
        # Configs add the project's folders, whose modules could hide those that we import later.
        sys.path[:], sys.dont_write_bytecode = search_path, bytecode_setting


def host_for(config_file: Path) -> Host | None:
    """Give the host that takes a config file, if one does."""
    return next((host for host in _hosts().values() if host.reads(config_file)), None)


def is_our_config(path: Path) -> bool:
    """Say whether a file, which may be anything, is a host's config that switches us on."""
    try:
        return (host := host_for(path)) is not None and host.is_enabled(path)
    except FileError:
        return False


def find_config(given: Path | None) -> Path:
    """Find the config file in or below a given folder, or else from the current one upwards."""
    start = (given or Path.cwd()).resolve()
    if given and start.is_file():
        # Hosts take a linked config for what its own name and folder say.
        return given.parent.resolve() / given.name
    if given and not start.is_dir():
        raise FileError(start, "there is no such file.")
    names = [name for host in _hosts().values() for name in host.config_names]
    for folder in (start,) if given else (start, *start.parents):
        places = (folder / sub / name for sub in CONFIG_FOLDERS for name in names)
        found = list(filter(Path.is_file, places))
        if len(found) > 1:  # a project on its way to another host has both configs
            return next(filter(is_our_config, found), found[0])
        if found:
            return found[0]
    raise StabilityError(
        f"found no {_config_names()} from {start}, or in its docs/ or doc/. Name one with -f PATH."
    )


def _hosts() -> dict[str, Host]:
    """Give the installed hosts by name, in the order in which they are tried."""
    return _hosts_on(tuple(sys.path))


@cache
def _hosts_on(search_path: tuple[str, ...]) -> dict[str, Host]:
    hosts = {point.name: point.load() for point in entry_points(group="draft_stability.hosts")}
    return dict(sorted(hosts.items(), key=lambda pair: (-pair[1].priority, pair[0])))


def _config_names() -> str:
    *others, last = sorted(name for host in _hosts().values() for name in host.config_names)
    return f"{', '.join(others)} or {last}"


def config_flag(config_file: Path) -> str:
    """Give the `-f` that a command needs to reach a config file from here, if it needs one."""
    with suppress(StabilityError):
        if find_config(None).resolve() == config_file.resolve():
            return ""
    return f"-f {shlex.quote(target(config_file))}"


def with_config(reports: Sequence[Finding], config_file: Path) -> list[Finding]:
    """Add `-f` to the reports' commands, if they would not find this config file from here."""
    if not any(report.remedy.commands for report in reports):
        return list(reports)
    flag = config_flag(config_file)
    return [replace(report, remedy=report.remedy.flagged(flag)) for report in reports]
