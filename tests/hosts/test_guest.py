"""A build leaves its process as it found it, and the private parts that we use are still there."""

import json

import pytest

from draft_stability.hosts.apart import load_afresh
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import load_site
from draft_stability.util.files import FileError

WATCHER = """
import atexit, gc
from pathlib import Path

log, calls = Path("calls.txt").resolve(), []
atexit.register(lambda: log.write_text(" ".join(calls)))
for name in ("disable", "freeze", "set_threshold"):
    setattr(gc, name, lambda *_, name=name: calls.append(name))
"""


def test_a_build_leaves_the_collector_alone(either_project):
    site = either_project
    site.page("guide", "# Guide\n\nFine.\n")
    site.write("watcher.py", WATCHER)
    site.configure("hooks: [watcher.py]\n" if site.host == "mkdocs" else WATCHER)
    assert site.build().code == 0
    [log] = site.root.rglob("calls.txt")
    assert log.read_text() == ""
