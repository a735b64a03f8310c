"""A config's text: what it says without acting on its YAML tags, and adding us to it.

We are added as text, so that its comments, tags and layout stay.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import yaml

from draft_stability.hosts import ConfigOutline, FileError, read_text

PLUGIN, EXTENSION = "stability", "draft_stability"
# Plugins that bring in pages from outside the docs folder.
_GATHERING_PLUGINS = {"monorepo", "techdocs-core"}
# Ends a chain of `INHERIT`s that loops.
_MAX_PARENTS = 10
# What MkDocs loads where a config names no plugins, and no longer loads once it names any.
_DEFAULT_PLUGINS = "\nplugins:\n  - search\n"
_FOR_ZENSICAL = (
    "it is a config for Zensical, which ignores plugins. Add this to `markdown_extensions:`, "
    "and see the manual's page on hosts:"
)
_BY_HAND = "its plugins cannot be edited safely. Add this under `plugins:`, beside the others:"


class _Tagged(NamedTuple):
    """A value such as `!ENV NAME`, which only a build can work out."""

    source: str


class _Loader(yaml.CSafeLoader):
    """Keeps each tagged value as it was typed."""


_Loader.add_multi_constructor("", lambda loader, tag, node: _Tagged(yaml.serialize(node)))


def is_yaml(config_file: Path) -> bool:
    """Say whether a file could be a MkDocs config, which may have any name."""
    return config_file.suffix.lower() in (".yml", ".yaml")


def outline_of(config_file: Path, text: str, ours: str = PLUGIN) -> ConfigOutline:
    """Read the folders, and the options of our plugin or extension, with what is inherited."""
    config = _with_parents(config_file, text) if is_yaml(config_file) else _toml(config_file, text)
    plugins = dict(_entries(config.get("plugins")))
    docs_dir = config.get("docs_dir")
    folders = [(config_file.parent / (docs_dir if isinstance(docs_dir, str) else "docs")).resolve()]
    if isinstance(docs_dir, _Tagged) or not _GATHERING_PLUGINS.isdisjoint(plugins):
        folders.append(config_file.parent)
    listed = plugins if ours == PLUGIN else dict(_entries(config.get("markdown_extensions")))
    if ours not in listed:
        return ConfigOutline(tuple(folders), None)
    typed = listed[ours] if isinstance(listed[ours], dict) else {}
    computed = {name: value for name, value in typed.items() if _has_tag(value)}
    plain = {name: value for name, value in typed.items() if name not in computed}
    return ConfigOutline(tuple(folders), plain, tuple(map(repr, computed.items())))


def lists(config_file: Path, ours: str = PLUGIN) -> bool:
    """Say whether a file is a config that lists our plugin, or our extension."""
    with suppress(FileError):  # its host will say what is wrong with it
        return outline_of(config_file, read_text(config_file), ours).options is not None
    return False


def with_plugin(config_file: Path, options: Mapping[str, Any]) -> str:
    """Give the config file's text with us switched on, and with these options.

    If that would change anything else, raise an error that says what to add by hand.
    """
    text = read_text(config_file).removesuffix("\n") + "\n"
    cause, name = _BY_HAND, PLUGIN
    with suppress(FileError, yaml.YAMLError):  # our addition does not fit this layout
        settings = _yaml(config_file, text)
        theme = settings.get("theme")
        is_zensical_theme = isinstance(theme, dict) and theme.get("variant") in (
            "modern",
            "classic",
        )
        if is_zensical_theme or config_file.stem == "zensical":
            cause, name = _FOR_ZENSICAL, EXTENSION
        else:
            if settings and settings.keys().isdisjoint({"plugins", "INHERIT"}):
                text, settings["plugins"] = text + _DEFAULT_PLUGINS, ["search"]
            if isinstance(others := settings.get("plugins"), list | dict):
                entry = _entry(options, in_list=isinstance(others, list))
                edited, ours = _with_entry(text, entry), yaml.safe_load(entry)
                plugins = others + ours if isinstance(others, list) else others | ours
                if _yaml(config_file, edited) == settings | {"plugins": plugins}:
                    return edited
    raise FileError(config_file, f"{cause}\n{indent(_entry(options, name=name), '  ')}")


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


def _yaml(config_file: Path, text: str) -> dict[str, Any]:
    try:
        config = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise FileError(config_file, f"not valid YAML: {error}") from None
    return config if isinstance(config, dict) else {}


def _with_parents(config_file: Path, text: str, parents_left: int = _MAX_PARENTS) -> dict[str, Any]:
    """Parse a config, merged over those that it names with `INHERIT`."""
    config = _yaml(config_file, text)
    if not (parents_left and isinstance(config.get("INHERIT"), str)):
        return config
    parent = config_file.parent / config["INHERIT"]
    return dict(_merged(_with_parents(parent, read_text(parent), parents_left - 1), config))


def _merged(parent: Any, child: Any) -> Any:
    """Merge as MkDocs does: mappings key by key, and nothing else."""
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {name: _merged(parent.get(name), value) for name, value in child.items()}


def _entries(listed: Any) -> Iterator[tuple[str, Any]]:
    """Give the name and options of each plugin or extension, in a list or in a mapping."""
    for item in listed if isinstance(listed, list) else [listed]:
        if isinstance(item, dict):
            yield from item.items()
        elif isinstance(item, str):
            yield item, {}


def _has_tag(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_tag, value.values()))
    return any(map(_has_tag, value)) if isinstance(value, list) else isinstance(value, _Tagged)


def _with_entry(text: str, entry: str) -> str:
    """Put an entry after the other plugins, where the config itself lists some."""
    root: Any = yaml.compose(text, yaml.SafeLoader)
    plugins = next((value for key, value in root.value if key.value == "plugins"), None)
    if plugins is None:
        return text
    if plugins.flow_style:
        end, item = plugins.end_mark.index - 1, _on_one_line(yaml.safe_load(entry))[1:-1]
        return text[:end] + ", " * bool(plugins.value) + item + text[end:]
    lines, end, column = text.split("\n"), plugins.end_mark.line, plugins.start_mark.column
    # Comments that are indented less than a plugin's options belong to what follows.
    while not lines[end - 1].strip() or lines[end - 1][: column + 1].lstrip().startswith("#"):
        end -= 1
    return "\n".join([*lines[:end], indent(entry, " " * column).rstrip(), *lines[end:]])


def _entry(options: Mapping[str, Any], in_list: bool = True, name: str = PLUGIN) -> str:
    """Write our entry as a list item or as a mapping's key, with each rule on its own line."""
    lines = [_on_one_line({key: value})[1:-1] for key, value in options.items() if key != "rules"]
    if rules := options.get("rules"):
        lines += ["rules:", *(f"  - {_on_one_line(rule)}" for rule in rules)]
    head, margin = (f"- {name}:", "    ") if in_list else (f"{name}:", "  ")
    return "\n".join([head, *(margin + line for line in lines)]) + "\n"


def _on_one_line(value: object) -> str:
    style: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": float("inf")}
    return str(yaml.safe_dump(value, default_flow_style=True, **style)).strip()
