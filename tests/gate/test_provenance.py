"""What each verdict forbids."""

import pytest

from draft_stability.text.sentences import is_binding
from tests.support.drafts import BINDING, BY_A_PERSON, DESCRIPTIVE, NEARLY_SETTLED, RETRY, UNSETTLED
from tests.support.pages import guide, with_guide

DECLARED = "<!-- stability: {written_by: model} -->\n\n"


def test_a_finding_gives_the_place_the_words_the_evidence_and_the_remedy(mkdocs_project):
    site = with_guide(mkdocs_project, retry=f"{BY_A_PERSON}\n\n{UNSETTLED[0]}")
    [finding] = site.check()["findings"]
    message = finding.pop("message")
    line = site.line_of("guide", "The client")
    place = {"path": "docs/guide.md", "line": line, "section": "retry"}
    assert finding.pop("quote").startswith("The client retries")
    assert message == " ".join(finding.pop(key) for key in ("text", "advice", "command"))
    assert finding == {"code": "model-text", **place, "commit": None, "agent": None}
    for part in ("retries a failed upload", "guide.md.drafts.json", "Rewrite", "approve"):
        assert part in message
    assert BY_A_PERSON not in message


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (BINDING, ["model-binding-sentence"]),
        (f"{DESCRIPTIVE} {BINDING}", ["model-binding-sentence"]),
        (DESCRIPTIVE, []),
        (f"{DESCRIPTIVE} Never send more than 40 MB.", []),
        (f"{DECLARED}Never send more than 40 MB.", ["declared-model-text"]),
        (f"{DECLARED}Files go to the archive.", []),
    ],
)
def test_an_outline_section_forbids_only_binding_model_sentences(mkdocs_project, text, codes):
    mkdocs_project.page("guide", guide(retry=text))
    mkdocs_project.measured("guide", {"Retry": NEARLY_SETTLED}, "--scorer", "shingle")
    findings = mkdocs_project.check()["findings"]
    assert [finding["code"] for finding in findings] == codes
    assert not any("Objects travel" in finding["message"] for finding in findings)


@pytest.mark.parametrize(
    ("sentence", "binds"),
    [
        ("A request waits 30 s.", True),
        ("A request waits thirty seconds.", True),
        ("Compression is on by default.", True),
        ("Messages are never delivered out of order.", True),
        ("Callers must hold the lock.", True),
        ("默认启用压缩。", True),
        ("The worker reads jobs from the queue.", False),
        ("Text is stored as UTF-8 and named by its sha256 digest.", False),
    ],
)
def test_limits_guarantees_and_defaults_bind(sentence, binds):
    assert is_binding(sentence) is binds


def test_a_declaration_fails_only_a_protected_section(project):
    with_guide(project, retry=DECLARED + BY_A_PERSON, install=f"{DECLARED}Run it 3 times.")
    [finding] = project.check()["findings"]
    assert (finding["code"], finding["section"]) == ("declared-model-text", "retry")


def test_a_rule_can_declare_a_page(mkdocs_project):
    with_guide(mkdocs_project).configure(rules=[{"match": "*.md", "written_by": "model"}])
    assert mkdocs_project.codes() == ["declared-model-text"]


def test_the_closest_draft_is_named(mkdocs_project):
    mkdocs_project.page("guide", f"# First\n\nAsk us.\n\n# Second\n\n{RETRY.format(n=9)}\n")
    closer = [RETRY.format(n=n) for n in (2, 4, 9)]
    mkdocs_project.measured("guide", {"First": UNSETTLED, "Second": closer})
    [finding] = mkdocs_project.check()["findings"]
    assert "draft of 'second'" in finding["message"]
