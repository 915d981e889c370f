import json
import time
from email.utils import formatdate

import pytest

from crewplan.core.model import ModelServerError, StopRunError
from crewplan.planner.llm.client import ModelClient
from tests.support.model_server import Http, failure, in_turn, serving
from tests.support.questions import GREEN, colour_from, episode_on

KEY = "c0ffee-my-own-secret"


@pytest.mark.parametrize(
    "fault",
    [
        failure(429),
        failure(429, "too many tokens per minute"),
        failure(500),
        failure(503),
        Http(502, "<html>Bad gateway</html>"),
        Http(200, "<html>Sign in</html>"),
        Http(200, '{"choices": []}'),
        Http(200, '{"choices": [', {"Content-Length": 500}),
    ],
)
def test_a_passing_fault_is_retried_and_recorded(fault):
    with serving(in_turn(fault, fault, GREEN)) as server:
        model = episode_on(server)
        assert colour_from(model) == "green"
    assert [(call.reply is None, call.error is None) for call in model.calls] == [(True, False)] * 2 + [
        (False, True)
    ]


def test_retries_are_bounded():
    with serving(in_turn(failure(500, "out of memory"))) as server:
        model = episode_on(server, retries=2)
        with pytest.raises(ModelServerError, match=r"status 500.*out of memory"):
            colour_from(model)
    assert len(server.requests) == len(model.calls) == 3


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("wait", [lambda: "0.5", lambda: formatdate(time.time() + 1.7, usegmt=True)])
def test_the_wait_that_a_server_asks_for_is_kept(status, wait):
    def answer(request):
        return GREEN if len(server.requests) > 1 else failure(status, retry_after=wait())

    with serving(answer) as server:
        colour_from(episode_on(server))
    assert server.requests[1]["at"] - server.requests[0]["at"] >= 0.5


def test_a_wait_of_hours_is_an_error_and_not_a_hang():
    with serving(in_turn(failure(429, retry_after="7200"))) as server:
        with pytest.raises(ModelServerError, match="wait of 7200 s"):
            colour_from(episode_on(server))
        assert len(server.requests) == 1


@pytest.mark.parametrize("body", ["<html>Sign in</html>", '{"choices": []}'])
def test_an_answer_that_is_no_completion_is_not_called_a_server_error(body):
    with (
        serving(in_turn(Http(200, body))) as server,
        pytest.raises(ModelServerError, match="Check the API base"),
    ):
        colour_from(episode_on(server, retries=0))


@pytest.mark.parametrize(("answer", "delay_s"), [(GREEN, 2), (Http(200, " " * 200, trickle_s=0.05), 0)])
def test_a_silent_or_trickling_server_times_out(answer, delay_s):
    with serving(in_turn(answer), delay_s) as server, pytest.raises(ModelServerError, match="timed out"):
        colour_from(episode_on(server, timeout_s=0.2, retries=1))


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (failure(401, "Incorrect API key provided"), "refused the key"),
        (failure(403), "refused the key"),
        (failure(400, "API key not valid"), "refused the key"),
        (failure(404, "The model `x` does not exist"), "no such model"),
        (failure(400, "x is not a valid model ID"), "no such model"),
        (failure(429, "You exceeded your current quota, please check your plan and billing"), "no credit"),
        (failure(402), "no credit"),
    ],
)
def test_a_wrong_key_or_name_stops_the_run_at_the_first_answer(fault, said):
    with serving(in_turn(fault)) as server:
        client = ModelClient(server.settings())
        for seed in (0, 1):
            with pytest.raises(StopRunError, match=said) as raised:
                colour_from(client.for_episode(seed))
    assert len(server.requests) == 1
    assert "\n" not in str(raised.value)


def test_a_server_that_was_never_up_stops_the_run_and_one_that_went_down_does_not():
    with serving(in_turn(GREEN)) as server:
        answered, fresh = episode_on(server), episode_on(server)
        colour_from(answered)
    with pytest.raises(StopRunError, match=f"cannot connect to {server.url}"):
        colour_from(fresh)
    with pytest.raises(ModelServerError, match="cannot connect"):
        colour_from(answered)


def test_an_overlong_prompt_is_recorded_and_not_retried():
    with serving(in_turn(failure(400, "This model's maximum context length is 4096 tokens"))) as server:
        model = episode_on(server)
        with pytest.raises(ModelServerError, match="prompt is too long"):
            colour_from(model)
    assert ["too long" in call.error for call in model.calls] == [True]


def test_parameters_that_a_server_refuses_are_left_out_from_then_on():
    def fussy(request):
        refused = [name for name in ("temperature", "response_format", "max_tokens") if name in request]
        return failure(400, f"Unsupported parameter: '{refused[0]}'") if refused else GREEN

    with serving(fussy) as server:
        model = episode_on(server, temperature=0, max_tokens=50, retries=0)
        assert [colour_from(model), colour_from(model)] == ["green"] * 2
    assert len(server.requests) == 5


@pytest.mark.parametrize("name", ["gpt-4", "o3"])
def test_models_known_to_lack_schemas_or_temperature_work(name):
    with serving(in_turn(GREEN)) as server:
        assert colour_from(episode_on(server, name=name, temperature=0)) == "green"


def test_an_echoed_key_reaches_no_record_cache_or_message(monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("ANY_NAME", KEY)
    echoes = [
        failure(500, f"{'x' * 250} {KEY}"),
        {"colour": KEY},
        failure(401, f"\x1b[2J{KEY} or sk-ab***yz"),
    ]
    with serving(in_turn(*echoes)) as server:
        model = episode_on(server, cache=tmp_path, api_key_env="ANY_NAME")
        said = colour_from(model)
        with pytest.raises(StopRunError) as raised:
            colour_from(model)
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1")
    recorded = json.dumps([call.model_dump() for call in model.calls])
    for text in (said, str(raised.value), stored, recorded, *capfd.readouterr()):
        assert KEY[:6] not in text
    assert "sk-ab" not in str(raised.value)
    assert str(raised.value).isprintable()
