"""A build leaves its process as it found it, and the private parts that we use are still there."""

import json

import pytest

from draft_stability.hosts.apart import load_afresh
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import load_site
from draft_stability.util.files import FileError

AUTODOC = ["sphinx.ext.autodoc"]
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


def test_a_fresh_load_sees_a_docstring_that_has_changed(sphinx_project):
    site = sphinx_project
    site.configure(f"import sys; sys.path += [{str(site.docs)!r}]; extensions += {AUTODOC}")
    site.write("docs/guide.rst", "Guide\n=====\n\n.. automodule:: parcels\n")
    for text in ("Parcels go by road.", "Parcels go by air."):
        site.write("docs/parcels.py", f'"""{text}"""\n')
        page = load_afresh(site.docs / "conf.py", Request()).pages["guide.rst"]
        assert [block.text for block in page.sections[0].blocks] == [text]


def test_a_reader_that_dies_is_an_error(mkdocs_project):
    site = mkdocs_project
    site.write("quit.py", "import os\nos.write(1, b'Out of memory')\nos._exit(3)\n")
    site.configure("hooks: [quit.py]\n")
    with pytest.raises(FileError, match=r"reading it failed \(3\). Out of memory"):
        load_afresh(site.root / "mkdocs.yml", Request())


def test_only_the_named_page_is_read_and_other_plugins_clean_up(either_project):
    site, log = either_project, either_project.root / "log"
    hook = f"def on_build_error(*_, **__): open({str(log)!r}, 'w').close()\n"
    site.write("hook.py", hook)
    setup = "def setup(app): app.connect('build-finished', on_build_error)"
    site.configure("hooks: [hook.py]\n" if site.host == "mkdocs" else hook + setup)
    request = Request(frozenset({site.root / site.path("guide")}))
    assert list(load_site(site.root, request).pages) == [f"guide{site.suffix}"]
    assert log.exists()


def with_plugin(site, plugin, extra=None):
    config = {"site_name": "Test", "plugins": [plugin, {"stability": {"git": False}}]}
    site.write("mkdocs.yml", json.dumps(config | (extra or {})))
    return load_site(site.root)


def test_gen_files_says_where_a_page_is_edited(mkdocs_project):
    pytest.importorskip("mkdocs_gen_files")
    script = (
        "import mkdocs_gen_files as files\n"
        "with files.open('made.md', 'w') as page: page.write('# Made')\n"
        "files.set_edit_path('made.md', '../make.py')\n"
    )
    path = mkdocs_project.write("make.py", script)
    site = with_plugin(mkdocs_project, {"gen-files": {"scripts": ["make.py"]}})
    assert path in site.pages["made.md"].files


def test_monorepo_says_where_its_sub_sites_are(mkdocs_project):
    pytest.importorskip("mkdocs_monorepo_plugin")
    mkdocs_project.write("api/mkdocs.yml", "site_name: api\nnav: [index.md]\n")
    path = mkdocs_project.write("api/docs/index.md", "# API\n")
    site = with_plugin(mkdocs_project, "monorepo", {"nav": [{"API": "!include api/mkdocs.yml"}]})
    assert site.pages["api/index.md"].path == path


@pytest.mark.parametrize("name", ["macros", "gen-files", "monorepo", "mkdocstrings"])
def test_a_plugin_that_is_disabled_is_not_asked(mkdocs_project, name):
    if name not in pytest.importorskip("mkdocs.plugins").get_plugins():
        pytest.skip(f"needs {name}")
    assert "guide.md" in with_plugin(mkdocs_project, {name: {"enabled": False}}).pages
