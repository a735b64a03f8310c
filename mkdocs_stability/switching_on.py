"""Adding us to mkdocs.yml as text, so that its comments, tags and layout stay."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from yaml import MappingNode, Node, SequenceNode

from draft_stability.hosts import FileError, read_text

# What MkDocs loads where a config names no plugins, and no longer loads once it names any.
_DEFAULT_PLUGINS = "\nplugins:\n  - search\n"
_FOR_ZENSICAL = (
    "it is a config for Zensical, which ignores plugins. Add this to `markdown_extensions:`, "
    "and see the manual's page on hosts:"
)
_BY_HAND = "its plugins cannot be edited safely. Add this under `plugins:`, beside the others:"


def with_plugin(config_file: Path, options: Mapping[str, Any]) -> str:
    """Give the config file's text with us switched on, and with these options.

    If that would change anything else, raise an error that says what to add by hand.
    """
    text = read_text(config_file).removesuffix("\n") + "\n"
    cause, name = _BY_HAND, "stability"
    with suppress(yaml.YAMLError):  # our addition does not fit this layout
        settings = _settings(text)
        if _is_for_zensical(config_file, settings):
            cause, name = _FOR_ZENSICAL, "draft_stability"
        else:
            if settings and settings.keys().isdisjoint({"plugins", "INHERIT"}):
                text += _DEFAULT_PLUGINS
            if edited := _with_entry(text, options):
                return edited
    raise FileError(config_file, f"{cause}\n{indent(_entry(options, name=name), '  ')}")


def _is_for_zensical(config_file: Path, settings: Mapping[str, Node]) -> bool:
    theme = settings.get("theme")
    pairs = theme.value if isinstance(theme, MappingNode) else ()
    options = {key.value: value.value for key, value in pairs}
    return config_file.stem == "zensical" or options.get("variant") in ("modern", "classic")


def _with_entry(text: str, options: Mapping[str, Any]) -> str | None:
    """Put our entry after the other plugins, if the text then means just that."""
    settings = _settings(text)
    plugins = settings.get("plugins")
    if not isinstance(plugins, SequenceNode | MappingNode) or plugins.tag.startswith("!"):
        return None
    entry = _entry(options, in_list=isinstance(plugins, SequenceNode))
    ours = yaml.compose(entry)
    assert ours
    if plugins.flow_style:
        head, tail = text[: plugins.end_mark.index - 1], text[plugins.end_mark.index - 1 :]
        edited = (
            head + ", " * bool(plugins.value) + _on_one_line(yaml.safe_load(entry))[1:-1] + tail
        )
    else:
        lines, end = text.split("\n"), plugins.end_mark.line
        column = plugins.start_mark.column
        # Comments that are indented less than a plugin's options belong to what follows.
        while not lines[end - 1].strip() or lines[end - 1][: column + 1].lstrip().startswith("#"):
            end -= 1
        edited = "\n".join([*lines[:end], indent(entry, " " * column).rstrip(), *lines[end:]])
    settings["plugins"] = type(plugins)(plugins.tag, [*plugins.value, *ours.value])
    return edited if _meaning(_settings(edited)) == _meaning(settings) else None


def _settings(text: str) -> dict[str, Node]:
    """Give the top-level settings, with those that `<<` merges in. Tags are not acted on."""
    root = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(root, MappingNode):
        return {}
    yaml.constructor.SafeConstructor().flatten_mapping(root)
    return {key.value: value for key, value in root.value}


def _meaning(settings: Mapping[str, Node]) -> dict[str, str]:
    """Write each value in the one form that does not depend on how it was typed."""
    return {key: yaml.serialize(node, canonical=True) for key, node in settings.items()}


def _entry(options: Mapping[str, Any], in_list: bool = True, name: str = "stability") -> str:
    """Write our entry as a list item or as a mapping's key, with each rule on its own line."""
    lines = [_on_one_line({key: value})[1:-1] for key, value in options.items() if key != "rules"]
    if rules := options.get("rules"):
        lines += ["rules:", *(f"  - {_on_one_line(rule)}" for rule in rules)]
    head, margin = (f"- {name}:", "    ") if in_list else (f"{name}:", "  ")
    return "\n".join([head, *(margin + line for line in lines)]) + "\n"


def _on_one_line(value: object) -> str:
    style: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": float("inf")}
    return str(yaml.safe_dump(value, default_flow_style=True, **style)).strip()
