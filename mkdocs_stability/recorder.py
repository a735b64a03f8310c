"""Watching a page being rendered: its snippets, its icons' names, and the HTML that comes of it.

The HTML is taken before `pymdownx.striphtml` can drop its comments, and so its pins.
"""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor

from draft_stability.hosts import ICON_NAME, OVERVIEW_MARKER

OVERVIEW_SLOT = '<div class="stability-overview-slot"></div>'
_MARKER = re.compile(OVERVIEW_MARKER, re.IGNORECASE)
_ICON_NAME = re.compile(f' {ICON_NAME}=":[^"]+:"')
# Postprocessors run from the highest priority down, and `pymdownx.striphtml` has 1.
_PRIORITY = 2


class RenderRecorder(Extension, Postprocessor):
    """A Markdown extension that notes a page's HTML and its snippets."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Drop what was noted of the last page."""
        self.markup: str | None = None
        self.snippets: list[Path] = []
        self.missing_snippets: list[str] = []

    def extendMarkdown(self, md: Markdown) -> None:
        """Join a renderer, as one of its last steps."""
        md.postprocessors.register(self, "stability_recorder", _PRIORITY)
        if "snippet" in md.preprocessors:
            self._record_snippets(md.preprocessors["snippet"])
        if "emoji" in md.inlinePatterns:
            _name_icons(md.inlinePatterns["emoji"])

    def _record_snippets(self, snippets: Any) -> None:
        """Wrap the preprocessor of `pymdownx.snippets`, to note each file that it finds."""
        find = snippets.get_snippet_path

        def find_and_note(name: str) -> Any:
            if found := find(name):
                self.snippets.append(Path(found).resolve())
            else:
                self.missing_snippets.append(name)
            return found

        snippets.get_snippet_path = find_and_note

    def run(self, text: str) -> str:
        """Note the HTML, and put a slot in the place of the overview's marker."""
        self.markup = text
        return _MARKER.sub(OVERVIEW_SLOT, _ICON_NAME.sub("", text))


def _name_icons(emoji: Any) -> None:
    """Wrap the pattern of `pymdownx.emoji`, to note the name of each icon that is not the site's.

    The name is the author's. The drawing and its address change with the theme's version.
    """
    render = emoji.handleMatch
    own_folders = getattr(emoji, "options", {}).get("custom_icons", ())

    def render_and_name(found: re.Match[str], data: str) -> Any:
        element, start, end = render(found, data)
        if isinstance(element, Element):
            drawing = Path(emoji.emoji_index["emoji"].get(found[0], {}).get("path", "")).resolve()
            if not any(drawing.is_relative_to(Path(own).resolve()) for own in own_folders):
                element.set(ICON_NAME, found[0])
        return element, start, end

    if hasattr(emoji, "emoji_index"):
        emoji.handleMatch = render_and_name
