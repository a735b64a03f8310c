"""What a config says, read without its host and without acting on its YAML tags."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from draft_stability.hosts import ConfigOutline, FileError, read_text

# Plugins that bring in pages from outside the docs folder.
_GATHERING_PLUGINS = {"monorepo", "techdocs-core"}
# Ends a chain of `INHERIT`s that loops.
_MAX_PARENTS = 10


class _Tagged(NamedTuple):
    """A value such as `!ENV NAME`, which only a build can work out."""

    source: str


class _Loader(yaml.CSafeLoader):
    """Keeps each tagged value as it was typed."""


_Loader.add_multi_constructor("", lambda loader, tag, node: _Tagged(yaml.serialize(node)))


def outline_of(
    config_file: Path, text: str, listed_in: str = "plugins", listed_as: str = "stability"
) -> ConfigOutline:
    """Read the folders and our options from a config's text, and from those that it inherits."""
    is_toml = config_file.suffix.lower() == ".toml"
    config = _toml(config_file, text) if is_toml else _with_parents(config_file, text, _MAX_PARENTS)
    plugins = dict(_plugins(config.get("plugins")))
    docs_dir = config.get("docs_dir")
    docs_name = docs_dir if isinstance(docs_dir, str) else "docs"
    folders = [(config_file.parent / docs_name).resolve()]
    if isinstance(docs_dir, _Tagged) or not _GATHERING_PLUGINS.isdisjoint(plugins):
        folders.append(config_file.parent)
    listed = dict(_plugins(config.get(listed_in)))
    if listed_as not in listed:
        return ConfigOutline(tuple(folders), None)
    ours = listed[listed_as]
    typed = ours if isinstance(ours, dict) else {}
    computed = {name: value for name, value in typed.items() if _has_tag(value)}
    plain = {name: value for name, value in typed.items() if name not in computed}
    return ConfigOutline(tuple(folders), plain, tuple(map(repr, computed.items())))


def _toml(config_file: Path, text: str) -> dict[str, Any]:
    """Parse a config as Zensical does, with the parser that comes with it."""
    try:
        import tomli

        config = tomli.loads(text)
    except ImportError:
        return {}  # without Zensical, it builds nothing
    except ValueError as error:
        raise FileError(config_file, f"not valid TOML: {error}") from None
    project = config.get("project", config)
    return project if isinstance(project, dict) else {}


def _with_parents(config_file: Path, text: str, parents_left: int) -> dict[str, Any]:
    """Parse a config, merged over those that it names with `INHERIT`."""
    try:
        config = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise FileError(config_file, f"not valid YAML: {error}") from None
    if not isinstance(config, dict):
        return {}
    if not (parents_left and isinstance(config.get("INHERIT"), str)):
        return config
    parent = config_file.parent / config["INHERIT"]
    return dict(_merged(_with_parents(parent, read_text(parent), parents_left - 1), config))


def _merged(parent: Any, child: Any) -> Any:
    """Merge as MkDocs does: mappings key by key, and nothing else."""
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {name: _merged(parent.get(name), value) for name, value in child.items()}


def _plugins(listed: Any) -> Iterator[tuple[str, Any]]:
    """Give each plugin's name and options, whether `plugins` is a list or a mapping."""
    for item in listed if isinstance(listed, list) else [listed]:
        if isinstance(item, dict):
            yield from item.items()
        elif isinstance(item, str):
            yield item, {}


def _has_tag(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_tag, value.values()))
    return any(map(_has_tag, value)) if isinstance(value, list) else isinstance(value, _Tagged)
