"""Other words for badges, banners and the overview."""

import re
from pathlib import Path

import pytest

from draft_stability.config.labels import LABELS, read_labels
from draft_stability.render import STYLESHEET
from draft_stability.util.errors import StabilityError
from tests.support.pages import with_guide

MANUAL = Path(__file__).parents[2] / "docs"


def built_with(project, labels):
    marker = ".. stability-overview::" if project.host == "rst" else "<!-- stability-overview -->"
    project.page("overview", f"# Overview\n\n{marker}\n")
    with_guide(project).decide("approve", "guide", "Install", reason="{reason} {0}")
    project.configure(labels=labels)
    result = project.build()
    assert result.code == 0, result.output
    return project.html("guide") + project.html("overview")


def test_some_labels_are_reworded_and_the_rest_stay(either_project):
    labels = {"badge_human": "人間", "approved": "{by} {{ok}}", "owner_human": "A {person}."}
    html = built_with(either_project, labels)
    assert html.count("人間") == 2 and "Person must write" not in html
    assert "@example/docs {ok}" in html and "A {person}." in html
    assert "Reason for approval: {reason} {0}" in html


def test_every_word_comes_from_a_label_and_markup_stays_text(either_project):
    html = built_with(either_project, dict.fromkeys(LABELS, '<x y="&">'))
    assert "<x y" not in html
    ours = re.findall(
        r'class="stability-mark".*?</div>|class="stability-overview".*?</ul>', html, re.S
    )
    text = re.sub(r"<[^>]*>|&lt;x y=&#34;&amp;&#34;&gt;", " ", "<" + "<".join(ours))
    assert set(re.findall(r"[A-Za-z]+", text)) == {"Guide", "Retry"}


@pytest.mark.parametrize(
    "label", ["{who}", "{", "}", "{}", "{0}", "{by.title}", "{by[0]}", "{by!r}", "{by:>99}"]
)
def test_other_braces_are_refused(label):
    with pytest.raises(StabilityError, match=r"approved: its only braces may be those of \{by\}"):
        read_labels({"approved": label})


@pytest.mark.parametrize(
    "labels", [["stale"], {"stale": ""}, {"stale": None}, {"approved": 3}, {"approved": " "}]
)
def test_what_is_not_text_is_refused(labels):
    with pytest.raises(StabilityError, match="expected"):
        read_labels(labels)


def test_an_unknown_name_stops_the_build_and_suggests_the_nearest(either_project):
    either_project.configure(labels={"badge_humna": "Person"})
    result = either_project.build(strict=False)
    assert result.code != 0 and "Traceback" not in result.output
    assert "badge_humna" in result.output and "badge_human" in result.output


def test_the_manual_lists_every_colour():
    colours = re.findall(r"`(--stability-[\w-]+)`", (MANUAL / "readers.md").read_text("utf-8"))
    defaults = STYLESHEET.read_text(encoding="utf-8").split("}")[0]
    assert colours == re.findall(r"(--stability-[\w-]+):", defaults)
