"""`report --format html` in real Chromium."""

import re

import pytest

from tests.support.history import Story
from tests.support.reports import AWKWARD, AWKWARD_PAGE, awkward_change

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The report on a site, and on a change to it."""
    story = Story(tmp_path_factory.mktemp("report") / "project")
    base = awkward_change(story)
    for number in range(12):
        story.write(f"# Page\n\nQueue {number} must hold at most {number} jobs.\n", f"p{number}")
    story.agent()
    return {
        name: story.project.write(
            f"{name}.html", story.project.cli("report", "--format", "html", *flags).stdout
        )
        for name, flags in {"site": (), "change": ("--base", base)}.items()
    }


@pytest.fixture
def show(browser, files):
    """Open a report. Any request for another file fails the test."""
    pages, requests = [], []

    def opened(name, **options):
        pages.append(browser.new_page(**options))
        pages[-1].on("request", lambda request: requests.append(request.url))
        pages[-1].goto(files[name].as_uri())
        return pages[-1]

    yield opened
    for page in pages:
        page.close()
    assert len(requests) == len(pages)


@pytest.mark.parametrize("name", ["site", "change"])
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_it_is_accessible_and_fits(show, name, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    page = show(name, color_scheme=scheme, viewport={"width": width, "height": 900})
    page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
    report = Axe().run(page, options={"rules": {"target-size": {"enabled": True}}}).response
    assert [it["id"] for it in (*report["violations"], *report["incomplete"])] == []
    assert "color-contrast" in [rule["id"] for rule in report["passes"]]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    is_white = page.evaluate("getComputedStyle(document.body).backgroundColor").count("255") == 3
    assert is_white == (scheme == "light")


def test_the_chart_is_to_scale_and_unfolds_by_keyboard_without_scripts(show):
    page = show("site", java_script_enabled=False)
    last = page.locator(".chart li").last
    assert not last.is_visible()
    page.locator("details:has(.chart) summary").press("Enter")
    assert last.is_visible()
    rows = page.locator(".chart li").all()
    words = [int(row.locator(".aside").inner_text().split()[0]) for row in rows]
    widths = [row.locator(".track span").bounding_box()["width"] for row in rows]
    assert words == sorted(words, reverse=True)
    assert widths == pytest.approx([widths[0] * count / words[0] for count in words], abs=1)


def test_it_names_its_project_links_to_pages_and_ends_with_a_step(show, files):
    page = show("site")
    assert page.locator("h1").inner_text() == "project"
    assert re.search(r"At commit [0-9a-f]{12}", page.locator("h1 + p").inner_text())
    target = page.locator(".chart a", has_text="docs/terms.md").evaluate("link => link.href")
    assert target == (files["site"].parent / "docs/terms.md").as_uri()
    assert "draft-stability check" in page.locator("main > :last-child").inner_text()


def test_awkward_text_stays_text(show):
    page = show("change")
    assert page.locator("main :is(img, script, a[href^=http], b, i)").count() == 0
    text = page.locator("main").text_content()
    assert AWKWARD.replace("\x1b", " ") in text
    assert f"docs/{AWKWARD_PAGE}.md" in text
