"""Reading a page as Python-Markdown renders it, with the files that its text comes from.

The HTML is taken before `pymdownx.striphtml` can drop its comments, and so its pins.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor

from draft_stability.hosts import (
    ICON_NAME,
    OVERVIEW_MARKER,
    FileError,
    Page,
    Paths,
    read_page,
    read_text,
    work_tree_of,
)
from mkdocs_stability.private_parts import docstring_files, name_icons, watch_snippets

OVERVIEW_SLOT = '<div class="stability-overview-slot"></div>'
_MARKER = re.compile(OVERVIEW_MARKER, re.IGNORECASE)
_ICON_NAME = re.compile(f' {ICON_NAME}=":[^"]+:"')
# Postprocessors run from the highest priority down, and `pymdownx.striphtml` has 1.
_PRIORITY = 2
# Macros and include-markdown, then markdown-include. Snippets are seen as they are read.
_INCLUDE = re.compile(
    r"""\{%[-+]?\s*(?:include[\w-]*|extends|import|from)\s+["']([^"'\n]+)"""
    r"|\{!\s*([^!\n]{1,300})!"
)
_MACRO_ERRORS = ("Macro Rendering Error", "Macro Syntax Error")
_OBJECT_ID = re.compile(r' id="([\w.]+)"')
_OBJECT_ASKED_FOR = re.compile(r"::: ?([\w.]+)")
# Material's tags plugin holds a listing's place with a heading, which it later replaces.
_TAG_LISTING = re.compile(r'<h(\d) id="[^"]+:\d+-\d+/slug">(?:(?!<h\d).)*?</h\1>')


class PageReader(Extension, Postprocessor):
    """A Markdown extension that notes a page's HTML and its snippets, and makes a page of them."""

    def __init__(self) -> None:
        self._markup: str | None = None
        self._snippets: list[Path] = []
        self._missing_snippets: list[str] = []

    def forget(self) -> None:
        """Drop what was noted of the last page."""
        self._markup = None
        self._snippets.clear()
        self._missing_snippets.clear()

    def extendMarkdown(self, md: Markdown) -> None:
        """Join a renderer, as one of its last steps."""
        md.postprocessors.register(self, "stability_reader", _PRIORITY)
        if "snippet" in md.preprocessors:
            watch_snippets(md.preprocessors["snippet"], self._snippets, self._missing_snippets)
        if "emoji" in md.inlinePatterns and hasattr(md.inlinePatterns["emoji"], "emoji_index"):
            name_icons(md.inlinePatterns["emoji"])

    def run(self, text: str) -> str:
        """Note the HTML, and put a slot in the place of the overview's marker."""
        self._markup = text
        return _MARKER.sub(OVERVIEW_SLOT, _ICON_NAME.sub("", text))

    def page(
        self,
        name: str,
        path: Path,
        source: str,
        html: str,
        *,
        paths: Paths,
        url: str,
        macros_dir: str | None,
        handlers: Any,
        other_files: Iterable[Path] = (),
        made: Sequence[str | date] = (),
    ) -> Page:
        """Read the page that was last rendered. `handlers` are those of mkdocstrings, if any."""
        # A page that is not Markdown, such as a notebook, renders itself.
        markup = self._markup if self._markup is not None and name.endswith(".md") else html
        markup = _TAG_LISTING.sub("", markup) if '/slug"' in markup else markup
        project = paths.config_file.parent
        folders = [paths.docs_dir, project, *([project / macros_dir] if macros_dir else ())]
        sources = _sources(path, source, folders, [*self._snippets, *other_files])
        modules: set[Path] = set()
        if handlers and "doc-object" in markup:
            names = {*_OBJECT_ID.findall(markup), *_OBJECT_ASKED_FOR.findall(source + markup)}
            modules.update(docstring_files(handlers, names))
        page = read_page(name, sources, markup, modules, paths, url, made)
        missing = tuple(self._missing(page, source))
        return replace(page, missing=missing) if missing else page

    def _missing(self, page: Page, source: str) -> Iterator[tuple[int, str]]:
        """Give the line and cause of each failure that, by default, does not stop a build."""
        if page.sections and page.sections[0].title in _MACRO_ERRORS:
            yield 0, "its macros failed, and the page shows only their error."
        for name in dict.fromkeys(self._missing_snippets):
            lines = [number for number, row in enumerate(source.split("\n"), 1) if name in row]
            yield lines[0] if len(lines) == 1 else 0, f"the snippet '{name}' was not found."


def seek_snippets_from_the_root(extension_configs: dict[str, Any], config_file: Path) -> None:
    """Also seek snippets from the repository's root, where builds are often run."""
    root = work_tree_of(config_file.parent)
    if root and root != config_file.parent:
        settings = extension_configs.setdefault("pymdownx.snippets", {})
        bases = settings.get("base_path", ".")
        bases = bases if isinstance(bases, list) else [bases]
        settings["base_path"] = [*bases, *(str(root / b) for b in bases if isinstance(b, str))]


def has_extension(name: str) -> bool:
    """Say whether a Markdown extension is installed."""
    try:
        Markdown().build_extension(name, {})
    except ImportError:
        return False
    return True


def _sources(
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
