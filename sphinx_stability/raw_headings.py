"""Headings in raw HTML.

Such a heading starts no section. Its text stays with the section that holds the HTML, and so under
that section's record, approval and seal. Readers do see a heading, so it repeats that mark.
"""

from collections.abc import Iterator, Sequence
from re import Match
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes

from draft_stability.hosts import LANDMARK, anchor_of, digest, text_of
from sphinx_stability.conditions import Condition, conditions_around


class RawHeading(NamedTuple):
    """A heading that Sphinx passes through without knowing of it."""

    title: str
    anchor: str
    """Its own `id`, if it has one."""
    spare_anchor: str
    """The `id` that it gets with its mark, if it has none. No other heading in the site has it."""
    section_id: str
    conditions: tuple[Condition, ...]


def headings_in(
    node: nodes.raw, docname: str, section_id: str, count_above: int
) -> Iterator[RawHeading]:
    """List the headings in a block of raw HTML. Its document has `count_above` earlier ones."""
    parent = node.parent
    if isinstance(parent, nodes.TextElement) and not isinstance(parent, addnodes.versionmodified):
        return  # a mark is a block, and cannot stand in a line of text
    headings = (found for found in LANDMARK.finditer(node.astext()) if found["level"])
    for number, heading in enumerate(headings, count_above):
        spare = f"stability-{digest(docname, str(number))[:8]}"
        title, conditions = text_of(heading["title"]), tuple(conditions_around(node))
        yield RawHeading(title, anchor_of(heading), spare, section_id, conditions)


def with_mark_after_headings(markup: str, spare_anchors: Sequence[str], mark: str) -> str:
    """Put a mark after each heading of some HTML, and give those with no `id` their spare one."""
    spares = iter(spare_anchors)

    def marked(heading: Match[str]) -> str:
        if not heading["level"]:
            return heading[0]
        spare = next(spares, "")
        added = f' id="{spare}"' if spare and not anchor_of(heading) else ""
        at = heading.end("level") - heading.start()
        return f"{heading[0][:at]}{added}{heading[0][at:]}{mark}"

    return LANDMARK.sub(marked, markup)
