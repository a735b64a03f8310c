"""The order of calls, and Ctrl-C."""

import signal
import subprocess
import sys
from threading import Barrier

import pytest

from draft_stability.config.backend import Backend
from draft_stability.llm.client import Call, Client
from draft_stability.llm.replies import Reply, fenced
from tests.support.drafts import INSTALL


def test_one_call_warms_the_providers_cache_for_the_rest(tmp_path):
    together, answered_before = Barrier(3, timeout=30), []

    def complete(request):
        answered_before.append(client.usage.calls)
        if client.usage.calls:
            together.wait()
        return Reply("Fine.")

    client = Client(Backend(model="anthropic/m"), tmp_path, None, complete=complete)
    prompt = fenced("source a.py", "LIMIT = 14\n" * 1000)
    assert len(list(client.run([Call(prompt, n, prefix=prompt) for n in range(4)]))) == 4
    assert answered_before == [0, 1, 1, 1]


# The fifth call hangs while it holds a pipe open, so the pipe's end shows that it was stopped.
HANGS = f"""\
echo >> calls
if [ "$(wc -l < calls)" -eq 5 ]; then exec 3> pipe; sleep 600; fi
echo '{INSTALL}'
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and sh")
def test_ctrl_c_stops_calls_and_keeps_finished_drafts(mkdocs_project):
    site = mkdocs_project
    site.write("src/install.txt", INSTALL)
    site.write("model.sh", HANGS)
    site.page("guide", "## Guide\n\n## More\n")
    backend = {"command": ["sh", "model.sh"], "concurrency": 1, "timeout": 600}
    rules = [{"match": "guide.md", "sources": ["src/*"], "brief": "Say how."}]
    site.configure(backend=backend, samples=3, scorer="shingle", rules=rules)
    subprocess.run(["mkfifo", "pipe"], cwd=site.root, check=True)
    # A test run in the background hands down an ignored SIGINT.
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from draft_stability.cli import main; raise SystemExit(main(['measure']))"
    )
    run = subprocess.Popen([sys.executable, "-c", code], cwd=site.root)
    with (site.root / "pipe").open() as pipe:
        run.send_signal(signal.SIGINT)
        assert (run.wait(), pipe.read()) == (2, "")
    assert list(site.entries("guide")) == ["guide"]
    resumed = site.cli("measure", "--format", "json").json
    assert (resumed["cached"], resumed["calls"]) == (1, 2)
