"""A real `mkdocs serve` on loopback."""

import re
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from mkdocs_stability.serving import WatchedFile
from tests.support.drafts import RETRY
from tests.support.measuring import measuring
from tests.support.pages import with_guide

# MkDocs drops a build message that repeats an earlier one, such as "Documentation built in 0.14
# seconds". These lines come from the server, which drops none.
SERVING, REBUILDING, REBUILT = "Serving on", "Detected file changes", "Reloading browsers"
THREE_POLLS = 1.5
STALE = 'class="stability-stale"'


class Preview:
    def __init__(self, address, log):
        self.address, self.log = address, log

    def count(self, line):
        return self.log.read_text().count(line)

    def html(self, page):
        with closing(HTTPConnection(self.address)) as connection:
            connection.request("GET", f"/{page}/")
            return connection.getresponse().read().decode()

    def badges(self, page):
        return re.findall(r'data-verdict="(.+?)"', self.html(page))

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)

    def rebuilds_once_quiet(self):
        self.wait_until(lambda: self.count(REBUILT))
        time.sleep(THREE_POLLS)
        return self.count(REBUILDING)


@contextmanager
def serving(site):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        preview = Preview(f"127.0.0.1:{free.getsockname()[1]}", site.root.parent / "log")
    words = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", preview.address]
    with preview.log.open("w") as log, subprocess.Popen(words, cwd=site.root, stderr=log) as server:
        try:
            preview.wait_until(lambda: preview.count(SERVING))
            yield preview
        finally:
            server.terminate()


def test_a_changed_record_refreshes_its_page(mkdocs_project):
    site = with_guide(mkdocs_project)
    with serving(site) as preview:
        assert preview.badges("guide") == ["unmeasured", "model-draft", "human"]
        site.decide("forget", "guide", "retry")
        refreshed = ["unmeasured", "model-draft", "unmeasured"]
        preview.wait_until(lambda: preview.badges("guide") == refreshed)


def test_writing_the_cache_starts_no_rebuild(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.configure("watch: [.]\nhooks: [clock.py]\n")
    # A page that differs every time, so that every build writes to the cache.
    hook = "import time\ndef on_page_markdown(text, **_): return f'{text}\\n{time.time()}'\n"
    site.write("clock.py", hook)
    with serving(site) as preview:
        # One step, and outside `docs/`, which has a second watcher: MkDocs sees one change.
        (site.root / "trigger").touch()
        assert preview.rebuilds_once_quiet() == 1


def test_generating_a_record_starts_no_loop(mkdocs_project, tmp_path):
    site, calls = mkdocs_project, tmp_path / "calls"
    calls.mkdir()
    code = f"import tempfile; tempfile.mkstemp(dir={str(calls)!r}); print({RETRY.format(n=3)!r})"
    source = site.write("src/retry.py", "RETRIES = 2\n")
    site.page("guide", "# Guide\n")
    site.configure(
        "watch: [src]\n",
        backend={"command": [sys.executable, "-c", code]},
        generate="stale",
        rules=[{"match": "guide.md", "sources": ["src/*.py"], "brief": "Say how."}],
    )
    with serving(site) as preview:
        before = site.stored()
        site.write("next.py", "RETRIES = 30\n").replace(source)
        # The first rebuild writes records, which starts another. That one has nothing to write.
        preview.wait_until(lambda: preview.count(REBUILT) >= 2)
        written = {path: path.stat().st_mtime_ns for path in site.stored()}
        rebuilt = preview.count(REBUILT)
        (site.root / "src" / "trigger").touch()
        preview.wait_until(lambda: preview.count(REBUILT) > rebuilt)
        assert site.stored() != before
        assert {path: path.stat().st_mtime_ns for path in site.stored()} == written
    assert len(list(calls.iterdir())) == 6


def measure(site, server, sources):
    facts = {"Set `RETRIES` to the number of attempts.": "RETRIES ="}
    server.respond = measuring(RETRY.format(n=3), facts)
    site.configure(backend=server.backend(), rules=[{"match": "guide.md", "sources": sources}])
    result = site.cli("measure")
    assert result.code == 0, result.output


@pytest.mark.parametrize("sources", ["auto", "src/*.py"])
def test_an_edit_to_a_source_makes_its_badge_stale(mkdocs_project, server, sources):
    site = mkdocs_project
    source = site.write("src/retry.py", "RETRIES = 2\n")
    site.page("guide", "# Retries\n\nSet `RETRIES` to the number of attempts.\n")
    with serving(site) as preview:
        # Sources that only a later build learns of are watched too.
        measure(site, server, sources)
        preview.wait_until(lambda: preview.badges("guide") == ["model-draft"])
        assert STALE not in preview.html("guide")
        source.write_text("RETRIES = 30\n")
        preview.wait_until(lambda: STALE in preview.html("guide"))
        source.write_text("RETRIES = 2\n")
        preview.wait_until(lambda: STALE not in preview.html("guide"))


def test_only_new_content_in_a_source_counts_as_a_change(tmp_path):
    path = tmp_path / "retry.py"
    path.write_text("RETRIES = 2\n")
    source = WatchedFile(path)
    (tmp_path / "retry.pyc").write_text("Junk")
    path.unlink()
    path.write_text("RETRIES = 2\n")
    assert not source.has_changed()
    path.unlink()
    assert source.has_changed() and not source.has_changed()
    path.write_text("RETRIES = 3\n")
    assert source.has_changed() and not source.has_changed()


def test_a_preview_does_not_list_draft_pages_in_the_overview(mkdocs_project):
    site = mkdocs_project
    site.configure("draft_docs: wip.md\n")
    site.page("wip", "# Unfinished\n")
    site.page("status", "# Status\n\n<!-- stability-overview -->\n")
    with serving(site) as preview:
        assert preview.badges("wip") == ["unmeasured"]
        assert "guide/#guide" in preview.html("status")
        assert "#unfinished" not in preview.html("status")
