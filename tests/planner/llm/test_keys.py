"""Which key reaches which server. Every key is made up, and every server is on loopback."""

import json
from contextlib import suppress

import pytest

from crewplan.core.errors import InputError
from crewplan.core.model import ModelServerError, StopRunError
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.keys import NO_KEY, choose_key
from crewplan.planner.llm.settings import ModelSettings
from tests.support.model_server import Http, failure, in_turn, serving
from tests.support.questions import GREEN, colour_from, episode_on

PROVIDERS = ["openai", "anthropic", "azure", "groq", "gemini", "mistral", "openrouter", "hosted_vllm"]
OTHERS = ["ANTHROPIC_AUTH_TOKEN", "AZURE_AD_TOKEN", "AZURE_OPENAI_API_KEY", "GOOGLE_API_KEY", "OPENAI_ORG_ID"]


@pytest.fixture
def made_up_keys(monkeypatch):
    for variable in [*(f"{provider.upper()}_API_KEY" for provider in PROVIDERS), *OTHERS]:
        monkeypatch.setenv(variable, f"made-up-{variable}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: made-up-header")
    monkeypatch.setenv("MINE", "named-for-this-server")


@pytest.mark.parametrize("named", [None, "MINE"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_api_base_gets_the_key_named_for_it_and_no_other(made_up_keys, provider, named):
    with serving(in_turn(failure(401))) as server, pytest.raises(StopRunError, match="--api-key-env"):
        colour_from(episode_on(server, name=f"{provider}/any", api_key_env=named))
    sent = json.dumps(server.requests)
    assert server.requests and "made-up" not in sent
    assert ("named-for-this-server" in sent) == bool(named)


def test_a_redirect_takes_neither_key_nor_prompt_to_another_server(made_up_keys):
    with serving(in_turn(GREEN)) as other:
        away = Http(307, "", {"Location": f"{other.url}/chat/completions"})
        with serving(in_turn(away)) as server, pytest.raises(StopRunError, match="led away"):
            colour_from(episode_on(server, api_key_env="MINE"))
    assert not other.requests


def test_a_providers_own_address_variable_goes_with_its_own_key(made_up_keys, monkeypatch):
    with serving(in_turn(GREEN)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        colour_from(ModelClient(ModelSettings(name="openai/any")).for_episode(0))
    assert server.requests[0]["key"] == "Bearer made-up-OPENAI_API_KEY"


@pytest.mark.parametrize("provider", ["deepinfra", "sambanova", "nvidia_nim", "litellm_proxy"])
def test_a_provider_with_no_key_does_not_get_openais(made_up_keys, monkeypatch, provider):
    monkeypatch.delenv(f"{provider.upper()}_API_KEY", raising=False)
    with serving(in_turn(GREEN)) as server, suppress(InputError, ModelServerError):
        monkeypatch.setenv(f"{provider.upper()}_API_BASE", server.url)
        colour_from(ModelClient(ModelSettings(name=f"{provider}/any", retries=0)).for_episode(0))
    assert "made-up" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("provider", "base", "own"),
    [
        ("openai", "https://api.openai.com/v1", True),
        ("azure", "https://mine.openai.azure.com", True),
        ("openai", "http://api.openai.com/v1", False),
        ("openai", "https://api.openai.com.example/v1", False),
        ("openai", "https://mine.openai.azure.com", False),
    ],
)
def test_a_providers_own_host_gets_its_key_over_https(made_up_keys, provider, base, own):
    access = choose_key("any", provider, None, [], ModelSettings(name="any", api_base=base))
    assert access.key == (f"made-up-{provider.upper()}_API_KEY" if own else NO_KEY)


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"api_key_env": "gsk_hunter2", "api_base": "http://127.0.0.1:1"}, "not the key"),
        ({"api_key_env": "NOT_THERE", "api_base": "http://127.0.0.1:1"}, "NOT_THERE, which is not set"),
        ({"api_key_env": "MINE"}, "Add --api-base"),
    ],
)
def test_a_key_that_is_badly_named_is_refused(setting, said):
    with pytest.raises(InputError, match=said) as raised:
        ModelClient(ModelSettings(name="openai/any", **setting))
    assert "hunter2" not in str(raised.value)
