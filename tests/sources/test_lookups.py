"""What `SEARCH`, `DEF` and `READ` show, and what may then be cited."""

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.sources import lookups as module
from draft_stability.sources.library import SourceLibrary
from draft_stability.sources.lookups import Lines, Lookups
from draft_stability.sources.reader import SourceReader
from tests.support.history import commit
from tests.support.sites import Project

PYTHON = '''RETRY_LIMIT = 5
password = "correct-horse-battery"


class Store:
    """Keeps chunks."""

    @traced
    def upload(self, chunk):
        for _ in range(RETRY_LIMIT):
            send(chunk)

    def close(self):
        self.open = False
'''
GO = """package depot

// Serve listens.
func (s *Server) Serve() error {
\treturn s.listen(8080)
}
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, "mkdocs")


@pytest.fixture
def look(project):
    project.write("src/store.py", PYTHON)
    project.write("pkg/server.go", GO)
    project.write("src/long.py", "".join(f"value_{n} = {'a' * 40!r}\n" for n in range(2000)))
    project.write("deploy/settings.yml", "RETRY_LIMIT: 9\n")
    commit(project.root)
    project.write("src/untracked.py", "RETRY_LIMIT = 7\n")
    site = load_site(project.root / "mkdocs.yml")
    reader = SourceReader(SourceLibrary(site.paths), site.pages, ())
    return Lookups(reader.files(site.pages["guide.md"], ["auto"]))


def test_a_search_shows_numbered_hits_under_their_definition(look):
    shown = look.answer("SEARCH", r"range\(retry_limit", 5000)
    assert shown.startswith("src/store.py\n")
    assert "9|    def upload(self, chunk):\n10|        for _ in range(RETRY_LIMIT):" in shown


@pytest.mark.parametrize("pattern", ["send(chunk)", "send(", "chunk IN src", "chunk IN *.py"])
def test_a_pattern_may_be_plain_text_and_name_a_path(look, pattern):
    assert "11|            send(chunk)" in look.answer("SEARCH", pattern, 5000)


def test_a_definition_is_found_in_any_language(look):
    assert "5|\treturn s.listen(8080)" in look.answer("DEF", "depot.Server.Serve", 5000)
    assert "11|" in look.answer("DEF", "Store.upload()", 5000)
    assert look.answer("DEF", "RETRY_LIMIT", 5000) == "src/store.py\n1|RETRY_LIMIT = 5"


def test_a_class_comes_as_its_header_and_its_members_names(look):
    shown = look.answer("DEF", "Store", 5000)
    assert all(line in shown for line in ("Keeps chunks", "def upload", "def close"))
    assert "send(chunk)" not in shown


@pytest.mark.parametrize(
    "request_", ["deploy/settings.yml:1", "src/untracked.py:1", "docs/guide.md", "../x:1-2", "/"]
)
def test_nothing_is_read_beyond_the_sources(look, request_):
    assert "|" not in look.answer("READ", request_, 5000)
    assert "settings" not in look.answer("SEARCH", "RETRY_LIMIT", 5000) + look.overview()


def test_a_secret_can_be_neither_read_nor_guessed(look):
    assert "horse" not in look.answer("READ", "src/store.py:1-3", 5000)
    right, wrong = (look.answer("SEARCH", f'password = "{it}', 5000) for it in ("corr", "wron"))
    assert right == wrong == "No match."


def test_output_is_cut_between_lines_and_only_those_can_be_cited(look):
    *rows, note = look.answer("READ", "long.py:1-2000", 1000).split("\n")
    last = int(rows[-1].partition("|")[0])
    assert len("".join(rows)) <= 1000 and note == f"(cut before src/long.py:{last + 1})"
    assert look.shown_of("src/long.py:2-999999999") == [Lines("src/long.py", 2, last)]
    assert look.shown_of("src/long.py:500") == look.shown_of("src/store.py:1") == []
    assert len(look.answer("SEARCH", "value", 5000)) < 1.3 * module.SEARCH_CHARACTERS


def test_a_patterns_running_time_is_bounded(look, monkeypatch):
    monkeypatch.setattr(module, "SEARCH_SECONDS", 0.05)
    assert look.answer("SEARCH", "((a{9999}){9999}){9999}", 5000) == "No match."
    assert "too long" in look.answer("SEARCH", r"(a|aa)+(a|aa)+\d", 5000)
    assert look.answer("SEARCH", r"(a|aa)+(a|aa)+\d", 5000) == "No match."
