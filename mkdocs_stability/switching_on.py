"""Adding us to mkdocs.yml as text, so that its comments, tags and layout stay."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, SequenceNode

from draft_stability.hosts import FileError, read_text

Rules = Sequence[Mapping[str, Any]]

_NULL = "tag:yaml.org,2002:null"
_LIST, _MAPPING = "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map"
# What MkDocs loads where a config names no plugins, and no longer loads once it names any.
_DEFAULT_PLUGINS = "- search\n"
_WHY_COPIED = "# A list replaces the inherited one, so its plugins are named again.\n"
_FOR_ZENSICAL = (
    "it is a config for Zensical, which ignores plugins. Add this to `markdown_extensions:`, "
    "and see the manual's page on hosts:"
)


def with_plugin(config_file: Path, rules: Rules) -> str:
    """Give the config file's text with us switched on, and with these rules.

    If that would change anything else, raise an error that says what to add by hand.
    """
    text = read_text(config_file)
    try:
        if _is_for_zensical(config_file, _settings(text)):
            entry = _block_entry(rules, in_list=True, name="draft_stability")
            raise FileError(config_file, f"{_FOR_ZENSICAL}\n{indent(entry, '  ')}")
        edited, kept = _edited(config_file, text, rules)
        if _adds_only_us(text, edited, kept, rules):
            return edited
    except yaml.YAMLError:
        pass  # our addition does not fit this layout
    cause = "its plugins cannot be edited safely. Add this under `plugins:`, beside the others:"
    raise FileError(config_file, f"{cause}\n{indent(_block_entry(rules, in_list=True), '  ')}")


def _is_for_zensical(config_file: Path, settings: Mapping[str, Node]) -> bool:
    theme = settings.get("theme")
    pairs = theme.value if isinstance(theme, MappingNode) else ()
    options = {key.value: value.value for key, value in pairs}
    return config_file.stem == "zensical" or options.get("variant") in ("modern", "classic")


def _edited(config_file: Path, text: str, rules: Rules) -> tuple[str, Node | None]:
    """Give the new text, and the plugins that it has to name before ours."""
    root = yaml.compose(text, yaml.SafeLoader)
    assert root, "The caller has found settings in it."
    # A layout that cannot be edited is given back unchanged, and so fails `_adds_only_us`.
    if not isinstance(root, MappingNode):
        return text, None
    own = next(((key, value) for key, value in root.value if key.value == "plugins"), None)
    if own is None:
        others, kept = _plugins_to_keep(config_file, text)
        entries = others + _block_entry(rules, in_list=bool(others))
        block = indent(f"plugins:\n{indent(entries, '  ')}", " " * root.start_mark.column)
        return _inserted(text, _line_after(text, root), f"\n{block}"), kept
    key, plugins = own
    if plugins.tag == _NULL:
        entries = _DEFAULT_PLUGINS + _block_entry(rules, in_list=True)
        block = indent(entries, " " * (key.start_mark.column + 2))
        start, end = plugins.start_mark.index, plugins.end_mark.index
        text = text[:start].rstrip(" ") + text[end:]  # without its `null` or `~`
        at = _end_of_line(text, key.end_mark.index)
        return _inserted(text, at, block), yaml.compose(_DEFAULT_PLUGINS)
    if plugins.tag not in (_LIST, _MAPPING):
        return text, plugins
    in_list = isinstance(plugins, SequenceNode)
    if plugins.flow_style:
        return _added_in_brackets(text, plugins, _flow_entry(rules, in_list)), plugins
    # PyYAML's tokens for the start of a list item and of a mapping key.
    first = next(it for it in _tokens(text, plugins) if it.id in ("-", "?"))
    block = indent(_block_entry(rules, in_list), " " * first.start_mark.column)
    return _inserted(text, _line_after(text, plugins, first.start_mark.column), block), plugins


def _plugins_to_keep(config_file: Path, text: str) -> tuple[str, Node | None]:
    """Give the entries that a new `plugins:` key needs to lose no plugin, and their node."""
    settings, is_inherited = _settings(text), False
    while "plugins" not in settings and "INHERIT" in settings:
        config_file = config_file.parent / settings["INHERIT"].value
        settings, is_inherited = _settings(read_text(config_file)), True
    plugins = settings.get("plugins")
    if plugins is None or plugins.tag == _NULL:
        return _DEFAULT_PLUGINS, yaml.compose(_DEFAULT_PLUGINS)
    if is_inherited and plugins.tag == _MAPPING:
        return "", None  # MkDocs merges mappings
    if plugins.tag != _LIST:
        return "", plugins
    listed = SequenceNode(_LIST, plugins.value, flow_style=False)
    return _WHY_COPIED + (
        yaml.serialize(listed, allow_unicode=True) if listed.value else ""
    ), plugins


def _settings(text: str) -> dict[str, Node]:
    """Give the top-level settings, with those that `<<` merges in. Tags are not acted on."""
    root = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(root, MappingNode):
        return {}
    yaml.constructor.SafeConstructor().flatten_mapping(root)
    return {key.value: value for key, value in root.value}


def _block_entry(rules: Rules, in_list: bool, name: str = "stability") -> str:
    """Write our entry in YAML's indented style, as a list item or as a mapping's key."""
    if not rules:
        return f"- {name}\n" if in_list else f"{name}: {{}}\n"
    options = "rules:\n" + "".join(f"  - {_flow_rule(rule)}\n" for rule in rules)
    if in_list:
        return f"- {name}:\n{indent(options, '    ')}"
    return f"{name}:\n{indent(options, '  ')}"


def _flow_entry(rules: Rules, in_list: bool) -> str:
    """Write our entry in YAML's bracketed style."""
    if not rules:
        return "stability" if in_list else "stability: {}"
    pair = f"stability: {{rules: [{', '.join(map(_flow_rule, rules))}]}}"
    return f"{{{pair}}}" if in_list else pair


def _flow_rule(rule: Mapping[str, Any]) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": float("inf")}
    return str(yaml.safe_dump(dict(rule), default_flow_style=True, **options)).strip()


def _tokens(text: str, node: Node) -> list[Any]:
    """List the tokens that a node was typed as. An alias's node tells only where its anchor is."""
    start, end = node.start_mark.index, node.end_mark.index
    tokens: Iterable[Any] = yaml.scan(text, yaml.SafeLoader)
    return [token for token in tokens if start <= token.start_mark.index < end]


def _added_in_brackets(text: str, plugins: CollectionNode, entry: str) -> str:
    *_, last, _closing_bracket = _tokens(text, plugins)
    separator = {"[": "", "{": "", ",": " "}.get(last.id, ", ")
    return text[: last.end_mark.index] + separator + entry + text[last.end_mark.index :]


def _line_after(text: str, node: Node, column: int = -1) -> int:
    """Find the end of a block, with the comments below it that are indented beyond a column."""
    end = max(it.end_mark.index for it in _tokens(text, node) if not it.id.startswith("<block"))
    at = _end_of_line(text, end - 1)
    comments = re.match(rf"(?:\n* {{{column + 1},}}#.*\n?)*", text[at:])
    return at + (comments.end() if comments else 0)


def _end_of_line(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)


def _inserted(text: str, at: int, lines: str) -> str:
    return text[:at].removesuffix("\n") + "\n" + lines + text[at:]


def _adds_only_us(text: str, edited: str, kept: Node | None, rules: Rules) -> bool:
    """Say whether the edited text means what the old one did, with our entry after the others."""
    before, after = _settings(text), _settings(edited)
    before.pop("plugins", None)
    plugins = after.pop("plugins", None)
    ours = yaml.compose(_block_entry(rules, in_list=isinstance(plugins, SequenceNode)))
    return _entries(plugins) == _entries(kept) + _entries(ours) and (
        {key: _meaning(value) for key, value in before.items()}
        == {key: _meaning(value) for key, value in after.items()}
    )


def _entries(plugins: Node | None) -> list[str]:
    if plugins is None:
        return []
    if plugins.tag == _MAPPING:
        return [_meaning(key) + _meaning(value) for key, value in plugins.value]
    return list(map(_meaning, plugins.value if plugins.tag == _LIST else [plugins]))


def _meaning(node: Node) -> str:
    """Write a value in the one form that does not depend on how it was typed."""
    return str(yaml.serialize(node, canonical=True))
