"""The overview of a site with 5,000 sections."""

import pytest

from draft_stability.render.overview import MAX_ROWS_AT_ONCE
from tests.support.pages import page_of

pytestmark = pytest.mark.xdist_group("browser")

PAGES, SUBHEADINGS = 125, 39
ROWS = ".stability-overview li:visible"


def test_each_click_opens_few_rows_and_leads_to_a_section(browser, mkdocs_project):
    site = mkdocs_project
    parts = [(f"Part {number}", "Text.") for number in range(SUBHEADINGS)]
    for number in range(PAGES):
        site.page(f"p{number:03}", page_of(*parts, title=f"Topic {number}"))
    site.page("index", "# Home\n\n<!-- stability-overview -->\n")
    site.configure("theme: {name: readthedocs, highlightjs: false}\n")
    assert site.build("--no-directory-urls").code == 0
    overview = site.html("index").partition('class="stability-overview"')[2]
    assert len(overview) < 80 * PAGES * (SUBHEADINGS + 1), "a row costs little more than its link"

    with browser.new_page() as page:
        page.goto((site.out / "index.html").as_uri())
        shown = page.locator(ROWS).count()
        assert shown == 0
        for title in ("Who writes: not set", "Home … Topic 97", "Topic 42"):
            page.locator(".stability-overview summary").get_by_text(title, exact=True).click()
            before, shown = shown, page.locator(ROWS).count()
            assert 0 < shown - before <= MAX_ROWS_AT_ONCE
        page.locator(".stability-overview").get_by_role("link", name="Part 7").click()
        assert page.url.endswith("/p042.html#part-7")
