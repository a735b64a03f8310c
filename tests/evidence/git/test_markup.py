"""Attribution through directives, references, comments and files that are not pages."""

import pytest

from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import Story

SHORT = "Refunds take 9 days."


def page(story, body, front=""):
    heading = "Terms\n=====" if story.project.host == "rst" else "# Terms"
    story.project.write(story.project.path("terms"), f"{front}{heading}\n\n{TERMS}\n\n{body}\n")


def changed(tmp_path, host, before, after):
    """A person's page, after an agent has changed it."""
    story = Story(tmp_path, host)
    if host == "myst":
        extra = 'myst_enable_extensions = ["colon_fence", "substitution"]'
        story.project.configure(extra, rules=[{"match": "terms*", "owner": "human"}])
    page(story, before)
    story.person()
    page(story, after)
    story.agent()
    return story


@pytest.mark.parametrize(
    ("host", "markup"),
    [
        ("rst", ".. deprecated:: 2.0 {}"),
        ("rst", ".. versionchanged:: 2.0\n   {}"),
        ("rst", ".. raw:: html\n\n   <p>{}</p>"),
        ("rst", ".. code-block:: sh\n   :linenos:\n   :caption: {}\n\n   ls"),
        ("myst", "```{{note}} {}\n```"),
        ("myst", ":::{{seealso}} {}\n:::"),
        ("myst", "```{{deprecated}} 2.0 {}\n```"),
        ("myst", "```{{code-block}} sh\n:caption: {}\nls\n```"),
        ("myst", "```{{code-block}} sh\n---\nname: a\ncaption: >\n  {}\n---\nls\n```"),
        ("myst", "```{{note}}\n---\nclass: wide\n---\n{}\n```"),
        ("rst", ".. [#late] {}"),
        ("myst", "```{{raw}} html\n<p>{}</p>\n```"),
    ],
)
def test_prose_in_a_directive_counts(tmp_path, host, markup):
    assert changed(tmp_path, host, "", markup.format(SHORT)).quotes() == [SHORT]


@pytest.mark.parametrize(
    ("host", "markup"),
    [
        ("mkdocs", "| Option | Default |\n|-|-|\n| `retries` | `{}` |"),
        ("rst", ".. confval:: retries\n   :type: int\n   :default: {}\n\n   How often."),
        ("rst", ":Retries: {}\n:Waits: 9"),
    ],
)
def test_a_changed_default_counts(tmp_path, host, markup):
    story = changed(tmp_path, host, markup.format(3), markup.format(9))
    [quote] = story.quotes()
    assert "9" in quote
    page(story, markup.format(3))
    story.person()
    assert story.quotes() == []


def test_a_substitution_from_front_matter_counts(tmp_path):
    story = changed(tmp_path, "myst", "", "")
    page(story, "{{ wait }}", f"---\nmyst:\n  substitutions:\n    wait: {SHORT}\n---\n")
    story.agent()
    assert story.quotes() == [SHORT]


@pytest.mark.parametrize(
    ("host", "before", "after"),
    [
        ("rst", "See :doc:`index` for the prices.", "See :doc:`guide` for the prices."),
        ("rst", "Ask :ref:`a`.", "Ask :ref:`billing-and-refund-desk`."),
        ("rst", "Read :ref:`refund-faq` befor you pay.", "Read :ref:`money` before you pay."),
        ("rst", "Read the Refund policy before you pay.", "Read the :ref:`money` before you pay."),
        ("myst", "See {doc}`index` for the prices.", "See {doc}`guide` for the prices."),
        ("rst", f".. versionadded:: 2.0 {SHORT}", f".. versionadded:: 2.1\n\n   {SHORT}"),
        ("myst", SHORT, f"```{{note}} {SHORT}\n```"),
        ("myst", "", f":::{{code-block}} text\n{SHORT}\n:::"),
        ("mkdocs", "`pip install app==1`", "`pip install app==2`"),
        ("mkdocs", f"<!--\n{PARAGRAPH}\n-->", PARAGRAPH),
        ("mkdocs", "- Policy: https://example.com/a/b", "- [Policy](https://example.com/a/b)"),
        ("mkdocs", "Ask us (help@example.com) first.", "Ask [us](mailto:help@example.com) first."),
        ("rst", "Read it (https://example.com) first.", "Read `it <https://example.com>`_ first."),
        ("rst", "a) Open the page.\nb) Pick an invoice.", "#. Open the page.\n#. Pick an invoice."),
        ("mkdocs", "Step 1: Open it.\n\nStep 2: Pay it.", "1. Open it.\n2. Pay it."),
        ("mkdocs", "You must (1) open it, (2) pay it.", "You must:\n\n1. open it,\n2. pay it."),
        ("mkdocs", "1、打开账单页面。\n2、选择发票。", "1. 打开账单页面。\n2. 选择发票。"),
        ("mkdocs", "Copyright (c) 2024 Acme(TM) Ltd.", "Copyright © 2024 Acme™ Ltd."),
        ("mkdocs", "Read it at https://example.com now.", "Read [it](https://example.com) now."),
        ("mkdocs", "Pick a size <= 5 MB.", "Pick a size ≤ 5 MB."),
        ("mkdocs", "Wir nehmen Karten, z.B. Visa.", "Wir nehmen Karten, z. B. Visa."),
        (
            "rst",
            "Prices hold tax (fees are extra).",
            "Prices hold tax. [#f]_\n\n.. [#f] Fees are extra.",
        ),
        (
            "mkdocs",
            "Prices hold tax; fees are extra.",
            "Prices hold tax.\n\n## Cost\n\nFees are extra.",
        ),
        ("mkdocs", "## Late refunds", "- [Late refunds](#late-refunds)\n\n## Late refunds"),
        ("mkdocs", SHORT, f"{SHORT}\n\n<!-- {SHORT} -->"),
    ],
)
def test_an_agent_may_change_what_is_not_prose(tmp_path, host, before, after):
    assert changed(tmp_path, host, before, after).quotes() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Read the policy (https://example.com/a) first.", "Read the policy first."),
        (
            "Mail it to a@example.com first.",
            "Mail it to [b@example.com](mailto:a@example.com) first.",
        ),
        ("Clause (b) applies to every plan.", "Clause (c) applies to every plan."),
        ("Only clause (b) applies to every plan.", "Only clause applies to every plan."),
        ("Pick a size <= 5 MB.", "Pick a size ≥ 5 MB."),
        ("Pick a size <= 5 MB.", "Pick a size < 5 MB."),
    ],
)
def test_a_change_that_only_looks_like_markup_counts(tmp_path, before, after):
    assert len(changed(tmp_path, "mkdocs", before, after).quotes()) == 1


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ("You may never :ref:`cancel` after 30 days of use.", "may"),
        ("You must :ref:`cancel` after 30 days of use.", None),
    ],
)
def test_a_word_beside_a_changed_target_counts_alone(tmp_path, after, said):
    before = "You must never :ref:`leave` after 30 days of use."
    [finding] = changed(tmp_path, "rst", before, after).findings()
    assert finding["quote"] == said
    assert 'Before: "You must never ' in finding["message"]


@pytest.mark.parametrize(("host", "comment"), [("mkdocs", "<!--\n{}\n-->"), ("rst", "..\n   {}")])
@pytest.mark.parametrize("by", ["person", "agent"])
@pytest.mark.parametrize("first", ["", PARAGRAPH])
def test_commented_text_keeps_its_author(tmp_path, host, comment, by, first):
    story = changed(tmp_path, host, first, comment.format(PARAGRAPH))
    assert story.quotes() == []
    page(story, PARAGRAPH)
    getattr(story, by)()
    assert story.quotes() == ([] if first else [PARAGRAPH])


@pytest.mark.parametrize("name", ["LICENSE", "terms.txt", "docs/old/terms.txt", "web/terms.mdx"])
@pytest.mark.parametrize("by", ["person", "agent"])
def test_an_agent_may_copy_a_persons_file_but_not_its_own(story, name, by):
    story.person(TERMS)
    story.project.write(name, PARAGRAPH)
    getattr(story, by)()
    story.agent(f"{TERMS}\n\n{PARAGRAPH}")
    assert story.quotes() == ([] if by == "person" else [PARAGRAPH])


def test_a_licence_that_an_agent_added_is_no_evidence(story):
    story.project.write("LICENSE", PARAGRAPH)
    story.agent("The licence follows.", "about")
    story.person(PARAGRAPH)
    assert story.quotes() == []


@pytest.mark.parametrize(
    ("host", "line"), [("mkdocs", '--8<-- "parts/a.txt"'), ("rst", ".. include:: ../parts/a.txt")]
)
@pytest.mark.parametrize(("author", "mover"), [("person", "agent"), ("agent", "person")])
def test_text_keeps_its_author_when_an_include_is_inlined(tmp_path, host, line, author, mover):
    story = Story(tmp_path, host)
    page(story, "")
    story.person()
    part = story.project.write("parts/a.txt", PARAGRAPH)
    page(story, line)
    getattr(story, author)()
    part.unlink()
    page(story, PARAGRAPH)
    getattr(story, mover)()
    assert story.quotes() == ([] if author == "person" else [PARAGRAPH])
