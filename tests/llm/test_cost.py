"""Prices in a dry run, and caps on a real one."""

import pytest

from draft_stability.llm import spending
from draft_stability.llm.provider import load_litellm
from tests.support.drafts import INSTALL
from tests.support.measuring import measuring
from tests.support.server import completion

COMMANDS = ("measure", "judge", "audit", "verify")
PRICE = {"input_cost_per_token": 1e-4, "output_cost_per_token": 1e-4, "litellm_provider": "openai"}


@pytest.fixture
def priced(monkeypatch):
    monkeypatch.setattr(spending, "_table", lambda: {"m": PRICE})


@pytest.fixture
def configure(mkdocs_project, server):
    usage = {"prompt_tokens": 400, "completion_tokens": 100, "total_tokens": 500}
    reply = measuring(INSTALL)
    server.respond = lambda request: {**completion(reply(request)), "usage": usage}
    mkdocs_project.write("src/install.txt", INSTALL)
    mkdocs_project.page("guide", "## Guide\n\nOurs.\n\n## More\n\nOurs too.\n")
    rules = [
        {"match": "guide.md", "sources": ["src/*"], "brief": "How.", "checks": ["It is clear."]}
    ]

    def with_keys(options=(), **keys):
        backend = server.backend(**keys)
        mkdocs_project.configure(
            backend=backend, samples=3, scorer="shingle", rules=rules, **dict(options)
        )
        return mkdocs_project

    return with_keys


def test_litellms_table_is_found():
    name = next(name for name in spending._table() if name.startswith("claude-"))
    assert spending.price_of(name) == spending.price_of(f"anthropic/{name}") is not None
    assert spending.price_of(f"my_host/{name}") is None


@pytest.mark.parametrize("length", [1000, 272_000, 272_001])
@pytest.mark.parametrize("model", ["openai/gpt-5.4", "dashscope/qwen-flash"])
def test_a_long_prompt_costs_what_litellm_says(model, length):
    costs = load_litellm().cost_per_token(model, prompt_tokens=length, completion_tokens=100)
    assert spending.price_of(model).of(length, 100) == pytest.approx(sum(costs))


def test_the_responses_api_has_the_models_price():
    price = spending.price_of("openai/responses/gpt-5.4-mini")
    assert price == spending.price_of("openai/gpt-5.4-mini") is not None


def test_drafts_name_their_sources_as_the_shared_prefix(configure, monkeypatch):
    shared = set()

    def record(model, request):
        shared.add(request.shared)
        return {"role": "user", "content": request.prompt}

    monkeypatch.setattr("draft_stability.llm.provider._message_for", record)
    assert configure().cli("measure").code == 0
    assert shared - {""}
    assert all(prefix.rstrip().endswith(">>>") for prefix in shared - {""})


@pytest.mark.parametrize("command", COMMANDS)
def test_a_dry_run_gives_money_where_the_price_is_known(configure, server, priced, command):
    site = configure()
    data = site.cli(command, "--dry-run", "--format", "json").json
    assert 0 < data["cost"] == pytest.approx(data["tokens"] * 1e-4)
    text = site.cli(command, "--dry-run", "--max-cost", "0.001").stdout
    assert f"about ${data['cost']:.2f}" in text
    assert "would stop early" in text
    site = configure(model="openai/other")
    assert site.cli(command, "--dry-run", "--format", "json").json["cost"] is None
    assert server.requests == []


@pytest.mark.parametrize("cap", [{"max_total_tokens": 3200}, {"max_cost": 0.32}])
def test_a_cap_keeps_what_is_finished(configure, server, priced, cap):
    site = configure(**cap)
    result = site.cli("measure", "--format", "json")
    assert (result.code, result.json["tokens"], result.json["cost"]) == (2, 3000, 0.3)
    assert f"`{next(iter(cap))}`" in result.stderr
    assert site.verdicts("guide") == {"guide": "MODEL-DRAFT", "more": "UNMEASURED"}
    assert site.cli("measure").code == 0
    assert len(server.requests) == 2 + 6


@pytest.mark.parametrize("command", COMMANDS)
def test_a_flag_replaces_the_key(configure, server, command):
    result = configure(max_total_tokens=10**9).cli(command, "--max-total-tokens", "5")
    assert (result.code, server.requests) == (2, [])
    assert "cap of 5 tokens" in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_money_cap_needs_a_price(configure, server, command):
    result = configure().cli(command, "--max-cost", "5")
    assert (result.code, server.requests) == (2, [])
    assert "the price of openai/m is unknown" in result.stderr


def test_a_cap_that_stops_the_control_keeps_the_checks(configure, server):
    server.respond = lambda request: "5"
    site = configure()
    site.cli("judge")
    site.record("guide").unlink()
    result = site.cli("judge", "--control", "--max-total-tokens", "5")
    assert (result.code, list(site.entries("guide"))) == (2, ["guide", "more"])
    assert "the control was not finished" in result.stderr


def test_a_cap_makes_no_record_stale_and_no_reply_new(configure, priced):
    configure().cli("measure")
    site = configure(max_cost=5, max_total_tokens=9000)
    assert not any(row["stale"] for row in site.cli("status", "--format", "json").json["sections"])
    assert site.cli("measure", "--force", "--format", "json").json["calls"] == 0


@pytest.mark.parametrize("command", ["judge", "audit", "verify"])
@pytest.mark.parametrize(("drafting", "judging"), [(5, None), (5, 10**9), (10**9, 5)])
def test_the_lower_cap_holds_for_a_judge(configure, server, command, drafting, judging):
    judge = server.backend(**({"max_total_tokens": judging} if judging else {}))
    result = configure({"judge": judge}, max_total_tokens=drafting).cli(command)
    assert (result.code, server.requests) == (2, [])
    assert "cap of 5 tokens" in result.stderr


def test_long_replies_do_not_take_concurrent_calls_past_the_cap(configure, server):
    usage = {"prompt_tokens": 400, "completion_tokens": 4600, "total_tokens": 5000}
    server.respond = lambda request: {**completion("NONE"), "usage": usage}
    result = configure(max_total_tokens=12_000, concurrency=6).cli("measure", "--format", "json")
    assert (result.code, result.json["tokens"]) == (2, 10_000)


def test_a_retry_after_a_timeout_counts(configure, server):
    server.respond = lambda request: (408, {"error": {"message": "Too slow."}})
    result = configure(max_total_tokens=1500, retries=10).cli("measure")
    assert "cap of 1,500 tokens" in result.stderr
    assert 1 < len(server.requests) < 5
