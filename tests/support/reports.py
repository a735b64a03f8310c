"""A small site that fills every list of a report, with awkward text in each place."""

from dataclasses import replace

from draft_stability.hosts.discovery import load_site
from draft_stability.model.shown import ShownText
from draft_stability.records.editor import editing
from draft_stability.records.model import State, Statement
from draft_stability.sources.citations import CitedText
from tests.support.drafts import INSTALL, TERMS

AWKWARD = "<img src=x> *bold* [link](https://example.com) | @example #12 :tada: $a$ \x1b[31m"
AWKWARD_PAGE = "a_b_ | <i> `x` @example"
QUESTIONS = ("How many times is a failed upload retried?", "Where does the spool folder live?")


def asking(*questions):
    """Three drafts that leave these questions open."""
    return ["\n".join([INSTALL, "", *(f"OPEN: {question}" for question in questions)])] * 3


def traced_guide(project):
    """Write a page with one statement in each state, and a section that is not traced."""
    code = "TRIES = 3\n\n\nSIZE = 9\n"
    texts = "An upload is tried 3 times.", "A file holds 8 MB.", "Support answers in a day."
    project.write("limits.py", code)
    project.page("guide", f"# Guide\n\n{' '.join(texts)}\n\n## Storage\n\nWe keep files.\n")
    cite = CitedText("limits.py", code).cite
    statements = (
        Statement(texts[0], State.SUPPORTED, citations=(cite(1, 1),)),
        Statement(texts[1], State.CONTRADICTED, citations=(cite(4, 4),), source_text="SIZE = 9"),
        Statement(texts[2], State.UNSOURCED),
    )
    site = load_site(project.root)
    with editing(site) as editor:
        section = site.pages["guide.md"].sections[0]
        traced = ShownText(section).digest
        editor.put(section, replace(editor.entry(section), statements=statements, traced=traced))


def awkward_change(story):
    """Commit a base, then a change to it. Give the base."""
    project = story.project
    story.write("# Guide\n\n## Retries\n\nUploads are tried again.\n", "guide")
    base = story.person(TERMS)
    heading = "Fees &lt;b&gt; \\*now\\* | @example"
    story.agent(f"# Terms\n\n{TERMS}\n\n## {heading}\n\nA fee must never be &lt;script&gt; late.\n")
    story.agent(f"# Odd\n\nThe link must be {'long' * 40} for @example.\n", AWKWARD_PAGE)
    story.write("# Squashed\n\nAn upload cannot exceed 40 MB in any region.\n", "squashed")
    story.person(message="Add a page (#7)\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    project.measured("guide", {"retries": asking(*QUESTIONS)})
    target = f"{project.path('guide')}#retries"
    assert project.cli("answer", target, "--text", "spool", "--reason", AWKWARD).code == 0
    assert project.cli("approve", target, "--by", "@example/docs", "--reason", AWKWARD).code == 0
    story.person()
    return base
