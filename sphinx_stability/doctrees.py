"""Reading a doctree as headings, blocks and pins, in reStructuredText and MyST alike."""

import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes
from sphinx.locale import admonitionlabels

from draft_stability.hosts import (
    BOX,
    DEFINITION,
    IMAGE,
    LINKED_TITLE,
    LOWERED,
    RAISED,
    TAB,
    TITLE_ROLES,
    Block,
    BlockKind,
    Cell,
    Comment,
    Layout,
    Part,
    is_rst,
    pin_in_front_matter,
    plain,
)
from sphinx_stability.directives import pin_node
from sphinx_stability.forms import is_html, is_local_contents, text_in

_CODE = (nodes.literal_block, nodes.doctest_block, nodes.math_block, addnodes.desc_signature)
_ANY_CODE = (nodes.literal, *_CODE)
_WITHOUT_TEXT = (
    nodes.system_message,
    nodes.substitution_definition,
    nodes.footnote_reference,
    nodes.label,
    nodes.docinfo,
    nodes.image,
    nodes.comment,
    nodes.raw,
)
_SMALL = (nodes.superscript, nodes.subscript)
_DEFINITIONS = (nodes.definition, nodes.field_body, nodes.description)
_TAB_LABELS = frozenset({"sd-tab-label", "tab-label"})
_Embedded = nodes.image | nodes.raw
_HTML_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
# Smart quotes reach error messages too.
_UNKNOWN_DIRECTIVE = re.compile(r"Unknown directive type\W{1,4}([\w-]{1,40})")
_NOT_PROSE = re.compile(r"<(script|style|pre)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


class Walker:
    """Gathers the parts of one document."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parts = [Part("", 0, "", path, 1)]
        self.section_nodes: list[nodes.section] = []
        self.files: dict[str, Path] = {}
        """The files that its text comes from, by the names that docutils gives them."""
        self.page_pins: list[Comment] = []
        self.objects: set[tuple[str, str]] = set()
        """The module and the class of each Python object that is described."""
        self.raw_html: list[tuple[nodes.raw, Part]] = []
        """Each node of raw HTML, with the part that holds it."""
        self._layout = Layout()

    def walk(self, parent: nodes.Element, part: Part) -> None:
        """Add what a node holds to a part, and start a new part at each section."""
        for node in list(parent.children):
            if not isinstance(node, nodes.Element):
                continue
            if isinstance(node, nodes.section):
                self._start_section(node, part.level + 1)
            elif self._take_pins_and_records(node, part):
                parent.remove(node)
            elif isinstance(node, nodes.raw):
                self._add(part, node, _raw_text(node))
                self._add_embedded(part, node, [node])
            elif isinstance(node, _CODE):
                part.blocks.append(self._code(node))
                if module := node.get("module"):
                    self.objects.add((module, node.get("class") or ""))
            elif isinstance(node, nodes.row):
                kind = BlockKind.HEADER if isinstance(node.parent, nodes.thead) else BlockKind.ROW
                self._add(part, node, _text(node), kind)
                self._add_embedded(part, node, _embedded_in(node))
            elif isinstance(node, nodes.image):
                self._add_embedded(part, node, [node])
            elif isinstance(node, nodes.label) and parent.get("type") == "tab":
                self._layout.lead += f"{TAB}{node.astext()}\n"  # of sphinx-inline-tabs
            elif isinstance(node, _WITHOUT_TEXT) or _is_heading(node) or is_local_contents(node):
                continue
            elif _holds_text(node):
                label, text = _version_label(node), _text(node)
                self._add(part, node, label, BlockKind.GENERATED)
                kind = BlockKind.HEADER if isinstance(node, nodes.field_name) else BlockKind.PROSE
                self._add(part, node, text.removeprefix(label).lstrip(), kind)
                self._add_embedded(part, node, _embedded_in(node))
            else:
                self._walk_container(node, part)

    def _walk_container(self, node: nodes.Element, part: Part) -> None:
        """Walk a node that holds blocks, and note how it sets them out."""
        layout = self._layout
        is_list = isinstance(node, nodes.bullet_list | nodes.enumerated_list)
        if is_list:
            layout.open_list(None if isinstance(node, nodes.bullet_list) else node.get("start", 1))
        elif isinstance(node, nodes.list_item):
            layout.open_item()
        elif isinstance(node, _DEFINITIONS):
            layout.lead += DEFINITION
        elif isinstance(node, nodes.admonition):
            layout.lead += BOX
        elif node.tagname in admonitionlabels:
            layout.lead += f"{BOX}{node.tagname.capitalize()}\n\n"
        elif node.get("role") == "tablist":  # of sphinx-tabs
            layout.open_tabs(label.astext() for label in node.children)
        elif node.get("role") == "tabpanel":
            layout.open_tab()
        self.walk(node, part)
        if is_list:
            layout.close_list()
        layout.lead = ""

    def _code(self, node: nodes.Element) -> Block:
        """Read a code block. Its place is only a hint, so its file is none of the page's own."""
        source, line = get_source_line(node)
        path = self.files.get(str(source))
        if isinstance(node, nodes.literal_block) and node.get("source"):  # `literalinclude`
            path, line = Path(node["source"]), 1
        return Block(node.astext(), True, path, line or 0, lead=self._layout.take_lead())

    def _start_section(self, node: nodes.section, level: int) -> None:
        title = node.next_node(nodes.title) or node
        path, line = self._place(title)
        # reStructuredText reports the underline.
        line = max(1, line - 1) if is_rst(path.name) else line
        anchor = node["ids"][0] if node["ids"] else ""
        self.parts[-1].meet_heading()
        part = Part(_text(title).replace("`", ""), level, anchor, path, line)
        if title.children and isinstance(number := title.children[0], nodes.generated):
            part.number = _text(number)
        self.parts.append(part)
        self.section_nodes.append(node)
        if title is not node:
            self._take_inline_comments(title, part)
        self.walk(node, part)

    def _take_pins_and_records(self, node: nodes.Element, part: Part) -> bool:
        """Keep the pins and comment records in a node, and say whether it held nothing else."""
        if isinstance(node, pin_node):
            for pin in node["pins"]:
                part.take_pin(pin, *self._place(node))
            return True
        if isinstance(node, nodes.system_message):
            if unknown := _UNKNOWN_DIRECTIVE.search(node.astext()):
                part.take_unknown_directive(unknown[1], part.path, node.get("line") or part.line)
            return False
        if isinstance(node, nodes.docinfo | nodes.field_list) and node.children:
            self._take_fields(node, part)
            return not node.children
        if isinstance(node, nodes.comment):
            return part.take_comment(node.astext(), *self._place(node))
        if isinstance(node, nodes.paragraph) and not node.rawsource.startswith("<!--"):
            self._take_inline_comments(node, part)
            return False
        is_markup = isinstance(node, nodes.raw | nodes.paragraph)
        return is_markup and self._take_html_comments(node, part)

    def _take_inline_comments(self, line: nodes.Element, part: Part) -> None:
        for inline in _embedded_in(line):
            if self._take_pins_and_records(inline, part):
                inline.parent.remove(inline)

    def _take_html_comments(self, node: nodes.Element, part: Part) -> bool:
        """Keep our `<!-- -->` comments in a node, and say whether it held nothing else."""
        written = node.astext() if isinstance(node, nodes.raw) else node.rawsource
        place = self._place(node)
        rest = _HTML_COMMENT.sub(
            lambda found: "" if part.take_comment(found[1], *place) else found[0], written
        )
        if rest != written and isinstance(node, nodes.raw):
            node[:] = [nodes.Text(rest)]
        return rest != written and not rest.strip()

    def _take_fields(self, fields: nodes.Element, part: Part) -> None:
        """Take the pins out of a field list. Above the first heading, it is the front matter."""
        for field in [child for child in fields.children if isinstance(child, nodes.field)]:
            name, body = field.children
            typed = getattr(body, "rawsource", "") or body.astext()
            if (pin := pin_in_front_matter(name.astext(), typed)) is None:
                continue
            fields.remove(field)
            if part is self.parts[0]:
                self.page_pins.append(Comment(pin, self.path, field.line or 1))
            else:
                part.take_pin(pin, *self._place(field))

    def _add(
        self, part: Part, node: nodes.Element, text: str, kind: BlockKind = BlockKind.PROSE
    ) -> None:
        """Add a node's text to a part as one block, unless it is empty."""
        if text:
            whole, shown = node, None
            if isinstance(node, nodes.row):
                node = node.next_node(nodes.paragraph) or node
                shown = "" if kind is BlockKind.ALT else self._layout.row(_cells(whole))
            elif node.parent.get("role") == "tablist":
                shown = ""
            path, line = self._place(node)
            if not part.blocks and part is self.parts[0]:
                part.line = line
            lead = self._layout.take_lead() + (IMAGE if kind is BlockKind.ALT else "")
            lead += "" if _TAB_LABELS.isdisjoint(node["classes"]) else TAB
            links = _link_targets(whole) if LINKED_TITLE in text else ()
            part.blocks.append(Block(text, False, path, line, kind, shown, lead, links))
            part.is_translated |= bool(node.get("translated"))

    def _add_embedded(self, part: Part, block: nodes.Element, embedded: list[_Embedded]) -> None:
        """Add the alt texts of a block's images, and keep its raw HTML."""
        for node in embedded:
            if isinstance(node, nodes.image):
                self._add(part, block, " ".join(node.get("alt", "").split()), BlockKind.ALT)
            elif is_html(node):
                self.raw_html.append((node, part))

    def _place(self, node: nodes.Element) -> tuple[Path, int]:
        """Give the file and line that a node comes from."""
        source, line = get_source_line(node)
        # Docstrings report `path:docstring of name`, and count lines from their own start.
        file, in_docstring, _ = str(source or "").partition(":docstring of ")
        if file not in self.files:
            self.files[file] = Path(file).resolve() if Path(file).is_file() else self.path
        return self.files[file], 1 if in_docstring else line or 1


def _embedded_in(parent: nodes.Element) -> list[_Embedded]:
    """Find images and raw markup faster than `findall` does, since every paragraph is searched."""
    found = []
    for node in parent.children:
        if isinstance(node, _Embedded):
            found.append(node)
        elif isinstance(node, nodes.Element):
            found += _embedded_in(node)
    return found


def _cells(row: nodes.Element) -> Iterator[Cell]:
    for entry in row.children:
        if isinstance(entry, nodes.entry):
            text = _text(entry) or " ".join(
                node.get("alt") or "(icon)" for node in _embedded_in(entry)[:1]
            )
            yield Cell(text, entry.get("morecols", 0) + 1, entry.get("morerows", 0) + 1)


def _link_targets(node: nodes.Element) -> tuple[str, ...]:
    links = node.findall(addnodes.pending_xref)
    return tuple(link["reftarget"] for link in links if _shows_a_title(link))


def _holds_text(node: nodes.Element) -> bool:
    """Say whether a node holds text directly, and not further blocks.

    Its class can mislead: a version note is a text element that holds paragraphs, and a `confval`
    field is the reverse.
    """
    if isinstance(node, nodes.TextElement):
        return not isinstance(node, addnodes.versionmodified)
    return any(isinstance(child, nodes.Text) for child in node.children)


def _version_label(node: nodes.Element) -> str:
    """Give the label, such as "Changed in version 2.0:", that Sphinx put before a note's text."""
    first = node.children[0] if node.children else None
    if isinstance(first, nodes.inline) and "versionmodified" in first["classes"]:
        return _text(first)
    return ""


def _is_heading(node: nodes.Element) -> bool:
    return isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)


def _raw_text(node: nodes.raw) -> str:
    if not is_html(node):
        return ""
    visible = _NOT_PROSE.sub("", _HTML_COMMENT.sub("", node.astext()))
    return " ".join(plain(visible).split())


def _text(node: nodes.Element) -> str:
    # A translated build is judged on the original, which is what records and history hold.
    text = plain(node.rawsource) if node.get("translated") else _joined(node)
    return " ".join(text.split())


def _shows_a_title(node: nodes.Node) -> bool:
    """Say whether a node is a link whose words Sphinx takes from its target's title."""
    if not isinstance(node, addnodes.pending_xref) or node.get("refexplicit"):
        return False
    # In a heading the target stays, or two such headings would have one id.
    return node.get("reftype") in TITLE_ROLES and not _is_heading(node.parent)


def _joined(node: nodes.Node) -> str:
    """Join the text in a node, with backticks around code and nowhere else."""
    if isinstance(node, nodes.Text):
        return text_in(node).replace("`", "'")
    if isinstance(node, _ANY_CODE):
        return f"`{node.astext().replace('`', '')}`"
    if _shows_a_title(node):
        return f"[{LINKED_TITLE}]"
    if isinstance(node, _WITHOUT_TEXT):
        return ""
    text = "".join(map(_joined, node.children))
    if isinstance(node, _SMALL) and text.isdigit() and _follows_a_word(node):
        return text.translate(RAISED if isinstance(node, nodes.superscript) else LOWERED)
    return text if isinstance(node, nodes.Inline) else f"{text} "


def _follows_a_word(node: nodes.Element) -> bool:
    before = node.previous_sibling()
    return before is not None and before.astext()[-1:].isalnum()
