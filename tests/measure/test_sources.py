"""What a page can and cannot send to a provider."""

import json

import pytest

from tests.support.drafts import INSTALL
from tests.support.history import commit
from tests.support.measuring import measuring


@pytest.fixture
def measure(mkdocs_project, server):
    server.respond = measuring(INSTALL)
    project = mkdocs_project
    project.write("src/app.py", "PUBLIC = 1\n")
    project.write(".gitignore", ".env\n")
    project.write(".env", "PRIVATE=1\n")
    (project.root.parent / "outside.txt").write_text("PRIVATE")
    (project.root / "src/link.py").symlink_to("../.env")
    (project.root / "src/logo.png").write_bytes(b"\0PRIVATE")

    def run(glob, in_git=False, brief="Retries", **options):
        pin = json.dumps({"sources": [glob], "brief": brief})
        project.page("guide", f"# Guide\n<!-- stability: {pin} -->\n\nPRIVATE words.\n")
        project.configure(backend=server.backend(), **options)
        if in_git:
            commit(project.root)
            project.write("src/untracked.py", "PRIVATE")
        return project.cli("measure")

    return run


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize(
    "glob", [".env", "src/link.py", "../outside.txt", "docs/guide.md", "src/*.png", "srcc/**"]
)
def test_a_glob_with_nothing_allowed_is_an_error(measure, server, glob, in_git):
    result = measure(glob, in_git)
    assert (result.code, server.requests) == (2, [])
    assert "docs/guide.md:1" in result.stderr
    assert f"'{glob}'" in result.stderr


@pytest.mark.parametrize("in_git", [False, True])
def test_a_wide_glob_sends_only_what_is_allowed(measure, server, in_git):
    assert measure("**", in_git).code == 0
    assert "PUBLIC" in server.prompts[-1]
    assert "PRIVATE" not in server.prompts[-1]


def test_sources_over_the_budget_are_looked_up(measure, mkdocs_project, server):
    filler = "def paint(wall):\n    return colour_of(wall)\n\n" * 500
    mkdocs_project.write("src/big.py", f"{filler}MAX_RETRY_COUNT = 7\n\n{filler}")
    replies = iter(["NONE", "SEARCH: RETRY", "SUPPORTED: seven\nSOURCE: src/big.py:1501"])
    server.respond = lambda request: next(replies, INSTALL)
    assert measure("src/*.py", source_budget=3000).code == 0
    assert "MAX_RETRY_COUNT = 7" in server.prompts[-1]
    assert len(server.prompts[-1]) < 1000
