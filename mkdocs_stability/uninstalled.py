"""Reading a config that may name plugins, extensions or a theme that are not installed."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO
from pathlib import Path
from runpy import run_path
from typing import Any

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import get_plugins
from mkdocs.utils import get_theme_names
from mkdocs.utils.yaml import get_yaml_loader, yaml_load
from yaml.constructor import ConstructorError

from draft_stability.hosts import take_out_unknown
from mkdocs_stability.config_file import PLUGIN
from mkdocs_stability.rendering import has_extension

_PYTHON_TAGS = ("name:", "module:", "object/apply:")
_GONE = object()


def read_config(
    config_file: Path, site_dir: str, make_do: bool
) -> tuple[MkDocsConfig, tuple[str, ...]]:
    """Load a config. With `make_do`, leave out whatever is not installed, and name that too."""
    try:
        return load_config(str(config_file), site_dir=site_dir, strict=False), ()
    except (MkDocsException, ImportError):
        if not make_do:
            raise
    absent: list[str] = []
    typed = _pruned(_parsed(config_file, absent))
    theme = typed.get("theme", "mkdocs")
    theme_name = theme.get("name") if isinstance(theme, dict) else theme
    if theme_name and theme_name not in get_theme_names():
        absent.append(theme_name)
        # No theme at all, since ProperDocs comes with none.
        typed["theme"] = {"name": None, "custom_dir": site_dir}
    plugins = get_plugins()

    def has_plugin(name: str) -> bool:
        # A second instance is `name #2`, and a theme's own plugins go by their short names.
        name = name.partition(" #")[0].removeprefix("/")
        return name in plugins or f"{theme_name}/{name}" in plugins

    tests: dict[str, Callable[[str], bool]] = {
        "plugins": has_plugin,
        "markdown_extensions": has_extension,
        "hooks": lambda name: _has_its_imports(config_file.parent / name),
    }
    for key, is_installed in tests.items():
        if typed.get(key):
            typed[key] = list(_installed(typed[key], is_installed, absent))
    for entry in typed.get("plugins") or ():
        if isinstance(entry, dict) and isinstance(entry.get(PLUGIN), dict):
            absent += take_out_unknown(entry[PLUGIN])
    typed.update(site_dir=site_dir, strict=False, config_file_path=str(config_file))
    return load_config(StringIO("{}"), **typed), tuple(dict.fromkeys(absent))


def _parsed(config_file: Path, absent: list[str]) -> dict[str, Any]:
    """Parse a config and those that it inherits, with `_GONE` for objects that are not there."""

    def construct(original: Callable[..., Any], loader: Any, name: str, node: Any) -> Any:
        try:
            return original(loader, name, node)
        except ConstructorError:
            absent.append(name)
            return _GONE

    loader = get_yaml_loader(config=MkDocsConfig(str(config_file)))
    for tag in (f"tag:yaml.org,2002:python/{kind}" for kind in _PYTHON_TAGS):
        loader.add_multi_constructor(tag, partial(construct, loader.yaml_multi_constructors[tag]))
    with config_file.open("rb") as file:
        return yaml_load(file, loader)


def _pruned(value: Any) -> Any:
    """Drop the settings whose values are gone."""
    if isinstance(value, dict):
        return {key: _pruned(item) for key, item in value.items() if item is not _GONE}
    if isinstance(value, list):
        return [_pruned(item) for item in value if item is not _GONE]
    return value


def _installed(
    entries: Any, is_installed: Callable[[str], bool], absent: list[str]
) -> Iterator[Any]:
    """Give the installed entries of a list or a mapping, and note the names of the others."""
    if isinstance(entries, dict):
        entries = [{name: settings} for name, settings in entries.items()]
    for entry in entries:
        name = next(iter(entry)) if isinstance(entry, dict) else entry
        if is_installed(name):
            yield entry
        else:
            absent.append(name)


def _has_its_imports(hook: Path) -> bool:
    """Say whether a hook loads. One may build on a theme or a plugin that has gone."""
    sys.path.insert(0, str(hook.parent))  # as MkDocs does, for the modules beside it
    try:
        run_path(str(hook))
    except ImportError:
        return False
    finally:
        sys.path.remove(str(hook.parent))
    return True
