"""All that readers get of a doctree's sections."""

import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx import addnodes, locale
from sphinx.application import Sphinx
from sphinx.util.i18n import format_date

from draft_stability.hosts import (
    HtmlPlace,
    HtmlReader,
    Kind,
    Piece,
    PieceOrigin,
    Reading,
    hiding_classes,
)
from sphinx_stability.conditions import WrittenConfig, condition_of, conditions_around

_CODE = (nodes.literal, nodes.literal_block, nodes.doctest_block, nodes.math, nodes.math_block)
_NOT_CONTENT = (
    nodes.section,
    nodes.system_message,
    nodes.substitution_definition,
    nodes.comment,
    nodes.footnote_reference,
    nodes.label,
    nodes.docinfo,
    addnodes.index,
)
_TYPE_FIELDS = ("Return type", "Type")
_TYPE_HINT = "sphinx_autodoc_typehints-type"
# Sphinx chooses the address of such a document, and its words unless the author gives some.
_NUMBERED_DOCUMENTS = ("pep", "rfc", "cve", "cwe")
# The number that ends such a document's address, less its leading zeros.
_DOCUMENT_NUMBER = re.compile(r"(?<![\d-])-*0*((?!0\d)\d[\d-]*)(?:/|\.html)?$")
_WORD = re.compile(r"[^\W_]+")


def text_in(node: nodes.Node) -> str:
    """Give what `astext` gives, without its three searches for escapes where there are none."""
    if type(node) is nodes.Text and "\0" not in node:
        return str(node)
    return node.astext()


def is_html(node: nodes.raw) -> bool:
    """Say whether raw markup is HTML."""
    return "html" in node.get("format", "")


def is_local_contents(node: nodes.Element) -> bool:
    """Say whether a node is the list that the `contents` directive makes."""
    return isinstance(node, nodes.topic) and "contents" in node["classes"]


def values_made(app: Sphinx, doctree: nodes.document, written: WrittenConfig) -> Iterator[str]:
    """Give the dates that a document can show, and the version unless conf.py spells it out."""
    config = app.config
    pattern = config.today_fmt or locale._("%b %d, %Y")
    yield config.today or format_date(pattern, language=config.language)
    for definition in doctree.substitution_defs.values():
        if re.search(r"\|\s+date::", definition.rawsource):
            yield definition.astext()
    versions = [str(config.version), str(config.release)]
    if not any(value in versions for value in written.values.values() if value):
        yield from (version for version in versions if re.match(r"v?\d+\.\d", version))


class DocumentReader:
    """Reads the sections of one document, in order."""

    def __init__(self, app: Sphinx, written: WrittenConfig) -> None:
        self._env, self._written = app.env, written
        self._place = HtmlPlace(self._file_at)
        self._raw_html = HtmlReader(Reading(), self._place)
        """Follows the elements that one piece of raw HTML opens and a later one closes."""
        self._reading = Reading()

    def read(self, parent: nodes.Element, reading: Reading) -> None:
        """Read what a section holds above its subsections, or a document above its first one."""
        self._reading = reading
        outer = [self._written.described(found) for found in conditions_around(parent)]
        node: nodes.Element | None = parent
        while node is not None:
            outer += hiding_classes(node["classes"])
            node = node.parent
        for reason in (*outer, *self._raw_html.hiding):
            self._note(Kind.CONDITION, reason)
        for child in parent.children:
            self._read(child, derived=False, origin=PieceOrigin.PAGE)

    def _file_at(self, target: str) -> Path:
        return Path(self._env.relfn2path(target)[1])

    def _note(self, kind: Kind, text: str) -> None:
        self._reading.add(kind, text, PieceOrigin.SOURCE)

    def _read(self, node: nodes.Node, derived: bool, origin: PieceOrigin) -> None:
        """Read a node. Inside an object that autodoc made, signatures and types are `derived`."""
        if not isinstance(node, nodes.Element):
            self._reading.add(Kind.TEXT, text_in(node), origin)
            return
        if isinstance(node, _NOT_CONTENT) or is_local_contents(node):
            return
        if derived and _is_from_code(node):
            return
        hiding = self._hiding(node)
        if hiding:
            self._note(Kind.CONDITION, hiding)
        if node["classes"] and (typed := _as_typed(node)) is not None:
            for piece in typed:
                self._note(*piece)
            origin = PieceOrigin.BUILD
        if isinstance(node, _CODE):
            self._reading.add(Kind.CODE, node.astext(), origin)
        elif isinstance(node, nodes.raw):
            self._read_raw(node)
        else:
            self._read_parent(node, derived, origin)
        if hiding:
            self._note(Kind.CONDITION, f"end of {hiding}")

    def _read_parent(self, node: nodes.Element, derived: bool, origin: PieceOrigin) -> None:
        for piece in _own_pieces(node):
            self._reading.add(*piece, origin)
        if isinstance(node, nodes.image):
            for name in sorted(set(node["candidates"].values())) if "candidates" in node else ():
                self._note(Kind.FILE, str(Path(self._env.srcdir, name)))
        derived = derived or (isinstance(node, addnodes.desc) and _is_autodoc(node))
        for child in node.children:
            self._read(child, derived, origin)
        if not isinstance(node, nodes.Inline):
            self._reading.add(Kind.TEXT, " ")

    def _read_raw(self, node: nodes.raw) -> None:
        if not is_html(node):
            return
        HtmlReader(self._reading, self._place).read(node.astext())
        before = self._raw_html.hiding
        self._raw_html.feed(node.astext())
        if (after := self._raw_html.hiding) != before:
            self._note(Kind.CONDITION, " ".join(after) or f"end of {' '.join(before)}")

    def _hiding(self, node: nodes.Element) -> str:
        """Say what may keep a node from readers, if anything."""
        # One that holds only sections is no part of the section above them.
        condition = condition_of(node)
        if condition and not all(isinstance(child, nodes.section) for child in node.children):
            return self._written.described(condition)
        return " ".join(hiding_classes(node["classes"])) if node["classes"] else ""


def _as_typed(node: nodes.Element) -> list[Piece] | None:
    """Give what an author typed for a node whose wording and markup are Sphinx's own."""
    classes = node["classes"]
    if "sectnum" in classes and isinstance(node, nodes.generated):
        return []
    if "kbd" in classes and isinstance(node, nodes.literal):
        return [Piece(Kind.TEXT, node.astext())]
    if "versionmodified" in classes and isinstance(
        note := node.parent.parent, addnodes.versionmodified
    ):
        return [Piece(Kind.TEXT, f" {note['type']} {note['version']} ")]
    if classes[0] in _NUMBERED_DOCUMENTS and isinstance(node, nodes.reference):
        address, hash_sign, fragment = node.get("refuri", "").partition("#")
        if number := _DOCUMENT_NUMBER.search(address):
            name, words = f"{classes[0]} {number[1]}{hash_sign}{fragment}", node.astext()
            says_more = not set(_WORD.findall(words.lower())) <= set(_WORD.findall(name.lower()))
            return [Piece(Kind.LINK, name), Piece(Kind.TEXT, words if says_more else "")]
    return None


def _own_pieces(node: nodes.Element) -> Iterator[Piece]:
    """Give what a node adds besides its children, such as an image or the target of a link."""
    if isinstance(node, nodes.image):
        yield Piece(Kind.IMAGE, node["uri"])
        yield Piece(Kind.TEXT, f" {node.get('alt', '')} ")
    elif isinstance(node, nodes.Inline) and not isinstance(node, nodes.target):
        if target := node.get("refuri") or node.get("reftarget"):
            yield Piece(Kind.LINK, str(target))
        elif not node.children and node["classes"]:
            yield Piece(Kind.ICON, " ".join(node["classes"]))
    elif isinstance(node, nodes.Admonition):
        kinds = [name for name in node["classes"] if not name.startswith("admonition-")]
        yield Piece(Kind.BOX, " ".join([node.tagname, *kinds]))
    elif isinstance(node, addnodes.toctree) and not node.get("hidden"):
        for title, document in node["entries"]:
            yield from (Piece(Kind.LINK, document), Piece(Kind.TEXT, f" {title or ''} "))
    elif isinstance(node, nodes.entry) and not node.children:
        yield Piece(Kind.SIGN, "empty cell")
    elif not node.children and (code := node.get("code")):  # a diagram
        yield Piece(Kind.CODE, str(code))


def _is_autodoc(described: addnodes.desc) -> bool:
    """Say whether autodoc made an object. It gives a signature no source, or a docstring."""
    sources = (
        node.source for node in described.children if isinstance(node, addnodes.desc_signature)
    )
    return any(not source or "docstring of " in source for source in sources)


def _is_from_code(node: nodes.Element) -> bool:
    """Say whether a node is a signature, a type or a list of base classes."""
    if isinstance(node, nodes.field):
        return node.children[0].astext() in _TYPE_FIELDS
    if isinstance(node, nodes.paragraph):
        return "".join(map(text_in, node.children)).startswith(("Bases: ", "alias of "))
    if isinstance(node, addnodes.pending_xref):
        return any(isinstance(child, addnodes.literal_emphasis) for child in node.children)
    if _TYPE_HINT in node["classes"]:
        return True
    return isinstance(node, addnodes.desc_signature | addnodes.literal_emphasis)
