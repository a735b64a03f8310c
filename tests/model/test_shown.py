"""What a model is shown of a section, and where its quotes stand."""

from pathlib import Path

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.model.locate import Locator
from draft_stability.model.page import Block, BlockKind, Section
from draft_stability.model.prose import text_digest
from draft_stability.model.shown import ShownText
from tests.support.sites import Project

EXTENSIONS = """\
markdown_extensions:
  - admonition
  - def_list
  - pymdownx.superfences
  - pymdownx.snippets
  - pymdownx.tabbed: {alternate_style: true}
"""
MARKDOWN = """\
# Guide

See [Home](index.md) first. It is
short. Nothing is kept.

| Name | Reads | Writes |
|------|-------|--------|
| gzip |       | yes    |
| gzip | yes   |        |

```python
if ready:
    send(a[0](b), "<x>")
send(a[0](b), "<x>")
```

1. Open it.
    - Twice.
2. Close it.

Retries
:   Three at most.

!!! warning
    It is slow.

--8<-- "part.txt"

=== "pip"
    Run pip.

=== "uv"
    Run uv.
"""
RST = """\
Guide
=====

See :doc:`index` first. It is
short. Nothing is kept.

==== ===== ======
Name Reads Writes
==== ===== ======
gzip       yes
gzip yes
==== ===== ======

.. code-block:: python

   if ready:
       send(a[0](b), "<x>")
   send(a[0](b), "<x>")

1. Open it.

   - Twice.

2. Close it.

Retries
    Three at most.

.. warning:: It is slow.

.. include:: ../part.txt

.. literalinclude:: ../sample.py

+-----+--------+
| tar | plain  |
|     +--------+
|     | packed |
+-----+--------+
"""
SHOWN = """\
first. It is short. Nothing is kept.

| Name | Reads | Writes |
| gzip | | yes |
| gzip | yes | |

```
if ready:
    send(a[0](b), "<x>")
send(a[0](b), "<x>")
```

1. Open it.
  - Twice.

2. Close it.

Retries
: Three at most.

!!! Warning

It is slow.

One line.

Another line.

"""


@pytest.fixture(scope="module", params=["mkdocs", "rst"])
def guide(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shown") / "project", request.param)
    project.configure(EXTENSIONS if project.host == "mkdocs" else "")
    project.write("part.txt", "One line.\n\nAnother line.\n")
    project.write("sample.py", "first = 1\nsecond = 2\n")
    project.write(project.path("guide"), MARKDOWN if project.host == "mkdocs" else RST)
    return project, load_site(project.root).pages[f"guide{project.suffix}"]


def text_of(*blocks):
    return ShownText(Section("Title", 1, "", Path("p.md"), 1, blocks, page="p.md", id="s"))


def row(shown, kind=BlockKind.ROW):
    return Block(" ".join(shown.replace("|", "").split()), kind=kind, shown=shown)


def test_a_section_is_shown_as_readers_see_it(guide):
    project, page = guide
    [shown] = ShownText(page.sections[0]).passages(4000)
    if project.host == "mkdocs":
        assert shown == f"See Home {SHOWN}Tab: pip\nRun pip.\n\nTab: uv\nRun uv."
    else:
        rest = "```\nfirst = 1\nsecond = 2\n```\n\n| tar | plain |\n| tar | packed |"
        assert shown == f"See [Home] {SHOWN}{rest}"


def test_each_quote_has_its_own_line(guide):
    project, page = guide
    section, locator = page.sections[0], Locator()

    def places(words):
        quotes = ShownText(section).quotes(words)
        found = (locator.find_quote(page, section, quote) for quote in quotes)
        return [(path.name, line) for path, line in found]

    def line(text, below=0):
        return page.path.name, project.line_of("guide", text) + below

    assert places("Nothing is kept.") == places("short") == [line("Nothing is")]
    assert places("| gzip | | yes |") == [line("gzip"), line("gzip", 1)]
    assert places("gzip | yes | |") == [line("gzip", 1), line("gzip")]
    assert places('send(a[0](b), "<x>")') == [line("send("), line("send(", 1)]
    assert places("2. Close it.") == [line("Close it")]
    assert places("Another line.") == [("part.txt", 3)]
    if project.host == "rst":
        assert places("second = 2") == [("sample.py", 2)]


@pytest.mark.parametrize(
    ("host", "raised", "lowered"),
    [
        ("mkdocs", "<sup>{}</sup>", "<sub>{}</sub>"),
        ("rst", "\\ :sup:`{}`\\ ", "\\ :sub:`{}`\\ "),
        ("myst", "{{sup}}`{}`", "{{sub}}`{}`"),
    ],
)
def test_an_exponent_stays_apart_and_changes_no_stored_digest(tmp_path, host, raised, lowered):
    project = Project(tmp_path, host)
    title = "Guide\n=====\n\n"
    text = "It holds 2{} rows, in log{} steps, or -{} at worst."
    marked = text.format(raised.format(10), lowered.format(2), raised.format(1))
    project.write(project.path("guide"), title + marked)
    project.write(project.path("flat"), title + text.format(10, 2, 1))
    pages = load_site(project.root).pages
    [section], [flat] = (pages[name + project.suffix].sections for name in ("guide", "flat"))
    assert ShownText(section).passages(4000) == [text.format("¹⁰", "₂", 1)]
    assert text_digest(section) == text_digest(flat)


def test_a_long_table_or_example_is_covered_whole():
    rows = [row(f"| option{number} | {number} |") for number in range(200)]
    lines = [f"call({number})" for number in range(300)]
    header = row("| Name | Default |", BlockKind.HEADER)
    passages = text_of(header, *rows, Block("\n".join(lines), code=True)).passages(500)
    shown = [line for passage in passages for line in passage.split("\n")]
    assert [line for line in shown if line not in (header.shown, "```", "")] == [
        *(block.shown for block in rows),
        *lines,
    ]
    assert all(passage.startswith(header.shown) for passage in passages if "option" in passage)
    assert max(map(len, passages)) < 600


def test_a_value_in_another_column_is_another_statement():
    before, after = text_of(row("| gzip | | yes |")), text_of(row("| gzip | yes | |"))
    assert before.find("gzip yes").context != after.find("gzip yes").context
    assert before.digest != after.digest


def test_a_whole_sentence_wins_over_one_that_holds_the_same_words():
    text = text_of(Block("On Windows it is off. It is off."))
    assert text.find("- It is **off**.").units[0].text == "It is off."
    assert text.find("It is on.") is None


def test_a_statement_outlives_the_title_of_a_page_that_it_links_to():
    block = Block("See [linked_title] for the 3 limits.", links=("Quotas",))
    old = text_of(block).find("See Quotas for the 3 limits.")
    renamed = text_of(block._replace(links=("Fair use",)))
    assert renamed.find(old.text).context == old.context
    assert renamed.find("See Quotas for the 4 limits.") is None
