"""What conf.py says, read without running it."""

import ast
from pathlib import Path
from typing import Any

from draft_stability.hosts import ConfigOutline, FileError
from sphinx_stability.options import SOURCE_DIR_OPTION, source_dir_of

EXTENSION = "sphinx_stability"
_PREFIX = "stability_"


def outline_of(config_file: Path, text: str) -> ConfigOutline:
    """Read the source folder, and those of our options that are plain values."""
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError) as error:
        raise FileError(config_file, f"not valid Python: {error}") from None
    options: dict[str, Any] = {}
    computed = []
    for statement in statements:
        names = [it.id for it in ast.walk(statement) if isinstance(it, ast.Name)]
        ours = [name for name in names if name.startswith(_PREFIX) and name != SOURCE_DIR_OPTION]
        if not ours:
            continue
        try:
            options[ours[0].removeprefix(_PREFIX)] = _assigned(statement)
        except (ValueError, TypeError):
            computed.append(ast.unparse(statement))
    is_on = any(
        isinstance(node, ast.Constant) and node.value == EXTENSION
        for statement in statements
        for node in ast.walk(statement)
    )
    typed = {name: value for name, value in options.items() if value is not None}
    return ConfigOutline((source_dir_of(config_file),), typed if is_on else None, tuple(computed))


def _assigned(statement: ast.stmt) -> Any:
    """Give the value of `name = literal`, and raise ValueError for any other statement."""
    match statement:
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, ast.expr() as value):
            return ast.literal_eval(value)
    raise ValueError
