"""Adding us to the end of conf.py, in one block that is as easy to take out."""

import ast
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from draft_stability.hosts import read_text
from sphinx_stability.config_outline import EXTENSION, outline_of


def with_extension(config_file: Path, options: Mapping[str, Any]) -> str:
    """Give the config file's text with us switched on, and with these options."""
    text = read_text(config_file)
    outline_of(config_file, text)  # raises unless it is valid Python
    body = ast.parse(text).body
    is_set = any(map(_sets_extensions, body))
    others = "extensions" if is_set else 'globals().get("extensions", [])'
    lines = [f'extensions = [*{others}, "{EXTENSION}"]']
    lines += [f"stability_{key} = {_literal(options[key])}" for key in options if key != "rules"]
    if rules := options.get("rules"):
        lines += ["stability_rules = [", *(f"    {_literal(rule)}," for rule in rules), "]"]
    # As many blank lines as a formatter would leave.
    gap = "\n\n\n" if body and isinstance(body[-1], ast.FunctionDef | ast.ClassDef) else "\n\n"
    return (text.removesuffix("\n") + gap if text else "") + "\n".join(lines) + "\n"


def _sets_extensions(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return name == "extensions"
    return False


def _literal(value: object) -> str:
    """Write a value with its text in double quotes, as Python's formatters do."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f'"{key}": {_literal(value[key])}' for key in value) + "}"
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
