"""Kills, a full disk, runs side by side and a broken cache lose no record and no draft."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path
from threading import Event, Thread

import pytest

from draft_stability.hosts.discovery import load_site
from draft_stability.model.paths import CACHE_FOLDER
from draft_stability.records.editor import editing
from tests.support.drafts import PARAGRAPH, TERMS, UNSETTLED
from tests.support.pages import guide, page_of, with_guide
from tests.support.sites import run_module

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and sh")

# Each draft is different, and is logged, so that a lost or repeated one shows.
BACKEND = (
    "if grep UNSOURCED: >/dev/null; then echo NONE; "
    'else echo "The client retries a failed upload $$ times." | tee -a calls.log; fi'
)


def configure(site, script):
    backend = {"command": ["sh", "-c", script], "concurrency": 1}
    rules = [{"match": "*.md", "sources": ["src/*.py"], "brief": "Say how."}]
    site.configure(backend=backend, samples=3, scorer="shingle", rules=rules)


@pytest.fixture
def site(mkdocs_project):
    mkdocs_project.write("src/retry.py", "RETRIES = None\n")
    for name in ("index", "guide"):
        mkdocs_project.page(name, f"# {name.title()}\n")
    configure(mkdocs_project, BACKEND)
    return mkdocs_project


def made(site):
    return set((site.root / "calls.log").read_text().splitlines())


def kept(site):
    files = (site.docs / ".stability").glob("*.drafts.json")
    return {draft["text"] for path in files for draft in json.loads(path.read_text())["drafts"]}


def test_a_kill_while_drafting_costs_no_finished_call(site):
    fifth_kills = (
        f'[ "$(cat calls.log | wc -l)" -eq 4 ] && mkdir once && kill -9 $PPID || {{ {BACKEND}; }}'
    )
    configure(site, fifth_kills)
    assert run_module("draft_stability", "measure", cwd=site.root).code == -signal.SIGKILL
    assert site.cli("measure").code == 0
    assert kept(site) == made(site)
    assert len(made(site)) == 6


def killed_at_write(number, site, *words):
    """Run a command, and kill it just before it puts its nth record file in place."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    writes, replace = count(1), Path.replace

    def replace_or_die(partial, path):
        if ".stability" in path.parts and next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        return replace(partial, path)

    Path.replace = replace_or_die
    try:
        site.cli(*words)
    finally:
        os._exit(0)


@pytest.mark.parametrize("write", [1, 2, 3, 4])
def test_a_kill_in_mid_write_loses_no_draft(site, write):
    assert killed_at_write(write, site, "measure")
    assert list(site.docs.rglob("*.partial"))
    assert site.codes() == []
    before = made(site)
    assert site.cli("measure").code == 0
    assert kept(site) == made(site) == before
    assert not list(site.docs.rglob("*.partial"))


@pytest.mark.parametrize("write", [1, 2, 3, 4])
def test_a_kill_while_pages_swap_sections_frees_neither(mkdocs_project, write):
    site, sections = mkdocs_project, [("Claims", TERMS), ("Damage", PARAGRAPH)]
    for page, section in zip("ab", sections, strict=True):
        site.page(page, page_of(section))
        site.measured(page, {section[0]: UNSETTLED})
    for page, section in zip("ba", sections, strict=True):
        site.page(page, page_of(section))
    assert killed_at_write(write, site, "follow")
    assert site.verdicts("a")["damage"] == site.verdicts("b")["claims"] == "HUMAN"


@pytest.mark.parametrize("folder", [".stability", "samples"])
def test_a_full_disk_stops_the_run_and_keeps_what_was_written(site, monkeypatch, folder):
    with_guide(site)
    before, open_file = site.stored(), Path.open

    def fill_up(path, *arguments, **options):
        stream = open_file(path, *arguments, **options)
        if path.suffix == ".partial" and path.parent.name == folder:
            stream.close()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return stream

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fill_up)
        result = site.cli("measure")
    assert (result.code, site.stored()) == (2, before)
    assert "No space left" in result.stderr
    drafts = made(site)
    assert site.cli("measure").code == 0
    assert drafts <= kept(site) or folder == "samples"


def test_two_runs_at_once_keep_each_others_drafts(site):
    site.page("guide", guide())
    command = [sys.executable, "-m", "draft_stability", "measure"]
    targets = ([], ["docs/guide.md#retry", "docs/index.md"])
    runs = [subprocess.Popen([*command, *paths], cwd=site.root) for paths in targets]
    assert [run.wait() for run in runs] == [0, 0]
    assert kept(site) == made(site)
    assert list(site.entries("guide")) == ["install", "retry"]
    assert site.codes() == []


def test_a_writer_waits_for_another_even_if_the_cache_is_deleted(site):
    loaded = load_site(site.root)
    entered = Event()

    def write():
        with editing(loaded):
            entered.set()

    with editing(loaded):
        shutil.rmtree(site.root / CACHE_FOLDER)
        (second := Thread(target=write)).start()
        assert not entered.wait(0.1)
    second.join()
    assert entered.is_set()


def garble(cache):
    for path in filter(Path.is_file, cache.rglob("*")):
        path.write_bytes(path.read_bytes()[:-2] + b"[]")


def block(cache):
    """Unlike a file mode, this keeps root from writing too."""
    shutil.rmtree(cache)
    cache.write_bytes(b"\xff")


@pytest.mark.parametrize("harm", [garble, shutil.rmtree, block])
def test_a_broken_cache_changes_no_result(site, harm):
    with_guide(site).page("guide", guide(retry=UNSETTLED[0]))
    report = site.check()
    harm(site.root / CACHE_FOLDER)
    assert report["findings"]
    assert site.check() == report
    assert site.cli("measure").code == 0
    assert made(site) <= kept(site)
