"""Seeing a page's HTML before `pymdownx.striphtml` can drop its comments, and so its pins."""

import re

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor

from draft_stability.render.overview import MARKER

OVERVIEW_SLOT = '<div class="stability-overview-slot"></div>'
_MARKER = re.compile(MARKER, re.IGNORECASE)


class Witness(Extension, Postprocessor):
    markup: str | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        md.postprocessors.register(self, "stability_witness", 2)

    def run(self, text: str) -> str:
        self.markup = text
        return _MARKER.sub(OVERVIEW_SLOT, text)
