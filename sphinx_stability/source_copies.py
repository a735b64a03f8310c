"""Taking pins out of the copies in `_sources/`, which are published and feed `llms-full.txt`."""

import re
from pathlib import Path

from sphinx.application import Sphinx

from draft_stability.hosts import Page, pin_in_comment, pin_in_front_matter, without_our_comments
from sphinx_stability.state import kept_in

# The lines that follow, as far as they are indented more deeply.
_DEEPER_LINES = r"(?:\n(?:[ \t\r]*\n)*(?P=indent)[ \t]+\S.*)*"
# In order: an HTML comment, a reStructuredText comment or directive, a MyST directive, a MyST
# comment, and a field of the front matter.
_MAYBE_A_PIN = re.compile(
    r"(?P<html><!--(?s:(?!<!--).)*?-->)"
    r"|^(?P<indent>[ \t]*)(?:"
    rf"\.\. +(?P<rst>.*{_DEEPER_LINES})"
    r"|(?P<fence>[`:~]{3,}) *\{stability\}(?s:.*?)^[ \t]*(?P=fence).*"
    r"|% *(?P<myst>.*(?:\n(?P=indent)%.*)*)"
    rf"|:?(?=[\w-]*stab)(?P<field>[\w-]+):(?P<value>.*{_DEEPER_LINES})"
    r")\n?",
    re.MULTILINE | re.IGNORECASE,
)
_EARLY = 100


def register(app: Sphinx) -> None:
    """Connect the hook, ahead of the extensions that read the copies."""
    app.connect("build-finished", _clean_copies, priority=_EARLY)


def _clean_copies(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html":
        return
    suffix = app.config.html_sourcelink_suffix
    for document in kept_in(app.env).documents.values():
        page = document.page
        if not (page.pin or page.comment_records or any(section.pin for section in page.sections)):
            continue
        name = page.name if page.path.suffix == suffix else page.name + suffix
        copy = Path(app.outdir, "_sources", name)
        # Through a link, we would be editing the author's own file.
        if copy.is_file() and not copy.is_symlink():
            source = copy.read_bytes().decode("utf-8", "surrogateescape")
            copy.write_bytes(without_pins(source, page).encode("utf-8", "surrogateescape"))


def without_pins(source: str, page: Page) -> str:
    """Take the pins out of a page's source, except those that the page shows as examples."""
    blocks = (block.text for section in page.sections for block in section.blocks)
    shown = " ".join(" ".join(blocks).split())
    kept, start, at = [], 0, 0
    while found := _MAYBE_A_PIN.search(source, at):
        if _is_pin(found) and " ".join(found[0].split()) not in shown:
            kept.append(source[start : found.start()])
            start = at = found.end()
        else:  # another directive may hold a pin
            at = found.start() + 1
    return "".join([*kept, source[start:]])


def _is_pin(found: re.Match[str]) -> bool:
    if found["html"]:
        return not without_our_comments(found["html"])
    if found["field"]:
        return pin_in_front_matter(found["field"], found["value"]) is not None
    return bool(found["fence"]) or pin_in_comment(found["rst"] or found["myst"] or "") is not None
