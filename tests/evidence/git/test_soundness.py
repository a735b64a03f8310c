"""What must hold of attribution for any history. The seeds are fixed."""

import random
import re
from collections import Counter

import pytest

from draft_stability.gate.review import review
from draft_stability.hosts.discovery import load_site
from draft_stability.text.files import paragraphs_of, sentences_of
from draft_stability.text.terms import terms_of
from tests.support.history import Story
from tests.support.pages import page_of
from tests.support.samples import sentences

EDITS = {
    "number": (lambda s, new: s.replace("30", "14"), True),
    "cut clause": (lambda s, new: s.replace(", unless the seal is broken", ""), True),
    "cut word": (lambda s, new: s.replace("never ", ""), True),
    "added word": (lambda s, new: s.replace("never ", "almost never "), True),
    "new sentence": (lambda s, new: f"{s} {new}", True),
    "rewritten": (lambda s, new: new, True),
    "typo": (lambda s, new: s.replace("recieve", "receive"), False),
    "bold": (lambda s, new: s.replace("30 days", "**30 days**"), False),
    "split": (lambda s, new: s.replace(", unless", ". Unless"), False),
    "deleted": (lambda s, new: "", False),
    "untouched": (lambda s, new: s, False),
}


def sections_reported(story):
    return Counter(finding["section"] for finding in story.findings())


@pytest.mark.parametrize("seed", range(4))
def test_edits_do_not_affect_each_others_verdict(story, seed):
    """Sixty edits of like sentences share one commit, and each is judged as it is alone."""
    pick, supply = random.Random(seed), iter(sentences(120, seed))
    tail = "never recieve it within 30 days, unless the seal is broken."
    texts = {f"Part {n}": f"{next(supply)[:-1]} {tail}" for n in range(60)}
    chosen = {name: pick.choice(list(EDITS.values())) for name in texts}

    def commit(by, written):
        parts = list(written.items())
        story.write(page_of(*parts[:30]), "terms")
        by(page_of(*parts[30:]), "terms-more")

    commit(story.person, texts)
    commit(story.agent, {name: chosen[name][0](text, next(supply)) for name, text in texts.items()})
    expected = {name.lower().replace(" ", "-"): 1 for name in texts if chosen[name][1]}
    assert sections_reported(story) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_finding_names_only_words_that_its_commit_brought(story, seed):
    """Each word is written once, and carries the number of the step that wrote it."""
    pick, serial = random.Random(seed), iter(range(10**6))

    def words(step, count):
        return [f"s{step}w{next(serial)}" for _ in range(count)]

    paragraphs, steps = [words(0, 12) for _ in range(8)], {}
    for step in range(14):
        for _ in range(3 * bool(step)):
            target, at = pick.choice(paragraphs), pick.randrange(1, 6)
            roll = pick.random()
            if roll < 0.5:
                target[at : at + pick.randrange(2)] = words(step, pick.randrange(1, 3))
            elif roll < 0.7:
                paragraphs.insert(at, words(step, 12))
            elif roll < 0.85:
                paragraphs.insert(at, paragraphs.pop())
            elif len(target) > 11:
                paragraphs.insert(at, [target.pop() for _ in range(6)][::-1])
        by = story.agent if step % 2 else story.person
        steps[by("\n\n".join(" ".join(it) + "." for it in paragraphs))[:12]] = step
    findings = review(load_site(story.root / "mkdocs.yml")).findings
    assert len(findings) > 5
    for finding in findings:
        assert steps[finding.commit] % 2
        assert set(re.findall(r"s(\d+)w", finding.quote)) == {str(steps[finding.commit])}


MARKDOWN = [
    *("{}", ":warning: {}", "[Note]: {}", "- {}", "1. {}", "> {}", "## {}", "**{}**", "<b>{}</b>"),
    *("[{}](https://example.com)", "![{}](a.png)", "`{}`", "| A | B |\n|-|-|\n| x | {} |"),
    "<div>\n    <p>\n        {}\n    </p>\n</div>",
]
SHAPES = {
    "mkdocs": [
        *MARKDOWN,
        '!!! note "{}"',
        "!!! note\n\n    {}",
        "Term\n:   {}",
        '=== "A"\n\n    {}',
    ],
    "myst": [*MARKDOWN, ":field: {}", "```{{note}} {}\n```", ":::{{tip}}\n{}\n:::", "{{sub}}`{}`"],
    "rst": [
        *("{}", "- {}", "#. {}", ":field: {}", "| {}", "Term\n   {}", "**{}**", "``{}``"),
        *(".. note:: {}", ".. admonition:: {}\n\n   Text.", ".. rubric:: {}", ".. [#] {}"),
        *("`{} <https://example.com>`_", ".. image:: a.png\n   :alt: {}", ".. deprecated:: 2 {}"),
        *(
            ".. raw:: html\n\n   <p>{}</p>",
            ".. csv-table::\n\n   x, {}",
            ".. parsed-literal::\n\n   {}",
        ),
    ],
}
EXTENSIONS = {
    "mkdocs": "markdown_extensions: [admonition, def_list, pymdownx.tabbed]",
    "myst": 'myst_enable_extensions = ["colon_fence", "fieldlist"]',
    "rst": "",
}


@pytest.mark.parametrize("host", SHAPES)
def test_every_word_that_the_host_renders_from_a_file_is_seen_in_it(tmp_path, host):
    pick, story = random.Random(0), Story(tmp_path, host)
    story.configure(extra=EXTENSIONS[host])
    shapes = pick.choices(SHAPES[host], k=150)
    blocks = [shape.format(f"probe{n}a probe{n}b probe{n}c") for n, shape in enumerate(shapes)]
    source = "Terms\n=====\n\nText.\n\n" + "".join(
        it + pick.choice(["\n\n", "\n\n\n", "\n"]) for it in blocks
    )
    path = story.project.write(story.project.path("terms"), source)
    site = load_site(story.root)
    rendered = {
        term
        for section in site.pages[path.name].sections
        for text in (section.title, *(block.text for block in section.blocks if not block.code))
        for term in terms_of(text)
        if term.startswith("probe")
    }
    seen = {
        term
        for _, paragraph in paragraphs_of(path.name, source)
        for terms, _ in sentences_of(paragraph)
        for term in terms
    }
    assert len(rendered) > 200
    assert rendered - seen == set()
