"""Where a key goes. Only the loopback server is called."""

import pytest

from draft_stability.config.backend import Backend, read_backend
from draft_stability.llm.client import Call, Client
from draft_stability.llm.keys import key_for
from draft_stability.llm.provider import Provider
from draft_stability.llm.replies import BackendError
from draft_stability.util.errors import StabilityError

PROVIDERS = ["openai", "anthropic", "groq", "gemini", "azure", "ollama", "openrouter"]


@pytest.fixture
def sent(server, tmp_path, monkeypatch):
    """Gives the headers that the server gets from a backend."""
    for name in (*PROVIDERS, "hosted_vllm"):
        monkeypatch.setenv(f"{name.upper()}_API_KEY", f"key-of-{name}")
    server.respond = lambda request: (400, {"error": {"message": "No."}})

    def headers(**keys):
        Client(read_backend(keys), tmp_path, None).ask([Call("Hello.")], 1)
        return server.headers[-1]

    return headers


@pytest.mark.parametrize("provider", PROVIDERS)
def test_another_server_gets_no_key_however_it_is_named(sent, server, monkeypatch, provider):
    model, address = f"{provider}/m", server.backend()["api_base"]
    assert "key-of" not in sent(model=model, api_base=address)
    assert "key-of" not in sent(model=model, params={"base_url": address})
    monkeypatch.setenv(f"{provider.upper()}_API_BASE", address)
    assert "key-of" not in sent(model=model)
    assert len(server.headers) == 3


def test_a_server_gets_the_key_that_is_named_or_is_its_own(sent, server):
    assert "key-of-groq" in sent(**server.backend(api_key_env="GROQ_API_KEY"))
    assert "key-of-hosted_vllm" in sent(**server.backend(model="hosted_vllm/m"))
    with pytest.raises(BackendError, match="NOT_SET_ANYWHERE, which is not set"):
        sent(**server.backend(api_key_env="NOT_SET_ANYWHERE"))


@pytest.mark.parametrize(
    ("model", "address", "key"),
    [
        ("openai/m", "", None),
        ("openai/m", "https://api.openai.com/v1", None),
        ("openai/m", "https://api.openai.com.invalid/v1", "none"),
        ("azure/m", "https://ours.openai.azure.com", None),
        ("groq/m", "https://api.groq.com/openai/v1", "key-of-groq"),
        ("deepinfra/m", "", "none"),
    ],
)
def test_a_provider_gets_its_own_key_and_no_other(sent, monkeypatch, model, address, key):
    monkeypatch.delenv("DEEPINFRA_API_KEY", raising=False)
    litellm = Provider(Backend(model="openai/m"))._litellm
    assert key_for(Backend(model=model, api_base=address), litellm) == key


@pytest.mark.parametrize("keys", [{"api_key_env": "sk-123"}, {"params": {"fallbacks": ["sk-123"]}}])
def test_a_bad_setting_is_refused_and_not_repeated(keys):
    with pytest.raises(StabilityError) as refusal:
        read_backend({"model": "openai/m", **keys})
    assert "sk-123" not in str(refusal.value)
