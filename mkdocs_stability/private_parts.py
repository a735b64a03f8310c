"""All that we read or replace of MkDocs, Zensical and others' plugins that they do not offer.

Each use has a test, which fails when the part goes.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from draft_stability.hosts import ICON_NAME


def render_only_if(file: Any, is_needed: Callable[[], bool]) -> None:
    """Decide whether a `--dirty` build of MkDocs renders a file."""
    file.is_modified = is_needed


def end_as_failed(config: Any, stop: BaseException) -> None:
    """Let plugins clean up after a stopped build. `on_post_build` is where many of them publish."""
    for handler in config.plugins.events["build_error"]:
        with suppress(Exception):
            handler(error=stop)


def sub_sites(config: Any) -> tuple[tuple[str, Path], ...]:
    """Give the prefix and folder of each site that the monorepo plugin, or TechDocs, takes in."""
    merged = config.plugins["monorepo"].resolvedPaths if "monorepo" in config.plugins else ()
    return tuple((f"{alias}/", Path(folder).resolve()) for alias, folder, *_ in merged)


def generated_edit_path(config: Any, name: str) -> Any:
    """Give the place to edit a page that gen-files made. It sets no `edit_uri` on its files."""
    plugin = config.plugins.get("gen-files")
    return plugin._edit_paths.get(name) if plugin else None


def is_encrypted(page: Any) -> bool:
    """Say whether mkdocs-encryptcontent-plugin hides a page. Ask before the page is written."""
    return hasattr(page, "encryptcontent")


def edit_before_encryption(page: Any, edit: Callable[[str], str]) -> bool:
    """Edit the copy of a page's HTML that is kept for encrypting, and say whether there is one."""
    if not (is_encrypted(page) and page.encryptcontent.get("html_to_encrypt")):
        return False
    page.encryptcontent["html_to_encrypt"] = edit(page.encryptcontent["html_to_encrypt"])
    return True


def zensical_handlers() -> Any:
    """Give the handlers of mkdocstrings under Zensical, if it has made them."""
    module = sys.modules.get("zensical.compat.mkdocstrings")
    return module.HANDLERS if module else None


def docstring_files(handlers: Any, names: Iterable[str]) -> Iterator[Path]:
    """Find the modules behind those of some names that mkdocstrings has loaded."""
    # The public `collect` would load unknown names, and reset how docstrings are parsed.
    for handler in handlers.seen_handlers:
        if not hasattr(handler, "_modules_collection"):  # it is for another language
            continue
        for name in names:
            # Most names are no object's, and Griffe has errors of its own for aliases.
            with suppress(Exception):
                yield handler._modules_collection[name].docstring.parent.filepath.resolve()


def watch_snippets(snippets: Any, found: list[Path], missing: list[str]) -> None:
    """Wrap the preprocessor of `pymdownx.snippets`, to note each file that it seeks."""
    find = snippets.get_snippet_path

    def find_and_note(name: str) -> Any:
        if path := find(name):
            found.append(Path(path).resolve())
        else:
            missing.append(name)
        return path

    snippets.get_snippet_path = find_and_note


def name_icons(emoji: Any) -> None:
    """Wrap the pattern of `pymdownx.emoji`, to note the name of each icon that is not the site's.

    The name is the author's. The drawing and its address change with the theme's version.
    """
    render = emoji.handleMatch
    own_folders = emoji.options.get("custom_icons", ())

    def render_and_name(found: re.Match[str], data: str) -> Any:
        element, start, end = render(found, data)
        if isinstance(element, Element):
            drawing = Path(emoji.emoji_index["emoji"].get(found[0], {}).get("path", "")).resolve()
            if not any(drawing.is_relative_to(Path(own).resolve()) for own in own_folders):
                element.set(ICON_NAME, found[0])
        return element, start, end

    emoji.handleMatch = render_and_name
