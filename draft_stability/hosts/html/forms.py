"""A section's HTML as what readers get from it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from draft_stability.model.form import Kind
from draft_stability.model.reading import PieceOrigin, Reading
from draft_stability.text.words import word_set
from draft_stability.util.files import digest

_VOID = word_set("area base br col embed hr img input link meta source track wbr")
_INLINE = word_set("a abbr autoref b cite del em i ins mark q s small span strong sub sup u var")
_CODE = word_set("pre code kbd samp")
_STRUCK = word_set("del s strike")
_EMBEDDED = word_set("img iframe video audio source embed")
# What a theme adds, and what mkdocstrings derives from code.
_NOT_CONTENT = word_set(
    """headerlink footnote-ref footnote-backref linenos linenodiv doc-heading doc-signature
    doc-overloads doc-labels doc-class-bases doc-section-title doc-section-item
    mkdocstrings-source"""
)
# Text from a docstring is content, even inside one of those.
_DOCSTRING = "doc-md-description"
_PAGE_ENDING = re.compile(r"(?:(?:^|/)(?:index|README))?(?:\.html|\.md)$|/$")

# A caption's number, and a table of contents.
_MADE = word_set("caption-prefix toc")
_HIDING_TAGS = ("template", "noscript", "dialog")
_HIDING_WORDS = "hidden|hide|invisible|d-none|sr-only"
_HIDING_CLASS = re.compile(rf"(?:\w+-)?(?:{_HIDING_WORDS})")
HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|(?:content-)?visibility\s*:\s*(?:hidden|collapse)"
    r"|color\s*:\s*transparent|(?:opacity|font-size|(?:max-)?height)\s*:\s*0(?![.\d]*[1-9]))",
    re.IGNORECASE,
)
_MAY_HIDE = re.compile(rf"{_HIDING_WORDS}|popover|<(?:{'|'.join(_HIDING_TAGS)})", re.IGNORECASE)
ICON_NAME = "data-stability-icon"
"""The attribute in which a host gives the name that an author typed for an emoji or an icon."""

Attributes = dict[str, str]


@dataclass(frozen=True)
class HtmlPlace:
    """Where some HTML stands in its site."""

    file_at: Callable[[str], Path]
    """Gives the file that is published at a path."""
    url: str = ""
    """Its page's address from the top of the site."""
    anchors: Mapping[str, str] = field(default_factory=dict)
    """The anchors of the page's numbered headings, each with one that has no number."""


def hiding_classes(classes: Iterable[str]) -> list[str]:
    """Pick the classes by which themes hide an element."""
    return [name for name in classes if _HIDING_CLASS.fullmatch(name)]


def hides_anything(markup: str) -> bool:
    """Say whether a page may hide something, without parsing it."""
    return bool(_MAY_HIDE.search(markup) or HIDING_STYLE.search(markup))


def style_rule_name(css: str) -> str:
    """Name a style sheet that hides something, whatever its layout."""
    return f"style rule {digest(''.join(css.split()))[:6]}"


class _Element(NamedTuple):
    """An open element."""

    tag: str = ""
    is_content: bool = True
    origin: PieceOrigin = PieceOrigin.PAGE
    hiding: str = ""


class HtmlReader(HTMLParser):
    """Adds what some HTML holds to a reading. `number` is the build's number for its heading."""

    def __init__(self, reading: Reading, place: HtmlPlace, number: str = "") -> None:
        super().__init__()
        self._reading, self._place, self._number = reading, place, number
        self._open = [_Element()]
        self._code: list[str] | None = None
        """The text so far of the open code element, if there is one."""
        self._cell_start = 0
        """The index of the first piece of the latest table cell."""

    def read(self, markup: str) -> None:
        """Read some HTML to its end."""
        self.feed(markup)
        self.close()

    @property
    def hiding(self) -> list[str]:
        """What would hide the text that comes after all that it has been fed."""
        in_comment = ["comment"] if self.rawdata.startswith("<!--") else []
        return [element.hiding for element in self._open if element.hiding] + in_comment

    def _add(self, kind: Kind, text: str) -> None:
        self._reading.add(kind, text, self._open[-1].origin)

    def _note(self, kind: Kind, text: str) -> None:
        """Add what an author decided, but is not rendered as such."""
        if self._open[-1].origin is PieceOrigin.PAGE:
            self._reading.add(kind, text, PieceOrigin.SOURCE)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Open an element."""
        attributes = {name: value or "" for name, value in attrs}
        classes, outer = attributes.get("class", "").split(), self._open[-1]
        is_content = _DOCSTRING in classes or (
            outer.is_content and _NOT_CONTENT.isdisjoint(classes)
        )
        hiding = _hiding(tag, attributes) if is_content else ""
        if hiding:
            self._note(Kind.CONDITION, hiding)
        if is_content and ICON_NAME in attributes:
            self._note(Kind.ICON, attributes[ICON_NAME])
        is_made = ICON_NAME in attributes or not _MADE.isdisjoint(classes)
        if tag == "div" and "toc" in classes:
            self._note(Kind.SIGN, "table of contents")
        origin = PieceOrigin.BUILD if is_made else outer.origin
        self._open.append(
            _Element(tag, is_content and tag not in ("script", "style"), origin, hiding)
        )
        if is_content and self._code is None:
            self._start(tag, attributes, classes)
        if tag in _VOID:
            self._open.pop()

    def _start(self, tag: str, attributes: Attributes, classes: list[str]) -> None:
        """Add the pieces that an opening tag stands for."""
        if tag not in _INLINE and tag not in _CODE:
            self._add(Kind.TEXT, " ")
        if tag in _CODE:
            self._code = []
        elif tag == "autoref":
            self._add(Kind.LINK, attributes.get("identifier", ""))
        elif tag == "a" and "href" in attributes:
            self._add_link(_link_target(attributes["href"], self._place.url))
        elif tag in _EMBEDDED and "src" in attributes:
            self._add(Kind.IMAGE, self._image_name(attributes["src"]))
            self._add(Kind.TEXT, f" {attributes.get('alt', '')} ")
        elif tag == "svg" or (tag == "i" and classes):
            self._add(Kind.ICON, attributes.get("id") or " ".join(classes))
        elif tag in _STRUCK:
            self._add(Kind.SIGN, "struck")
        elif attributes.get("type") == "checkbox":
            self._add(Kind.SIGN, "ticked" if "checked" in attributes else "unticked")
        elif tag == "details" or "admonition" in classes:
            self._add(Kind.BOX, next((name for name in classes if name != "admonition"), "details"))
        elif tag == "td":
            self._cell_start = len(self._reading.texts)
        if tag in _EMBEDDED or tag == "object":
            self._note_files(attributes)

    def _add_link(self, target: str) -> None:
        if stable := target.startswith("#") and self._place.anchors.get(target[1:]):
            self._reading.add(Kind.LINK, target, PieceOrigin.BUILD)
            self._note(Kind.LINK, f"#{stable}")
        else:
            self._add(Kind.LINK, target)

    def _image_name(self, source: str) -> str:
        return (
            digest(source) if source.startswith("data:") else _link_target(source, self._place.url)
        )

    def _note_files(self, attributes: Attributes) -> None:
        """Note all that an element may show, and the files behind that."""
        others = list(_other_sources(attributes))
        for source in others:
            self._note(Kind.IMAGE, self._image_name(source))
        for source in (attributes.get("src", ""), *others):
            path = re.split("[?#]", source)[0]
            if path and ":" not in path and not path.startswith("//"):
                self._note(Kind.FILE, str(self._place.file_at(unquote(path))))

    def handle_endtag(self, tag: str) -> None:
        """Close an element, and those that were left open inside it."""
        at = next((n for n in reversed(range(len(self._open))) if self._open[n].tag == tag), None)
        if at is None:
            return
        closed = self._open[at:]
        del self._open[at:]
        if self._code is not None and _CODE.isdisjoint(element.tag for element in self._open):
            self._add(Kind.CODE, "".join(self._code))
            self._code = None
        elif closed[0].is_content and tag in _STRUCK:
            self._add(Kind.SIGN, "end of struck")
        elif closed[0].is_content and tag == "td" and self._cell_is_empty():
            self._add(Kind.SIGN, "empty cell")
        elif tag not in _INLINE and self._code is None:
            self._add(Kind.TEXT, " ")
        for element in closed:
            if element.hiding:
                self._note(Kind.CONDITION, f"end of {element.hiding}")

    def handle_data(self, data: str) -> None:
        """Add some text."""
        if self._open[-1].tag == "style" and HIDING_STYLE.search(data):
            self._note(Kind.CONDITION, style_rule_name(data))
        if not self._open[-1].is_content:
            return
        if self._code is not None:
            self._code.append(data)
            return
        if self._number and data.startswith(self._number):
            self._reading.add(Kind.TEXT, self._number, PieceOrigin.BUILD)
            data, self._number = data.removeprefix(self._number), ""
        self._add(Kind.TEXT, data)

    def _cell_is_empty(self) -> bool:
        texts, origins = self._reading.texts, self._reading.origins
        in_cell = range(self._cell_start, len(texts))
        return not any(texts[at].strip() for at in in_cell if origins[at] is not PieceOrigin.SOURCE)


def _other_sources(attributes: Attributes) -> Iterator[str]:
    yield from (attributes[name] for name in ("data", "poster") if name in attributes)
    for candidate in attributes.get("srcset", "").split(","):
        yield from candidate.split()[:1]


def _hiding(tag: str, attributes: Attributes) -> str:
    """Say what keeps an element from readers, if anything does."""
    reasons = hiding_classes(attributes.get("class", "").split())
    reasons += (
        "".join(found.split()) for found in HIDING_STYLE.findall(attributes.get("style", ""))
    )
    if "hidden" in attributes:
        reasons.append(attributes["hidden"] if tag == "span" and attributes["hidden"] else "hidden")
    if "popover" in attributes or tag in _HIDING_TAGS:
        reasons.append(tag)
    return " ".join(reasons).lower()


def _link_target(href: str, url: str) -> str:
    """Give a link's target so that it is the same with and without directory URLs."""
    try:
        if urlsplit(href).scheme or href.startswith(("#", "//")):
            return href
        path, hash_sign, fragment = urljoin(f"/{url}", href).partition("#")
    except ValueError:
        return href
    return (_PAGE_ENDING.sub("", path) or "/") + hash_sign + fragment
