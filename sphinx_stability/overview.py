"""The `stability-overview` directive, and the overview in each builder."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from draft_stability.hosts import (
    OVERVIEW_MARKER,
    GateResult,
    Overview,
    Section,
    fragment_for,
    overview_html,
)
from sphinx_stability.conditions import all_hold
from sphinx_stability.state import build_of, kept_in, slot_for

_PLACEHOLDER = "stability_overview"


class OverviewDirective(SphinxDirective):
    """Marks the place of the overview."""

    def run(self) -> list[nodes.Node]:
        """Give the node that is replaced once the gate has run."""
        return [_placeholder(self.env)]


def register(app: Sphinx) -> None:
    """Add the directive, and connect the hook that fills it."""
    app.add_directive("stability-overview", OverviewDirective)
    app.connect("doctree-resolved", _fill)


def take_markers(env: BuildEnvironment, raw_nodes: Iterable[nodes.raw]) -> None:
    """Treat `<!-- stability-overview -->` as the directive, so that MyST pages may use either."""
    for node in raw_nodes:
        if re.fullmatch(OVERVIEW_MARKER, node.astext().strip(), re.IGNORECASE):
            node.replace_self(_placeholder(env))


def _placeholder(env: BuildEnvironment) -> nodes.comment:
    """Note an overview in the document being read. Every builder can write a comment."""
    kept_in(env).overviews.add(env.docname)
    return nodes.comment("", "", **{_PLACEHOLDER: True})


def overview_in(app: Sphinx, docname: str) -> Overview | None:
    """Make the overview with links from one document, or give None if this build shows none."""
    result, documents = build_of(app).result, kept_in(app.env).documents
    if result is None:
        return None
    result = _as_readers_see_it(app, result)
    docnames = {document.page.name: name for name, document in documents.items()}
    anchor_uses = Counter(status.section.anchor for status in result.statuses.values())

    def link(section: Section) -> str | None:
        source = docnames[section.page]
        if not all_hold(app, documents[source].conditions.get(section.id, ())):
            return None
        if app.builder.format != "html":
            return ""
        uri = app.builder.get_relative_uri(docname, source)
        fragment = fragment_for(section, is_marked=False)
        if "#" not in uri:
            return (uri + fragment) or "#"
        # singlehtml joins the documents, so an anchor that two of them use leads to the first.
        return fragment if section.anchor and anchor_uses[section.anchor] == 1 else uri

    return result.overview(link, _titles(app.env))


def _as_readers_see_it(app: Sphinx, result: GateResult) -> GateResult:
    """Add each raw HTML heading that this build shows, with the status of the section around it."""
    if app.builder.format != "html":
        return result
    headings = {each.page.name: each.raw_headings for each in kept_in(app.env).documents.values()}
    statuses, disclosures = {}, dict(result.disclosures)
    for key, status in result.statuses.items():
        statuses[key] = status
        for heading in headings[status.section.page]:
            if heading.section_id != status.section.id or not all_hold(app, heading.conditions):
                continue
            anchor = heading.anchor or (heading.spare_anchor if build_of(app).shows_marks else "")
            shown = replace(
                status.section, id=heading.spare_anchor, title=heading.title, anchor=anchor
            )
            statuses[shown.key] = replace(status, section=shown)
            if key in disclosures:
                disclosures[shown.key] = disclosures[key]
    return replace(result, statuses=statuses, disclosures=disclosures)


def _titles(env: BuildEnvironment) -> dict[str, str]:
    """Give each page's title by the page's name, in the toctrees' order, with orphans last."""
    documents = kept_in(env).documents
    seen: dict[str, None] = {}
    waiting = [*sorted(documents, reverse=True), env.config.root_doc]
    while waiting:
        if (docname := waiting.pop()) not in seen:
            seen[docname] = None
            waiting += reversed(env.toctree_includes.get(docname, ()))
    pages = ((name, documents[name].page) for name in seen if name in documents)
    # Sphinx calls a page with no heading "<no title>".
    return {
        page.name: env.titles[name].astext() if any(s.title for s in page.sections) else page.name
        for name, page in pages
    }


def _fill(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not kept_in(app.env).overviews:
        return
    for node in [node for node in doctree.findall(nodes.comment) if node.get(_PLACEHOLDER)]:
        overview = overview_in(app, docname)
        if overview and app.builder.format == "html":
            slot = slot_for(app, overview_html(overview), docname)
            node.parent.replace(node, nodes.raw("", slot, format="html"))
        else:
            lines = overview.as_text() if overview else ()
            node.parent.replace(node, [nodes.paragraph("", line) for line in lines])
