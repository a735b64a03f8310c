"""Attribution follows words. Each case is a history of one HUMAN section."""

import re
import textwrap

import pytest

from tests.support.drafts import BINDING, NEARLY_SETTLED, PARAGRAPH, TERMS
from tests.support.history import AGENT, TRAILER, Story, commit, git

BOTH = f"{TERMS}\n\n{PARAGRAPH}"
TABLE = "| Plan | Room | Help |\n|-|-|-|\n| Free | 5 GB | by mail |\n| Pro | {} GB | by mail |"


def test_an_agents_paragraph_fails_a_strict_build(any_story):
    any_story.person(TERMS)
    made = any_story.agent(BOTH)
    project = any_story.project
    [finding] = any_story.findings()
    assert (finding["code"], finding["line"]) == ("model-text", project.line_of("terms", "Damaged"))
    assert made[:12] in finding["message"]
    assert TRAILER in finding["message"]
    failed = project.build()
    assert failed.code != 0
    assert made[:12] in failed.output
    any_story.person(f"{TERMS}\n\nIf it arrives broken, send us a picture and we will swap it.")
    assert project.build().code == 0


def test_an_agents_number_fails_a_strict_build_until_it_is_put_back(any_story):
    any_story.person(TERMS)
    any_story.agent(TERMS.replace("30", "14"))
    assert any_story.project.build().code != 0
    any_story.person(TERMS)
    assert any_story.project.build().code == 0


@pytest.mark.parametrize(
    "steps",
    [
        [textwrap.fill(BOTH, 30)],
        [f"{PARAGRAPH}\n\n## Claims\n\n{TERMS}"],
        [f"{TERMS}\n\n## Damage\n\n{PARAGRAPH}"],
        [TERMS, BOTH],
        [BOTH.replace("considerably", "a lot")],
    ],
    ids=["rewraps", "reorders", "moves", "deletes and restores", "edits lightly"],
)
def test_a_person_does_not_launder_it(story, steps):
    story.person(TERMS)
    story.agent(BOTH)
    for text in steps:
        story.person(text)
    [quote] = story.quotes()
    assert quote.lstrip("⟦").startswith("Damaged goods")


@pytest.mark.parametrize("text", [BOTH, TERMS.replace("30", "14"), f"{TERMS} No exceptions."])
def test_evidence_follows_a_renamed_page(story, text):
    story.person(TERMS)
    story.agent(text)
    git(story.root, "mv", "docs/terms.md", "docs/terms é 条款.md")
    story.person()
    assert [finding["path"] for finding in story.findings()] == ["docs/terms é 条款.md"]


@pytest.mark.parametrize("by", ["person", "agent"])
@pytest.mark.parametrize("text", [PARAGRAPH, "Parcels over 20 kg travel by road only."])
def test_an_agents_text_is_found_when_moved_from_a_free_page(story, by, text):
    story.person(TERMS)
    story.agent(text, "guide")
    assert story.quotes() == []
    story.write("Nothing here.", "guide")
    getattr(story, by)(f"{TERMS}\n\n{text}")
    assert story.quotes() == [text]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (TERMS, textwrap.fill(TERMS, 25)),
        (TERMS, TERMS.replace("30 days", "**30 days**").replace("support", "[support](index.md)")),
        (TERMS, "- " + TERMS.replace(". ", ".\n- ")),
        (TERMS, "1. " + TERMS.replace(". ", "\n1. ")),
        (TERMS, "> " + TERMS.upper()),
        (TERMS, TERMS.replace("returns. Each", "returns; each")),
        (TERMS.replace("returns. Each", "returns, each").replace("postage", "postge"), TERMS),
        (BOTH, f"{PARAGRAPH}\n\n## Claims\n\n{TERMS}"),
        (TERMS.replace("dispatch", "dispacth").replace("Customers", "Custommers"), TERMS),
        (TERMS.replace("the support", "the the support"), TERMS),
        ("Its a colour that we can not recognise.", "It's a color that we cannot recognize."),
        ("Send a e-mail, than wait for teh reply.", "Send an email, then wait for the reply."),
        ("Edit the file in you home folder.", "Edit the file in your home folder."),
        ("The worker read file from queue.", "The worker reads the file from the queue."),
        ("The badge colour is grey.", "The badge color is gray."),
        ("Please don't share the badge.", "Please do not share the badge."),
        ("It can't be undone, and you'll lose it.", "It cannot be undone, and you will lose it."),
        (
            "```toml\n# How long to wait for the heater.\ntimeout = 30\n```",
            "| Option | Default | Meaning |\n|-|-|-|\n"
            "| `timeout` | `30` | How long to wait for the heater. |",
        ),
        ("They are not portible cannot be sold.", "They are not portable and cannot be sold."),
        ("Up to 1000 files.", "Up to 1,000 files."),
        ("- Recieved", "- Received"),
        ("**Note:** Keys rotate yearly.", "!!! note\n    Keys rotate yearly."),
        ("!!! warning\n    Keys rotate yearly.", "**Warning:** Keys rotate yearly."),
        ("To install it, run `pip install x`.", "To install it, run:\n\n```\npip install x\n```"),
        ("To install it, run:\n\n```\npip install x\n```", "To install it, run `pip install x`."),
        ("| Plan | Room |\n|-|-|\n| Free | 5 GB |", "| Room | Plan |\n|-|-|\n| 5 GB | Free |"),
        ("<table><tr><td>Free</td><td>5 GB</td></tr></table>", "| | |\n|-|-|\n| Free | 5 GB |"),
        (
            "Die Datei wird nach dem Hochladen gelöscth.",
            "Die Datei wird nach dem Hochladen gelöscht.",
        ),
        ("We ship to Peru, Chile and Cuba.", "We ship to:\n\n- Peru\n- Chile\n- Cuba"),
        ("- Free: 5 GB\n- Pro: 50 GB", "| | |\n|---|---|\n| Free | 5 GB |\n| Pro | 50 GB |"),
        (
            TERMS,
            f"{TERMS}\n\nFor example:\n\n```\nclaim --parcel 7 and a great many more words\n```",
        ),
        (TERMS, f"{TERMS}\n\n`claim --help`"),
        (TERMS, TERMS.replace("We do not refund postage on returns. ", "")),
    ],
)
def test_an_agent_may_tidy_a_persons_text(story, before, after):
    story.person(before)
    story.agent(after)
    assert story.quotes() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *(
            (TERMS, TERMS.replace(old, new))
            for old, new in [
                ("30", "14"),
                ("days", "weeks"),
                ("must", "may"),
                ("do not refund", "do refund"),
                ("not", "now"),
                ("two", "ten"),
                ("is read", "is usually read"),
                (" on returns", ""),
                ("returns.", "returns. No exceptions."),
            ]
        ),
        ("Never retry a failed payment by hand.", "Retry a failed payment by hand."),
        ("The offset is -5 at the start.", "The offset is 5 at the start."),
        ("The link carries 10 Mb each second.", "The link carries 10 MB each second."),
        ("We refund the price, unless the seal is broken.", "We refund the price."),
        ("Set `user` to the name of an account.", "Set `users` to the name of an account."),
        ("Sharing is allowed and signing is due.", "Sharing is allowed or signing is due."),
        ("![Never earth the red wire](w.png)", "![Always earth the red wire](w.png)"),
        (":warning: Keys last 30 days.", ":warning: Keys last 90 days."),
        (
            "<div>\n\n    <b>Keys last 30 days.</b>\n</div>",
            "<div>\n\n    <b>Keys last 9 days.</b>\n</div>",
        ),
        ("[Note]: Keys last for 30 days.", "[Note]: Keys last for 90 days."),
        ("It takes 1.5 s.", "It takes 15 s."),
        ("Backups are unencrypted on disk.", "Backups are encrypted on disk."),
        ("Set `retries` to `3` for uploads.", "Set `retries` to `5` for uploads."),
        ("Flags override the files here.", "Files override the flags here."),
        ("- Default: 3\n- Limit: 5", "- Default: 5\n- Limit: 5"),
        (TABLE.format(3), TABLE.format(5)),
        ("| Plan | Audit |\n|-|-|\n| Free | ❌ |", "| Plan | Audit |\n|-|-|\n| Free | ✅ |"),
        ("| Low | High |\n|-|-|\n| 3 | 5 |", "| Low | High |\n|-|-|\n| 5 | 3 |"),
        ("# Allowed\n\nSharing keys.", "# Forbidden\n\nSharing keys."),
        ("Es gibt eine Erstattung für das Porto.", "Es gibt keine Erstattung für das Porto."),
        ("客户必须在三十天内报告丢失的包裹。", "客户必须在十四天内报告丢失的包裹。"),
        ("# Refunds within 30 days\n\nAsk us.", "# Refunds within 14 days\n\nAsk us."),
    ],
)
def test_any_other_change_counts_until_a_person_puts_it_back(story, before, after):
    story.person(before)
    story.agent(after)
    assert len(story.quotes()) == 1
    story.person(before)
    assert story.quotes() == []


def test_an_edit_stands_through_a_persons_rewrap_and_nearby_change(story):
    story.person(TERMS)
    story.agent(TERMS.replace("30", "14"))
    story.person(textwrap.fill(TERMS.replace("30", "14").replace("lost", "missing"), 20))
    assert story.quotes() == [
        "Customers must report a missing parcel within 14 days of its dispatch."
    ]


@pytest.mark.parametrize(
    "then",
    [
        [TERMS.replace("30", "21")],
        [TERMS, TERMS.replace("30", "14")],
        [f"{TERMS} Customers must report a broken parcel within 14 days of its dispatch."],
        ["You have 14 days to tell us that something never came."],
    ],
    ids=["a third value", "put back, then chosen afresh", "put back beside a twin", "rewritten"],
)
def test_a_persons_own_choice_ends_an_edit(story, then):
    story.person(TERMS)
    story.agent(TERMS.replace("30", "14"))
    for text in then:
        story.person(text)
    assert story.quotes() == []


@pytest.mark.parametrize(
    "text",
    [
        ":Retention: Logs are kept for 30 days.",
        ".. |days| replace:: 30 days\n\nLogs are kept for |days|.",
        ".. list-table:: Kept for 30 days\n   :widths: 1 2\n\n   * - Logs\n     - All",
        '.. csv-table::\n   :header: "Plan", "First 30 days"\n\n   Free, 5 GB',
        "====  =======\nPlan  Kept\n====  =======\nFree  30 days\n====  =======",
        "Retention\n   Logs are kept for 30 days.",
    ],
)
def test_an_edit_in_restructuredtext(tmp_path, text):
    story = Story(tmp_path / "project", "rst")
    for by, body in ((story.person, text), (story.agent, text.replace("30", "90"))):
        story.project.write("docs/terms.rst", f"Terms\n=====\n\nRead this.\n\n{body}\n")
        by()
    [finding] = story.findings()
    assert re.search("Before: .*30 days.* After: .*90 days.* Put that back", finding["message"])


def test_putting_back_one_of_two_words_is_not_enough(story):
    story.person(TERMS)
    story.agent(TERMS.replace("30 days", "2 weeks"))
    story.person(TERMS.replace("30 days", "30 weeks"))
    assert len(story.quotes()) == 1


def test_a_persons_twin_is_not_taken_for_the_agents_sentence(story):
    story.person(TABLE.format(3))
    story.person(TERMS, "guide")
    story.person(TERMS.replace("30", "14"), "terms-old")
    story.agent(TERMS.replace("30", "14"), "guide")
    story.agent(TABLE.format(5))
    story.person(TABLE.rpartition("\n")[0])
    story.person("Gone.", "guide")
    assert story.quotes() == []


@pytest.mark.parametrize(
    "steps",
    [
        [("Gone.", "guide"), (f"{TERMS}\n\nAsk us. {PARAGRAPH}", "terms")],
        [(f"{TERMS}\n\nAsk us. {PARAGRAPH}", "terms")],
        [(TERMS.replace("30", "14"), "terms"), (TERMS, "terms")],
    ],
    ids=["moves in two commits", "copies", "undoes its own edit"],
)
def test_an_agent_that_brings_back_a_persons_words_is_clean(story, steps):
    story.person(TERMS)
    story.person(textwrap.fill(f"Ask us. {PARAGRAPH}", 40), "guide")
    for text, page in steps:
        story.agent(text, page)
    assert story.quotes() == []


def test_an_agent_that_repeats_its_own_sentence_is_not_excused(story):
    story.person(TERMS)
    story.agent("Parcels are always fully insured.", "guide")
    story.agent(f"{TERMS} Parcels are always fully insured.")
    assert story.quotes() == ["Parcels are always fully insured."]


def test_an_agent_may_convert_a_page_to_another_markup(tmp_path, story):
    story.project.write("docs/terms.rst", f"Terms\n=====\n\n{TERMS}\n\nUse ``claim`` for it.\n")
    story.person()
    (story.root / "docs/terms.rst").unlink()
    story.agent(f"{TERMS}\n\nUse `claim` for it.")
    assert story.quotes() == []


def test_only_binding_sentences_count_in_an_outline(story):
    text = "Uploads must carry a checksum header. They travel by night."
    story.write(text, "guide")
    story.project.measured("guide", {"Terms": NEARLY_SETTLED}, "--scorer", "shingle")
    story.person(TERMS)
    story.agent(f"{text}\n\n{PARAGRAPH}", "guide")
    assert story.findings() == []
    story.agent(f"{text.replace('must', 'may')}\n\n{BINDING.replace('40', '7')}", "guide")
    assert {finding["code"] for finding in story.findings()} == {"model-binding-sentence"}
    assert "Uploads may carry" in story.quotes()[0]


@pytest.mark.parametrize("moved", [True, False])
def test_a_short_edit_is_known_on_another_page_only_if_it_moved_there(story, moved):
    story.person(f"{TERMS}\n\n## Fees\n\nThe fee is 5 euros.", "guide")
    story.agent(f"{TERMS}\n\n## Fees\n\nThe fee is 9 euros.", "guide")
    if moved:
        story.write(TERMS, "guide")
    story.person("# Seats\n\nThe fee is 9 euros.\n")
    assert story.quotes() == ["The fee is 9 euros."] * moved


def test_a_flipped_setting_binds_in_an_outline(story):
    table = "| Option | Default |\n|-|-|\n| `verify` | true |"
    story.write(table, "guide")
    story.project.measured("guide", {"Terms": NEARLY_SETTLED}, "--scorer", "shingle")
    story.person(TERMS)
    story.agent(table.replace("true", "false"), "guide")
    assert story.project.codes() == ["model-binding-sentence"]


def test_a_persons_squash_fails_unless_squashes_are_notices(story):
    story.person(TERMS)
    story.person(BOTH, message=f"Add damage terms (#12)\n\n* Draft\n\n  {TRAILER}\n\n* Polish")
    assert story.project.codes() == ["squashed-model-text"]
    story.configure(squashes="notice")
    assert (story.project.codes(), story.project.notices()) == ([], ["squashed-model-text"])


def test_an_agents_own_squash_is_a_finding(story):
    story.person(TERMS)
    story.write(BOTH)
    commit(story.root, "Add damage terms (#12)", author=AGENT)
    assert story.project.codes() == ["model-text"]


def test_a_commit_can_be_ignored_with_a_reason(story):
    story.person(TERMS)
    made = story.agent(BOTH)
    assert story.findings()
    story.configure(ignore_commits=[{"commit": made[:9].upper(), "reason": "The editor added it."}])
    assert not story.findings()
    story.configure(ignore_commits=[{"commit": made}])
    assert "reason" in story.project.cli("check").stderr


def test_an_approval_clears_it_and_a_further_edit_fails_again(story):
    story.person(TERMS)
    story.agent(BOTH)
    story.project.decide("approve", "terms", "terms")
    assert not story.findings()
    story.agent(BOTH.replace("30", "14"))
    assert len(story.findings()) == 2


def test_putting_an_edit_back_on_one_page_leaves_it_on_another(story):
    story.write(TERMS, "terms-eu")
    story.person(TERMS)
    story.write(TERMS.replace("30", "14"), "terms-eu")
    story.agent(TERMS.replace("30", "14"))
    story.person(TERMS)
    assert [finding["path"] for finding in story.findings()] == ["docs/terms-eu.md"]


def test_putting_an_edit_back_in_one_section_leaves_it_in_another(story):
    page = "## Europe\n\n{}\n\n## Asia\n\n{}\n".format
    edited = TERMS.replace("30", "14")
    story.person(page(TERMS, TERMS))
    story.agent(page(edited, edited))
    story.person(page(TERMS, edited))
    assert [finding["section"] for finding in story.findings()] == ["asia"]


def test_an_agent_that_undoes_its_edit_and_makes_it_again(story):
    story.person(TERMS)
    for days in ("14", "30", "14"):
        story.agent(TERMS.replace("30", days))
    assert len(story.findings()) == 1


def test_a_finding_shows_the_change_at_the_end_of_a_long_sentence(story):
    opening = " and ".join([TERMS.replace(".", ",")] * 2)
    story.person(f"{opening} in the paper log.")
    story.agent(f"{opening} in the shared ledger, which covers late vans.")
    [finding] = story.findings()
    assert re.search("paper log.* After: .*shared ledger, which covers late", finding["message"])
    assert "shared ledger" in story.quotes()[0]


def test_a_persons_words_are_left_unmarked_in_a_quoted_passage(story):
    story.agent(PARAGRAPH)
    story.person(PARAGRAPH.replace("the courier", "our own driver"))
    assert story.quotes() == [f"⟦{PARAGRAPH[:-1]}⟧.".replace(" the courier ", "⟧ our own driver ⟦")]


def test_a_flipped_icon_counts(story):
    emoji = "emoji_index: !!python/name:material.extensions.emoji.twemoji"
    svg = "emoji_generator: !!python/name:material.extensions.emoji.to_svg"
    story.configure(extra=f"markdown_extensions:\n- pymdownx.emoji:\n    {emoji}\n    {svg}\n")
    story.person("| Plan | Backups |\n|-|-|\n| Free | :material-close: |")
    story.agent("| Plan | Backups |\n|-|-|\n| Free | :material-check: |")
    [finding] = story.findings()
    assert ':material-close: |" After: "| Free | :material-check:' in finding["message"]


def test_a_person_may_happen_on_a_few_of_an_agents_words(story):
    phrase = "for a parcel that has no tracking number"
    story.agent(f"The depot opens a trace and calls the driver on the same day {phrase}.", "guide")
    story.person(f"{TERMS}\n\n{phrase.capitalize()}:")
    assert story.quotes() == []


def test_a_name_stays_a_persons_when_an_agent_fills_out_their_list(story):
    story.person("- Norvane (source)\n- Peltry (source)")
    story.agent("- Norvane ships by rail\n- Ostwick ships by road\n- Peltry ships by air")
    quotes = " ".join(finding["quote"] for finding in story.findings())
    assert all(words in quotes for words in ("by rail", "Ostwick ships by road", "by air"))
    assert "Norvane" not in quotes
    assert "Peltry" not in quotes
