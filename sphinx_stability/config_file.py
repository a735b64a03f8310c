"""The text of conf.py: what it says without being run, and adding us to it."""

import ast
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from draft_stability.hosts import ConfigOutline, FileError, read_text

EXTENSION = "sphinx_stability"
PREFIX = "stability_"
SOURCE_DIR_OPTION = "stability_source_dir"
_SUFFIXES = (".rst", ".md", ".txt", ".ipynb")
# Leaves out hidden folders, and those such as `_build`.
_SUBFOLDERS = "[!._]*/"


def outline_of(config_file: Path, text: str) -> ConfigOutline:
    """Read the source folder, and those of our options that are plain values."""
    module = _parsed(config_file, text)
    values: dict[str, Any] = {}
    computed = []
    for statement in module.body:
        try:
            name, value = _assignment(statement)
            values[name] = ast.literal_eval(value)
        except (ValueError, TypeError):
            names = (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
            if any(map(_is_option, names)):
                computed.append(ast.unparse(statement))
    constants = (node.value for node in ast.walk(module) if isinstance(node, ast.Constant))
    options = options_among(values) if EXTENSION in constants else None
    return ConfigOutline((_source_dir(config_file, values),), options, tuple(computed))


def options_among(values: Mapping[str, Any]) -> dict[str, Any]:
    """Pick our options from the values of a conf.py, by the names that every host uses."""
    ours = (name for name, value in values.items() if _is_option(name) and value is not None)
    return {name[len(PREFIX) :]: values[name] for name in ours}


def with_extension(config_file: Path, options: Mapping[str, Any]) -> str:
    """Give the text with us switched on, in one block at its end that is as easy to take out."""
    text = read_text(config_file)
    body = _parsed(config_file, text).body
    is_set = any(_assignment(statement)[0] == "extensions" for statement in body)
    others = "extensions" if is_set else 'globals().get("extensions", [])'
    lines = [f'extensions = [*{others}, "{EXTENSION}"]']
    lines += [f"stability_{key} = {_literal(options[key])}" for key in options if key != "rules"]
    if rules := options.get("rules"):
        lines += ["stability_rules = [", *(f"    {_literal(rule)}," for rule in rules), "]"]
    # As many blank lines as a formatter would leave.
    gap = "\n\n\n" if body and isinstance(body[-1], ast.FunctionDef | ast.ClassDef) else "\n\n"
    return (text.removesuffix("\n") + gap if text else "") + "\n".join(lines) + "\n"


def _parsed(config_file: Path, text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise FileError(config_file, f"not valid Python: {error}") from None


def _assignment(statement: ast.stmt) -> tuple[str, ast.AST]:
    """Give the two sides of `name = value`. Any other statement has no name, and is no literal."""
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            ast.Name(name), _, ast.expr() as value
        ):
            return name, value
    return "", statement


def _is_option(name: str) -> bool:
    return name.lower().startswith(PREFIX) and name != SOURCE_DIR_OPTION


def _source_dir(config_file: Path, values: Mapping[str, Any]) -> Path:
    """Find the folder with the root document: that of conf.py, or the one near it that has one."""
    folder = config_file.parent
    if named := values.get(SOURCE_DIR_OPTION):
        return (folder / str(named)).resolve()
    root = values.get("root_doc") or values.get("master_doc") or "index"
    for candidates in _folders_near(folder):
        found = [
            path
            for path in candidates
            if any((path / f"{root}{suffix}").is_file() for suffix in _SUFFIXES)
        ]
        if len(found) > 1:
            raise FileError(
                config_file, f'name the folder of its pages: {SOURCE_DIR_OPTION} = "FOLDER".'
            )
        if found:
            return found[0]
    return folder


def _folders_near(folder: Path) -> Iterator[Iterable[Path]]:
    """Give the groups of folders to try: itself, those in it, its parent, and those beside it."""
    yield [folder]
    yield folder.glob(_SUBFOLDERS)
    # A config at the top of a repository has no folder above it to look in.
    if not (folder / ".git").exists():
        yield [folder.parent]
        yield folder.parent.glob(_SUBFOLDERS)


def _literal(value: object) -> str:
    """Write a value with its text in double quotes, as Python's formatters do."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f'"{key}": {_literal(value[key])}' for key in value) + "}"
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
