"""Zensical, through the Markdown extension, with `check` as its gate."""

import json
import os
import re

import pytest

from tests.support.drafts import INSTALL, PARAGRAPH, SETTLED, TERMS, UNSETTLED
from tests.support.guarded import Agent
from tests.support.history import Story
from tests.support.pages import comment_record, guide, page_of, with_guide
from tests.support.sites import run_module

pytest.importorskip("zensical")

RULES = [{"match": "terms*", "owner": "human"}]
PIN = "<!-- stability: {owner: human, brief: Confidential} -->"
WITHOUT_MKDOCS = "import sys\nsys.modules['mkdocs'] = None\n"


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def configure(site, name="zensical.toml", options=None, ours=True, **settings):
    extensions = {"draft_stability": options or {"git": False}} if ours else {}
    extensions |= {"toc": {"permalink": True}, "pymdownx.snippets": {}}
    config = {"site_name": "Test", "markdown_extensions": extensions, **settings}
    (site.root / "mkdocs.yml").unlink(missing_ok=True)
    lines = ["[project]", *(f"{key} = {as_toml(value)}" for key, value in config.items())]
    site.write(name, "\n".join(lines) if name.endswith(".toml") else json.dumps(config))


def build(site, *flags, code=0, env=None):
    result = run_module("zensical", "build", *flags, cwd=site.root, env=env)
    assert result.code == code, result.output
    return result


def badges(site, page):
    return re.findall(r'class="stability-badge" data-verdict="(.+?)"', site.html(page))


@pytest.mark.parametrize("name", ["zensical.toml", "mkdocs.yml"])
def test_what_a_build_publishes(mkdocs_project, name):
    site = with_guide(mkdocs_project)
    site.page("terms", f"# Terms\n{PIN}\n\nText.\n")
    site.page("old", page_of(("Limits", "Text.")))
    site.write("docs/old.record.md", comment_record("Limits: stability=0.2 verdict=HUMAN"))
    site.page("more/all of it", "# Status\n\n<!-- stability-overview -->\n")
    site.page("blog/index", "# Blog\n")
    site.page("blog/posts/news", "---\ndate: 2024-01-01\n---\n# News\n\nText.\n")
    site.page("blog/posts/soon", "---\ndate: 2024-01-01\ndraft: true\n---\n# Unannounced\n")
    for hidden in ("private/plan", "wip", "templates/part"):
        site.page(hidden, "# Unannounced\n")
    settings = {"exclude_docs": "private/", "draft_docs": "wip.md", "plugins": ["search", "blog"]}
    configure(site, name, watch=["docs"], **settings)
    site.write("blocked/sitecustomize.py", WITHOUT_MKDOCS)
    env = {"PYTHONPATH": str(site.root / "blocked")}

    assert "Add old.record.md to `exclude_docs`" in build(site, env=env).output
    assert badges(site, "guide") == ["unmeasured", "model-draft", "human"]
    assert badges(site, "terms") == ["human"]
    assert badges(site, "old") == ["unmeasured", "human"]
    files = site.published()
    for text in files.values():
        assert not re.search("Confidential|spool|stability=0|Unannounced", text)
    links = re.findall(r'<li><a href="([^"]*?)#', site.html("more/all of it"))
    assert "../../guide/" in links
    for link in links:
        assert (site.out / "more/all of it" / link.replace("%20", " ") / "index.html").is_file()
    assert run_module("draft_stability", "check", cwd=site.root, env=env).code == 0

    configure(site, name, ours=False, **settings)
    build(site)
    assert site.published()["search.json"] == files["search.json"]


def test_a_watched_record_refreshes_its_page(mkdocs_project):
    site = with_guide(mkdocs_project)
    configure(site)
    assert "to `watch`" in build(site).output
    site.page("index", "# Home\n\n<!-- stability-overview -->\n")
    configure(site, watch=["docs/.stability"], use_directory_urls=False)
    assert "to `watch`" not in build(site).output
    assert re.search(r'href="(\./)?guide.html#retry"', site.html("index"))
    site.measured("guide", {"Install": UNSETTLED})
    # Zensical compares whole seconds.
    os.utime(site.record("guide"), (0, site.record("guide").stat().st_mtime + 2))
    build(site)
    assert site.published()["guide.html"].count('badge" data-verdict="human"') == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"options": {"gti": False}}, "Did you mean 'git'?"),
        ({"exclude_docs": "!.*"}, "would publish records and drafts"),
    ],
)
def test_a_bad_config_is_refused_in_plain_words(mkdocs_project, settings, message):
    site = with_guide(mkdocs_project)
    configure(site, **settings)
    # Zensical shows an extension's error only as a traceback.
    assert message in build(site, code=1).output
    result = site.cli("check")
    assert message in result.output and 'File "' not in result.output


def test_check_agrees_with_mkdocs_and_compares_with_a_base(tmp_path):
    story = Story(tmp_path / "project")
    site = with_guide(story.project)
    extra = "markdown_extensions: [pymdownx.snippets]"
    site.configure(extra, rules=RULES)
    site.page("legal", f"---\ntitle: Law\n---\n# Legal\n{PIN}\n\nText.\n")
    site.write("terms.txt", TERMS)
    story.person('--8<-- "terms.txt"')
    site.write("terms.txt", TERMS.replace("30", "60"))
    story.agent()
    site.page("guide", guide(retry=UNSETTLED[0]))
    expected = site.check(), site.cli("status").stdout
    assert len(expected[0]["findings"]) == 2
    configure(site, options={"rules": RULES})
    assert site.check() == expected[0] and site.cli("status").stdout == expected[1]
    base = story.person()
    site.page("legal", "# Legal\n\nText.\n")
    assert len(story.findings("--base", base)) == 3
    assert len(story.findings("--base", f"{base}~")) == 3


def test_docstrings_get_badges_and_are_checked(story):
    pytest.importorskip("mkdocstrings")
    site = story.project
    plugins = {"mkdocstrings": {"handlers": {"python": {"paths": ["src"]}}}}
    configure(site, options={"rules": RULES}, plugins=plugins, watch=["docs"])
    source = 'def claim():\n    """{}"""\n'
    site.write("src/parcels.py", source.format(TERMS))
    site.page("index", "# Home\n\n[Claim][parcels.claim]\n\n<!-- stability-overview -->\n")
    story.write("::: parcels")
    site.measured("guide", {"Guide": SETTLED})
    story.person()
    site.write("src/parcels.py", source.format(f"{TERMS.replace('30', '60')} {PARAGRAPH}"))
    story.agent()
    site.write("src/parcels.py", source.format(f"{TERMS.replace('30', '60')} {INSTALL}"))
    found = " ".join(story.quotes())
    assert "60 days" in found and "Unpack the" in found
    build(site)
    assert badges(site, "terms") == ["human", "human"]
    assert site.html("terms").count(".stability-badge {") == 1
    assert re.search(r'class="autorefs[^>]*href="(\./)?terms/#parcels.claim"', site.html("index"))


def test_without_marks_the_site_is_as_without_the_extension(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.page("terms", f"# Terms\n{PIN}\n\n<h2>Raw</h2>\n\nText.\n")
    site.page("status", "# Status\n\n<!-- stability-overview -->\n")
    configure(site, ours=False)
    build(site)
    without_us = site.published()
    configure(site, options={"git": False, "badges": "none", "banners": "none"})
    build(site, "--clean")
    with_us = site.published()
    assert with_us.keys() == without_us.keys()
    assert [name for name in with_us if with_us[name] != without_us[name]] == ["status/index.html"]
    assert re.search(r"(?s)<style>.*\.stability-overview.*</style>", site.html("status"))


def test_abstracts_in_feeds_and_llms_txt_have_no_marks_or_pins(mkdocs_project):
    site = mkdocs_project
    site.page("guide", f"# Guide\n{PIN}\n\nOpening words.\n\n<!-- stability-overview -->\n")
    plugins = {
        "rss": {"use_git": False},
        "llmstxt": {"full_output": "llms-full.txt", "sections": {"All": ["*.md"]}},
    }
    settings = {"site_url": "https://example.com/", "site_description": "Test", "plugins": plugins}
    configure(site, ours=False, **settings)
    build(site)
    without_us = site.published()
    configure(site, **settings)
    build(site, "--clean")
    files = site.published()
    assert badges(site, "guide") == ["human"]
    assert files["llms-full.txt"] == without_us["llms-full.txt"]
    assert "Opening words" in files["feed_rss_created.xml"]
    assert "stability-mark" not in files["feed_rss_created.xml"]
    assert not [name for name, text in files.items() if "Confidential" in text]


def test_the_overview_follows_the_navigation_and_links_to_raw_headings(mkdocs_project):
    site = mkdocs_project
    site.page("a", "---\ntitle: Fees\n---\n# A\n\n<h2>Raw</h2>\n\nText.\n")
    site.page("b", "# B\n\n## Part\n")
    site.page("index", "# Home\n\n<!-- stability-overview -->\n")
    configure(site, nav=[{"Start": "b.md"}, {"More": ["a.md", "index.md"]}])
    build(site)
    assert re.findall(r'class="stability-page">(.*?)<', site.html("index"))[:2] == ["Start", "Fees"]
    anchor = re.search(r'href="[./]*a/#([^"]+)">Raw<', site.html("index"))[1]
    assert f'id="{anchor}"' in site.html("a")


def test_commands_find_a_config_named_zensical_yml(mkdocs_project):
    site = with_guide(mkdocs_project, retry=UNSETTLED[0])
    configure(site, "zensical.yml", ours=False)
    result = site.cli("check")
    assert result.code == 2 and "add `draft_stability` to `markdown_extensions`" in result.output
    configure(site, "zensical.yml")
    assert site.codes() == ["model-text"]
    build(site, "-f", "zensical.yml")
    assert badges(site, "guide") == ["unmeasured", "model-draft", "human"]


@pytest.mark.parametrize("name", ["zensical.toml", "mkdocs.yml"])
def test_the_hook_refuses_a_looser_config(tmp_path, name):
    story = Story(tmp_path / "project", "mkdocs")
    site, agent = story.project, Agent(story.project)
    configure(site, name, {"rules": RULES})
    story.person(TERMS)
    config = (site.root / name).read_text()
    agent.prompt()
    assert "lose `owner: human`" in agent.write(name, config.replace("terms*", "other*"))
    assert "switched off" in agent.write(name, config.replace("draft_stability", "abbr"))
    assert not agent.write(name, config.replace("Test", "Depot"))
