"""What a build publishes, and what it leaves as it was."""

import re

import pytest
import yaml

from tests.support.drafts import UNSETTLED
from tests.support.pages import guide, with_guide

MARKUP = '<img src=x onerror="f()">'
_OUTLINE = re.compile(r"<title>.*?</title>|<h[1-6].*?</h[1-6]>|<a\b.*?</a>| id=\".*?\"", re.DOTALL)


def test_search_navigation_and_anchors_are_as_without_the_plugin(project):
    def built():
        result = project.build(*() if project.host == "mkdocs" else ("-E",))
        assert result.code == 0, result.output
        files = project.published()
        index = files.get("searchindex.js") or files["search/search_index.json"]
        outlines = [_OUTLINE.findall(project.html(page)) for page in ("index", "guide")]
        # Sphinx lists every extension's version in its index.
        return re.sub(r'"envversion": ?\{.*?\}', "", index), outlines

    with_guide(project, retry="Text.\n\n### 设置\n\nMore.\n\n### Notes\n\nA.\n\n### Notes\n\nB.")
    with_plugin = built()
    assert "stability-badge" in project.html("guide")
    if project.host == "mkdocs":
        project.write("mkdocs.yml", "site_name: Test\n")
    else:
        project.configure(extra="extensions.remove('sphinx_stability')")
    assert built() == with_plugin


def test_no_draft_is_published_and_foreign_text_stays_text(either_project):
    site = with_guide(either_project)
    site.cli("approve", f"{site.path('guide')}#retry", "--by", MARKUP, "--reason", MARKUP)
    record = yaml.safe_load(site.record("guide").read_text())
    record["sections"]["retry"] |= {"why": MARKUP, "cautions": [MARKUP], "divergent": [MARKUP]}
    site.record("guide").write_text(yaml.safe_dump(record))
    unhide = "exclude_docs: '!.stability'" if site.host == "mkdocs" else ""
    site.configure(unhide, rules=[{"match": "guide.*", "contact": MARKUP}])
    before = site.stored()
    result = site.build()
    assert result.code == 0, result.output
    html = site.html("guide")
    assert "<img src=x" not in html
    assert "Approved by &lt;img" in html and "Contact: &lt;img" in html
    for name, text in site.published().items():
        assert ".stability/" not in name and "spool" not in text
    assert site.stored() == before


def test_a_change_to_a_record_alone_refreshes_its_page(either_project):
    site = either_project

    def rebuilt():
        result = site.build(*["--dirty"] * (site.host == "mkdocs"), strict=False)
        assert result.code == 0, result.output
        verdicts = re.findall(r'data-verdict="(.+?)"', site.html("guide"))
        return verdicts[-1], "Model-written" in result.output

    site.page("guide", guide(retry=UNSETTLED[0]))
    assert rebuilt() == ("unmeasured", False)
    site.measured("guide", {"Retry": UNSETTLED})
    assert rebuilt() == ("human", True)
    site.record("guide").unlink()
    assert rebuilt() == ("unmeasured", False)


@pytest.mark.parametrize(("banners", "count"), [("measured", 2), ("none", 0)])
def test_banners_can_be_limited_and_badges_stay(mkdocs_project, banners, count):
    with_guide(mkdocs_project).configure(banners=banners)
    mkdocs_project.build()
    html = mkdocs_project.html("guide")
    assert (html.count('class="stability-banner"'), html.count("data-verdict=")) == (count, 3)
