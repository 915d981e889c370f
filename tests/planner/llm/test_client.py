import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.planner.llm.budget import BudgetSpentError
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings
from tests.support.model_server import completion, in_turn, serving
from tests.support.questions import GREEN, QUESTION, colour_from, episode_on

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
BILLED = completion(json.dumps(GREEN), usage=USAGE)


def test_a_call_is_recorded_as_it_was_sent():
    with serving(in_turn(BILLED)) as server:
        model = episode_on(server)
        model.step = 3
        assert colour_from(model) == "green"
    [call], [request] = model.calls, server.requests
    assert call.messages == request["messages"]
    assert (call.step, call.role, call.model, call.reply) == (
        3,
        "planner",
        "openai/scripted",
        json.dumps(GREEN),
    )
    assert (call.prompt_tokens, call.completion_tokens, call.cost_usd) == (1000, 100, None)
    assert '{"colour": string}' in request["messages"][0]["content"]
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["colour"]
    assert "temperature" not in request


@pytest.mark.parametrize(("name", "sent"), [("llama3", "llama3"), ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B")])
def test_a_name_with_no_provider_goes_to_the_api_base(name, sent):
    with serving(in_turn(GREEN)) as server:
        colour_from(episode_on(server, name=name))
    assert server.requests[0]["model"] == sent


def test_a_blank_key_is_no_key_and_a_line_break_is_no_part_of_one(monkeypatch):
    monkeypatch.setenv("BLANK", " ")
    monkeypatch.setenv("PASTED", "my-own-key\r\n")
    with serving(in_turn(GREEN)) as server:
        colour_from(episode_on(server, api_key_env="PASTED"))
        with pytest.raises(InputError, match="not set"):
            episode_on(server, api_key_env="BLANK")
    assert server.requests[0]["key"] == "Bearer my-own-key"


def test_each_role_can_have_its_own_model():
    with serving(lambda request: {"colour": request["model"]}) as server:
        model = episode_on(server, name="openai/small", role_models={"verifier": "openai/large"})
        assert colour_from(model) == "small"
        assert colour_from(model, replace(QUESTION, role="verifier")) == "large"


def test_pictures_are_sent_whole_and_recorded_by_digest():
    with serving(in_turn(GREEN)) as server:
        model = episode_on(server)
        colour_from(model, replace(QUESTION, pictures=(b"png",)))
    assert server.requests[0]["messages"][1]["content"][1]["image_url"]["url"] == "data:image/png;base64,cG5n"
    assert model.calls[0].messages[1]["content"][1]["image_url"]["url"].startswith("sha256:")


def test_episodes_share_the_limit_on_requests():
    with serving(in_turn(GREEN), delay_s=0.2) as server, ThreadPoolExecutor(9) as pool:
        client = ModelClient(server.settings(concurrency=3))
        assert list(pool.map(colour_from, map(client.for_episode, range(9)))) == ["green"] * 9
    assert server.most_at_once == 3


@pytest.mark.parametrize("budget", ["2k tokens", "$0.005"])
def test_a_spent_budget_stops_every_episode(budget):
    with serving(in_turn(BILLED)) as server:
        client = ModelClient(server.settings("gpt-4o", budget=budget))
        first, second = client.for_episode(0), client.for_episode(1)
        colour_from(first)
        colour_from(second)
        for model in (first, second):
            with pytest.raises(BudgetSpentError, match="is spent"):
                colour_from(model)
    assert len(server.requests) == 2
    assert first.calls[0].cost_usd == pytest.approx(1000 * 2.5e-6 + 100 * 10e-6)


def test_a_server_that_reports_no_usage_still_spends_the_budget():
    with serving(in_turn(completion(json.dumps(GREEN)))) as server:
        model = episode_on(server, budget="10 tokens")
        colour_from(model)
        with pytest.raises(BudgetSpentError):
            colour_from(model)


def test_what_cannot_work_is_refused_before_any_request():
    with serving(in_turn(GREEN)) as server, pytest.raises(InputError, match="price of openai/scripted"):
        episode_on(server, budget="$5")
    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        ModelClient(ModelSettings(name="gpt-4o"))
    with pytest.raises(InputError, match="provider/model"):
        ModelClient(ModelSettings(name="no-such-model"))


def test_a_stopped_client_sends_nothing():
    with serving(in_turn(GREEN)) as server:
        client = ModelClient(server.settings())
        client.stop("interrupted")
        with pytest.raises(StopRunError, match="interrupted"):
            colour_from(client.for_episode(0))
    assert not server.requests


WATCHED_CALL = """
import os, sys
hosts = set()
def watch(event, args):
    if event == "socket.getaddrinfo":
        hosts.add(args[0])
        if args[0] != "127.0.0.1":
            raise OSError("not loopback")
sys.addaudithook(watch)
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings
from tests.support.questions import colour_from
model = ModelClient(ModelSettings(name="openai/llama-3-8b", api_base=sys.argv[1])).for_episode(0)
print(colour_from(model), hosts, os.environ.get("FROM_DOTENV"))
"""


def test_litellm_is_silent_reads_no_dotenv_and_contacts_only_the_server(tmp_path, pytestconfig):
    (tmp_path / ".env").write_text("FROM_DOTENV=loaded\n")
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    with serving(in_turn(completion(json.dumps(GREEN)))) as server:
        done = subprocess.run(
            [sys.executable, "-c", WATCHED_CALL, server.url],
            cwd=tmp_path,
            env=env | {"PYTHONPATH": str(pytestconfig.rootpath)},
            capture_output=True,
            text=True,
        )
    assert (done.stdout, done.stderr) == ("green {'127.0.0.1'} None\n", "")
