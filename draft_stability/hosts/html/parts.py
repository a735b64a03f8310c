"""Sections from a page's HTML.

The HTML is the one place where snippets, macros and generated reference all show as readers
will see them.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from draft_stability.hosts.html.blocks import NOT_TEXT, BlockReader, text_of
from draft_stability.hosts.html.forms import HIDING_STYLE, style_rule_name
from draft_stability.model.outline import Part
from draft_stability.model.pins import is_our_comment
from draft_stability.util.files import digest

# A landmark is a comment, an element whose content is not prose (`opaque`), or a heading (`level`).
# What is never closed runs to the end, or stops at the next heading: the scan stays linear.
LANDMARK = re.compile(
    r"<(?:!--(?P<comment>.*?)(?:-->|\Z)"
    r"|(?P<opaque>pre|script|style|svg|textarea)\b"
    r"(?P<content>[^<]*(?:<(?!/(?P=opaque)\s*>)[^<]*)*)(?:</(?P=opaque)\s*>|\Z)"
    r"|h(?P<level>[1-6])\b(?P<attributes>[^<>]*)>"
    r"(?P<title>(?:(?!<h[1-6]\b).)*?)</h[1-6]\s*>)",
    re.DOTALL | re.IGNORECASE,
)
COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.DOTALL)
_ID = re.compile(r"""(?<![\w-])id\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_BOX_EDGE = re.compile(
    r"<(?P<closing>/?)(?:div|details|blockquote|li|td|dd)\b[^<>]*>", re.IGNORECASE
)
# The paths and text of an SVG, which tell one icon from another.
_SVG_CONTENT = re.compile(r'(?<= d=")[^"]+|(?<=>)[^<>]+')
_OBJECT = '<div class="doc doc-object'
_FOOTNOTES = '<div class="footnote">'
_FOOTNOTE_CALL = re.compile(r'<sup id="fnref:([^"]+)"')


@dataclass
class PartHtml:
    """A heading, and the stretches of the page's HTML that belong under it."""

    heading: re.Match[str] | None = None
    depth: int = 0
    """How many boxes, such as tabs and admonitions, the heading stands in."""
    stretches: list[tuple[str, re.Match[str] | None]] = field(default_factory=list)
    """Each is some HTML, and then the code block, pin or heading that ends it."""

    @property
    def markup(self) -> str:
        """All its HTML, from its heading on."""
        pieces = [self.heading[0]] if self.heading else []
        for text, landmark in self.stretches:
            pieces.append(text)
            if landmark and not landmark["level"]:
                pieces.append(landmark[0])
        return "".join(pieces)


def read_parts(markup: str, path: Path) -> list[Part]:
    """List a page's parts. All are at line 1 until they are found in the source."""
    divided = split_by_heading(markup)
    parts = [_part(part_html, path) for part_html in divided]
    if any(part_html.depth for part_html in divided):
        for part, part_html in zip(parts, split_by_heading(markup, boxes=False), strict=True):
            blocks = _part(part_html, path).blocks
            part.up_to_next_heading = None if blocks == part.blocks else tuple(blocks)
    return parts


def headings_of(markup: str) -> Iterator[re.Match[str]]:
    """Find the headings in some HTML."""
    return (landmark for landmark in LANDMARK.finditer(markup) if landmark["level"])


def anchor_of(heading: re.Match[str]) -> str:
    """Give a heading's `id` attribute, or nothing if it has none."""
    found = _ID.search(heading["attributes"])
    return html.unescape(found[1]) if found else ""


def split_by_heading(markup: str, boxes: bool = True) -> list[PartHtml]:
    """Divide a page's HTML among its headings.

    With `boxes`, a heading in a box, such as a tab, gets only the rest of that box. What follows
    the box goes back to the heading before it.
    """
    body, _, footnotes = markup.partition(_FOOTNOTES)
    parts = [PartHtml()]
    open_parts, depth = parts[:], 0
    for text, landmark in _split(body):
        start = 0
        for edge in _BOX_EDGE.finditer(text) if boxes else ():
            depth = max(0, depth + (-1 if edge["closing"] else 1))
            # With no heading outside the box, the text stays with the last one.
            if depth < open_parts[-1].depth and open_parts[-2].heading:
                open_parts.pop().stretches.append((text[start : edge.end()], None))
                start = edge.end()
        open_parts[-1].stretches.append((text[start:], landmark))
        if landmark and landmark["level"]:
            parts.append(PartHtml(landmark, depth))
            outer = (part for part in open_parts if part.depth < depth or not part.heading)
            open_parts = [*outer, parts[-1]]
    return [*parts, *_give_out_footnotes(parts, footnotes)] if footnotes else parts


def _give_out_footnotes(parts: list[PartHtml], footnotes: str) -> Iterator[PartHtml]:
    """Add each footnote to the section that calls it, and give any headings that they hold."""
    notes = _notes(footnotes)
    for part in parts:
        own_notes = [notes.pop(name, "") for name in _FOOTNOTE_CALL.findall(part.markup)]
        if part is parts[-1]:  # it also takes those that nothing calls
            own_notes += notes.values()
        for text, landmark in _split("".join(own_notes)):
            is_heading = bool(landmark and landmark["level"])
            part.stretches.append((text, None if is_heading else landmark))
            if is_heading:
                yield PartHtml(landmark)


def _notes(footnotes: str) -> dict[str, str]:
    """Give each footnote's HTML by its name. What precedes the first has the empty name."""
    pieces = re.split(r'<li id="fn:([^"]+)">', footnotes)
    return {"": pieces[0], **dict(zip(pieces[1::2], pieces[2::2], strict=True))}


def _split(markup: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Give each heading, code block and comment of ours, with the HTML before it.

    Other landmarks, such as icons and other comments, can stand in a sentence, so they end nothing.
    """
    at, pending = 0, []
    for landmark in LANDMARK.finditer(markup):
        pending.append(markup[at : landmark.start()])
        at = landmark.end()
        opaque, comment = (landmark["opaque"] or "").lower(), COMMENT.match(landmark[0])
        if landmark["level"] or opaque == "pre" or (comment and is_our_comment(comment[1])):
            yield "".join(pending), landmark
            pending = []
        elif opaque == "svg":
            pending.append(f'<svg id="{digest(*_SVG_CONTENT.findall(landmark[0]))[:6]}"></svg>')
        elif opaque == "style" and HIDING_STYLE.search(landmark[0]):
            pending.append(f'<span hidden="{style_rule_name(landmark[0])}"></span>')
    yield "".join([*pending, markup[at:]]), None


def _part(part_html: PartHtml, path: Path) -> Part:
    part = Part("", 0, "", path, 1)
    if heading := part_html.heading:
        title = text_of(NOT_TEXT.sub("", heading["title"]))
        part = Part(title, int(heading["level"]), anchor_of(heading), path, 1)
        for comment in COMMENT.findall(heading["title"]):
            part.take_comment(comment, path, 1)
        opening = part_html.stretches[0][0].lstrip() if part_html.stretches else ""
        part.is_reference = "doc-heading" in heading["attributes"] or opening.startswith(_OBJECT)
    reader = BlockReader()
    for text, landmark in part_html.stretches:
        part.blocks += reader.prose(text)
        if landmark is None:
            continue
        if landmark["level"]:
            part.meet_heading()
        elif landmark["opaque"]:
            part.blocks.append(reader.code(f"<pre{landmark['content']}"))
        else:
            part.take_comment(landmark["comment"], path, 1)
    return part
