"""Coding agents as backends, with small programs in their place."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from draft_stability.config.backend import AGENT_NAMES, read_backend
from draft_stability.llm.client import Call, Client
from draft_stability.llm.replies import Reply, Unavailable
from draft_stability.util.cache import Cache

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs scripts as programs")

PROGRAM = """\
#!{python}
import json, os, sys
if sys.argv[1:3] == ["mcp", "list"]:
    sys.exit(print('[{{"name": "my.files"}}]'))
prompt = sys.stdin.read()
with open({log!r}, "a") as log:
    print(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ), prompt]), file=log)
{body}
"""
TRACES = f"""\
sys.path.append({str(Path(__file__).parents[1] / "support")!r})
from tracing import trace_reply
print(trace_reply(prompt, {{"It tries 5 times.": ("TRIES = 3", "It tries 3 times.")}}))
"""


class Agents:
    """The only programs on the path, besides git."""

    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        folder.mkdir()
        (folder / "git").symlink_to(shutil.which("git"))
        self.log.touch()

    def install(self, name, body="print('Fine.')"):
        text = PROGRAM.format(python=sys.executable, log=str(self.log), body=body)
        (self.folder / name).write_text(text, encoding="utf-8")
        (self.folder / name).chmod(0o755)

    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


@pytest.fixture
def agents(tmp_path, monkeypatch):
    made = Agents(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(made.folder))
    return made


def ask(tmp_path, prompts, **backend):
    backend = read_backend({"concurrency": 1, **backend})
    return Client(backend, tmp_path, Cache(tmp_path / "cache")).ask(list(map(Call, prompts)), 1)


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_an_agent_gets_the_prompt_as_text_outside_the_project(agents, tmp_path, name):
    agents.install(name)
    assert ask(tmp_path, ["/help @secret"], agent=name) == [Reply("Fine.")]
    ((arguments, folder, variables, prompt),) = agents.calls()
    assert prompt.endswith("\n/help @secret")
    assert not Path(folder).is_relative_to(tmp_path)
    assert not Path(folder).exists()
    if name == "claude":
        assert arguments[arguments.index("--tools") + 1] == ""
        assert variables["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    if name == "codex":
        assert '--config=mcp_servers={"my.files"={enabled=false}}' in arguments


@pytest.mark.parametrize(
    ("name", "stream", "said", "cause"),
    [
        ("claude", "stdout", "Not logged in · Please run /login", "is not logged in"),
        ("claude", "stdout", "Credit balance is too low", "has reached its usage limit"),
        ("codex", "stderr", "model: m\nERROR: You've hit your usage limit.", "has reached its"),
        ("codex", "stderr", "ERROR: unexpected status 401 Unauthorized", "is not logged in"),
        ("copilot", "stderr", "Authentication failed.\n  Check your token.", "is not logged in"),
        ("gemini", "stderr", "Warning.\n  at main\nAn error occurred: no quota", "has reached its"),
        ("gemini", "stderr", "Invalid auth method selected.", "is not logged in"),
    ],
)
def test_a_run_stops_at_once_and_goes_on_later(agents, tmp_path, name, stream, said, cause):
    refuses = f"if 'one' not in prompt: print({said!r}, file=sys.{stream}); sys.exit(1)"
    agents.install(name, f"{refuses}\nprint('Fine.')")
    first, second, third = ask(tmp_path, ["one", "two", "three"], agent=name)
    assert (first, third, len(agents.calls())) == (Reply("Fine."), second, 2)
    assert str(second).startswith(f"{name} {cause}")
    assert str(second).endswith(said.split("\n")[-1].strip())
    assert "Warning" not in str(second)
    agents.install(name)
    replies = ask(tmp_path, ["one", "two", "three"], agent=name)
    assert [reply.text for reply in replies] == ["Fine."] * 3
    assert len(agents.calls()) == 4


@pytest.mark.parametrize(
    ("body", "cause"),
    [("", "gave an empty reply."), ("sys.exit(prompt + '\\nToo long.')", "failed: Too long.")],
)
def test_another_failure_leaves_the_other_calls_alone(agents, tmp_path, body, cause):
    agents.install("codex", body)
    errors = ask(tmp_path, ["Error: log in first", "Mind the quota"], agent="codex")
    assert [str(error) for error in errors] == [f"codex {cause}"] * 2
    assert len(agents.calls()) == 2


def test_a_missing_agent_names_the_others(agents, tmp_path):
    agents.install("gemini")
    (error,) = ask(tmp_path, ["one"], agent="claude")
    assert isinstance(error, Unavailable)
    assert str(error) == "claude is not on the PATH. Agents that are: gemini."


def test_a_command_that_fails_on_stdout(tmp_path):
    (error,) = ask(tmp_path, ["one"], command=[sys.executable, "-c", "print('No key'); exit(3)"])
    assert str(error) == "the command exited with status 3: No key"


def test_verify_before_init_and_the_record_afterwards(agents, either_project):
    site = either_project
    site.write("src/app.py", "TRIES = 3\n")
    site.page("guide", "# Guide\n\nIt tries 5 times.\n")
    if site.host == "mkdocs":
        site.write("mkdocs.yml", "site_name: Test\ntheme: absent\nplugins: [absent-too]\n")
    else:
        setup = "def setup(app): app.connect('its-event', print)"
        site.write("docs/conf.py", f"html_theme = 'absent'\nextensions = ['absent_too']\n{setup}")
    agents.install("claude", TRACES)
    refused = site.cli("verify")
    assert refused.code == 2
    assert "Add --agent claude, or" in refused.stderr
    result = site.cli("verify", "--agent", "claude", site.path("guide"))
    assert result.code == 1, result.output
    assert "TRIES = 3" in result.stdout
    assert "Read without" in result.stderr
    site.configure()
    checked = site.check()
    assert [item["code"] for item in checked["findings"] + checked["notices"]] == ["contradicted"]


def test_a_config_that_cannot_do_without_a_module_names_it(sphinx_project):
    sphinx_project.write("docs/conf.py", "import absent\nrelease, version = absent.versions()\n")
    result = sphinx_project.cli("judge", "--agent", "claude")
    assert "Sphinx cannot read the site without absent: " in result.stderr


def test_sources_that_are_set_anywhere_are_not_widened(agents, mkdocs_project):
    site = mkdocs_project
    site.write("src/app.py", "TRIES = 3\n")
    site.page("guide", "# Guide\n\nIt tries 5 times.\n")
    site.page("other", "# Other\n<!-- stability: {sources: [src/*]} -->\n\nText.\n")
    agents.install("claude", TRACES)
    result = site.cli("verify", "--agent", "claude", "--format", "json", site.path("guide"))
    assert (result.json["sections"], agents.calls()) == (0, [])


def test_the_flag_keeps_the_caps_of_the_backend(agents, mkdocs_project):
    site = mkdocs_project
    site.write("src/app.py", "TRIES = 3\n")
    site.page("guide", "# Guide\n\nIt tries 5 times.\n")
    agents.install("claude", TRACES)
    site.configure(backend={"model": "openai/gpt-4o", "max_cost": 2})
    assert "`max_cost` cannot be held" in site.cli("verify", "--agent", "claude").stderr
    site.configure(backend={"model": "openai/gpt-4o", "max_cost": 2, "max_total_tokens": 5})
    assert "the cap of 5 tokens" in site.cli("verify", "--agent", "claude").stderr
    assert agents.calls() == []


def test_a_page_cannot_choose_an_agent(mkdocs_project):
    mkdocs_project.page("guide", "# Guide\n<!-- stability: {backend: {agent: claude}} -->\n\nA.\n")
    assert mkdocs_project.codes() == ["pin-invalid"]
