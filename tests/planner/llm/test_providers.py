"""A loopback server plays each provider's known habits, in that provider's own protocol."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from crewplan.core.errors import RefusalError
from crewplan.core.model import BadReplyError, ModelServerError, StopRunError
from crewplan.planner.household.language.reply import GoalReply
from crewplan.planner.llm.budget import BudgetSpentError
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.keys import choose_key
from crewplan.planner.llm.replies import json_schema
from crewplan.planner.llm.settings import ModelSettings
from tests.support.model_server import Http, completion, failure, in_turn, serving
from tests.support.questions import GREEN, QUESTION, colour_from, episode_on

TEXT = json.dumps(GREEN)
GEMINI, CLAUDE, ROUTED = "gemini/gemini-3.5-flash", "anthropic/claude-sonnet-5", "openrouter/acme/new-model"
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


class Palette(BaseModel):
    colour: str
    shades: list[Annotated[list[str], Field(max_length=200)]] = Field([], max_length=20)


def error(status, /, **body):
    return Http(status, json.dumps({"error": body}))


def with_message(**fields):
    body = json.loads(completion(None, usage=USAGE).body)
    body["choices"][0]["message"] |= fields
    return Http(200, json.dumps(body))


def from_gemini(**body):
    reply = {
        "candidates": [{"content": {"role": "model", "parts": [{"text": TEXT}]}, "finishReason": "STOP"}]
    }
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return Http(200, json.dumps((body or reply) | {"usageMetadata": usage}))


def from_claude(stop_reason="end_turn", **usage):
    body = {"id": "1", "type": "message", "role": "assistant", "model": "claude-sonnet-5"}
    body |= {"content": [{"type": "text", "text": TEXT}], "stop_reason": stop_reason}
    return Http(200, json.dumps(body | {"usage": {"input_tokens": 10, "output_tokens": 5} | usage}))


def over_quota(quota, delay):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    message = "You exceeded your current quota, please check your plan and billing details."
    return error(429, code=429, message=message, status="RESOURCE_EXHAUSTED", details=details)


INVALID = error(400, code=400, message="Request contains an invalid argument.", status="INVALID_ARGUMENT")


def test_limits_that_gemini_refuses_without_a_reason_are_taken_out_once_and_still_checked():
    with serving(lambda sent: INVALID if "maxItems" in json.dumps(sent) else from_gemini()) as server:
        model = episode_on(server, name=GEMINI)
        assert [model.ask(QUESTION, Palette).colour for _ in range(2)] == ["green"] * 2
    assert len(server.requests) == 3
    assert "shades" in json.dumps(server.requests[-1]["generationConfig"])
    assert "without its limits" in model.calls[0].error


def test_a_schema_is_not_blamed_for_a_request_that_fails_without_it():
    with serving(in_turn(INVALID, INVALID, INVALID, from_gemini())) as server:
        model = episode_on(server, name=GEMINI)
        with pytest.raises(ModelServerError, match="invalid argument"):
            model.ask(QUESTION, Palette)
        model.ask(QUESTION, Palette)
    assert "maxItems" in json.dumps(server.requests[-1])


def test_a_limit_for_the_minute_is_waited_out_and_one_for_the_day_stops_the_run():
    answers = (
        over_quota("RequestsPerMinutePerProject", "0.4s"),
        from_gemini(),
        over_quota("RequestsPerDay", "9s"),
    )
    with serving(in_turn(*answers)) as server:
        model = episode_on(server, name=GEMINI)
        assert colour_from(model) == "green"
        with pytest.raises(StopRunError, match="quota for the day"):
            colour_from(model)
    assert server.requests[1]["at"] - server.requests[0]["at"] >= 0.4


def test_waits_after_a_bare_rate_limit_outlast_a_minute(monkeypatch):
    monkeypatch.setattr("crewplan.planner.llm.client.FIRST_WAIT_S", 0.5)
    waits = []
    with serving(in_turn(failure(429))) as server:
        client = ModelClient(server.settings())
        monkeypatch.setattr(client._stopped, "wait", waits.append)
        with pytest.raises(ModelServerError):
            colour_from(client.for_episode(0))
    assert 60 <= sum(waits) <= 75


def test_a_rate_limit_uses_up_no_retries_while_other_requests_are_served():
    def answer(request):
        if request["messages"][1]["content"] == "other" or len(server.requests) > 8:
            return GREEN
        colour_from(client.for_episode(1), replace(QUESTION, user="other"))
        return failure(429)

    with serving(answer) as server:
        client = ModelClient(server.settings(retries=1))
        assert colour_from(client.for_episode(0)) == "green"


def test_claude_is_asked_to_cache_the_standing_prompt_and_a_cached_one_costs_less():
    with serving(
        in_turn(from_claude(input_tokens=2000), from_claude(cache_read_input_tokens=1990))
    ) as server:
        model = episode_on(server, name=CLAUDE)
        assert [colour_from(model), colour_from(model)] == ["green"] * 2
    assert server.requests[0]["system"][-1]["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in json.dumps(server.requests[0]["messages"])
    assert model.calls[1].cost_usd < model.calls[0].cost_usd / 4


def test_the_plan_is_within_anthropics_limits_on_a_schema():
    root = json_schema(GoalReply)
    objects = [root, *root["$defs"].values()]
    assert sum(len(each["properties"]) - len(each.get("required", ())) for each in objects) <= 24
    assert json.dumps(root).count('"anyOf"') <= 16


def test_a_refused_schema_leaves_the_others_in_use():
    def answer(request):
        too_hard = "shades" in json.dumps(request.get("response_format"))
        return failure(400, "Schema is too complex for compilation") if too_hard else GREEN

    with serving(answer) as server:
        model = episode_on(server)
        for _ in range(2):
            model.ask(QUESTION, Palette)
        colour_from(model)
    assert ["response_format" in each for each in server.requests] == [True, True, False, False, True]


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("openai/any", with_message(refusal="I cannot help with that.")),
        ("openai/any", completion("", "content_filter")),
        ("openai/any", error(400, code="content_filter", message="It met our content management policy.")),
        (CLAUDE, from_claude("refusal")),
        (GEMINI, from_gemini(promptFeedback={"blockReason": "SAFETY"})),
        (GEMINI, from_gemini(candidates=[{"finishReason": "SAFETY"}])),
        (ROUTED, error(403, code=403, message="This model requires moderation. Your input was flagged")),
    ],
)
def test_a_refusal_is_asked_for_once_and_ends_only_its_episode(name, refusal):
    with serving(in_turn(refusal, {CLAUDE: from_claude(), GEMINI: from_gemini()}.get(name, GREEN))) as server:
        client = ModelClient(server.settings(name))
        with pytest.raises(RefusalError, match="would not answer") as raised:
            colour_from(client.for_episode(0))
        assert (len(server.requests), raised.value.kind) == (1, "unsafe")
        assert colour_from(client.for_episode(1)) == "green"


@pytest.mark.parametrize(
    "reply",
    [
        with_message(reasoning_content=TEXT),
        with_message(content="", reasoning=f"Grass, so: {TEXT}"),
        with_message(content=TEXT, reasoning_content='{"colour": "red"}'),
        with_message(content=f'[THINK]{{"colour": "red"}}?[/THINK]{TEXT}'),
    ],
)
def test_the_answer_is_found_wherever_the_thinking_is(reply):
    with serving(in_turn(reply)) as server:
        assert colour_from(episode_on(server, repairs=0)) == "green"


def test_a_draft_in_the_middle_of_thinking_is_no_answer():
    thinking = with_message(reasoning_content='Perhaps {"colour": "red"}, but no.')
    with serving(in_turn(thinking)) as server, pytest.raises(BadReplyError, match="empty"):
        colour_from(episode_on(server))


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (
            "groq/any",
            error(400, code="json_validate_failed", message="Fix the schema", failed_generation="{"),
        ),
        ("openai/any", failure(500, "Failed to parse input at pos 0: {")),
    ],
)
def test_bad_json_that_a_server_reports_as_an_error_counts_against_the_model(name, fault):
    with serving(in_turn(fault)) as server:
        model = episode_on(server, name=name)
        with pytest.raises(BadReplyError, match="not valid JSON"):
            colour_from(model)
    assert [call.reply for call in model.calls] == [""] * 3


def test_a_reasoning_model_keeps_its_cap_and_effort_and_the_lost_temperature_is_told(caplog):
    def answer(request):
        if "max_tokens" in request:
            return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        return failure(400, "'temperature' does not support 0.2") if "temperature" in request else GREEN

    with serving(answer) as server:
        for name in ("openai/unlisted", "gpt-5.4"):
            caplog.clear()
            model = episode_on(server, name=name, temperature=0.2, max_tokens=50, effort="low")
            assert [colour_from(model), colour_from(model)] == ["green"] * 2
            last = server.requests[-1]
            assert (last["max_completion_tokens"], last["reasoning_effort"]) == (50, "low")
            assert caplog.messages == [
                f"{name} does not take --temperature 0.2, so the run goes on without it."
            ]
            assert any("temperature was refused" in (call.error or "") for call in model.calls)


def test_an_effort_that_litellm_knows_to_be_of_no_use_is_not_dropped_in_silence(caplog):
    with serving(in_turn(GREEN)) as server:
        assert colour_from(episode_on(server, name="gpt-4.1", effort="high")) == "green"
    assert "does not take --effort high" in caplog.text


def test_each_effort_has_its_own_cached_reply(tmp_path):
    with serving(lambda request: {"colour": request.get("reasoning_effort", "-")}) as server:
        efforts = [None, "low", "high", "low"]
        said = [colour_from(episode_on(server, cache=tmp_path, effort=effort)) for effort in efforts]
    assert (said, len(server.requests)) == (["-", "low", "high", "low"], 3)


def test_the_cost_that_openrouter_gives_spends_a_dollar_budget():
    with serving(in_turn(completion(TEXT, usage=USAGE | {"cost": 0.25}))) as server:
        model = episode_on(server, name=ROUTED, budget="$0.4")
        assert [colour_from(model), colour_from(model)] == ["green"] * 2
        with pytest.raises(BudgetSpentError):
            colour_from(model)
    assert [call.cost_usd for call in model.calls] == [0.25, 0.25]


def test_a_dollar_budget_that_cannot_be_counted_stops_the_run():
    with serving(in_turn(GREEN)) as server:
        model = episode_on(server, name=ROUTED, budget="$1")
        colour_from(model)
        with pytest.raises(StopRunError, match="gave no cost"):
            colour_from(model)


def test_azure_takes_its_own_variable(monkeypatch):
    monkeypatch.delenv("AZURE_API_KEY", raising=False)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "my-own-key")
    settings = ModelSettings(name="azure/mine", api_base="https://mine.openai.azure.com")
    assert choose_key(settings.name, "azure", None, [], settings).key == "my-own-key"


def test_a_request_that_timed_out_is_sent_once_more_and_both_spend_the_budget():
    with serving(in_turn(failure(408))) as server:
        client = ModelClient(server.settings("gpt-5.4", max_tokens=100, budget="200 tokens"))
        with pytest.raises(ModelServerError, match="timed out"):
            colour_from(client.for_episode(0))
        with pytest.raises(BudgetSpentError):
            colour_from(client.for_episode(1))
    assert len(server.requests) == 2
    assert client.spent_dollars > 0


def outcome(client, seed, prompt=QUESTION):
    try:
        return colour_from(client.for_episode(seed), prompt)
    except (ModelServerError, StopRunError) as raised:
        return "stopped" if isinstance(raised, StopRunError) else "excused"


def test_a_run_that_nothing_has_answered_stops_early():
    with serving(in_turn(failure(400, "no"))) as server:
        client = ModelClient(server.settings())
        assert [outcome(client, seed) for seed in range(5)] == ["excused"] * 2 + ["stopped"] * 3
    assert len(server.requests) == 3


def test_quick_failures_do_not_stop_a_run_whose_first_reply_is_on_its_way():
    def answer(request):
        if request["messages"][1]["content"] != "slow":
            return failure(400, "no")
        quick.extend(pool.submit(outcome, client, seed) for seed in range(4))
        while len(server.requests) < 5:
            time.sleep(0.01)
        return GREEN

    quick = []
    with serving(answer) as server, ThreadPoolExecutor(4) as pool:
        client = ModelClient(server.settings())
        assert outcome(client, 0, replace(QUESTION, user="slow")) == "green"
        assert [each.result() for each in quick] == ["excused"] * 4
