"""Changing a page's HTML: marks go in, and pins and comment records come out."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from html import escape
from re import Match
from urllib.parse import quote

from draft_stability.hosts.html.blocks import text_of
from draft_stability.hosts.html.parts import COMMENT, LANDMARK, anchor_of, headings_of
from draft_stability.model.page import TOP_ID, Page, Section
from draft_stability.model.pins import is_our_comment
from draft_stability.render import STYLESHEET
from draft_stability.render.html import mark_html
from draft_stability.render.marks import Mark


def without_our_comments(markup: str) -> str:
    """Take our comments out of some HTML."""
    if "<!--" not in markup:
        return markup
    return COMMENT.sub(lambda found: "" if is_our_comment(found[1]) else found[0], markup)


def source_without_our_comments(source: str, markup: str) -> str:
    """Take our comments out of a page's Markdown, except those that its HTML shows as examples."""
    if not any(map(is_our_comment, COMMENT.findall(source))):
        return source
    shown = text_of(without_our_comments(markup)) if "&lt;" in markup else ""

    def kept(comment: Match[str]) -> str:
        is_shown = " ".join(comment[0].split()) in shown
        return comment[0] if is_shown or not is_our_comment(comment[1]) else ""

    return COMMENT.sub(kept, source)


@cache
def style_element() -> str:
    """Give the stylesheet as a `<style>` element."""
    return f"\n<style>{STYLESHEET.read_text(encoding='utf-8')}</style>"


def with_marks(markup: str, page: Page, marks: Mapping[str, Mark], fallback: Mark) -> str:
    """Put each mark after its heading. A heading that a later plugin added gets `fallback`."""
    # Headings can share an anchor, or have none. Each list is reversed, so `pop` gives the next.
    by_anchor: dict[str, list[Section]] = defaultdict(list)
    for section in reversed(page.sections):
        if section.id != TOP_ID:
            by_anchor[section.anchor].append(section)

    def decorated(landmark: Match[str]) -> str:
        if not landmark["level"]:
            return landmark[0]
        waiting = by_anchor[anchor_of(landmark)]
        section = waiting.pop() if waiting else None
        heading = _with_target(landmark, section) if section else landmark[0]
        mark = mark_html(marks[section.id] if section else fallback)
        return f"{heading}\n{mark}" if mark else heading

    top = mark_html(marks[TOP_ID]) if TOP_ID in marks else ""
    return top + LANDMARK.sub(decorated, markup)


def _with_target(heading: Match[str], section: Section) -> str:
    """Give a heading that has no id something to link to."""
    if section.anchor:
        return heading[0]
    # An id on the heading itself would give it an entry of its own in a search index.
    at = heading.start("title") - heading.start()
    return f'{heading[0][:at]}<span id="{escape(_own_anchor(section))}"></span>{heading[0][at:]}'


def _own_anchor(section: Section) -> str:
    return f"stability-{section.id}"


def fragment_for(section: Section, *, is_marked: bool) -> str:
    """Give what follows a page's address in a link to one of its sections."""
    if section.id == TOP_ID:
        return ""
    if section.anchor or is_marked:
        return f"#{quote(section.anchor or _own_anchor(section))}"
    # The page has to stay as it is, so the browser is asked to find the heading's words.
    return f"#:~:text={quote(section.title, safe='').replace('-', '%2D')}"


def holds_section(markup: str, section: Section) -> bool:
    """Say whether a section's heading is still in its page's HTML."""
    if section.id == TOP_ID or f'id="{section.anchor}"' in markup:
        return True
    return section.anchor in map(anchor_of, headings_of(markup))
