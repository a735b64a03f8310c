"""Taking pins and comment records out of a page. They are for maintainers, not for readers."""

from re import Match

from draft_stability.hosts.html.blocks import text_of
from draft_stability.hosts.html.parts import OUR_COMMENT


def without_our_comments(markup: str) -> str:
    """Take our comments out of some HTML."""
    return OUR_COMMENT.sub("", markup) if "<!--" in markup else markup


def source_without_our_comments(source: str, markup: str) -> str:
    """Take our comments out of a page's Markdown, except those that its HTML shows as examples."""
    if not OUR_COMMENT.search(source):
        return source
    shown = text_of(without_our_comments(markup)) if "&lt;" in markup else ""

    def kept(comment: Match[str]) -> str:
        return comment[0] if " ".join(comment[0].split()) in shown else ""

    return OUR_COMMENT.sub(kept, source)
