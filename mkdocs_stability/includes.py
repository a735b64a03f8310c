"""The files that a page's text comes from. Git evidence of an edit is tied to its file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from draft_stability.hosts import FileError, Page, read_text, work_tree_of

# Macros and include-markdown, then markdown-include. `RenderRecorder` sees which snippets are read.
_INCLUDE = re.compile(
    r"""\{%[-+]?\s*(?:include[\w-]*|extends|import|from)\s+["']([^"'\n]+)"""
    r"|\{!\s*([^!\n]{1,300})!"
)
_MACRO_ERRORS = ("Macro Rendering Error", "Macro Syntax Error")
_OBJECT_ID = re.compile(r' id="([\w.]+)"')
_OBJECT_ASKED_FOR = re.compile(r"::: ?([\w.]+)")


def include_folders(docs_dir: Path, config_file: Path, macros_dir: str | None) -> list[Path]:
    """List the folders in which included files are sought."""
    folders = [docs_dir, config_file.parent]
    if macros_dir:
        folders.append(config_file.parent / macros_dir)
    return folders


def page_sources(
    page: Path, source: str, folders: Sequence[Path], snippets: Iterable[Path]
) -> dict[Path, str]:
    """Give the page, then the files that it pulls in at any depth, each with its text."""
    found: dict[Path, str] = {}
    pending = [*_named_in(source, [page.parent, *folders]), *snippets]
    for path in pending:  # it grows as files are read
        if path not in found:
            with suppress(FileError):  # not in this folder
                found[path] = read_text(path)
                pending += _named_in(found[path], [path.parent, *folders])
    return {page: source, **found}


def _named_in(source: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Give every path that an include in some text could mean, one for each folder."""
    for groups in _INCLUDE.findall(source):
        yield from ((folder / "".join(groups).strip()).resolve() for folder in folders)


def docstring_files(handlers: Any, source: str, markup: str) -> set[Path]:
    """Find the modules behind the objects that mkdocstrings, with these handlers, put on a page."""
    if handlers is None or "doc-object" not in markup:
        return set()
    names = {*_OBJECT_ID.findall(markup), *_OBJECT_ASKED_FOR.findall(source + markup)}
    found = set()
    for handler in handlers.seen_handlers:
        # The public `collect` would load unknown names, and reset how docstrings are parsed.
        loaded = getattr(handler, "_modules_collection", {})
        for name in names:
            # Most ids name no object, and Griffe has errors of its own for aliases.
            with suppress(Exception):
                found.add(loaded[name].docstring.parent.filepath)
    return {path.resolve() for path in found if isinstance(path, Path)}


def seek_snippets_from_the_root(extension_configs: dict[str, Any], config_file: Path) -> None:
    """Also seek snippets from the repository's root, where builds are often run."""
    root = work_tree_of(config_file.parent)
    if root and root != config_file.parent:
        settings = extension_configs.setdefault("pymdownx.snippets", {})
        bases = settings.get("base_path", ".")
        bases = bases if isinstance(bases, list) else [bases]
        settings["base_path"] = [*bases, *(str(root / b) for b in bases if isinstance(b, str))]


def with_missing_snippets(page: Page, source: str, names: Iterable[str]) -> Page:
    """Note on a page the snippets that were not found, which by default are dropped in silence."""
    missing = []
    for name in dict.fromkeys(names):
        lines = [number for number, row in enumerate(source.split("\n"), 1) if name in row]
        missing.append((lines[0] if len(lines) == 1 else 0, f"the snippet '{name}' was not found."))
    return replace(page, missing=tuple(missing)) if missing else page


def with_failed_macros(page: Page) -> Page:
    """Note that macros put an error in the place of a page's text, as they do by default."""
    if not page.sections or page.sections[0].title not in _MACRO_ERRORS:
        return page
    return replace(page, missing=((0, "its macros failed, and the page shows only their error."),))


def has_extension(name: str) -> bool:
    """Say whether a Markdown extension is installed."""
    from markdown import Markdown  # commands import this module where no host is installed

    try:
        Markdown().build_extension(name, {})
    except ImportError:
        return False
    return True
