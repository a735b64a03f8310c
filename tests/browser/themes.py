"""One site that shows every kind of mark, built in each theme and served from loopback."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import yaml

from tests.support.drafts import BY_A_PERSON, NEARLY_SETTLED, SETTLED, UNSETTLED
from tests.support.marks import contradict
from tests.support.pages import SETUP, page_of
from tests.support.sites import Project, run_module

# Web fonts and highlight.js are the themes' own outside requests. With them off, any is ours.
MKDOCS_THEMES = {
    "material": {
        "name": "material",
        "font": False,
        "features": ["navigation.instant", "search.highlight"],
    },
    "mkdocs": {"name": "mkdocs", "highlightjs": False},
    "readthedocs": {"name": "readthedocs", "highlightjs": False},
    "zensical": {"font": False},
}
SPHINX_THEMES = ("furo", "alabaster", "sphinx_rtd_theme", "pydata_sphinx_theme")
THEMES = (*MKDOCS_THEMES, *SPHINX_THEMES)

_SLATE = "document.body.dataset.mdColorScheme = 'slate'"
# What each theme's own switch does.
DARK = {
    "material": _SLATE,
    "zensical": _SLATE,
    "mkdocs": "document.documentElement.dataset.bsTheme = 'dark'",
    "furo": "document.body.dataset.theme = 'dark'",
    "pydata_sphinx_theme": "document.documentElement.dataset.theme = 'dark'",
}

LONG_CONTACT = "https://example.org/" + "documentationmaintainers" * 5
GUIDE = page_of(
    ("Install", SETUP),
    ("Limits", "Keep files small."),
    ("Retry", f'<!-- stability: {{contact: "{LONG_CONTACT}"}} -->\n\n{BY_A_PERSON}'),
    ("Changes", "<!-- stability: {exempt: true} -->\n\nNothing yet."),
    ("Notes", "### More notes\n\n<!-- stability: {written_by: model} -->\n\nNothing yet."),
    ("Quota", "There is no quota."),
)
HEADINGS = 8
TABLE = (
    '<table><tr><td><h2 id="a">A</h2>x</td>'
    f"<td>{'This cell takes all the room that it can get. ' * 12}</td></tr></table>"
)
LAYOUTS = (
    "display:flex",
    "display:flex;flex-direction:column;align-items:center",
    "display:grid;grid-template-columns:3em 1fr 3em",
)
LAID_OUT = "".join(
    f'<div class="laid-out" style="{style}"><span>A</span><h2>Title</h2><span>B</span></div>'
    for style in LAYOUTS
)


def build(theme, folder, address):
    """Build the site into `folder`, which is served at `address`."""
    site = Project(folder.with_suffix(".source"), "mkdocs" if theme in MKDOCS_THEMES else "rst")
    marker = "<!-- stability-overview -->" if site.host == "mkdocs" else ".. stability-overview::"
    site.page("overview", f"# Overview\n\n{marker}\n")
    site.page("guide", GUIDE)
    for name, markup in (("table", TABLE), ("layouts", LAID_OUT)):
        raw = markup if site.host == "mkdocs" else f".. raw:: html\n\n   {markup}"
        site.page(name, f"# {name.title()}\n\n{raw}\n")
    source = "source.txt" if site.host == "mkdocs" else "../source.txt"
    site.write("source.txt", "As measured.")
    options = {"require_approval": True, "rules": [{"match": "guide.*", "sources": [source]}]}
    site.configure(**options)
    drafts = {"Install": SETTLED, "Limits": NEARLY_SETTLED, "Retry": UNSETTLED, "Quota": SETTLED}
    site.measured("guide", drafts, "--scorer", "shingle")
    contradict(site, "guide", "quota", "There is no quota.")
    site.write("source.txt", "Changed since, which makes the verdicts stale.")
    result = _run_host(site, theme, address, options)
    assert result.code == 0, result.output
    shutil.move(site.out, folder)


def _run_host(site, theme, address, options):
    if theme in SPHINX_THEMES:
        site.configure(f"html_theme = {theme!r}", **options)
        return site.build("-b", "dirhtml", strict=False)
    config = {"site_url": address, "theme": dict(MKDOCS_THEMES[theme])}
    if theme in ("material", "zensical"):
        config["theme"]["palette"] = [{"scheme": "default"}, {"scheme": "slate"}]
    if theme != "zensical":
        site.configure(yaml.safe_dump(config), **options)
        return site.build(strict=False)
    extension = {"draft_stability": {**site.defaults, **options}}
    config |= {"site_name": "Test", "markdown_extensions": [extension]}
    site.write("mkdocs.yml", yaml.safe_dump(config))
    return run_module("zensical", "build", cwd=site.root)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
