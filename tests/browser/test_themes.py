"""Badges, banners and the overview in real Chromium, in each theme."""

import pytest

from tests.browser.themes import DARK, HEADINGS, LAYOUTS, LONG_CONTACT, THEMES

# One worker takes them all, so that Chromium starts once and each site is built once.
pytestmark = pytest.mark.xdist_group("browser")
in_each_theme = pytest.mark.parametrize("theme", THEMES)

OURS = ".stability-mark, .stability-overview"
PHONE = {"width": 320, "height": 700}
# Themes fade between schemes, and axe cannot tell contrast over a background picture.
STILL = "* { transition: none !important } body::before { content: none !important }"
STICKING_OUT = """blocks => blocks.flatMap(block => {
  const limit = block.getBoundingClientRect();
  return [block, ...block.querySelectorAll('*')].filter(element => {
    const box = element.getBoundingClientRect();
    return box.width && (box.left < limit.left - 1 || box.right > limit.right + 1
      || block.scrollWidth > block.parentElement.clientWidth + 1);
  }).map(element => element.outerHTML.slice(0, 100));
})"""


def each(page, selector, expression):
    return page.locator(selector).evaluate_all(f"all => all.map(it => {expression})")


def open_all(page):
    each(page, f":is({OURS}) details", "it.open = true")


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    report = Axe().run(page, context=OURS, options={"rules": {"target-size": {"enabled": True}}})
    doubts = [*report.response["violations"], *report.response["incomplete"]]
    assert [node["failureSummary"] + node["html"] for it in doubts for node in it["nodes"]] == []
    assert "color-contrast" in [rule["id"] for rule in report.response["passes"]]


@in_each_theme
@pytest.mark.parametrize("path", ["guide/", "overview/"])
def test_axe_finds_nothing_in_light_or_dark(visit, theme, path):
    page = visit(theme, path, viewport={"width": 1280, "height": 2000})
    page.add_style_tag(content=STILL)
    open_all(page)
    assert_accessible(page)
    if theme in DARK:
        light = each(page, OURS, "getComputedStyle(it).color")
        page.evaluate(DARK[theme])
        assert each(page, OURS, "getComputedStyle(it).color") != light
        assert_accessible(page)


@in_each_theme
def test_the_keyboard_or_a_click_on_the_badge_opens_a_banner_without_javascript(visit, theme):
    page = visit(theme, "guide/", java_script_enabled=False)
    heights = each(page, ".stability-mark", "it.offsetHeight")
    assert len(heights) == HEADINGS and heights[0] < 32
    heading = "(it.previousElementSibling ?? it.parentNode.previousElementSibling)"
    gap = f"it.getBoundingClientRect().top - {heading}.getBoundingClientRect().bottom"
    assert max(each(page, ".stability-mark", gap)) < 10
    badges = each(page, ".stability-badge", "it.firstChild.data.trim()")
    assert len(set(badges)) == 5, "words tell the verdicts apart"

    banner = page.locator(".stability-banner").nth(1)
    summary, evidence = banner.locator("summary"), banner.get_by_text("Drafts compared")
    summary.focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    assert summary.evaluate("it => getComputedStyle(it).outlineStyle") != "none"
    assert not evidence.is_visible()
    page.keyboard.press("Enter")
    assert evidence.is_visible()
    page.keyboard.press("Space")
    assert not evidence.is_visible()
    banner.locator(".stability-badge").click()
    assert evidence.is_visible()

    open_all(page)
    page.emulate_media(media="print")
    assert page.locator(".stability-badge:visible").count() == HEADINGS
    assert summary.is_visible() and not evidence.is_visible()


@in_each_theme
@pytest.mark.parametrize("path", ["guide/", "overview/"])
def test_nothing_overflows_a_phone_in_either_direction(visit, theme, path):
    def width():
        return page.evaluate("document.documentElement.scrollWidth")

    page = visit(theme, path, viewport=PHONE)
    # PyData is wider than this screen by itself.
    hiding = page.add_style_tag(content=f"{OURS} {{ display: none !important }}")
    without_us = width()
    hiding.evaluate("it => it.remove()")
    assert width() == without_us
    assert each(page, ".stability-mark", "it.offsetHeight")[0] < 64
    open_all(page)
    assert width() == without_us
    assert max(each(page, ".stability-bar", "it.clientHeight"), default=0) < 16
    for direction, side in (("ltr", "left"), ("rtl", "right")):
        page.evaluate(f"document.dir = document.body.dir = '{direction}'")
        assert page.locator(OURS).evaluate_all(STICKING_OUT) == []
        inset = f"it.getBoundingClientRect().{side} - it.parentNode.getBoundingClientRect().{side}"
        assert max(map(abs, each(page, ".stability-badge", inset))) < 1


@in_each_theme
def test_on_a_phone_the_line_wraps_and_the_contact_is_whole(visit, theme):
    page = visit(theme, "guide/", viewport={"width": 390, "height": 800})
    assert page.locator(".stability-mark").evaluate_all(STICKING_OUT) == []
    assert not any(each(page, ".stability-mark summary", "it.scrollWidth > it.clientWidth + 1"))
    outline = page.locator(".stability-line", has_text="limits, guarantees and defaults")
    assert outline.evaluate("it => it.getClientRects().length") > 1
    assert page.locator(".stability-contact").inner_text().endswith(LONG_CONTACT)
    assert not any(each(page, ".stability-contact", "it.scrollWidth > it.clientWidth + 1"))


@in_each_theme
def test_a_heading_in_a_narrow_cell_has_a_badge_on_one_line(visit, theme):
    page = visit(theme, "table/", viewport={"width": 390, "height": 800})
    box = page.locator("td .stability-badge").bounding_box()
    assert box["width"] > 3 * box["height"]
    page.add_style_tag(content=STILL)
    assert_accessible(page)


@pytest.mark.parametrize("theme", ["material", "furo"])
def test_in_flex_and_grid_a_mark_is_readable_and_the_authors_items_keep_their_places(visit, theme):
    def places():
        return each(page, ".laid-out > :is(h2, span)", "it.offsetLeft")

    page = visit(theme, "layouts/")
    sizes = each(page, ".laid-out .stability-mark", "[it.offsetWidth, it.offsetHeight]")
    assert len(sizes) == len(LAYOUTS) and all(wide > 400 and tall < 32 for wide, tall in sizes)
    with_marks = places()
    each(page, ".stability-unquoted, .stability-mark", "it.remove()")
    assert places() == with_marks


@pytest.mark.parametrize(("theme", "query"), [("material", "h"), ("sphinx_rtd_theme", "highlight")])
def test_a_search_highlights_no_word_of_a_mark(visit, theme, query):
    page, found = visit(theme, f"guide/?{query}=person"), ".stability-mark :is(mark, .highlighted)"
    page.wait_for_selector(found, state="attached")
    look = "[getComputedStyle(it).backgroundColor, getComputedStyle(it, '::before').content]"
    assert {tuple(seen) for seen in each(page, found, look)} == {("rgba(0, 0, 0, 0)", "none")}


def test_a_contradicted_section_loses_its_verdicts_colour(visit):
    page = visit("material", "guide/")
    tint = "getComputedStyle(it).getPropertyValue('--stability-%s')"
    sound, contradicted = each(page, "[data-verdict=model-draft]", tint % "tint")
    assert [sound] == each(page, "html", tint % "model-draft")
    assert [contradicted] == each(page, "html", tint % "warning") != [sound]


def test_a_screen_reader_gets_the_whole_line_and_its_state(visit):
    page = visit("material", "guide/", viewport=PHONE)
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    buttons = [node for node in tree if node.get("role", {}).get("value") == "DisclosureTriangle"]
    assert len(buttons) == HEADINGS
    [retry] = [node for node in buttons if "Person must write" in node["name"]["value"]]
    assert page.get_by_role("link", name=LONG_CONTACT).get_attribute("href") == LONG_CONTACT
    assert {it["name"]: it["value"].get("value") for it in retry["properties"]}["expanded"] is False


def test_instant_navigation_follows_an_overview_link_to_styled_marks(visit):
    page = visit("material", "overview/")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.sameDocument = true")
    page.locator(".stability-share summary").first.click()
    page.locator(".stability-share").get_by_role("link", name="Retry").click()
    page.wait_for_selector("h2#retry")
    assert page.url.endswith("/material/guide/#retry") and page.evaluate("window.sameDocument")
    assert each(page, ".stability-badge", "getComputedStyle(it).borderWidth") == ["1px"] * HEADINGS
    page.locator("#retry + .stability-mark summary").click()
    assert page.get_by_text("made different claims").is_visible()


def test_a_sites_own_colour_wins_over_an_inlined_stylesheet(visit):
    page = visit("zensical", "overview/")
    page.add_style_tag(content=":root { --stability-human: rgb(1, 2, 3) }")
    assert each(page, ".stability-bar", "getComputedStyle(it).fill")[0] == "rgb(1, 2, 3)"
