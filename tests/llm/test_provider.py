"""What real servers do, played by a loopback server to the real LiteLLM."""

import logging
import os
import subprocess
import sys
import time
from email.utils import formatdate
from threading import Barrier

import pytest

from draft_stability.config.backend import read_backend
from draft_stability.llm import client, provider
from draft_stability.llm.client import Call, Client
from draft_stability.llm.replies import BackendError, fenced
from draft_stability.llm.spending import price_of
from draft_stability.util.cache import Cache
from tests.support.server import completion

SOURCES = "Describe this.\n\n" + fenced("source a.py", "LIMIT = 14  # days to wait\n" * 1000) + "\n"
ANTHROPIC_REPLY = {
    "id": "1",
    "type": "message",
    "role": "assistant",
    "model": "m",
    "content": [{"type": "text", "text": "Fine."}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 9, "cache_read_input_tokens": 9000, "output_tokens": 2},
}


@pytest.fixture
def ask(server, tmp_path, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "none")
    provider._WARNED.clear()

    def run(*prompts, **keys):
        caller = Client(read_backend(server.backend(**keys)), tmp_path, Cache(tmp_path))
        answers = caller.run([Call(text, n) for n, text in enumerate(prompts or ["Hello."])])
        return [it if isinstance(it, BackendError) else it.reply for _, it in answers]

    return run


@pytest.fixture
def waits(monkeypatch):
    """The waits before retries, which are noted and not waited."""
    seconds, wait_after = [], client._wait_after
    monkeypatch.setattr(client, "_wait_after", lambda *it: seconds.append(wait_after(*it)) or 0)
    return seconds


def refusal(status, message, **more):
    return status, {"error": {"message": message, **more}}


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "ollama/m", "hosted_vllm/m"])
def test_every_provider_waits_as_it_is_asked(ask, server, waits, model):
    server.respond = lambda request: (*refusal(429, "Slow down"), {"Retry-After": "17"})
    [error] = ask(model=model, retries=2)
    assert (set(waits), len(server.requests)) == ({17}, 3)
    assert "(429)" in str(error)


def test_the_wait_may_be_given_as_a_date(ask, server, waits):
    headers = {"Retry-After": formatdate(time.time() + 200, usegmt=True)}
    server.respond = lambda request: "Fine." if waits else (503, {}, headers)
    assert ask()[0].text == "Fine."
    assert 30 < waits[0] <= 200


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (refusal(401, "Bad key"), "refused the key"),
        (refusal(400, "This model's maximum context length is 8 tokens"), "`source_budget`"),
        (refusal(429, "Pay up", code="insufficient_quota"), "quota"),
        ((429, {}, {"Retry-After": "3600"}), "60 minutes"),
        (refusal(400, "Unsupported value: 'temperature'"), "refuses `temperature: 0.5`"),
    ],
)
def test_what_cannot_succeed_is_tried_once(ask, server, answer, cause):
    server.respond = lambda request: answer
    assert cause in str(ask(retries=3, temperature=0.5)[0])
    assert len(server.requests) == 1


def test_a_lenient_backend_does_without_a_refused_temperature(ask, server, caplog):
    server.respond = lambda it: refusal(400, "No temperature") if "temperature" in it else "4"
    replies = ask("One.", "Two.", temperature=0, params={"drop_params": True})
    assert [reply.text for reply in replies] == ["4", "4"]
    assert caplog.text.count("does not take the `temperature`") == 1


def test_calls_that_are_refused_together_warn_once(ask, server, monkeypatch):
    together, warnings = Barrier(2, timeout=30), []

    def respond(request):
        if "temperature" not in request:
            return "4"
        together.wait()
        return refusal(400, "No temperature")

    def slow_warning(*message):
        warnings.append(message)
        time.sleep(0.2)

    server.respond = respond
    monkeypatch.setattr(logging.getLogger("draft_stability"), "warning", slow_warning)
    ask("One.", "Two.", temperature=0, params={"drop_params": True})
    assert len(warnings) == 1


@pytest.mark.parametrize(("model", "dropped"), [("openai/o3", True), ("openai/m", False)])
def test_a_dropped_temperature_is_reported(ask, server, caplog, model, dropped):
    server.respond = lambda request: "4"
    ask(model=model, temperature=0, params={"drop_params": True})
    assert ("temperature" not in server.requests[0]) is dropped
    assert ("does not take the `temperature`" in caplog.text) is dropped


@pytest.mark.parametrize(
    ("reason", "cut_off"),
    [("stop", False), ("eos", False), ("length", True), ("error", True), ("abort", True)],
)
def test_a_reply_that_the_server_gave_up_on_is_cut_off(ask, server, reason, cut_off):
    server.respond = lambda request: completion("Parcels wait", reason)
    assert ask()[0].cut_off is cut_off


@pytest.mark.parametrize("reason", ["stop", "length"])
def test_ollamas_own_reason_counts(ask, server, reason):
    counts = {"prompt_eval_count": 9, "eval_count": 2}
    server.respond = lambda request: {
        "response": "It",
        "done": True,
        "done_reason": reason,
        **counts,
    }
    assert ask(model="ollama/m")[0].cut_off is (reason == "length")


@pytest.mark.parametrize(("read", "whole"), [(0, True), (1, True), (2050, False), (9000, True)])
def test_a_truncated_prompt_gives_no_reply(ask, server, tmp_path, read, whole):
    usage = {"prompt_tokens": read, "completion_tokens": 2, "total_tokens": read + 2}
    server.respond = lambda request: {**completion("Fine."), "usage": usage}
    assert ("truncated the prompt" not in str(ask(SOURCES)[0])) is whole
    assert (tmp_path / "samples").exists() is whole


def test_anthropic_is_told_of_shared_sources_only(server, tmp_path):
    server.respond = lambda request: ANTHROPIC_REPLY
    alone = fenced("source b.py", "X = 1") + "\nThree."
    calls = [Call(SOURCES + rest, prefix=SOURCES) for rest in ("One.", "Two.")]
    calls.append(Call(alone, prefix=alone.removesuffix("Three.")))
    backend = read_backend(server.backend(model="anthropic/m", concurrency=1))
    replies = Client(backend, tmp_path, None).ask(calls, 1)
    assert [reply.text for reply in replies] == ["Fine."] * 3
    marked = {"type": "text", "text": SOURCES, "cache_control": {"type": "ephemeral"}}
    assert server.prompts == [
        [marked, {"type": "text", "text": "One."}],
        [marked, {"type": "text", "text": "Two."}],
        [{"type": "text", "text": alone}],
    ]


def test_litellm_still_tells_the_cost_with_its_discount(ask, server):
    usage = {"prompt_tokens": 2000, "completion_tokens": 10, "total_tokens": 2010}
    usage["prompt_tokens_details"] = {"cached_tokens": 1900}
    server.respond = lambda request: {**completion("Fine."), "model": "gpt-5.4", "usage": usage}
    [reply] = ask(model="openai/gpt-5.4")
    assert 0 < reply.cost < price_of("openai/gpt-5.4").of(2000, 10) / 2


def test_litellm_reads_no_dot_env(tmp_path):
    (tmp_path / ".env").write_text("FROM_DOT_ENV=yes\n")
    code = (
        "import os; from draft_stability.llm.provider import Backend, Provider;"
        "Provider(Backend(model='openai/m')); print(os.environ.get('FROM_DOT_ENV'))"
    )
    env = {name: value for name, value in os.environ.items() if name != "LITELLM_MODE"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)
    assert printed.strip() == b"None"
