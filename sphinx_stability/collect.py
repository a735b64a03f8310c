"""Making a page of each document as Sphinx reads it."""

import sys
from collections.abc import Iterable, Iterator, Set
from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from draft_stability.hosts import (
    TOP_ID,
    Kind,
    Page,
    Paths,
    PieceOrigin,
    Reading,
    Surroundings,
    build_days,
    build_page,
    code_stamp,
)
from sphinx_stability.conditions import WrittenConfig, conditions_around
from sphinx_stability.doctrees import Walker
from sphinx_stability.forms import DocumentReader, values_made
from sphinx_stability.options import config_file
from sphinx_stability.overview import take_markers
from sphinx_stability.raw_headings import RawHeading, headings_in
from sphinx_stability.state import KeptPage, build_of, kept_in, start_afresh

STAMP = "stability_id"
"""The attribute that ties a node to its section, also once documents are merged into one."""
SPARE_ANCHORS = "stability_anchors"
"""The attribute of raw HTML that lists an `id` for each of its headings."""


def register(app: Sphinx) -> None:
    """Connect the hooks that read pages and keep them."""
    # Blocks and pins come first, before Sphinx removes the front matter. Forms come last, once
    # images have their files and extensions have added their text. Stored digests rely on both.
    app.connect("doctree-read", _collect, priority=100)
    app.connect("doctree-read", _read_forms, priority=900)
    app.connect("env-get-outdated", _outdated)
    app.connect("env-purge-doc", _purge)
    app.connect("env-merge-info", _merge)


def _outdated(app: Sphinx, env: BuildEnvironment, added: Set[str], *_: Set[str]) -> Set[str]:
    """List the documents for which no page is kept, which is all of them once our code changes.

    Sphinx's `env_version` would do the same, but it would also change the search index.
    """
    if kept_in(env).code_stamp != code_stamp():
        start_afresh(env, code_stamp())
    return env.found_docs - kept_in(env).documents.keys() - added


def _purge(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    kept_in(env).documents.pop(docname, None)
    kept_in(env).overviews.discard(docname)


def _merge(app: Sphinx, env: BuildEnvironment, docnames: Set[str], other: BuildEnvironment) -> None:
    """Take over what a parallel worker has read."""
    read = kept_in(other).documents
    kept_in(env).documents.update({name: read[name] for name in docnames if name in read})
    kept_in(env).overviews |= kept_in(other).overviews & docnames


def _collect(app: Sphinx, doctree: nodes.document) -> None:
    """Read a document's page from its doctree, and keep it."""
    env = app.env
    name = Path(env.doc2path(env.docname, base=False)).as_posix()
    walker = Walker(Path(app.srcdir).resolve() / name)
    walker.walk(doctree, walker.parts[0])
    # Text from `raw`, `csv-table` and substitutions is not marked with the file that it came from.
    included = (Path(file).resolve() for file in doctree.settings.record_dependencies.list)
    files = [*walker.files.values(), *included, *_defining_files(env, walker.objects)]
    build = build_of(app)
    paths = build.paths = build.paths or Paths(config_file(app), Path(app.srcdir).resolve())
    sources = tuple(dict.fromkeys((walker.path, *files, paths.config_file)))
    made = tuple(values_made(app, doctree, _written_config(app)))
    surroundings = Surroundings(paths.files, sources, build_days(), made)
    unread = [(node, Reading()) for node in (doctree, *walker.section_nodes)]
    for part, (_, reading) in zip(walker.parts, unread, strict=True):
        part.form = partial(surroundings.form_of, reading)
        part.rendered_form = partial(reading.without, PieceOrigin.SOURCE)
    build.unread_forms = unread
    page = build_page(name, walker.path, walker.parts, files, walker.page_pins)
    kept_in(env).documents[env.docname] = _stamp(doctree, env.docname, page, walker)
    take_markers(env, (node for node, _ in walker.raw_html))


def _stamp(doctree: nodes.document, docname: str, page: Page, walker: Walker) -> KeptPage:
    """Tie each place that takes a mark to its section."""
    ids = [TOP_ID, *(section.id for section in page.sections if section.id != TOP_ID)]
    conditions = {}
    for node, section_id in zip(walker.section_nodes, ids[1:], strict=True):
        node[STAMP] = (docname, section_id)
        if around := tuple(conditions_around(node)):
            conditions[section_id] = around
    if TOP_ID in page.positions:
        doctree.insert(0, nodes.comment("", "", **{STAMP: (docname, TOP_ID)}))
    id_of_part = {id(part): own_id for part, own_id in zip(walker.parts, ids, strict=True)}
    raw_headings: list[RawHeading] = []
    for raw, part in walker.raw_html:
        section_id = id_of_part[id(part)]
        if found := list(headings_in(raw, docname, section_id, len(raw_headings))):
            raw[STAMP] = (docname, section_id)
            raw[SPARE_ANCHORS] = [heading.spare_anchor for heading in found]
            raw_headings += found
    return KeptPage(page, conditions, tuple(raw_headings))


def _read_forms(app: Sphinx, doctree: nodes.document) -> None:
    """Fill in the forms last, once other extensions have added what they generate."""
    build, reader = build_of(app), DocumentReader(app, _written_config(app))
    for node, reading in build.unread_forms:
        reader.read(node, reading)
    has_conditions = any(Kind.CONDITION in reading.kinds for _, reading in build.unread_forms)
    if has_conditions and config_file(app).is_file():
        app.env.note_dependency(str(config_file(app)))  # a new tag alone has nothing read again
    build.unread_forms = []


def _written_config(app: Sphinx) -> WrittenConfig:
    build = build_of(app)
    build.written_config = build.written_config or WrittenConfig(config_file(app))
    return build.written_config


def _defining_files(env: BuildEnvironment, objects: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """Give the file of each module or class that the present document describes."""
    parsed = getattr(env, "autoapi_all_objects", {})
    modules = env.domaindata["py"]["modules"] if parsed else {}
    described = {(name, "") for name, entry in modules.items() if entry.docname == env.docname}
    for module, class_name in {*objects, *described}:
        if module in parsed:  # by sphinx-autoapi, which imports nothing
            file = parsed[module].obj.get("file_path")
        else:
            file = _imported_file(module, class_name)
        if isinstance(file, str) and file.endswith((".py", ".pyi")):
            yield Path(file).resolve()


def _imported_file(module: str, class_name: str) -> object:
    """Find a class's file, which autodoc loses for an attribute that has only an annotation."""
    names = getattr(sys.modules.get(module), "__dict__", {})
    owner = names.get(class_name.partition(".")[0])
    home = owner.__module__ if isinstance(owner, type) else module
    return getattr(sys.modules.get(home), "__file__", None)
