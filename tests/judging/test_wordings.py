"""`measure --wordings`."""

import pytest

from tests.judging.judges import OPENERS, answering
from tests.support.drafts import RETRY


@pytest.mark.parametrize("hangs", [True, False])
def test_disagreement_across_wordings_stands_beside_that_within(mkdocs_project, server, hangs):
    def respond(request):
        prompt = request["messages"][-1]["content"]
        if prompt.startswith("Reword"):
            return answering()(prompt)
        return RETRY.format(n=7 if hangs and OPENERS[0] in prompt else 3)

    project, server.respond = mkdocs_project, respond
    project.write("src/retry.py", "RETRIES = None\n")
    rule = {"match": "guide.*", "sources": ["src/*.py"], "brief": "Covers the retries."}
    project.configure(backend=server.backend(), rules=[rule], samples=3)
    words = ("measure", "--wordings", 2)
    assert project.cli(*words, "--dry-run", "--format", "json").json["calls"] == 1 + 3 * 3
    [section] = project.cli(*words, "--format", "json").json["sections"]
    assert len(server.requests) == 1 + 3 * 3
    phrasing = section["phrasing"]
    assert (phrasing["within"], phrasing["across"] > 0) == (0, hangs)
    assert (len(phrasing["wordings"]), phrasing["across_verdict"] == "HUMAN") == (3, hangs)
    assert project.verdicts("guide") == {"guide": "MODEL-DRAFT"}
    for command in (words, ("explain", "docs/guide.md#guide")):
        assert ("hangs on the phrasing" in project.cli(*command).stdout) == hangs


@pytest.mark.parametrize("count", [0, 9, "many"])
def test_the_count_is_bounded(mkdocs_project, count):
    assert mkdocs_project.cli("measure", "--wordings", count).code == 2
