"""The overview page in each host."""

import re
from html import unescape
from urllib.parse import unquote, urldefrag, urljoin
from xml.etree import ElementTree

import pytest

from draft_stability.hosts import verdicts_only
from draft_stability.hosts.discovery import load_site
from draft_stability.render.overview import MAX_ROWS_AT_ONCE, OverviewRow, folded
from draft_stability.util.files import working_in
from tests.support.drafts import SETTLED
from tests.support.pages import SETUP, guide, page_of, with_guide
from tests.support.sites import Project

COMMENT = "<!-- stability-overview -->"
MARKERS = {"mkdocs": COMMENT, "rst": ".. stability-overview::", "myst": COMMENT}
AWKWARD = page_of(("Notes", "One."), ("Notes", "Two."), ("设置", "Three."), ("a < b & c", "Four."))


def with_overview(project, marker=None, page="overview"):
    project.page(page, f"# Overview\n\n{marker or MARKERS[project.host]}\n")
    return with_guide(project)


def build(project, *flags, strict=True):
    result = project.build(*flags, strict=strict)
    assert result.code == 0, result.output


def overview_in(html):
    """Parsed as XML, which is what EPUB needs it to be."""
    [markup] = re.findall(
        r'<div class="stability-overview".*?</div>.*?</strong>.*?</div>', html, re.S
    )
    return ElementTree.fromstring(markup)


def words(element):
    return " ".join("".join(element.itertext()).split())


def counts(project):
    shares = overview_in(project.html("overview")).find("div")
    return {
        share.find(".//*[@data-kind]").get("data-kind"): words(
            share.find(".//*[@class='stability-count']")
        )
        for share in shares
    }


def attention(project):
    """What follows the chart: each title, and the sections under it."""
    rest = list(overview_in(project.html("overview")))[2:]
    return [words(item) for part in rest for item in part.iter() if item.tag in ("strong", "a")]


def test_it_counts_each_verdict_and_lists_what_needs_attention(project):
    source = "source.txt" if project.host == "mkdocs" else "../source.txt"
    rules = [{"match": "guide.*", "sources": [source]}, {"match": "overview.*", "exempt": True}]
    project.write("source.txt", "The agent unpacks an archive. The client retries an upload.")
    project.configure(require_approval=True, rules=rules)
    with_overview(project).write("source.txt", "Changed since.")
    build(project, strict=False)
    assert counts(project) == {
        "human": "1 (20%)",
        "model-outline": "0 (0%)",
        "model-draft": "1 (20%)",
        "unmeasured": "2 (40%)",
        "exempt": "1 (20%)",
    }
    assert attention(project) == ["Stale: 2", "Install", "Retry", "Awaiting approval: 1", "Install"]
    html = project.html("overview")
    assert "3 of 5 sections" in html
    for once in ("stability-badge", "data-verdict", "stability-banner"):
        assert html.count(once) == 1, "only the page's own heading has a mark"


def test_a_lapsed_approval_is_awaited_though_none_is_required(mkdocs_project):
    site = with_overview(mkdocs_project)
    site.decide("approve", "guide", "Retry")
    site.page("guide", guide(retry="Other words."))
    build(site)
    assert attention(site) == ["Stale: 0", "Awaiting approval: 1", "Retry"]


@pytest.mark.parametrize(
    ("host", "how", "here"),
    [
        ("mkdocs", "", "about/overview/index.html"),
        ("mkdocs", "--no-directory-urls", "about/overview.html"),
        ("rst", "-bhtml", "about/overview.html"),
        ("rst", "-bdirhtml", "about/overview/index.html"),
        ("myst", "-bdirhtml", "about/overview/index.html"),
    ],
)
def test_every_link_leads_to_its_section(tmp_path, host, how, here):
    site = with_overview(Project(tmp_path, host), page="about/overview")
    site.page("deep/two wörds", AWKWARD)
    build(site, *how.split())
    files = site.published()
    links = list(overview_in(files[here]).iter("a"))
    assert len({link.get("href") for link in links}) == len(links) == 10
    for link in links:
        path, anchor = map(unquote, urldefrag(urljoin(f"/{here}", link.get("href"))))
        page = files[re.sub("/$", "/index.html", path)[1:]]
        heading = re.search(rf'id="{re.escape(anchor)}"[^>]*>\s*(?:<h\d>)?([^<]*)', page)
        assert unescape(heading[1]) == link.text


def test_in_one_long_page_a_shared_anchor_leads_to_its_document(sphinx_project):
    site = with_overview(sphinx_project)
    site.page("more", page_of(("Install", SETUP), title="More"))
    build(site, "-bsinglehtml")
    html = site.html("index")
    links = [(link.text, link.get("href")) for link in overview_in(html).iter("a")]
    assert {("Retry", "#retry"), ("Install", "#document-more")} <= set(links)
    assert all(html.count(f'id="{target[1:]}"') == 1 for _, target in links)


def test_myst_takes_the_directive_and_plain_text_gets_the_figures(tmp_path):
    site = with_overview(Project(tmp_path, "myst"), "```{stability-overview}\n```")
    build(site, "-btext")
    assert "Person must write: 1 (20%). A person must write" in site.published()["overview.txt"]


def test_a_marker_in_code_stays_text(mkdocs_project):
    build(with_overview(mkdocs_project, f"`{COMMENT}`\n\n```\n{COMMENT}\n```"))
    assert 'class="stability-overview"' not in mkdocs_project.html("overview")


@pytest.mark.parametrize("host", ["rst", "myst"])
def test_an_incremental_build_refreshes_it(tmp_path, host):
    site = with_overview(Project(tmp_path, host))

    def rebuilt(verdict):
        build(site)
        return int(counts(site)[verdict].split()[0])

    assert rebuilt("model-draft") == 1
    site.measured("guide", {"Guide": SETTLED})
    assert rebuilt("model-draft") == 2
    site.page("guide", guide() + "\n## Added\n\nNew text.\n")
    assert rebuilt("unmeasured") == 3


def test_it_adds_nothing_to_search(project):
    def index():
        build(project, *["-E"] * (project.host != "mkdocs"))
        files = project.published()
        return files.get("searchindex.js") or files["search/search_index.json"]

    with_overview(project)
    before = index()
    project.page("overview", "# Overview\n")
    assert index() == before


def test_rows_are_grouped_under_titles_and_hidden_sections_are_not_counted(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.page("more/guide", "# Guide\n\n## Hidden\n\nText.\n")
    site.page("bare", "No heading.\n")
    with working_in(site.root):
        result = verdicts_only(load_site(None))
    overview = result.overview(
        lambda section: None if section.title == "Hidden" else "", {"index.md": "Start"}
    )
    assert overview.coverage.startswith("2 of 6 ")
    [unmeasured] = [share for share in overview.shares if share.verdict == "unmeasured"]
    assert [(page.title, page.size) for page in unmeasured.sections.rows] == [
        ("Start", 1),
        ("bare.md", 1),
        ("Guide (guide)", 1),
        ("Guide (more/guide)", 1),
    ]


@pytest.mark.parametrize(("pages", "sections"), [(1, 5000), (5000, 1), (101, 101)])
def test_no_list_is_longer_than_a_reader_can_look_through(pages, sections):
    def rows_in(items):
        assert len(items) <= MAX_ROWS_AT_ONCE
        return sum(rows_in(item.rows) or 1 for item in items)

    rows = tuple(OverviewRow(f"Section {number}", "") for number in range(sections))
    listing = folded("", [folded(f"Page {number}", rows) for number in range(pages)])
    assert rows_in(listing.rows) == listing.size == pages * sections


def test_it_counts_as_many_sections_as_status_does(mkdocs_project):
    site = with_overview(mkdocs_project)
    site.page("opening", "---\ntitle: Opening\n---\nFirst words.\n\n## Later\n\nText.\n")
    build(site)
    total = len(site.cli("status", "--format", "json").json["sections"])
    assert f"2 of {total} sections" in site.html("overview")


@pytest.mark.parametrize("host", ["mkdocs", "myst"])
def test_a_link_above_a_title_has_no_badge_and_is_not_counted(tmp_path, host):
    site = with_overview(Project(tmp_path, host))
    site.page("linked", "[Back](https://example.org/)\n\n# Linked\n\nText.\n")
    build(site)
    pages = ("index", "overview", "guide", "linked")
    badges = sum(site.html(page).count('class="stability-badge"') for page in pages)
    assert site.html("linked").count('class="stability-badge"') == 1
    assert f"2 of {badges} sections" in site.html("overview")
