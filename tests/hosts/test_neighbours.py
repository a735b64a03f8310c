"""MkDocs beside other plugins and extensions, and ProperDocs in its place."""

import re
from importlib.util import find_spec

import pytest

from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import load_site
from tests.support.drafts import INSTALL, PARAGRAPH, SETTLED, TERMS, UNSETTLED
from tests.support.history import Story
from tests.support.pages import guide, with_guide
from tests.support.sites import run_module

RULE = "rules: [{match: 'terms*', owner: human}]"
SNIPPETS = "markdown_extensions: [{pymdownx.snippets: {%s}}]"


def needs(*modules):
    if missing := [name for name in modules if not find_spec(name)]:
        pytest.skip(f"needs {missing[0]}")


def configure(project, plugins="search", extra="", options="git: false"):
    text = f"site_name: Test\nplugins: [{plugins}, stability: {{{options}}}]\n{extra}\n"
    return project.write("mkdocs.yml", text)


def badges(html):
    return re.findall(r'data-verdict="(.+?)"', html)


WAYS_IN = {
    "snippet": ("pymdownx", "search", SNIPPETS % "", '--8<-- "parts/terms.txt:1:9"'),
    "appended": ("pymdownx", "search", SNIPPETS % "auto_append: [parts/terms.txt]", ""),
    "relative": (
        "pymdownx",
        "search",
        SNIPPETS % "base_path: [!relative '', parts]",
        "--8<--\nterms.txt\n--8<--",
    ),
    "macros": ("mkdocs_macros", "macros: {include_dir: parts}", "", "{% include 'terms.txt' %}"),
    "docstring": (
        "mkdocstrings",
        "mkdocstrings: {handlers: {python: {paths: [src]}}}",
        "",
        "::: parcels",
    ),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_model_text_cannot_hide_in_another_file(story, way):
    module, plugins, extra, directive = WAYS_IN[way]
    needs(module)
    site = story.project
    configure(site, plugins, extra, RULE)
    site.write("src/parcels/__init__.py", 'from parcels._impl import claim\n__all__ = ["claim"]\n')

    def write(text):
        if way == "docstring":
            site.write("src/parcels/_impl.py", f'def claim():\n    """{text}"""\n')
        else:
            site.write("parts/terms.txt", f"{text}\n")

    write(TERMS)
    story.write(directive)
    site.measured("guide", {"Guide": SETTLED})
    story.person()
    write(f"{TERMS.replace('30', '60')} {PARAGRAPH}")
    story.agent()
    write(f"{TERMS.replace('30', '60')} {PARAGRAPH} {INSTALL}")
    story.person()
    result = site.build()
    assert result.code != 0
    assert all(text in result.output for text in ("60 days", "Damaged goods", "Unpack the"))
    assert "postage" not in result.output
    assert way == "docstring" or "parts/terms.txt:1" in result.output
    assert badges(site.html("terms")) == ["human"] * (1 + (way == "docstring"))


def test_check_finds_the_snippets_of_a_site_that_is_built_from_the_root(tmp_path):
    needs("pymdownx")
    story = Story(tmp_path / "website")
    configure(story.project, extra=SNIPPETS % "", options=RULE)
    story.root = tmp_path
    story.person('--8<-- "terms.txt"')
    (tmp_path / "terms.txt").write_text(TERMS)
    story.agent()
    assert story.project.codes() == ["model-text"]


def test_each_language_has_its_own_badges_and_findings(mkdocs_project):
    needs("mkdocs_static_i18n")
    site = with_guide(mkdocs_project)
    languages = "[{locale: en, name: en, default: true}, {locale: fr, name: fr}]"
    options = "git: false, rules: [{match: '*.fr.md', owner: human}]"
    configure(site, f"search, i18n: {{languages: {languages}}}", options=options)
    site.page("guide.fr", "# Guide\n\nBonjour.\n")
    site.page("index", "# Home\n\n<!-- stability-overview -->\n")
    result = site.build()
    assert result.code == 0, result.output
    assert badges(site.html("guide")) == ["unmeasured", "model-draft", "human"]
    assert badges(site.html("fr/guide")) == ["human"]
    assert 'href="guide/#guide"' in site.html("fr")
    stylesheet = re.search(r'href="([^"]*draft-stability.css)"', site.html("fr"))[1]
    assert (site.out / "fr" / stylesheet).is_file()
    site.page("guide.fr", f"# Guide\n\n{INSTALL}\n")
    result = site.build("-q")
    assert result.code != 0 and "guide.fr.md:3" in result.output
    assert site.codes() == site.codes("docs/guide.fr.md") == ["model-text"]
    site.write("docs/later.fr.md", "# Plus tard\n")
    for name in ("guide.md", "later.fr.md"):
        assert name in load_site(site.root, Request(frozenset({site.docs / name}))).pages
    assert list(load_site(site.root, Request(frozenset({site.docs / "guide.md"}))).pages) == [
        "guide.md"
    ]


def test_a_blog_index_is_not_accused_of_its_excerpts(mkdocs_project):
    needs("material")
    site = with_guide(mkdocs_project)
    globs = ("index.md", "archive/*", "category/*", "posts/own.md")
    rules = [{"match": f"blog/{glob}", "owner": "human"} for glob in globs]
    configure(site, "search, blog", "theme: material", f"git: false, rules: {rules}")
    post = "---\ndate: 2024-01-0{}\ncategories: [News]\n---\n# {}\n{}\n\n<!-- more -->\n\n## More\n"
    site.page("blog/index", "# Blog\n")
    site.page("blog/posts/free", post.format(1, "Free", INSTALL))
    site.page("blog/posts/own", post.format(2, "Own", "<!-- stability: {brief: Secret} -->\n\nHi."))
    result = site.build()
    assert result.code == 0, result.output
    assert badges(site.html("blog")) == ["human"]
    assert badges(site.html("blog/2024/01/02/own")) == ["human", "human"]
    assert not [name for name, text in site.published().items() if "Secret" in text]
    site.page("blog/posts/own", post.format(2, "Own", UNSETTLED[0]))
    assert [found["path"] for found in site.check()["findings"]] == ["docs/blog/posts/own.md"]


def test_links_hold_under_a_sub_path_without_directory_urls(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.configure("site_url: https://example.com/a/b/\nuse_directory_urls: false\n")
    site.page("more/status", "# Status\n\n<!-- stability-overview -->\n")
    assert site.build().code == 0
    files = site.published()
    assert 'href="../guide.html#retry"' in files["more/status.html"]
    assert 'href="../assets/draft-stability.css"' in files["more/status.html"]
    assert 'href="/a/b/assets/draft-stability.css"' in files["404.html"]


def test_properdocs_builds_and_the_command_line_reads_its_config(mkdocs_project):
    needs("properdocs", "material")
    site = with_guide(mkdocs_project)
    hook = "def on_config(config): assert type(config).__module__.startswith('properdocs')\n"
    site.write("hook.py", hook)
    config = configure(site, extra="theme: material\nhooks: [hook.py]")
    config.rename(site.root / "properdocs.yml")
    site.write("mkdocs.yml", "site_name: Left behind\n")
    result = run_module("properdocs", "build", "--strict", cwd=site.root)
    assert result.code == 0, result.output
    assert badges(site.html("guide")) == ["unmeasured", "model-draft", "human"]
    site.page("guide", guide(retry=UNSETTLED[0]))
    for words in ("properdocs build --strict", "properdocs build -sq", "draft_stability check"):
        result = run_module(*words.split(), cwd=site.root)
        assert result.code == 1, result.output
        assert "docs/guide.md:9" in result.output and "Traceback" not in result.output


def test_the_command_finds_a_module_beside_the_config(mkdocs_project):
    mkdocs_project.write("own_tools.py", "def slug(text, separator): return 'same'")
    extension = "markdown_extensions: [toc: {slugify: !!python/name:own_tools.slug }]"
    mkdocs_project.configure(extension)
    assert mkdocs_project.codes() == []
