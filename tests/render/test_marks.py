"""The badge's score and notes, and which sections show a mark."""

import re
import shutil
from dataclasses import asdict

import pytest
import yaml

from draft_stability.config.labels import LABELS
from draft_stability.hosts import mark_html
from draft_stability.hosts.discovery import load_site
from draft_stability.model.shown import ShownText
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry
from draft_stability.render.details import rounded_score, score_decided
from draft_stability.sources.citations import CitedText
from draft_stability.util.files import working_in
from tests.support.marks import contradict, edit_entry, marks_of
from tests.support.pages import SETUP, guide, page_of, with_guide

HUMAN, OUTLINE, DRAFT = Verdict.HUMAN, Verdict.MODEL_OUTLINE, Verdict.MODEL_DRAFT
OVERVIEW = "# Overview\n\n<!-- stability-overview -->\n"


def notes_of(mark):
    return {note.kind: note.text for note in mark.notes}


@pytest.mark.parametrize(
    ("verdict", "stability", "more", "shown", "decided"),
    [
        (DRAFT, 0.9, {}, "0.90", True),
        (DRAFT, 0.904, {}, "0.90", True),
        (OUTLINE, 0.8996, {}, "0.89", True),
        (OUTLINE, 0.9, {}, "0.89", True),
        (OUTLINE, 0.75, {}, "0.75", True),
        (OUTLINE, 0.806, {}, "0.81", True),
        (HUMAN, 0.746, {}, "0.74", True),
        (HUMAN, 0.75, {}, "0.74", True),
        (HUMAN, 0.0, {}, "0.00", True),
        (HUMAN, 0.97, {}, "0.97", False),
        (HUMAN, 0.41, {"open_questions": ("Why?",)}, "0.41", False),
        (HUMAN, 0.75, {"divergent": ("3 or 5",)}, "0.75", False),
        (HUMAN, 0.897, {"divergent": ("3 or 5",)}, "0.89", False),
        (OUTLINE, 0.9, {"latest_verdict": DRAFT}, "0.90", False),
    ],
)
def test_rounding_crosses_no_cut(verdict, stability, more, shown, decided):
    entry = Entry(verdict=verdict, stability=stability, **more)
    assert (f"{rounded_score(entry):.2f}", score_decided(entry)) == (shown, decided)


def test_the_badge_and_the_banner_give_the_same_score(mkdocs_project):
    site = with_guide(mkdocs_project)
    edit_entry(site, "guide", "install", verdict=OUTLINE.value, stability=0.8996)
    mark = marks_of(site, "guide")["install"]
    assert notes_of(mark) == {"score": "0.89"}
    assert any("0.89 out of 1" in line for line in mark.details)


def test_a_verdict_from_anything_but_the_score_has_none(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.page("guide", guide(install="<!-- stability: {owner: human} -->") + "\n### Added\n\nX.\n")
    marks = marks_of(site, "guide")
    for name in ("install", "retry", "added"):
        assert (marks[name].verdict, marks[name].notes) == ("human", ())


def test_a_contradiction_comes_first_and_hides_the_score(mkdocs_project):
    site = with_guide(mkdocs_project)
    site.decide("approve", "guide", "Install")
    assert "score" in notes_of(marks_of(site, "guide")["install"])
    contradict(site, "guide", "install", SETUP)
    mark = marks_of(site, "guide")["install"]
    assert mark.as_text() == (
        f"[Model may draft, contradicted] {LABELS['contradicted']} Approved by @example/docs."
    )
    assert not any("out of 1" in line for line in mark.details)
    site.write("limits.py", "LIMIT = 6\n")
    assert not marks_of(site, "guide")["install"].is_contradicted


@pytest.mark.parametrize("publish", [False, True])
def test_a_contradiction_shows_unmeasured_and_is_quoted_only_on_request(mkdocs_project, publish):
    site = with_guide(mkdocs_project)
    site.page("guide", guide() + "\n## Quota\n\nThere is no quota.\n")
    site.page("overview", OVERVIEW)
    contradict(site, "guide", "quota", "There is no quota.", "LIMIT = '<zeppelin>'")
    site.configure(badges="measured", banners="measured", publish_questions=publish)
    assert site.build().code == 0
    assert 'data-verdict="unmeasured" data-contradicted' in site.html("guide")
    assert "Contradicted by their sources: 1" in site.html("overview")
    telling = [name for name, text in site.published().items() if "zeppelin" in text]
    assert telling == ["guide/index.html"] * publish
    assert "<zeppelin>" not in site.html("guide")


def test_sources_that_cannot_be_read_are_not_called_stale(mkdocs_project):
    site, rule = mkdocs_project, {"match": "guide.md", "sources": ["src/*.txt"]}
    site.write("src/notes.txt", "The agent unpacks an archive. The client retries an upload.")
    site.configure(rules=[rule])
    with_guide(site).page("overview", OVERVIEW)
    shutil.rmtree(site.root / "src")
    log = site.build().output
    assert "The sources of 'Install' cannot be read here" in log and "is stale" not in log
    assert LABELS["unreadable"] in site.html("guide") and "stale" not in site.html("guide")
    assert "Sources not read in this build: 2" in site.html("overview")
    assert "Stale" not in site.html("overview")

    site.configure(rules=[{**rule, "brief": "Another task."}], fail_on=["stale"])
    assert set(notes_of(marks_of(site, "guide")["retry"])) == {"stale", "unreadable"}
    messages = [finding["message"] for finding in site.check()["findings"]]
    assert sum("stale: its brief changed" in message for message in messages) == 2


@pytest.mark.parametrize("badges", ["all", "measured", "none"])
@pytest.mark.parametrize("banners", ["all", "measured", "none"])
def test_badges_and_banners_are_chosen_apart(mkdocs_project, badges, banners):
    counts = {"all": 3, "measured": 2, "none": 0}
    with_guide(mkdocs_project).configure(badges=badges, banners=banners)
    marks = marks_of(mkdocs_project, "guide")
    html = "".join(map(mark_html, marks.values()))
    assert html.count("stability-badge") == counts[badges]
    assert html.count("stability-banner") == counts[banners]
    assert html.count("stability-mark") == max(counts[badges], counts[banners])
    assert [mark.as_text() for mark in marks.values() if mark.is_empty] == [""] * (
        3 - html.count("stability-mark")
    )
    rule_is_in_line = LABELS["owner_human"] in marks["retry"].summary
    assert rule_is_in_line == (badges == "none" != banners)


def test_reworded_labels_change_no_layout(mkdocs_project):
    labels = {"badge_human": "MENSCH", "owner_human": "Ein Mensch.", "text_unstated": "Unbekannt."}
    with_guide(mkdocs_project).configure(labels=labels)
    mark = marks_of(mkdocs_project, "guide")["retry"]
    assert mark.as_text() == "[MENSCH] Unbekannt." and "Ein Mensch." in mark.details


PORT, WORKERS, PROMISE = "The port is 8000.", "It starts two workers.", "Support never ends."
CODE = "PORT = 8000\n\n\ndef zeppelin():\n    return 2\n"
QUIET = {"badges": "measured", "banners": "measured"}


def traced(site, **options):
    """Store a whole trace of an unmeasured section, as `verify` does."""
    site.configure(**QUIET, **options)
    site.page("guide", page_of(("Serve", f"{PORT} {WORKERS} {PROMISE}")))
    site.write("server.py", CODE)
    with working_in(site.root):
        section = load_site(None).pages[f"guide{site.suffix}"].sections[-1]
    cite = CitedText("server.py", CODE).cite
    statements = [
        {"text": PORT, "state": "supported", "citations": [asdict(cite(1, 1))]},
        {"text": WORKERS, "state": "supported", "citations": [asdict(cite(4, 5))]},
        {"text": PROMISE, "state": "unsourced"},
    ]
    entry = {"title": "Serve", "statements": statements, "traced": ShownText(section).digest}
    site.write(site.record("guide"), yaml.safe_dump({"format": 3, "sections": {"serve": entry}}))
    return site


def test_a_traced_section_counts_what_the_code_bears_out_until_that_changes(either_project):
    def line():
        assert site.build(strict=False).code == 0
        return re.findall(r'class="stability-line"><bdi>(.*?)<', site.html("guide"))

    site = traced(either_project)
    assert line() == ["Checked against the code: 2 of 3 statements borne out."]
    assert "stability-badge" not in site.html("guide")
    site.write("server.py", CODE.replace("8000", "9000"))
    assert line() == ["Statements that the code still bears out: 1. A new check is due."]
    site.page("guide", page_of(("Serve", f"{PORT} It starts six workers. {PROMISE}")))
    assert line() == []


def test_a_trace_does_not_cover_an_added_sentence(mkdocs_project):
    site = traced(mkdocs_project)
    site.page("guide", page_of(("Serve", f"{PORT} {WORKERS} {PROMISE} It needs no memory.")))
    assert marks_of(site, "guide")["serve"].summary == LABELS["traced_in_part"].format(count=2)


@pytest.mark.parametrize("publish", [False, True])
def test_a_trace_names_paths_and_quotes_only_on_request(mkdocs_project, publish):
    html = mark_html(marks_of(traced(mkdocs_project, publish_questions=publish), "guide")["serve"])
    assert ("server.py" in html, PROMISE in html, "zeppelin" in html) == (publish, publish, False)


def test_a_seal_and_a_lapsed_approval_show_with_few_marks(mkdocs_project):
    def write(text):
        site.page("guide", page_of(("Terms", f"<!-- stability: {{sealed: true}} -->\n\n{text}")))

    def line():
        return marks_of(site, "guide")["terms"].as_text()

    site, badge = mkdocs_project, f"[{LABELS['badge_unmeasured']}, sealed]"
    site.configure(**QUIET)
    write("No refunds.")
    assert line() == f"{badge} Awaiting approval."
    site.decide("approve", "guide", "Terms")
    assert line() == f"{badge} Approved by @example/docs."
    write("Full refunds.")
    assert line() == f"{badge} Changed since it was last approved."
    assert marks_of(site, "guide")["guide"].is_empty


@pytest.mark.parametrize(
    ("contact", "links"),
    [
        ("docs@example.org", ["mailto:docs@example.org"]),
        ("mailto:docs@example.org", ["mailto:docs@example.org"]),
        ("https://example.org/ask?a=1&b=2", ["https://example.org/ask?a=1&amp;b=2"]),
        ('https://example.org/"onclick="x', ["https://example.org/&#34;onclick=&#34;x"]),
        ("javascript:alert(1)//docs@example.org", []),
        ("@example/docs", []),
        ("@docs@example.org", []),
    ],
)
def test_only_a_mail_or_web_address_is_a_link(mkdocs_project, contact, links):
    mkdocs_project.configure(**QUIET, rules=[{"match": "**", "owner": "human", "contact": contact}])
    html = mark_html(marks_of(mkdocs_project, "index").popitem()[1])
    assert re.findall(r'<a href="([^"]*)">', html) == links and "Contact: " in html
