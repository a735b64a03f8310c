"""Reading what a tool would do.

One reader serves every agent, and goes by a tool's arguments, because agents lend each other
their tools' names: Copilot reports a patch to Claude Code's hooks as an `Edit`.
"""

import json
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.hook.edits import (
    BEGIN,
    EditFails,
    PendingFiles,
    apply_patch,
    apply_shell_patches,
    located,
)
from draft_stability.util.files import FileError

Fields = Mapping[str, Any]

# Tools' names, in lower case and without underscores.
_SHELL_TOOLS = ("bash", "powershell", "shell", "runinterminal", "runterminalcmd", "runshellcommand")
_DELETE_TOOLS = ("delete", "deletefile")
_EDIT_TOOLS = (
    *("edit", "multiedit", "write", "notebookedit", "applypatch", "replace", "writefile"),
    *("create", "strreplace", "strreplaceeditor", "strreplacebasededittool", "searchreplace"),
    *("createfile", "replacestringinfile", "multireplacestringinfile"),
)

_PATH_KEYS = ("file_path", "path", "filePath", "target_file", "notebook_path")
_OLD_KEYS = ("old_string", "old_str", "oldString", "old_text", "oldText")
_NEW_KEYS = ("new_string", "new_str", "newString", "new_text", "newText")
_EVERYWHERE_KEYS = ("replace_all", "replaceAll", "allow_multiple")
_CONTENT_KEYS = ("content", "contents", "file_text", "text")


class ToolCall(NamedTuple):
    """What a tool would do."""

    command: str
    changes: Mapping[Path, str | None]
    """The text that each file, by its resolved path, would have. None deletes it."""


def read_tool(name: str, given: object, cwd: Path) -> ToolCall | None:
    """Work out what a tool would do. Give None if it can change nothing."""
    tool = name.lower().replace("_", "")
    if tool not in (*_SHELL_TOOLS, *_DELETE_TOOLS, *_EDIT_TOOLS):
        return None
    arguments = _as_fields(given)
    folder = text_in(arguments, "working_directory", "workdir", "dir_path")
    files = PendingFiles(located(cwd, folder or "."))
    if tool in _SHELL_TOOLS and isinstance(words := arguments.get("command"), list):
        arguments = {**arguments, "command": shlex.join(map(str, words))}
    command = _required_text(arguments, "command") if tool in _SHELL_TOOLS else ""
    try:
        if tool in _SHELL_TOOLS:
            apply_shell_patches(command, files)
        elif tool in _DELETE_TOOLS:
            files.delete(_required_text(arguments, *_PATH_KEYS))
        elif arguments.get("command") == "view":
            return None
        else:
            _edit(arguments, files)
    except (EditFails, FileError):
        return ToolCall(command, {})
    return ToolCall(command, files.changes)


def text_in(fields: Fields, *keys: str) -> str | None:
    """Give the first text under any of these keys."""
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), None)


def _required_text(fields: Fields, *keys: str) -> str:
    """Give the first text under any of these keys, or raise `ValueError`."""
    text = text_in(fields, *keys)
    if text is None:
        raise ValueError(f"the event has no {keys[0]}.")
    return text


def _as_fields(given: object) -> Fields:
    """Take arguments that come as an object, as JSON in a string, or as a bare patch."""
    if isinstance(given, str) and not given.lstrip().startswith(BEGIN):
        given = json.loads(given)
    if isinstance(given, str):
        return {"patch": given}
    if not isinstance(given, dict):
        raise ValueError("the tool has no arguments.")
    return given


def _edit(arguments: Fields, files: PendingFiles) -> None:
    if BEGIN in (patch := text_in(arguments, "patch", "input", "command") or ""):
        apply_patch(patch, files)
    elif isinstance(arguments.get("edits"), list):
        for edit in map(_as_fields, arguments["edits"]):
            _edit_file({**arguments, **edit}, files)
    elif isinstance(arguments.get("replacements"), list):
        # Unlike `edits`, these stand or fall one by one.
        for edit in map(_as_fields, arguments["replacements"]):
            with suppress(EditFails, FileError):
                _edit_file(edit, files)
    else:
        _edit_file(arguments, files)


def _edit_file(arguments: Fields, files: PendingFiles) -> None:
    name = _required_text(arguments, *_PATH_KEYS)
    if "notebook_path" in arguments:
        files.write(name, _edited_notebook(files.read(name), arguments))
    elif (old := text_in(arguments, *_OLD_KEYS)) is not None:
        everywhere = any(arguments.get(key) in (True, "true") for key in _EVERYWHERE_KEYS)
        files.replace(name, old, text_in(arguments, *_NEW_KEYS) or "", everywhere)
    elif isinstance(after := arguments.get("insert_line"), int):
        lines = files.read(name).split("\n")
        if not 0 <= after <= len(lines):
            raise EditFails(f"{name} has no line {after}.")
        lines.insert(after, _required_text(arguments, "insert_text", *_NEW_KEYS).removesuffix("\n"))
        files.write(name, "\n".join(lines))
    else:
        files.write(name, _required_text(arguments, *_CONTENT_KEYS))


def _edited_notebook(text: str, arguments: Fields) -> str:
    """Give a notebook's text with one cell replaced, inserted or deleted."""
    mode, cell_id = arguments.get("edit_mode"), text_in(arguments, "cell_id")
    source = (text_in(arguments, "new_source") or "").splitlines(keepends=True)
    try:
        notebook = json.loads(text)
        cells = notebook["cells"]
        # A cell can be named by its place, too.
        places = {f"cell-{index}": index for index in range(len(cells))}
        places |= {cell["id"]: index for index, cell in enumerate(cells) if "id" in cell}
        if mode == "insert":
            cell = {"cell_type": arguments["cell_type"], "metadata": {}, "source": source}
            if cell["cell_type"] == "code":
                cell |= {"execution_count": None, "outputs": []}
            cells.insert(places[cell_id] + 1 if cell_id else 0, cell)
        elif mode == "delete":
            del cells[places[cell_id or ""]]
        else:
            cell = cells[places[cell_id or ""]]
            cell.update(source=source, cell_type=arguments.get("cell_type") or cell["cell_type"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise EditFails("The notebook has no such cell.") from None
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
