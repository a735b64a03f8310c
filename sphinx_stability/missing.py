"""Noting the text that a document asks for and does not get.

A directive that cannot import its object leaves nothing in the doctree, and tells only the log.
"""

import logging
import re
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from docutils import nodes
from sphinx.application import Sphinx

from draft_stability.hosts import read_text
from sphinx_stability.state import kept_in

_SPHINX_LOG = logging.getLogger("sphinx")
# What docutils, MyST and Sphinx say when a directive cannot read its file.
_UNREAD_FILE = re.compile(
    r'Problems? with .*"(?:include|raw|csv-table)" directive|Directive "include"'
    r"|(?:Include|External [\w ]{1,40}) file .{1,4096} not found"
)
_OBJECT_DIRECTIVE = re.compile(r"(?:\.\. |\{)auto\w+(?:::|\}) +(?:\w+\.)*(\w+)")


class _Listener(logging.Handler):
    """Keeps the warnings about missing text, while one document is read."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.causes: list[tuple[str, str]] = []
        """Each warning's place, which may be empty, and its words."""

    def emit(self, record: logging.LogRecord) -> None:
        """Keep a warning if it is about missing text."""
        message = " ".join(record.getMessage().partition("\n\n")[0].split())
        is_import = getattr(record, "subtype", "") == "import_object" or (
            "autosummary" in record.name and "failed to import" in message
        )
        if is_import or _UNREAD_FILE.search(message):
            self.causes.append((str(getattr(record, "location", "")), message))


_listeners: WeakKeyDictionary[Sphinx, _Listener] = WeakKeyDictionary()


def register(app: Sphinx) -> None:
    """Connect the hooks that listen while a document is read, in whichever process reads it."""
    app.connect("source-read", _listen)
    app.connect("doctree-read", _note, priority=950)
    app.connect("build-finished", _stop_listening)


def _listen(app: Sphinx, *_: object) -> None:
    _SPHINX_LOG.addHandler(_listeners.setdefault(app, _Listener()))


def _stop_listening(app: Sphinx, *_: object) -> list[tuple[str, str]]:
    listener = _listeners.pop(app, _Listener())
    _SPHINX_LOG.removeHandler(listener)
    return listener.causes


def _note(app: Sphinx, doctree: nodes.document) -> None:
    """Add what was missing to the page that is kept."""
    if causes := _stop_listening(app):
        documents, docname = kept_in(app.env).documents, app.env.docname
        page = documents[docname].page
        missing = dict.fromkeys(
            (_line_of(place, message, page.path), _brief(message)) for place, message in causes
        )
        documents[docname] = replace(documents[docname], page=replace(page, missing=tuple(missing)))
        # A file that comes back is no change that Sphinx would notice.
        app.env.note_reread()


def _line_of(place: str, message: str, page: Path) -> int:
    """Find the page's line that a warning is about, or give 0 if that is not plain."""
    file, _, line = place.rpartition(":")
    if line.isdigit() and Path(file).resolve() == page:
        return int(line)
    # Autodoc gives no place, but names the object first.
    named = re.findall(r"\w+", "".join(message.split("'")[1:2]))[-1:]
    rows = enumerate(read_text(page).split("\n"), 1)
    lines = [number for number, row in rows if named and _OBJECT_DIRECTIVE.findall(row) == named]
    return lines[0] if len(lines) == 1 else 0


def _brief(message: str) -> str:
    """Cut a traceback out of a warning, and keep its last line."""
    start, traceback, rest = message.partition(" Traceback (most recent call last):")
    errors = re.findall(r"\b\w+(?:Error|Exception): .*", rest) if traceback else []
    return " ".join([start, *errors[-1:]])
