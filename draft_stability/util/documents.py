"""YAML and JSON as plain data, within limits and without silently dropped keys."""

import json
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from draft_stability.util.errors import (
    MAX_NESTING,
    MAX_YAML_NODES_FROM_ALIASES,
    NO_REMEDY,
    Remedy,
    StabilityError,
)
from draft_stability.util.files import FileError

_CONFLICT_MARKER = re.compile(r"^(?:<{7,}|>{7,})(?: |$)", re.MULTILINE)
# Long text counts as many values, or a few aliases to it could fill the memory.
_CHARACTERS_PER_VALUE = 100
_TOO_DEEP = f"the data is nested deeper than the limit of {MAX_NESTING} levels."


class DocumentError(StabilityError):
    """Some YAML or JSON cannot be used."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class RepeatedKey(DocumentError):
    """A mapping has the same key twice."""

    def __init__(self, key: str, line: int | None = None) -> None:
        super().__init__(f"the key '{key}' appears twice.", line)


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise RepeatedKey(key.value, key.start_mark.line + 1)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_yaml(text: str) -> Any:
    """Parse YAML, refusing repeated keys and anything past the limits."""
    try:
        _enforce_limits(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        # Newer libyaml has a limit of its own, and reads ahead to it before it yields an event.
        if "nesting depth" in str(error.problem):
            raise DocumentError(_TOO_DEEP) from None
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise DocumentError(f"not valid YAML: {error.problem}.", line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise DocumentError(f"not valid YAML: {str(error).splitlines()[0]}.") from None
    except (LookupError, AttributeError, TypeError):
        # PyYAML trusts an explicit tag, as in `!!bool maybe`, and fails in its own code.
        raise DocumentError("not valid YAML: a value does not fit its !! tag.") from None


def _enforce_limits(text: str) -> None:
    """Refuse YAML that is too deep, or whose aliases expand too far.

    This reads only the events, because building such data can end the process.
    """
    # Each open collection's anchor, and the number of nodes before it.
    opened: list[tuple[str | None, int]] = []
    # The depth of the deepest child so far: of the document, and then of each open collection.
    deepest = [0]
    # The size and depth of what each anchor names.
    anchored: dict[str | None, tuple[int, int]] = {}
    nodes = from_aliases = 0
    for event in yaml.parse(text, _Loader):
        size, depth = 1, 0
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) // _CHARACTERS_PER_VALUE
            anchored[event.anchor] = size, 0
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            deepest.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            size, depth = 0, deepest.pop() + 1
            anchored[anchor] = nodes - start, depth
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise DocumentError("a YAML alias refers to itself.")
            size, depth = anchored.get(event.anchor, (0, 0))
            from_aliases += size
            if from_aliases > MAX_YAML_NODES_FROM_ALIASES:
                raise DocumentError(
                    f"YAML aliases expand past the limit of {MAX_YAML_NODES_FROM_ALIASES} values."
                )
        nodes += size
        deepest[-1] = max(deepest[-1], depth)
        if len(opened) + depth > MAX_NESTING:
            raise DocumentError(_TOO_DEEP)


def parse_json(text: str) -> Any:
    """Parse JSON, refusing repeated keys and anything past the limits."""
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise DocumentError(f"not valid JSON: {error.msg}.", error.lineno) from None
    except ValueError as error:
        raise DocumentError(f"not valid JSON: {error}.") from None
    except RecursionError:
        raise DocumentError(_TOO_DEEP) from None
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_NESTING):
        children = (each.values() if isinstance(each, dict) else each for each in level)
        level = [child for child in chain(*children) if isinstance(child, (dict, list))]
    if level:
        raise DocumentError(_TOO_DEEP)
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RepeatedKey(key)
    return mapping


def refuse_conflict(path: Path, text: str, first_line: int = 1, remedy: Remedy = NO_REMEDY) -> None:
    """Raise an error if the text holds the markers of a merge conflict."""
    if "<<<<<<<" in text and (marker := _CONFLICT_MARKER.search(text)):
        line = text.count("\n", 0, marker.start()) + first_line
        raise FileError(path, "the file holds an unresolved merge conflict.", line, remedy)


def parse_file(path: Path, text: str, parse: Callable[[str], Any]) -> Any:
    """Parse a file's text, with errors that name the file."""
    refuse_conflict(path, text)
    try:
        return parse(text)
    except DocumentError as error:
        raise FileError(path, error.message, error.line) from None


class OneLine(dict[str, Any]):
    """A mapping that is written in braces, to keep a long list of them short."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # Unescaped, these Unicode line breaks are read back as spaces.
    style = '"' if re.search("[\x85\u2028\u2029]", text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(
    OneLine, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)


def dump_yaml(data: Any) -> str:
    """Write data as YAML, in its own order and without aliases."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
