"""The HTML under one heading as blocks of text.

Every section needs its blocks, so this is a quick scan, and only forms get a full parse. The two
break words at different tags, as at an icon, and stored digests hold each to its own rule.
"""

import html
import re
from collections.abc import Iterator

from draft_stability.hosts.html.forms import ICON_NAME
from draft_stability.model.page import Block, BlockKind
from draft_stability.model.shown import BOX, DEFINITION, IMAGE, TAB, Cell, Layout
from draft_stability.text.inline import LOWERED, RAISED

_BLOCK_EDGE = re.compile(
    r"<(/?(?:p|div|li|ul|ol|dd|dt|tr|table|blockquote|details|summary|figcaption|label|section|hr))"
    r"\b([^<>]*)>",
    re.IGNORECASE,
)
# Permalinks, footnote links and comments.
NOT_TEXT = re.compile(
    r"""<a\b[^<>]{0,500}class="(?:headerlink|footnote-ref|footnote-backref)"[^<>]*>[^<>]*</a>"""
    r"|<!--[^<]*?-->"
)
_CODE_EDGE = re.compile(r"</?(?:code|kbd|samp)\b[^<>]*>", re.IGNORECASE)
_CODE_OR_SMALL_DIGITS = re.compile(
    r"`[^`]*`|(?P<before>\w(?:</\w+>)?<(?P<tag>su[pb])>(?:<a [^<>]*>)?)(?P<digits>\d+)(?=<)"
)
_WORD_BREAK = re.compile(r"<(?:br|/?td|/?th)\b[^<>]*>", re.IGNORECASE)
_CELL = re.compile(r"<t([dh])\b", re.IGNORECASE)
_ALT = re.compile(r"""<img\b[^<>]{0,2000}?\salt=(?:"([^"<>]+)"|'([^'<>]+)')""", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# What the templates of mkdocstrings put around a docstring.
_REFERENCE_LABEL = re.compile(r'<span class="(?:doc-section-title|doc doc-labels)"')
_REFERENCE_LINE = re.compile(r"(?:Source code in|Bases:) `[^`]*`(?:, `[^`]*`)*")
_ROW_EDGE = re.compile(r"<(/?)(?:tr|table)\b", re.IGNORECASE)
_CELL_START = re.compile(r"<t[dh]\b([^<>]*)>", re.IGNORECASE)
_NUMBERED = re.compile(r"""\b(colspan|rowspan|start)=["']?([1-9]\d{0,5})""", re.IGNORECASE)
# In a table, a picture is often all that a cell says.
_PICTURE = re.compile(
    rf'<\w+ [^<>]*?{ICON_NAME}="([^"<>]*)"[^<>]*>(?:<svg\b[^<>]*>)?'
    r'|<img\b[^<>]*?\salt="([^"<>]+)"[^<>]*>|<(?:img|svg)\b[^<>]*>'
)
_TAB_LABEL = re.compile(r"<label\b[^<>]*>(.*?)(?:</label>|$)")
_LINE_NUMBER = re.compile(r'<span class="linenos[^<>]*>[^<>]*</span>')


def text_of(markup: str) -> str:
    """Give the words of some HTML, on one line."""
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


class BlockReader:
    """Reads the stretches of one part in order, since a list or a tab goes on after its code."""

    def __init__(self) -> None:
        self._layout = Layout()
        self._instead: str | None = None
        """What the next block shows in place of its text."""
        self._instead_until = ""
        """The closing tag up to which blocks show nothing more."""

    def code(self, markup: str) -> Block:
        """Read a `pre` element."""
        if self._instead_until:  # a column of line numbers
            return Block(text_of(markup), code=True, shown="")
        lines = html.unescape(_TAG.sub("", _LINE_NUMBER.sub("", markup))).strip("\n")
        return Block(text_of(markup), code=True, shown=lines, lead=self._layout.take_lead())

    def prose(self, markup: str) -> Iterator[Block]:
        """Cut HTML into blocks of text, in which backticks mark inline code and nothing else."""
        markup = _CODE_EDGE.sub("`", NOT_TEXT.sub("", markup).replace("`", "'"))
        if "<su" in markup:
            markup = _CODE_OR_SMALL_DIGITS.sub(_with_small_digits, markup)
        kind, at = BlockKind.PROSE, 0
        for edge in (*_BLOCK_EDGE.finditer(markup), None):
            piece = markup[at : edge.start() if edge else None]
            if piece and not piece.isspace():
                if text := text_of(_WORD_BREAK.sub(" ", piece)):
                    kind = _kind(piece, text, kind)
                    yield self._block(text, kind)
                for quoted in _ALT.findall(piece):
                    yield self._block(text_of("".join(quoted)), BlockKind.ALT, IMAGE)
            if edge:
                at = edge.end()
                self._meet(edge)

    def _block(self, text: str, kind: BlockKind, label: str = "") -> Block:
        shown = self._instead
        if shown is None:
            return Block(text, kind=kind, lead=self._layout.take_lead() + label)
        self._instead = ""
        return Block(text, kind=kind, shown=shown, lead=self._layout.take_lead() if shown else "")

    def _meet(self, edge: re.Match[str]) -> None:
        """Note what a tag means for the blocks after it."""
        layout, tag, attributes = self._layout, edge[1].lower(), edge[2]
        if self._instead_until:
            if tag == self._instead_until:
                self._instead, self._instead_until = None, ""
        elif tag == "li":
            layout.open_item()
        elif tag in ("ul", "ol"):
            layout.open_list(_numbers(attributes).get("start", 1) if tag == "ol" else None)
        elif tag in ("/ul", "/ol"):
            layout.close_list()
        elif tag == "tr":
            end = _ROW_EDGE.search(edge.string, edge.end())
            # A row that holds a code block or a table is shown piece by piece.
            if end and end[0].lower() == "</tr":
                self._instead = layout.row(_cells(edge.string[edge.end() : end.start()]))
                self._instead_until = "/tr"
        elif tag == "dd":
            layout.lead += DEFINITION
        elif tag == "summary" or "admonition-title" in attributes:
            layout.lead += BOX
        elif tag == "label" and "__tabbed" in attributes:
            layout.lead += TAB
        elif "tabbed-labels" in attributes:
            labels = edge.string[edge.end() : edge.string.find("</div>", edge.end())]
            layout.open_tabs(map(text_of, _TAB_LABEL.findall(labels)))
            self._instead, self._instead_until = "", "/div"
        elif "tabbed-block" in attributes:
            layout.open_tab()
        elif "linenodiv" in attributes:
            self._instead, self._instead_until = "", "/div"


def _with_small_digits(found: re.Match[str]) -> str:
    if not found["digits"]:
        return found[0]
    return found["before"] + found["digits"].translate(RAISED if found["tag"] == "sup" else LOWERED)


def _numbers(attributes: str) -> dict[str, int]:
    return {name.lower(): int(number) for name, number in _NUMBERED.findall(attributes)}


def _cells(row: str) -> Iterator[Cell]:
    row = _PICTURE.sub(lambda picture: f" {picture[1] or picture[2] or '(icon)'} ", row)
    pieces = _CELL_START.split(row)
    for attributes, content in zip(pieces[1::2], pieces[2::2], strict=True):
        spans = _numbers(attributes)
        text = text_of(_WORD_BREAK.sub(" ", _BLOCK_EDGE.sub(" ", content)))
        yield Cell(text, spans.get("colspan", 1), spans.get("rowspan", 1))


def _kind(markup: str, text: str, above: BlockKind) -> BlockKind:
    """Tell what kind of block some HTML is, given the kind of the block above it."""
    if _REFERENCE_LABEL.search(markup) or _REFERENCE_LINE.fullmatch(text):
        return BlockKind.GENERATED
    cells = "".join(_CELL.findall(markup)).lower()
    if not cells:
        return BlockKind.PROSE
    if "d" in cells:
        return BlockKind.ROW
    # The columns under a label such as "Parameters:" are named by the same template.
    return BlockKind.GENERATED if above is BlockKind.GENERATED else BlockKind.HEADER
