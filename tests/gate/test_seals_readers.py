"""A seal follows what readers get: all of that, and nothing that only the build makes."""

import hashlib
import time
from datetime import date

import pytest

from tests.support.history import git
from tests.support.sites import Project

SEALED = [{"match": "terms*", "sealed": True}]
KEPT, LAST = "Refunds take 30 days.", "Closing an account deletes its files."
MARKDOWN_EXTENSIONS = "markdown_extensions: [attr_list, md_in_html, footnotes]\n"
CONFIGS = {
    "mkdocs": MARKDOWN_EXTENSIONS,
    "rst": "extensions += ['sphinx.ext.ifconfig']\n",
    "myst": "extensions += ['sphinx.ext.ifconfig']\nmyst_enable_extensions = ['substitution']\n",
}
SVG = b"<svg>\n<text>5 euros</text>\n</svg>\n"


class Sealed(Project):
    """A project whose page `terms` is sealed. Its body is written as the host takes it."""

    def __init__(self, root, host, body, config=""):
        super().__init__(root, host)
        self.set_config(config)
        self.set_body(body)

    def set_config(self, config):
        self.configure(extra=CONFIGS[self.host] + config, rules=SEALED)

    def set_body(self, body):
        title = "Terms\n=====" if self.host == "rst" else "# Terms"
        self.write(self.path("terms"), f"{title}\n\n{body}\n")

    def with_macros(self):
        if self.host == "mkdocs":
            pytest.importorskip("mkdocs_macros")
            config = self.root / "mkdocs.yml"
            config.write_text(config.read_text().replace("- search", "- macros"))
        return self

    def approved(self):
        self.decide("approve", "terms")
        assert self.broken() == []
        return self

    def broken(self):
        findings = self.check()["findings"]
        assert {finding["code"] for finding in findings} <= {"seal-broken"}
        return [finding["section"] for finding in findings]


def raw(html):
    return f".. raw:: html\n\n   {html}\n\n"


IN_MARKDOWN = (
    "<span hidden>{}</span>",
    '<div style="DISPLAY : none">\n\n{}\n\n</div>',
    '<span style="font-size:0px">{}</span>',
    '<span class="visually-hidden">{}</span>',
    "<template>{}</template>",
    "<!-- {} -->",
    "<style>p + p {{ display: none }}</style>\n\n{}",
)
HIDDEN = [
    *((host, way) for host in ("mkdocs", "myst") for way in IN_MARKDOWN),
    ("mkdocs", "{}\n{{ hidden }}"),
    ("myst", "```{{only}} internal\n{}\n```"),
    ("myst", "```{{ifconfig}} False\n{}\n```"),
    ("myst", "% {}"),
    ("rst", ".. only:: internal\n\n   {}"),
    ("rst", ".. ifconfig:: False\n\n   {}"),
    ("rst", ".. rst-class:: hidden\n\n{}"),
    ("rst", ".. {}"),
    ("rst", raw("<div hidden>") + "{}\n\n" + raw("</div>")),
    ("rst", raw("<!--") + "{}\n\n" + raw("-->")),
]


@pytest.mark.parametrize(("host", "way"), HIDDEN)
def test_hiding_a_sentence_breaks_a_seal(tmp_path, host, way):
    site = Sealed(tmp_path, host, f"{KEPT}\n\n{LAST}").approved()
    site.set_body(f"{KEPT}\n\n{way.format(LAST)}")
    assert site.broken() == ["terms"]


@pytest.mark.parametrize(
    ("host", "opening", "closing"),
    [
        ("mkdocs", "<div hidden markdown>", "</div>"),
        ("myst", "<div hidden>", "</div>"),
        ("rst", raw("<div hidden>"), raw("</div>")),
    ],
)
def test_a_section_that_is_hidden_from_its_neighbours(tmp_path, host, opening, closing):
    site = Project(tmp_path, host)
    site.configure(extra=CONFIGS[host])
    fees = "## Fees\n<!-- stability: {{sealed: true}} -->\n\nNone."
    page = "# Terms\n\n{}\n\n" + fees + "\n\n## Parts\n\n{}\n"
    site.page("terms", page.format("", ""))
    site.decide("approve", "terms", "fees")
    site.page("terms", page.format(opening, closing))
    assert [finding["section"] for finding in site.check()["findings"]] == ["fees"]


SWITCH = "shown = {}\ndef setup(app): app.add_config_value('shown', False, 'env')"


@pytest.mark.parametrize(
    ("directive", "before", "after"),
    [
        ("only:: shown", "tags.add('shown')", ""),
        ("ifconfig:: shown", SWITCH.format(True), SWITCH.format(False)),
    ],
)
def test_conf_py_cannot_hide_a_sentence(tmp_path, directive, before, after):
    site = Sealed(tmp_path, "rst", f".. {directive}\n\n   {LAST}", before).approved()
    site.set_config(f"{before}\nproject = 'Depot'")
    assert site.broken() == []
    site.set_config(after)
    assert site.broken() == ["terms"]


def test_the_builder_and_its_tags_break_no_seal(tmp_path):
    site = Sealed(tmp_path, "rst", f".. only:: html and not internal\n\n   {LAST}").approved()
    assert site.build("-b", "text", "-t", "internal").code == 0


IMAGES = [
    ("mkdocs", "![Fees](img/our%20fees.svg)"),
    ("mkdocs", '<figure><img src="../img/our%20fees.svg?v=1"></figure>'),
    ("mkdocs", '<picture><source srcset="/img/our%20fees.svg 2x"></picture>'),
    ("myst", "![Fees](img/fees.svg)"),
    ("myst", '<img src="img/our%20fees.svg">'),
    ("rst", ".. figure:: /img/our\\ fees.*\n\n   Fees."),
    ("rst", "See |fees|.\n\n.. |fees| image:: img/our\\ fees.svg"),
]


@pytest.mark.parametrize(("host", "body"), IMAGES)
def test_a_seal_covers_an_images_bytes_however_git_checks_them_out(tmp_path, host, body):
    site = Sealed(tmp_path, host, body)
    image = site.write("docs/img/our fees.svg" if "our" in body else "docs/img/fees.svg", "")
    image.write_bytes(SVG)
    site.approved()
    oid = hashlib.sha256(SVG).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(SVG)}\n"
    for content, broken in [
        (SVG.replace(b"\n", b"\r\n"), []),
        (pointer.encode(), []),
        (SVG.replace(b"5", b"50"), ["terms"]),
    ]:
        image.write_bytes(content)
        assert site.broken() == broken


def test_zensical_finds_the_image_too(tmp_path):
    pytest.importorskip("zensical")
    site = Sealed(tmp_path, "mkdocs", "![Fees](fees.svg)")
    (tmp_path / "mkdocs.yml").unlink()
    extension = "[project.markdown_extensions.draft_stability]\ngit = false\n"
    rules = 'rules = [{match = "terms*", sealed = true}]'
    site.write("zensical.toml", f'[project]\nsite_name = "Depot"\n{extension}{rules}')
    site.write("docs/fees.svg", "<svg>5</svg>")
    site.approved().write("docs/fees.svg", "<svg>50</svg>")
    assert site.broken() == ["terms"]


def test_an_image_that_git_ignores_is_the_builds(tmp_path):
    site = Sealed(tmp_path, "mkdocs", "![Load](plots/load.svg)")
    git(tmp_path, "init")
    site.write(".gitignore", "plots/\n")
    site.write("docs/plots/load.svg", "<svg>1</svg>")
    site.approved().write("docs/plots/load.svg", "<svg>2</svg>")
    assert site.broken() == []


NOW = "import os, time\nnow = time.gmtime(int(os.environ['SOURCE_DATE_EPOCH']))\n"
MACRO = (
    "import os, datetime\ndef define_env(env):\n"
    "    stamp = int(os.environ['SOURCE_DATE_EPOCH'])\n"
    "    env.variables.built = datetime.datetime.fromtimestamp(stamp, datetime.timezone.utc)\n"
)
DATES = [
    ("rst", "Printed on |today|.", ""),
    ("rst", "Gedruckt am |today|.", "language = 'de'\ntoday_fmt = '%A, %d. %B'"),
    (
        "rst",
        "Printed on |d|.",
        NOW + "rst_epilog = time.strftime('.. |d| replace:: %d/%m/%Y', now)",
    ),
    ("myst", "Printed on {sub-ref}`today`.", ""),
    ("myst", "On {{ d }}.", NOW + "myst_substitutions = {'d': time.strftime('%B %d, %Y', now)}"),
    ("mkdocs", "Printed on {{ built }}. © {{ built.year }}", ""),
    ("mkdocs", "Printed on {{ built.strftime('%a %d %b %Y, %H:%M') }}.", ""),
]


@pytest.mark.parametrize(("host", "body", "config"), DATES)
def test_the_date_of_the_build_is_no_change(tmp_path, monkeypatch, host, body, config):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    site = Sealed(tmp_path, host, body, config).with_macros()
    site.write("main.py", MACRO)
    site.approved()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1740001234")
    assert site.broken() == []


def test_the_date_directive(tmp_path, monkeypatch):
    site = Sealed(tmp_path, "rst", "Printed at |t|.\n\n.. |t| date:: %H.%M").approved()
    strftime = time.strftime
    monkeypatch.setattr(time, "strftime", lambda form, *at: strftime(form, *at or [time.gmtime(9)]))
    assert site.broken() == []


def test_a_date_that_an_author_wrote_on_that_day_stays_theirs(either_project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    site = Sealed(either_project.root, either_project.host, "In force from **2023-11-14**.")
    site.approved()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1740001234")
    assert site.broken() == []
    site.set_body(f"In force from **{date.today()}**.")
    assert site.broken() == ["terms"]


@pytest.mark.parametrize(
    ("host", "body", "config"),
    [
        ("rst", "For Depot |release|.", "release = '{}'"),
        ("rst", "For Depot |version|.", "release = '{}.5'\nversion = release[:3]"),
        ("rst", "Of |today|.", "today = 'edition {}'"),
        ("myst", "For Depot {{ v }}.", "myst_substitutions = {{'v': '{}'}}"),
        ("mkdocs", "For Depot {{ v }}.", "extra: {{v: '{}'}}"),
    ],
)
def test_a_value_that_an_author_sets_in_the_config_is_a_change(tmp_path, host, body, config):
    def site_with(value):
        site = Sealed(tmp_path, host, body, config.format(value))
        return site.with_macros()

    site_with("1.0").approved()
    assert site_with("2.0").broken() == ["terms"]


def test_a_computed_version_is_no_change(tmp_path, monkeypatch):
    monkeypatch.setenv("DEPOT", "1.0")
    config = "import os\nrelease = os.environ['DEPOT']"
    body = "For Depot |release| only. Since 1.0, the fee is ``1.0``."
    site = Sealed(tmp_path, "rst", body, config)
    site.approved()
    monkeypatch.setenv("DEPOT", "1.1.dev3+g1f2e")
    assert site.broken() == []


NUMBERS_HEADINGS = """
import itertools, re
def on_page_markdown(markdown, **_):
    count = itertools.count(1)
    numbered = re.sub(r"(?m)^## ", lambda _: f"## 1.{next(count)} ", markdown)
    return numbered.replace("(#fees)", f"(#1{next(count) - 1}-fees)")
"""
NUMBERED = {
    "mkdocs": ("hooks: [numbering.py]\n", "", "[Fees](#fees)[^{0}]\n\n[^{0}]: A note."),
    "rst": ("numfig = True", ".. sectnum::", "Fees [#{0}]_\n\n.. [#{0}] A note."),
    "myst": ("", "```{sectnum}\n```", "Fees[^{0}]\n\n[^{0}]: A note."),
}


def test_the_numbers_of_headings_and_footnotes_are_no_change(project):
    config, directive, note = NUMBERED[project.host]
    project.configure(extra=CONFIGS[project.host] + config)
    project.write("numbering.py", NUMBERS_HEADINGS)
    page = f"# Terms\n\n{directive}\n\n", "## Fees\n<!-- stability: {sealed: true} -->\n\n"

    def write(above):
        project.page("terms", f"{page[0]}{above}{page[1]}{note.format('own')}\n")

    write("")
    project.decide("approve", "terms", "fees")
    write(f"## Damage\n\n{note.format('other')}\n\n")
    result = project.check()
    assert result["findings"] == result["notices"] == []


def test_a_number_that_an_author_wrote_in_a_heading_is_a_change(tmp_path):
    site = Sealed(tmp_path, "mkdocs", f"## 30 days\n\n{KEPT}\n\n## Days\n\n## days").approved()
    site.set_body(f"## 14 days\n\n{KEPT}\n\n## Days\n\n## days")
    assert site.broken() == ["14-days"]


def test_an_icon_counts_by_its_name(tmp_path):
    pytest.importorskip("pymdownx")
    site = Sealed(tmp_path, "mkdocs", ":warning: Glass breaks.")

    def serve_from(address):
        emoji = f"{{pymdownx.emoji: {{options: {{image_path: '{address}'}}}}}}"
        site.configure(extra=f"markdown_extensions: [{emoji}]", rules=SEALED)

    serve_from("https://example.com/14/")
    site.approved()
    serve_from("https://example.com/15/")
    assert site.broken() == []
    assert site.build().code == 0
    assert "data-stability-icon" not in "".join(site.published().values())
    site.set_body(":smile: Glass breaks.")
    assert site.broken() == ["terms"]


@pytest.mark.parametrize(
    ("before", "after", "config", "broken"),
    [
        (":pep:`8`", ":pep:`8`", "pep_base_url = 'https://example.com/'", []),
        (":kbd:`Ctrl+C`", ":kbd:`Ctrl`\\ +\\ :kbd:`C`", "", []),
        (".. versionadded:: 2.0", ".. versionadded:: 2.0", "language = 'de'", []),
        (":pep:`8`", ":pep:`9`", "", ["terms"]),
        (":rfc:`2324#section-2`", ":rfc:`2324#section-3`", "", ["terms"]),
        (":pep:`the rule <8>`", ":pep:`no rule <8>`", "", ["terms"]),
        (":kbd:`Ctrl+C`", ":kbd:`Ctrl+D`", "", ["terms"]),
        (".. versionadded:: 2.0", ".. versionadded:: 3.0", "", ["terms"]),
    ],
)
def test_sphinxs_own_wording_counts_as_it_was_typed(tmp_path, before, after, config, broken):
    site = Sealed(tmp_path, "rst", before).approved()
    site.set_body(after)
    if config.startswith("pep_base_url"):
        site.write("docs/docutils.conf", "[general]\npep_base_url: https://example.com/\n")
    else:
        site.set_config(config)
    assert site.broken() == broken
