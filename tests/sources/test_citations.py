"""A citation stands through renames, moves, comments and rewrapping, and through nothing else."""

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.records.model import as_data
from draft_stability.sources.citations import CitedCode, CitedText
from draft_stability.sources.library import SourceLibrary
from draft_stability.util.files import working_in

TWINS = "def send():\n    tries = 3\n\n\ndef fetch():\n    tries = 3\n"
CALL = "def send():\n    post(\n        url,\n        timeout=3,\n    )\n"
GO = "package up\n\nfunc Send() {\n\tretry(3, true)\n}\n"


def line_now(path, before, start, end, after):
    found = CitedText(path, after).find(CitedText(path, before).cite(start, end))
    return found and found.start


@pytest.mark.parametrize(
    ("path", "before", "lines", "after", "line"),
    [
        ("a.py", "A = 5\n", (1, 1), "import os\r\n\r\nA = 5  # tuned\r\n", 3),
        ("a.py", "A = ['x', 'y']\n", (1, 1), 'A = [\n    "x",\n    "y",\n]\n', 1),
        ("a.py", "A = b + c\n", (1, 1), "A = (\n    b\n    + c\n)\n", 1),
        ("a.py", "A = b + c\n", (1, 1), "A = b + \\\n    c\n", 1),
        ("a.py", "A = (b for b in c)\n", (1, 1), "A = (\n    b for b in c\n)\n", 1),
        ("a.py", CALL, (4, 4), "def send():\n    post(url, timeout=3)\n", 2),
        ("a.py", CALL, (4, 4), CALL.replace("3,\n", "3,\n        verify=True,\n"), 4),
        ("a.py", TWINS, (6, 6), TWINS.replace("3", "4", 1), 6),
        ("a.py", TWINS, (6, 6), TWINS.replace("fetch", "load"), 6),
        ("a.py", "# Kept for\n# 30 days.\nA = 1\n", (1, 2), "\n\n# Kept for 30 days.\nA = 1\n", 3),
        ("a.go", GO, (4, 4), GO.replace("\tretry(3, ", "\t/* why */\n\tretry(\n3,\n"), 5),
        ("a.toml", "[a]\nsize = 3\n", (2, 2), "# Sizes\n[a]\nsize=3\n", 3),
        ("a.txt", "Kept for 30 days.\n", (1, 1), "Logs.\n\nKept for\n30 days.\n", 3),
    ],
)
def test_it_stands(path, before, lines, after, line):
    assert line_now(path, before, *lines, after) == line


@pytest.mark.parametrize(
    ("path", "before", "lines", "after"),
    [
        ("a.py", "A = 5\n", (1, 1), "A = 50\n"),
        ("a.py", "A = 5\n", (1, 1), "A = 5 * 60\n"),
        ("a.py", "A = 5\n", (1, 1), "A = 5.5\n"),
        ("a.py", "A = 5\n", (1, 1), "# A = 5\n"),
        ("a.py", "A = 5\n", (1, 1), "A = 6\n\n\ndef f():\n    A = 5\n"),
        ("a.py", "A = (\n    b + c\n) * 2\n", (1, 3), "A = b + c * 2\n"),
        ("a.py", TWINS, (2, 2), TWINS.replace("3", "4", 1)),
        ("a.py", TWINS, (2, 2), "def fetch():\n    tries = 3\n"),
        ("a.py", "def f():\n    g(1)\n    g(1)\n", (2, 2), "def f():\n    g(2)\n    g(1)\n"),
        ("a.py", "# Kept for 30 days.\nA = 1\n", (1, 1), "# Kept for 14 days.\nA = 1\n"),
        ("a.go", GO, (4, 4), GO.replace("true", "false")),
        ("a.toml", "[a]\nn = 3\n\n[b]\nn = 3\n", (2, 2), "[a]\nn = 4\n\n[b]\nn = 3\n"),
    ],
)
def test_it_ends(path, before, lines, after):
    assert line_now(path, before, *lines, after) is None


def test_a_secret_is_not_stored_but_its_change_is_seen():
    text = 'password = "correct-horse-battery"\n'
    assert "horse" not in str(as_data(CitedText("a.py", text).cite(1, 1)))
    assert line_now("a.py", text, 1, 1, text.replace("horse", "mule")) is None


def code_of(project):
    with working_in(project.root):
        return CitedCode(SourceLibrary(load_site(None).paths))


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"b.py": "\n" + CALL}, ("b.py", 5)),
        ({"a.py": "OTHER = 1\n", "b.py": CALL}, ("b.py", 4)),
        ({"a.py": CALL.replace("3", "4"), "b.py": CALL}, None),
        ({"b.py": "# Not send.\n" + CALL.replace("send", "fetch")}, None),
    ],
)
def test_another_file_counts_only_for_a_definition_that_has_left(mkdocs_project, files, place):
    old = mkdocs_project.write("a.py", CALL)
    citation = code_of(mkdocs_project).cite("a.py", 4, 4)
    old.unlink()
    for name, text in files.items():
        mkdocs_project.write(name, text)
    for _cold_and_warm in range(2):
        found = code_of(mkdocs_project).find(citation)
        assert (found and (found.path, found.start)) == place
