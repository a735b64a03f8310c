"""`measure` through the real LiteLLM, against a loopback server."""

import itertools
import socket
import sys
import threading

import pytest

from tests.support.drafts import INSTALL, RETRY, UNSETTLED
from tests.support.measuring import is_drafting, measuring
from tests.support.server import completion

SOURCE = "RETRIES = None  # set by the operator\n"


def set_up(project, backend, body="", **options):
    project.write("src/retry.py", SOURCE)
    project.page("guide", f"# Guide\n\n{body}\n")
    sources = ["src/*.py" if project.host == "mkdocs" else "../src/*.py"]
    rule = {"match": "guide.*", "sources": sources, "brief": options.pop("brief", "Say {how}.")}
    project.configure(backend=backend, rules=[rule], **{"samples": 5, **options})
    return project


def guessing():
    guesses = itertools.count(2)
    return measuring(lambda prompt: RETRY.format(n=next(guesses)))


def stale(project):
    rows = project.cli("status", "--format", "json", project.path("guide")).json["sections"]
    return rows[0]["stale"]


def test_a_run_measures_and_a_repeated_one_makes_no_call(either_project, server):
    server.respond = guessing()
    project = set_up(either_project, server.backend(temperature=0.8), body="Our secret words.")
    result = project.cli("measure")
    assert result.code == 0, result.output
    assert "Skipped 1: 1 with no sources" in result.stdout
    assert "7 calls, 70 tokens" in result.stdout  # a trace, five drafts and their dispute
    assert project.verdicts("guide") == {"guide": "HUMAN"}
    [prompt] = set(filter(is_drafting, server.prompts))
    assert all(part in prompt for part in ("Heading: Guide", "Say {how}.", SOURCE.strip(), "OPEN:"))
    assert "secret words" not in prompt
    assert [request["temperature"] for request in server.requests] == [0, *[0.8] * 5, 0]
    record = project.record("guide").read_bytes()
    project.record("guide").unlink()
    assert project.cli("measure").code == project.cli("measure").code == 0
    assert (len(server.requests), project.record("guide").read_bytes()) == (7, record)


def test_a_dry_run_calls_nothing(mkdocs_project, server):
    project = set_up(mkdocs_project, server.backend(), samples=4)
    result = project.cli("measure", "--dry-run", "--format", "json").json
    assert (result["calls"], server.requests) == (4, [])
    assert result["tokens"] > 4 * 100
    assert not project.record("guide").exists()


def test_an_interrupted_run_resumes(mkdocs_project, server):
    server.respond = lambda request: INSTALL if len(server.requests) <= 3 else (500, {})
    project = set_up(mkdocs_project, server.backend(concurrency=1, retries=0))
    assert project.cli("measure").code == 2
    assert not project.record("guide").exists()
    server.respond = lambda request: INSTALL
    assert project.cli("measure", "--format", "json").json["calls"] == 2


def test_calls_overlap_up_to_the_bound(mkdocs_project, server):
    pairs, running, peaks = threading.Barrier(2, timeout=30), [], []

    def respond(request):
        running.append(request)
        peaks.append(len(running))
        pairs.wait()
        running.pop()
        return INSTALL

    server.respond = respond
    assert set_up(mkdocs_project, server.backend(concurrency=2), samples=6).cli("measure").code == 0
    assert max(peaks) == 2


def test_a_passing_rate_limit_is_retried(mkdocs_project, server):
    server.respond = lambda request: (429, {}) if len(server.requests) == 1 else INSTALL
    assert set_up(mkdocs_project, server.backend()).cli("measure").code == 0
    assert len(server.requests) == 6


KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {"error": {"message": f"Bad key {KEY}"}}), "refused the key (401)"),
        ((429, {"error": {"message": "Slow down"}}), "(429)"),
        ((500, {"error": {"message": "Out of memory"}}), "Out of memory"),
        ((200, b"<html>Sign in</html>"), "no verdict"),
        ("", "empty, refusals or garbage"),
        ("I'm sorry, but I can't help with that.", "empty, refusals or garbage"),
        (completion(INSTALL, "length"), "cut off"),
        ("hang", "timed out"),
        ("refuse", "onnection"),
    ],
)
def test_a_dead_backend_loses_nothing(mkdocs_project, server, monkeypatch, answer, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    released = threading.Event()
    server.respond = lambda request: released.wait(30) and INSTALL if answer == "hang" else answer
    backend = server.backend(retries=0, timeout=0.3 if answer == "hang" else 30)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if answer == "refuse":
            backend["api_base"] = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        project = set_up(mkdocs_project, backend)
        project.import_drafts("guide", {"Guide": UNSETTLED})
        before = project.record("guide").read_bytes()
        result = project.cli("measure", "--force", "--release")
    released.set()
    assert (result.code, project.record("guide").read_bytes()) == (2, before)
    assert cause in result.stderr
    assert KEY not in result.output


def test_a_key_that_a_reply_echoes_is_stored_nowhere(mkdocs_project, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.respond = lambda request: f"{INSTALL} The key is {KEY} for now."
    assert set_up(mkdocs_project, server.backend()).cli("measure").code == 0
    files = [path for path in mkdocs_project.root.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_dead_backend_is_not_asked_about_every_section(mkdocs_project, server):
    server.respond = lambda request: (500, {})
    body = "".join(f"\n## Part {number}\n" for number in range(40))
    project = set_up(mkdocs_project, server.backend(retries=0, concurrency=1), body=body)
    assert "and 39 more" in project.cli("measure").stderr
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("kind", "code", "cause"),
    [
        ("command", f"import sys; assert 'RETRIES' in sys.stdin.read(); print({INSTALL!r})", None),
        ("command", "raise SystemExit('no such model')", "status 1: no such model"),
        ("command", "import time; time.sleep(60)", "timed out"),
        ("callable", f"def draft(prompt): print('noise'); return {INSTALL!r}", None),
        ("callable", "def draft(prompt): raise SystemExit('gone')", "SystemExit: gone"),
        ("callable", "def draft(prompt): return None", "NoneType, not text"),
        ("callable", "import time\ndef draft(prompt): time.sleep(60)", "timed out"),
        ("callable", "", "cannot load the callable"),
    ],
)
def test_commands_and_callables(mkdocs_project, monkeypatch, kind, code, cause):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "drafter", raising=False)
    mkdocs_project.write("drafter.py", code)
    target = [sys.executable, "drafter.py"] if kind == "command" else "drafter:draft"
    project = set_up(mkdocs_project, {kind: target, "timeout": 0.2 if "sleep" in code else 60})
    result = project.cli("measure", "--format", "json")
    assert result.code == (2 if cause else 0)
    assert cause in result.stderr if cause else result.json["calls"] == 5


@pytest.mark.parametrize("change", ["sources", "brief", "prompt", "model", "settings"])
def test_a_changed_input_makes_a_section_stale(mkdocs_project, server, change):
    server.respond = lambda request: INSTALL
    project = set_up(mkdocs_project, server.backend())
    project.cli("measure")
    assert not stale(project)
    backend = server.backend(**({"model": "openai/other"} if change == "model" else {}))
    options = {"brief": {"brief": "New."}, "prompt": {"prompt": "{sources}"}}.get(change, {})
    set_up(project, backend, samples=6 if change == "settings" else 5, **options)
    if change == "sources":
        project.write("src/retry.py", "RETRIES = 2\n")
    assert stale(project)
    [notice] = [item for item in project.check()["notices"] if item["code"] == "stale"]
    assert f"its {change} changed" in notice["message"]
    project.cli("measure")
    assert not stale(project)


def test_stale_shows_on_the_badge_and_can_fail_a_build(either_project, server):
    server.respond = lambda request: INSTALL
    project = set_up(either_project, server.backend(), fail_on=["stale"])
    project.cli("measure")
    (project.root / "src/retry.py").write_bytes(b"\xef\xbb\xbf" + SOURCE.strip().encode() + b"\r\n")
    assert project.codes() == []
    project.write("src/retry.py", "RETRIES = 2\n")
    assert project.codes() == ["stale"]
    project.build(strict=False)
    assert 'class="stability-stale"' in project.html("guide")


def test_a_falling_score_is_drift(mkdocs_project, server):
    server.respond = lambda request: UNSETTLED[0]
    project = set_up(mkdocs_project, server.backend())
    project.cli("measure")
    project.write("src/retry.py", "RETRIES = '3 or 5'\n")
    other = "Retries are left to whoever deploys the service, through a flag in its unit file."
    server.respond = lambda request: other if len(server.requests) % 2 else UNSETTLED[0]
    assert "drift in the sources" in project.cli("measure").stdout
    assert "drift" in [notice["code"] for notice in project.check()["notices"]]


def test_text_that_the_page_held_first_is_not_accused(mkdocs_project, server):
    server.respond = guessing()
    project = set_up(mkdocs_project, server.backend(), body=RETRY.format(n=2))
    project.cli("measure")
    assert (project.verdicts("guide"), project.codes()) == ({"guide": "HUMAN"}, [])


def test_measuring_again_does_not_excuse_a_pasted_draft(mkdocs_project, server):
    server.respond = guessing()
    project = set_up(mkdocs_project, server.backend())
    project.cli("measure")
    project.page("guide", f"# Guide\n\n{RETRY.format(n=2)}\n")
    for stored in (project.docs / ".stability").iterdir():
        stored.unlink()
    project.cli("measure")
    assert project.codes() == ["model-text"]
    project.write("src/retry.py", "RETRIES = 2\n")
    project.cli("measure", "--release")
    assert project.codes() == ["model-text"]


def test_a_build_generates_once_and_falls_back_to_records(either_project, tmp_path):
    alive = tmp_path / "alive"
    code = f"import os; os.stat({str(alive)!r}); print({RETRY!r}.format(n=os.getpid()))"
    project = set_up(either_project, {"command": [sys.executable, "-c", code]}, generate="stale")
    alive.touch()
    assert project.build().code == 0
    assert 'data-verdict="human"' in project.html("guide")
    written = project.record("guide").stat().st_mtime_ns
    alive.unlink()
    project.write("src/retry.py", "RETRIES = 2\n")
    project.page("guide", f"# Guide\n\n{UNSETTLED[0]}\n")
    result = project.build()
    assert result.code != 0
    assert "Model-written text" in result.output
    assert "committed records stand" in result.output
    assert project.record("guide").stat().st_mtime_ns == written
