"""Getting marks into a page, and into nothing that is made from the page.

Feeds, excerpts, descriptions and the search index are made from a doctree or from a page's body.
Both hold only a comment, the slot, until every other extension has seen them.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from draft_stability.hosts import STYLESHEET, Mark, mark_html
from sphinx_stability.collect import SPARE_ANCHORS, STAMP
from sphinx_stability.raw_headings import with_mark_after_headings
from sphinx_stability.state import build_of, kept_in, slot_for

_SLOT = re.compile(r"<!--slot [0-9a-f]+-->")
_SPHINX_RULES = Path(__file__).with_name("unquoted.css")


def register(app: Sphinx) -> None:
    """Connect the hooks that show marks, and link and publish their stylesheet."""
    app.connect("config-inited", _link_from_every_page, priority=600)  # once the options are read
    # Before any page is written, so that links carry its checksum and EPUB packs it.
    app.connect("env-updated", _publish_stylesheet)
    app.connect("doctree-resolved", _decorate)
    app.connect("html-page-context", _fill_slots, priority=1000)


def _decorate(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(_stamped(doctree)):
        place = node.attributes.pop(STAMP)
        source, section_id = place
        mark = build_of(app).marks.get(source, {}).get(section_id)
        if isinstance(node, nodes.raw):
            _mark_raw_headings(app, node, mark, place)
        elif isinstance(node, nodes.section):
            node[1:1] = _nodes_for(app, mark, place)  # just after its title
        else:  # the comment that stands for the top of the page
            node.parent.replace(node, _nodes_for(app, mark, place))


def _stamped(parent: nodes.Element) -> Iterator[nodes.Element]:
    """Find the nodes that `collect` has tied to a section."""
    for node in parent.children:
        if isinstance(node, nodes.Element):
            if STAMP in node.attributes:
                yield node
            # Headings are never inside text, and text is most of a document.
            if not isinstance(node, nodes.TextElement) or type(node) is addnodes.versionmodified:
                yield from _stamped(node)


def _nodes_for(app: Sphinx, mark: Mark | None, place: tuple[str, str]) -> list[nodes.Node]:
    if mark is None or mark.is_empty:
        return []
    if app.builder.format == "html":
        return [nodes.raw("", slot_for(app, mark_html(mark), *place), format="html")]
    return [nodes.paragraph("", "", nodes.emphasis("", mark.as_text()))]


def _mark_raw_headings(
    app: Sphinx, node: nodes.raw, mark: Mark | None, place: tuple[str, str]
) -> None:
    spare_anchors = node.attributes.pop(SPARE_ANCHORS)
    if app.builder.format == "html" and build_of(app).shows_marks:
        slot = slot_for(app, mark_html(mark), *place) if mark and not mark.is_empty else ""
        node[:] = [nodes.Text(with_mark_after_headings(node.astext(), spare_anchors, slot))]


def _fill_slots(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    build, body = build_of(app), context.get("body")
    if build.slots and isinstance(body, str) and _SLOT.search(body):
        context["body"] = _SLOT.sub(lambda slot: build.slots.get(slot[0], ""), body)
        if not build.shows_marks:  # then only a page with an overview links the stylesheet
            app.add_css_file(STYLESHEET.name)


def _link_from_every_page(app: Sphinx, config: object) -> None:
    if build_of(app).shows_marks:
        app.add_css_file(STYLESHEET.name)


def _publish_stylesheet(app: Sphinx, env: object) -> None:
    if app.builder.format != "html":
        return
    copy = Path(app.outdir, "_static", STYLESHEET.name)
    rules = STYLESHEET.read_bytes() + _SPHINX_RULES.read_bytes()
    if build_of(app).shows_marks or kept_in(app.env).overviews:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(rules)
    elif copy.is_file() and copy.read_bytes() == rules:  # a site may have its own by this name
        copy.unlink()
