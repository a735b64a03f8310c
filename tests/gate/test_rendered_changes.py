"""`check --base` compares what the host renders, and says who changed it."""

import os
import sys

import pytest
import yaml

from tests.support.drafts import PARAGRAPH, TERMS
from tests.support.history import TRAILER, Story, git

EDIT, CHANGED = ("model-edit", "terms"), ("protected-changed", "terms")
LAST = " Each claim is read by two members of the support team."
MARKDOWN = f"""# Terms

{TERMS}

```sh
parcel send --dry-run
```

See [the form](https://example.com/claim), and *never* recieve cash.

![A sealed box](box.png)

!!! warning
    Glass breaks.

1. Stop the van.
2. Open the door.

| Plan | Insured |
|---|---|
| Free | ❌ |

## Fees

Storage costs nothing during the first week.

## Parts

Spare parts are covered as well.
"""
MYST = MARKDOWN.replace("!!! warning\n    Glass breaks.", "```{warning}\nGlass breaks.\n```")
RST = f"""# Terms

{TERMS}

.. code-block:: sh

   parcel send --dry-run

See `the form <https://example.com/claim>`_, and *never* recieve cash.

.. image:: box.png
   :alt: A sealed box

.. warning:: Glass breaks.

1. Stop the van.
2. Open the door.

.. csv-table::

   Plan, Insured
   Free, ❌

{MARKDOWN[MARKDOWN.index("## Fees") :]}"""
PAGES = {"mkdocs": MARKDOWN, "myst": MYST, "rst": RST}
FEES = "## Fees\n\nStorage costs nothing during the first week.\n\n"
PARTS = "## Parts\n\nSpare parts are covered as well.\n"


@pytest.fixture(params=("mkdocs", "rst"))
def either_story(request, tmp_path):
    return Story(tmp_path / "project", request.param)


def write(story, text):
    """Write the page, with the single backticks of a link in reStructuredText."""
    story.write(text)
    path = story.root / story.project.path("terms")
    if story.project.host == "rst":
        path.write_text(
            path.read_text("utf-8").replace("``the", "`the").replace(">``", ">`"), "utf-8"
        )


def branched(story, text=None):
    story.person(text)
    git(story.root, "switch", "-c", "topic")
    return story


def with_full_page(story):
    page = PAGES[story.project.host]
    if story.project.host == "mkdocs":
        story.configure(extra="markdown_extensions: [admonition]\n")
    for name in ("box.png", "bag.png"):
        story.project.write(f"docs/{name}", name)
    write(story, page)
    branched(story)
    return page


def reports(story):
    result = story.project.check("--base", "main")
    return [*result["findings"], *result["notices"]]


def found(story):
    return [(report["code"], report["section"]) for report in reports(story)]


EDITS = {
    "sentence": (LAST, "", "terms", "Each claim is read"),
    "section": (FEES, "", "fees", "Storage costs nothing"),
    "code": (" --dry-run", " --force", "terms", "--force"),
    "link": ("/claim", "/sales", "terms", "example.com/sales"),
    "image": ("box.png", "bag.png", "terms", "bag.png"),
    "admonition": ("warning", "tip", "terms", "tip"),
    "steps": (
        "Stop the van.\n2. Open the door.",
        "Open the door.\n2. Stop the van.",
        "terms",
        "the",
    ),
    "sections": (FEES + PARTS, f"{PARTS}\n{FEES}", None, "moved"),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_agents_edit_is_a_finding_that_shows_the_change(any_story, name):
    old, new, section, shown = EDITS[name]
    write(any_story, with_full_page(any_story).replace(old, new))
    any_story.agent()
    [finding] = [it for it in any_story.findings("--base", "main") if it["code"] == "model-edit"]
    assert section in (finding["section"], None)
    assert shown in finding["message"]


@pytest.mark.parametrize(("old", "new"), [("sealed box", "torn box"), ("❌", "✅"), ("30", "14")])
def test_what_history_may_also_see_is_reported_once(either_story, old, new):
    write(either_story, with_full_page(either_story).replace(old, new))
    either_story.agent()
    assert found(either_story) in ([EDIT], [("model-text", "terms")])


def test_model_text_is_not_reported_again(either_story):
    branched(either_story, TERMS).agent(f"{TERMS}\n\n{PARAGRAPH}")
    assert found(either_story) == [("model-text", "terms")]


def test_a_deletion_beside_model_text_is_reported_too(story):
    branched(story, TERMS).agent(f"{PARAGRAPH}\n\n{TERMS.replace(LAST, '')}")
    assert found(story) == [("model-text", "terms"), EDIT]


def test_an_icon(story):
    branched(story, 'Backups: <i class="fa fa-xmark"></i>')
    story.agent('Backups: <i class="fa fa-check"></i>')
    assert found(story) == [EDIT]


def test_wrapping_markup_and_spelling_are_no_change(any_story):
    page = with_full_page(any_story).replace("lost parcel ", "lost\nparcel ")
    page = page.replace("*never*", "**never**").replace("recieve", "receive")
    write(any_story, page.replace("1. Stop", "1.  Stop").replace("postage", "`postage`"))
    any_story.agent()
    assert found(any_story) == []


@pytest.mark.parametrize("committed", [True, False])
def test_a_persons_change_is_a_notice(either_story, committed):
    branched(either_story, TERMS).agent("# Guide\n\nFree text.\n", "guide")
    either_story.write(TERMS.replace(LAST, ""))
    if committed:
        either_story.person()
    assert found(either_story) == [CHANGED]
    assert either_story.findings("--base", "main") == []


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("agent_first", [False, True])
def test_each_answers_for_their_own_change_to_one_section(either_story, agent_first, merged):
    story, page = either_story, with_full_page(either_story)
    turns = [(story.person, LAST, ""), (story.agent, "--dry-run", "--force")]
    for commit, old, new in turns[:: -1 if agent_first else 1]:
        page = page.replace(old, new)
        write(story, page)
        commit()
    if merged:
        git(story.root, "switch", "--detach", "main")
        git(story.root, "merge", "--no-ff", "topic", "-m", "Merge")
    finding, notice = reports(story)
    assert (finding["code"], notice["code"]) == ("model-edit", "protected-changed")
    assert "--force" in finding["message"]
    assert "claim" not in finding["message"]
    assert "claim" in notice["message"]


def test_the_same_cut_in_two_sections_is_told_apart(either_story):
    page = "# Terms\n\n## Fees\n\nFees apply.{}\n\n## Parts\n\nParts are covered.{}\n"
    branched(either_story, page.format(LAST, LAST)).person(page.format("", LAST))
    either_story.agent(page.format("", ""))
    assert found(either_story) == [("model-edit", "parts"), ("protected-changed", "fees")]


def test_a_persons_cut_is_not_blamed_on_an_agent_that_cut_the_same_word_elsewhere(story):
    free = "# Terms\n\nRun this first.\n\n```\nparcel {}\n```\n\nKeep the receipt.{}\n"
    branched(story, free.format("claim", LAST)).agent(free.format("send", LAST))
    story.person(free.format("send", ""))
    finding, notice = reports(story)
    assert "support" not in finding["message"]
    assert "support" in notice["message"]


def test_neighbouring_sentences_are_each_their_makers(either_story):
    branched(either_story, TERMS).person(f"{TERMS} Ask for a receipt.")
    either_story.agent(f"{TERMS} Ask for a receipt. {PARAGRAPH}")
    assert found(either_story) == [("model-text", "terms"), CHANGED]


def test_neighbouring_cuts_are_each_their_makers(story):
    branched(story, f"{TERMS} Keep your receipt.").person(TERMS)
    story.agent(TERMS.replace(LAST, ""))
    finding, notice = reports(story)
    assert "support" in finding["message"]
    assert "receipt" not in finding["message"]
    assert "receipt" in notice["message"]


def test_links_and_hyphens_in_model_text_are_not_reported_again(story):
    added = (
        "Top-level claims, e.g. `lost.txt`, go through [the depot](https://example.com/a) first."
    )
    branched(story, TERMS).agent(f"{TERMS}\n\n{added}")
    assert found(story) == [("model-text", "terms")]


def test_model_text_from_before_the_base_covers_nothing(story):
    page = "Claims close after 30 days, or 14 abroad.\n\n```\nwait {}\n```"
    story.agent(page.format(30))
    story.project.cli("baseline")
    branched(story).agent(page.format(14))
    assert found(story) == [EDIT]


def _conf_value(story, days):
    story.configure(extra=f"rst_epilog = '.. |days| replace:: {days} days'")
    story.write("We keep logs for |days|.")


def _include(story, days):
    story.project.write("docs/values.inc", f".. |days| replace:: {days} days\n")
    story.write(".. include:: values.inc\n\nWe keep logs for |days|.")


def _translation(story, days):
    story.configure(extra="language = 'de'\nlocale_dirs = ['locales']")
    story.project.write(".gitignore", "*.mo\n")
    entry = f'msgid "We keep logs."\nmsgstr "Protokolle bleiben {days} Tage."\n'
    story.project.write("docs/locales/de/LC_MESSAGES/terms.po", entry)
    story.write("We keep logs.")


@pytest.mark.parametrize("set_days", [_conf_value, _include, _translation])
@pytest.mark.parametrize("by_agent", [True, False])
def test_a_change_from_outside_the_page(tmp_path, set_days, by_agent):
    story = Story(tmp_path / "project", "rst")
    set_days(story, 30)
    branched(story).agent("# Guide\n\nFree text.\n", "guide")
    set_days(story, 90)
    (story.agent if by_agent else story.person)()
    codes = [code for code, _ in found(story) if code != "untraced"]
    assert codes in ([["model-edit"], ["model-text"]] if by_agent else [["protected-changed"]])


MODULE = '''def send(parcel: {0}, {1}=1) -> {0}:
    """Send a parcel.{2}

    :param parcel: What to send.
    """
'''


@pytest.mark.parametrize(
    ("module", "expected"),
    [(MODULE.format("bytes", "tries", LAST), []), (MODULE.format("str", "count", ""), [EDIT])],
    ids=["signature", "docstring"],
)
def test_a_package_that_is_installed_in_place(either_story, monkeypatch, module, expected):
    story = either_story
    monkeypatch.syspath_prepend(story.project.write("src/parcels.py", "").parent)
    story.project.write("src/parcels.py", MODULE.format("str", "count", LAST))
    if story.project.host == "rst":
        story.configure(extra="extensions += ['sphinx.ext.autodoc']")
        page = ".. autofunction:: parcels.send"
    else:
        pytest.importorskip("mkdocstrings_handlers.python")
        config = story.root / "mkdocs.yml"
        config.write_text(config.read_text().replace("- search", "- mkdocstrings"))
        page = "::: parcels.send"
    branched(story, page).project.write("src/parcels.py", module)
    story.agent()
    try:
        assert [it for it in found(story) if it[0] != "untraced"] == expected
    finally:
        sys.modules.pop("parcels", None)


def test_the_docstring_of_an_attribute(tmp_path):
    story = Story(tmp_path / "project", "rst")
    module = 'LIMIT = 3\n"""How many parcels fit.{}"""\n'
    story.configure(
        extra="import os, sys\nsys.path.insert(0, os.path.abspath('.'))\n"
        "extensions += ['sphinx.ext.autodoc']"
    )
    story.project.write("docs/vans.py", module.format(LAST))
    branched(story, ".. automodule:: vans\n   :members:")
    story.project.write("docs/vans.py", module.format(""))
    story.agent()
    assert EDIT in found(story)


RUNS_A_PROGRAM = """
import subprocess, sys
def add_help(app, docname, source):
    shown = subprocess.check_output([sys.executable, "-m", "parcel_cli"], text=True)
    source[0] = source[0].replace("HELP", shown)
def setup(app):
    app.connect("source-read", add_help)
"""


def test_the_output_of_a_program_that_a_page_runs(tmp_path, monkeypatch):
    story = Story(tmp_path / "project", "rst")
    installed = str(story.root / "src")
    monkeypatch.syspath_prepend(installed)
    monkeypatch.setenv("PYTHONPATH", installed)
    story.configure(extra=RUNS_A_PROGRAM)
    story.project.write("src/parcel_cli.py", "print('parcel send')")
    branched(story, "::\n\n   HELP")
    story.project.write("src/parcel_cli.py", "print('parcel burn')")
    story.agent()
    assert found(story) == [EDIT]
    assert os.environ["PYTHONPATH"] == installed


def test_a_signature_that_is_written_by_hand_counts(tmp_path):
    page = ".. function:: send({})\n\n   Send a parcel."
    story = branched(Story(tmp_path / "project", "rst"), page.format("count"))
    story.agent(page.format("tries"))
    assert found(story) == [EDIT]


def test_text_split_off_under_a_new_heading(either_story):
    page = "# Guide\n\n## Claims\n<!-- stability: {{owner: human}} -->\n\n{}\n\n{}{}\n"
    either_story.write(page.format(TERMS, "", PARAGRAPH), "guide")
    branched(either_story, TERMS).person(page.format(TERMS, "## Damage\n\n", PARAGRAPH), "guide")
    assert ("protection-weakened", "damage") in found(either_story)


def test_fail_on_makes_a_notice_fail(either_story):
    either_story.configure(fail_on=["protected-changed"])
    branched(either_story, TERMS).person(TERMS.replace(LAST, ""))
    assert either_story.project.codes("--base", "main") == ["protected-changed"]


def test_a_persons_approval_settles_an_agents_edit(either_story):
    branched(either_story, TERMS).agent(TERMS.replace(LAST, ""))
    either_story.project.decide("approve", "terms")
    either_story.person()
    assert found(either_story) == [("approval-added", "terms")]


def test_an_approval_of_words_alone_hides_no_changed_link(story):
    story.write("Pay at [the portal](https://example.com/pay).")
    story.project.decide("approve", "terms")
    path = story.project.record("terms")
    record = yaml.safe_load(path.read_text())
    entry = record["sections"]["terms"]
    entry["approval"] = {key: entry["approval"][key] for key in ("by", "reason", "text")}
    path.write_text(yaml.safe_dump({**record, "format": 1}, sort_keys=False))
    branched(story).agent("Pay at [the portal](https://example.org/pay).")
    assert found(story) == [EDIT]


def test_a_squash_that_fails_for_its_text_is_not_a_model_edit_too(story):
    story.configure(squashes="fail")
    base = story.person(TERMS)
    story.person(f"{TERMS}\n\n{PARAGRAPH}", message=f"Cover damage (#7)\n\n{TRAILER}")
    assert [it["code"] for it in story.findings("--base", base)] == ["squashed-model-text"]


def test_an_edit_to_an_earlier_agents_sentence_is_shown(story):
    story.person(PARAGRAPH)
    base = story.agent(f"{PARAGRAPH}\n\n{TERMS}")
    made = story.agent(f"{PARAGRAPH}\n\n{TERMS.replace('30', '14')}")
    [own] = [it for it in story.findings("--base", base) if it["commit"] == made[:12]]
    assert 'After: "Customers must report a lost parcel within 14 days' in own["message"]


@pytest.mark.parametrize(("by", "code"), [("agent", "model-edit"), ("person", "protected-changed")])
def test_a_section_moved_to_another_protected_page(story, by, code):
    damage = f"## Damage\n\n{PARAGRAPH}\n"
    story.write("# Annex\n\nOld notes.\n", "terms-annex")
    branched(story, f"{TERMS}\n\n{damage}").write(TERMS)
    getattr(story, by)(f"# Annex\n\nOld notes.\n\n{damage}", "terms-annex")
    result = story.project.check("--base", "main")
    [report] = [*result["findings"], *result["notices"]]
    assert (report["code"], report["section"]) == (code, "damage")
    assert "moved it here from terms.md" in report["message"]


def test_renaming_a_page_moves_no_section(story):
    branched(story, f"{TERMS}\n\n## Damage\n\n{PARAGRAPH}\n")
    git(story.root, "mv", "docs/terms.md", "docs/terms-of-sale.md")
    story.agent()
    assert found(story) == []
