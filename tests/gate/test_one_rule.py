"""One table of changes, which the hook, `check`, `report`, `verify` and seals must judge alike."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from tests.support.drafts import BY_A_PERSON, NEARLY_SETTLED, SETTLED, TERMS
from tests.support.guarded import Agent
from tests.support.history import Story, git
from tests.support.pages import SETUP, page_of
from tests.support.reports import asking

CUT = " We do not refund postage on returns."
FEES = "\n## Fees\n\nStorage costs nothing during the first week.\n"
PARTS = "\n## Parts\n\nSpare parts are covered as well.\n"
LIMIT = "Refunds take at most 30 days."
COMMENTED_OUT = f".. <!-- {LIMIT} -->\n\n"  # in either markup
PIN = "<!-- stability: {owner: human} -->"
DECLARED = "<!-- stability: {written_by: model} -->"
PROMISE = "Our staff reply by post."
PAGES = {
    "terms": f"# Terms\n\n{TERMS} You will recieve a note.\n{FEES}{PARTS}",
    "policy": "# Policy\n\nWe keep logs, and you will recieve a copy. Nobody else gets one.\n",
    "help": f"# Help\n\n{PROMISE} The form is blue.\n",
    "guide": page_of(
        ("Install", SETUP),
        ("Retry", BY_A_PERSON),
        ("Storage", f"{LIMIT} Files live in the attic. Compression: on."),
        ("Warranty", f"{PIN}\n\nRepairs are done in our own workshop."),
        ("Notes", f"{DECLARED}\n\nThese were gathered from the tracker."),
    ),
}
STORAGE = f"## Storage\n\n{LIMIT} Files live in the attic. Compression: on.\n"
FACTS = {
    "Repairs are done in our own workshop.": ("REPAIRS =", "Nothing is repaired."),
    PROMISE: None,
}
MODEL = f"""import sys
sys.path.insert(0, {str(Path(__file__).parents[1] / "support")!r})
from tracing import trace_reply
print(trace_reply(sys.stdin.read(), {FACTS!r}))
"""
RULES = [{"match": "terms*", "owner": "human"}, {"match": "policy*", "sealed": True}]
STRICT = {"fail_on": ["untraced"]}
EDIT, BINDS, SEAL = ["model-edit"], ["model-binding-sentence"], ["seal-broken"]


class Edit(NamedTuple):
    page: str
    old: str
    new: str
    findings: list[str]
    """What `check --base` fails with, if an agent commits it. The hook refuses just those."""
    listed: bool = True
    """Whether `report --base` lists a protected section as changed."""
    verified: int = 1
    """How many sections `verify --base` takes."""


EDITS = {
    "human: cut": Edit("terms", CUT, "", EDIT, verified=0),
    "human: number": Edit("terms", "30", "14", ["model-text"]),
    "human: deleted": Edit("terms", FEES, "", EDIT, verified=0),
    "human: reordered": Edit("terms", FEES + PARTS, PARTS + FEES, EDIT, verified=0),
    "human: grammar": Edit("terms", "a lost parcel", "the lost parcel", []),
    "human: spelling": Edit("terms", "recieve", "receive", [], listed=False, verified=0),
    "human: rewrapped": Edit("terms", "lost parcel", "lost\nparcel", [], listed=False, verified=0),
    "outline: limit cut": Edit("guide", f"{LIMIT} ", "", EDIT, verified=0),
    "outline: deleted": Edit("guide", STORAGE, "", ["record-orphaned", *EDIT], verified=0),
    "outline: limit hidden": Edit("guide", f"{LIMIT} ", COMMENTED_OUT, EDIT, verified=0),
    "outline: limit softened": Edit("guide", " at most 30 days", " days", BINDS),
    "outline: limit changed": Edit("guide", "30", "90", BINDS),
    "outline: limit added": Edit("guide", LIMIT, f"{LIMIT} Never wait.", BINDS),
    "outline: switch flipped": Edit("guide", ": on.", ": off.", BINDS),
    "outline: description": Edit("guide", "attic", "cellar", []),
    "draft: rewritten": Edit("guide", SETUP, "You must run it twice.", [], listed=False),
    "unsourced: cut": Edit("help", f"{PROMISE} ", "", EDIT, verified=0),
    "unsourced: changed": Edit("help", "by post", "by phone", EDIT),
    "unsourced: the rest": Edit("help", "is blue", "must be red", [], listed=False),
    "sealed: cut": Edit("policy", " Nobody else gets one.", "", SEAL, verified=0),
    "sealed: spelling": Edit("policy", "recieve", "receive", SEAL),
    "sealed: rewrapped": Edit("policy", "keep logs", "keep\nlogs", [], listed=False, verified=0),
    "pin dropped": Edit("guide", PIN, "", ["protection-weakened"], listed=False, verified=0),
    "declaration dropped": Edit(
        "guide", DECLARED, "", ["agent-override"], listed=False, verified=0
    ),
}


def configure(story, rules=RULES, **options):
    sources = ["limits.py"] if story.project.host == "mkdocs" else ["../limits.py"]
    rules = [{"match": "**", "sources": sources}, *rules]
    backend = {"command": [sys.executable, "-c", MODEL]}
    story.configure(rules=rules, backend=backend, **{**STRICT, **options})


def _baseline(story):
    configure(story, require_approval=True)
    story.project.cli("baseline")


def _answer(story):
    story.project.decide("answer", "guide", "retry")


DECISIONS = {
    "approve": (lambda s: s.project.decide("approve", "terms", "fees"), "approvals"),
    "forget": (lambda s: s.project.decide("forget", "guide", "retry"), "loosened"),
    "release": (lambda s: s.project.measured("guide", {"Retry": SETTLED}, "--release"), "loosened"),
    "dismiss": (lambda s: s.project.decide("dismiss", "guide", "warranty"), "loosened"),
    "answer": (_answer, "answers"),
    "baseline": (_baseline, "loosened"),
    "git": (lambda s: configure(s, git=False), "loosened"),
    "squashes": (lambda s: configure(s, squashes="notice"), "loosened"),
    "agents": (lambda s: configure(s, agents={"remove": ["claude"]}), "loosened"),
    "fail_on": (lambda s: configure(s, fail_on=[]), "loosened"),
}


@pytest.fixture(scope="module", params=["mkdocs", "rst"])
def original(request, tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("rule") / "project", request.param)
    project = story.project
    project.write("limits.py", f"DAYS = 30  # {SETTLED[0]}\nREPAIRS = None\n")
    configure(story)
    for name, text in PAGES.items():
        project.page(name, text)
    story.person()
    project.measured("guide", {"Install": SETTLED, "Retry": asking("How often?", "How long?")})
    project.measured("guide", {"Storage": NEARLY_SETTLED}, "--scorer", "shingle")
    project.decide("approve", "policy")
    traced = f"{project.path('guide')}#warranty", project.path("help")
    assert project.cli("verify", *traced).code == 1
    story.person()
    git(story.root, "switch", "-c", "topic")
    verdicts = project.verdicts("guide")
    assert [verdicts[it] for it in ("install", "retry", "storage")] == [
        "MODEL-DRAFT",
        "HUMAN",
        "MODEL-OUTLINE",
    ]
    return story


@pytest.fixture
def branch(original, tmp_path):
    story = Story(tmp_path / "project", original.project.host)
    shutil.copytree(original.root, story.root, dirs_exist_ok=True)
    return story


def run_since_main(story, *command):
    return story.project.cli(*command, "--base", "main", "--format", "json").json


@pytest.mark.parametrize("name", EDITS)
def test_an_agents_edit(branch, name):
    edit, agent = EDITS[name], Agent(branch.project)
    text = PAGES[edit.page].replace(edit.old, edit.new)
    agent.prompt()
    at_edit = agent.rewrite(edit.page, text)
    branch.write(text, edit.page)
    at_stop = agent.stop()
    branch.agent()
    assert branch.project.codes("--base", "main") == edit.findings
    assert (bool(at_edit), bool(at_stop)) == (bool(edit.findings),) * 2
    assert bool(run_since_main(branch, "report")["protected_changed"]) == edit.listed
    assert run_since_main(branch, "verify", "--dry-run")["sections"] == edit.verified


@pytest.mark.parametrize("name", DECISIONS)
def test_an_agents_decision(branch, name):
    (decide, heading), agent = DECISIONS[name], Agent(branch.project)
    agent.prompt()
    decide(branch)
    at_stop = agent.stop()
    branch.agent()
    branch.person("# News\n", "news")
    assert branch.project.codes("--base", "main") == ["agent-override"] * (1 + (name == "answer"))
    assert at_stop
    assert run_since_main(branch, "report")[heading]


@pytest.mark.parametrize(("page", "section"), [("guide", "warranty"), ("help", "help")])
def test_a_contradiction_or_unsourced_statement_cannot_be_dropped(branch, page, section):
    agent, path = Agent(branch.project), branch.project.record(page)
    record = yaml.safe_load(path.read_text(encoding="utf-8"))
    del record["sections"][section]["statements"]
    agent.prompt()
    path.write_text(yaml.safe_dump(record, sort_keys=False), encoding="utf-8")
    assert agent.stop()
    branch.agent()
    assert branch.project.codes("--base", "main") == ["protection-weakened"]
    assert run_since_main(branch, "report")["findings"]


LOOSER_RULES = {
    "owner dropped": RULES[1:],
    "seal dropped": RULES[:1],
    "overridden": [*RULES, {"match": "terms*", "owner": "measured"}],
    "exempted": [*RULES, {"match": "guide*", "exempt": True}],
}


@pytest.mark.parametrize("name", LOOSER_RULES)
def test_an_agents_looser_rule(branch, name):
    agent = Agent(branch.project)
    config = "mkdocs.yml" if branch.project.host == "mkdocs" else "docs/conf.py"
    configure(branch, LOOSER_RULES[name])
    looser = (branch.root / config).read_text()
    configure(branch)
    agent.prompt()
    assert agent.write(config, looser)
    branch.project.write(config, looser)
    assert agent.stop()
    branch.agent()
    assert set(branch.project.codes("--base", "main")) == {"protection-weakened"}
    assert run_since_main(branch, "report")["findings"]


@pytest.mark.parametrize("committed", [True, False])
def test_a_person_may_do_it_all_between_an_agents_commits(branch, committed):
    branch.agent(PAGES["guide"].replace("attic", "cellar"), "guide")
    branch.write(PAGES["guide"].replace("attic", "cellar").replace(f"{LIMIT} ", ""), "guide")
    branch.write(PAGES["terms"].replace(CUT, ""))
    for name in ("approve", "answer", "forget", "dismiss", "baseline"):
        DECISIONS[name][0](branch)
    configure(branch, fail_on=[])
    if committed:
        branch.person()
        branch.agent("# News\n", "news")
    assert branch.project.codes("--base", "main") == []
    assert len(run_since_main(branch, "report")["protected_changed"]) == 2


def test_explain_shows_what_broke_a_seal(branch):
    branch.person(PAGES["policy"].replace("Nobody", "Everybody"), "policy")
    shown = branch.project.cli("explain", f"{branch.project.path('policy')}#policy").stdout
    assert "  Before:  Nobody else gets one." in shown
    assert "  After:   Everybody else gets one." in shown


@pytest.mark.parametrize(
    ("keys", "fails"),
    [({"sealed": True}, True), ({"owner": "human"}, True), ({"brief": "x"}, False)],
)
def test_a_misspelt_glob_fails_if_its_rule_protects(mkdocs_project, keys, fails):
    mkdocs_project.configure(rules=[{"match": "gide.md", **keys}])
    assert mkdocs_project.codes() == ["rule-unmatched"] * fails
