"""Which key goes with a call. A provider's key goes to that provider alone.

Left to itself, LiteLLM sends that key to whatever address it is given, and OpenAI's key to any
provider of OpenAI's kind whose own is not set. A key that we pass takes the place of both.
"""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from draft_stability.config.backend import Backend
from draft_stability.llm.replies import BackendError

# Local servers need no key, but the OpenAI client will not start without one.
_NO_KEY = "none"
# These have no address but the one that the user gives, so their variable is that server's key.
_SELF_HOSTED = ("hosted_vllm", "litellm_proxy", "llamafile", "lm_studio", "openai_like")
# These sign in by other means, which a key of ours does not replace.
_SIGNED_IN = ("vertex_ai", "sagemaker", "bedrock", "github_copilot", "chatgpt", "gigachat")
# Providers' hosts, by the first word of their name, where LiteLLM does not tell them.
_HOSTS = {
    "openai": r"(\w+\.)?api\.openai\.com",
    "anthropic": r"api\.anthropic\.com",
    "azure": r".+\.((openai|cognitiveservices|ai)\.azure|api\.cognitive\.microsoft)\.(com|us|cn)",
    "gemini": r"generativelanguage\.googleapis\.com",
    "vertex": r"([\w-]+-)?aiplatform\.googleapis\.com",
    "bedrock": r"(.+\.)?bedrock-[\w-]+\.[\w-]+\.(vpce\.)?(amazonaws\.com|api\.aws)",
    "databricks": r".+\.(databricks\.com|azuredatabricks\.net)",
    "watsonx": r".+\.cloud\.ibm\.com",
    "cohere": r"api\.cohere\.(ai|com)",
    "ollama": r"ollama\.com",
    "openrouter": r"openrouter\.ai",
}
_ADDRESS_PARAMS = ("base_url", "api_base", "aws_bedrock_runtime_endpoint")
_ADDRESS_VARIABLE = re.compile(r"_(API_BASE|BASE_URL|RUNTIME_ENDPOINT)$")


def key_for(backend: Backend, litellm: Any) -> str | None:
    """Give the key to send, or None where LiteLLM may look up the provider's own."""
    if backend.api_key_env:
        if not os.environ.get(backend.api_key_env):
            raise BackendError(f"`api_key_env` names {backend.api_key_env}, which is not set.")
        return os.environ[backend.api_key_env]
    params = backend.params
    try:
        _, provider, own_key, usual = litellm.get_llm_provider(
            params.get("model", backend.model), params.get("custom_llm_provider")
        )
    except litellm.BadRequestError:  # a name with no prefix that LiteLLM knows
        return _NO_KEY
    given = [backend.api_base, *(params.get(name) for name in _ADDRESS_PARAMS)]
    redirections = _addresses_in_environment(provider, usual)
    addresses = list(filter(None, given)) or redirections
    maker = provider.removeprefix("text-completion-")
    prefix = maker.upper()
    own_key = own_key or os.environ.get(f"{prefix}_API_KEY") or os.environ.get(f"{prefix}_KEY")
    if not (own_key and (usual or addresses)):  # with no address at all, LiteLLM would call OpenAI
        own_key = _NO_KEY
    if provider in _SELF_HOSTED:
        return str(own_key)
    # LiteLLM takes the usual address from the environment if it can, and then it shows nothing.
    own_address = None if redirections else usual
    if not all(_is_providers(address, provider, own_address) for address in addresses):
        if provider.startswith(_SIGNED_IN):
            raise BackendError(
                f"your sign-in for {provider} would go to a server that is not the provider's. "
                "To allow that, name its variable in `api_key_env`."
            )
        return _NO_KEY
    return own_key if maker in litellm.openai_compatible_providers else None


def _family_of(provider: str) -> str:
    maker = provider.removeprefix("text-completion-")
    return "openai" if maker.endswith("openai") else maker.partition("_")[0]


def _addresses_in_environment(provider: str, usual: str | None) -> list[str]:
    family = _family_of(provider).upper()
    return [
        value
        for name, value in os.environ.items()
        if value and _ADDRESS_VARIABLE.search(name)
        if name.removeprefix("AWS_").startswith(family) or (usual or "").startswith(value)
    ]


def _is_providers(address: str, provider: str, usual: str | None) -> bool:
    """Say whether an address is the provider's own. `usual` is where LiteLLM would call it."""
    parts = urlsplit(address)
    host = parts.hostname or ""
    if parts.scheme != "https":
        return False
    if pattern := _HOSTS.get(_family_of(provider)):
        return bool(re.fullmatch(pattern, host))
    return host == urlsplit(usual or "").hostname
