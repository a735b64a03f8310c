"""Past a limit, input is refused by name. Below it, long input gets the same findings."""

import os
import re
from pathlib import Path

import pytest

from draft_stability.text.sentences import split_sentences
from draft_stability.text.words import words_of
from draft_stability.util import errors as limits
from draft_stability.util.documents import DocumentError, parse_json, parse_yaml
from tests.support.drafts import INSTALL
from tests.support.pages import page_of, with_guide
from tests.support.samples import sentences


def test_the_manual_gives_every_limit():
    manual = (Path(__file__).parents[2] / "docs/reference/records.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|[^|]+\| ([\d,]+)( MiB)?[^|]*\| `(\w+)` \|", manual, re.MULTILINE)
    stated = {name: int(value.replace(",", "")) << 20 * bool(mib) for value, mib, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name[:4] == "MAX_"}


@pytest.mark.parametrize("parse", [parse_yaml, parse_json])
def test_nesting(parse):
    assert parse("[" * limits.MAX_NESTING + "1" + "]" * limits.MAX_NESTING)
    for depth in (limits.MAX_NESTING + 1, 100_000):
        with pytest.raises(DocumentError, match="limit of 32 levels"):
            parse("[" * depth + "]" * depth)


def chained(opening, count):
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{opening(n)}]\n" for n in range(count))


ALIASES = {
    "multiplying": (chained(lambda n: f"*a{n}, " * 9, 9), "aliases expand"),
    "long text": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 20}]", "aliases expand"),
    "deep": (chained(lambda n: f"*a{n}", 40), "nested deeper"),
    "circular": ("&a [*a]", "refers to itself"),
}


@pytest.mark.parametrize(("text", "cause"), ALIASES.values(), ids=ALIASES)
def test_aliases(text, cause):
    with pytest.raises(DocumentError, match=cause):
        parse_yaml(text)


def test_a_record_or_pin_past_a_limit_is_a_finding(mkdocs_project):
    site = with_guide(mkdocs_project)
    os.truncate(site.record("guide"), limits.MAX_FILE_BYTES + 1)
    site.page("index", f"# Home\n\n<!-- stability: {'[' * 40}{']' * 40} -->\n")
    record, pin = (finding["message"] for finding in site.check()["findings"])
    assert "limit of 32 MiB" in record
    assert "limit of 32 levels" in pin


@pytest.mark.parametrize(
    ("drafts", "cause"),
    [([INSTALL] * 101, "limit of 100 drafts"), (["a" * 100_001], "limit of 100000 characters")],
)
def test_drafts(mkdocs_project, drafts, cause):
    result = mkdocs_project.import_drafts("guide", {"Guide": drafts})
    assert (result.code, mkdocs_project.stored()) == (2, {})
    assert cause in result.stderr


@pytest.mark.parametrize(
    "text", [" ".join(sentences(99)).replace(".", ""), "x > 5 " * 400, "语言" * 400]
)
def test_an_endless_sentence_is_cut_between_words(text):
    pieces = split_sentences(text)
    assert "".join(pieces) == text
    assert [word for piece in pieces for word in words_of(piece)] == words_of(text)
    assert max(len(words_of(piece)) for piece in pieces) < 300


LAYOUTS = {
    "long section": "\n\n".join,
    "twin headings": lambda texts: page_of(*(("Twin", text) for text in texts)),
    "endless sentence": lambda texts: " ".join(texts).replace(".", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_one_changed_number_is_found_in_long_input(story, layout):
    def text(claim):
        return layout(
            [*sentences(150), f"Our staff {claim} days before they reply.", *sentences(150, 1)]
        )

    story.person(text("wait for 30"))
    story.agent(text("wait for 60"))
    story.person(text("usually wait for 60"))
    [finding] = story.findings()
    assert finding["quote"] == "60"
    story.write(text("usually wait for 30"))
    assert story.findings() == []
